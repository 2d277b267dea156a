//! The engine, and the way from a source to code: cached if possible, and shared if equal.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, watch};
use wasmtime::component::Linker;

use super::code_cache::{CodeCache, Compiled};
use super::compiler::{self, Compiler};
use super::fetcher::{Fetcher, Wasm};
use super::instance::{Instance, State};
use super::pool::Pool;
use super::progress::{Loading, Step};
use super::ticker::Ticker;
use super::{Code, Fault, Source, plain};
use crate::capabilities::{Boundary, Capabilities, Limits};
use crate::home::Home;
use crate::task;

const MOST_COMPILATIONS: usize = 8;

pub struct Runtime {
    linker: Linker<State>,
    /// The same with every import, made when a component first needs it, since that delays start-up.
    whole_linker: OnceLock<Result<Linker<State>, String>>,
    ticker: Arc<Ticker>,
    cache: CodeCache,
    fetcher: Fetcher,
    compiler: Compiler,
    compilations: Semaphore,
    pool: OnceLock<Option<Pool>>,
    /// By digest. Each has its own lock, so that equal components wait for one compilation.
    loaded: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Weak<Code>>>>>,
}

impl Runtime {
    /// `extend` adds an embedding program's own interfaces.
    pub fn new(
        home: &Home,
        compiler: Compiler,
        extend: impl FnOnce(&mut Linker<State>) -> wasmtime::Result<()>,
    ) -> wasmtime::Result<Self> {
        let engine = compiler::engine()?;
        let mut linker = Linker::new(&engine);
        Capabilities::link(&mut linker)?;
        extend(&mut linker)?;
        Ok(Self {
            linker,
            ticker: Ticker::new(&engine),
            cache: CodeCache::new(&engine, home.code_cache()),
            fetcher: Fetcher::new(home),
            compiler,
            compilations: Semaphore::new(MOST_COMPILATIONS),
            whole_linker: OnceLock::new(),
            pool: OnceLock::new(),
            loaded: Mutex::default(),
        })
    }

    pub fn loading(&self) -> watch::Receiver<Vec<Loading>> {
        self.fetcher.loading.subscribe()
    }

    /// The error names the source and the fix.
    pub async fn load(
        self: &Arc<Self>,
        source: &Source,
        limits: &Limits,
    ) -> Result<Arc<Code>, String> {
        if let Some(digest) = self.fetcher.known_digest(source, limits.component)
            && let Ok(code) = self.code(digest, async { Err(String::new()) }).await
        {
            return Ok(code);
        }
        Ok(self.load_whole(source, limits).await?.1)
    }

    /// The same, with the very bytes that the code was made from.
    pub async fn load_whole(
        self: &Arc<Self>,
        source: &Source,
        limits: &Limits,
    ) -> Result<(Vec<u8>, Arc<Code>), String> {
        let load = async {
            let wasm = self.fetcher.fetch(source, limits.component).await?;
            let code = self.code(wasm.digest.clone(), self.compile(source, &wasm, limits)).await?;
            self.fetcher.pin(source, &wasm.digest).await?;
            Ok((wasm.bytes, code))
        };
        load.await.map_err(|reason: String| format!("the component {source} {reason}"))
    }

    /// An instance that will be dropped after one call.
    pub async fn brief_instance(
        self: &Arc<Self>,
        code: &Arc<Code>,
        boundary: &Arc<Boundary>,
    ) -> Result<Instance, Fault> {
        let link = || {
            let (this, digest) = (self.clone(), code.digest.clone());
            task::blocking(move || this.link_for_the_pool(digest))
        };
        match code.pooled.get_or_init(link).await {
            Some((pooled, places)) if let Ok(place) = places.clone().try_acquire_owned() => {
                Instance::in_place(pooled, boundary, Some(place)).await
            }
            _ => Instance::new(code, boundary).await,
        }
    }

    fn link_for_the_pool(&self, digest: String) -> Option<(Arc<Code>, Arc<Semaphore>)> {
        let make = || Pool::new().ok().inspect(|pool| self.ticker.add(pool.linker.engine()));
        let Pool { linker, places } = self.pool.get_or_init(make).as_ref()?;
        let compiled = self.cache.get(linker.engine(), &digest, &self.fetcher.digests)?;
        let code = Code::link(digest, compiled, linker, self.ticker.clone()).ok()?;
        Some((Arc::new(code), places.clone()))
    }

    /// `compile` is awaited only if the code is neither loaded nor cached.
    async fn code(
        self: &Arc<Self>,
        digest: String,
        compile: impl Future<Output = Result<Compiled, String>>,
    ) -> Result<Arc<Code>, String> {
        let entry = self.loaded.lock().entry(digest.clone()).or_default().clone();
        let mut entry = entry.lock().await;
        if let Some(code) = entry.upgrade() {
            return Ok(code);
        }
        let (this, key) = (self.clone(), digest.clone());
        let compiled = match task::blocking(move || {
            this.cache.get(this.linker.engine(), &key, &this.fetcher.digests)
        })
        .await
        {
            Some(compiled) => compiled,
            None => compile.await?,
        };
        let link =
            |linker| Code::link(digest.clone(), compiled.clone(), linker, self.ticker.clone());
        let code = Arc::new(link(&self.linker).or_else(|_| link(self.whole_linker()?))?);
        *entry = Arc::downgrade(&code);
        Ok(code)
    }

    fn whole_linker(&self) -> Result<&Linker<State>, String> {
        let make = || {
            let mut linker = self.linker.clone();
            let linked = Capabilities::link_the_rest(&mut linker);
            linked.map(|()| linker).map_err(|error| format!("cannot be linked: {error:#}"))
        };
        self.whole_linker.get_or_init(make).as_ref().map_err(Clone::clone)
    }

    async fn compile(
        self: &Arc<Self>,
        source: &Source,
        wasm: &Wasm,
        limits: &Limits,
    ) -> Result<Compiled, String> {
        let _turn = self.compilations.acquire().await;
        let (_step, bytes, digest) =
            (Step::begin(&self.fetcher.loading, source), wasm.bytes.clone(), wasm.digest.clone());
        let (docs, bytes) = task::blocking(|| (plain::docs_section(&bytes), bytes)).await;
        let compiled = self.compiler.run(self.linker.engine(), bytes, limits).await;

        let (this, compiled) = (self.clone(), compiled?);
        let kept = task::blocking(move || this.cache.put(&digest, &compiled, docs)).await;
        kept.map_err(|error| format!("was compiled to code that cannot be loaded: {error:#}"))
    }
}
