//! What bindings have in common: for a host's whole life, and for one version of its config.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use futures::future::join_all;

use super::audit::Audit;
use super::catalog::Catalog;
use super::clients::Clients;
use super::component::{Component, Loaded, Setback};
use super::guard::Guard;
use super::settings::{Config, Settings};
use crate::capabilities::{Events, Limits, SecretSource, Surroundings};
use crate::home::Home;
use crate::sandbox::{Runtime, Source};

pub struct Commons {
    pub home: Home,
    pub runtime: Arc<Runtime>,
    pub catalog: Catalog,
    pub audit: Arc<Audit>,
    pub clients: Clients,
    pub surroundings: Arc<Surroundings>,
    pub secrets: Option<SecretSource>,
    /// An embedding program's, without their versions.
    pub interfaces: Vec<String>,
}

impl Commons {
    pub fn events(&self) -> &Events {
        &self.surroundings.events
    }

    pub async fn load(&self, component: &Component) -> Result<Arc<Loaded>, Setback> {
        component
            .load(&self.runtime, &self.interfaces, || self.home.cache().join("identities"))
            .await
    }
}

pub struct Generation {
    pub config: Config,
    /// Each with the names of the bindings that use it.
    pub components: HashMap<Source, (Arc<Component>, Vec<String>)>,
    /// Made when a binding with a root or a program first needs it.
    guard: OnceLock<Guard>,
}

impl Generation {
    /// `reuse` gives a component that need not be loaded again.
    pub fn new(config: Config, reuse: impl Fn(&Source) -> Option<Arc<Component>>) -> Arc<Self> {
        let mut users = HashMap::<&Source, Vec<&Settings>>::new();
        for settings in &*config.bindings {
            users.entry(&settings.source).or_default().push(settings);
        }
        let share = |(source, users): (&Source, Vec<&Settings>)| {
            let limits = users.iter().map(|it| it.limits).reduce(Limits::shared_with);
            let interfaces = users.iter().flat_map(|it| it.grants.interfaces.clone()).collect();
            let fresh =
                || Arc::new(Component::new(source.clone(), limits.unwrap_or_default(), interfaces));
            let names = users.iter().map(|it| it.name().to_owned()).collect();
            (source.clone(), (reuse(source).unwrap_or_else(fresh), names))
        };
        let components = users.into_iter().map(share).collect();
        Arc::new(Self { config, components, guard: OnceLock::new() })
    }

    pub fn component(&self, settings: &Settings) -> &Arc<Component> {
        &self.components[&settings.source].0
    }

    pub fn objection(&self, settings: &Settings, home: &Home) -> Option<String> {
        if settings.grants.roots().is_empty() && settings.grants.programs().next().is_none() {
            return None;
        }
        self.guard.get_or_init(|| Guard::new(&self.config, home)).objection(settings)
    }

    pub async fn load_all(&self, commons: &Commons) {
        join_all(self.components.values().map(|(component, _)| commons.load(component))).await;
    }
}
