//! Keeps a host in step with its config file and its components.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Host, ReloadError};
use crate::config::ConfigError;
use crate::os;
use crate::services::settings::Config;
use crate::watch::Watcher;

/// Which edits of a config a host takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trust {
    /// Every one: the operator named the file.
    AnyEdit,
    /// Those that [were trusted](Config::trust), and those that grant nothing new. For a file that
    /// was found, which a `git pull` could change.
    Recorded,
}

#[derive(Default)]
pub(super) struct Following {
    /// `None` for a config that has no file to follow.
    trust: Option<Trust>,
    /// Each file that the last reload depended on, as it was then.
    seen: BTreeMap<PathBuf, Option<String>>,
}

fn mark(path: &Path) -> Option<String> {
    path.metadata().ok().map(|it| os::file_mark(&it))
}

/// Many editors empty a file before they write it, and an empty config would remove every binding.
async fn load(path: &Path) -> Result<Config, ConfigError> {
    if path.metadata().is_ok_and(|file| file.len() == 0) {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    Config::load(path)
}

impl Host {
    /// Reloads whenever the config's file or a component changes, until the host stops. An edit
    /// that is refused is logged, and shown by [`Host::status`].
    pub async fn follow(&self, trust: Trust) {
        self.0.reloading.lock().await.trust = Some(trust);
        let following = async {
            let mut watcher = Watcher::new()?;
            loop {
                let _ = self.reload().await;
                let (folders, is_behind) = self.watch_list().await;
                let is_new = watcher.set(folders)?;
                // What changed before its folder was watched made no stir.
                if !is_new && !is_behind {
                    watcher.stirred().await;
                }
            }
        };
        let failure: Option<notify::Result<()>> =
            self.0.stopped.run_until_cancelled(following).await;
        if let Some(Err(error)) = failure {
            log::warn!("edits are no longer noticed, since the files cannot be watched: {error}");
        }
    }

    async fn watch_list(&self) -> (HashSet<PathBuf>, bool) {
        let seen = &self.0.reloading.lock().await.seen;
        // A link's target too, and the nearest folder there is on the way to a missing file.
        let files = seen.keys().flat_map(|path| [Some(path.clone()), path.canonicalize().ok()]);
        let folder = |file: PathBuf| file.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
        (
            files.flatten().filter_map(folder).collect(),
            seen.iter().any(|(path, was)| mark(path) != *was),
        )
    }

    /// Takes up what has changed on disk, if anything has.
    pub(crate) async fn reload(&self) -> Result<(), String> {
        let following = &mut *self.0.reloading.lock().await;
        let Following { trust, seen } = following;
        if seen.is_empty() || seen.iter().any(|(path, was)| mark(path) != *was) {
            let (running, home) = (self.config(), &self.0.commons.home);
            let own = [
                running.path().to_owned(),
                running.trust_record(home),
                running.tokens(home).folder,
            ];
            // Marked before they are read, so that a change meanwhile is not missed.
            let mut marks: BTreeMap<_, _> = own.map(|it| (it.clone(), mark(&it))).into();
            let config = match trust {
                Some(_) => load(running.path()).await,
                None => Ok(running.clone()),
            };
            let files = config.iter().chain([&running]).flat_map(|it| it.bindings.iter());
            let files: HashSet<_> = files.filter_map(|it| it.source.file()).collect();
            marks.extend(files.into_iter().map(|it| (it.clone(), mark(it))));

            let is_taken = |config: &Config| {
                *trust != Some(Trust::Recorded) || running.covers(config) || config.is_trusted(home)
            };
            let outcome = match config {
                Ok(config) if !self.would_change(&config) => Ok(()),
                Ok(config) if is_taken(&config) => match self.switch_to(config, None).await {
                    Err(ReloadError::Refused(reasons)) => Err(ReloadError::Refused(reasons)),
                    // It has reported on itself.
                    _ => {
                        *seen = marks;
                        return self.reload_error().map_or(Ok(()), Err);
                    }
                },
                Ok(config) => Err(ReloadError::Refused(vec![format!(
                    "the edit to {} grants something new; read it, then run `paddock trust`",
                    config.path().display()
                )])),
                Err(error) => Err(error.into()),
            };
            *seen = marks;
            self.report(outcome.err().map(|error| error.to_string()));
        }
        self.reload_error().map_or(Ok(()), Err)
    }

    fn would_change(&self, config: &Config) -> bool {
        let generation = &self.0.roster().generation;
        config.digest != generation.config.digest
            || self.0.reload_error.lock().is_some()
            || generation.components.values().any(|it| it.0.is_outdated())
    }
}
