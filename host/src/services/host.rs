//! A host: the bindings of one config, and the sessions that use them.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::audit::Audit;
use super::binding::{Binding, Commons};
use super::component::Component;
use super::error::CallError;
use super::names;
use super::session::{Session, SessionState};
use super::settings::{Config, Settings};
use super::status::Status;
use crate::capabilities::{Exceeded, Limits};
use crate::home::Home;
use crate::sandbox::{Compiler, Loading, Runtime, Source};

const OPERATOR: &str = "operator";
const DEFAULT_SESSION: &str = "default";

/// This machine cannot run WebAssembly as Paddock needs to.
#[derive(Debug, thiserror::Error)]
#[error("cannot set up the WebAssembly engine: {0:#}")]
pub struct HostError(wasmtime::Error);

impl HostError {
    pub(super) fn new(cause: wasmtime::Error) -> Self {
        Self(cause)
    }
}

/// Runs the bindings of a config. Clones are handles to the same host.
///
/// Its async methods, and [`Session::start`], need a tokio runtime with I/O and time enabled.
#[derive(Clone)]
pub struct Host(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub commons: Arc<Commons>,
    pub bindings: Vec<Arc<Binding>>,
    pub sessions: Mutex<BTreeMap<String, Arc<SessionState>>>,
    pub stopped: AtomicBool,
    /// Whether a tool in the catalog may yet collide with one that is not discovered.
    pub has_ambiguous_names: bool,
}

impl Host {
    /// Assembles a host. It reads no component and starts nothing.
    pub fn new(config: &Config, home: &Home) -> Result<Self, HostError> {
        Self::with_compiler(config, home, Compiler::Threads)
    }

    pub(crate) fn with_compiler(
        config: &Config,
        home: &Home,
        compiler: Compiler,
    ) -> Result<Self, HostError> {
        let mut users = HashMap::<&Source, Vec<&Settings>>::new();
        for settings in &config.bindings {
            users.entry(&settings.source).or_default().push(settings);
        }
        let share = |(source, users): (&Source, Vec<&Settings>)| {
            let limits =
                users.iter().map(|it| it.limits).reduce(Limits::shared_with).unwrap_or_default();
            let names = users.iter().map(|it| it.name().to_owned()).collect();
            (source.clone(), Arc::new(Component::new(source.clone(), names, limits)))
        };
        let components: HashMap<_, _> = users.into_iter().map(share).collect();

        let commons = Arc::new(Commons {
            runtime: Arc::new(Runtime::new(home, compiler).map_err(HostError::new)?),
            catalog: Arc::default(),
            components: components.values().cloned().collect(),
            audit: Audit::new(config.data(home), config.limits.audit),
            guard: OnceLock::new(),
            config: config.clone(),
            home: home.clone(),
        });
        let bind = |settings: &Arc<Settings>| {
            let component = components[&settings.source].clone();
            Arc::new(Binding::new(settings.clone(), component, commons.clone()))
        };
        let bindings = config.bindings.iter().map(bind).collect();
        Ok(Self(Arc::new(Inner {
            commons,
            bindings,
            sessions: Mutex::default(),
            stopped: false.into(),
            has_ambiguous_names: names::are_ambiguous(config.bindings.iter().map(|it| it.name())),
        })))
    }

    /// The session with this key, opened if it is not open and `limits.sessions` allows another.
    pub fn session(&self, key: &str) -> Result<Session, CallError> {
        let mut sessions = self.0.sessions.lock();
        let most = self.0.commons.config.limits.sessions;
        let keyed = sessions.len() - usize::from(sessions.contains_key(DEFAULT_SESSION));
        if keyed >= most && !sessions.contains_key(key) {
            return Err(Exceeded::count("sessions", most, "open sessions").into());
        }
        Ok(self.open(&mut sessions, OPERATOR, key))
    }

    fn open(
        &self,
        sessions: &mut BTreeMap<String, Arc<SessionState>>,
        client: &str,
        key: &str,
    ) -> Session {
        let state =
            sessions.entry(key.to_owned()).or_insert_with(|| SessionState::new(client, key));
        if self.0.stopped.load(Ordering::SeqCst) {
            state.caller.leave();
        }
        Session { host: self.clone(), state: state.clone() }
    }

    /// The session of a caller that has no key.
    pub fn default_session(&self) -> Session {
        self.open(&mut self.0.sessions.lock(), OPERATOR, DEFAULT_SESSION)
    }

    /// The session of whoever started this process, told from other editors' by the process id.
    #[cfg(feature = "cli")]
    pub(crate) fn stdio_session(&self) -> Session {
        self.open(&mut self.0.sessions.lock(), "stdio", &std::process::id().to_string())
    }

    /// Finds what is wrong with the config beyond its text, each mistake with its place and fix.
    ///
    /// It loads the components and reads their methods, with nothing granted or initialized.
    pub async fn check(&self) -> Vec<String> {
        self.0.commons.load_all().await;
        join_all(self.0.bindings.iter().map(Binding::discover)).await;
        self.0.bindings.iter().flat_map(|it| it.mistakes(&self.0.commons.catalog)).collect()
    }

    /// The same for one binding. It fails if that cannot be discovered, and otherwise gives a way
    /// to ask what this machine or its grants lack.
    #[cfg(feature = "cli")]
    pub(crate) async fn try_binding(
        &self,
        name: &str,
    ) -> Result<impl Fn() -> Vec<String> + use<>, String> {
        let binding = self.0.bindings.iter().find(|it| it.name() == name).ok_or(name)?.clone();
        binding.discover().await.map_err(|setback| setback.reason)?;
        let catalog = self.0.commons.catalog.clone();
        Ok(move || binding.mistakes(&catalog))
    }

    /// Where each binding stands right now, for the default session.
    pub fn status(&self) -> Status {
        let own = self.default_session().state.caller.clone();
        let sessions: Vec<_> =
            self.0.sessions.lock().values().map(|it| it.caller.clone()).collect();
        let catalog = &self.0.commons.catalog;
        Status {
            bindings: self
                .0
                .bindings
                .iter()
                .map(|it| it.status(catalog, &own, &sessions))
                .collect(),
        }
    }

    /// Signals each time that the list of tools changes.
    pub fn tool_changes(&self) -> watch::Receiver<()> {
        self.0.commons.catalog.changes()
    }

    /// The components being downloaded or compiled, for showing progress.
    pub fn loading(&self) -> watch::Receiver<Vec<Loading>> {
        self.0.commons.runtime.loading()
    }

    /// Cancels the calls under way, runs each stop export and ends every upstream's program. It
    /// takes a few seconds at most, and no call works afterwards.
    pub async fn stop(&self) {
        self.0.stopped.store(true, Ordering::SeqCst);
        self.0.sessions.lock().values().for_each(|session| session.caller.leave());
        join_all(self.0.bindings.iter().filter_map(|it| it.service()).map(|it| it.stop())).await;
        self.0.commons.audit.flush();
    }
}
