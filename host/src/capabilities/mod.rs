//! What a guest can reach outside itself. Each capability is one module, with its grant, its
//! enforcement and its denials, and this file is the one list of them.

mod address;
mod binding;
mod call;
mod caller;
mod client;
mod deadline;
mod directory;
mod env;
mod events;
mod fs;
mod hosts;
pub(crate) mod http;
mod limits;
mod line;
mod log;
pub(crate) mod mcp;
mod methods;
mod narrowing;
mod need;
mod process;
mod program;
mod public;
pub(crate) mod secrets;
mod services;
mod store;
pub(crate) mod tcp;
mod tenant;
mod timers;
mod user;
mod waits;
mod wasi_config;

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wasmtime::component::{HasSelf, Linker, LinkerInstance, ResourceTable};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtx, WasiHttpCtxView, WasiHttpView};

pub use self::binding::Profile;
pub use self::call::{Call, Conduct, Denial};
pub use self::caller::{Caller, TIMERS};
pub use self::directory::Directory;
pub use self::events::{Event, Events};
pub use self::fs::Root;
pub use self::limits::{Exceeded, Limits};
pub use self::line::{Line, Question, Remark, Wants};
#[cfg(feature = "cli")]
pub use self::log::GUEST_LOG;
pub use self::mcp::{OnListsChanged, UpstreamSummary};
pub use self::methods::MethodGrants;
pub use self::need::Need;
pub use self::process::ProcessSummary;
pub use self::program::Program;
pub use self::secrets::{SecretError, SecretSource, SecretStore, SecretSummary};
pub use self::services::{Peers, Refusal, Request};
pub use self::tenant::{Surroundings, Tenant};
use crate::config::{Item, Table};
use crate::contract;

/// All that a binding was granted. The default is nothing.
#[derive(Default)]
pub struct Grants {
    fs: Vec<Root>,
    env: env::Variables,
    http: Vec<http::Grant>,
    tcp: Vec<tcp::Grant>,
    mcp: Vec<Arc<mcp::Grant>>,
    secrets: Vec<secrets::Grant>,
    secret_store: bool,
    directory: bool,
    process: Option<process::Grant>,
    pub services: Arc<MethodGrants>,
    public: Vec<String>,
    /// Of an embedding program, without their versions.
    pub interfaces: Vec<String>,
}

/// What a binding was granted, without any value that could be secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrantSummary {
    /// Filesystem roots.
    pub fs: Vec<Root>,
    /// The names of environment variables.
    pub env: Vec<String>,
    /// URL prefixes.
    pub http: Vec<String>,
    /// Hosts and ports.
    pub tcp: Vec<String>,
    /// Upstreams.
    pub mcp: Vec<UpstreamSummary>,
    /// Secrets.
    pub secrets: Vec<SecretSummary>,
    /// Whether it may list the stored secrets' names and add new ones.
    pub secret_store: bool,
    /// Whether it may list the bindings that its caller can see.
    pub directory: bool,
    /// The programs that it may start.
    pub process: Option<ProcessSummary>,
    /// The methods of other bindings that it may call.
    pub services: Vec<String>,
    /// The routes of its web module that need no token.
    pub public: Vec<String>,
    /// The embedding program's interfaces that it may import.
    pub interfaces: Vec<String>,
}

impl Grants {
    pub const KEYS: [&str; 12] = [
        "fs",
        "env",
        "http",
        "tcp",
        "mcp",
        "secrets",
        "secret-store",
        "directory",
        "process",
        "services",
        "public",
        "interfaces",
    ];

    pub fn read(binding: &mut Table<'_>) -> Self {
        Self {
            fs: binding.or_default("fs", fs::read),
            env: binding.or_default("env", |table| env::read(table, Item::string)),
            http: binding.or_default("http", |list| list.list(|it| it.parse())),
            tcp: binding.or_default("tcp", |list| list.list(|it| it.parse())),
            mcp: binding.or_default("mcp", mcp::read),
            secrets: binding.or_default("secrets", secrets::read),
            secret_store: binding.or_default("secret-store", Item::flag),
            directory: binding.or_default("directory", Item::flag),
            process: binding.optional("process", process::Grant::read),
            services: Arc::new(binding.or_default("services", MethodGrants::read)),
            public: binding.or_default("public", |list| list.list(public::read)),
            interfaces: binding.or_default("interfaces", |list| list.list(Item::string)),
        }
    }

