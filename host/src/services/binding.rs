//! A binding's way up the levels, from configured to discovered.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::future::join_all;

use super::audit::Audit;
use super::catalog::Catalog;
use super::component::{Component, Loaded, Setback};
use super::guard::Guard;
use super::identity::Scope;
use super::memo::Memo;
use super::service::Service;
use super::settings::{Config, Settings};
use super::status::Level;
use super::surface::Surface;
use crate::capabilities::Tenant;
use crate::home::Home;
use crate::sandbox::Runtime;
use crate::task::Once;
use crate::text;

/// How long a singleton waits to learn whether another component is the same service.
const RIVAL_PATIENCE: Duration = Duration::from_millis(500);

/// What all the bindings of a host have in common.
pub struct Commons {
    pub config: Config,
    pub home: Home,
    pub runtime: Arc<Runtime>,
    pub catalog: Arc<Catalog>,
    pub audit: Arc<Audit>,
    pub components: Vec<Arc<Component>>,
    /// Made when a binding with a root or a program first needs it.
    pub guard: OnceLock<Guard>,
}

impl Commons {
    pub async fn load(&self, component: &Component) -> Result<Arc<Loaded>, Setback> {
        component.load(&self.runtime, || self.home.cache().join("identities")).await
    }

    fn objection(&self, settings: &Settings) -> Option<String> {
        if settings.grants.roots().is_empty() && settings.grants.programs().next().is_none() {
            return None;
        }
        let guard = || Guard::new(&self.config, &self.home);
        self.guard.get_or_init(guard).objection(settings)
    }

    pub async fn load_all(&self) {
        join_all(self.components.iter().map(|component| self.load(component))).await;
    }
}

pub struct Binding {
    pub settings: Arc<Settings>,
    pub component: Arc<Component>,
    pub tenant: Arc<Tenant>,
    commons: Arc<Commons>,
    discovered: Once<Result<Arc<Service>, Setback>>,
}

impl Binding {
    pub fn new(settings: Arc<Settings>, component: Arc<Component>, commons: Arc<Commons>) -> Self {
        let Commons { config, home, .. } = &*commons;
        let Settings { profile, grants, limits, .. } = &*settings;
        let folder = config.data(home).join("bindings").join(&profile.key);
        let tenant =
            Tenant::new(profile.clone(), grants.clone(), *limits, config.secrets(home), folder);
        Self { settings, component, tenant, commons, discovered: Once::new() }
    }

    pub fn name(&self) -> &str {
        self.settings.name()
    }

    /// Loads the component and learns what the binding offers. The guest runs with no grants, if
    /// it has to run at all.
    pub async fn discover(self: &Arc<Self>) -> Result<Arc<Service>, Setback> {
        let work = || {
            let this = self.clone();
            async move {
                let outcome = this.find_service().await;
                outcome.inspect_err(|it| log::error!("[{}] {}", this.name(), it.reason))
            }
        };
        self.discovered.get(work).await
    }

    pub fn discovered(&self) -> Option<&Result<Arc<Service>, Setback>> {
        self.discovered.peek()
    }

    pub fn service(&self) -> Option<&Arc<Service>> {
        self.discovered()?.as_ref().ok()
    }

    /// A mistake in the config, with its place.
    pub fn at_line(&self, line: usize, reason: &str) -> String {
        format!(
            "{}:{line}: bindings.{}: {reason}",
            self.commons.config.path().display(),
            self.name()
        )
    }

    async fn find_service(&self) -> Result<Arc<Service>, Setback> {
        let Self { settings, commons, .. } = self;
        if let Some(objection) = commons.objection(settings) {
            return Err(Setback {
                level: Level::Configured,
                reason: self.at_line(settings.line, &objection),
            });
        }
        let loaded = commons.load(&self.component).await.map_err(|setback| Setback {
            reason: self.at_line(settings.line, &setback.reason),
            ..setback
        })?;
        let stuck = |line, reason: String| Setback {
            level: Level::Loaded,
            reason: self.at_line(line, &reason),
        };
        self.check_scope(&loaded).await.map_err(|reason| stuck(settings.line, reason))?;

        let derived_from = [&loaded.code.digest, settings.name(), &settings.digest];
        let memos = commons.home.cache().join("methods").join(&commons.config.id);
        let memo = Memo::new(memos.join(&settings.profile.key), &derived_from);
        let surface = match memo.recall() {
            Some(surface) => surface,
            None => {
                loaded
                    .identity
                    .check_config(settings)
                    .await
                    .map_err(|reason| stuck(settings.config_line, reason))?;
                let surface = Surface::ask(&loaded, settings)
                    .await
                    .map_err(|reason| stuck(settings.line, reason))?;
                memo.remember(&surface);
                surface
            }
        };
        Ok(Service::publish(settings.clone(), self.tenant.clone(), loaded, surface, memo, commons))
    }

    async fn check_scope(&self, loaded: &Loaded) -> Result<(), String> {
        let identity = &loaded.identity;
        if identity.scope != Scope::Singleton {
            return Ok(());
        }
        let _ = tokio::time::timeout(RIVAL_PATIENCE, self.commons.load_all()).await;
        let is_same = |it: &&Arc<Component>| {
            it.loaded().is_some_and(|other| {
                other.identity.name == identity.name && other.identity.scope == Scope::Singleton
            })
        };
        let same = self.commons.components.iter().filter(is_same);
        let bindings: Vec<_> = same.flat_map(|component| &component.bindings).collect();
        if bindings.len() > 1 {
            let (service, bindings) = (&identity.name, text::listed(bindings));
            return Err(format!("{service} is a singleton, and is bound as {bindings}; keep one"));
        }
        Ok(())
    }
}
