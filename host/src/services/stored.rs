//! What Paddock stores for a config: the user's trust in it, its secrets and its audit trail.

use std::path::PathBuf;
use std::{fs, io};

use super::settings::{Config, path_digest};
use crate::capabilities::SecretStore;
use crate::home::{Durability, Home, replace_file};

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

    /// Every call and denial that is still recorded for this config, oldest first.
    pub fn audit_trail(
        &self,
        home: &Home,
    ) -> io::Result<impl Iterator<Item = serde_json::Value> + use<>> {
        super::audit::read(&self.data(home))
    }

    pub(super) fn data(&self, home: &Home) -> PathBuf {
        home.data().join("configs").join(&self.id)
    }

    fn trust_record(&self, home: &Home) -> PathBuf {
        home.data().join("trusted").join(path_digest(self.path()))
    }
}
