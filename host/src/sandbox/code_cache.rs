//! Machine code on disk, by the digest of the component that it was compiled from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use wasmtime::Engine;
use wasmtime::component::Component;

use crate::home::{Durability, replace_file};

/// Past this the oldest files go, since every rebuild of a component leaves one behind.
const LARGEST_CACHE: u64 = 2 << 30;

pub struct CodeCache {
    engine: Engine,
    folder: PathBuf,
    /// Differs between wasmtime versions, settings and processors.
    variant: u64,
}

impl CodeCache {
    pub fn new(engine: &Engine, folder: PathBuf) -> Self {
        let mut hasher = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        Self { engine: engine.clone(), folder, variant: hasher.finish() }
    }

    fn path(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{digest}-{:016x}.cwasm", self.variant))
    }

    #[expect(unsafe_code, reason = "wasmtime cannot check machine code")]
    pub fn get(&self, digest: &str) -> Option<Component> {
        // SAFETY: no root may hold the owner-only folder, and its files come from `put`, which writes
        // wasmtime's own output to disk in full before naming it, and never changes one in place.
        unsafe { Component::deserialize_file(&self.engine, self.path(digest)) }.ok()
    }

    /// Keeps and loads what the compiler made. A cache that cannot be written costs only time.
    #[expect(unsafe_code, reason = "wasmtime cannot check machine code")]
    pub fn put(&self, digest: &str, compiled: &[u8]) -> wasmtime::Result<Component> {
        if let Err(error) = replace_file(&self.path(digest), compiled, Durability::Synced) {
            log::warn!("cannot keep compiled code in {}: {error}", self.folder.display());
        }
        self.prune();
        // SAFETY: these bytes are wasmtime's own output, from this process or its compiler child.
        // From the file if possible, whose pages all instances and processes can share.
        self.get(digest)
            .map_or_else(|| unsafe { Component::deserialize(&self.engine, compiled) }, Ok)
    }

    fn prune(&self) {
        let describe = |entry: fs::DirEntry| {
            let file = entry.metadata().ok()?;
            Some((file.modified().ok()?, file.len(), entry.path()))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(describe).collect();
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.into_iter().rev() {
            kept += size;
            if kept > LARGEST_CACHE {
                let _ = fs::remove_file(path);
            }
        }
    }
}
