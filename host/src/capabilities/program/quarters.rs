//! A confined program's private folders: a home that is kept, and a temp folder that is not.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::os;

pub struct Quarters {
    pub home: PathBuf,
    temp: TempDir,
    /// Tells other Paddock processes that the temp folder is in use.
    _lock: File,
}

impl Quarters {
    /// Whatever of `read` is in the user's home appears at the same place in the private one.
    pub fn open(folder: &Path, read: &[PathBuf]) -> io::Result<Self> {
        let (home, temps) = (folder.join("home"), folder.join("tmp"));
        os::create_private_folder(&home)?;
        os::create_private_folder(&temps)?;
        if let Some(real_home) = dirs::home_dir() {
            for (path, within) in
                read.iter().filter_map(|it| Some((it, it.strip_prefix(&real_home).ok()?)))
            {
                // The program may have put something of its own there.
                let _ = os::link_beneath(&home, within, path);
            }
        }

        fs::read_dir(&temps)?.flatten().for_each(|entry| drop(remove_if_abandoned(&entry.path())));
        let temp = tempfile::Builder::new().prefix("").tempdir_in(temps)?;
        let lock = File::open(temp.path())?;
        lock.lock_shared()?;
        Ok(Self { home, temp, _lock: lock })
    }

    pub fn temp(&self) -> &Path {
        self.temp.path()
    }
}

impl Drop for Quarters {
    fn drop(&mut self) {
        unlock(self.temp.path());
    }
}

/// Nothing can be removed from a folder that the program left read-only.
fn unlock(top: &Path) {
    let Ok(open) = top.parent().unwrap_or(top).metadata().map(|it| it.permissions()) else {
        return;
    };
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, open.clone());
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        folders.extend(
            entries.filter(|it| it.file_type().is_ok_and(|it| it.is_dir())).map(|it| it.path()),
        );
    }
}

/// A host that was killed leaves its temp folders behind.
fn remove_if_abandoned(temp: &Path) -> io::Result<()> {
    let folder = File::open(temp)?;
    // One that was made just now may not be locked yet.
    let age = folder.metadata()?.modified()?.elapsed().unwrap_or_default();
    if age > Duration::from_secs(60) && folder.try_lock().is_ok() {
        unlock(temp);
        fs::remove_dir_all(temp)?;
    }
    Ok(())
}
