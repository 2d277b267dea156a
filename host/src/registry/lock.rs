//! `paddock.lock`: the digest that each reference is pinned to.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Reference, sha256};
use crate::{config, home};

const VERSION: usize = 1;
const HEADING: &str = "# Pins each component. Commit it; `paddock update` changes it.";

pub type Pins = HashMap<Reference, String>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lock {
    pub path: PathBuf,
}

impl Lock {
    pub fn beside(config: &Path) -> Self {
        let is_toml = config.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let name = if is_toml { Path::with_extension } else { Path::with_added_extension };
        Self { path: name(config, "lock") }
    }

    /// A damaged file is an error, since starting afresh would unpin everything.
    pub fn read(&self) -> Result<Pins, String> {
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Pins::new()),
            read => read.map_err(|it| format!("cannot read {}: {it}", self.path.display()))?,
        };
        let pins = config::read(&text, &self.path, |top| {
            top.required("version", "1", |item| match item.count(usize::MAX)? {
                VERSION => Some(()),
                _ => item.reject("a later Paddock wrote this; upgrade"),
            });
            let mut seen = HashSet::new();
            let read = |typed: &str, item: &config::Item<'_>| match read_pin(typed, item)? {
                pin if seen.insert(pin.0.clone()) => Some(pin),
                _ => item.reject("this reference is pinned twice; keep one"),
            };
            top.or_default("components", |table| table.entries(read))
        });
        let fix = "Mend or restore the lock, or delete it to pin what each tag names now.";
        pins.map(Pins::from_iter).map_err(|error| format!("{error}\n{fix}"))
    }

    /// Other processes wait, so that none undoes another's change.
    pub fn change(&self, change: impl FnOnce(&mut Pins)) -> Result<(), String> {
        // Where a folder cannot be locked, the worst is a pin that has to be made again.
        let folder = self.path.parent().and_then(|folder| File::open(folder).ok());
        let _held = folder.filter(|folder| folder.lock().is_ok());
        let before = self.read()?;
        let mut pins = before.clone();
        change(&mut pins);
        if pins == before {
            return Ok(());
        }
        let line = |(reference, digest)| format!("\"{reference}\" = \"sha256:{digest}\"\n");
        let mut lines: Vec<_> = pins.iter().map(line).collect();
        lines.sort();
        let text = format!("{HEADING}\nversion = {VERSION}\n\n[components]\n{}", lines.concat());
        home::replace_users_file(&self.path, text.as_bytes())
            .map_err(|error| format!("cannot write {}: {error}", self.path.display()))
    }
}

fn read_pin(reference: &str, item: &config::Item<'_>) -> Option<(Reference, String)> {
    let reference = reference.parse().map_or_else(|reason| item.reject(reason), Some)?;
    match sha256(&item.text()?.trim().to_lowercase()) {
        Some(digest) => Some((reference, digest.to_owned())),
        None => item.reject("a digest is `sha256:` and 64 hexadecimal digits"),
    }
}
