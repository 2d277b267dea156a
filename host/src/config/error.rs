//! The operator's mistakes.

use std::io;
use std::path::{Path, PathBuf};

/// A config that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The file could not be read as text.
    #[error("cannot read the config {}: {}", path.display(), unreadable(cause))]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The file has mistakes.
    #[error("{}", located(path, problems))]
    Invalid {
        /// The file.
        path: PathBuf,
        /// Every mistake, in the order of the file.
        problems: Vec<Problem>,
    },
}

/// One mistake in a config.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong, and the fix.
    pub message: String,
}

fn unreadable(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::InvalidData => "it is not UTF-8 text; save it with that encoding".into(),
        io::ErrorKind::NotFound => "there is no such file; `paddock init` writes one".into(),
        _ => cause.to_string(),
    }
}

fn located(path: &Path, problems: &[Problem]) -> String {
    let line = |it: &Problem| format!("{}:{}: {}", path.display(), it.line, it.message);
    problems.iter().map(line).collect::<Vec<_>>().join("\n")
}
