//! The binding's own keys and values, which outlast its instances and its host. It needs no grant.
//!
//! Values are JSON, or with the `_bytes` functions anything. A write returns once it is on disk.

use std::vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::store as host;
use crate::wit::paddock::service::store as wit;
use crate::{Error, Result};

const FIRST_PAGE: u32 = 16;
const LARGEST_PAGE: u32 = 1000;

/// A key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The whole key, with its prefix.
    pub key: String,
    /// The value, as it is stored.
    pub value: Vec<u8>,
}

impl Entry {
    /// Parses the value.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        parse(&self.key, &self.value)
    }
}

fn parse<T: DeserializeOwned>(key: &str, value: &[u8]) -> Result<T> {
    serde_json::from_slice(value)
        .map_err(|error| Error::failed(format!("the stored `{key}` cannot be read: {error}")))
}

/// The value of a key, if it has one.
pub fn get<T: DeserializeOwned>(key: &str) -> Result<Option<T>> {
    get_bytes(key)?.map(|value| parse(key, &value)).transpose()
}

/// The same, as it is stored.
pub fn get_bytes(key: &str) -> Result<Option<Vec<u8>>> {
    host::get(key).map_err(Error::from_wit)
}

/// Gives a key a value.
pub fn set(key: &str, value: &impl Serialize) -> Result<()> {
    set_bytes(key, serde_json::to_vec(value)?)
}

/// The same, with any bytes.
pub fn set_bytes(key: &str, value: impl Into<Vec<u8>>) -> Result<()> {
    Batch::new().set_bytes(key, value).commit().map(drop)
}

/// Removes a key, if it is there.
pub fn delete(key: &str) -> Result<()> {
    Batch::new().delete(key).commit().map(drop)
}

/// Replaces a value with what `change` makes of it, and returns that. If another writer comes
/// between, `change` runs again.
pub fn update<T: Serialize + DeserializeOwned>(
    key: &str,
    mut change: impl FnMut(Option<T>) -> Result<T>,
) -> Result<T> {
    loop {
        let old = get_bytes(key)?;
        let new = change(old.as_deref().map(|value| parse(key, value)).transpose()?)?;
        if Batch::new().expect(key, old).set(key, &new)?.commit()? {
            return Ok(new);
        }
    }
}

/// Changes that are made together or not at all.
#[derive(Debug, Default)]
#[must_use = "a batch does nothing until `commit`"]
pub struct Batch {
    expected: Vec<wit::State>,
    changes: Vec<wit::State>,
}

impl Batch {
    /// One with no changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets it be made only if the key has these very bytes, or with `None` is absent.
    pub fn expect(mut self, key: &str, value: Option<Vec<u8>>) -> Self {
        self.expected.push(wit::State { key: key.into(), value });
        self
    }

    /// Gives a key a value.
    pub fn set(self, key: &str, value: &impl Serialize) -> Result<Self> {
        Ok(self.set_bytes(key, serde_json::to_vec(value)?))
    }

    /// The same, with any bytes.
    pub fn set_bytes(mut self, key: &str, value: impl Into<Vec<u8>>) -> Self {
        self.changes.push(wit::State { key: key.into(), value: Some(value.into()) });
        self
    }

    /// Removes a key.
    pub fn delete(mut self, key: &str) -> Self {
        self.changes.push(wit::State { key: key.into(), value: None });
        self
    }

    /// Makes the changes. It returns false, and makes none, if a key is not as was expected.
    pub fn commit(self) -> Result<bool> {
        host::commit(&self.expected, &self.changes).map_err(Error::from_wit)
    }
}

/// The entries whose keys start with `prefix`, in the order of their bytes.
pub fn scan(prefix: &str) -> Scan {
    let page = Vec::new().into_iter();
    Scan { prefix: prefix.into(), after: None, reverse: false, page, limit: FIRST_PAGE }
}

/// An iterator that fetches entries as they are needed, and so can see writes made meanwhile.
#[derive(Debug)]
#[must_use = "a scan does nothing until it is iterated"]
pub struct Scan {
    prefix: String,
    after: Option<String>,
    reverse: bool,
    page: vec::IntoIter<wit::Entry>,
    /// Of the next page. 0 once it has ended.
    limit: u32,
}

impl Scan {
    /// Goes from the last key to the first.
    pub fn reverse(self) -> Self {
        Self { reverse: true, ..self }
    }

    /// Starts past this whole key, in its direction.
    pub fn after(self, key: &str) -> Self {
        Self { after: Some(key.into()), ..self }
    }
}

impl Iterator for Scan {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.page.len() == 0 && self.limit > 0 {
            let limit = std::mem::take(&mut self.limit);
            let page = match host::scan(&self.prefix, self.after.as_deref(), limit, self.reverse) {
                Ok(page) => page,
                Err(error) => return Some(Err(Error::from_wit(error))),
            };
            self.after = Some(page.last()?.key.clone());
            (self.page, self.limit) = (page.into_iter(), LARGEST_PAGE.min(limit * 4));
        }
        self.page.next().map(|wit::Entry { key, value }| Ok(Entry { key, value }))
    }
}
