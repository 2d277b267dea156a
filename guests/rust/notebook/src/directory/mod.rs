//! What `std` cannot say about a folder on WASI: all of its entries, when each last changed, and
//! whether it is writable.

#[cfg_attr(target_os = "wasi", path = "wasi.rs")]
#[cfg_attr(not(target_os = "wasi"), path = "native.rs")]
mod system;

use std::time::Duration;

pub use system::{Directory, is_writable};

pub struct Entry {
    pub name: String,
    /// False for a link to a folder.
    pub is_folder: bool,
}

/// What differs once a file, or a folder's list of entries, has changed. Times are since 1970.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    /// False for a link to a file.
    pub is_file: bool,
    pub size: u64,
    pub modified: Duration,
    /// wasmtime gives the time of creation here, which shows that a file was replaced.
    pub status_changed: Duration,
}
