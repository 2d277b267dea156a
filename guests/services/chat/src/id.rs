//! The id of a chat, a message or a person: text, which may be written as a number.

use std::borrow::Cow;
use std::fmt;

use paddock_sdk::schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use paddock_sdk::serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use paddock_sdk::serde_json::Value;

const MAX_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id(String);

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<i64> for Id {
    fn from(number: i64) -> Self {
        Self(number.to_string())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = match Value::deserialize(deserializer)? {
            Value::String(text) if text.len() <= MAX_BYTES => Some(Self(text.trim().into())),
            other => other.as_i64().map(Self::from),
        };
        id.ok_or_else(|| de::Error::custom("an id is a whole number, or text of up to 64 bytes"))
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "integer"] })
    }
}
