//! The talker's resources and prompts.

use std::collections::{BTreeMap, BTreeSet};

use paddock_sdk::{Content, Error, Messages, Prompt, Resource, Result};

pub const GREETING: &str = "talk://greeting";
const COUNT: &str = "talk://count";
const IMAGE: &str = "talk://image";
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

#[derive(Default)]
pub struct Offers {
    pub added_resources: BTreeMap<String, String>,
    pub added_prompts: BTreeSet<String>,
}

#[paddock_sdk::data]
pub struct PromptArguments {
    name: Option<String>,
    greeting: Option<String>,
}

pub fn templates() -> Vec<Resource> {
    vec![
        Resource::template("talk://echo/{text}", "echo").mime_type("text/plain"),
        Resource::template("talk://bytes/{text}", "bytes").mime_type("application/octet-stream"),
    ]
}

impl Offers {
    pub fn resources(&self) -> Vec<Resource> {
        let fixed = [
            Resource::new(GREETING, "greeting").description("A greeting.").mime_type("text/plain"),
            Resource::new(COUNT, "count"),
            Resource::new(IMAGE, "image").title("An image").mime_type("image/png"),
        ];
        let added = self.added_resources.keys().map(|uri| Resource::new(uri, "added"));
        fixed.into_iter().chain(added).collect()
    }

    pub fn read(&self, uri: &str, count: u64) -> Result<Content> {
        let added = self.added_resources.get(uri).map(String::as_str);
        if let Some(text) = added.or(uri.strip_prefix("talk://echo/")) {
            return Ok(Content::text_resource(uri, "text/plain", text));
        }
        if let Some(text) = uri.strip_prefix("talk://bytes/") {
            return Ok(Content::blob_resource(uri, "application/octet-stream", text));
        }
        match uri {
            GREETING => Ok(Content::text_resource(uri, "text/plain", "Hello from the talker.")),
            COUNT => Ok(Content::text(count.to_string())),
            IMAGE => Ok(Content::blob_resource(uri, "image/png", PNG_SIGNATURE)),
            _ => Err(Error::no_such_resource(uri)),
        }
    }

    pub fn prompts(&self) -> Vec<Prompt> {
        let fixed = [
            Prompt::new("greet", "Greets someone.")
                .required("name", "Whom to greet.")
                .optional("greeting", "The word to use."),
            Prompt::new("chat", "Starts a chat.").title("A chat"),
        ];
        let added = self.added_prompts.iter().map(|name| Prompt::new(name, "Added."));
        fixed.into_iter().chain(added).collect()
    }

    pub fn fill(&self, prompt: &str, arguments: PromptArguments) -> Result<Messages> {
        match (prompt, arguments.name) {
            ("greet", Some(name)) => {
                let greeting = arguments.greeting.as_deref().unwrap_or("Hello");
                Ok(Messages::new().description("A greeting.").user(format!("{greeting}, {name}!")))
            }
            ("chat", _) => Ok(Messages::new().user("Shall we talk?").assistant("Gladly.")),
            _ if self.added_prompts.contains(prompt) => Ok(Messages::new().user(prompt)),
            _ => Err(Error::no_such_prompt(prompt)),
        }
    }
}
