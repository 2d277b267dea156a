//! A folder, through WASI's own calls.

use std::path::Path;
use std::time::Duration;

use wasip2::filesystem::preopens::get_directories;
use wasip2::filesystem::types::{
    Datetime, Descriptor, DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags,
};

use super::{Entry, Stamp};

pub struct Directory(Descriptor);

impl Directory {
    pub fn open(folder: &Path) -> Option<Self> {
        let (root, inside) = root_of(folder)?;
        let (follow, inside) = (PathFlags::SYMLINK_FOLLOW, format!("./{inside}"));
        root.open_at(follow, &inside, OpenFlags::DIRECTORY, DescriptorFlags::READ).ok().map(Self)
    }

    /// Leaves out whatever cannot be read or named in UTF-8. `std::fs::read_dir` ends at the first
    /// such name, and so one stray file would hide those after it.
    pub fn entries(&self) -> Option<Vec<Entry>> {
        let stream = self.0.read_directory().ok()?;
        let mut entries = Vec::new();
        loop {
            match stream.read_directory_entry() {
                Ok(Some(entry)) => entries.push(Entry {
                    name: entry.name,
                    is_folder: entry.type_ == DescriptorType::Directory,
                }),
                Err(ErrorCode::IllegalByteSequence | ErrorCode::NoEntry) => {}
                Ok(None) | Err(_) => return Some(entries),
            }
        }
    }

    /// Of an entry, or of `.`. It is one call to the host, where `std::fs::metadata` is two.
    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        let status = self.0.stat_at(PathFlags::empty(), name).ok()?;
        let time = |it: Option<Datetime>| {
            it.map_or(Duration::ZERO, |it| Duration::new(it.seconds, it.nanoseconds))
        };
        Some(Stamp {
            is_file: status.type_ == DescriptorType::RegularFile,
            size: status.size,
            modified: time(status.data_modification_timestamp),
            status_changed: time(status.status_change_timestamp),
        })
    }
}

pub fn is_writable(folder: &Path) -> bool {
    let flags = root_of(folder).and_then(|(root, _)| root.get_flags().ok());
    flags.is_some_and(|it| it.contains(DescriptorFlags::MUTATE_DIRECTORY))
}

/// The innermost root that holds the folder, and the rest of its path.
fn root_of(folder: &Path) -> Option<(Descriptor, &str)> {
    let roots = get_directories().into_iter();
    roots
        .filter_map(|(root, path)| Some((root, folder.strip_prefix(path).ok()?.to_str()?)))
        .min_by_key(|(_, inside)| inside.len())
}
