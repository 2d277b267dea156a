//! A request during which an upstream may report progress or ask questions, and whose call those
//! are for.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    CancelledNotificationParam, ClientRequest, DEFAULT_MRTR_MAX_ROUNDS, InputRequest,
    InputRequiredResult, InputResponses, ProgressToken, RequestId, ServerResult,
};
use rmcp::service::{PeerRequestOptions, ServiceError};
use rmcp::{ErrorData, Peer, RoleClient};
use serde_json::json;
use tokio::time::Instant;

use super::connection::Connection;
use super::handler::relay_question;
use crate::capabilities::Call;

/// How long an upstream may be taken to go on with a request that was given up.
const STRAY_LIFE: Duration = Duration::from_secs(600);

/// The requests that one connection's upstream may be working on.
#[derive(Default)]
pub struct Underway(Mutex<Requests>);

#[derive(Default)]
struct Requests {
    live: HashMap<RequestId, (ProgressToken, Arc<Call>)>,
    /// When each session last gave one up.
    strays: HashMap<Option<u64>, Instant>,
}

impl Underway {
    pub fn with_token(&self, token: &ProgressToken) -> Option<Arc<Call>> {
        self.0.lock().live.values().find(|it| it.0 == *token).map(|it| it.1.clone())
    }

    /// The call that a question is sure to be for. Over stdio nothing ties it to a request, so
    /// there must be just one that it could be about.
    pub fn asker(&self, request: Option<&RequestId>) -> Option<Arc<Call>> {
        let Requests { live, strays } = &*self.0.lock();
        if let Some(request) = request {
            return live.get(request).map(|it| it.1.clone());
        }
        let (_, call) = live.values().next().filter(|_| live.len() == 1)?;
        let is_harmless = |(session, since): (&Option<u64>, &Instant)| {
            *session == session_of(call) || since.elapsed() > STRAY_LIFE
        };
        strays.iter().all(is_harmless).then(|| call.clone())
    }
}

fn session_of(call: &Call) -> Option<u64> {
    call.caller().map(|caller| caller.id)
}

/// Tells the upstream to cancel, if it is dropped unanswered.
struct Sent<'a> {
    underway: &'a Underway,
    peer: &'a Peer<RoleClient>,
    id: RequestId,
    is_answered: bool,
}

impl Drop for Sent<'_> {
    fn drop(&mut self) {
        let Requests { live, strays } = &mut *self.underway.0.lock();
        let Some((_, call)) = live.remove(&self.id).filter(|_| !self.is_answered) else { return };
        strays.retain(|_, since| since.elapsed() <= STRAY_LIFE);
        strays.insert(session_of(&call), Instant::now());
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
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
        let (mut answers, mut state) = (None, None);
        for _ in 0..DEFAULT_MRTR_MAX_ROUNDS {
            match self.send(call, request(answers.take(), state.take())).await? {
                ServerResult::InputRequiredResult(mut asked) => {
                    state = asked.request_state.take();
                    answers = Box::pin(self.answer(call, asked)).await?;
                }
                result => return Ok(result),
            }
        }
        Err(ServiceError::InputRequiredRoundsExceeded { max_rounds: DEFAULT_MRTR_MAX_ROUNDS })
    }

    async fn send(
        &self,
        call: &Arc<Call>,
        request: ClientRequest,
    ) -> Result<ServerResult, ServiceError> {
        let (peer, underway) = (self.client.peer(), &*self.client.service().underway);
        let handle =
            peer.send_request_with_option(request, PeerRequestOptions::no_options()).await?;
        let entry = (handle.progress_token.clone(), call.clone());
        underway.0.lock().live.insert(handle.id.clone(), entry);
        let mut sent = Sent { underway, peer, id: handle.id.clone(), is_answered: false };
        let result = handle.await_response().await;
        sent.is_answered = true;
        result
    }

    async fn answer(
        &self,
        call: &Call,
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
                    json!(relay_question(Some(call), &name, it.params).await)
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
