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

/// Where the system will not watch a folder, or any more of them.
const BLIND_INTERVAL: Duration = Duration::from_secs(1);

pub struct Watcher {
    watcher: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    is_blind: bool,
    stirred: Arc<Notify>,
}

impl Watcher {
    pub fn new() -> Self {
        let stirred = Arc::new(Notify::new());
        let bell = stirred.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|it| it.kind.is_access()) {
                bell.notify_one();
            }
        });
        Self { is_blind: watcher.is_err(), watcher: watcher.ok(), folders: HashSet::new(), stirred }
    }

    /// Folders rather than files, since editors save by replacing a file. None is recursive.
    pub fn set(&mut self, folders: HashSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        self.folders.difference(&folders).for_each(|folder| drop(watcher.unwatch(folder)));
        self.folders = folders;
        // Every one again, in case it was removed and made anew.
        let refused = self
            .folders
            .iter()
            .filter(|it| watcher.watch(it, RecursiveMode::NonRecursive).is_err());
        self.is_blind = refused.count() > 0;
    }

    pub async fn stirred(&self) {
        let patience = if self.is_blind { BLIND_INTERVAL } else { Duration::MAX };
        let _ = tokio::time::timeout(patience, self.stirred.notified()).await;
        for _ in 0..MOST_WAITS {
            if tokio::time::timeout(QUIET, self.stirred.notified()).await.is_err() {
                break;
            }
        }
    }
}
