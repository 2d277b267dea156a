//! Rewrites the parts of JSON Schema that MCP clients reject: references, boolean subschemas,
//! arrays without `items`, and alternatives at the top.
//!
//! Where the meaning cannot be kept it is loosened. The host still checks against the original.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

/// References can multiply a schema's size at every level.
const LARGEST: usize = 256 << 10;
const DEEPEST: usize = 24;

pub struct Rewritten {
    pub schema: Object,
    /// Whether a reference was left out.
    pub is_looser: bool,
}

pub fn rewrite(schema: &Value) -> Rewritten {
    let mut rewriter = Rewriter { root: schema, open: vec!["#"], written: 0, depth: 0, cuts: 0 };
    Rewritten { schema: rewriter.schema(schema), is_looser: rewriter.cuts > 0 }
}

struct Rewriter<'a> {
    root: &'a Value,
    /// The references being written out, to tell when one leads to itself.
    open: Vec<&'a str>,
    /// About how many bytes.
    written: usize,
    depth: usize,
    /// How many references were left out, allowing any value in their place.
    cuts: usize,
}

impl<'a> Rewriter<'a> {
    fn schema(&mut self, schema: &'a Value) -> Object {
        self.written += 32;
        let Value::Object(keywords) = schema else {
            let nothing = (schema == false).then(|| ("not".to_owned(), json!({})));
            return nothing.into_iter().collect();
        };
        self.depth += 1;
        let mut out = Object::new();
        for (keyword, value) in keywords {
            let cuts = self.cuts;
            let Some(value) = self.keyword(keyword, value) else { continue };
            // Under these, allowing more in a part would allow less in the whole.
            match keyword.as_str() {
                "not" | "if" | "contains" if self.cuts > cuts => None,
                "oneOf" if self.cuts > cuts => out.insert("anyOf".into(), value),
                _ => out.insert(keyword.clone(), value),
            };
        }
        if let Some(reference) = keywords.get("$ref").and_then(Value::as_str) {
            out = both(out, self.reference(reference));
        }
        self.depth -= 1;

        let kind = out.get("type").unwrap_or(&Value::Null);
        if kind == "array" || kind.as_array().is_some_and(|all| all.contains(&json!("array"))) {
            out.entry("items").or_insert(json!({}));
        }
        out
    }

    fn keyword(&mut self, keyword: &str, value: &'a Value) -> Option<Value> {
        Some(match (keyword, value) {
            ("$ref" | "$defs" | "definitions" | "$id" | "$anchor" | "$dynamicAnchor", _) => {
                return None;
            }

            // What these allow depends on parts that may be moved or left out.
            (
                "$dynamicRef"
                | "$recursiveRef"
                | "unevaluatedProperties"
                | "unevaluatedItems"
                | "dependencies",
                _,
            ) => {
                self.cuts += 1;
                return None;
            }
            // Rust's integer types, which clients warn of. The bounds say the same.
            ("format", Value::String(format)) if format.starts_with("uint") => return None,
            ("additionalProperties" | "additionalItems", Value::Bool(_)) => value.clone(),
            ("properties" | "patternProperties" | "dependentSchemas", Value::Object(all)) => {
                all.iter().map(|(name, it)| (name.clone(), Value::from(self.schema(it)))).collect()
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems" | "items", Value::Array(all)) => {
                all.iter().map(|it| Value::from(self.schema(it))).collect()
            }
            (
                "items"
                | "additionalItems"
                | "additionalProperties"
                | "contains"
                | "propertyNames"
                | "not"
                | "if"
                | "then"
                | "else",
                _,
            ) => self.schema(value).into(),
            _ => {
                self.written += crate::text::json(value).len();
                value.clone()
            }
        })
    }

    fn reference(&mut self, reference: &'a str) -> Object {
        let affordable = self.written < LARGEST && self.depth < DEEPEST;
        let target = reference
            .strip_prefix('#')
            .filter(|_| affordable && !self.open.contains(&reference))
            .and_then(|pointer| {
                self.root.pointer(&percent_decode_str(pointer).decode_utf8_lossy())
            });
        let Some(target) = target else {
            self.cuts += 1;
            return Object::new();
        };
        self.open.push(reference);
        let written = self.schema(target);
        self.open.pop();
        written
    }
}

