//! Where a component's bytes come from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use crate::capabilities::Exceeded;
use crate::config::Item;
use crate::home::{Durability, replace_file};
use crate::{os, text};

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
    pub bytes: Cow<'static, [u8]>,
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
    pub(super) fn known_digest(&self, notes: &Path, largest: usize) -> Option<String> {
        match self {
            Self::Builtin(index) => Some(text::digest(BUILTINS[*index].1)),
            Self::File(path) => {
                let file = fs::metadata(path).ok().filter(|file| file.len() <= largest as u64)?;
                let stamp = os::file_stamp(&file)?;
                let note = fs::read_to_string(note_path(notes, path)).ok()?;
                let (noted_stamp, digest) = note.split_once(' ')?;
                (noted_stamp == stamp).then(|| digest.to_owned())
            }
        }
    }

    /// Reads the bytes, and notes their digest for `known_digest`.
    pub(super) fn fetch(&self, notes: &Path, largest: usize) -> Result<Wasm, String> {
        let path = match self {
            Self::Builtin(index) => return Wasm::new(BUILTINS[*index].1.into()),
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
        // Stamped before the read, so that a change during it outdates the note.
        let stamp = os::file_stamp(&file);
        let wasm = Wasm::new(fs::read(path).map_err(unreadable)?.into())?;
        if let Some(stamp) = stamp {
            let note = format!("{stamp} {}", wasm.digest);
            let _ = replace_file(&note_path(notes, path), note.as_bytes(), Durability::Unsynced);
        }
        Ok(wasm)
    }
}

fn note_path(notes: &Path, component: &Path) -> PathBuf {
    notes.join(text::digest(component.as_os_str().as_encoded_bytes()))
}

impl Wasm {
    fn new(bytes: Cow<'static, [u8]>) -> Result<Self, String> {
        match *bytes {
            [0, b'a', b's', b'm', _, _, 1, 0, ..] => {
                Ok(Self { digest: text::digest(&bytes), bytes })
            }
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
