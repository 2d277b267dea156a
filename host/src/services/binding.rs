//! A binding's way up the levels, from configured to discovered.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::commons::{Commons, Generation};
use super::component::{Component, Loaded, Setback, check_imports};
use super::identity::Scope;
use super::memo::Memo;
use super::service::Service;
use super::settings::Settings;
use super::standing::Standing;
use super::status::Level;
use super::surface::Surface;
use crate::capabilities::Tenant;
use crate::task::Once;
use crate::text;

/// How long a singleton waits to learn whether another component is the same service.
const RIVAL_PATIENCE: Duration = Duration::from_millis(500);

pub struct Binding {
    pub settings: Arc<Settings>,
    pub component: Arc<Component>,
    pub tenant: Arc<Tenant>,
    pub standing: Arc<Standing>,
    /// By the operator. It is then never discovered.
    pub is_stopped: bool,
    pub commons: Arc<Commons>,
    /// Given up after discovery, so that a binding does not keep each old config alive.
    generation: Mutex<Option<Arc<Generation>>>,
    discovered: Once<Result<Arc<Service>, Setback>>,
}

impl Binding {
    pub fn new(
        settings: &Arc<Settings>,
        component: &Arc<Component>,
        generation: &Arc<Generation>,
        commons: &Arc<Commons>,
        is_stopped: bool,
    ) -> Arc<Self> {
        let (config, Settings { profile, grants, limits, .. }) = (&generation.config, &**settings);
        let database = config.database(&commons.home, settings);
        let mut store = config.secrets(&commons.home);
        store.supplied = commons.secrets.clone();
        let surroundings = commons.surroundings.clone();
        Arc::new(Self {
            tenant: Tenant::new(
                profile.clone(),
                grants.clone(),
                *limits,
                store,
                database,
                surroundings,
            ),
            settings: settings.clone(),
            component: component.clone(),
            standing: Arc::default(),
            is_stopped,
            commons: commons.clone(),
            generation: Mutex::new((!is_stopped).then(|| generation.clone())),
            discovered: Once::new(),
        })
    }

    pub fn name(&self) -> &str {
        self.settings.name()
    }

    /// Loads the component and learns what the binding offers. The guest runs with no grants, if
    /// it has to run at all.
    pub async fn discover(self: &Arc<Self>) -> Result<Arc<Service>, Setback> {
        let work = || {
            let (this, generation) = (self.clone(), self.generation.lock().take());
            async move {
                let Some(generation) = generation else {
                    let name = this.name();
                    let reason =
                        format!("{name} is stopped; the operator can run `paddock start {name}`");
                    return Err(Setback { level: Level::Configured, reason });
                };
                let outcome = this.find_service(&generation).await;
                this.commons.events().changed(this.name());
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

    pub fn has_failed(&self) -> bool {
        !self.is_stopped && self.discovered().is_some_and(Result::is_err)
    }

    async fn find_service(&self, generation: &Generation) -> Result<Arc<Service>, Setback> {
        let Self { settings, commons, .. } = self;
        let stuck = |level, line| {
            move |reason: String| Setback { level, reason: settings.at_line(line, &reason) }
        };
        if let Some(objection) = generation.objection(settings, &commons.home) {
            return Err(stuck(Level::Configured, settings.line)(objection));
        }
        let loaded = commons.load(&self.component).await;
        let loaded = loaded.map_err(|it| stuck(it.level, settings.line)(it.reason))?;
        let at_table = stuck(Level::Loaded, settings.line);
        let withheld =
            commons.interfaces.iter().filter(|it| !settings.grants.interfaces.contains(it));
        check_imports(&loaded.code, withheld).map_err(at_table)?;
        self.check_scope(&loaded, generation).await.map_err(at_table)?;

        let derived_from = [&loaded.code.digest, settings.name(), &settings.digest];
        let memos = commons.home.cache().join("methods").join(&generation.config.id);
        let memo = Memo::new(memos.join(&settings.profile.key), &derived_from);
        let surface = match memo.recall() {
            Some(surface) => surface,
            None => {
                let checked = loaded.identity.check_config(settings).await;
                checked.map_err(stuck(Level::Loaded, settings.config_line))?;
                let surface = Surface::ask(&loaded, settings).await.map_err(at_table)?;
                memo.remember(&surface);
                surface
            }
        };
        Ok(Service::new(self, loaded, surface, memo))
    }

    async fn check_scope(&self, loaded: &Loaded, generation: &Generation) -> Result<(), String> {
        let identity = &loaded.identity;
        if identity.scope != Scope::Singleton {
            return Ok(());
        }
        let _ = tokio::time::timeout(RIVAL_PATIENCE, generation.load_all(&self.commons)).await;
        let is_same = |component: &Component| {
            component.loaded().is_some_and(|other| {
                other.identity.name == identity.name && other.identity.scope == Scope::Singleton
            })
        };
        let same = generation.components.values().filter(|it| is_same(&it.0));
        let mut bindings: Vec<_> = same.flat_map(|it| &it.1).collect();
        if bindings.len() > 1 {
            bindings.sort();
            let (service, bindings) = (&identity.name, text::listed(bindings));
            return Err(format!("{service} is a singleton, and is bound as {bindings}; keep one"));
        }
        Ok(())
    }
}
