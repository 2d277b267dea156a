//! Keeps a host in step with its config file and its components.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Host, ReloadError};
use crate::capabilities::Event;
use crate::os;
use crate::services::settings::Config;
use crate::watch::Watcher;

const HEAD_START: Duration = Duration::from_millis(20);

/// Which edits of a config a host takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trust {
    /// Every one: the operator named the file.
    AnyEdit,
    /// Those that [were trusted](Config::trust), and those that only take grants away. For a file that
    /// was found, which a `git pull` could change.
    Recorded,
}

#[derive(Default)]
pub(super) struct Following {
    /// With its text when that was last applied. `None` for a config that has no file to follow.
    file: Option<(Trust, Arc<str>)>,
    /// Each file that the last reload depended on, as it was then.
    seen: BTreeMap<PathBuf, Option<String>>,
}

fn mark(path: &Path) -> Option<String> {
    path.metadata().ok().map(|it| os::file_mark(&it))
}

impl Following {
    fn is_behind(&self) -> bool {
        self.seen.is_empty() || self.seen.iter().any(|(path, was)| mark(path) != *was)
    }

    /// A link's target too, and the nearest folder there is on the way to a missing file.
    fn folders(&self) -> HashSet<PathBuf> {
        let files =
            self.seen.keys().flat_map(|path| [Some(path.clone()), path.canonicalize().ok()]);
        let folder = |file: PathBuf| file.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
        files.flatten().filter_map(folder).collect()
    }
}

impl Host {
    /// Reloads whenever the config's file or a component changes, until the host stops. An edit
    /// that is refused is logged, and shown by [`Host::status`].
    ///
    /// A change made in code holds until the file is next edited.
    pub async fn follow(&self, trust: Trust) {
        let text = self.config().text;
        self.0.reloading.lock().await.file = Some((trust, text));
        let following = async {
            // A first call comes first. An edit made meanwhile is found all the same.
            tokio::time::sleep(HEAD_START).await;
            let mut watcher = Watcher::new();
            loop {
                tokio::select! {
                    biased;
                    () = self.reload(false) => {}
                    () = self.overtake_on_edits(&watcher) => {}
                }
                let following = self.0.reloading.lock().await;
                watcher.set(following.folders());
                // What changed before its folder was watched made no stir.
                if !following.is_behind() {
                    drop(following);
                    watcher.stirred().await;
                }
            }
        };
        self.0.stopped.run_until_cancelled(following).await;
    }

    /// A component that is slow to load holds up neither a later edit nor a revoked token.
    async fn overtake_on_edits(&self, watcher: &Watcher) {
        let path = self.config().path().to_owned();
        let mut was = mark(&path);
        loop {
            watcher.stirred().await;
            self.events().send(|| Event::Stirred);
            if std::mem::replace(&mut was, mark(&path)) != was {
                self.0.overtaken.notify_waiters();
            }
        }
    }

    /// Takes up what has changed on disk, and tries again an edit that was refused.
    #[cfg(feature = "http")]
    pub(crate) async fn reload_now(&self) -> Result<(), String> {
        self.reload(self.reload_error().is_some()).await;
        self.reload_error().map_or(Ok(()), Err)
    }

    async fn reload(&self, is_forced: bool) {
        self.events().send(|| Event::Stirred);
        loop {
            let following = &mut *self.0.reloading.lock().await;
            if !is_forced && !following.is_behind() {
                return;
            }
            // Nothing is changed until the last wait is over, so this can be given up at any.
            tokio::select! {
                biased;
                () = self.catch_up(following) => return,
                () = self.0.overtaken.notified() => {}
            }
        }
    }

    async fn catch_up(&self, following: &mut Following) {
        let (running, home) = (self.config(), &self.0.commons.home);
        let own =
            [running.path().to_owned(), running.trust_record(home), running.tokens(home).folder];
        // Marked before they are read, so that a change meanwhile is not missed.
        let mut marks: BTreeMap<_, _> = own.map(|it| (it.clone(), mark(&it))).into();
        let (config, text) = match self.read_again(&running, &following.file) {
            Ok((config, text)) => (Ok(config), Some(text)),
            Err(reason) => (Err(reason), None),
        };
        let files = config.iter().chain([&running]).flat_map(|it| it.bindings.iter());
        let files: HashSet<_> = files.filter_map(|it| it.source.file()).collect();
        marks.extend(files.into_iter().map(|it| (it.clone(), mark(it))));

        match config {
            Ok(config) if !self.would_change(&config) => {}
            Ok(config) => match self.switch_to(config, None).await {
                Err(refusal @ ReloadError::Refused(_)) => self.report(Some(refusal.to_string())),
                // It has reported on itself.
                Ok(()) | Err(_) => following.file = following.file.take().map(|it| it.0).zip(text),
            },
            Err(reason) => self.report(Some(reason)),
        }
        following.seen = marks;
    }

    /// The config to run, and the file's text.
    fn read_again(
        &self,
        running: &Config,
        file: &Option<(Trust, Arc<str>)>,
    ) -> Result<(Config, Arc<str>), String> {
        let Some((trust, applied)) = file else {
            return Ok((running.clone(), running.text.clone()));
        };
        let (path, home) = (running.path().display(), &self.0.commons.home);
        let config = running.load_again().map_err(|error| error.to_string())?;
        if config.text == *applied {
            return Ok((running.clone(), config.text));
        }
        // An editor or a script that fails leaves one so, and it would remove every binding.
        if config.text.trim().is_empty() && !running.bindings.is_empty() {
            return Err(format!("{path} is empty; to remove every binding, leave a comment in it"));
        }
        if *trust == Trust::Recorded && !running.covers(&config) && !config.is_trusted(home) {
            return Err(format!(
                "the edit to {path} does more than take grants away; read it, then run `paddock trust`"
            ));
        }
        Ok((config.clone(), config.text))
    }

    fn would_change(&self, config: &Config) -> bool {
        let roster = self.0.roster();
        let generation = &roster.generation;
        config.digest != generation.config.digest
            || self.reload_error().is_some()
            || generation.components.values().any(|it| it.0.is_outdated())
            || roster
                .bindings
                .iter()
                .any(|it| !Arc::ptr_eq(&it.component, generation.component(&it.settings)))
    }
}
