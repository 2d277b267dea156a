//! Reads a client's file: where its servers are, and their fields.

use std::cell::RefCell;

use jsonc_parser::ParseOptions;
use serde_json::{Map, Value};

use crate::cli::entry::Shape;

const PLACES: [(&str, Shape); 4] = [
    ("/mcpServers", Shape::McpServers),
    ("/servers", Shape::Servers),
    ("/mcp/servers", Shape::Settings),
    ("/mcp.servers", Shape::Settings),
];

pub struct File {
    json: Value,
    pub shape: Shape,
}

impl File {
    pub fn parse(text: &str) -> Result<Self, String> {
        let options = ParseOptions { allow_missing_commas: false, ..Default::default() };
        let json: Value =
            jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &options)
                .map_err(|it| {
                    format!("line {} is not valid JSON: {}", it.line_display(), it.kind())
                })?;
        let has_servers = |place| json.pointer(place)?.as_object().filter(|it| !it.is_empty());
        let (_, shape) = PLACES
            .into_iter()
            .find(|(place, _)| has_servers(place).is_some())
            .ok_or("it has no servers under `mcpServers`, `servers` or `mcp.servers`")?;
        Ok(Self { json, shape })
    }

    pub fn servers(&self) -> impl Iterator<Item = (&String, &Value)> {
        PLACES.iter().filter_map(|(place, _)| self.json.pointer(place)?.as_object()).flatten()
    }

    /// What VS Code knows of `${input:id}`.
    pub fn input(&self, id: &str) -> Option<&Value> {
        let lists = ["/inputs", "/mcp/inputs", "/mcp.inputs"].into_iter();
        let mut inputs = lists.filter_map(|place| self.json.pointer(place)?.as_array()).flatten();
        inputs.find(|input| input["id"] == id)
    }
}

/// One server. No error quotes a value, which could be a token.
pub struct Entry<'a> {
    fields: &'a Map<String, Value>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Entry<'a> {
    pub fn new(entry: &'a Value) -> Result<Self, String> {
        let fields = entry.as_object().ok_or("it is not an object in { }")?;
        Ok(Self { fields, asked: RefCell::default() })
    }

    fn get(&self, key: &'static str) -> Option<&'a Value> {
        self.asked.borrow_mut().push(key);
        self.fields.get(key).filter(|value| !is_empty(value))
    }

    pub fn is_disabled(&self) -> bool {
        let says = |key, word: &str| {
            self.get(key).and_then(scalar).is_some_and(|it| it.trim().eq_ignore_ascii_case(word))
        };
        says("disabled", "true") || says("enabled", "false")
    }

    /// The first of some keys that mean the same.
    pub fn text(&self, keys: &[&'static str]) -> Result<Option<String>, String> {
        let Some((key, value)) = keys.iter().find_map(|key| Some((key, self.get(key)?))) else {
            return Ok(None);
        };
        let text = value.as_str().ok_or_else(|| format!("its `{key}` is not text"))?;
        Ok(Some(text.trim().to_owned()))
    }

    pub fn list(&self, key: &'static str) -> Result<Vec<String>, String> {
        let Some(value) = self.get(key) else { return Ok(Vec::new()) };
        let list = value.as_array().and_then(|list| list.iter().map(scalar).collect());
        list.ok_or_else(|| format!("its `{key}` is not a list of texts"))
    }

    /// The value is `None` for `null`, which unsets a name.
    pub fn pairs(&self, key: &'static str) -> Result<Vec<(String, Option<String>)>, String> {
        let Some(value) = self.get(key) else { return Ok(Vec::new()) };
        let pair = |(name, value): (&String, &Value)| {
            Some((name.clone(), if value.is_null() { None } else { Some(scalar(value)?) }))
        };
        let pairs = value.as_object().and_then(|pairs| pairs.iter().map(pair).collect());
        pairs.ok_or_else(|| format!("its `{key}` is not an object of names and texts"))
    }

    /// The fields that say something and that nothing asked for.
    pub fn unread(&self) -> Vec<&'a str> {
        let said = self.fields.iter().filter(|(_, value)| !is_empty(value));
        said.map(|(key, _)| key.as_str()).filter(|key| !self.asked.borrow().contains(key)).collect()
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.trim().is_empty(),
        Value::Array(list) => list.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        other => other.is_null(),
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
