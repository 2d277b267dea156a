//! Everything that goes out to a chat: only to an allowed one, and never while told to wait.

use std::thread;
use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, Result};

use crate::channel::Failure;
use crate::history::{self, Message};
use crate::id::Id;
use crate::{Bot, chats, clock, split};

const PAUSE: &str = "pause";
/// What a call must have left after a wait, for the request itself.
const TIME_TO_SEND: Duration = Duration::from_secs(5);

#[paddock_sdk::data]
pub struct Sent {
    /// One for each part.
    pub ids: Vec<Id>,
}

/// Until when the channel takes nothing. It does not say whether a limit is one chat's or all's.
pub fn paused_until() -> Result<u64> {
    Ok(store::get(PAUSE)?.unwrap_or(0))
}

/// Takes the room for a pause ahead of need, so that a full quota cannot refuse one.
pub fn with_room_for_pause(batch: Batch) -> Result<Batch> {
    batch.set(PAUSE, &clock::now())
}

impl Bot<'_> {
    /// Sends all parts of a text within this call.
    pub fn send(&self, chat: &Id, text: &str, reply_to: Option<&Id>) -> Result<Sent> {
        if text.chars().nth(split::MAX_CHARACTERS).is_some() {
            let most = split::MAX_CHARACTERS;
            return Err(Error::invalid(format!("the text is over {most} characters; shorten it")));
        }
        let parts = split::parts(text, self.channel.longest_text());
        if parts.is_empty() {
            return Err(Error::invalid("the text is empty"));
        }
        let mut ids = Vec::new();
        for part in &parts {
            let id =
                patiently(|| self.send_part(chat, part, reply_to)).map_err(|error| {
                    match (ids.len(), parts.len()) {
                        (0, _) => error,
                        (sent, all) => error.context(format!(
                            "only {sent} of {all} parts were sent, and the rest starts with {:?}",
                            split::shortened(part, 40)
                        )),
                    }
                })?;
            self.record(chat, &id, part, reply_to);
            ids.push(id);
        }
        Ok(Sent { ids })
    }

    pub fn react(&self, chat: &Id, message: &Id, emoji: Option<&str>) -> Result<()> {
        patiently(|| self.request(chat, |address| self.channel.react(address, message, emoji)))
    }

    pub fn send_part(&self, chat: &Id, text: &str, reply_to: Option<&Id>) -> Result<Id, Failure> {
        self.request(chat, |address| self.channel.send(address, text, reply_to))
    }

    /// Adds what was sent to the history. A failure here must not make anyone send it again.
    pub fn record(&self, chat: &Id, id: &Id, text: &str, reply_to: Option<&Id>) {
        let mut message = Message {
            cursor: 0,
            chat: chat.clone(),
            id: id.clone(),
            outgoing: true,
            sender: None,
            time: clock::text(clock::now()),
            text: text.into(),
            attachment: None,
            reply_to: reply_to.cloned(),
        };
        if let Err(error) = history::append(&mut message, self.config.history, |it, _| Ok(it)) {
            binding::log(LogLevel::Warn, format!("a sent message is not in the history: {error}"));
        }
    }

    fn request<T>(
        &self,
        chat: &Id,
        request: impl Fn(&Id) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        chats::require(self.config, chat).map_err(Failure::Refused)?;
        let pause = clock::until(paused_until()?);
        if !pause.is_zero() {
            return Err(Failure::Wait(pause));
        }
        let outcome = match request(&chats::address(chat)?) {
            Err(Failure::Moved(to)) => {
                chats::follow(chat, &to)?;
                request(&to)
            }
            outcome => outcome,
        };
        if let Err(Failure::Wait(time)) = &outcome {
            history::set_making_room(PAUSE, &clock::after(*time).max(paused_until()?))?;
        }
        outcome
    }
}

/// Sits out each wait that the call has time for.
fn patiently<T>(request: impl Fn() -> Result<T, Failure>) -> Result<T> {
    loop {
        match request() {
            Err(Failure::Wait(time)) if time + TIME_TO_SEND < binding::time_left() => {
                thread::sleep(time)
            }
            outcome => return outcome.map_err(Failure::into_error),
        }
    }
}
