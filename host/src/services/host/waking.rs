//! Gives each binding that can wake an alarm, for as long as the host is serving.

use std::sync::{Arc, OnceLock};

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::watch;

use super::Host;
use crate::capabilities::{Caller, TIMERS};
use crate::services::binding::Binding;

use crate::services::service::Alarm;
use crate::storage::{self, Database, Time};
use crate::watch::Watcher;

pub struct Waking {
    caller: Arc<Caller>,
    since: OnceLock<Time>,
    /// Listened for from when a binding first needs it.
    bell: OnceLock<watch::Receiver<()>>,
}

impl Default for Waking {
    fn default() -> Self {
        Self {
            caller: Caller::new(TIMERS, "default"),
            since: OnceLock::new(),
            bell: OnceLock::new(),
        }
    }
}

impl Waking {
    /// Cancels the wake-ups that are running. They run again when a host next serves.
    pub fn stop(&self) {
        self.caller.leave();
    }

    fn bell(&self, folder: std::path::PathBuf) -> watch::Receiver<()> {
        let listen = || {
            let ((ringer, bell), mut watcher) = (watch::channel(()), Watcher::new());
            let _ = crate::os::create_private_folder(&folder);
            watcher.set([folder].into());
            let caller = self.caller.clone();
            tokio::spawn(async move {
                let ringing = async {
                    loop {
                        watcher.stirred().await;
                        ringer.send_replace(());
                    }
                };
                tokio::select! { () = caller.departure() => {}, () = ringing => {} }
            });
            bell
        };
        self.bell.get_or_init(listen).clone()
    }
}

impl Host {
    pub(in crate::services) fn start_timers(&self) {
        // Under the lock, so that each binding gets its alarm from this or from a reload, not both.
        let roster = self.0.roster.read();
        if self.0.waking.since.set(storage::now()).is_ok() {
            self.set_alarms(roster.bindings.clone(), |_| true);
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn stop_timers(&self) {
        self.0.waking.stop();
    }

    /// `was_served` is whether a binding of that name has been running until now.
    pub(super) fn set_alarms(
        &self,
        bindings: Vec<Arc<Binding>>,
        was_served: impl Fn(&Binding) -> bool,
    ) {
        let Some(&start) = self.0.waking.since.get() else { return };
        let (host, now) = (Arc::downgrade(&self.0), storage::now());
        let mut loading: FuturesUnordered<_> = (bindings.into_iter().filter(|it| !it.is_stopped))
            .map(|binding| {
                let since = if was_served(&binding) { start } else { now };
                async move {
                    binding
                        .commons
                        .load(&binding.component)
                        .await
                        .ok()
                        .filter(|it| it.identity.offers_wake)?;
                    Some((Box::pin(binding.discover()).await.ok()?, since))
                }
            })
            .collect();
        tokio::spawn(async move {
            while let Some(found) = loading.next().await {
                let Some(((service, since), host)) = found.zip(host.upgrade()) else { continue };
                let data = host.roster().generation.config.data(&host.commons.home);
                let (caller, bell) =
                    (host.waking.caller.clone(), host.waking.bell(Database::bells(&data)));
                tokio::spawn(Alarm { service, caller, bell, since }.keep());
            }
        });
    }
}
