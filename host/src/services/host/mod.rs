//! A host: the bindings of one config, and the sessions that use them.

mod builder;
mod follow;
#[cfg(feature = "http")]
mod oversight;
mod plan;
mod reload;
pub(super) mod roster;
pub(super) mod sessions;
mod waking;

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use parking_lot::{Mutex, RwLock};
use serde_json::Value;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub use self::builder::{HostBuilder, HostError};
pub use self::follow::Trust;
pub use self::reload::ReloadError;
use self::roster::{Roster, View};
use self::sessions::Sessions;
use super::binding::Binding;
use super::commons::Commons;
use super::session::LOADING_PATIENCE;
use super::settings::Config;
use super::status::Status;
use crate::capabilities::{Caller, Directory, Events};
use crate::sandbox::Loading;

/// Runs the bindings of a config. Clones are handles to the same host.
///
/// Its async methods, and [`Session::start`](crate::Session::start), need a tokio runtime with I/O
/// and time enabled.
#[derive(Clone)]
pub struct Host(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub commons: Arc<Commons>,
    roster: RwLock<Arc<Roster>>,
    sessions: Mutex<Sessions>,
    /// Held through a reload, so that they happen one at a time.
    reloading: tokio::sync::Mutex<follow::Following>,
    /// Has a reload that is waiting for a component give way, and begin again.
    overtaken: tokio::sync::Notify,
    reload_error: Mutex<Option<String>>,
    /// Bindings that were replaced, and are finishing their calls.
    retiring: Mutex<Vec<Arc<Binding>>>,
    stopped: CancellationToken,
    waking: waking::Waking,
    /// Whoever sends a request with no token.
    #[cfg(feature = "http")]
    stranger: Arc<Caller>,
}

impl Inner {
    pub fn roster(&self) -> Arc<Roster> {
        self.roster.read().clone()
    }

    pub fn view(&self, caller: &Caller) -> View {
        View { roster: self.roster(), access: self.commons.clients.access(caller) }
    }

    /// Those in use, and those still finishing.
    fn every_binding(&self) -> Vec<Arc<Binding>> {
        [self.roster().bindings.clone(), self.retiring.lock().clone()].concat()
    }
}

/// Background work ends with the last handle, though only [`Host::stop`] runs the stop exports.
impl Drop for Inner {
    fn drop(&mut self) {
        self.waking.stop();
        self.sessions
            .get_mut()
            .values()
            .flat_map(|own| own.values())
            .for_each(|it| it.caller.leave());
        self.every_binding().iter().for_each(|binding| binding.standing.retired.cancel());
    }
}

impl Directory for Inner {
    fn bindings(self: Arc<Self>, caller: Arc<Caller>) -> BoxFuture<'static, Vec<Value>> {
        let list = async move {
            let view = self.view(&caller);
            let discoveries = join_all(view.bindings().map(Binding::discover));
            let _ = tokio::time::timeout(LOADING_PATIENCE, discoveries).await;
            view.bindings().map(|binding| view.outline(binding, &caller)).collect()
        };
        list.boxed()
    }
}

impl Host {
    /// The config that it is running.
    pub fn config(&self) -> Config {
        self.0.roster().generation.config.clone()
    }

    /// Finds what is wrong with the config beyond its text, each mistake with its place and fix.
    ///
    /// It loads the components and reads their methods, with nothing granted or initialized.
    pub async fn check(&self) -> Vec<String> {
        let roster = self.0.roster();
        roster.generation.load_all(&self.0.commons).await;
        join_all(roster.bindings.iter().map(Binding::discover)).await;
        let config = &roster.generation.config;
        let strays = config.clients.iter().flat_map(|(name, client)| {
            let place = format!("{}:{}: clients.{name}", config.path().display(), client.line);
            let absent = client.methods.bindings().filter(|it| roster.binding(it).is_none());
            absent.map(move |it| format!("{place}: there is no binding {it}; correct `methods`"))
        });
        let lacking = config.bindings.iter().flat_map(|settings| {
            let absent =
                settings.grants.services.bindings().filter(|it| roster.binding(it).is_none());
            absent.map(|it| {
                settings.at_line(
                    settings.line,
                    &format!("there is no binding {it}; correct `services`"),
                )
            })
        });
        roster.bindings.iter().flat_map(|it| it.mistakes()).chain(strays).chain(lacking).collect()
    }

    /// The same for one binding. It fails if that cannot be discovered, and otherwise gives a way
    /// to ask what this machine or its grants lack.
    #[cfg(feature = "cli")]
    pub(crate) async fn try_binding(
        &self,
        name: &str,
    ) -> Result<impl Fn() -> Vec<String> + use<>, String> {
        let binding = self.0.roster().binding(name).ok_or(name)?.clone();
        binding.discover().await.map_err(|setback| setback.reason)?;
        Ok(move || binding.mistakes())
    }

    /// Where each binding stands right now: for the session on stdio if there is one, and otherwise
    /// for the default session.
    pub fn status(&self) -> Status {
        let (own, sessions) = (self.first_caller(), self.callers());
        Status {
            bindings: self
                .0
                .roster()
                .bindings
                .iter()
                .map(|it| it.status(&own, &sessions))
                .collect(),
            reload_error: self.reload_error(),
        }
    }

    /// Signals each time that the tools, resources or prompts may have changed.
    pub fn tool_changes(&self) -> watch::Receiver<()> {
        self.0.commons.catalog.changes()
    }

    /// The components being downloaded or compiled, for showing progress.
    pub fn loading(&self) -> watch::Receiver<Vec<Loading>> {
        self.0.commons.runtime.loading()
    }

    /// Cancels the calls under way, runs each stop export and ends every program. It
    /// takes a few seconds at most, and no call works afterwards.
    pub async fn stop(&self) {
        self.0.stopped.cancel();
        self.0.waking.stop();
        self.sessions().iter().for_each(|session| session.state.caller.leave());
        let bindings = self.0.every_binding();
        join_all(bindings.iter().filter_map(|it| it.service()).map(|it| it.stop())).await;
        self.0.commons.audit.flush();
    }

    pub(crate) fn reload_error(&self) -> Option<String> {
        self.0.reload_error.lock().clone()
    }

    pub(crate) fn events(&self) -> &Events {
        self.0.commons.events()
    }
}
