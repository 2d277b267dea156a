//! Where each binding stands, and why it got no further.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::binding::Binding;

use super::identity::{Lifetime, Scope};
use super::service::Service;
use super::slot::Initialization;
use crate::capabilities::{Caller, GrantSummary};

/// How available a binding is. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// It is in the config.
    Configured,
    /// Its component is compiled and linked.
    Loaded,
    /// Its identity and methods are read.
    Discovered,
    /// Its initialization completed, or waits for a first call.
    Ready,
    /// It is ready and has tools.
    Projected,
}

/// The state of a host.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// In the config's order.
    pub bindings: Vec<BindingStatus>,
    /// Why the last edit of the config or of a component is not running.
    pub reload_error: Option<String>,
}

/// The state of one binding. Its text is partly a guest's; see [`printable`](crate::printable).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BindingStatus {
    /// Its name in the config.
    pub name: String,
    /// Its stable identity.
    pub key: String,
    /// Where its component comes from.
    pub component: String,
    /// What the operator said it is for.
    pub description: Option<String>,
    /// Whether the operator has stopped it.
    pub stopped: bool,
    /// The level that it reached.
    pub level: Level,
    /// For the default session. A binding that cannot be discovered counts as failed.
    pub initialization: Initialization,
    /// The same for each open session that may use it.
    pub sessions: Vec<SessionStatus>,
    /// What stops it, or else the last thing that went wrong.
    pub error: Option<String>,
    /// What its service warned of while it started, and the like.
    pub warnings: Vec<String>,
    /// Known once it is discovered.
    pub service: Option<ServiceStatus>,
    /// Its tools' names.
    pub tools: Vec<String>,
    /// Its other methods.
    pub unprojected: Vec<Unprojected>,
    /// How many resources and templates for them it offers.
    pub resources: usize,
    /// How many prompts it offers.
    pub prompts: usize,
    /// Whether it has a web module.
    pub pages: bool,
    /// Its boundary.
    pub grants: GrantSummary,
}

/// A service, as one binding runs it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServiceStatus {
    /// The name that it gives itself.
    pub name: String,
    /// Its own version.
    pub version: String,
    /// What it says it is for.
    pub description: String,
    /// Whether it may be bound more than once.
    pub scope: Scope,
    /// The binding's choice, or else the service's.
    pub lifetime: Lifetime,
    /// Whether it may have several instances.
    pub stateless: bool,
    /// How many calls it runs at once.
    pub concurrency: usize,
}

/// One session's view of a binding.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SessionStatus {
    /// The client that it belongs to.
    pub client: String,
    /// The session's key.
    pub key: String,
    /// How far `initialize` has got for it.
    pub initialization: Initialization,
}

/// A method that is not a tool.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unprojected {
    /// Its name.
    pub method: String,
    /// Why not.
    pub reason: String,
}

/// How far a binding has got, for one session.
pub(super) struct Reached {
    pub level: Level,
    pub initialization: Initialization,
    failure: Option<String>,
}

impl Binding {
    /// What is wrong that only the operator can put right.
    pub(super) fn mistakes(&self) -> Vec<String> {
        let (settings, catalog) = (&self.settings, &self.commons.catalog);
        let mut mistakes = self.tenant.obstacles();
        if let Some(service) = self.service() {
            mistakes.extend(settings.grants.unmet(&service.identity().needs, self.name()));
            mistakes
                .extend(service.surface().tools().filter_map(|it| catalog.collision(&it.1.name)));
        }
        let setback = self.discovered().and_then(|it| Some(it.as_ref().err()?.reason.clone()));
        let placed = mistakes.iter().map(|mistake| settings.at_line(settings.line, mistake));
        setback.filter(|_| !self.is_stopped).into_iter().chain(placed).collect()
    }

    fn initialization(&self, caller: &Arc<Caller>) -> (Initialization, Option<String>) {
        match self.discovered() {
            _ if self.is_stopped => (Initialization::Skipped, None),
            Some(Ok(service)) => service.initialization(caller),
            Some(Err(_)) => (Initialization::Failed, None),
            None => (Initialization::Pending, None),
        }
    }

    pub(super) fn reached(&self, caller: &Arc<Caller>) -> Reached {
        let (initialization, failure) = self.initialization(caller);
        let has_tools = |service: &Service| {
            service.surface().tools().any(|it| self.commons.catalog.collision(&it.1.name).is_none())
        };
        let level = match (self.discovered(), initialization) {
            (None, _) if self.is_stopped || self.component.loaded().is_none() => Level::Configured,
            (None, _) => Level::Loaded,
            (Some(Err(setback)), _) => setback.level,
            (_, Initialization::Pending | Initialization::Failed) => Level::Discovered,
            (Some(Ok(service)), _) if has_tools(service) => Level::Projected,
            _ => Level::Ready,
        };
        Reached { level, initialization, failure }
    }

    pub(super) fn status(&self, own: &Arc<Caller>, sessions: &[Arc<Caller>]) -> BindingStatus {
        let (Reached { level, initialization, failure }, service) =
            (self.reached(own), self.service());
        let (tools, unprojected) = service.map(|it| it.projection()).unwrap_or_default();
        let offers = &service.map(|it| it.surface()).unwrap_or_default().offers;
        let session = |caller: &Arc<Caller>| SessionStatus {
            client: caller.client.clone(),
            key: caller.session.clone(),
            initialization: self.initialization(caller).0,
        };
        let shortfalls = |it: &Service| self.settings.grants.shortfalls(&it.identity().needs);
        let warnings = service.into_iter().flat_map(|it| [it.warnings(), shortfalls(it)].concat());
        BindingStatus {
            name: self.name().to_owned(),
            key: self.settings.profile.key.clone(),
            component: self.component.source.to_string(),
            description: self.settings.description.clone(),
            stopped: self.is_stopped,
            level,
            initialization,
            sessions: sessions
                .iter()
                .filter(|it| self.commons.clients.access(it).sees(self.name()))
                .map(session)
                .collect(),
            error: failure
                .or_else(|| self.mistakes().into_iter().next())
                .or_else(|| service?.last_error()),
            warnings: warnings.chain(self.tenant.warnings()).collect(),
            service: service.map(|it| it.status()),
            tools,
            unprojected,
            resources: offers.resources.len() + offers.templates.len(),
            prompts: offers.prompts.len(),
            pages: service.is_some_and(|it| it.identity().has_pages),
            grants: self.settings.grants.summary(),
        }
    }
}

impl Service {
    fn projection(&self) -> (Vec<String>, Vec<Unprojected>) {
        let surface = self.surface();
        let (mut tools, mut unprojected) = (Vec::new(), surface.withheld.clone());
        for method in &surface.methods {
            let reason = match &method.tool {
                None => "only for the operator: its name is not `To` and a capital".into(),
                Some(tool) if let Some(it) = self.commons.catalog.collision(&tool.name) => it,
                Some(tool) => {
                    tools.push(tool.name.to_string());
                    continue;
                }
            };
            unprojected.push(Unprojected { method: method.name.clone(), reason });
        }
        (tools, unprojected)
    }

    pub(super) fn status(&self) -> ServiceStatus {
        let identity = self.identity();
        ServiceStatus {
            name: identity.name.clone(),
            version: identity.version.clone(),
            description: identity.description.clone(),
            scope: identity.scope,
            lifetime: self.lifetime,
            stateless: identity.stateless,
            concurrency: self.concurrency,
        }
    }
}
