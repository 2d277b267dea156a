//! What an agent reads of the history: a chat's past, and what comes after a cursor.

use std::thread;
use std::time::{Duration, Instant};

use paddock_sdk::{Result, binding};

use crate::history::{self, Message};
use crate::id::Id;

const MOST_ARRIVALS: usize = 100;
/// The listener may be in another process, so only the store can say that something came.
const GLANCE: Duration = Duration::from_millis(100);

#[paddock_sdk::data]
pub struct Page {
    /// Oldest first.
    pub messages: Vec<Message>,
    /// If there are older messages, the `before` that gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<u64>,
}

#[paddock_sdk::data]
pub struct Arrivals {
    /// Oldest first, and empty if the time ran out.
    pub messages: Vec<Message>,
    /// The `after` of the next call.
    pub cursor: u64,
    /// Whether messages after the given cursor had already left the history.
    pub missed: bool,
}

pub fn page(chat: &Id, before: Option<u64>, limit: usize) -> Result<Page> {
    let all = history::before(before.map_or(Ok(u64::MAX), history::check)?);
    let mut older = all.filter(|it| !it.as_ref().is_ok_and(|it| it.chat != *chat));
    let mut messages = older.by_ref().take(limit).collect::<Result<Vec<_>>>()?;
    messages.reverse();
    let before = older.next().and(messages.first()).map(|it| it.cursor);
    Ok(Page { messages, before })
}

pub fn wait(chats: &[Id], after: Option<u64>, time: Duration) -> Result<Arrivals> {
    let cursor = after.map_or_else(history::last, history::check)?;
    let mut arrivals = Arrivals { messages: Vec::new(), cursor, missed: false };
    let start = Instant::now();
    loop {
        arrivals.gather(chats)?;
        let is_over = start.elapsed() >= time || binding::time_left() < GLANCE * 10;
        if is_over || !arrivals.messages.is_empty() {
            return Ok(arrivals);
        }
        thread::sleep(GLANCE);
    }
}

impl Arrivals {
    fn gather(&mut self, chats: &[Id]) -> Result<()> {
        let last = history::last()?;
        for message in history::after(self.cursor) {
            let message = message?;
            self.missed |= message.cursor > self.cursor + 1;
            self.cursor = message.cursor;
            if !message.outgoing && chats.contains(&message.chat) {
                self.messages.push(message);
            }
            if self.messages.len() == MOST_ARRIVALS {
                return Ok(());
            }
        }
        // A full quota can take even the latest.
        self.missed |= last > self.cursor;
        self.cursor = self.cursor.max(last);
        Ok(())
    }
}
