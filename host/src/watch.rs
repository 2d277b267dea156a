//! Wakes a task when something in some folders may have changed. It costs nothing meanwhile.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;

/// Saving a file or linking a component is several writes.
const QUIET: Duration = Duration::from_millis(50);
/// A log that is written all the time must not put a change off for ever.
const MOST_WAITS: usize = 10;

pub struct Watcher {
    watcher: RecommendedWatcher,
    folders: HashSet<PathBuf>,
    stirred: Arc<Notify>,
}

impl Watcher {
    pub fn new() -> notify::Result<Self> {
        let stirred = Arc::new(Notify::new());
        let bell = stirred.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|it| it.kind.is_access()) {
                bell.notify_one();
            }
        })?;
        Ok(Self { watcher, folders: HashSet::new(), stirred })
    }

    /// Folders rather than files, since editors save by replacing a file. None is recursive.

    pub fn set(&mut self, folders: HashSet<PathBuf>) -> notify::Result<()> {
        self.folders.difference(&folders).for_each(|folder| drop(self.watcher.unwatch(folder)));
        self.folders = folders;
        // Every one again, in case it was removed and made anew.
        for folder in &self.folders {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.is_dir() => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    pub async fn stirred(&self) {
        self.stirred.notified().await;
        for _ in 0..MOST_WAITS {
            if tokio::time::timeout(QUIET, self.stirred.notified()).await.is_err() {
                break;
            }
        }
    }
}
