//! The fake of `directory`.

use serde_json::Value;

use super::{FakeHost, WitError, denied, state};

#[derive(Default)]
struct State {
    bindings: Option<Value>,
}

impl FakeHost {
    /// Grants the directory: an array of [bindings](crate::directory::Binding), whose keys may be
    /// left out.
    pub fn directory(self, bindings: Value) -> Self {
        state::with(|directory: &mut State| directory.bindings = Some(bindings));
        self
    }
}

pub fn bindings() -> Result<String, WitError> {
    state::with(|directory: &mut State| directory.bindings.as_ref().map(Value::to_string))
        .ok_or_else(|| denied("directory", "directory"))
}
