//! Takes in one batch of updates. Each is stored before the next request confirms it.
//!
//! A poll that may wait only finds out whether there is news, and the next wake-up takes that in.
//! The config can change during the wait, and a chat that was allowed meanwhile must not have its
//! message thrown away, nor one that was removed have it kept.

use std::time::Duration;

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::{ErrorKind, Result, store};

use crate::channel::{Event, Failure, Incoming};
use crate::history::{self, Message};
use crate::id::Id;
use crate::queue::Job;
use crate::{Bot, chats, clock};

const LISTENER: &str = "listener";
const LONGEST_WAIT: Duration = Duration::from_secs(25);

/// Only a wake-up writes it, and a binding runs one at a time.
#[paddock_sdk::data]
#[derive(Clone, Default)]
pub struct Listener {
    pub account: Option<String>,
    /// Of the last update that was dealt with, while the channel may not know that yet.
    position: Option<String>,
    /// Whether the last poll left updates with the channel.
    pub has_news: bool,
    /// When the channel last answered.
    pub heard: Option<u64>,
    /// No request is made before this.
    pub due: u64,
    failures: u32,
    pub problem: Option<String>,
}

impl Listener {
    pub fn load() -> Result<Self> {
        Ok(store::get(LISTENER)?.unwrap_or_default())
    }
}

impl Bot<'_> {
    /// Waits for updates, until `busy_from` at the latest.
    pub fn listen(&self, listener: &mut Listener, busy_from: Option<u64>) {
        let started = clock::now();
        let free_time = busy_from.map_or(LONGEST_WAIT, clock::until);
        match self.take_updates(listener, free_time.min(LONGEST_WAIT)) {
            Ok(count) => {
                (listener.failures, listener.problem) = (0, None);
                // A server that does not hold the request must not be asked in a tight loop.
                let is_idle = count == 0 && free_time.as_secs() > 0;
                listener.due = started + if is_idle { clock::SECOND } else { 0 };
            }
            Err(Failure::Passing(error)) if error.kind == ErrorKind::Cancelled => return,
            Err(failure) => {
                listener.failures = listener.failures.saturating_add(1);
                listener.due = match failure {
                    Failure::Wait(time) => clock::after(time),
                    _ => clock::retry_time(listener.failures),
                };
                let problem = failure.into_error().message;
                if listener.problem.as_ref() != Some(&problem) {
                    binding::log(LogLevel::Warn, format!("cannot receive messages: {problem}"));
                }
                listener.problem = Some(problem);
            }
        }
        // If waiting messages fill the quota, they must still be answered to free it.
        if let Err(error) = history::set_making_room(LISTENER, listener) {
            binding::log(LogLevel::Warn, format!("cannot store the bot's state: {error}"));
            listener.due = listener.due.max(clock::retry_time(1));
        }
    }

    fn take_updates(&self, listener: &mut Listener, wait: Duration) -> Result<usize, Failure> {
        // A position means nothing to another bot, whose token may have taken this one's place,
        // nor after days: its updates expire in one, and the numbering starts anew in seven.
        let account = Some(self.channel.account()?);
        let is_old = listener.heard.is_some_and(|it| it + 5 * clock::DAY < clock::now());
        if account != listener.account || is_old {
            (listener.account, listener.position) = (account, None);
        }
        let wait = if listener.has_news { Duration::ZERO } else { wait };
        let wait = wait.min(binding::time_left() / 2);
        let updates = self.channel.receive(listener.position.as_deref(), wait)?;
        (listener.heard, listener.position) = (Some(clock::now()), None);
        let count = updates.len();
        listener.has_news = count > 0 && wait.as_secs() > 0;
        if listener.has_news {
            return Ok(count);
        }
        let mut strangers = Vec::new();
        for update in updates {
            let next = Listener { position: Some(update.position), ..listener.clone() };
            match update.event {
                Event::Message(incoming) => match chats::allowed(self.config, &incoming.chat)? {
                    Some(chat) => self.accept(chat, *incoming, &next)?,
                    None => strangers.push(*incoming),
                },
                Event::Moved { from, to } if self.config.chats.contains(&from) => {
                    chats::follow(&from, &to)?
                }
                Event::Moved { .. } | Event::Other => {}
            }
            *listener = next;
        }
        chats::note_strangers(self.config, strangers)?;
        Ok(count)
    }

    /// The message, its job and its position are one transaction, so none is lost or doubled.
    fn accept(&self, chat: Id, incoming: Incoming, listener: &Listener) -> Result<()> {
        let Incoming { profile, id, sender, time, text, attachment, reply_to, .. } = incoming;
        let is_to_answer = self.config.handler.is_some() && !text.is_empty();
        let (time, outgoing) = (clock::text(time), false);
        let mut message =
            Message { cursor: 0, chat, id, outgoing, sender, time, text, attachment, reply_to };
        history::append(&mut message, self.config.history, |batch, message| {
            let batch = chats::with_profile(batch, &message.chat, &profile)?;
            let batch = batch.set(LISTENER, listener)?;
            if is_to_answer { Job::new(message.clone()).add_to(batch) } else { Ok(batch) }
        })?;
        // An event past the binding's rate is dropped. The history has the message.
        let _ = binding::emit("message", &message);
        Ok(())
    }
}