    pub fn summary(&self) -> GrantSummary {
        GrantSummary {
            fs: self.fs.clone(),
            env: self.env.iter().map(|(name, _)| name.clone()).collect(),
            http: self.http.iter().map(ToString::to_string).collect(),
            tcp: self.tcp.iter().map(ToString::to_string).collect(),
            mcp: self.mcp.iter().map(|upstream| upstream.summary()).collect(),
            secrets: self.secrets.iter().map(secrets::Grant::summary).collect(),
            secret_store: self.secret_store,
            directory: self.directory,
            process: self.process.as_ref().map(process::Grant::summary),
            services: self.services.texts(),
            public: self.public.clone(),
            interfaces: self.interfaces.clone(),
        }
    }

    /// The longest that the config says an upstream may take.
    pub fn longest_wait(&self) -> Option<std::time::Duration> {
        self.mcp.iter().map(|upstream| upstream.timeout).max()
    }

    pub fn has_secret_store(&self) -> bool {
        self.secret_store
    }

    pub fn has_roots_and_no_upstream(&self) -> bool {
        !self.fs.is_empty() && self.mcp.is_empty()
    }

    pub fn roots(&self) -> &[Root] {
        &self.fs
    }

    /// The programs that the host would start, each with what messages call it.
    pub fn programs(&self) -> impl Iterator<Item = (String, &Program)> {
        let upstreams = self
            .mcp
            .iter()
            .filter_map(|it| Some((format!("upstream `{}`", it.name), it.program()?)));
        let own = self.process.iter().flat_map(|it| &it.programs);
        upstreams.chain(own.map(|(name, program)| (format!("process `{name}`"), program)))
    }

    pub fn secret_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.secrets.iter().filter_map(|secret| match &secret.source {
            secrets::Source::File(path) => Some(path),
            _ => None,
        })
    }

    /// The secrets that come from the store because the config gives them no source.
    pub fn secrets_stored_by_default(&self) -> impl Iterator<Item = &str> {
        self.secrets.iter().filter(|secret| secret.by_default).map(|secret| secret.name.as_str())
    }
}

/// A binding's grants, with the connections and processes that the host keeps for it across traps.
pub struct Boundary {
    pub tenant: Arc<Tenant>,
    http: http::Clients,
    upstreams: mcp::Upstreams,
    processes: process::Processes,
    seat: services::Seat,
    /// The session, where this is its own.
    owner: Option<u64>,
}

impl Boundary {
    pub fn new(tenant: Arc<Tenant>, owner: Option<u64>, on_change: OnListsChanged) -> Arc<Self> {
        let upstreams = mcp::Upstreams::new(&tenant, &on_change);
        let (processes, seat) =
            (process::Processes::new(tenant.limits.processes), Default::default());
        Arc::new(Self { tenant, http: http::Clients::default(), upstreams, processes, seat, owner })
    }

    /// A boundary that nothing crosses.
    pub fn sealed(profile: Arc<Profile>, limits: Limits) -> Arc<Self> {
        Self::new(Tenant::sealed(profile, limits), None, Arc::new(|| ()))
    }

    /// Ends the upstreams and processes that a reload removed or gave less to.
    pub async fn close_revoked(&self) {
        tokio::join!(
            self.upstreams.close_revoked(&self.tenant),
            self.processes.close_revoked(&self.tenant)
        );
    }

    /// Ends its connections, its programs and its session with other bindings, in bounded time.
    pub async fn close(&self) {
        tokio::join!(self.upstreams.close(), self.processes.close(), self.seat.leave(&self.tenant));
    }
}

/// One instance's view of the world.
pub struct Capabilities {
    pub call: Arc<Call>,
    table: ResourceTable,
    wasi: WasiCtx,
    wasi_http: WasiHttpCtx,
    binding: binding::Import,
    handles: fs::Handles,
    http: http::Sender,
    tcp: tcp::Gate,
    mcp: mcp::Import,
    secrets: secrets::Import,
    directory: directory::Import,
    user: user::Import,
    store: store::Import,
    timers: timers::Import,
    process: process::Import,
    services: services::Import,
}

