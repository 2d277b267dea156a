//! The requests that an upstream may be working on, and so whose its progress and questions are.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{ElicitRequestParams, ElicitResult, ElicitationAction, ProgressToken, RequestId};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::capabilities::{Call, Line};
use crate::text;

/// How long an upstream may be taken to go on with a request that was given up.
const STRAY_LIFE: Duration = Duration::from_secs(600);

/// The caller of one request, fixed when it is sent.
pub struct Audience {
    pub call: Arc<Call>,
    pub line: Option<Arc<Line>>,
    session: Option<u64>,
    /// Its questions end with it.
    pub ended: CancellationToken,
}

fn session_of(call: &Call) -> Option<u64> {
    call.caller().map(|caller| caller.id)
}

impl Audience {
    pub fn of(call: &Arc<Call>) -> Arc<Self> {
        let (line, session) = (call.line_to_caller(), session_of(call));
        Arc::new(Self { call: call.clone(), line, session, ended: CancellationToken::new() })
    }

    /// Only a form is passed on: a URL would send the person wherever the upstream likes.
    pub async fn ask(&self, name: &str, asked: ElicitRequestParams) -> ElicitResult {
        let ElicitRequestParams::FormElicitationParams { message, requested_schema, .. } = asked
        else {
            return ElicitResult::new(ElicitationAction::Decline);
        };
        let schema = text::json(&requested_schema);
        let question = self.call.ask(self.line.as_deref(), name, &message, &schema);
        match self.ended.run_until_cancelled(question).await {
            Some(Ok(answer)) => return answer,
            Some(Err(error)) => {
                self.call.hint(format!("the upstream's question failed: {}", error.message))
            }
            None => {}
        }
        ElicitResult::new(ElicitationAction::Cancel)
    }
}

/// For one connection.
#[derive(Default)]
pub struct Underway(Mutex<Requests>);

#[derive(Default)]
struct Requests {
    /// Of every kind, from before each is sent.
    count: usize,
    /// Those that have a caller to speak to.
    attended: HashMap<RequestId, (ProgressToken, Arc<Audience>)>,
    /// When each session last gave one up.
    strays: HashMap<Option<u64>, Instant>,
}

/// A request, which was given up if this is dropped unanswered.
pub struct Counted<'a> {
    underway: &'a Underway,
    session: Option<u64>,
    pub is_answered: bool,
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        let Requests { count, strays, .. } = &mut *self.underway.0.lock();
        *count -= 1;
        if !self.is_answered {
            strays.retain(|_, since| since.elapsed() <= STRAY_LIFE);
            strays.insert(self.session, Instant::now());
        }
    }
}

impl Underway {
    pub fn count(&self, call: &Call) -> Counted<'_> {
        self.0.lock().count += 1;
        Counted { underway: self, session: session_of(call), is_answered: false }
    }

    pub fn attend(&self, request: RequestId, token: ProgressToken, audience: &Arc<Audience>) {
        let attended = &mut self.0.lock().attended;
        if !audience.ended.is_cancelled() {
            attended.insert(request, (token, audience.clone()));
        }
    }

    pub fn leave(&self, request: &RequestId) {
        self.0.lock().attended.remove(request);
    }

    pub fn for_progress(&self, token: &ProgressToken) -> Option<Arc<Audience>> {
        self.0.lock().attended.values().find(|it| it.0 == *token).map(|it| it.1.clone())
    }

    /// Who a question is sure to be for. Over stdio nothing ties it to a request, so there must
    /// be just one that it could be about.
    pub fn for_question(&self, request: Option<&RequestId>) -> Option<Arc<Audience>> {
        let Requests { count, attended, strays } = &*self.0.lock();
        if let Some(request) = request {
            return attended.get(request).map(|it| it.1.clone());
        }
        let (_, audience) = attended.values().next().filter(|_| *count == 1)?;
        let is_harmless = |(session, since): (&Option<u64>, &Instant)| {
            *session == audience.session || since.elapsed() > STRAY_LIFE
        };
        strays.iter().all(is_harmless).then(|| audience.clone())
    }
}
