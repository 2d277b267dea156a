//! The fake of `binding`.

use std::time::Duration;

use serde_json::{Value, json};

use super::{FakeHost, WitError, is_plain_name, state};
use crate::Error;
use crate::binding::LogLevel;

const MAX_EVENT_BYTES: usize = 64 * 1024;

/// A report of progress: what is done, the total, and the message.
pub type Progress = (f64, Option<f64>, Option<String>);

struct State {
    name: String,
    config: Value,
    caller: Value,
    time_left: Duration,
    logs: Vec<(LogLevel, String)>,
    progress: Vec<Progress>,
    events: Vec<(String, Value)>,
    updated_resources: Vec<String>,
    method_changes: usize,
}

impl Default for State {
    fn default() -> Self {
        Self {
            name: "Test".into(),
            config: json!({}),
            caller: json!({}),
            time_left: Duration::from_secs(60),
            logs: Vec::new(),
            progress: Vec::new(),
            events: Vec::new(),
            updated_resources: Vec::new(),
            method_changes: 0,
        }
    }
}

impl FakeHost {
    /// Names the binding, which is `Test` otherwise. Its key is the name in lower case.
    pub fn name(self, name: &str) -> Self {
        state::with(|binding: &mut State| binding.name = name.into());
        self
    }

    /// Sets the binding's `config`, an object.
    pub fn config(self, config: Value) -> Self {
        state::with(|binding: &mut State| binding.config = config);
        self
    }

    /// Says who makes the calls from now on.
    pub fn caller(self, client: &str, session: &str) -> Self {
        let caller = json!({ "client": client, "session": session });
        state::with(|binding: &mut State| binding.caller = caller);
        self
    }

    /// Says how long each call has left, which is otherwise a minute. It does not run down.
    pub fn time_left(self, time_left: Duration) -> Self {
        state::with(|binding: &mut State| binding.time_left = time_left);
        self
    }

    /// What the service has passed to `binding::log`, in order.
    pub fn logs(self) -> Vec<(LogLevel, String)> {
        state::with(|binding: &mut State| binding.logs.clone())
    }

    /// What the service has passed to `binding::progress`, in order.
    pub fn progress(self) -> Vec<Progress> {
        state::with(|binding: &mut State| binding.progress.clone())
    }

    /// The name and data of each event that the service has emitted, in order.
    pub fn events(self) -> Vec<(String, Value)> {
        state::with(|binding: &mut State| binding.events.clone())
    }

    /// What the service has passed to `binding::resource_updated`, in order.
    pub fn updated_resources(self) -> Vec<String> {
        state::with(|binding: &mut State| binding.updated_resources.clone())
    }

    /// How often the service has called `binding::methods_changed`.
    pub fn method_changes(self) -> usize {
        state::with(|binding: &mut State| binding.method_changes)
    }
}

pub fn name() -> String {
    state::with(|binding: &mut State| binding.name.clone())
}

pub fn key() -> String {
    name().to_lowercase()
}

pub fn config() -> String {
    state::with(|binding: &mut State| binding.config.to_string())
}

pub fn caller() -> String {
    state::with(|binding: &mut State| binding.caller.to_string())
}

pub fn time_left() -> u64 {
    state::with(|binding: &mut State| binding.time_left.as_millis() as u64)
}

pub fn log(level: LogLevel, message: &str) {
    state::with(|binding: &mut State| binding.logs.push((level, message.into())));
}

pub fn progress(done: f64, total: Option<f64>, message: Option<&str>) {
    state::with(|binding: &mut State| {
        binding.progress.push((done, total, message.map(Into::into)))
    });
}

pub fn emit(name: &str, data: &str) -> Result<(), WitError> {
    let invalid = |rule| Error::invalid(rule).into_wit();
    if !is_plain_name(name) {
        return Err(invalid("an event's name is 1 to 64 ASCII letters, digits, `_` and `-`"));
    }
    let data = serde_json::from_str(data).ok().filter(|_| data.len() <= MAX_EVENT_BYTES);
    let data = data.ok_or_else(|| invalid("an event's data is JSON of 64 KiB at most"))?;
    state::with(|binding: &mut State| binding.events.push((name.into(), data)));
    Ok(())
}

pub fn resource_updated(uri: &str) {
    state::with(|binding: &mut State| binding.updated_resources.push(uri.into()));
}

pub fn methods_changed() {
    state::with(|binding: &mut State| binding.method_changes += 1);
}
