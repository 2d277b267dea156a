//! Turns an OpenAPI schema into JSON Schema that stands alone, is valid, and has a bounded size.
//!
//! It keeps only keywords that it knows, and where it cannot keep a rule it allows more, never
//! less. The web service checks the rest.

use paddock_sdk::serde_json::{Value, json};

use super::keywords::{NOTES, describe, excuse_read_only, or_null, own_keywords, weight};
use super::{Document, Object, Reading, entries, items};
use crate::text;

/// The levels of properties and items that are tried in turn, until the schema fits.
const LEVELS: [usize; 7] = [12, 6, 4, 3, 2, 1, 0];
/// Of subschemas of any kind.
const DEEPEST: usize = 24;

/// The schema, with as many of its levels as fit in about `bytes`.
pub fn convert(document: &Document, schema: &Value, bytes: usize) -> Reading<Object> {
    for levels in LEVELS {
        let mut writer = Writer { document, open: Vec::new(), depth: 0, left: bytes };
        match writer.schema(schema, levels) {
            Ok(converted) => return Ok(converted),
            Err(Stop::Wrong(why)) => return Err(why),
            Err(Stop::TooLarge) => {}
        }
    }
    Ok(Object::new())
}

enum Stop {
    TooLarge,
    Wrong(String),
}

struct Writer<'a> {
    document: &'a Document,
    /// The references being written out, to tell when one leads to itself.
    open: Vec<&'a str>,
    depth: usize,
    /// About how many more bytes may be written.
    left: usize,
}

impl<'a> Writer<'a> {
    fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.left = self.left.checked_sub(bytes).ok_or(Stop::TooLarge)?;
        Ok(())
    }

    fn schema(&mut self, schema: &'a Value, levels: usize) -> Result<Object, Stop> {
        let mut out = Object::new();
        for (keyword, value) in own_keywords(schema) {
            self.spend(keyword.len() + weight(value, self.left))?;
            out.insert(keyword.into(), value.clone());
        }
        let description = describe(schema);
        self.spend(description.len() + 16)?;
        if !description.is_empty() {
            out.insert("description".into(), description.into());
        }
        if self.depth < DEEPEST {
            self.depth += 1;
            self.alternatives(schema, levels, &mut out)?;
            if levels > 0 {
                self.parts(schema, levels - 1, &mut out)?;
            }
            if let Some(reference) = schema["$ref"].as_str() {
                out = self.reference(reference, levels, out)?;
            }
            self.depth -= 1;
        }
        excuse_read_only(&mut out);
        Ok(if schema["nullable"] == true { or_null(out) } else { out })
    }

    fn list(&mut self, schemas: &'a [Value], levels: usize) -> Result<Value, Stop> {
        schemas.iter().map(|it| self.schema(it, levels).map(Value::from)).collect()
    }

    fn alternatives(
        &mut self,
        from: &'a Value,
        levels: usize,
        out: &mut Object,
    ) -> Result<(), Stop> {
        // Branches that were loosened can overlap, which `oneOf` would hold against a good value.
        for (keyword, written) in [("allOf", "allOf"), ("oneOf", "anyOf"), ("anyOf", "anyOf")] {
            if let branches @ [_, ..] = items(&from[keyword]) {
                out.insert(written.into(), self.list(branches, levels)?);
            }
        }
        Ok(())
    }

    fn parts(&mut self, from: &'a Value, levels: usize, out: &mut Object) -> Result<(), Stop> {
        let mut properties = Object::new();
        for (name, property) in entries(&from["properties"]) {
            self.spend(name.len())?;
            properties.insert(name.clone(), self.schema(property, levels)?.into());
        }
        if !properties.is_empty() {
            out.insert("properties".into(), properties.into());
        }
        let mut required = Vec::new();
        for name in items(&from["required"]) {
            self.spend(weight(name, self.left))?;
            if name.is_string() && !required.contains(name) {
                required.push(name.clone());
            }
        }
        if !required.is_empty() {
            out.insert("required".into(), required.into());
        }
        let others = match &from["additionalProperties"] {
            // Without the patterns, their keys would count as others.
            _ if from.get("patternProperties").is_some() => None,
            others @ Value::Object(_) => Some(self.schema(others, levels)?.into()),
            others => others.as_bool().map(Value::from),
        };
        out.extend(others.map(|it| ("additionalProperties".into(), it)));
        if let first @ [_, ..] = items(&from["prefixItems"]) {
            out.insert("prefixItems".into(), self.list(first, levels)?);
        }
        if from["items"].is_object() {
            out.insert("items".into(), self.schema(&from["items"], levels)?.into());
        }
        Ok(())
    }

    /// What a reference leads to, together with `own`, the keywords beside it.
    fn reference(&mut self, to: &'a str, levels: usize, mut own: Object) -> Result<Object, Stop> {
        let target = self.document.target(to).map_err(Stop::Wrong)?;
        let repeats = self.open.iter().filter(|open| **open == to).count();
        self.open.push(to);
        let mut referred = match repeats {
            0 => self.schema(target, levels)?,
            // The same shape as above: only its type is said again.
            1 => self.schema(target, 0)?,
            _ => Object::new(),
        };
        self.open.pop();
        if repeats > 0 {
            let name = text::clip(to.rsplit('/').next().unwrap_or_default(), 60);
            referred.insert("description".into(), format!("Another {name}, as above.").into());
        }
        // 3.0 ignores the rules beside a reference.
        if self.document.is_3_0 {
            own.retain(|keyword, _| NOTES.contains(&keyword.as_str()));
        }
        if own.keys().all(|keyword| NOTES.contains(&keyword.as_str())) {
            referred.extend(own);
            return Ok(referred);
        }
        if let Value::Array(all) = own.entry("allOf").or_insert(json!([])) {
            all.push(referred.into());
        }
        Ok(own)
    }
}
