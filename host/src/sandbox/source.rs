//! Where a component's bytes come from.

use std::path::PathBuf;
use std::{fmt, fs, io};

use super::digests::Digests;
use crate::capabilities::Exceeded;
use crate::config::Item;
use crate::text;

const BUILTINS: [(&str, &[u8]); 3] = [
    ("mcp", include_bytes!("../../builtins/mcp.wasm")),
    ("secrets", include_bytes!("../../builtins/secrets.wasm")),
    ("wiki", include_bytes!("../../builtins/wiki.wasm")),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An index into the built-ins.
    Builtin(usize),
    File(PathBuf),
}

/// A component's bytes, and their SHA-256.
pub struct Wasm {
    pub bytes: Vec<u8>,
    pub digest: String,
}

impl Source {
    pub fn read(item: &Item<'_>) -> Option<Self> {
        let typed = item.text()?.trim().to_lowercase();
        if typed.contains("://") {
            return item.reject("give the path of a .wasm file, or `builtin:NAME`");
        }
        let Some(name) = typed.strip_prefix("builtin:") else { return item.path().map(Self::File) };
        BUILTINS.iter().position(|it| it.0 == name.trim()).map(Self::Builtin).or_else(|| {
            let builtins =
                text::listed((0..BUILTINS.len()).map(|it| Self::Builtin(it).to_string()));
            item.reject(format!("there is no such built-in; they are {builtins}"))
        })
    }

    /// The digest, where it can be had without hashing a file of many megabytes.
    pub(super) fn known_digest(&self, digests: &Digests, largest: usize) -> Option<String> {
        match self {
            Self::Builtin(index) => Some(text::digest(BUILTINS[*index].1)),
            Self::File(path) => {
                fs::metadata(path).ok().filter(|file| file.len() <= largest as u64)?;
                digests.noted(path)
            }
        }
    }

    pub(super) fn fetch(&self, digests: &Digests, largest: usize) -> Result<Wasm, String> {
        let path = match self {
            Self::Builtin(index) => {
                return Wasm::new(BUILTINS[*index].1.into(), text::digest(BUILTINS[*index].1));
            }
            Self::File(path) => path,
        };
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
        let (bytes, digest) = digests.read(path).map_err(unreadable)?;
        Wasm::new(bytes, digest)
    }
}

impl Wasm {
    fn new(bytes: Vec<u8>, digest: String) -> Result<Self, String> {
        match *bytes {
            [0, b'a', b's', b'm', _, _, 1, 0, ..] => Ok(Self { digest, bytes }),
            [0, b'a', b's', b'm', _, _, 0, 0, ..] => {
                Err("is a core module, not a component; build \
                it for wasm32-wasip2, or wrap it with `wasm-tools component new`"
                    .into())
            }
            _ => Err("is not WebAssembly; `component` names a built .wasm component".into()),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(index) => write!(out, "builtin:{}", BUILTINS[*index].0),
            Self::File(path) => path.display().fmt(out),
        }
    }
}
