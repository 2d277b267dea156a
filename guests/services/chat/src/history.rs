//! The messages of all chats in one sequence, whose oldest give way to anything else.

use paddock_sdk::store::{self, Batch, Entry};
use paddock_sdk::{Error, ErrorKind, Result, serde::Serialize, serde_json};

use crate::channel::Sender;
use crate::id::Id;

const LAST: &str = "cursor";
const PREFIX: &str = "message/";
const MOST_DROPPED_AT_ONCE: usize = 1000;

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Message {
    /// Its place among the messages of all chats, from 1.
    pub cursor: u64,
    pub chat: Id,
    /// Its id in the chat, to reply or react to.
    pub id: Id,
    /// Whether the bot sent it.
    pub outgoing: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<Sender>,
    pub time: String,
    /// The text, or an attachment's caption.
    pub text: String,
    /// What came with it, such as "photo". That is not fetched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachment: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<Id>,
}

fn key(cursor: u64) -> String {
    format!("{PREFIX}{cursor:020}")
}

/// The cursor of the latest message, or 0.
pub fn last() -> Result<u64> {
    Ok(store::get(LAST)?.unwrap_or(0))
}

/// Refuses a cursor that no message has had.
pub fn check(cursor: u64) -> Result<u64> {
    match last()? {
        last if cursor > last => Err(Error::invalid(format!(
            "there is no cursor {cursor}: the latest is {last}; use one that a result gave"
        ))),
        _ => Ok(cursor),
    }
}

/// Oldest first.
pub fn after(cursor: u64) -> impl Iterator<Item = Result<Message>> {
    store::scan(PREFIX).after(&key(cursor)).map(|entry| entry?.json())
}

/// Newest first.
pub fn before(cursor: u64) -> impl Iterator<Item = Result<Message>> {
    store::scan(PREFIX).reverse().after(&key(cursor)).map(|entry| entry?.json())
}

/// Gives a message the next cursor, and stores it in one transaction with what `also` adds.
pub fn append(
    message: &mut Message,
    kept: u64,
    also: impl Fn(Batch, &Message) -> Result<Batch>,
) -> Result<()> {
    commit(|| {
        let last = store::get_bytes(LAST)?;
        message.cursor = last.as_deref().map_or(Ok(0), serde_json::from_slice::<u64>)? + 1;
        let expired = key(message.cursor.saturating_sub(kept));
        let batch = dropping(&oldest(MOST_DROPPED_AT_ONCE, &expired)?).expect(LAST, last);
        also(batch.set(LAST, &message.cursor)?.set(&key(message.cursor), message)?, message)
    })
}

/// Sets any key, at the cost of old messages if the quota is full.
pub fn set_making_room(key: &str, value: &impl Serialize) -> Result<()> {
    commit(|| Batch::new().set(key, value))
}

fn commit(mut batch: impl FnMut() -> Result<Batch>) -> Result<()> {
    let mut count = 4;
    loop {
        match batch()?.commit() {
            Ok(true) => return Ok(()),
            Ok(false) => {}
            // Only the quota fails a write in this way. A full disk is `Unavailable`.
            Err(full) if full.kind == ErrorKind::Failed => {
                let oldest = oldest(count, &key(u64::MAX))?;
                if oldest.is_empty() {
                    return Err(full);
                }
                dropping(&oldest).commit()?;
                count = MOST_DROPPED_AT_ONCE.min(count * 2);
            }
            Err(error) => return Err(error),
        }
    }
}

fn oldest(count: usize, through: &str) -> Result<Vec<Entry>> {
    let is_past = |entry: &Result<Entry>| entry.as_ref().is_ok_and(|it| *it.key > *through);
    store::scan(PREFIX).take_while(|entry| !is_past(entry)).take(count).collect()
}

fn dropping(entries: &[Entry]) -> Batch {
    entries.iter().fold(Batch::new(), |batch, entry| batch.delete(&entry.key))
}
