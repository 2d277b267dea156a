//! The engine, and the way from a source to code: cached if possible, and shared if equal.

use std::collections::HashMap;

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, watch};
use wasmtime::component::Linker;

use super::code_cache::{CodeCache, Compiled};
use super::compiler::{self, Compiler};
use super::digests::Digests;
use super::instance::State;
use super::source::Wasm;
use super::ticker::Ticker;
use super::{Code, Source, plain};
use crate::capabilities::{Capabilities, Limits};
use crate::home::Home;
use crate::task;

const MOST_COMPILATIONS: usize = 8;

pub struct Runtime {
    linker: Linker<State>,
    ticker: Arc<Ticker>,
    cache: CodeCache,
    digests: Digests,
    compiler: Compiler,
    compilations: Semaphore,
    /// By digest. Each has its own lock, so that equal components wait for one compilation.
    loaded: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Weak<Code>>>>>,
    compiling: watch::Sender<Vec<String>>,
}

impl Runtime {
    pub fn new(home: &Home, compiler: Compiler) -> wasmtime::Result<Self> {
        let engine = compiler::engine()?;
        let mut linker = Linker::new(&engine);
        Capabilities::link(&mut linker)?;
        Ok(Self {
            linker,
            ticker: Ticker::new(&engine),
            cache: CodeCache::new(&engine, home.code_cache()),
            digests: Digests { folder: home.cache().join("digests") },
            compiler,
            compilations: Semaphore::new(MOST_COMPILATIONS),
            loaded: Mutex::default(),
            compiling: watch::Sender::default(),
        })
    }

    /// The sources being compiled.
    pub fn compiling(&self) -> watch::Receiver<Vec<String>> {
        self.compiling.subscribe()
    }

    /// The error names the source and the fix.
    pub async fn load(
        self: &Arc<Self>,
        source: &Source,
        limits: &Limits,
    ) -> Result<Arc<Code>, String> {
        self.find(source, limits).await.map_err(|reason| format!("the component {source} {reason}"))
    }

    async fn find(self: &Arc<Self>, source: &Source, limits: &Limits) -> Result<Arc<Code>, String> {
        if let Some(digest) = source.known_digest(&self.digests, limits.component)
            && let Ok(code) = self.code(digest, async { Err(String::new()) }).await
        {
            return Ok(code);
        }
        let (this, file, largest) = (self.clone(), source.clone(), limits.component);
        let wasm = task::blocking(move || file.fetch(&this.digests, largest)).await?;
        self.code(wasm.digest.clone(), self.compile(source, wasm, limits)).await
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
        let compiled = match task::blocking(move || this.cache.get(&key, &this.digests)).await {
            Some(compiled) => compiled,
            None => compile.await?,
        };
        let code = Arc::new(Code::link(digest, compiled, &self.linker, self.ticker.clone())?);
        *entry = Arc::downgrade(&code);
        Ok(code)
    }

    async fn compile(
        self: &Arc<Self>,
        source: &Source,
        wasm: Wasm,
        limits: &Limits,
    ) -> Result<Compiled, String> {
        let _turn = self.compilations.acquire().await;
        let (docs, wasm) = task::blocking(|| (plain::docs_section(&wasm.bytes), wasm)).await;
        let name = source.to_string();
        self.compiling.send_modify(|all| all.push(name.clone()));
        let compiled = self.compiler.run(self.linker.engine(), wasm.bytes, limits).await;
        self.compiling.send_modify(|all| all.retain(|other| *other != name));

        let (this, compiled) = (self.clone(), compiled?);
        let kept = task::blocking(move || this.cache.put(&wasm.digest, &compiled, docs)).await;
        kept.map_err(|error| format!("was compiled to code that cannot be loaded: {error:#}"))
    }
}
