//! Only Linux can confine a child.

use std::path::PathBuf;

use tokio::process::Command;

use super::Confinement;

impl Confinement {
    pub fn check() -> Result<(), String> {
        Err("that needs Linux".into())
    }

    pub fn guards_metadata() -> bool {
        false
    }

    pub fn system_paths() -> impl Iterator<Item = PathBuf> {
        std::iter::empty()
    }

    pub fn apply(&self, _: &mut Command) -> Result<(), String> {
        Self::check()
    }
}
