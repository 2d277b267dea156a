//! The one timer that drives the bot. Listening and answering take turns, a wake-up each, so that
//! the handler has a whole deadline and a long poll never holds up an answer.
//!
//! The timer is set again only at the end of a turn. One that fails or is killed leaves it as it
//! was, for the host to retry with back-off.

use std::time::Duration;

use paddock_sdk::{Result, timers};

use crate::listening::Listener;
use crate::queue::Queue;
use crate::{Bot, clock};

const TIMER: &str = "turn";
/// Between polls while there is work to do. Telegram holds up one that comes sooner.
const POLL_GAP: u64 = 3 * clock::SECOND;

/// The names are of one length, so that setting the timer never needs more of a full quota.
#[paddock_sdk::data]
pub enum Turn {
    Listen,
    Answer,
}

pub fn begin() -> Result<()> {
    if timers::pending()?.iter().all(|timer| timer.name != TIMER) {
        timers::after(TIMER, Duration::ZERO, &Turn::Listen)?;
    }
    Ok(())
}

impl Bot<'_> {
    pub fn take(&self, turn: Turn) -> Result<()> {
        let (mut listener, queue) = (Listener::load()?, Queue::load()?);
        match turn {
            Turn::Listen if listener.due <= clock::now() => self.listen(&mut listener, queue.due()),
            Turn::Listen => {}
            Turn::Answer => {
                let job = queue.next.filter(|job| job.due <= clock::now());
                job.map_or(Ok(()), |job| self.answer(job))?
            }
        }
        let (queue, now) = (Queue::load()?, clock::now());
        let answers_first = |due: &u64| match turn {
            _ if queue.is_full() => true,
            // A poll waits for whole seconds.
            Turn::Listen => *due <= listener.due.max(now + clock::SECOND),
            Turn::Answer if *due <= now && now < listener.heard.unwrap_or(0) + POLL_GAP => true,
            Turn::Answer => listener.due > now.max(*due),
        };
        let (next, due) = match queue.due().filter(answers_first) {
            Some(due) => (Turn::Answer, due),
            None => (Turn::Listen, listener.due),
        };
        timers::after(TIMER, clock::until(due), &next).map(drop)
    }
}
