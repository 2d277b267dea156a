//! The fake of `secret-store`.

use std::collections::BTreeMap;

use super::{FakeHost, WitError, denied, is_plain_name, state};
use crate::Error;

const MAX_NAMES: usize = 1000;
const MAX_VALUE_BYTES: usize = 64 * 1024;

type Store = BTreeMap<String, String>;

#[derive(Default)]
struct State {
    granted: Option<Store>,
}

impl FakeHost {
    /// Grants the binding an empty store of secrets.
    pub fn secret_store(self) -> Self {
        state::with(|store: &mut State| store.granted = Some(Store::new()));
        self
    }

    /// The value that the service stored under a name.
    pub fn stored_secret(self, name: &str) -> Option<String> {
        with_store(|store| store.get(name).cloned()).ok().flatten()
    }
}

pub fn names() -> Result<Vec<String>, WitError> {
    with_store(|store| store.keys().cloned().collect())
}

pub fn add(name: &str, value: &str) -> Result<(), WitError> {
    if let Some(rule) = with_store(|store| broken_rule(store, name, value))? {
        return Err(Error::invalid(rule).into_wit());
    }
    with_store(|store| store.insert(name.into(), value.into())).map(drop)
}

fn with_store<T>(access: impl FnOnce(&mut Store) -> T) -> Result<T, WitError> {
    state::with(|store: &mut State| store.granted.as_mut().map(access))
        .ok_or_else(|| denied("store of secrets", "secret_store"))
}

fn broken_rule(store: &Store, name: &str, value: &str) -> Option<&'static str> {
    if !is_plain_name(name) {
        Some("a secret's name is 1 to 64 ASCII letters, digits, `_` and `-`")
    } else if !(1..=MAX_VALUE_BYTES).contains(&value.len()) {
        Some("a secret's value is 1 byte to 64 KiB")
    } else if store.contains_key(name) {
        Some("a secret of this name is already set")
    } else {
        (store.len() >= MAX_NAMES).then_some("the store is full")
    }
}
