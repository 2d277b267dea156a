//! What was learned from guests in earlier runs, so that a start need not ask them again.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::home::{Durability, replace_file};
use crate::text;

/// One remembered value, which holds while all that it was derived from is the same.
pub struct Memo {
    path: PathBuf,
    first_line: String,
}

impl Memo {
    pub fn new(path: PathBuf, derived_from: &[&str]) -> Self {
        let first_line = format!("{} {}\n", env!("CARGO_PKG_VERSION"), derived_from.join(" "));
        Self { path, first_line }
    }

    pub fn recall<T: DeserializeOwned>(&self) -> Option<T> {
        let file = std::fs::read_to_string(&self.path).ok()?;
        serde_json::from_str(file.strip_prefix(&self.first_line)?).ok()
    }

    pub fn remember(&self, value: &impl Serialize) {
        let file = format!("{}{}", self.first_line, text::json(value));
        if let Err(error) = replace_file(&self.path, file.as_bytes(), Durability::Unsynced) {
            log::debug!("cannot write {}: {error}", self.path.display());
        }
    }
}
