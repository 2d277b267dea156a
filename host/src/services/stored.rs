//! What Paddock stores for a config: the user's trust in it, its secrets, tokens, audit trail and
//! bindings' data.

use std::path::PathBuf;
use std::{fs, io};

use super::settings::{Config, Settings, path_digest};
use super::tokens::Tokens;
use crate::capabilities::SecretStore;
use crate::home::{Durability, Home, replace_file};
use crate::storage::Database;

impl Config {
    /// Whether the user trusted this very text at this path. A config can start programs, and one
    /// can be lying in any folder that an MCP client starts Paddock from.
    pub fn is_trusted(&self, home: &Home) -> bool {
        fs::read_to_string(self.trust_record(home)).is_ok_and(|digest| digest == self.digest)
    }

    /// Records that the user trusts this text at this path. Any edit ends that.
    pub fn trust(&self, home: &Home) -> io::Result<()> {
        replace_file(&self.trust_record(home), self.digest.as_bytes(), Durability::Synced)
    }

    /// The secrets stored for this config.
    pub fn secrets(&self, home: &Home) -> SecretStore {
        SecretStore::new(self.data(home).join("secrets"), self.reserved_secrets.clone())
    }

    pub(crate) fn tokens(&self, home: &Home) -> Tokens {
        Tokens::new(self.data(home).join("tokens"))
    }

    pub(crate) fn database(&self, home: &Home, binding: &Settings) -> Database {
        let source = binding.source.origin(self.path().parent().unwrap_or(self.path()));
        Database::new(&self.data(home), &binding.profile.key, source, binding.limits.store)
    }

    /// All that are on disk, each with the name of its binding if it still has one.
    #[cfg(feature = "cli")]
    pub(crate) fn databases(&self, home: &Home) -> Vec<(Option<&str>, Database)> {
        let data = self.data(home);
        let folders = fs::read_dir(Database::all_in(&data)).into_iter().flatten().flatten();
        let mut keys: Vec<_> = folders.filter_map(|it| it.file_name().into_string().ok()).collect();
        keys.sort();
        let bound: std::collections::HashMap<_, _> =
            self.bindings.iter().map(|it| (&it.profile.key, it.name())).collect();
        keys.iter()
            .map(|key| (bound.get(key).copied(), Database::new(&data, key, String::new(), 0)))
            .collect()
    }

    /// The last calls and denials that are recorded for this config, or for one of its bindings,
    /// oldest first.
    pub fn audit_trail(
        &self,
        home: &Home,
        binding: Option<&str>,
        last: usize,
    ) -> io::Result<Vec<serde_json::Value>> {
        super::audit::read(&self.data(home), binding, last)
    }

    pub(super) fn data(&self, home: &Home) -> PathBuf {
        home.data().join("configs").join(&self.id)
    }

    pub(super) fn trust_record(&self, home: &Home) -> PathBuf {
        home.data().join("trusted").join(path_digest(self.path()))
    }
}
