//! The fake of `binding`.

use serde_json::{Value, json};

use super::{FakeHost, state};
use crate::binding::LogLevel;

struct State {
    name: String,
    config: Value,
    caller: Value,
    logs: Vec<(LogLevel, String)>,
    method_changes: usize,
}

impl Default for State {
    fn default() -> Self {
        let name = "Test".into();
        Self { name, config: json!({}), caller: json!({}), logs: Vec::new(), method_changes: 0 }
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

    /// What the service has passed to `binding::log`, in order.
    pub fn logs(self) -> Vec<(LogLevel, String)> {
        state::with(|binding: &mut State| binding.logs.clone())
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

pub fn log(level: LogLevel, message: &str) {
    state::with(|binding: &mut State| binding.logs.push((level, message.into())));
}

pub fn methods_changed() {
    state::with(|binding: &mut State| binding.method_changes += 1);
}
