//! Gets a component's bytes from its source. Each error continues the sentence "the component …".

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use tokio::sync::watch;

use super::digests::Digests;
use super::progress::{Loading, Step};
use super::source::{BUILTINS, Pin, Source};
use crate::capabilities::Exceeded;
use crate::home::Home;
use crate::registry::{self, Downloads, Reference};
use crate::{task, text};

/// A component's bytes, and their SHA-256.
pub struct Wasm {
    pub bytes: Vec<u8>,
    pub digest: String,
}

pub struct Fetcher {
    pub digests: Arc<Digests>,
    pub loading: watch::Sender<Vec<Loading>>,
    downloads: Downloads,
}

impl Fetcher {
    pub fn new(home: &Home) -> Self {
        Self {
            digests: Arc::new(Digests { folder: home.cache().join("digests") }),
            loading: watch::Sender::default(),
            downloads: Downloads::new(home),
        }
    }

    /// The digest, where it can be had without the network or hashing a file of many megabytes.
    pub fn known_digest(&self, source: &Source, largest: usize) -> Option<String> {
        match source {
            Source::Builtin(index) => Some(text::digest(BUILTINS[*index].1)),
            Source::File(path) => {
                fs::metadata(path).ok().filter(|file| file.len() <= largest as u64)?;
                self.digests.noted(path)
            }
            Source::Registry(it) => pinned(&it.0, &it.1).ok()?,
        }
    }

    pub async fn fetch(&self, source: &Source, largest: usize) -> Result<Wasm, String> {
        let (bytes, digest) = match source {
            Source::Builtin(index) => (BUILTINS[*index].1.into(), text::digest(BUILTINS[*index].1)),
            Source::File(path) => {
                let (digests, path) = (self.digests.clone(), path.clone());
                task::blocking(move || read(&path, &digests, largest)).await?
            }
            Source::Registry(it) => (self.download(&it.0, &it.1, largest).await)
                .map_err(|reason| format!("cannot be fetched: {reason}"))?,
        };
        match *bytes {
            [0, b'a', b's', b'm', _, _, 1, 0, ..] => Ok(Wasm { digest, bytes }),
            [0, b'a', b's', b'm', _, _, 0, 0, ..] => Err("is a core module, not a component; \
                build it for wasm32-wasip2, or wrap it with `wasm-tools component new`"
                .into()),
            _ => Err("is not WebAssembly; `component` names a built .wasm component".into()),
        }
    }

    async fn download(
        &self,
        reference: &Reference,
        pin: &Pin,
        largest: usize,
    ) -> Result<(Vec<u8>, String), String> {
        let step = Step::begin(&self.loading, reference);
        step.downloaded(0, None);
        let digest = match pinned(reference, pin)? {
            Some(digest) => digest,
            None => registry::resolve(reference).await?,
        };
        let progress = |bytes, total| step.downloaded(bytes, total);
        Ok((self.downloads.get(reference, &digest, largest, progress).await?, digest))
    }

    /// Records the digest of a reference that has none yet, so that its tag is not asked again.
    pub async fn pin(&self, source: &Source, digest: &str) -> Result<(), String> {
        let Source::Registry(it) = source.clone() else { return Ok(()) };
        let ((reference, Pin::Locked(lock)), digest) = (*it, digest.to_owned()) else {
            return Ok(());
        };
        let pin = move || lock.change(|pins| _ = pins.entry(reference).or_insert(digest));
        task::blocking(pin).await.map_err(|reason| format!("cannot be pinned: {reason}"))
    }
}

fn pinned(reference: &Reference, pin: &Pin) -> Result<Option<String>, String> {
    match pin {
        Pin::Digest(digest) => Ok(Some(digest.clone())),
        Pin::Locked(lock) => Ok(lock.read()?.remove(reference)),
    }
}

fn read(path: &Path, digests: &Digests, largest: usize) -> Result<(Vec<u8>, String), String> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "does not exist; build it, or correct `component`".into(),
        _ => format!("cannot be read: {error}"),
    };
    let file = fs::metadata(path).map_err(unreadable)?;
    if !file.is_file() {
        return Err("is not a file; `component` names a .wasm file".into());
    }
    Exceeded::check_size("component", file.len().try_into().unwrap_or(usize::MAX), largest)
        .map_err(|exceeded| format!("is too large: {exceeded}"))?;
    digests.read(path).map_err(unreadable)
}
