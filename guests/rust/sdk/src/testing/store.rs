//! The fake of `store`. It outlasts an instance, so starting another is a restart.

use std::collections::BTreeMap;

use super::{FakeHost, WitError, state};
use crate::Error;
use crate::wit::paddock::service::store::{Entry, State as KeyState};

const MAX_KEY_BYTES: usize = 1024;
const MAX_PAGE: u32 = 1000;

type Entries = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
struct State {
    entries: Entries,
    quota: Option<usize>,
}

impl FakeHost {
    /// Refuses a write that takes the store's keys and values past this many bytes.
    pub fn store_quota(self, bytes: usize) -> Self {
        state::with(|store: &mut State| store.quota = Some(bytes));
        self
    }
}

pub fn get(key: &str) -> Result<Option<Vec<u8>>, WitError> {
    check(key).map(|()| state::with(|store: &mut State| store.entries.get(key).cloned()))
}

pub fn scan(
    prefix: &str,
    after: Option<&str>,
    limit: u32,
    reverse: bool,
) -> Result<Vec<Entry>, WitError> {
    let is_past =
        |key: &str| after.is_none_or(|after| if reverse { key < after } else { key > after });
    let mut found: Vec<_> = state::with(|store: &mut State| {
        let wanted =
            store.entries.iter().filter(|(key, _)| key.starts_with(prefix) && is_past(key));
        wanted.map(|(key, value)| Entry { key: key.clone(), value: value.clone() }).collect()
    });
    if reverse {
        found.reverse();
    }
    found.truncate(limit.min(MAX_PAGE) as usize);
    Ok(found)
}

pub fn commit(expected: &[KeyState], changes: &[KeyState]) -> Result<bool, WitError> {
    expected.iter().chain(changes).try_for_each(|it| check(&it.key))?;
    state::with(|store: &mut State| {
        if expected.iter().any(|it| store.entries.get(&it.key) != it.value.as_ref()) {
            return Ok(false);
        }
        let before = store.quota.map(|quota| (quota, store.entries.clone()));
        for KeyState { key, value } in changes {
            match value {
                Some(value) => store.entries.insert(key.clone(), value.clone()),
                None => store.entries.remove(key),
            };
        }
        match before {
            Some((quota, before)) if size(&store.entries) > quota.max(size(&before)) => {
                store.entries = before;
                Err(Error::failed("the store is full").into_wit())
            }
            _ => Ok(true),
        }
    })
}

fn size(entries: &Entries) -> usize {
    entries.iter().map(|(key, value)| key.len() + value.len()).sum()
}

fn check(key: &str) -> Result<(), WitError> {
    let is_fit = (1..=MAX_KEY_BYTES).contains(&key.len());
    is_fit.then_some(()).ok_or_else(|| Error::invalid("a key is 1 byte to 1 KiB").into_wit())
}
