//! What becomes of a schema's own keywords, where OpenAPI and JSON Schema differ.

use paddock_sdk::serde_json::{Value, json};

use super::{Object, entries, items};
use crate::text;

const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];
pub const NOTES: [&str; 7] =
    ["title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"];
const COUNTS: [&str; 6] =
    ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];
const BOUNDS: [(&str, &str); 2] =
    [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")];

/// The keywords with no schema in them, where they are well formed, under JSON Schema's names.
pub fn own_keywords(schema: &Value) -> Vec<(&'static str, &Value)> {
    let is_type = |it: &Value| it.as_str().is_some_and(|it| TYPES.contains(&it));
    let are_types = |all: &[Value]| {
        let is_new = |(at, it): (usize, &Value)| is_type(it) && !all[..at].contains(it);
        !all.is_empty() && all.iter().enumerate().all(is_new)
    };
    let mut kept = Vec::new();
    let mut keep = |from, to, is_fit: &dyn Fn(&Value) -> bool| {
        kept.extend(schema.get::<&str>(from).filter(|it| is_fit(it)).map(|it| (to, it)));
    };
    keep("type", "type", &|it| is_type(it) || are_types(items(it)));
    keep("format", "format", &Value::is_string);
    keep("enum", "enum", &|it| !items(it).is_empty());
    keep("const", "const", &|_| true);
    keep("default", "default", &|it| weight(it, 200) <= 200);
    keep("examples", "examples", &|it| it.is_array() && weight(it, 200) <= 200);
    for flag in ["deprecated", "readOnly", "writeOnly", "uniqueItems"] {
        keep(flag, flag, &|it| it == true);
    }
    for count in COUNTS {
        keep(count, count, &Value::is_u64);
    }
    for (bound, exclusive) in BOUNDS {
        // In 3.0 the second is a flag on the first.
        keep(bound, if schema[exclusive] == true { exclusive } else { bound }, &Value::is_number);
        keep(exclusive, exclusive, &Value::is_number);
    }
    kept
}

/// A pattern is told and not enforced, since documents write them in many dialects.
pub fn describe(schema: &Value) -> String {
    let description = schema["description"].as_str().map(|it| text::clip(it, 500));
    let pattern = schema["pattern"].as_str().map(|it| format!("Pattern: {}", text::clip(it, 200)));
    text::join([description.as_deref(), pattern.as_deref()], "\n")
}

/// About its size as JSON. It stops counting once that is over `most`.
pub fn weight(value: &Value, most: usize) -> usize {
    let add = |sum: usize, (key, part): (usize, &Value)| {
        let sum = sum + key + weight(part, most.saturating_sub(sum));
        if sum > most { Err(sum) } else { Ok(sum) }
    };
    let (Ok(sum) | Err(sum)) = match value {
        Value::String(text) => Ok(text.len() + 4),
        Value::Array(all) => all.iter().map(|it| (0, it)).try_fold(4, add),
        Value::Object(all) => all.iter().map(|(key, it)| (key.len(), it)).try_fold(4, add),
        _ => Ok(8),
    };
    sum
}

/// 3.0's `nullable`, in the sense that its authors mean: null is allowed, whatever else is said.
pub fn or_null(mut schema: Object) -> Object {
    if ["allOf", "anyOf", "const"].iter().any(|keyword| schema.contains_key(*keyword)) {
        let is_note = |(keyword, _): &(String, Value)| NOTES.contains(&keyword.as_str());
        let (mut notes, rules): (Object, Object) = schema.into_iter().partition(is_note);
        notes.insert("anyOf".into(), json!([rules, { "type": "null" }]));
        return notes;
    }
    for (keyword, more) in [("type", json!("null")), ("enum", Value::Null)] {
        match schema.get_mut(keyword) {
            Some(Value::Array(all)) if !all.contains(&more) => all.push(more),
            Some(one @ Value::String(_)) if *one != more => *one = json!([one.take(), more]),
            _ => {}
        }
    }
    schema
}

/// A property that the server fills in is required of its answers alone.
pub fn excuse_read_only(schema: &mut Object) {
    let mut names = Vec::new();
    each_part(schema, &mut |part| {
        let properties = part.get("properties").into_iter().flat_map(entries);
        names.extend(properties.filter(|it| it.1["readOnly"] == true).map(|it| json!(it.0)));
    });
    each_part(schema, &mut |part| {
        if let Some(Value::Array(required)) = part.get_mut("required") {
            required.retain(|name| !names.contains(name));
        }
    });
}

/// Visits a schema and those in its `allOf`, which describe one value together.
fn each_part(schema: &mut Object, visit: &mut dyn FnMut(&mut Object)) {
    visit(schema);
    if let Some(Value::Array(all)) = schema.get_mut("allOf") {
        all.iter_mut().filter_map(Value::as_object_mut).for_each(|it| each_part(it, visit));
    }
}
