//! The programs that a binding may start, and where it may start them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::capabilities::secrets::Text;
use crate::capabilities::{Program, Root, Tenant};
use crate::config::Item;

pub struct Grant {
    /// Each under its spelling in the config.
    pub programs: Vec<(String, Program)>,
    /// Of all that says what the programs get.
    digest: String,
}

/// The programs that a binding may start.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProcessSummary {
    /// As the config spells them.
    pub programs: Vec<String>,
    /// Whether they are confined.
    pub confined: bool,
    /// What they may read besides the binding's roots and the system's folders.
    pub read: Vec<String>,
    /// What the operator should know is outside the boundary.
    pub cautions: Vec<String>,
}

impl Grant {
    pub fn read(item: &Item<'_>) -> Option<Self> {
        let programs = item.table(|table| {
            // A guest chooses what its program does, so a secret given to that is the guest's.
            let terms = Program::read_terms(table, |value| value.string().map(Text::Plain));
            table.required("programs", r#"["git"]"#, |list| {
                list.list(|command| Some((command.string()?, terms.for_command(command)?)))
            })
        });
        Some(Self { programs: programs??, digest: item.digest_without(&["programs"]) })
    }

    pub fn program(&self, name: &str) -> Option<&Program> {
        self.programs.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.programs.iter().map(|it| &it.0)
    }

    pub fn has_terms_of(&self, other: &Self) -> bool {
        self.digest == other.digest
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.has_terms_of(other) && other.names().all(|name| self.program(name).is_some())
    }

    pub fn obstacles<'a>(&'a self, tenant: &'a Tenant) -> impl Iterator<Item = String> {
        self.programs.iter().filter_map(|it| Some(format!("process: {}", it.1.obstacle(tenant)?)))
    }

    pub fn summary(&self) -> ProcessSummary {
        let mut read: Vec<_> = self.programs.iter().flat_map(|it| it.1.shown_paths()).collect();
        read.sort();
        read.dedup();
        let first = self.programs.first().map(|it| &it.1);
        ProcessSummary {
            programs: self.names().cloned().collect(),
            confined: first.is_none_or(|it| it.confine),
            cautions: first.iter().flat_map(|it| it.cautions()).map(Into::into).collect(),
            read,
        }
    }
}

pub enum Stray {
    Outside,
    NotAFolder,
}

/// The folder that a guest's path, or the host's own, names in a root.
pub fn folder_in(roots: &[Root], typed: &Path) -> Result<PathBuf, Stray> {
    let by_guest =
        roots.iter().filter(|it| typed.starts_with(&it.guest)).max_by_key(|it| it.guest.len());
    let path = match (by_guest, roots.first()) {
        (Some(root), _) => root.host.join(typed.strip_prefix(&root.guest).unwrap_or(typed)),
        // An absolute path stays as it is.
        (None, Some(first)) => first.host.join(typed),
        (None, None) => return Err(Stray::Outside),
    };
    // The answer must not tell whether something outside exists.
    let (found, real) = path
        .ancestors()
        .find_map(|it| Some((it, it.canonicalize().ok()?)))
        .ok_or(Stray::Outside)?;
    let is_inside = |path: &Path| {
        roots.iter().any(|it| it.host.canonicalize().is_ok_and(|root| path.starts_with(root)))
    };
    let stays = |step: &Path| step.canonicalize().is_ok_and(|it| is_inside(&it));
    let leaves = found.ancestors().any(|it| it.ends_with("..") && !it.parent().is_some_and(stays));
    match is_inside(&real) && !leaves {
        true if found == path && real.is_dir() => Ok(real),
        true => Err(Stray::NotAFolder),
        false => Err(Stray::Outside),
    }
}
