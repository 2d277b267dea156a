//! Narrows a type's JSON Schema to the few shapes that MCP allows in a form.

use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use crate::json::object_schema;

type Field = Map<String, Value>;

const TEXT_FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

pub fn schema<T: JsonSchema>() -> String {
    let mut form = object_schema::<T>().to_value();
    let fields = form["properties"].as_object_mut().into_iter().flat_map(Map::values_mut);
    fields.filter_map(Value::as_object_mut).for_each(narrow);
    form.to_string()
}

fn narrow(field: &mut Field) {
    forbid_null(field);
    field.retain(|key, value| key != "format" || TEXT_FORMATS.iter().any(|known| value == known));
    if let Some(choices) = take_choices(field) {
        field.extend([("type".into(), "string".into()), ("oneOf".into(), choices)]);
    }
    if let Some(Value::Object(item)) = field.get_mut("items")
        && let Some(choices) = take_choices(item)
    {
        field["items"] = json!({ "anyOf": choices });
    }
}

/// A form has no null: an optional field is one that is not required.
fn forbid_null(field: &mut Field) {
    if let Some(Value::Array(either)) = field.get("anyOf")
        && let [Value::Object(some), none] = &either.clone()[..]
        && none["type"] == "null"
    {
        field.shift_remove("anyOf");
        for (key, value) in some {
            field.entry(key).or_insert_with(|| value.clone());
        }
    }
    if let Some(Value::Array(types)) = field.get("type")
        && let [some, none] = &types[..]
        && none == "null"
    {
        field["type"] = some.clone();
    }
    if let Some(Value::Array(names)) = field.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    field.retain(|_, value| !value.is_null());
}

/// The variants of an enum that has doc comments, each with its comment as the title.
fn take_choices(field: &mut Field) -> Option<Value> {
    let mut choices = Vec::new();
    for variant in field.get("oneOf")?.as_array()? {
        match (variant.get("const"), &variant["enum"]) {
            (Some(name), _) => {
                let title = variant.get("title").or(variant.get("description")).unwrap_or(name);
                choices.push(json!({ "const": name, "title": title }));
            }
            (None, Value::Array(names)) => {
                choices.extend(names.iter().map(|name| json!({ "const": name, "title": name })));
            }
            // It holds data, and the host will say that a form cannot.
            _ => return None,
        }
    }
    field.shift_remove("oneOf");
    Some(choices.into())
}
