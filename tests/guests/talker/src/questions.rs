//! The talker's questions, and how it reports their answers.

use paddock_sdk::serde_json::json;
use paddock_sdk::user::{self, Answer};
use paddock_sdk::{JsonObject, Result};

#[paddock_sdk::data]
pub struct Asked {
    /// How often the method has started on this instance.
    pub runs: u64,
    pub answers: Vec<Reply>,
}

#[paddock_sdk::data]
pub struct Reply {
    action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<JsonObject>,
}

#[paddock_sdk::data]
pub struct Order {
    /// Who it is for.
    name: String,
    size: Size,
    cups: Option<u8>,
    milk: Option<Milk>,
    #[serde(default)]
    extras: Vec<Size>,
    #[serde(default)]
    to_go: bool,
}

#[paddock_sdk::data]
#[serde(rename_all = "lowercase")]
enum Size {
    /// A small one
    Small,
    Large,
}

#[paddock_sdk::data]
#[serde(rename_all = "lowercase")]
enum Milk {
    Cow,
    Oat,
}

pub fn ask(message: &str, schema: Option<JsonObject>, times: u32) -> Result<Vec<Reply>> {
    let name_form = json!({
        "type": "object",
        "properties": { "name": { "type": "string" } },
        "required": ["name"],
    });
    let schema = schema.map_or_else(|| JsonObject::parse(&name_form.to_string()), Ok)?;
    (1..=times)
        .map(|turn| user::ask_form(&format!("q{turn}"), message, &schema).map(reply))
        .collect()
}

fn reply(answer: Answer<JsonObject>) -> Reply {
    let action = match answer {
        Answer::Accepted(_) => "accepted",
        Answer::Declined => "declined",
        Answer::Dismissed => "dismissed",
    };
    Reply { action: action.into(), content: answer.accepted() }
}
