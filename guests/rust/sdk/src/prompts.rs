//! Describes and fills the messages that a service offers as MCP prompts.

use serde::Serialize;
use serde_json::{Value, json};

/// An entry of the hook `prompts`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[must_use]
pub struct Prompt {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    description: String,
    arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Argument {
    name: String,
    description: String,
    required: bool,
}

impl Prompt {
    /// A prompt with no arguments. Clients see its name behind `<Binding>_`.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        let (name, description) = (name.into(), description.into());
        Self { name, title: None, description, arguments: Vec::new() }
    }

    /// Sets the name that a person sees.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Adds an argument that the host insists on.
    pub fn required(self, name: &str, description: &str) -> Self {
        self.argument(name, description, true)
    }

    /// Adds an argument that may be left out.
    pub fn optional(self, name: &str, description: &str) -> Self {
        self.argument(name, description, false)
    }

    fn argument(mut self, name: &str, description: &str, required: bool) -> Self {
        let (name, description) = (name.into(), description.into());
        self.arguments.push(Argument { name, description, required });
        self
    }
}

/// A filled prompt, which the hook `get_prompt` returns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
pub struct Messages {
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    messages: Vec<Value>,
}

impl Messages {
    /// No messages yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says what the messages are for.
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    /// Adds the person's words.
    pub fn user(self, text: impl Into<String>) -> Self {
        self.block("user", json!({ "type": "text", "text": text.into() }))
    }

    /// Adds the agent's words.
    pub fn assistant(self, text: impl Into<String>) -> Self {
        self.block("assistant", json!({ "type": "text", "text": text.into() }))
    }

    /// Adds any MCP content block, such as an image, from the role `user` or `assistant`.
    pub fn block(mut self, role: &str, content: Value) -> Self {
        self.messages.push(json!({ "role": role, "content": content }));
        self
    }
}
