//! Changes a running host's bindings. Every change, from a file or from code, takes this one path.

use std::sync::Arc;
use std::time::Duration;

use futures::future::maybe_done;
use serde::Serialize;

use super::Host;
use super::plan::{Order, Plan, plan};
use super::roster::Roster;
use crate::capabilities::Event;
use crate::config::ConfigError;
use crate::services::binding::Binding;
use crate::services::settings::Config;

const NUDGE: Duration = Duration::from_millis(20);

/// A change that was not made, or not in full. What was running still is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// The config has mistakes. Nothing changed.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// No binding has this name. Nothing changed.
    #[error("there is no binding {0}")]
    Unknown(String),
    /// A new or changed binding would not work. Nothing changed.
    #[error("{}", .0.join("\n"))]
    Refused(Vec<String>),
    /// A rebuilt component would not work, so its bindings keep the old one. The rest was done.
    #[error("{}", .0.join("\n"))]
    Partial(Vec<String>),
}

impl Host {
    /// Makes this the running config, replacing just the bindings that differ or whose component
    /// has changed on disk.
    ///
    /// The new ones are loaded first. Then calls under way finish on the old ones, without any
    /// grant that was removed, and waiting calls go to the new.
    pub async fn apply(&self, config: &Config) -> Result<(), ReloadError> {
        self.change(|_| Ok(config.clone()), None).await
    }

    /// Adds a binding, or replaces the one of that name; see [`Config::with_binding`].
    pub async fn set_binding(&self, name: &str, table: impl Serialize) -> Result<(), ReloadError> {
        self.change(|config| Ok(config.with_binding(name, table)?), None).await
    }

    /// Removes a binding.
    pub async fn remove_binding(&self, name: &str) -> Result<(), ReloadError> {
        self.change(|config| Ok(having(config, name)?.without(&["bindings", name])?), None).await
    }

    /// Cancels a binding's calls, ends its instances and withdraws its tools, until it is started.
    pub async fn stop_binding(&self, name: &str) -> Result<(), ReloadError> {
        self.order(name, Order::Stop).await
    }

    /// Starts a binding that was stopped, or tries again one that failed to load.
    pub async fn start_binding(&self, name: &str) -> Result<(), ReloadError> {
        self.order(name, Order::Start).await
    }

    /// Cancels a binding's running calls, and gives it new instances and connections.
    pub async fn restart_binding(&self, name: &str) -> Result<(), ReloadError> {
        self.order(name, Order::Restart).await
    }

    async fn order(&self, name: &str, order: Order) -> Result<(), ReloadError> {
        // One that was removed may still be finishing a call.
        let is_finishing =
            order == Order::Stop && self.0.retiring.lock().iter().any(|it| it.name() == name);
        let same = |config: &Config| {
            if is_finishing { Ok(config.clone()) } else { having(config, name).cloned() }
        };
        self.change(same, Some((name, order))).await
    }

    async fn change(
        &self,
        edit: impl FnOnce(&Config) -> Result<Config, ReloadError>,
        order: Option<(&str, Order)>,
    ) -> Result<(), ReloadError> {
        let mut turn = std::pin::pin!(self.0.reloading.lock());
        // Each reload ahead in the queue is asked to give way, as it comes to the front.
        let _alone = loop {
            self.0.overtaken.notify_waiters();
            if let Ok(alone) = tokio::time::timeout(NUDGE, &mut turn).await {
                break alone;
            }
        };
        self.switch_to(edit(&self.config())?, order).await
    }

