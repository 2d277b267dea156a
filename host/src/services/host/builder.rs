//! Assembles a host.

use std::sync::{Arc, Weak};

use wasmtime::component::LinkerInstance;

use super::roster::Roster;
use super::{Host, Inner};
use crate::capabilities::{Events, SecretSource, Surroundings};
use crate::home::Home;
use crate::sandbox::{Compiler, Guest, Runtime};
use crate::services::audit::Audit;
use crate::services::binding::Binding;
use crate::services::commons::{Commons, Generation};
use crate::services::settings::Config;

/// This machine cannot run WebAssembly as Paddock needs to, or an added interface is wrong.
#[derive(Debug, thiserror::Error)]
#[error("cannot set up the WebAssembly engine: {0:#}")]
pub struct HostError(pub(in crate::services) wasmtime::Error);

type Define = Box<dyn FnOnce(&mut LinkerInstance<'_, Guest>) -> wasmtime::Result<()> + Send>;

/// A [`Host`] to be, from [`Host::builder`].
#[must_use]
pub struct HostBuilder {
    config: Config,
    home: Home,
    compiler: Compiler,
    secrets: Option<SecretSource>,
    interfaces: Vec<(String, Define)>,
}

impl Host {
    /// Assembles a host. It reads no component and starts nothing.
    pub fn new(config: &Config, home: &Home) -> Result<Self, HostError> {
        Self::builder(config, home).build()
    }

    /// The same, with secrets or interfaces of your own.
    pub fn builder(config: &Config, home: &Home) -> HostBuilder {
        let (config, home) = (config.clone(), home.clone());
        HostBuilder {
            config,
            home,
            compiler: Compiler::Threads,
            secrets: None,
            interfaces: Vec::new(),
        }
    }
}

impl HostBuilder {
    /// Supplies secrets by name, ahead of the store on disk. A binding still gets only those that
    /// its config names. It is asked at each use, so it must be quick.
    pub fn secrets(self, source: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { secrets: Some(Arc::new(source)), ..self }
    }

    /// Adds an interface that guests can import, such as `acme:billing/prices@1.0.0`.
    ///
    /// Only a binding that lists it, as `interfaces = ["acme:billing/prices"]`, may load a
    /// component that imports it.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let (config, home) = (paddock::Config::empty(&folder)?, paddock::Home::at(&folder)?);
    /// let builder = paddock::Host::builder(&config, &home);
    /// let builder = builder.interface("acme:billing/prices@1.0.0", |prices| {
    ///     prices.func_wrap("of", |guest, (item,): (String,)| {
    ///         println!("{} asks about {item:?}", guest.data().binding());
    ///         Ok((250u32,))
    ///     })
    /// });
    /// let host = builder.build()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn interface(
        mut self,
        name: &str,
        define: impl FnOnce(&mut LinkerInstance<'_, Guest>) -> wasmtime::Result<()> + Send + 'static,
    ) -> Self {
        self.interfaces.push((name.to_owned(), Box::new(define)));
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn compiler(self, compiler: Compiler) -> Self {
        Self { compiler, ..self }
    }

    /// Assembles the host. It reads no component and starts nothing.
    pub fn build(self) -> Result<Host, HostError> {
        let Self { config, home, compiler, secrets, interfaces } = self;
        let names =
            interfaces.iter().filter_map(|it| it.0.split('@').next()).map(Into::into).collect();
        let runtime = Runtime::new(&home, compiler, |linker| {
            interfaces
                .into_iter()
                .try_for_each(|(name, define)| define(&mut linker.instance(&name)?))
        });
        let runtime = Arc::new(runtime.map_err(HostError)?);

        Ok(Host(Arc::new_cyclic(|host: &Weak<Inner>| {
            let events = Events::default();
            let commons = Arc::new(Commons {
                audit: Audit::new(config.data(&home), config.limits.audit, events.clone()),
                surroundings: Arc::new(Surroundings {
                    events,
                    directory: host.clone(),
                    peers: host.clone(),
                    waits: Default::default(),
                }),
                catalog: Default::default(),
                clients: Default::default(),
                interfaces: names,
                runtime,
                secrets,
                home,
            });
            commons.clients.set(config.clients.clone());
            let generation = Generation::new(config, |_| None);
            let bindings = generation.config.bindings.iter().map(|settings| {
                let component = generation.component(settings);
                let binding = Binding::new(settings, component, &generation, &commons, false);
                binding.standing.set_in_use(&commons.catalog, true);
                binding
            });
            let bindings = bindings.collect();
            Inner {
                roster: Roster::new(generation, bindings).into(),
                commons,
                sessions: Default::default(),
                reloading: Default::default(),
                overtaken: Default::default(),
                reload_error: Default::default(),
                retiring: Default::default(),
                stopped: Default::default(),
                waking: Default::default(),
                #[cfg(feature = "http")]
                stranger: crate::capabilities::Caller::new(
                    crate::services::clients::PUBLIC,
                    "default",
                ),
            }
        })))
    }
}
