//! YAML as JSON values. It is built from the parser's events so that aliases, which can multiply
//! a document's size, are paid for before they are copied.

use std::collections::BTreeMap;

use paddock_sdk::serde_json::{Map, Value};
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{MOST_VALUES, Reading};
use crate::json::DEEPEST;

/// Text counts as one more value for each so many bytes.
const BYTES_A_VALUE: usize = 32;

pub fn parse(text: &str) -> Reading<Value> {
    let parser = Parser::new_from_str(text);
    let mut builder = Builder { parser, anchors: BTreeMap::new(), spent: 0, line: 1 };
    let mut root = None;
    loop {
        match builder.next()? {
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            Event::StreamEnd => return Ok(root.unwrap_or_default()),
            event if root.is_none() => root = Some(builder.value(event, 0)?),
            _ => return Err(builder.mistake("a second document")),
        }
    }
}

struct Builder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// Each with what a copy costs.
    anchors: BTreeMap<usize, (Value, usize)>,
    spent: usize,
    line: usize,
}

impl Builder<'_> {
    fn next(&mut self) -> Reading<Event> {
        let (event, place) = self
            .parser
            .next_token()
            .map_err(|error| format!("{} at line {}", error.info(), error.marker().line()))?;
        self.line = place.line();
        Ok(event)
    }

    fn mistake(&self, what: &str) -> String {
        format!("{what} at line {}", self.line)
    }

    fn spend(&mut self, values: usize, depth: usize) -> Reading<()> {
        self.spent += values;
        if self.spent > MOST_VALUES || depth >= DEEPEST {
            return Err(self.mistake("too many values, or nested too deeply"));
        }
        Ok(())
    }

    fn value(&mut self, event: Event, depth: usize) -> Reading<Value> {
        let before = self.spent;
        self.spend(1, depth)?;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.spend(text.len() / BYTES_A_VALUE, depth)?;
                let is_text =
                    style != TScalarStyle::Plain || tag.is_some_and(|it| it.suffix == "str");
                (if is_text { text.into() } else { scalar(text) }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.sequence(depth + 1)?.into(), anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth + 1)?.into(), anchor),
            Event::Alias(anchor) if self.anchors.contains_key(&anchor) => {
                let (value, cost) = &self.anchors[&anchor];
                self.spend(*cost, depth + height(value))?;
                return Ok(self.anchors[&anchor].0.clone());
            }
            _ => return Err(self.mistake("an alias inside its own anchor")),
        };
        // 0 is no anchor.
        if anchor != 0 {
            let cost = self.spent - before;
            self.spend(cost, depth)?;
            self.anchors.insert(anchor, (value.clone(), cost));
        }
        Ok(value)
    }

    fn sequence(&mut self, depth: usize) -> Reading<Vec<Value>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(items),
                event => items.push(self.value(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Reading<Map<String, Value>> {
        let mut entries = Map::new();
        loop {
            // A key such as 200 is text, as in JSON.
            let key = match self.next()? {
                Event::MappingEnd => return Ok(entries),
                event => match self.value(event, depth)? {
                    Value::String(key) => key,
                    Value::Array(_) | Value::Object(_) => {
                        return Err(self.mistake("a key that is not text"));
                    }
                    key => key.to_string(),
                },
            };
            let event = self.next()?;
            match (key.as_str(), self.value(event, depth)?) {
                ("<<", Value::Array(all)) => all.into_iter().for_each(|it| merge(&mut entries, it)),
                ("<<", one @ Value::Object(_)) => merge(&mut entries, one),
                (_, value) => drop(entries.insert(key, value)),
            }
        }
    }
}

fn merge(entries: &mut Map<String, Value>, from: Value) {
    let Value::Object(from) = from else { return };
    for (key, value) in from {
        entries.entry(key).or_insert(value);
    }
}

fn height(value: &Value) -> usize {
    let below = match value {
        Value::Array(items) => items.iter().map(height).max(),
        Value::Object(entries) => entries.values().map(height).max(),
        _ => None,
    };
    below.map_or(0, |below| below + 1)
}

fn scalar(text: String) -> Value {
    match Yaml::from_str(&text) {
        Yaml::Null => Value::Null,
        Yaml::Boolean(truth) => truth.into(),
        Yaml::Integer(number) => number.into(),
        real @ Yaml::Real(_) => real.as_f64().into(),
        _ => text.into(),
    }
}
