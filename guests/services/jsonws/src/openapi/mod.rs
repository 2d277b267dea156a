//! Reads an OpenAPI 3.0 or 3.1 document. A stranger wrote it, so any part may have any shape.

mod body;
mod keywords;
mod names;
mod operation;
mod parameters;
mod schema;
mod yaml;

use paddock_sdk::serde_json::{self, Map, Value};
use paddock_sdk::web;

pub use self::names::method_names;
pub use self::operation::Operation;
use crate::{json, text};

/// Keys and values together.
const MOST_VALUES: usize = 2_000_000;
const MOST_OPERATIONS: usize = 20_000;
const LONGEST_PATH: usize = 1000;
const LONGEST_CHAIN: usize = 32;
const VERBS: [&str; 7] = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"];

/// The error says what is wrong with the document, or with a part of it.
type Reading<T> = Result<T, String>;
type Object = Map<String, Value>;

pub struct Document {
    root: Value,
    is_3_0: bool,
}

impl Document {
    /// The error continues the sentence "the document …".
    pub fn parse(bytes: &[u8]) -> Reading<Self> {
        let text = str::from_utf8(bytes).map_err(|error| format!("is not UTF-8: {error}"))?;
        let text = text::without_bom(text);
        let root = match text.trim_start().chars().next() {
            None => Err("is empty".into()),
            Some('<') => Err("is HTML or XML; name the JSON or YAML document itself".into()),
            Some('{') => json::check(text, MOST_VALUES)
                .and_then(|()| serde_json::from_str(text))
                .map_err(|error| format!("cannot be read as JSON: {error}")),
            _ => yaml::parse(text).map_err(|why| format!("cannot be read as YAML: {why}")),
        }?;
        let version = match &root["openapi"] {
            Value::String(version) => version.clone(),
            Value::Number(version) => version.to_string(),
            _ if root["swagger"].is_null() => return Err("has no `openapi` version".into()),
            _ => return Err("is Swagger 2; convert it to OpenAPI 3.0 or 3.1".into()),
        };
        match version.split('.').take(2).collect::<Vec<_>>()[..] {
            ["3", minor @ ("0" | "1")] => Ok(Self { root, is_3_0: minor == "0" }),
            _ => Err(format!("is OpenAPI {}, not 3.0 or 3.1", text::clip(&version, 20))),
        }
    }

    pub fn about(&self) -> String {
        let info = &self.root["info"];
        text::clip(&text::join([info["title"].as_str(), info["description"].as_str()], ": "), 1000)
    }

    pub fn operations(&self, warnings: &mut Vec<String>) -> Reading<Vec<Operation<'_>>> {
        let mut operations = Vec::new();
        for (path, item) in entries(&self.root["paths"]).filter(|it| !it.0.starts_with("x-")) {
            let item = match self.resolve(item) {
                Ok(_) if path.len() > LONGEST_PATH => Err("it is over 1,000 bytes long".into()),
                other => other,
            };
            match item {
                Ok(item) => operations.extend(VERBS.into_iter().filter_map(|verb| {
                    let own = item.get(verb.to_ascii_lowercase()).filter(|it| it.is_object())?;
                    Some(Operation { document: self, verb, path, item, own })
                })),
                Err(why) => warnings.push(format!("`{}` is left out: {why}", text::clip(path, 99))),
            }
            if operations.len() > MOST_OPERATIONS {
                return Err("`document` has more than 20,000 operations".into());
            }
        }
        if operations.is_empty() {
            let why = warnings.first().map(String::as_str);
            return Err(text::join([Some("`document` has no operations in `paths`"), why], "; "));
        }
        Ok(operations)
    }

    /// The object itself, or the one at the end of its references.
    fn resolve<'a>(&'a self, mut value: &'a Value) -> Reading<&'a Value> {
        for _ in 0..LONGEST_CHAIN {
            match value["$ref"].as_str() {
                Some(reference) => value = self.target(reference)?,
                None => return Ok(value),
            }
        }
        Err("its references go round in a circle".into())
    }

    fn target(&self, reference: &str) -> Reading<&Value> {
        let shown = || text::clip(reference, 200);
        let Some(pointer) = reference.strip_prefix('#') else {
            return Err(format!("`{}` is in another file; bundle the document into one", shown()));
        };
        let target = self.root.pointer(&web::decode(pointer));
        target.ok_or_else(|| format!("the reference `{}` leads nowhere", shown()))
    }
}

/// An object's entries, or none.
fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A list's items, or none.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
