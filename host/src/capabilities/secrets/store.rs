//! The secrets that Paddock keeps for a config: one owner-only file for each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use crate::config;
use crate::home::{self, Durability};

pub(super) const LARGEST_VALUE: usize = 64 << 10;
const MOST_NAMES: usize = 1000;

/// Why the store refused a change. No message holds a value.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SecretError {
    /// The name breaks the rule for names.
    #[error("a secret's name is 1 to 64 ASCII letters, digits, `_` and `-`")]
    Name,
    /// The value is empty or too large.
    #[error("a secret's value cannot be empty, hold a NUL character, or be larger than 64 KiB")]
    Value,
    /// The name is set, and was to be new.
    #[error("the secret {0} is already set; only the operator can replace it")]
    AlreadySet(String),
    /// A guest tried to set an upstream's URL, argument or variable.
    #[error(
        "the secret {0} decides what an upstream runs or reaches, so only the operator can set it"
    )]
    Reserved(String),
    /// The name is not set.
    #[error("the secret {0} is not set")]
    NotSet(String),
    /// No more names can be added.
    #[error("the store is full, at {MOST_NAMES} names; remove one with `paddock secret remove`")]
    Full,
    /// The disk refused.
    #[error("cannot use the secret store: {0}")]
    Io(#[from] io::Error),
}

/// An embedding program's own secrets, by name.
pub type SecretSource = Arc<dyn Fn(&str) -> Option<String> + Send + Sync>;

/// The stored secrets of one config. Only a binding that names one can have it read.
#[derive(Clone, Default)]
pub struct SecretStore {
    folder: PathBuf,
    /// The names, in lower case, that no guest may set.
    reserved: Arc<HashSet<String>>,
    /// Asked first.
    pub(crate) supplied: Option<SecretSource>,
}

impl SecretStore {
    pub(crate) fn new(folder: PathBuf, reserved: Arc<HashSet<String>>) -> Self {
        Self { folder, reserved, supplied: None }
    }

    /// As `add`, but not under a name that would let its value widen a grant.
    pub(super) fn add_for_a_guest(&self, name: &str, value: &str) -> Result<(), SecretError> {
        if self.reserved.contains(&name.to_lowercase()) {
            return Err(SecretError::Reserved(name.into()));
        }
        self.add(name, value)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, name: &str) -> Result<PathBuf, SecretError> {
        config::is_key(name).then(|| self.folder.join(name)).ok_or(SecretError::Name)
    }

    /// The names that are set, sorted.
    pub fn names(&self) -> Result<Vec<String>, SecretError> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<Result<Vec<_>, _>>()?,
        };
        let names = entries.iter().filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| config::is_key(name)).collect();
        names.sort();
        Ok(names)
    }

    /// Stores a value, without the white space around it, in place of any other.
    pub fn set(&self, name: &str, value: &str) -> Result<(), SecretError> {
        Ok(home::replace_file(&self.path(name)?, checked(value)?, Durability::Synced)?)
    }

    /// Stores a value under a name that is not set.
    pub fn add(&self, name: &str, value: &str) -> Result<(), SecretError> {
        let (path, value) = (self.path(name)?, checked(value)?);
        if self.names()?.len() >= MOST_NAMES {
            return Err(SecretError::Full);
        }
        home::create_file(&path, value).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => SecretError::AlreadySet(name.into()),
            _ => error.into(),
        })
    }

    /// Removes a value.
    pub fn remove(&self, name: &str) -> Result<(), SecretError> {
        fs::remove_file(self.path(name)?).map_err(absent(name))
    }

    pub(crate) fn get(&self, name: &str) -> Result<String, SecretError> {
        let supplied = self.supplied.as_ref().and_then(|source| source(name));
        supplied.map_or_else(|| fs::read_to_string(self.path(name)?).map_err(absent(name)), Ok)
    }
}

fn absent(name: &str) -> impl FnOnce(io::Error) -> SecretError {
    |error| match error.kind() {
        io::ErrorKind::NotFound => SecretError::NotSet(name.into()),
        _ => error.into(),
    }
}

/// A value without what an editor or `echo` puts around it.
pub(super) fn trimmed(value: &str) -> &str {
    value.trim_start_matches('\u{feff}').trim()
}

fn checked(value: &str) -> Result<&[u8], SecretError> {
    let value = trimmed(value);
    let is_usable = (1..=LARGEST_VALUE).contains(&value.len()) && !value.contains('\0');
    is_usable.then_some(value.as_bytes()).ok_or(SecretError::Value)
}
