//! Systems that are not Unix: what the standard library and tokio can do anywhere.

use std::fs::Metadata;
use std::io;
use std::path::Path;

use tokio::process::{Child, Command};

use super::{Input, Output};

pub const BASE_VARIABLES: &[&str] =
    &["APPDATA", "LOCALAPPDATA", "PATH", "PATHEXT", "SYSTEMROOT", "TEMP", "USERPROFILE"];

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

pub fn private_file() -> std::fs::OpenOptions {
    std::fs::OpenOptions::new()
}

pub fn copy_permissions(from: &std::fs::File, to: &std::fs::File) -> io::Result<()> {
    to.set_permissions(from.metadata()?.permissions())
}

pub fn link_beneath(_: &Path, _: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(feature = "cli")]
pub fn allow_many_files() {}

#[cfg(feature = "cli")]
pub fn limit_this_process(_: u64, _: u64) {}

#[cfg(feature = "cli")]
pub use std::env::current_exe as this_program;

/// No portable field is sure to change with the contents.
pub fn file_stamp(_: &Metadata) -> Option<String> {
    None
}

pub fn file_mark(file: &Metadata) -> String {
    format!("{}:{:?}", file.len(), file.modified().ok())
}

pub fn lower_thread_priority() {}

pub fn stdio() -> io::Result<(Input, Output)> {
    Ok((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout())))
}

/// Only the child itself is ended here, when it is dropped.
pub struct ProcessGroup;

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        Ok((Self, command.kill_on_drop(true).spawn()?))
    }

    pub fn signal(&self, _: super::Signal) {}
}

pub fn ending_signal(_: std::process::ExitStatus) -> Option<i32> {
    None
}

#[cfg(feature = "cli")]
pub fn interrupted() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
