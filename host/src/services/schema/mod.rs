//! A guest's JSON Schema, and checking values against it.
//!
//! A stranger wrote it, and a small schema can take for ever to check. Only a check that is known
//! to be short runs on the caller's thread.

mod portable;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jsonschema::{PatternOptions, Validator};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{os, text};

const LARGEST: usize = 1 << 20;
const MOST_PATTERNS: usize = 256;
const LARGEST_COMPILED_PATTERN: usize = 4 << 20;
const MISTAKES_SHOWN: usize = 5;

/// Costs are a schema's bytes times a value's parts.
const CHEAP: usize = 1 << 20;
/// Finding every mistake takes memory in proportion.
const WORTH_DESCRIBING: usize = 1 << 26;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
pub struct Schema {
    value: Value,
    /// Its size with references written out.
    weight: usize,
    /// Whether some references could not be, so that `weight` is no bound.
    is_endless: bool,
    has_patterns: bool,
    /// Built on first use, since most methods are not called in most runs.
    #[serde(skip)]
    validator: OnceLock<Result<Box<Validator>, String>>,
    /// Set while a check has outrun its time. Its thread cannot be stopped, so no more are started.
    #[serde(skip)]
    is_stuck: AtomicBool,
}

impl Schema {
    /// The error continues the sentence "its schema …".
    pub fn parse(json: &str) -> Result<Arc<Self>, String> {
        if json.len() > LARGEST {
            return Err("is larger than 1 MiB".into());
        }
        let value = serde_json::from_str(json).map_err(|error| format!("is not JSON: {error}"))?;
        let patterns = count_patterns(&value);
        if patterns > MOST_PATTERNS {
            return Err(format!("has more than {MOST_PATTERNS} patterns"));
        }
        compile(&value)?;
        let rewritten = portable::rewrite(&value);
        Ok(Arc::new(Self {
            weight: text::json(&rewritten.schema).len().max(json.len()),
            is_endless: rewritten.is_looser,
            has_patterns: patterns > 0,
            value,
            validator: OnceLock::new(),
            is_stuck: false.into(),
        }))
    }

    /// The type that it declares, if it declares just one.
    pub fn declared_type(&self) -> Option<&str> {
        self.value.get("type")?.as_str()
    }

    /// A form that MCP clients accept. It allows at least all that this one does.
    pub fn portable(&self) -> Map<String, Value> {
        portable::rewrite(&self.value).schema
    }

    /// The same for a schema of objects, which clients want plainer still.
    pub fn portable_object(&self) -> Map<String, Value> {
        portable::as_one_object(self.portable())
    }

    /// Gives the value back if it matches. The error says where it is wrong without quoting it,
    /// since it may be huge or private.
    pub async fn check(self: &Arc<Self>, value: Value) -> Result<Value, String> {
        let cost = self.weight.saturating_mul(count_parts(&value));
        if cost <= CHEAP && self.weight < CHEAP >> 6 && !self.is_endless && !self.has_patterns {
            return self.check_now(value, cost);
        }
        let too_slow = || format!("the service's schema takes more than {PATIENCE:?} to check");
        if self.is_stuck.load(Ordering::SeqCst) {
            return Err(too_slow());
        }
        let (this, (sender, mut receiver)) = (self.clone(), tokio::sync::oneshot::channel());
        let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(move || {
            os::lower_thread_priority();
            let _ = sender.send(this.check_now(value, cost));
            this.is_stuck.store(false, Ordering::SeqCst);
        });
        thread.map_err(|error| format!("no thread to check it on: {error}"))?;
        if let Ok(outcome) = tokio::time::timeout(PATIENCE, &mut receiver).await {
            return outcome
                .unwrap_or_else(|_| Err("the service's schema could not be checked".into()));
        }
        self.is_stuck.store(true, Ordering::SeqCst);
        // It may have ended just now, and then would never clear the mark.
        if receiver.try_recv().is_ok() {
            self.is_stuck.store(false, Ordering::SeqCst);
        }
        Err(too_slow())
    }

    fn check_now(&self, value: Value, cost: usize) -> Result<Value, String> {
        let validator =
            self.validator.get_or_init(|| compile(&self.value).map(Box::new)).as_ref()?;
        if validator.is_valid(&value) {
            return Ok(value);
        }
        let mistakes = match (cost <= WORTH_DESCRIBING, self.is_endless) {
            (false, _) => None,
            (true, false) => Some(describe(validator, &value)),
            (true, true) => compile(&self.portable().into()).ok().map(|it| describe(&it, &value)),
        };
        Err(mistakes
            .filter(|it| !it.is_empty())
            .unwrap_or("the value does not match the schema".into()))
    }

    /// The keys that it describes, for whoever got them wrong.
    pub fn keys(&self) -> String {
        let required = self.value["required"].as_array().map_or(&[][..], Vec::as_slice);
        let describe = |key: &String| {
            let optional = if required.iter().any(|it| it == key) { "" } else { " (optional)" };
            format!("`{key}`{optional}")
        };
        let keys = self.value["properties"].as_object().into_iter().flat_map(Map::keys);
        match keys.take(100).map(describe).collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => none,
            keys => format!(". The keys are {}", text::clip(&keys, 1000)),
        }
    }
}

fn describe(validator: &Validator, value: &Value) -> String {
    let describe = |mistake: jsonschema::ValidationError<'_>| {
        let place = mistake.instance_path().as_str().trim_start_matches('/').replace('/', ".");
        let subject = if place.is_empty() {
            "the value".into()
        } else {
            format!("`{}`", text::clip(&place, 200))
        };
        let mistake = text::clip(&mistake.masked_with(&subject).to_string(), 400);
        let is_placed = place.is_empty() || mistake.contains(&subject);
        if is_placed { mistake } else { format!("in {subject}, {mistake}") }
    };
    validator.iter_errors(value).take(MISTAKES_SHOWN).map(describe).collect::<Vec<_>>().join("; ")
}

/// A long string counts as several, since its length may be checked.
fn count_parts(value: &Value) -> usize {
    1 + match value {
        Value::Array(all) => all.iter().map(count_parts).sum(),
        Value::Object(all) => all.values().map(count_parts).sum(),
        Value::String(text) => text.len() >> 10,
        _ => 0,
    }
}

fn count_patterns(schema: &Value) -> usize {
    let within = |(keyword, value): (&String, &Value)| {
        count_patterns(value)
            + match (keyword.as_str(), value) {
                ("pattern", Value::String(_)) => 1,
                ("patternProperties", Value::Object(all)) => all.len(),
                _ => 0,
            }
    };
    match schema {
        Value::Array(all) => all.iter().map(count_patterns).sum(),
        Value::Object(all) => all.iter().map(within).sum(),
        _ => 0,
    }
}

// The crate is built without its resolvers, so a reference can never fetch a file or a URL.
fn compile(schema: &Value) -> Result<Validator, String> {
    let patterns = PatternOptions::fancy_regex().size_limit(LARGEST_COMPILED_PATTERN);
    let options =
        jsonschema::options().should_validate_formats(false).with_pattern_options(patterns);
    options.build(schema).map_err(|error| {
        let place = match error.instance_path().as_str() {
            "" => String::new(),
            place => format!(" at {place}"),
        };
        text::clip(&format!("is not valid JSON Schema{place}: {error}"), 400)
    })
}
