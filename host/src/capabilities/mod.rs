//! What a guest can reach outside itself. Each capability is one module, with its grant, its
//! enforcement and its denials, and this file is the one list of them.

mod address;
mod binding;
mod call;
mod client;
mod env;
mod fs;
mod hosts;
mod http;
mod log;
mod mcp;
mod need;
mod tcp;

use std::sync::Arc;

use serde::Serialize;
use wasmtime::component::{HasSelf, Linker, ResourceTable};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtx, WasiHttpCtxView, WasiHttpView};

pub use self::binding::Profile;
pub use self::call::{Call, Caller, Denial};
pub use self::fs::Root;
#[cfg(feature = "cli")]
pub use self::log::GUEST_LOG;
pub use self::mcp::{OnToolsChanged, UpstreamSummary};
pub use self::need::Need;
use crate::config::Table;
use crate::contract;

/// All that a binding was granted. The default is nothing.
#[derive(Default)]
pub struct Grants {
    fs: Vec<Root>,
    env: env::Variables,
    http: Vec<http::Grant>,
    tcp: Vec<tcp::Grant>,
    mcp: Vec<Arc<mcp::Grant>>,
}

/// What a binding was granted, without any value that could be secret.
#[derive(Clone, Debug, Serialize)]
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
}

impl Grants {
    pub fn read(binding: &mut Table<'_>) -> Self {
        Self {
            fs: binding.or_default("fs", fs::read),
            env: binding.or_default("env", env::read),
            http: binding.or_default("http", |list| list.list(|it| it.parse())),
            tcp: binding.or_default("tcp", |list| list.list(|it| it.parse())),
            mcp: binding.or_default("mcp", mcp::read),
        }
    }

    pub fn summary(&self) -> GrantSummary {
        GrantSummary {
            fs: self.fs.clone(),
            env: self.env.iter().map(|(name, _)| name.clone()).collect(),
            http: self.http.iter().map(ToString::to_string).collect(),
            tcp: self.tcp.iter().map(ToString::to_string).collect(),
            mcp: self.mcp.iter().map(|upstream| upstream.summary()).collect(),
        }
    }

    /// What this machine lacks for these grants to work, each with its fix. It starts nothing.
    pub fn obstacles(&self) -> Vec<String> {
        let roots = self.fs.iter().filter_map(Root::obstacle);
        roots.chain(self.mcp.iter().filter_map(|upstream| upstream.obstacle())).collect()
    }

    /// The longest that the config says an upstream may take.
    pub fn longest_wait(&self) -> Option<std::time::Duration> {
        self.mcp.iter().map(|upstream| upstream.timeout).max()
    }
}

/// A binding's grants, with the connections that the host keeps for it across traps.
pub struct Boundary {
    profile: Arc<Profile>,
    grants: Arc<Grants>,
    http: http::Clients,
    upstreams: mcp::Upstreams,
}

impl Boundary {
    pub fn new(profile: Arc<Profile>, grants: Arc<Grants>, on_change: OnToolsChanged) -> Arc<Self> {
        let upstreams = mcp::Upstreams::new(&profile.name, &grants.mcp, &grants.fs, &on_change);
        Arc::new(Self { profile, grants, http: http::Clients::default(), upstreams })
    }

    /// A boundary that nothing crosses.
    pub fn sealed(profile: Arc<Profile>) -> Arc<Self> {
        Self::new(profile, Arc::default(), Arc::new(|| ()))
    }

    /// Ends the upstream connections and their programs, in bounded time.
    pub async fn close(&self) {
        self.upstreams.close().await;
    }
}

/// One instance's view of the world.
pub struct Capabilities {
    table: ResourceTable,
    wasi: WasiCtx,
    wasi_http: WasiHttpCtx,
    binding: binding::Import,
    http: http::Sender,
    tcp: tcp::Gate,
    mcp: mcp::Import,
}

impl Capabilities {
    /// Fails, with the fix, when a root cannot be opened.
    pub fn new(boundary: &Arc<Boundary>) -> Result<Self, String> {
        let call = Arc::new(Call::new(&boundary.profile.name));
        let tcp = tcp::Gate::new(boundary.clone(), call.clone());

        let mut wasi = WasiCtx::builder();
        wasi.envs(&boundary.grants.env);
        fs::open(&boundary.grants.fs, &mut wasi)?;
        log::capture(&call, &mut wasi);
        tcp.guard(&mut wasi);

        Ok(Self {
            table: ResourceTable::new(),
            wasi: wasi.build(),
            wasi_http: WasiHttpCtx::new(),
            http: http::Sender { boundary: boundary.clone(), call: call.clone() },
            mcp: mcp::Import { boundary: boundary.clone(), call: call.clone() },
            binding: binding::Import { profile: boundary.profile.clone(), call },
            tcp,
        })
    }

    pub fn call(&self) -> &Arc<Call> {
        &self.binding.call
    }

    /// Links every import. Toolchains import what they never use, so denial comes at use.
    pub fn link<T>(linker: &mut Linker<T>) -> wasmtime::Result<()>
    where
        T: AsMut<Self> + WasiView + WasiHttpView + 'static,
    {
        wasmtime_wasi::p2::add_to_linker_async(linker)?;
        wasmtime_wasi_http::p2::add_only_http_to_linker_async(linker)?;
        wasmtime_wasi_config::add_to_linker(linker, |it| it.as_mut().binding.variables())?;
        contract::binding::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().binding)?;
        contract::mcp::add_to_linker::<_, HasSelf<_>>(linker, |it| &mut it.as_mut().mcp)?;
        tcp::replace_name_lookup(linker, |it| {
            let Self { tcp, wasi, table, .. } = it.as_mut();
            tcp.name_lookup(wasi, table)
        })
    }

    pub fn wasi(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }

    pub fn wasi_http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { ctx: &mut self.wasi_http, table: &mut self.table, hooks: &mut self.http }
    }
}
