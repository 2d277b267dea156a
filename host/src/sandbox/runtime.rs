//! The engine, and the way from a source to code: cached if possible, and shared if equal.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::watch;
use wasmtime::component::{Component, Linker};
use wasmtime::{Config, Engine};

use super::code_cache::CodeCache;
use super::instance::State;
use super::ticker::Ticker;
use super::{Code, Source};
use crate::capabilities::Capabilities;
use crate::{os, task, text};

pub struct Runtime {
    linker: Linker<State>,
    ticker: Arc<Ticker>,
    cache: CodeCache,
    digest_notes: PathBuf,
    /// By digest. Each has its own lock, so that equal components wait for one compilation.
    loaded: Mutex<HashMap<String, Arc<Mutex<Weak<Code>>>>>,
    compiling: watch::Sender<Vec<String>>,
}

impl Runtime {
    pub fn new(cache: &Path) -> wasmtime::Result<Self> {
        let mut config = Config::new();
        config.epoch_interruption(true);
        // Callers are told a panic's text, so nothing reads a backtrace or its address map.
        config.wasm_backtrace_max_frames(None).generate_address_map(false);
        let engine = Engine::new(&config)?;

        let mut linker = Linker::new(&engine);
        Capabilities::link(&mut linker)?;
        Ok(Self {
            linker,
            ticker: Ticker::new(&engine),
            cache: CodeCache::new(&engine, cache.join("code")),
            digest_notes: cache.join("digests"),
            loaded: Mutex::default(),
            compiling: watch::Sender::default(),
        })
    }

    /// The sources being compiled.
    pub fn compiling(&self) -> watch::Receiver<Vec<String>> {
        self.compiling.subscribe()
    }

    /// The error names the source and the fix.
    pub async fn load(self: Arc<Self>, source: Source) -> Result<Arc<Code>, String> {
        task::blocking(move || {
            self.load_now(&source).map_err(|reason| format!("the component {source} {reason}"))
        })
        .await
    }

    fn load_now(&self, source: &Source) -> Result<Arc<Code>, String> {
        if let Some(digest) = source.known_digest(&self.digest_notes)
            && let Ok(code) = self.code(&digest, || Err(String::new()))
        {
            return Ok(code);
        }
        let wasm = source.fetch(&self.digest_notes)?;
        self.code(&wasm.digest, || self.compile(source, &wasm.bytes))
    }

    fn code(
        &self,
        digest: &str,
        compile: impl FnOnce() -> Result<Component, String>,
    ) -> Result<Arc<Code>, String> {
        let entry = self.loaded.lock().entry(digest.to_owned()).or_default().clone();
        let mut entry = entry.lock();
        if let Some(code) = entry.upgrade() {
            return Ok(code);
        }
        let component = match self.cache.get(digest) {
            Some(component) => component,
            None => compile().inspect(|component| self.cache.put(digest, component))?,
        };
        let code = Code::link(digest.to_owned(), &component, &self.linker, self.ticker.clone())?;
        let code = Arc::new(code);
        *entry = Arc::downgrade(&code);
        Ok(code)
    }

    fn compile(&self, source: &Source, wasm: &[u8]) -> Result<Component, String> {
        // In rayon's one shared pool, a small component would wait for a large one.
        let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| os::lower_thread_priority());
        let pool = pool.build().map_err(|error| format!("cannot be compiled: {error}"))?;

        let name = source.to_string();
        self.compiling.send_modify(|all| all.push(name.clone()));
        let compiled = pool.install(|| Component::new(self.linker.engine(), wasm));
        self.compiling.send_modify(|all| all.retain(|other| *other != name));
        compiled.map_err(|error| {
            let cause = text::clip(&error.root_cause().to_string(), 300);
            format!("is damaged or not valid ({cause}); build or copy it again")
        })
    }
}
