//! A session: one caller's way in to a host.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::future::join_all;
use rmcp::model::Tool;
use serde_json::{Map, Value};
use tokio::time::{Instant, timeout_at};

use super::binding::Binding;
use super::call::call;
use super::catalog::Target;
use super::error::CallError;
use super::host::Host;
use super::names;
use super::reply::Reply;
use super::service::Service;
use crate::capabilities::Caller;

/// How long after a session's start an answer waits for bindings never seen before. Many clients
/// ask once and ignore change notices.
struct Patience {
    loading: Duration,
    initializing: Duration,
}

const FOR_TOOLS: Patience =
    Patience { loading: Duration::from_secs(10), initializing: Duration::from_secs(4) };
/// These are in the handshake, which must be prompt.
const FOR_INSTRUCTIONS: Patience =
    Patience { loading: Duration::from_millis(800), initializing: Duration::from_millis(200) };

/// One caller's use of a [`Host`]. Clones are handles to the same session.
///
/// Dropping the future of a call cancels it.
#[derive(Clone)]
pub struct Session {
    pub(super) host: Host,
    pub(super) state: Arc<SessionState>,
}

pub(super) struct SessionState {
    pub caller: Arc<Caller>,
    started: OnceLock<Instant>,
}

impl SessionState {
    pub fn new(client: &str, key: &str) -> Arc<Self> {
        Arc::new(Self { caller: Caller::new(client, key), started: OnceLock::new() })
    }
}

impl Session {
    /// The host that it belongs to.
    pub fn host(&self) -> &Host {
        &self.host
    }

    pub(super) fn bindings(&self) -> &[Arc<Binding>] {
        &self.host.0.bindings
    }

    /// Begins to load every binding, and to initialize those with auto-initialize on, each by
    /// itself in the background. Without this, a call starts only the binding that it needs.
    pub fn start(&self) {
        self.started();
    }

    fn started(&self) -> Instant {
        *self.state.started.get_or_init(|| {
            let this = self.clone();
            tokio::spawn(async move {
                for (index, binding) in this.bindings().iter().enumerate() {
                    let (binding, caller) = (binding.clone(), this.state.caller.clone());
                    tokio::spawn(async move {
                        if let Some(service) = eager_service(&binding).await {
                            service.keep_initializing(caller);
                        }
                    });
                    // With thousands of bindings, clients are still answered meanwhile.
                    if index % 32 == 31 {
                        tokio::task::yield_now().await;
                    }
                }
            });
            Instant::now()
        })
    }

    /// Starts, and waits until each binding has loaded and initialized or has failed to.
    pub async fn settle(&self) {
        self.host.0.commons.load_all().await;
        join_all(self.bindings().iter().map(|binding| async {
            if let Some(service) = eager_service(binding).await {
                service.first_attempt(&self.state.caller).await;
            }
        }))
        .await;
    }

    /// The services known within the time allowed, in the config's order.
    async fn services(&self, patience: &Patience) -> Vec<Arc<Service>> {
        let started = self.started();
        for binding in self.bindings() {
            let Ok(Ok(service)) = timeout_at(started + patience.loading, binding.discover()).await
            else {
                continue;
            };
            let deadline = started.max(service.published) + patience.initializing;
            if service.starts_eagerly() && !service.surface().complete {
                let _ = timeout_at(deadline, service.first_attempt(&self.state.caller)).await;
            }
        }
        self.bindings().iter().filter_map(|binding| binding.service().cloned()).collect()
    }

    /// Starts, and lists the tools. It waits some seconds at most for a binding that is new.
    pub async fn tools(&self) -> Vec<Tool> {
        let catalog = &self.host.0.commons.catalog;
        let surfaces: Vec<_> =
            self.services(&FOR_TOOLS).await.iter().map(|it| it.surface()).collect();
        let tools = surfaces.iter().flat_map(|surface| surface.tools()).map(|(_, tool)| tool);
        tools.filter(|tool| catalog.collision(&tool.name).is_none()).cloned().collect()
    }

    /// Starts, and joins each binding's description and instructions under its name.
    pub async fn instructions(&self) -> String {
        let section = |service: &Arc<Service>| {
            // A guest cannot open a section that would pass for another binding's.
            let demote = |line: &str| match line.trim_start().split_once([' ', '\t']) {
                Some(("#" | "##", heading)) => format!("### {heading}"),
                _ => line.to_owned(),
            };
            let own = service.surface().instructions.lines().map(demote).collect::<Vec<_>>();
            let purpose = service.settings.description.as_deref().unwrap_or_default();
            let body = format!("{purpose}\n\n{}", own.join("\n"));
            let (binding, name) = (service.settings.name(), &service.identity().name);
            (!body.trim().is_empty()).then(|| format!("## {binding} ({name})\n\n{}", body.trim()))
        };
        let services = self.services(&FOR_INSTRUCTIONS).await;
        services.iter().filter_map(section).collect::<Vec<_>>().join("\n\n")
    }

    /// Calls a tool by its name, as an agent does.
    pub async fn call_tool(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
    ) -> Result<Reply, CallError> {
        if self.host.0.has_ambiguous_names {
            let named =
                self.bindings().iter().filter(|binding| names::mentions(tool, binding.name()));
            Box::pin(join_all(named.map(Binding::discover))).await;
        }
        let target = match self.host.0.commons.catalog.find(tool) {
            Some(target) => target,
            None => self.recording_failure(tool, Box::pin(self.search_for_tool(tool))).await?,
        };
        call(target, &self.state.caller, arguments).await
    }

    /// Calls any method, projected or not, as the operator may: `Service#Binding.Method`, or
    /// `Binding.Method` for short.
    pub async fn call_method(
        &self,
        address: &str,
        arguments: Map<String, Value>,
    ) -> Result<Reply, CallError> {
        let target = self.recording_failure(address, self.search_for_method(address)).await?;
        call(target, &self.state.caller, arguments).await
    }

    /// A call that finds no method is a call too.
    async fn recording_failure(
        &self,
        name: &str,
        search: impl Future<Output = Result<Target, CallError>>,
    ) -> Result<Target, CallError> {
        let found = search.await;
        if found.is_err() {
            let audit = &self.host.0.commons.audit;
            let is_named = |binding: &&str| {
                names::mentions(name, binding)
                    || name.split(['#', '.']).any(|part| part == *binding)
            };
            let binding =
                self.bindings().iter().map(|it| it.name()).find(is_named).unwrap_or_default();
            let method = name.rsplit('.').next().unwrap_or(name);
            audit
                .begin(&self.state.caller, binding, &crate::text::clip(method, 100))
                .conclude(&found);
        }
        found
    }

    /// Ends the session, with its instances and upstreams under `lifetime = "session"`.
    pub async fn close(&self) {
        let caller = &self.state.caller;
        caller.leave();
        self.host.0.sessions.lock().retain(|_, other| !Arc::ptr_eq(other, &self.state));
        let services = self.bindings().iter().filter_map(|binding| binding.service());
        join_all(services.map(|service| service.end_session(caller))).await;
    }
}

/// Returns the service, if it is one that start-up initializes.
async fn eager_service(binding: &Arc<Binding>) -> Option<Arc<Service>> {
    binding.discover().await.ok().filter(|service| service.starts_eagerly())
}