impl Capabilities {
    /// Fails, with the fix, when a root cannot be opened.
    pub fn new(boundary: &Arc<Boundary>) -> Result<Self, String> {
        let Tenant { grants, limits, .. } = &*boundary.tenant;
        let call = Arc::new(Call::new(&boundary.tenant));
        let tcp = tcp::Gate::new(call.clone());
        let mut table = ResourceTable::new();
        table.set_max_capacity(limits.handles);

        let mut wasi = WasiCtx::builder();
        // These bytes are made in the host's memory, and in one step that cannot be interrupted.
        wasi.envs(&grants.env).initial_cwd("/").max_random_size(16 << 20);
        fs::open(&grants.fs, &mut wasi)?;
        log::capture(&call, &mut wasi);
        tcp.guard(&mut wasi);

        Ok(Self {
            table,
            wasi: wasi.build(),
            wasi_http: WasiHttpCtx::new(),
            binding: binding::Import { call: call.clone(), owner: boundary.owner },
            directory: directory::Import(call.clone()),
            user: user::Import(call.clone()),
            store: store::Import(call.clone()),
            timers: timers::Import(call.clone()),
            process: process::Import { boundary: boundary.clone(), call: call.clone() },
            services: services::Import { boundary: boundary.clone(), call: call.clone() },
            handles: fs::Handles::default(),
            http: http::Sender { boundary: boundary.clone(), call: call.clone() },
            mcp: mcp::Import { boundary: boundary.clone(), call: call.clone() },
            secrets: secrets::Import(call.clone()),
            tcp,
            call,
        })
    }

    /// Links what nearly every component imports. Toolchains import what they never use, so denial
    /// comes at use.
    pub fn link<T>(linker: &mut Linker<T>) -> wasmtime::Result<()>
    where
        T: AsMut<Self> + WasiView + WasiHttpView + 'static,
    {
        wasmtime_wasi::p2::add_to_linker_async(linker)?;

        contract::binding::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().binding)?;

        // These replace some of wasmtime's own functions.
        linker.allow_shadowing(true);
        fs::link(linker)?;
        waits::link(linker)?;
        tcp::link(linker, |it| {
            let Self { tcp, wasi, table, .. } = it.as_mut();
            tcp.name_lookup(wasi, table)
        })?;
        linker.allow_shadowing(false);
        Ok(())
    }

    /// Links every other import.
    pub fn link_the_rest<T>(linker: &mut Linker<T>) -> wasmtime::Result<()>
    where
        T: AsMut<Self> + WasiView + WasiHttpView + 'static,
    {
        wasmtime_wasi_http::p2::add_only_http_to_linker_async(linker)?;
        wasi_config::link(linker)?;
        contract::directory::add_to_linker::<_, HasSelf<_>>(linker, |it| {
            &mut it.as_mut().directory
        })?;
        contract::user::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().user)?;
        contract::store::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().store)?;
        contract::timers::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().timers)?;
        contract::process::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().process)?;
        contract::services::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().services)?;
        contract::http::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().http)?;
        contract::mcp::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().mcp)?;
        contract::secrets::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().secrets)?;
        contract::secret_store::add_to_linker::<_, HasSelf<_>>(linker, |it| {
            &mut it.as_mut().secrets
        })?;

        linker.allow_shadowing(true);
        waits::link_http(linker)?;
        linker.allow_shadowing(false);
        Ok(())
    }

    pub fn wasi(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }

    pub fn wasi_http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { ctx: &mut self.wasi_http, table: &mut self.table, hooks: &mut self.http }
    }
}

/// Reopens an interface at the version that wasmtime defines it under, which serves all of 0.2.
fn wasi_interface<'a, T>(
    linker: &'a mut Linker<T>,
    name: &str,
) -> wasmtime::Result<LinkerInstance<'a, T>> {
    linker.instance(&format!("wasi:{name}@0.2.12"))
}
