//! The stand-in's methods, as <https://core.telegram.org/bots/api> describes them.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use crate::{Fault, Telegram};

const MAX_CHARACTERS: usize = 4096;
/// Some of those that `ReactionTypeEmoji` lists.
const REACTIONS: [&str; 6] = ["👍", "👎", "\u{2764}", "🔥", "🎉", "👀"];

/// A result, or the body of an error.
type Outcome = Result<Value, Value>;
type Plan = (&'static str, fn(&Value) -> bool, Fault);

#[derive(Default)]
pub struct Api {
    pub state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub struct State {
    /// Those that are not confirmed.
    pub updates: Vec<Value>,
    pub is_polled: bool,
    pub accepted: Vec<(String, Value)>,
    pub migrated: HashMap<i64, i64>,
    pub blocked: Vec<i64>,
    pub faults: Vec<Plan>,
    pub impatient: usize,
    limited_until: HashMap<String, Instant>,
    /// The last message id of each chat that the bot knows.
    chats: HashMap<i64, i64>,
    last_update: i64,
    polls: u64,
}

impl Api {
    /// Adds an incoming message with these fields, and returns its id.
    pub fn post(&self, chat: i64, fields: Value) -> i64 {
        let mut state = self.state.lock().unwrap();
        let mut message = state.message(chat, fields);
        message["from"] = json!({ "id": 7, "is_bot": false, "first_name": "Ada" });
        state.last_update += 1;
        let update = json!({ "update_id": 1000 + state.last_update, "message": message });
        state.updates.push(update);
        self.changed.notify_all();
        state.chats[&chat]
    }

    /// The status and body, unless they are lost.
    pub fn respond(&self, path: &str, parameters: &Value) -> Option<(u64, String)> {
        let outcome = match path.strip_prefix("/bot").and_then(|it| it.split_once('/')) {
            None => Err(error(404, "Not Found")),
            Some((token, _)) if token != Telegram::TOKEN => Err(error(401, "Unauthorized")),
            Some((_, method)) => match self.fault(method, parameters) {
                Some(Fault::LoseRequest) => return None,
                Some(Fault::LoseResponse) => return self.call(method, parameters).ok().and(None),
                Some(Fault::BadGateway) => return Some((502, "<h1>Bad Gateway</h1>".into())),
                Some(Fault::RetryAfter(seconds)) => {
                    let mut body = error(429, &format!("Too Many Requests: retry after {seconds}"));
                    body["parameters"] = json!({ "retry_after": seconds });
                    Err(body)
                }
                None => self.call(method, parameters),
            },
        };
        let body = outcome.map_or_else(|it| it, |result| json!({ "ok": true, "result": result }));
        Some((body["error_code"].as_u64().unwrap_or(200), body.to_string()))
    }

    fn fault(&self, method: &str, parameters: &Value) -> Option<Fault> {
        let (mut state, now) = (self.state.lock().unwrap(), Instant::now());
        if let Some(until) = state.limited_until.get(method).copied().filter(|it| *it > now) {
            state.impatient += 1;
            return Some(Fault::RetryAfter((until - now).as_secs() + 1));
        }
        let index = state.faults.iter().position(|it| it.0 == method && it.1(parameters))?;
        let (_, _, fault) = state.faults.remove(index);
        if let Fault::RetryAfter(seconds) = fault {
            state.limited_until.insert(method.into(), now + Duration::from_secs(seconds));
        }
        Some(fault)
    }

    fn call(&self, method: &str, parameters: &Value) -> Outcome {
        if method == "getUpdates" {
            return self.get_updates(parameters);
        }
        let mut state = self.state.lock().unwrap();
        let result = match method {
            "getMe" => {
                json!({ "id": 4242, "is_bot": true, "first_name": "B", "username": "a_bot" })
            }
            "sendMessage" => state.send_message(parameters)?,
            "setMessageReaction" => state.set_reaction(parameters)?,
            _ => return Err(error(404, "Not Found")),
        };
        state.accepted.push((method.into(), parameters.clone()));
        Ok(result)
    }

    /// An offset confirms the updates below it, and a poll ends any other that is waiting.
    fn get_updates(&self, parameters: &Value) -> Outcome {
        let mut state = self.state.lock().unwrap();
        let offset = parameters["offset"].as_i64();
        state.updates.retain(|update| update["update_id"].as_i64() >= offset);
        state.polls += 1;
        state.is_polled = true;
        self.changed.notify_all();
        let poll = state.polls;
        let timeout = Duration::from_secs(parameters["timeout"].as_u64().unwrap_or(0));
        let is_quiet = |state: &mut State| state.updates.is_empty() && state.polls == poll;
        let (mut state, _) = self.changed.wait_timeout_while(state, timeout, is_quiet).unwrap();
        if state.polls != poll {
            return Err(error(409, "Conflict: terminated by other getUpdates request"));
        }
        state.is_polled = false;
        let limit = parameters["limit"].as_u64().unwrap_or(100).clamp(1, 100);
        Ok(state.updates.iter().take(limit as usize).cloned().collect())
    }
}

impl State {
    fn message(&mut self, chat: i64, mut fields: Value) -> Value {
        let id = self.chats.entry(chat).or_default();
        *id += 1;
        fields["message_id"] = json!(id);
        fields["date"] = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs().into();
        fields["chat"] = match chat {
            0.. => json!({ "id": chat, "type": "private", "first_name": "Ada", "username": "ada" }),
            _ if self.migrated.values().any(|it| *it == chat) => {
                json!({ "id": chat, "type": "supergroup", "title": "The team" })
            }
            _ => json!({ "id": chat, "type": "group", "title": "The team" }),
        };
        fields
    }

    /// A bot cannot open a conversation.
    fn chat(&self, parameters: &Value) -> Result<i64, Value> {
        let chat = parameters["chat_id"].as_i64().unwrap_or_default();
        if let Some(to) = self.migrated.get(&chat) {
            let mut body = bad_request("group chat was upgraded to a supergroup chat");
            body["parameters"] = json!({ "migrate_to_chat_id": to });
            return Err(body);
        }
        if self.blocked.contains(&chat) {
            return Err(error(403, "Forbidden: bot was blocked by the user"));
        }
        let is_known =
            self.chats.contains_key(&chat) || self.migrated.values().any(|it| *it == chat);
        is_known.then_some(chat).ok_or_else(|| bad_request("chat not found"))
    }

    fn send_message(&mut self, parameters: &Value) -> Outcome {
        let chat = self.chat(parameters)?;
        match parameters["text"].as_str().unwrap_or_default().trim() {
            "" => Err(bad_request("message text is empty")),
            text if text.chars().count() > MAX_CHARACTERS => {
                Err(bad_request("message is too long"))
            }
            text => Ok(self.message(chat, json!({ "text": text }))),
        }
    }

    fn set_reaction(&mut self, parameters: &Value) -> Outcome {
        let last = self.chats.get(&self.chat(parameters)?).copied().unwrap_or(0);
        if !parameters["message_id"].as_i64().is_some_and(|id| (1..=last).contains(&id)) {
            return Err(bad_request("message to react not found"));
        }
        let is_offered = |it: &Value| {
            it["type"] == "emoji" && REACTIONS.iter().any(|emoji| it["emoji"] == *emoji)
        };
        match parameters["reaction"].as_array().into_iter().flatten().all(is_offered) {
            true => Ok(json!(true)),
            false => Err(bad_request("REACTION_INVALID")),
        }
    }
}

fn bad_request(description: &str) -> Value {
    error(400, &format!("Bad Request: {description}"))
}

fn error(code: u16, description: &str) -> Value {
    json!({ "ok": false, "error_code": code, "description": description })
}
