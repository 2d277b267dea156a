//! Where Paddock keeps its own files, and how it writes them.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, PersistError};

use crate::os;

/// The folders for Paddock's own files.
#[derive(Clone, Debug)]
pub struct Home {
    config: PathBuf,
    cache: PathBuf,
    data: PathBuf,
}

impl Home {
    /// Keeps everything under one folder.
    pub fn at(folder: impl AsRef<Path>) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        Ok(Self { cache: folder.join("cache"), data: folder.join("data"), config: folder })
    }

    /// `PADDOCK_HOME` where it is set, and otherwise the platform's user folders.
    pub fn from_env() -> io::Result<Self> {
        if let Some(folder) = std::env::var_os("PADDOCK_HOME").filter(|it| !it.is_empty()) {
            return Self::at(folder);
        }
        let within = |folder: Option<PathBuf>| {
            let missing = || io::Error::other("this user has no home folder; set PADDOCK_HOME");
            folder.map(|it| it.join("paddock")).ok_or_else(missing)
        };
        Ok(Self {
            config: within(dirs::config_dir())?,
            cache: within(dirs::cache_dir())?,
            data: within(dirs::data_local_dir())?,
        })
    }

    /// The user's own config, which may not exist.
    pub fn config_file(&self) -> PathBuf {
        self.config.join("paddock.toml")
    }

    /// Holds what can be made again.
    pub(crate) fn cache(&self) -> &Path {
        &self.cache
    }

    pub(crate) fn code_cache(&self) -> PathBuf {
        self.cache.join("code")
    }

    pub(crate) fn data(&self) -> &Path {
        &self.data
    }
}

/// Whether a write must survive a power cut, which costs a wait for the disk.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    Synced,
    /// The reader treats a damaged file as a missing one.
    Unsynced,
}

/// Replaces an owner-only file, so that a reader sees all of the old one or all of the new.
pub(crate) fn replace_file(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    write_file(path, bytes, durability, |file| file.persist(path))
}

/// Replaces a file in the user's own project, whole. It keeps its permissions, and a link, as into
/// a repository of dotfiles, stays one.
pub(crate) fn replace_users_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

/// Makes an owner-only file, whole and synced, unless there is one.
pub(crate) fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_file(path, bytes, Durability::Synced, |file| file.persist_noclobber(path))
}

fn write_file(
    path: &Path,
    bytes: &[u8],
    durability: Durability,
    name: impl FnOnce(NamedTempFile) -> Result<File, PersistError>,
) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    os::create_private_folder(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    if durability == Durability::Synced {
        file.as_file().sync_all()?;
    }
    name(file)?;
    if durability == Durability::Synced {
        // Not every system can sync a folder, and the file is in place either way.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}
