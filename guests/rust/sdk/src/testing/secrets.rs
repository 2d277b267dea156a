//! The fake of `secrets`.

use std::collections::BTreeMap;

use super::{FakeHost, WitError, denied, state};

#[derive(Default)]
struct State {
    values: BTreeMap<String, String>,
}

impl FakeHost {
    /// Gives the binding a secret that it may reveal.
    pub fn secret(self, name: &str, value: &str) -> Self {
        state::with(|secrets: &mut State| secrets.values.insert(name.into(), value.into()));
        self
    }
}

pub fn names() -> Vec<String> {
    state::with(|secrets: &mut State| secrets.values.keys().cloned().collect())
}

pub fn reveal(name: &str) -> Result<String, WitError> {
    state::with(|secrets: &mut State| secrets.values.get(name).cloned())
        .ok_or_else(|| denied(&format!("secret `{name}`"), "secret"))
}
