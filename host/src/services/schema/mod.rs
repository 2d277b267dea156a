//! A guest's JSON Schema, and checking values against it.
//!
//! A stranger wrote it, and a small schema can take for ever to check. Only a check that is known
//! to be short runs on the caller's thread.

mod portable;

use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use jsonschema::{PatternOptions, Validator};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{os, text};

const LARGEST: usize = 1 << 20;
const MOST_PATTERNS: usize = 256;
/// For all of a schema's patterns together, once compiled.
const PATTERN_MEMORY: usize = 8 << 20;
/// A validator that takes longer to build is large, and is built again rather than kept.
const WORTH_KEEPING: Duration = Duration::from_millis(50);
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
    validator: OnceLock<Arc<Validator>>,
    /// The checks that outran their time, by cost. Their threads cannot be stopped.
    #[serde(skip)]
    overdue: Mutex<Vec<(usize, JoinHandle<()>)>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// Says where the value is wrong without quoting it, since it may be huge or private.
    #[error("{0}")]
    Mismatch(String),
    #[error("the service's schema takes more than {PATIENCE:?} to check a value this large")]
    TooCostly,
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
            overdue: Mutex::default(),
        }))
    }

    pub fn value(&self) -> &Value {
        &self.value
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

    /// Gives the value back if it matches.
    pub async fn check(self: &Arc<Self>, value: Value) -> Result<Value, Refusal> {
        let cost = self.weight.saturating_mul(count_parts(&value));
        if cost <= CHEAP && self.weight < CHEAP >> 6 && !self.is_endless && !self.has_patterns {
            return self.check_now(value, cost).map_err(Refusal::Mismatch);
        }
        if self.would_be_overdue(cost) {
            return Err(Refusal::TooCostly);
        }
        let (this, (sender, receiver)) = (self.clone(), tokio::sync::oneshot::channel());
        let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(move || {
            os::lower_thread_priority();
            let _ = sender.send(this.check_now(value, cost));
        });
        let thread = thread.map_err(|_| Refusal::TooCostly)?;
        match tokio::time::timeout(PATIENCE, receiver).await {
            Ok(Ok(outcome)) => outcome.map_err(Refusal::Mismatch),
            _ => {
                self.overdue.lock().push((cost, thread));
                Err(Refusal::TooCostly)
            }
        }
    }

    /// Much smaller values are still tried, so that one caller cannot lock the others out.
    fn would_be_overdue(&self, cost: usize) -> bool {
        let mut overdue = self.overdue.lock();
        overdue.retain(|(_, thread)| !thread.is_finished());
        overdue.iter().any(|(stuck, _)| cost > stuck / 4)
    }

    fn validator(&self) -> Result<Arc<Validator>, String> {
        if let Some(validator) = self.validator.get() {
            return Ok(validator.clone());
        }
        let started = Instant::now();
        let validator = Arc::new(compile(&self.value)?);
        if !self.has_patterns || started.elapsed() < WORTH_KEEPING {
            let _ = self.validator.set(validator.clone());
        }
        Ok(validator)
    }

    fn check_now(&self, value: Value, cost: usize) -> Result<Value, String> {
        let validator = self.validator()?;
        if validator.is_valid(&value) {
            return Ok(value);
        }
        let mistakes = match (cost <= WORTH_DESCRIBING, self.is_endless) {
            (false, _) => None,
            (true, false) => Some(describe(&validator, &value)),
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
    let each = PATTERN_MEMORY / count_patterns(schema).max(1);
    let patterns = PatternOptions::fancy_regex().size_limit(each).dfa_size_limit(each);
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
