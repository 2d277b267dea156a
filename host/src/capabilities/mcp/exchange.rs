//! A request during which an upstream may report progress or ask questions.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CancelledNotificationParam, ClientRequest, DEFAULT_MRTR_MAX_ROUNDS, GetExtensions,
    InputRequest, InputRequiredResult, InputResponses, RequestId, ServerResult,
};
use rmcp::service::{PeerRequestOptions, ServiceError};
use rmcp::{ErrorData, Peer, RoleClient};
use serde_json::json;

use super::connection::Connection;
use super::underway::{Audience, Underway};
use crate::capabilities::Call;

/// Tells the upstream to cancel, if it is dropped unanswered.
struct Sent<'a> {
    underway: &'a Underway,
    audience: &'a Audience,
    peer: &'a Peer<RoleClient>,
    id: RequestId,
    is_answered: bool,
}

impl Drop for Sent<'_> {
    fn drop(&mut self) {
        if !self.is_answered {
            self.audience.ended.cancel();
        }
        self.underway.leave(&self.id);
        if !self.is_answered
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let (peer, notice) =
                (self.peer.clone(), CancelledNotificationParam::new(Some(self.id.clone()), None));
            runtime.spawn(async move { peer.notify_cancelled(notice).await });
        }
    }
}

impl Connection {
    /// `request` makes it with the answers and state that the upstream last asked for, if any.
    pub async fn converse(
        &self,
        call: &Arc<Call>,
        request: impl Fn(Option<InputResponses>, Option<String>) -> ClientRequest,
    ) -> Result<ServerResult, ServiceError> {
        let (audience, mut answers, mut state) = (&Audience::of(call), None, None);
        let _ending = audience.ended.drop_guard_ref();
        for _ in 0..DEFAULT_MRTR_MAX_ROUNDS {
            match self.send(audience, request(answers.take(), state.take())).await? {
                ServerResult::InputRequiredResult(mut asked) => {
                    state = asked.request_state.take();
                    answers = Box::pin(self.answer(audience, asked)).await?;
                }
                result => return Ok(result),
            }
        }
        Err(ServiceError::InputRequiredRoundsExceeded { max_rounds: DEFAULT_MRTR_MAX_ROUNDS })
    }

    async fn send(
        &self,
        audience: &Arc<Audience>,
        mut request: ClientRequest,
    ) -> Result<ServerResult, ServiceError> {
        // The tap files it under the id and token that rmcp gives the request.
        request.extensions_mut().insert(audience.clone());
        let (peer, underway) = (self.client.peer(), &*self.client.service().underway);
        let handle =
            peer.send_request_with_option(request, PeerRequestOptions::no_options()).await?;

        let mut sent = Sent { underway, audience, peer, id: handle.id.clone(), is_answered: false };
        let result = handle.await_response().await;
        sent.is_answered = true;
        result
    }

    async fn answer(
        &self,
        audience: &Audience,
        asked: InputRequiredResult,
    ) -> Result<Option<InputResponses>, ServiceError> {
        let Some(requests) = asked.input_requests.filter(|it| !it.is_empty()) else {
            // It is only busy, and wants to be asked again.
            tokio::time::sleep(Duration::from_millis(100)).await;
            return Ok(None);
        };
        let mut answers = InputResponses::new();
        for (name, request) in requests {
            let answer = match request {
                InputRequest::Elicitation(it) => {
                    json!(audience.ask(&name, it.params).await)
                }
                InputRequest::ListRoots(_) => json!(self.client.service().roots()),
                _ => {
                    let reason = "it asked for a model's answer, which Paddock does not offer";
                    return Err(ServiceError::McpError(ErrorData::internal_error(reason, None)));
                }
            };
            answers.insert(name, answer);
        }
        Ok(Some(answers))
    }
}
