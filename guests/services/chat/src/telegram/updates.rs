//! Reads Telegram's updates. One that makes no sense is passed over, so that it blocks no other.

use paddock_sdk::serde_json::Value;

use crate::channel::{Event, Incoming, Profile, Sender, Update};
use crate::id::Id;
use crate::{clock, split};

const LONGEST_TEXT: usize = 8192;
const LONGEST_NAME: usize = 160;

/// An animation also has `document`, and a venue `location`, so those come later.
const ATTACHMENTS: [&str; 14] = [
    "animation",
    "audio",
    "contact",
    "dice",
    "document",
    "photo",
    "poll",
    "sticker",
    "story",
    "venue",
    "location",
    "video",
    "video_note",
    "voice",
];

pub fn read(update: &Value) -> Option<Update> {
    let position = update["update_id"].as_i64()?.to_string();
    Some(Update { position, event: event(&update["message"]).unwrap_or(Event::Other) })
}

fn event(message: &Value) -> Option<Event> {
    let chat = id(&message["chat"]["id"])?;
    if let Some(to) = id(&message["migrate_to_chat_id"]) {
        return Some(Event::Moved { from: chat, to });
    }
    if let Some(from) = id(&message["migrate_from_chat_id"]) {
        return Some(Event::Moved { from, to: chat });
    }
    let text = message["text"].as_str().or(message["caption"].as_str());
    let attachment = ATTACHMENTS.into_iter().find(|it| message.get(it).is_some());
    // With neither, it is a notice, such as that someone joined.
    text.or(attachment)?;
    // For a message on behalf of a chat, `from` is a placeholder.
    let sender = message.get("sender_chat").unwrap_or(&message["from"]);
    Some(Event::Message(Box::new(Incoming {
        chat,
        profile: Profile {
            kind: word(&message["chat"]["type"]).unwrap_or_default(),
            name: name(&message["chat"]),
            username: word(&message["chat"]["username"]),
        },
        id: id(&message["message_id"])?,
        sender: id(&sender["id"]).map(|id| Sender { id, name: name(sender) }),
        time: message["date"].as_u64()?.saturating_mul(clock::SECOND),
        text: split::shortened(text.unwrap_or_default(), LONGEST_TEXT),
        attachment: attachment.map(Into::into),
        reply_to: id(&message["reply_to_message"]["message_id"]),
    })))
}

fn id(value: &Value) -> Option<Id> {
    value.as_i64().map(Id::from)
}

fn name(owner: &Value) -> String {
    let words = ["title", "first_name", "last_name"].map(|field| owner[field].as_str());
    split::shortened(&words.into_iter().flatten().collect::<Vec<_>>().join(" "), LONGEST_NAME)
}

/// Such as a username, which is kept even for a stranger.
fn word(value: &Value) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    value.as_str().filter(|it| it.len() <= 32 && it.bytes().all(is_plain)).map(Into::into)
}
