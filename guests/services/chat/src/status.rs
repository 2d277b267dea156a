//! How the bot is doing, read from the store alone.

use paddock_sdk::Result;

use crate::answering::{self, Unanswered};
use crate::config::Config;
use crate::listening::Listener;
use crate::queue::Queue;
use crate::{chats, clock, history, sending};

#[paddock_sdk::data]
pub struct Status {
    /// The name that people know the bot by, once the network has said.
    pub account: Option<String>,
    /// When a poll for messages last ended well. Polls run only while a host is serving.
    pub last_poll: Option<String>,
    /// Why messages are not being received.
    pub problem: Option<String>,
    /// Until when the network has asked that nothing be sent.
    pub paused_until: Option<String>,
    /// The method that answers incoming messages.
    pub handler: Option<String>,
    /// How many messages wait for its answer.
    pub waiting: usize,
    /// The latest message that the bot gave up on.
    pub unanswered: Option<Unanswered>,
    /// The latest message's cursor.
    pub cursor: u64,
    /// How many chats that are not allowed have written lately.
    pub strangers: usize,
}

pub fn read(config: &Config) -> Result<Status> {
    let Listener { account, heard, problem, .. } = Listener::load()?;
    let pause = Some(sending::paused_until()?).filter(|it| *it > clock::now());
    Ok(Status {
        account,
        last_poll: heard.map(clock::text),
        problem,
        paused_until: pause.map(clock::text),
        handler: config.handler.as_ref().map(|it| it.method.clone()),
        waiting: Queue::load()?.length,
        unanswered: answering::last_unanswered()?,
        cursor: history::last()?,
        strangers: chats::strangers(config)?.len(),
    })
}
