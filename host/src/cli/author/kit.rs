//! The templates, SDKs and WIT that are inside the binary.
//!
//! A file that would mean something to cargo or git where it lies has `.in` added to its name.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "templates"]
#[exclude = "**/.*_cache/**"]
#[exclude = "**/__pycache__/**"]
#[exclude = "**/node_modules/**"]
pub struct Templates;

#[derive(Embed)]
#[folder = "sdks"]
#[exclude = "**/.*_cache/**"]
#[exclude = "**/__pycache__/**"]
#[exclude = "**/node_modules/**"]
pub struct Sdks;

#[derive(Embed)]
#[folder = "wit"]
pub struct Wit;

/// The names and texts of the files below `prefix`.
pub fn files<Kit: Embed>(prefix: &str) -> impl Iterator<Item = (String, String)> {
    Kit::iter().filter_map(move |path| {
        let name = path.strip_prefix(prefix)?;
        let text = String::from_utf8_lossy(&Kit::get(&path)?.data).into_owned();
        Some((name.strip_suffix(".in").unwrap_or(name).to_owned(), text))
    })
}

pub fn write(folder: &Path, files: impl IntoIterator<Item = (String, String)>) -> Result<()> {
    files.into_iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder));
        let written = written.and_then(|()| fs::write(&path, text));
        written.map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
    })
}
