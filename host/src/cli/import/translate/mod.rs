//! Turns the text of a client's file into proposed bindings, touching nothing.

mod endpoint;
mod file;
mod names;
mod paths;
mod program;
#[cfg(all(test, unix))]
mod tests;
pub mod tokens;
mod variables;

use std::path::{Path, PathBuf};

use self::file::{Entry, File};
use self::variables::Variables;
use super::proposal::Proposal;
use crate::cli::entry::Shape;
use crate::text;

/// All that the translation learns from outside the text.
pub trait Machine {
    /// The project that the file belongs to, unless it is the user's own.
    fn workspace(&self) -> Option<&Path>;
    fn current_folder(&self) -> &Path;
    fn user_home(&self) -> Option<&Path>;
    fn variable(&self, name: &str) -> Option<String>;
    fn kind(&self, path: &Path) -> Option<Kind>;
    /// An absolute path, with links left as they are.
    fn which(&self, command: &str, search_path: Option<&str>, cwd: &Path) -> Option<PathBuf>;
    fn read(&self, path: &Path) -> Result<String, String>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
}

pub struct Translation {
    pub shape: Shape,
    /// Each server by the client's name for it, in the file's order.
    pub servers: Vec<(String, Result<Proposal, Omission>)>,
}

/// Why a server gets no binding.
#[derive(Debug, PartialEq)]
pub enum Omission {
    /// It needs none.
    Skipped(String),
    LeftOut(String),
}

impl From<String> for Omission {
    fn from(reason: String) -> Self {
        Self::LeftOut(reason)
    }
}

/// The error is for the file as a whole. Names are valid, and not yet unique.
pub fn translate(json: &str, machine: &dyn Machine) -> Result<Translation, String> {
    let file = File::parse(json)?;
    let servers = file.servers().map(|(name, entry)| {
        let variables = Variables::new(machine, &file);
        (name.clone(), propose(name, entry, &variables))
    });
    Ok(Translation { shape: file.shape, servers: servers.collect() })
}

fn propose(
    name: &str,
    entry: &serde_json::Value,
    variables: &Variables<'_>,
) -> Result<Proposal, Omission> {
    let entry = Entry::new(entry)?;
    if entry.is_disabled() {
        return Err(Omission::Skipped("it is disabled".into()));
    }
    let kind = entry.text(&["type", "transport", "transportType"])?.map(|it| it.to_lowercase());
    let (command, url) = (entry.text(&["command"])?, entry.text(&["url", "serverUrl"])?);
    let mut proposal = Proposal::new(names::binding(name));
    match (kind.as_deref(), command, url) {
        (Some("sse"), ..) => {
            return Err(Omission::LeftOut(
                "the `sse` transport is not supported; if the server also speaks streamable HTTP, \
                 often at /mcp, give that URL with the type `http`"
                    .into(),
            ));
        }
        (None | Some("stdio" | "local"), Some(command), _) => {
            program::propose(&command, &entry, variables, &mut proposal)?;
        }
        (None | Some("http" | "streamable-http" | "streamablehttp"), _, Some(url)) => {
            endpoint::propose(&url, &entry, variables, &mut proposal)?;
        }
        _ => {
            return Err(Omission::LeftOut(
                "it needs a `command` with the type `stdio`, or a `url` with the type `http`"
                    .into(),
            ));
        }
    }
    proposal.notes.extend(variables.notes());
    let unread = entry.unread();
    if !unread.is_empty() {
        proposal.notes.push(format!("not imported: {}", text::listed(unread)));
    }
    Ok(proposal)
}
