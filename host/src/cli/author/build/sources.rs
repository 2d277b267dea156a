//! The files of a project that a build may depend on.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub struct Sources {
    pub folders: HashSet<PathBuf>,
    /// With when each was written, and its size.
    pub files: HashMap<PathBuf, (Option<SystemTime>, u64)>,
}

impl Sources {
    pub fn of(project: &Path) -> Self {
        let mut sources = Self::default();
        let entries = WalkDir::new(project).follow_links(true).into_iter();
        for entry in entries.filter_entry(|it| it.depth() == 0 || !is_output(it)).flatten() {
            match entry.metadata() {
                Ok(it) if it.is_dir() => _ = sources.folders.insert(entry.into_path()),
                Ok(it) => {
                    _ = sources.files.insert(entry.into_path(), (it.modified().ok(), it.len()))
                }
                Err(_) => {}
            }
        }
        sources
    }
}

fn is_output(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.')
        || name.ends_with('~')
        || matches!(&*name, "node_modules" | "__pycache__")
        || (entry.depth() == 1 && matches!(&*name, "build" | "target" | "venv"))
}
