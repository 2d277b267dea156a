//! Which chats are allowed, and what is known of them and of strangers.
//!
//! A chat that moves to a new id keeps the one in the config, everywhere but on the channel.

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, Result};

use crate::channel::{Incoming, Profile};
use crate::config::Config;
use crate::id::Id;
use crate::{clock, history};

const MOVED: &str = "moved/";
const STRANGERS: &str = "strangers";
const MOST_STRANGERS: usize = 20;

#[paddock_sdk::data]
pub struct Chat {
    pub id: Id,
    /// Absent until the chat has written to the bot.
    #[serde(flatten)]
    pub profile: Option<Profile>,
}

/// It holds none of what the stranger wrote, not even a name or a title.
#[paddock_sdk::data]
pub struct Stranger {
    /// What to put in `chats`.
    pub id: Id,
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// When it last wrote.
    pub time: String,
}

pub fn require(config: &Config, chat: &Id) -> Result<()> {
    if config.chats.contains(chat) {
        return Ok(());
    }
    Err(Error::denied(format!(
        "chat {chat} is not allowed; the operator can add it to `config.chats` under [bindings.{}]",
        binding::name()
    )))
}

pub fn list(config: &Config) -> Result<Vec<Chat>> {
    let chat = |id: &Id| Ok(Chat { id: id.clone(), profile: store::get(&profile_key(id))? });
    config.chats.iter().map(chat).collect()
}

pub fn with_profile(batch: Batch, chat: &Id, profile: &Profile) -> Result<Batch> {
    batch.set(&profile_key(chat), profile)
}

fn profile_key(chat: &Id) -> String {
    format!("chat/{chat}")
}

/// The channel's id for an allowed chat.
pub fn address(chat: &Id) -> Result<Id> {
    Ok(store::get(&format!("{MOVED}{chat}"))?.unwrap_or_else(|| chat.clone()))
}

/// The allowed chat that the channel knows by this id.
pub fn allowed(config: &Config, address: &Id) -> Result<Option<Id>> {
    if config.chats.contains(address) {
        return Ok(Some(address.clone()));
    }
    for entry in store::scan(MOVED) {
        let entry = entry?;
        let chat = config.chats.iter().find(|it| it.as_str() == &entry.key[MOVED.len()..]);
        if chat.is_some() && entry.json::<Id>()? == *address {
            return Ok(chat.cloned());
        }
    }
    Ok(None)
}

pub fn follow(chat: &Id, to: &Id) -> Result<()> {
    if address(chat)? != *to {
        history::set_making_room(&format!("{MOVED}{chat}"), to)?;
        binding::log(LogLevel::Info, format!("chat {chat} has moved to {to}, and is followed"));
    }
    Ok(())
}

/// The latest first.
pub fn strangers(config: &Config) -> Result<Vec<Stranger>> {
    let mut strangers: Vec<Stranger> = store::get(STRANGERS)?.unwrap_or_default();
    strangers.retain(|it| !config.chats.contains(&it.id));
    Ok(strangers)
}

pub fn note_strangers(config: &Config, messages: Vec<Incoming>) -> Result<()> {
    if messages.is_empty() {
        return Ok(());
    }
    let mut strangers = strangers(config)?;
    for Incoming { chat: id, profile: Profile { kind, username, .. }, time, .. } in messages {
        match strangers.iter().position(|it| it.id == id) {
            Some(known) => drop(strangers.remove(known)),
            None => binding::log(
                LogLevel::Info,
                format!("ignoring chat {id}, which is not in `config.chats`"),
            ),
        }
        strangers.insert(0, Stranger { id, kind, username, time: clock::text(time) });
    }
    strangers.truncate(MOST_STRANGERS);
    history::set_making_room(STRANGERS, &strangers)
}