    /// For one who holds `reloading`.
    pub(super) async fn switch_to(
        &self,
        config: Config,
        order: Option<(&str, Order)>,
    ) -> Result<(), ReloadError> {
        let old = self.0.roster();
        let Plan { roster, complaints } =
            plan(&self.0.commons, &old, config, order).await.map_err(ReloadError::Refused)?;
        let is_in = |roster: &Roster, binding: &Arc<Binding>| {
            roster.binding(binding.name()).is_some_and(|it| Arc::ptr_eq(it, binding))
        };
        let leaving: Vec<_> =
            old.bindings.iter().filter(|it| !is_in(&roster, it)).cloned().collect();
        let coming: Vec<_> =
            roster.bindings.iter().filter(|it| !is_in(&old, it)).cloned().collect();
        self.swap(&roster, &leaving, &coming);

        let cancelled = order.filter(|it| it.1 != Order::Start).map(|it| it.0);
        let mut endings = Vec::new();
        for binding in self.0.retiring.lock().iter() {
            let later = roster.binding(binding.name()).filter(|it| !it.is_stopped);
            binding.tenant.narrow(&later.map(|it| it.settings.grants.clone()).unwrap_or_default());
            match binding.service().cloned() {
                Some(it) if Some(binding.name()) == cancelled => {
                    endings.push(tokio::spawn(async move { it.stop().await }))
                }
                Some(service) => service.close_revoked(),
                None => {}
            }
        }
        for binding in leaving {
            let fate = match roster.binding(binding.name()) {
                None => "removed",
                Some(it) if it.is_stopped => "stopped",
                Some(_) if binding.is_stopped => "started",
                Some(_) => "reloaded",
            };
            log::info!("[{}] {fate}", binding.name());
            tokio::spawn(self.clone().see_off(binding));
        }
        for session in self.sessions() {
            match self.0.commons.clients.has(session.client()) || session.access().is_operator() {
                true => session.start_if_started(&coming),
                false => session.close_soon(),
            }
        }
        let error = (!complaints.is_empty()).then(|| complaints.join("\n"));
        if order.is_none() || error.is_some() {
            self.report(error);
        }
        futures::future::join_all(endings).await;
        if complaints.is_empty() { Ok(()) } else { Err(ReloadError::Partial(complaints)) }
    }

    /// A call that misses the catalog meanwhile waits for the roster, and then finds its tool.
    fn swap(&self, new: &Arc<Roster>, leaving: &[Arc<Binding>], coming: &[Arc<Binding>]) {
        let (commons, mut roster) = (&self.0.commons, self.0.roster.write());
        self.0.retiring.lock().extend_from_slice(leaving);
        for old in leaving {
            if let Some(successor) = new.binding(old.name()) {
                let _ = successor.standing.predecessor.set(old.standing.finished.clone());
                let _ = old.standing.successor.set(successor.clone());
            }
            old.standing.set_in_use(&commons.catalog, false);
        }
        coming.iter().for_each(|it| it.standing.set_in_use(&commons.catalog, true));
        leaving.iter().for_each(|it| it.standing.retired.cancel());
        commons.clients.set(new.generation.config.clients.clone());
        commons.audit.set_largest(new.generation.config.limits.audit);
        self.set_alarms(coming.to_vec(), |new| {
            roster.binding(new.name()).is_some_and(|it| !it.is_stopped)
        });
        *roster = new.clone();
        drop(roster);

        commons.catalog.announce();
        leaving.iter().chain(coming).for_each(|it| commons.events().changed(it.name()));
    }

    async fn see_off(self, binding: Arc<Binding>) {
        let (standing, service) = (&binding.standing, binding.service());
        let mut ending = std::pin::pin!(maybe_done(async {
            let Some(service) = service else { return };
            service.finish_calls().await;
            service.stop().await;
        }));
        // What one instance writes as it stops may be what the next reads as it starts.
        if service.is_some_and(|it| it.has_shared_state()) {
            ending.as_mut().await;
        }
        tokio::join!(ending, async {
            standing.wait_for_predecessor().await;
            standing.finished.cancel();
        });
        self.0.retiring.lock().retain(|it| !Arc::ptr_eq(it, &binding));
    }

    pub(super) fn report(&self, error: Option<String>) {
        let previous = std::mem::replace(&mut *self.0.reload_error.lock(), error.clone());
        if let Some(error) = error.as_ref().filter(|_| error != previous) {
            log::error!("cannot reload, so what was running still is: {error}");
        }
        self.0.commons.events().send(|| Event::Reload { error });
    }
}

fn having<'a>(config: &'a Config, name: &str) -> Result<&'a Config, ReloadError> {
    config
        .binding(name)
        .map(|_| config)
        .ok_or_else(|| ReloadError::Unknown(crate::text::clip(name, 64)))
}
