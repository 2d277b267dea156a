//! Where a component's bytes come from.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::config::Item;
use crate::registry::{Lock, Reference};
use crate::text;

macro_rules! embedded {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../../builtins/", $name, ".wasm")))),*]
    };
}

pub(super) static BUILTINS: &[(&str, &[u8])] = embedded![
    "chat", "contact", "jsonws", "mcp", "memory", "secrets", "services", "shell", "task", "wiki"
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An index into the built-ins.
    Builtin(usize),
    File(PathBuf),
    Registry(Box<(Reference, Pin)>),
}

/// Which version of a reference is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pin {
    /// The one in this lock, where the first load records it.
    Locked(Lock),
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Digest(String),
}

impl Source {
    pub fn read(item: &Item<'_>) -> Option<Self> {
        let typed = item.text()?;
        if Reference::is_meant(typed) {
            let pin = Pin::Locked(Lock::beside(item.file()));
            return item.parse().map(|reference| Self::Registry(Box::new((reference, pin))));
        }
        match Self::builtin(typed) {
            Some(builtin) => builtin.map_or_else(|reason| item.reject(reason), Some),
            None => item.path().map(Self::File),
        }
    }

    /// `None` unless the text is meant as a built-in.
    pub fn builtin(typed: &str) -> Option<Result<Self, String>> {
        let typed = typed.trim().to_lowercase();
        let name = typed.strip_prefix("builtin:")?.trim();
        Some(BUILTINS.iter().position(|it| it.0 == name).map(Self::Builtin).ok_or_else(|| {
            let builtins = (0..BUILTINS.len()).map(|it| Self::Builtin(it).to_string());
            format!("there is no such built-in; they are {}", text::listed(builtins))
        }))
    }

    /// The file whose contents decide which component this is.
    pub fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::File(path) => Some(path),
            Self::Registry(it) if let (_, Pin::Locked(lock)) = &**it => Some(&lock.path),
            _ => None,
        }
    }

    /// Who it is from, whichever version it is and wherever the config's `folder` has moved to.
    pub fn origin(&self, folder: &Path) -> String {
        match self {
            Self::Builtin(_) => self.to_string(),
            Self::File(path) => {
                Path::new(".").join(path.strip_prefix(folder).unwrap_or(path)).display().to_string()
            }
            Self::Registry(it) => it.0.without_version(),
        }
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn reference(&self) -> Option<&Reference> {
        match self {
            Self::Registry(it) => Some(&it.0),
            _ => None,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(index) => write!(out, "builtin:{}", BUILTINS[*index].0),
            Self::File(path) => path.display().fmt(out),
            Self::Registry(it) => it.0.fmt(out),
        }
    }
}
