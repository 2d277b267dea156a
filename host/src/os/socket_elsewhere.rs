//! Systems with no owner-only sockets, where commands cannot reach a running host.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::net::TcpStream;

pub enum Socket {}

impl Socket {
    pub fn bind(_: PathBuf) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub async fn accept(&self) -> io::Result<TcpStream> {
        match *self {}
    }
}

pub async fn connect(_: &Path) -> io::Result<TcpStream> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn limit_write_stalls(_: &TcpStream, _: Duration) {}
