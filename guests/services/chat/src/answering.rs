//! Takes one job a step on: asks the handler, and sends what it said.

use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::{Error, ErrorKind, Result, services, store};

use crate::channel::Failure;
use crate::config::Handler;
use crate::id::Id;
use crate::queue::{Answer, Job};
use crate::{Bot, clock, history, split};

const UNANSWERED: &str = "unanswered";
/// With less left, sending waits for the next wake-up: a request that is cut off may be doubled.
const TIME_TO_SEND: Duration = Duration::from_secs(20);

/// A message that the bot gave up on.
#[paddock_sdk::data]
pub struct Unanswered {
    pub chat: Id,
    pub id: Id,
    pub time: String,
    pub reason: String,
}

pub fn last_unanswered() -> Result<Option<Unanswered>> {
    store::get(UNANSWERED)
}

impl Bot<'_> {
    pub fn answer(&self, mut job: Job) -> Result<()> {
        if job.answer.is_none() {
            let is_allowed = self.config.chats.contains(&job.message.chat);
            let Some(handler) = self.config.handler.as_ref().filter(|_| is_allowed) else {
                return job.remove();
            };
            let Some(text) = ask(handler, &mut job)? else { return Ok(()) };
            let text = split::shortened(&text, split::MAX_CHARACTERS);
            let parts = split::parts(&text, self.channel.longest_text());
            job.answer = Some(Answer { parts, expires: clock::now() + clock::DAY });
            (job.attempts, job.due) = (0, clock::now());
            job.message.text.clear();
            if keep(&job) && binding::time_left() < TIME_TO_SEND {
                return Ok(());
            }
        }
        self.deliver(job)
    }

    fn deliver(&self, mut job: Job) -> Result<()> {
        let (chat, asked) = (job.message.chat.clone(), job.message.id.clone());
        while let Some(answer) = job.answer.as_mut().filter(|it| !it.parts.is_empty()) {
            let id = match self.send_part(&chat, &answer.parts[0], Some(&asked)) {
                Ok(id) => id,
                Err(failure) => return postpone(job, failure),
            };
            let part = answer.parts.remove(0);
            let is_done = answer.parts.is_empty();
            let is_kept = if is_done { job.remove().map(|()| true)? } else { keep(&job) };
            self.record(&chat, &id, &part, Some(&asked));
            if is_done || is_kept && binding::time_left() < TIME_TO_SEND {
                return Ok(());
            }
        }
        // The handler had nothing to say.
        job.remove()
    }
}

/// The text to send, or `None` if the handler is to be tried again.
fn ask(handler: &Handler, job: &mut Job) -> Result<Option<String>> {
    let error = if job.attempts < handler.attempts {
        // Counted first, so that a message that brings the host down cannot do so for ever.
        job.attempts += 1;
        job.save()?;
        let time_left = binding::time_left();
        let time = time_left - (time_left / 4).min(Duration::from_secs(5));
        match services::call_within(&handler.method, &handler.arguments_for(&job.message), time) {
            Ok(output) => return Ok(Some(output.into_text())),
            Err(error) => error.context(&handler.method),
        }
    } else {
        Error::failed(format!("{}: the host stopped during the last attempt", handler.method))
    };
    if job.attempts < handler.attempts {
        binding::log(LogLevel::Warn, format!("the handler will be tried again: {error}"));
        job.due = clock::retry_time(job.attempts);
        return job.save().map(|()| None);
    }
    report(job, error);
    Ok(Some(handler.apology.clone()))
}

fn postpone(mut job: Job, failure: Failure) -> Result<()> {
    let is_fresh = job.answer.as_ref().is_some_and(|it| clock::now() < it.expires);
    match failure {
        Failure::Passing(error) if error.kind == ErrorKind::Cancelled => return Ok(()),
        Failure::Wait(time) if is_fresh => job.due = clock::after(time),
        Failure::Passing(error) if is_fresh => {
            binding::log(LogLevel::Warn, format!("an answer will be sent again: {error}"));
            job.attempts += 1;
            job.due = clock::retry_time(job.attempts);
        }
        failure => {
            job.remove()?;
            report(&job, failure.into_error().context("the answer was not sent"));
            return Ok(());
        }
    }
    keep(&job);
    Ok(())
}

/// Whether the job was stored. An answer that the quota has no room for is sent from memory.
fn keep(job: &Job) -> bool {
    let warn = |error: &Error| {
        binding::log(LogLevel::Warn, format!("an answer could not be stored: {error}"))
    };
    job.save().inspect_err(warn).is_ok()
}

fn report(job: &Job, error: Error) {
    let (chat, id) = (job.message.chat.clone(), job.message.id.clone());
    let reason = split::shortened(&error.message, 1000);
    binding::log(LogLevel::Error, format!("gave up on message {id} of chat {chat}: {reason}"));
    let unanswered = Unanswered { chat, id, time: clock::text(clock::now()), reason };
    // The log has it, and neither of these may hold up the chat.
    let _ = history::set_making_room(UNANSWERED, &unanswered);
    let _ = binding::emit("unanswered", &unanswered);
}
