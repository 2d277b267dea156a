//! Everything that depends on the operating system.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod platform;

#[cfg_attr(target_os = "linux", path = "confine_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "confine_elsewhere.rs")]
mod confine;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(target_os = "linux")]
mod syscalls;

#[cfg(feature = "cli")]
#[cfg_attr(unix, path = "socket_unix.rs")]
#[cfg_attr(not(unix), path = "socket_elsewhere.rs")]
mod socket;

#[cfg(unix)]
mod stdio_unix;

use std::path::PathBuf;

pub use platform::*;
#[cfg(feature = "cli")]
pub use socket::{Socket, connect, limit_write_stalls};
#[cfg(unix)]
pub use stdio_unix::stdio;

pub type Input = Box<dyn tokio::io::AsyncRead + Send + Unpin>;
pub type Output = Box<dyn tokio::io::AsyncWrite + Send + Unpin>;

#[derive(Clone, Copy)]
pub enum Signal {
    Interrupt,
    Terminate,
    Kill,
}

/// All that a child may reach. A path stands for everything below it.
pub struct Confinement {
    pub read: Vec<PathBuf>,
    /// Folders whose entries it may see the names of.
    pub list: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Writable, and shared with nothing else.
    pub own: Vec<PathBuf>,
    /// IP networking, all of it.
    pub network: bool,
}
