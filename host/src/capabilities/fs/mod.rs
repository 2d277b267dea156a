//! Filesystem roots. A guest holds a handle to each, and no path leads out of a handle.

mod denials;
mod replace;
mod stat;

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wasmtime_wasi::{FsPerms, WasiCtxBuilder};

pub use self::denials::{Handles, link};
use crate::config::{Item, Table};
use crate::text;

/// A folder that a binding was granted.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// Where it is on this machine.
    #[serde(serialize_with = "lossy")]
    pub host: PathBuf,
    /// Where the guest sees it.
    pub guest: String,
    /// Whether the guest may change it.
    pub write: bool,
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

pub fn read(list: &Item<'_>) -> Option<Vec<Root>> {
    let mut guest_paths = HashSet::new();
    list.list(|item| {
        let root = item.table(Root::read)??;
        if !guest_paths.insert(root.guest.clone()) {
            return item.reject(format!("two roots are at `{}`; change one's `guest`", root.guest));
        }
        Some(root)
    })
}

pub fn open(roots: &[Root], wasi: &mut WasiCtxBuilder) -> Result<(), String> {
    for root in roots {
        let access = if root.write { FsPerms::ReadWrite } else { FsPerms::ReadOnly };
        wasi.preopened_dir(&root.host, &root.guest, access).map_err(|it| root.cannot_open(it))?;
    }
    Ok(())
}

impl Root {
    fn read(table: &mut Table<'_>) -> Option<Self> {
        let host = table.required("host", r#""./folder""#, Item::path);
        let guest = table.optional("guest", guest_path);
        let write = table.or_default("write", Item::flag);
        let host = host?;
        let guest = guest.unwrap_or_else(|| plain_path(&host.to_string_lossy()));
        Some(Self { host, guest, write })
    }

    /// `writable` or `read-only`.
    pub fn access(&self) -> &'static str {
        if self.write { "writable" } else { "read-only" }
    }

    fn as_toml(&self) -> String {
        let (host, guest) = (text::json(&self.host.to_string_lossy()), text::json(&self.guest));
        let guest = if guest == host { String::new() } else { format!(", guest = {guest}") };
        format!("{{ host = {host}{guest}{} }}", if self.write { ", write = true" } else { "" })
    }

    pub(super) fn obstacle(&self) -> Option<String> {
        let host = self.host.display();
        match std::fs::metadata(&self.host) {
            Ok(found) if found.is_dir() => None,
            Ok(_) => Some(format!("the root {host} is a file; name a folder in `fs`")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Some(format!("the root {host} does not exist; create it, or correct `fs`"))
            }
            Err(error) => Some(self.cannot_open(error)),
        }
    }

    fn cannot_open(&self, cause: impl std::fmt::Display) -> String {
        format!("cannot open the root {}: {cause}", self.host.display())
    }
}

fn guest_path(item: &Item<'_>) -> Option<String> {
    let path = item.text()?;
    if !path.starts_with('/') || path.split('/').any(|part| part == "..") {
        return item.reject(r#"write an absolute path with no `..`, such as "/data""#);
    }
    Some(plain_path(path))
}

/// Guests match roots by the text of their paths, so each has one spelling.
fn plain_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', std::path::MAIN_SEPARATOR]) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    format!("/{}", parts.join("/"))
}
