//! Machine code on disk, by the digest of the component that it was compiled from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use wasmtime::Engine;
use wasmtime::component::Component;

use super::digests::Digests;
use crate::home::{Durability, replace_file};
use crate::text;

/// Past this the oldest files go, since every rebuild of a component leaves one behind.
const LARGEST_CACHE: u64 = 2 << 30;

#[derive(Clone)]
pub struct Compiled {
    pub component: Component,
    /// The component's doc comments, which machine code does not keep.
    pub docs: String,
}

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

    /// wasmtime would run damaged code, so a file must match the digest that was written beside it.
    pub fn get(&self, engine: &Engine, digest: &str, digests: &Digests) -> Option<Compiled> {
        let path = self.path(digest);
        let beside = fs::read_to_string(path.with_extension("sha256")).ok()?;
        let (written, docs) = beside.split_once('\n')?;
        let found = digests.noted(&path).or_else(|| Some(digests.read(&path).ok()?.1))?;
        let component = (found == written).then(|| Self::map(engine, &path))??;
        Some(Compiled { component, docs: docs.to_owned() })
    }

    #[expect(unsafe_code, reason = "wasmtime cannot check machine code")]
    fn map(engine: &Engine, path: &Path) -> Option<Component> {
        // SAFETY: no root may hold the owner-only folder. Its files come from `put`, which writes
        // wasmtime's own output in full before naming it, and never changes one in place.
        unsafe { Component::deserialize_file(engine, path) }.ok()
    }

    /// Keeps and loads what the compiler made. A cache that cannot be written costs only time.
    #[expect(unsafe_code, reason = "wasmtime cannot check machine code")]
    pub fn put(&self, digest: &str, compiled: &[u8], docs: String) -> wasmtime::Result<Compiled> {
        let path = self.path(digest);
        let seal = |()| {
            replace_file(
                &path.with_extension("sha256"),
                format!("{}\n{docs}", text::digest(compiled)).as_bytes(),
                Durability::Unsynced,
            )
        };
        let written = replace_file(&path, compiled, Durability::Synced).and_then(seal);
        if let Err(error) = &written {
            log::warn!("cannot keep compiled code in {}: {error}", self.folder.display());
        }
        self.prune();
        // From the file if possible, whose pages all instances and processes can share.
        let mapped = written.ok().and_then(|()| Self::map(&self.engine, &path));
        // SAFETY: these bytes are wasmtime's own output, from this process or its compiler child.
        let load = || unsafe { Component::deserialize(&self.engine, compiled) };
        Ok(Compiled { component: mapped.map_or_else(load, Ok)?, docs })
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
