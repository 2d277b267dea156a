//! A socket that only its owner can connect to.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::net::{TcpStream, UnixListener, UnixStream};

/// Its file goes when it is dropped.
pub struct Socket {
    listener: UnixListener,
    path: PathBuf,
}

/// A socket's address holds about a hundred bytes, so on Linux it is named through its open folder.
fn short(path: &Path) -> io::Result<(PathBuf, File)> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    let folder = File::open(folder)?;
    let through = Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(name);
    Ok((if cfg!(target_os = "linux") { through } else { path.into() }, folder))
}

impl Socket {
    pub fn bind(path: PathBuf) -> io::Result<Self> {
        super::create_private_folder(path.parent().unwrap_or(&path))?;
        // It gets its name once it listens, since one that refuses a connection is taken for dead.
        let draft = path.with_extension("new");
        let (address, _folder) = short(&draft)?;
        let listener = UnixListener::bind(address)?;
        fs::set_permissions(&draft, Permissions::from_mode(0o600))?;
        fs::rename(draft, &path)?;
        Ok(Self { listener, path })
    }

    pub async fn accept(&self) -> io::Result<UnixStream> {
        Ok(self.listener.accept().await?.0)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub async fn connect(path: &Path) -> io::Result<UnixStream> {
    let (address, _folder) = short(path)?;
    UnixStream::connect(address).await
}

/// On Linux, ends a connection whose other end takes nothing for this long.
pub fn limit_write_stalls(stream: &TcpStream, patience: Duration) {
    #[cfg(target_os = "linux")]
    let _ = rustix::net::sockopt::set_tcp_user_timeout(stream, patience.as_millis() as u32);
    #[cfg(not(target_os = "linux"))]
    let _ = (stream, patience);
}
