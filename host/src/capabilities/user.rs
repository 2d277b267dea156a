//! The `user` import: a question to the person behind a call, whose wait stops the call's clocks.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ElicitResult, ElicitationAction};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::line::{Question, Remark};
use super::{Call, Exceeded};
use crate::contract::{Error, ErrorKind, user};
use crate::text;

const LARGEST_SCHEMA: usize = 64 << 10;
/// A deadline that is nearly up is looked at no more often than this while it is stopped.
const GLANCE: Duration = Duration::from_millis(50);

/// The time that a call has spent waiting for a person.
#[derive(Default)]
pub struct Excused {
    before: Duration,
    since: Option<Instant>,
}

struct Asking<'a>(&'a Call);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        let Excused { before, since } = &mut *self.0.excused.lock();
        *before += since.take().map_or(Duration::ZERO, |it| it.elapsed());
    }
}

impl Call {
    /// Ends once this much time has passed, not counting waits for an answer.
    pub async fn time_limit(&self, limit: Duration) {
        let excused = || {
            let Excused { before, since } = *self.excused.lock();
            before + since.map_or(Duration::ZERO, |it| it.elapsed())
        };
        let (start, excused_before, mut left) = (Instant::now(), excused(), limit);
        loop {
            tokio::time::sleep(left).await;
            match (limit + excused()).checked_sub(excused_before + start.elapsed()) {
                Some(rest) => left = rest.max(GLANCE),
                None => return,
            }
        }
    }

    pub(super) async fn ask(
        &self,
        name: &str,
        message: &str,
        schema: &str,
    ) -> Result<ElicitResult, Error> {
        let invalid = |reason: String| Error::new(ErrorKind::Invalid, reason);
        if schema.len() > LARGEST_SCHEMA {
            return Err(invalid("a question's schema is 64 KiB at most".into()));
        }
        let mut schema = schema.to_owned();
        self.tenant.redact(&mut schema);
        let schema: Value = serde_json::from_str(&schema)
            .map_err(|error| invalid(format!("the question's schema is not JSON: {error}")))?;
        // An upstream may ask several at once, but a person is asked one thing at a time.
        let _turn = self.asking.lock().await;
        let Some(line) = self.line_to_caller().filter(|it| it.wants.questions) else {
            return Ok(ElicitResult::new(ElicitationAction::Decline));
        };

        let (profile, limit) = (&self.tenant.profile, self.tenant.limits.question);
        let message = text::printable(&self.tenant.excerpt(message, 4096));
        let message =
            if profile.is_bare { message } else { format!("{} asks: {message}", profile.name) };
        let (answer, answered) = oneshot::channel();
        self.excused.lock().since = Some(Instant::now());
        let _asking = Asking(self);
        line.say(Remark::Question(Question {
            name: text::clip(name, 64),
            message,
            schema,
            answer,
        }));
        match self.unless_cancelled(tokio::time::timeout(limit, answered)).await {
            Some(Ok(answer)) => answer.unwrap_or(Ok(ElicitResult::new(ElicitationAction::Cancel))),
            Some(Err(_)) => {
                let late = format!("nobody answered: {}", Exceeded::time("question", limit));
                Err(Error::new(ErrorKind::TimedOut, late))
            }
            None => Err(Error::new(ErrorKind::Cancelled, "the call was cancelled")),
        }
    }

    pub(super) fn report_progress(&self, done: f64, total: Option<f64>, message: Option<String>) {
        if let Some(line) = self.line_to_caller().filter(|it| it.wants.progress) {
            let message = message.map(|it| text::printable(&self.tenant.excerpt(it, 1024)));
            line.say(Remark::Progress { done, total: total.filter(|it| it.is_finite()), message });
        }
    }
}

pub struct Import(pub Arc<Call>);

impl user::Host for Import {
    async fn ask(&mut self, question: user::Question) -> Result<user::Answer, Error> {
        let answer = self.0.ask(&question.name, &question.message, &question.schema).await?;
        Ok(match answer.action {
            ElicitationAction::Accept => user::Answer::Accepted(text::json(&answer.content)),
            ElicitationAction::Decline => user::Answer::Declined,
            _ => user::Answer::Dismissed,
        })
    }
}
