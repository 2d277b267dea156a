//! JSON at the service's edge: schemas, arguments, and objects that pass through unparsed.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;

use crate::{Error, Result};

/// Any JSON object, kept as text, so that passing it on costs little and changes nothing.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct JsonObject(Box<RawValue>);

impl JsonObject {
    /// Checks that the text is one JSON object.
    pub fn parse(json: &str) -> Result<Self> {
        Ok(serde_json::from_str(json)?)
    }

    /// The object's text.
    pub fn as_str(&self) -> &str {
        self.0.get()
    }
}

impl Default for JsonObject {
    fn default() -> Self {
        Self::parse("{}").expect("the empty object is an object")
    }
}

impl<'de> Deserialize<'de> for JsonObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        if json.get().starts_with('{') {
            Ok(Self(json))
        } else {
            Err(de::Error::custom("expected a JSON object"))
        }
    }
}

impl JsonSchema for JsonObject {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "JsonObject".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object" })
    }
}

pub fn parse_arguments<'json, T: Deserialize<'json>>(arguments: &'json str) -> Result<T> {
    serde_json::from_str(arguments)
        .map_err(|error| Error::invalid(format!("wrong arguments: {error}")))
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

pub fn input_schema<T: JsonSchema>() -> String {
    object_schema::<T>().as_value().to_string()
}

pub fn object_schema<T: JsonSchema>() -> Schema {
    let mut schema = generator(SchemaSettings::draft2020_12()).into_root_schema_for::<T>();
    // Some clients refuse an object's schema without this key.
    schema.ensure_object().entry("properties").or_insert_with(|| serde_json::Map::new().into());
    without_title(schema)
}

pub fn output_schema<T: JsonSchema>() -> String {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    without_title(generator(settings).into_root_schema_for::<T>()).as_value().to_string()
}

fn generator(mut settings: SchemaSettings) -> SchemaGenerator {
    // Some clients cannot follow `$ref`. Only recursive types still need one.
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    settings.into_generator()
}

/// The title is the Rust type's name, which tells an agent nothing.
fn without_title(mut schema: Schema) -> Schema {
    schema.ensure_object().shift_remove("title");
    schema
}
