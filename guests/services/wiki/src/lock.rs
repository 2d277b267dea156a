//! Lets one editor at a time compare and save, across instances and processes.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A save takes moments, so a lock that lasts this long was left by one that was killed.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(10);

/// A file that exists while it is held, since WASI has no locks.
pub struct Lock(PathBuf);

impl Lock {
    pub fn take(path: PathBuf) -> io::Result<Self> {
        let start = Instant::now();
        while let Err(error) = File::create_new(&path) {
            if error.kind() != io::ErrorKind::AlreadyExists {
                return Err(error);
            }
            if start.elapsed() > PATIENCE {
                break;
            }
            std::thread::sleep(PAUSE);
        }
        Ok(Self(path))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
