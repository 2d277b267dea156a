//! A guest's JSON Schema, and checking values against it.

mod portable;

use std::sync::OnceLock;

use jsonschema::Validator;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text;

const LARGEST: usize = 1 << 20;
const MISTAKES_SHOWN: usize = 5;

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema {
    value: Value,
    /// Built on first use, since most methods are not called in most runs.
    #[serde(skip)]
    validator: OnceLock<Result<Box<Validator>, String>>,
}

impl Schema {
    /// The error continues the sentence "its schema …".
    pub fn parse(json: &str) -> Result<Self, String> {
        if json.len() > LARGEST {
            return Err("is larger than 1 MiB".into());
        }
        let value = serde_json::from_str(json).map_err(|error| format!("is not JSON: {error}"))?;
        compile(&value)?;
        Ok(Self { value, validator: OnceLock::new() })
    }

    /// The type that it declares, if it declares just one.
    pub fn declared_type(&self) -> Option<&str> {
        self.value.get("type")?.as_str()
    }

    /// A form that MCP clients accept. It allows at least all that this one does.
    pub fn portable(&self) -> Map<String, Value> {
        portable::rewrite(&self.value)
    }

    /// The same for a schema of objects, which clients want plainer still.
    pub fn portable_object(&self) -> Map<String, Value> {
        portable::as_one_object(self.portable())
    }

    /// The error says where the value is wrong, without quoting it: it may be huge, or private.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let validator =
            self.validator.get_or_init(|| compile(&self.value).map(Box::new)).as_ref()?;
        if validator.is_valid(value) {
            return Ok(());
        }
        let describe = |mistake: jsonschema::ValidationError<'_>| {
            let place = mistake.instance_path().as_str().trim_start_matches('/').replace('/', ".");
            let subject = if place.is_empty() { "the value".into() } else { format!("`{place}`") };
            let mistake = text::clip(&mistake.masked_with(&subject).to_string(), 400);
            let is_placed = place.is_empty() || mistake.contains(&subject);
            if is_placed { mistake } else { format!("in {subject}, {mistake}") }
        };
        let mistakes = validator.iter_errors(value).take(MISTAKES_SHOWN).map(describe);
        Err(mistakes.collect::<Vec<_>>().join("; "))
    }

    /// The keys that it describes, for whoever got them wrong.
    pub fn keys(&self) -> String {
        let required = self.value["required"].as_array().map_or(&[][..], Vec::as_slice);
        let describe = |key: &String| {
            let optional = if required.iter().any(|it| it == key) { "" } else { " (optional)" };
            format!("`{key}`{optional}")
        };
        let keys = self.value["properties"].as_object().into_iter().flat_map(Map::keys);
        match keys.map(describe).collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => none,
            keys => format!(". The keys are {}", text::clip(&keys, 1000)),
        }
    }
}

// The crate is built without its resolvers, so a reference can never fetch a file or a URL.
fn compile(schema: &Value) -> Result<Validator, String> {
    jsonschema::options().should_validate_formats(false).build(schema).map_err(|error| {
        let place = match error.instance_path().as_str() {
            "" => String::new(),
            place => format!(" at {place}"),
        };
        text::clip(&format!("is not valid JSON Schema{place}: {error}"), 400)
    })
}
