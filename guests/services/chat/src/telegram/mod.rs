//! The channel for Telegram's Bot API. The host puts `/bot<token>` before each path.

mod updates;

use std::time::Duration;

use paddock_sdk::serde_json::{Value, json};
use paddock_sdk::{Error, ErrorKind, Result, binding, http};

use crate::channel::{Channel, Failure, Update};
use crate::config::Config;
use crate::id::Id;
use crate::split;

pub const URL: &str = "https://api.telegram.org";
/// For a request, on top of the time that the server is asked to hold it.
const PATIENCE: Duration = Duration::from_secs(15);
const LONGEST_PAUSE_SECONDS: u64 = 86_400;

pub struct Telegram {
    url: String,
}

impl Telegram {
    pub fn new(url: &str) -> Self {
        Self { url: url.trim_end_matches('/').into() }
    }

    pub fn check(config: &Config) -> Result<()> {
        let server = config.url.trim_end_matches('/').split_once("://");
        if server.is_none_or(|(_, server)| server.contains(['/', '?', '#'])) {
            // It is not quoted, since a path would most likely be the token.
            return Err(Error::invalid(format!(
                "`url` is a server with no path, such as {URL}; the token is a secret"
            )));
        }
        config.chats.iter().try_for_each(|chat| match number(chat) {
            Ok(number) if Id::from(number) == *chat => Ok(()),
            _ => Err(Error::invalid(format!(
                "`chats` has `{chat}`, but a chat's id is a number such as 12345; write to the \
                 bot, then call `ListStrangers` to see it"
            ))),
        })
    }

    fn call(&self, method: &str, parameters: Value, wait: Duration) -> Result<Value, Failure> {
        let request = http::post(format!("{}/{method}", self.url)).json(&parameters)?;
        let time = (wait + PATIENCE).min(binding::time_left() / 10 * 9);
        let response = request.timeout(time).send()?;
        let mut body: Value = response.json().unwrap_or_default();
        match body["ok"] == true {
            true => Ok(body["result"].take()),
            false => Err(self.failure(response.status, &body)),
        }
    }

    fn failure(&self, status: u16, body: &Value) -> Failure {
        if let Some(seconds) = body["parameters"]["retry_after"].as_u64() {
            return Failure::Wait(Duration::from_secs(seconds.clamp(1, LONGEST_PAUSE_SECONDS)));
        }
        if let Some(chat) = body["parameters"]["migrate_to_chat_id"].as_i64() {
            return Failure::Moved(chat.into());
        }
        let description = body["description"].as_str();
        let quoted = split::shortened(description.unwrap_or("not a Bot API response"), 300);
        let said = format!("Telegram answered {status}: {quoted}");
        let unavailable = |message| Failure::Passing(Error::new(ErrorKind::Unavailable, message));
        match (status, description) {
            (400, Some(_)) => Failure::Refused(Error::invalid(said)),
            (403, Some(_)) => Failure::Refused(Error::failed(said)),
            (401, _) => unavailable(format!("{said}; the bot's token is wrong or was revoked")),
            (404, _) => unavailable(format!(
                "{said}; the token is missing or malformed. Under [bindings.{}], \
                 `secrets.TOKEN` must have `send-to = [\"{}\"]` and `path-prefix = \"/bot\"`",
                binding::name(),
                self.url
            )),
            (409, _) => unavailable(format!("{said}; each binding needs a bot of its own")),
            _ => Failure::Passing(Error::failed(said)),
        }
    }
}

impl Channel for Telegram {
    /// The documentation says 4096 "characters". No way of counting them gives more than UTF-16.
    fn longest_text(&self) -> usize {
        4096
    }

    fn account(&self) -> Result<String, Failure> {
        let me = self.call("getMe", json!({}), Duration::ZERO)?;
        let name = me["username"].as_str().ok_or_else(|| unexpected("getMe"))?;
        Ok(format!("@{}", split::shortened(name, 64)))
    }

    fn receive(&self, position: Option<&str>, wait: Duration) -> Result<Vec<Update>, Failure> {
        let mut parameters = json!({ "timeout": wait.as_secs(), "allowed_updates": ["message"] });
        if let Some(last) = position.and_then(|it| it.parse::<i64>().ok()) {
            parameters["offset"] = last.saturating_add(1).into();
        }
        let result = self.call("getUpdates", parameters, wait)?;
        let updates = result.as_array().and_then(|it| it.iter().map(updates::read).collect());
        updates.ok_or_else(|| unexpected("getUpdates").into())
    }

    fn send(&self, chat: &Id, text: &str, reply_to: Option<&Id>) -> Result<Id, Failure> {
        let mut parameters = json!({ "chat_id": number(chat)?, "text": text });
        // For a preview Telegram fetches the link, which would let a text carry data to any site.
        parameters["link_preview_options"] = json!({ "is_disabled": true });
        if let Some(message) = reply_to {
            parameters["reply_parameters"] =
                json!({ "message_id": number(message)?, "allow_sending_without_reply": true });
        }
        let sent = self.call("sendMessage", parameters, Duration::ZERO)?["message_id"].as_i64();
        sent.map(Id::from).ok_or_else(|| Failure::Refused(unexpected("sendMessage")))
    }

    fn react(&self, chat: &Id, message: &Id, emoji: Option<&str>) -> Result<(), Failure> {
        // Telegram's list has no variation selectors, and keyboards add one to such as the heart.
        let reaction =
            emoji.map(|it| json!({ "type": "emoji", "emoji": it.replace('\u{fe0f}', "") }));
        let (chat, message) = (number(chat)?, number(message)?);
        let parameters =
            json!({ "chat_id": chat, "message_id": message, "reaction": reaction.as_slice() });
        self.call("setMessageReaction", parameters, Duration::ZERO).map(drop)
    }
}

fn number(id: &Id) -> Result<i64, Failure> {
    let wrong = |_| Error::invalid(format!("`{id}` is not a Telegram id, which is a number"));
    id.as_str().parse().map_err(wrong).map_err(Failure::Refused)
}

fn unexpected(method: &str) -> Error {
    Error::failed(format!("Telegram's result for {method} has an unexpected shape"))
}
