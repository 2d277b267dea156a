//! The same through `std`, for unit tests.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{Entry, Stamp};

pub struct Directory(PathBuf);

impl Directory {
    pub fn open(folder: &Path) -> Option<Self> {
        folder.is_dir().then(|| Self(folder.into()))
    }

    pub fn entries(&self) -> Option<Vec<Entry>> {
        let entries = self.0.read_dir().ok()?.flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            Some(Entry { name, is_folder: entry.file_type().ok()?.is_dir() })
        });
        Some(entries.collect())
    }

    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        let status = self.0.join(name).symlink_metadata().ok()?;
        let modified = status.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        let (is_file, size) = (status.is_file(), status.len());
        Some(Stamp { is_file, size, modified, status_changed: modified })
    }
}

pub fn is_writable(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|it| !it.permissions().readonly())
}
