//! The config that the import adds to.

use std::path::Path;

use anyhow::Result;

use super::Server;
use super::proposal::{Proposal, quoted};
use crate::cli::draft::Draft;
use crate::{Config, ConfigError, Home};

pub struct Target {
    pub draft: Draft,
    bindings: toml::Table,
    /// The client's file.
    source: String,
}

impl Target {
    pub fn open(named: Option<&Path>, source: &Path, home: &Home) -> Result<Self> {
        let draft = Draft::open(named, home)?;
        let bindings = draft.text.parse::<toml::Table>()?.remove("bindings");
        Ok(Self {
            bindings: bindings.and_then(|it| it.try_into().ok()).unwrap_or_default(),
            source: source.canonicalize().as_deref().unwrap_or(source).display().to_string(),
            draft,
        })
    }

    /// The names and keys that a new binding must differ from.
    pub fn taken_names(&self) -> impl Iterator<Item = &str> {
        let keys = self.bindings.values().filter_map(|it| it.get("key")?.as_str());
        self.bindings.keys().map(String::as_str).chain(keys)
    }

    /// On the header's own line, so that it goes when the binding does.
    fn mark(&self, server: &str) -> String {
        format!("# imported: {} in {}", quoted(server), quoted(&self.source))
    }

    /// The binding that an earlier import made of this server, however it was edited since.
    pub fn marked(&self, server: &str) -> Option<&str> {
        let mark = self.mark(server);
        self.draft.text.lines().find_map(|line| {
            line.trim().strip_suffix(&mark)?.trim().strip_prefix("[bindings.")?.strip_suffix(']')
        })
    }

    /// A binding that has the very same server, perhaps from another client's file.
    pub fn twin(&self, proposal: &Proposal) -> Option<&str> {
        let wanted =
            proposal.server().map(|(key, toml)| (key, toml.and_then(|it| it.parse().ok())));
        let is_twin = |binding: &toml::Value| {
            let server = binding.get("mcp")?.get("server")?;
            let is_bridge = binding.get("component")?.as_str() == Some("builtin:mcp");
            Some(is_bridge && wanted.iter().all(|(key, value)| server.get(key) == value.as_ref()))
        };
        self.bindings.iter().find(|it| is_twin(it.1) == Some(true)).map(|it| it.0.as_str())
    }

    fn tables(&self, servers: &[Server]) -> String {
        servers.iter().map(|it| format!("\n{}", it.proposal.toml(&self.mark(&it.name)))).collect()
    }

    /// The config as it would be.
    pub fn with(&self, servers: &[Server]) -> Result<Config, ConfigError> {
        self.draft.with(&self.tables(servers))
    }

    pub fn write(&self, servers: &[Server]) -> Result<Config> {
        self.draft.write(&self.tables(servers))
    }
}
