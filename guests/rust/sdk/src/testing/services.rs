//! The fake of `services`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::mcp::{Answer, describe, run};
use super::{FakeHost, WitError, denied, state};
use crate::{Method, Output, Result};

#[derive(Default)]
struct State {
    methods: BTreeMap<String, Answer<Output>>,
}

impl FakeHost {
    /// Grants `Binding.Method`, which is answered from its arguments.
    pub fn service(self, method: &str, answer: impl Fn(Value) -> Result<Output> + 'static) -> Self {
        state::with(|fake: &mut State| {
            fake.methods.insert(method.into(), std::rc::Rc::new(answer))
        });
        self
    }
}

pub fn methods() -> Result<Vec<Method>, WitError> {
    Ok(state::with(|fake: &mut State| fake.methods.keys().cloned().map(describe).collect()))
}

pub fn call(method: &str, arguments: &str, _timeout_ms: Option<u32>) -> Result<Output, WitError> {
    let answer = state::with(|fake: &mut State| fake.methods.get(method).cloned());
    run(&answer.ok_or_else(|| denied(&format!("method `{method}`"), "service"))?, arguments)
}
