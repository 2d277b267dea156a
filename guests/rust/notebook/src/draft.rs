//! Replaces a file so that either the old one or the whole new one is left, wherever it is cut short.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A hidden file, which is removed unless it is published.
pub struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    pub fn create_in(folder: &Path) -> io::Result<Self> {
        // The name is random, since another process may be saving too.
        let path = folder.join(format!(".save-{:016x}.tmp", RandomState::new().hash_one(folder)));
        Ok(Self { file: File::create_new(&path)?, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns once the content is on disk.
    pub fn write(&mut self, content: &str) -> io::Result<()> {
        self.file.write_all(content.as_bytes())?;
        self.file.sync_all()
    }

    /// Moves it to `path`. That is `NotFound` if someone has removed the draft.
    pub fn publish(self, path: &Path) -> io::Result<()> {
        fs::rename(&self.path, path)?;
        // This makes the rename itself durable, on the systems that can sync a folder.
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
