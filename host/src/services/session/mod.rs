//! A session: one caller's way in to a host.

#[cfg(feature = "http")]
mod idle;
mod listing;
mod offers;
mod peers;
mod search;

use std::sync::{Arc, OnceLock};

use futures::future::join_all;
use serde_json::{Map, Value};
use tokio::time::Instant;

#[cfg(feature = "http")]
pub use self::idle::Hold;
pub use self::listing::LOADING_PATIENCE;
use self::search::Name;
use super::binding::Binding;
use super::call::call;
use super::catalog::Target;
use super::clients::Access;
use super::errands::Invoke;
use super::error::CallError;
use super::host::Host;
use super::host::roster::View;
use super::names;
use super::reply::Reply;
use super::service::Service;
use crate::capabilities::{Caller, Event, Line};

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
    #[cfg(feature = "http")]
    usage: parking_lot::Mutex<idle::Usage>,
}

impl SessionState {
    pub fn of(caller: Arc<Caller>) -> Arc<Self> {
        Arc::new(Self {
            caller,
            started: OnceLock::new(),
            #[cfg(feature = "http")]
            usage: Default::default(),
        })
    }
}

impl Session {
    /// The host that it belongs to.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The name of its client: `operator`, or one under `[clients]`.
    pub fn client(&self) -> &str {
        &self.state.caller.client
    }

    pub(crate) fn caller(&self) -> &Arc<Caller> {
        &self.state.caller
    }

    pub(crate) fn access(&self) -> Access {
        self.host.0.commons.clients.access(self.caller())
    }

    pub(crate) fn may_hear(&self, event: &Event) -> bool {
        match event {
            Event::Changed { binding } => self.access().sees(binding),
            Event::Emitted { binding, only_for, .. }
            | Event::ResourceUpdated { binding, only_for, .. } => {
                self.access().has_all_of(binding)
                    && only_for.is_none_or(|it| it == self.caller().id)
            }
            Event::Reload { .. } | Event::Audited(_) => self.access().is_operator(),
            Event::Stirred => false,
        }
    }

    fn view(&self) -> View {
        self.host.0.view(self.caller())
    }

    /// Begins to load every binding, and to initialize those with auto-initialize on, each by
    /// itself in the background. Without this, a call starts only the binding that it needs.
    ///
    /// The host's timers fire from the first time that any session is started.
    pub fn start(&self) {
        self.started();
        self.host.start_timers();
    }

    fn started(&self) -> Instant {
        *self.state.started.get_or_init(|| {
            let this = self.clone();
            tokio::spawn(async move { this.start_each(&this.view().roster.bindings).await });
            Instant::now()
        })
    }

    /// For the bindings that a reload brought.
    pub(super) fn start_if_started(self, bindings: &[Arc<Binding>]) {
        if self.state.started.get().is_some() {
            let bindings = bindings.to_vec();
            tokio::spawn(async move { self.start_each(&bindings).await });
        }
    }

    async fn start_each(&self, bindings: &[Arc<Binding>]) {
        let (access, caller) = (self.access(), self.caller());
        let is_running = |it: &Binding| it.service().is_some_and(|it| it.is_initialized(caller));
        let waiting = bindings.iter().filter(|it| access.sees(it.name()) && !is_running(it));
        for (index, binding) in waiting.enumerate() {
            let (binding, caller) = (binding.clone(), caller.clone());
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
    }

    /// Starts, and waits until each binding has loaded and initialized or has failed to.
    pub async fn settle(&self) {
        let view = self.view();
        view.roster.generation.load_all(&self.host.0.commons).await;
        join_all(view.bindings().map(|binding| async {
            if let Some(service) = eager_service(binding).await {
                service.first_attempt(self.caller()).await;
            }
        }))
        .await;
    }

    /// Calls a tool by its name, as an agent does.
    pub async fn call_tool(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
    ) -> Result<Reply, CallError> {
        self.call_tool_on(None, tool, arguments).await
    }

    /// The same, with a line for the service to speak to the caller on.
    pub(crate) async fn call_tool_on(
        &self,
        line: Option<Arc<Line>>,
        tool: &str,
        arguments: Map<String, Value>,
    ) -> Result<Reply, CallError> {
        let view = self.view();
        let rivals = view.roster.possible_rivals(tool);
        if !rivals.is_empty() {
            Box::pin(join_all(rivals.iter().map(Binding::discover))).await;
        }
        let (service, method) = match self.known_tool(&view, tool) {
            Some(target) => target,
            None => Box::pin(self.search(tool, Name::Tool)).await?,
        };
        drop(view);
        call(service, self.caller(), line, Invoke::new(method, arguments)).await
    }

    /// Calls a method by `Service#Binding.Method`, or `Binding.Method` for short. The operator may
    /// call those that are not projected too.
    pub async fn call_method(
        &self,
        address: &str,
        arguments: Map<String, Value>,
    ) -> Result<Reply, CallError> {
        let (service, method) = self.search(address, Name::Method).await?;
        call(service, self.caller(), None, Invoke::new(method, arguments)).await
    }

    /// Calls a method if the name is an address, and otherwise a tool.
    #[cfg(feature = "http")]
    pub(crate) async fn call_named(
        &self,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Result<Reply, CallError> {
        match name.contains(['.', '#']) {
            true => self.call_method(name, arguments).await,
            false => self.call_tool(name, arguments).await,
        }
    }

    fn known_tool(&self, view: &View, tool: &str) -> Option<Target> {
        let target = self.host.0.commons.catalog.find(tool);
        target.filter(|(service, method)| view.access.may_call(service.settings.name(), method))
    }

    /// A call that finds no method is a call too.
    fn record_failure(&self, view: &View, name: &str, error: &CallError) {
        let is_named = |binding: &&str| {
            names::mentions(name, binding) || name.split(['#', '.']).any(|part| part == *binding)
        };
        let binding =
            view.roster.bindings.iter().map(|it| it.name()).find(is_named).unwrap_or_default();
        let method = crate::text::clip(name.rsplit('.').next().unwrap_or(name), 100);
        let mut record = self.host.0.commons.audit.begin(self.caller(), binding, &method);
        record.conclude::<()>(&Err(error.clone()));
    }

    /// Ends the session, with its instances and upstreams under `lifetime = "session"`.
    pub async fn close(&self) {
        self.host.end(&self.state).await;
    }

    /// Its key is free, and it takes no call, from when this returns.
    pub(crate) fn close_soon(&self) {
        tokio::spawn(self.host.end(&self.state));
    }
}

/// Returns the service, if it is one that start-up initializes.
async fn eager_service(binding: &Arc<Binding>) -> Option<Arc<Service>> {
    binding.discover().await.ok().filter(|service| service.starts_eagerly())
}
