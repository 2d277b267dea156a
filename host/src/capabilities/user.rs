//! The `user` import: a question to the person behind a call, whose wait stops the call's clocks.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{ElicitResult, ElicitationAction};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::line::{Line, Question, Remark};
use super::{Call, Exceeded};
use crate::contract::{Error, ErrorKind, user};
use crate::text;

const LARGEST_SCHEMA: usize = 64 << 10;
/// In one call, which could otherwise put off its deadline for ever.
const MOST_QUESTIONS: usize = 100;
/// A deadline that is nearly up is looked at no more often than this while it is stopped.
const GLANCE: Duration = Duration::from_millis(50);

/// The questions of one call.
#[derive(Default)]
pub struct Interview {
    /// How many there have been. An upstream may ask several at once, and a person gets one.
    count: tokio::sync::Mutex<usize>,
    /// For earlier answers, and since when for this one.
    waited: Mutex<(Duration, Option<Instant>)>,
}

struct Waiting<'a>(&'a Interview);

impl Interview {
    fn wait(&self) -> Waiting<'_> {
        self.waited.lock().1 = Some(Instant::now());
        Waiting(self)
    }

    pub(super) fn waited(&self) -> Duration {
        let (before, since) = *self.waited.lock();
        before + since.map_or(Duration::ZERO, |it| it.elapsed())
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let waited = self.0.waited();
        *self.0.waited.lock() = (waited, None);
    }
}

impl Call {
    /// Ends once this much time has passed, not counting waits for an answer.
    pub async fn time_limit(&self, limit: Duration) {
        let line = self.line_to_caller();
        let excused = || line.as_ref().map_or(Duration::ZERO, |it| it.interview.waited());
        let (start, excused_before, mut left) = (Instant::now(), excused(), limit);
        loop {
            tokio::time::sleep(left).await;
            match (limit + excused()).checked_sub(excused_before + start.elapsed()) {
                Some(rest) => left = rest.max(GLANCE),
                None => return,
            }
        }
    }

    /// The line is given, since by now the instance could be running another caller's call.
    pub(super) async fn ask(
        &self,
        line: Option<&Line>,
        name: &str,
        message: &str,
        schema: &str,
    ) -> Result<ElicitResult, Error> {
        let schema = self.read_schema(schema).map_err(|it| Error::new(ErrorKind::Invalid, it))?;
        let Some(line) = line.filter(|it| it.wants.questions) else {
            return Ok(ElicitResult::new(ElicitationAction::Decline));
        };
        let count = &mut *line.interview.count.lock().await;
        if *count >= MOST_QUESTIONS {
            let reason = format!(
                "a call may ask {MOST_QUESTIONS} questions, and none after one goes unanswered"
            );
            return Err(Error::new(ErrorKind::TimedOut, reason));
        }
        *count += 1;

        let (tenant, (answer, answered)) = (&self.tenant, oneshot::channel());
        let asker = if tenant.profile.is_bare {
            String::new()
        } else {
            format!("{} asks: ", tenant.profile.name)
        };
        let message = asker + &text::printable(&tenant.excerpt(message, 4096));
        let _waiting = line.interview.wait();
        line.say(Remark::Question(Question {
            name: tenant.excerpt(name, 64),
            message,
            schema,
            answer,
        }));
        match self.unless_cancelled(tokio::time::timeout(tenant.limits.question, answered)).await {
            Some(Ok(answer)) => answer.unwrap_or(Ok(ElicitResult::new(ElicitationAction::Cancel))),
            Some(Err(_)) => {
                *count = MOST_QUESTIONS;
                let limit = Exceeded::time("question", tenant.limits.question);
                Err(Error::new(ErrorKind::TimedOut, format!("nobody answered: {limit}")))
            }
            None => Err(Error::new(ErrorKind::Cancelled, "the call was cancelled")),
        }
    }

    fn read_schema(&self, json: &str) -> Result<Value, String> {
        if json.len() > LARGEST_SCHEMA {
            return Err("a question's schema is 64 KiB at most".into());
        }
        serde_json::from_str(&self.tenant.excerpt(json, usize::MAX))
            .map_err(|error| format!("the question's schema is not JSON: {error}"))
    }

    pub(super) fn report_progress(
        &self,
        line: Option<&Line>,
        done: f64,
        total: Option<f64>,
        message: Option<String>,
    ) {
        if let Some(line) = line.filter(|it| it.wants.progress) {
            let message = message.map(|it| text::printable(&self.tenant.excerpt(it, 1024)));
            line.say(Remark::Progress { done, total: total.filter(|it| it.is_finite()), message });
        }
    }
}

pub struct Import(pub Arc<Call>);

impl user::Host for Import {
    async fn ask(&mut self, question: user::Question) -> Result<user::Answer, Error> {
        let (line, user::Question { name, message, schema, .. }) =
            (self.0.line_to_caller(), question);
        let answer = self.0.ask(line.as_deref(), &name, &message, &schema).await?;
        Ok(match answer.action {
            ElicitationAction::Accept => user::Answer::Accepted(text::json(&answer.content)),
            ElicitationAction::Decline => user::Answer::Declined,
            _ => user::Answer::Dismissed,
        })
    }
}