/// A schema's own keywords together with those that it refers to.
fn both(mut own: Object, mut referred: Object) -> Object {
    let is_note = |keyword: &String| {
        ["$schema", "title", "description", "default", "examples"].contains(&keyword.as_str())
    };
    if own.keys().all(is_note) {
        referred.extend(own);
        return referred;
    }
    if let Value::Array(all) = own.entry("allOf").or_insert(json!([])) {
        all.push(referred.into());
    }
    own
}

/// Folds a rewritten schema's alternatives into one object that has the properties of them all.
///
/// A key is described as the alternatives that name it do, though another might allow it any value.
pub fn as_one_object(mut schema: Object) -> Object {
    let mut properties = take_object(&mut schema, "properties");
    let mut required = take_list(&mut schema, "required");
    for keyword in ["allOf", "anyOf", "oneOf"] {
        let branches = take_list(&mut schema, keyword).into_iter().filter_map(|it| match it {
            Value::Object(branch) => Some(as_one_object(branch)),
            _ => None,
        });
        let mut branches: Vec<_> = branches.collect();
        let needs: Vec<_> = branches.iter_mut().map(|it| take_list(it, "required")).collect();
        for name in needs.iter().flatten() {
            let always = keyword == "allOf" || needs.iter().all(|need| need.contains(name));
            if always && !required.contains(name) {
                required.push(name.clone());
            }
        }

        let mut choices = Object::new();
        for (name, property) in branches.iter_mut().flat_map(|it| take_object(it, "properties")) {
            match choices.entry(name).or_insert(json!([])) {
                Value::Array(all) if !all.contains(&property) => all.push(property),
                _ => {}
            }
        }
        for (name, mut all) in choices {
            let property =
                if all.get(1).is_none() { all[0].take() } else { json!({ "anyOf": all }) };
            properties.entry(name).or_insert(property);
        }
    }
    for keyword in ["enum", "const", "not"] {
        schema.shift_remove(keyword);
    }
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), properties.into());
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

fn take_object(schema: &mut Object, keyword: &str) -> Object {
    match schema.shift_remove(keyword) {
        Some(Value::Object(object)) => object,
        _ => Object::new(),
    }
}

fn take_list(schema: &mut Object, keyword: &str) -> Vec<Value> {
    match schema.shift_remove(keyword) {
        Some(Value::Array(list)) => list,
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn portable(schema: Value) -> Value {
        as_one_object(rewrite(&schema).schema).into()
    }

    #[test]
    fn a_plain_schema_is_unchanged() {
        let plain = json!({
            "type": "object",
            "properties": { "$ref": { "type": "string", "enum": ["items"] }, "n": { "default": true } },
            "required": ["n"],
            "additionalProperties": false,
        });
        assert_eq!(portable(plain.clone()), plain);
    }

    #[test]
    fn references_booleans_and_bare_arrays_are_written_out() {
        let schema = json!({
            "properties": { "a": { "$ref": "#/$defs/List", "description": "A" }, "b": true },
            "$defs": { "List": { "type": ["array", "null"], "description": "List" } },
        });
        let a = json!({ "type": ["array", "null"], "description": "A", "items": {} });
        assert_eq!(
            portable(schema),
            json!({ "type": "object", "properties": { "a": a, "b": {} } })
        );
    }

    #[test]
    fn alternatives_at_the_top_become_one_object() {
        let branch = |kind: &str, key: &str| json!({ "properties": { "kind": { "const": kind }, key: {} }, "required": ["kind", key] });
        let kind = json!({ "anyOf": [{ "const": "a" }, { "const": "b" }] });
        assert_eq!(
            portable(json!({ "oneOf": [branch("a", "x"), branch("b", "y")] })),
            json!({
                "type": "object",
                "properties": { "kind": kind, "x": {}, "y": {} },
                "required": ["kind"],
            })
        );
    }

    #[test]
    fn cutting_a_cycle_never_rejects_a_valid_value() {
        let next = json!({ "oneOf": [{ "$ref": "#" }, { "type": "null" }] });
        let schema = portable(json!({ "type": "object", "properties": { "next": next } }));
        assert!(!schema.to_string().contains("$ref"));
        assert!(jsonschema::is_valid(&schema, &json!({ "next": null })));
    }

    #[test]
    fn references_that_double_at_each_level_stay_small() {
        let level = |n: usize| {
            let below = json!({ "$ref": format!("#/$defs/{}", n + 1) });
            (n.to_string(), json!({ "properties": { "a": below, "b": below } }))
        };
        let schema =
            json!({ "$ref": "#/$defs/0", "$defs": (0..60).map(level).collect::<Object>() });
        assert!(portable(schema).to_string().len() < 2 * LARGEST);
    }
}
