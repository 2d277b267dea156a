//! The binding's `config`.

use paddock_sdk::serde_json::{Map, Value};
use paddock_sdk::{Error, Result};

use crate::history::Message;
use crate::id::Id;
use crate::telegram;

#[paddock_sdk::data]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The ids of the only chats that the bot listens and writes to.
    #[schemars(length(max = 1000))]
    pub chats: Vec<Id>,
    /// The tool that answers each incoming message. Without one, messages are only kept.
    pub handler: Option<Handler>,
    /// How many messages are kept, over all chats.
    #[schemars(range(min = 1, max = 20_000))]
    pub history: u64,
    /// The address of the Bot API server.
    pub url: String,
}

#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
pub struct Handler {
    /// A method that the binding's `services` grants, as "Binding.Method".
    pub method: String,
    /// Its arguments. In their text, {text}, {chat}, {id}, {sender} and {sender_id} stand for the
    /// message's.
    #[serde(default = "text_alone")]
    pub arguments: Map<String, Value>,
    /// The most times that it is called for one message.
    #[serde(default = "three")]
    #[schemars(range(min = 1, max = 9))]
    pub attempts: u32,
    /// What the chat is told when every attempt failed. If it is empty, nothing is.
    #[serde(default = "apology")]
    #[schemars(length(max = 1000))]
    pub apology: String,
}

fn text_alone() -> Map<String, Value> {
    Map::from_iter([("text".into(), "{text}".into())])
}

fn three() -> u32 {
    3
}

fn apology() -> String {
    "Sorry, I could not answer that.".into()
}

impl Default for Config {
    fn default() -> Self {
        Self { chats: Vec::new(), handler: None, history: 5000, url: telegram::URL.into() }
    }
}

impl Config {
    pub fn check(&self) -> Result<()> {
        match &self.handler {
            Some(Handler { method, .. }) if !method.contains('.') => Err(Error::invalid(format!(
                "`handler.method` is `{method}`; write it as `Binding.Method`, such as `Agent.ToAsk`"
            ))),
            _ => Ok(()),
        }
    }
}

impl Handler {
    pub fn arguments_for(&self, message: &Message) -> Value {
        let sender = message.sender.as_ref();
        let fields = [
            ("{text}", message.text.as_str()),
            ("{chat}", message.chat.as_str()),
            ("{id}", message.id.as_str()),
            ("{sender}", sender.map_or("", |it| &it.name)),
            ("{sender_id}", sender.map_or("", |it| it.id.as_str())),
        ];
        let mut arguments = Value::Object(self.arguments.clone());
        fill(&mut arguments, &fields);
        arguments
    }
}

fn fill(value: &mut Value, fields: &[(&str, &str)]) {
    match value {
        Value::String(text) => *text = filled(text, fields),
        Value::Array(items) => items.iter_mut().for_each(|it| fill(it, fields)),
        Value::Object(items) => items.values_mut().for_each(|it| fill(it, fields)),
        _ => {}
    }
}

/// In one pass, so that a `{chat}` in a message stays as it was written.
fn filled(mut template: &str, fields: &[(&str, &str)]) -> String {
    let mut text = String::new();
    while let Some(start) = template.find('{') {
        let (before, rest) = template.split_at(start);
        let field = fields.iter().find(|(name, _)| rest.starts_with(name));
        let (name, value) = field.unwrap_or(&("{", "{"));
        text.extend([before, value]);
        template = &rest[name.len()..];
    }
    text + template
}
