//! Lists and adds to the config's store of secrets. Nothing here reads, replaces or removes one.
//!
//! Each function is `Denied` unless the binding has `secret-store = true`.

use crate::imports::secret_store as host;
use crate::{Error, Result};

/// The names that are set, sorted.
pub fn names() -> Result<Vec<String>> {
    host::names().map_err(Error::from_wit)
}

/// Stores a value under a name that is not set, and returns once it is on disk.
///
/// It is `Invalid` for a name that is set, a name that is not 1 to 64 ASCII letters, digits, `_`
/// and `-`, a value that is empty or over 64 KiB, or a store with 1,000 names.
pub fn add(name: &str, value: &str) -> Result<()> {
    host::add(name, value).map_err(Error::from_wit)
}
