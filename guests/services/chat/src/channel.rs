//! The seam between the bot and a chat network. Nothing outside `telegram` knows which it is.

use std::time::Duration;

use paddock_sdk::{Error, ErrorKind};

use crate::id::Id;

pub trait Channel {
    /// The most UTF-16 units in one message.
    fn longest_text(&self) -> usize;

    /// The name that people know the bot by.
    fn account(&self) -> Result<String, Failure>;

    /// Confirms the updates up to `position`, which the network then forgets, and returns those
    /// that are left. If there are none, it waits for one.
    fn receive(&self, position: Option<&str>, wait: Duration) -> Result<Vec<Update>, Failure>;

    /// Sends plain text, and returns the message's id.
    fn send(&self, chat: &Id, text: &str, reply_to: Option<&Id>) -> Result<Id, Failure>;

    /// Replaces the bot's reaction to a message, or with `None` removes it.
    fn react(&self, chat: &Id, message: &Id, emoji: Option<&str>) -> Result<(), Failure>;
}

pub struct Update {
    /// What confirms this update and all before it.
    pub position: String,
    pub event: Event,
}

pub enum Event {
    Message(Box<Incoming>),
    /// A chat goes on under another id.
    Moved {
        from: Id,
        to: Id,
    },
    Other,
}

pub struct Incoming {
    pub chat: Id,
    pub profile: Profile,
    pub id: Id,
    pub sender: Option<Sender>,
    /// In milliseconds since 1970.
    pub time: u64,
    pub text: String,
    pub attachment: Option<String>,
    pub reply_to: Option<Id>,
}

#[paddock_sdk::data]
pub struct Profile {
    /// Such as "private" or "group".
    pub kind: String,
    /// The person's name, or the group's title.
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
}

#[paddock_sdk::data]
#[derive(Clone)]
pub struct Sender {
    pub id: Id,
    /// Chosen by the sender, so it proves nothing.
    pub name: String,
}

pub enum Failure {
    /// Nothing was done, and nothing may be asked for this long.
    Wait(Duration),
    /// Nothing was done, since the chat now has this id.
    Moved(Id),
    /// The same request would be refused again.
    Refused(Error),
    /// It may work later, and may have worked this time.
    Passing(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Passing(error)
    }
}

impl Failure {
    pub fn into_error(self) -> Error {
        match self {
            Self::Wait(time) => Error::new(
                ErrorKind::Unavailable,
                format!("the bot is rate-limited; try again in {} s", time.as_secs_f64().ceil()),
            ),
            Self::Moved(to) => Error::failed(format!("the chat's id is now {to}")),
            Self::Refused(error) | Self::Passing(error) => error,
        }
    }
}
