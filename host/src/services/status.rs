//! Where each binding stands, and why it got no further.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::binding::Binding;
use super::catalog::Catalog;
use super::identity::{Lifetime, Scope};
use super::service::Service;
use super::slot::Initialization;
use crate::capabilities::{Caller, GrantSummary};

/// How available a binding is. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// In the config's order.
    pub bindings: Vec<BindingStatus>,
}

/// The state of one binding. Its text is partly a guest's; see [`printable`](crate::printable).
#[derive(Clone, Debug, Serialize)]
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
    /// The level that it reached.
    pub level: Level,
    /// For the default session. A binding that cannot be discovered counts as failed.
    pub initialization: Initialization,
    /// The same for each open session.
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
    /// Its boundary.
    pub grants: GrantSummary,
}

/// A service, as one binding runs it.
#[derive(Clone, Debug, Serialize)]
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
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SessionStatus {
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

impl Binding {
    /// What is wrong that only the operator can put right.
    pub(super) fn mistakes(&self, catalog: &Catalog) -> Vec<String> {
        let grants = &self.settings.grants;
        let mut mistakes = self.tenant.obstacles();
        if let Some(service) = self.service() {
            mistakes.extend(grants.unmet(&service.identity().needs, self.name()));
            mistakes
                .extend(service.surface().tools().filter_map(|it| catalog.collision(&it.1.name)));
        }
        let setback = self.discovered().and_then(|it| Some(it.as_ref().err()?.reason.clone()));
        let placed = mistakes.iter().map(|mistake| self.at_line(self.settings.line, mistake));
        setback.into_iter().chain(placed).collect()
    }

    pub(super) fn status(
        &self,
        catalog: &Catalog,
        own: &Arc<Caller>,
        sessions: &[Arc<Caller>],
    ) -> BindingStatus {
        let state = |caller| match self.discovered() {
            Some(Ok(service)) => service.initialization(caller),
            Some(Err(_)) => (Initialization::Failed, None),
            None => (Initialization::Pending, None),
        };
        let (initialization, failure) = state(own);
        let (tools, unprojected) =
            self.service().map(|it| projection(it, catalog)).unwrap_or_default();
        let level = match (self.discovered(), initialization) {
            (None, _) if self.component.loaded().is_none() => Level::Configured,
            (None, _) => Level::Loaded,
            (Some(Err(setback)), _) => setback.level,
            (_, Initialization::Pending | Initialization::Failed) => Level::Discovered,
            _ if tools.is_empty() => Level::Ready,
            _ => Level::Projected,
        };
        let session =
            |caller| SessionStatus { initialization: state(caller).0, key: caller.session.clone() };
        BindingStatus {
            name: self.name().to_owned(),
            key: self.settings.profile.key.clone(),
            component: self.component.source.to_string(),
            description: self.settings.description.clone(),
            level,
            initialization,
            sessions: sessions.iter().map(session).collect(),
            error: failure
                .or_else(|| self.mistakes(catalog).into_iter().next())
                .or_else(|| self.service()?.last_error()),
            warnings: self
                .service()
                .into_iter()
                .flat_map(|it| it.warnings())
                .chain(self.tenant.warnings())
                .collect(),
            service: self.service().map(|service| describe(service)),
            tools,
            unprojected,
            grants: self.settings.grants.summary(),
        }
    }
}

fn projection(service: &Service, catalog: &Catalog) -> (Vec<String>, Vec<Unprojected>) {
    let surface = service.surface();
    let (mut tools, mut unprojected) = (Vec::new(), surface.withheld.clone());
    for method in &surface.methods {
        let reason = match &method.tool {
            None => "only for the operator: its name is not `To` and a capital".into(),
            Some(tool) if let Some(collision) = catalog.collision(&tool.name) => collision,
            Some(tool) => {
                tools.push(tool.name.to_string());
                continue;
            }
        };
        unprojected.push(Unprojected { method: method.name.clone(), reason });
    }
    (tools, unprojected)
}

fn describe(service: &Service) -> ServiceStatus {
    let identity = service.identity();
    ServiceStatus {
        name: identity.name.clone(),
        version: identity.version.clone(),
        description: identity.description.clone(),
        scope: identity.scope,
        lifetime: service.lifetime,
        stateless: identity.stateless,
        concurrency: service.concurrency,
    }
}
