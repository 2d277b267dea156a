//! Runs one request's call, passing on what the service says meanwhile.
#![expect(deprecated, reason = "logging is on its way out of MCP, and clients still ask for it")]

use std::sync::Arc;

use futures::future::{BoxFuture, OptionFuture};
use rmcp::model::{
    ClientResult, ElicitResult, ElicitationAction, InputRequest, InputRequiredResult,
    InputResponses, LoggingLevel, LoggingMessageNotificationParam, ProgressNotificationParam,
    ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext, RequestHandle};
use rmcp::{ErrorData, RoleServer};

use super::form::Form;
use super::parking::{Parked, Parking};
use crate::capabilities::{Caller, Line, Remark, Wants};

pub type Context = RequestContext<RoleServer>;

pub enum Turn<T> {
    Ended(T),
    Asks(InputRequiredResult),
}

pub struct Conversation<'a> {
    pub context: &'a Context,
    pub caller: &'a Arc<Caller>,
    pub parking: &'a Arc<Parking>,
    /// What the session asked for, which a request can override.
    pub log_level: Option<LoggingLevel>,
    /// The tool, prompt or resource.
    pub subject: &'a str,
    pub state: Option<String>,
    pub answers: Option<InputResponses>,
}

/// Takes a question off the user's screen, if it is dropped.
struct Unanswered(Option<RequestHandle<RoleServer>>);

impl Drop for Unanswered {
    fn drop(&mut self) {
        if let Some((asked, runtime)) =
            self.0.take().zip(tokio::runtime::Handle::try_current().ok())
        {
            runtime.spawn(asked.cancel(None));
        }
    }
}

pub fn has_handshake(context: &Context) -> bool {
    context.protocol_version().is_none_or(|it| it.has_initialize())
}

impl Conversation<'_> {
    pub async fn run<T: Send + 'static>(
        mut self,
        start: impl FnOnce(Option<Arc<Line>>) -> BoxFuture<'static, T>,
    ) -> Result<Turn<T>, ErrorData> {
        let (mut work, line, form) = match self.state.take() {
            Some(state) => {
                let stale = || {
                    let reason = "`requestState` is not this session's, was used, or has expired";
                    ErrorData::invalid_params(reason, None)
                };
                let Parked { work, line, form } =
                    self.parking.resume(self.caller, self.subject, &state).ok_or_else(stale)?;
                (work, Some(line), Some(form))
            }
            None => {
                let wants = Some(self.wants()).filter(|it| *it != Wants::default());
                let line = wants.map(|wants| Arc::new(Line::new(wants)));
                (start(line.clone()), line, None)
            }
        };
        let (cancel, caller) = (&self.context.ct, self.caller);
        let cancelled = |reason| Err(ErrorData::internal_error(reason, None));
        let (form, line) = {
            let mut talk = std::pin::pin!(async {
                let line = line.clone()?;
                Some((Box::pin(self.talk(&line, form)).await?, line))
            });
            // Biased, so that a short call registers for nothing.
            tokio::select! {
                biased;
                outcome = &mut work => {
                    if line.as_ref().is_some_and(|it| it.hang_up()) {
                        talk.await;
                    }
                    return Ok(Turn::Ended(outcome));
                }
                () = cancel.cancelled() => return cancelled("cancelled"),
                () = caller.departure() => return cancelled("the session has ended"),
                Some(unanswered) = &mut talk => unanswered,
            }
        };
        let request = [(form.name.clone(), InputRequest::Elicitation(form.request()))];
        let state = self.parking.park(self.caller, self.subject, Parked { work, line, form });
        Ok(Turn::Asks(InputRequiredResult::new(Some(request.into()), Some(state))))
    }

    fn wants(&self) -> Wants {
        let meta = &self.context.meta;
        let elicitation = self.context.client_capabilities().and_then(|it| it.elicitation);
        Wants {
            progress: meta.get_progress_token().is_some(),
            // One that names no mode has forms.
            questions: elicitation.is_some_and(|it| it.form.is_some() || it.url.is_none()),
            logs: meta.log_level().or(self.log_level).and_then(|level| match level {
                LoggingLevel::Debug => Some(log::Level::Debug),
                LoggingLevel::Info => Some(log::Level::Info),
                LoggingLevel::Notice | LoggingLevel::Warning => Some(log::Level::Warn),
                LoggingLevel::Error => Some(log::Level::Error),
                _ => None,
            }),
        }
    }

    /// Ends with the call, or with a question that must be asked by ending the request.
    async fn talk(&mut self, line: &Line, mut form: Option<Form>) -> Option<Form> {
        loop {
            match form.take() {
                Some(form) if form.answer.is_closed() => {}
                Some(form) if has_handshake(self.context) => self.ask(form).await,
                Some(form) => match self.answer_to(&form) {
                    Some(answer) => form.settle(answer).await,
                    None => return Some(form),
                },
                None => match line.next().await? {
                    Remark::Question(question) => form = Form::of(question).await,
                    remark => self.tell(remark).await,
                },
            }
        }
    }

    /// The client has seen one question at most, so the rest of its answers are for none.
    fn answer_to(&mut self, form: &Form) -> Option<ElicitResult> {
        serde_json::from_value(self.answers.take()?.remove(&form.name)?).ok()
    }

    async fn ask(&self, mut form: Form) {
        let request = ServerRequest::ElicitRequest(form.request());
        let sending =
            self.context.peer.send_request_with_option(request, PeerRequestOptions::no_options());
        let Ok(asked) = sending.await else { return };
        let mut open = Unanswered(Some(asked));
        let Some(asked) = &mut open.0 else { return };
        let answer = tokio::select! {
            answer = &mut asked.rx => answer,
            // Here rather than by the drop, so that it goes out before the call's result.
            () = form.answer.closed() => return drop(OptionFuture::from(open.0.take().map(|it| it.cancel(None))).await),
        };
        open.0 = None;
        match answer {
            Ok(Ok(ClientResult::ElicitResult(answer))) => form.settle(answer).await,
            _ => form.settle(ElicitResult::new(ElicitationAction::Cancel)).await,
        }
    }

    async fn tell(&self, remark: Remark) {
        let (peer, meta) = (&self.context.peer, &self.context.meta);
        match remark {
            Remark::Progress { done, total, message }
                if let Some(token) = meta.get_progress_token() =>
            {
                let mut progress = ProgressNotificationParam::new(token, done);
                (progress.total, progress.message) = (total, message);
                let _ = peer.notify_progress(progress).await;
            }
            Remark::Log { level, binding, message } if self.wants().logs >= Some(level) => {
                let level = match level {
                    log::Level::Error => LoggingLevel::Error,
                    log::Level::Warn => LoggingLevel::Warning,
                    log::Level::Info => LoggingLevel::Info,
                    _ => LoggingLevel::Debug,
                };
                let line = LoggingMessageNotificationParam::new(level, message.into());
                let _ = peer.notify_logging_message(line.with_logger(binding)).await;
            }
            _ => {}
        }
    }
}
