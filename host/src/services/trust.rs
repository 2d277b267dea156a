//! Which configs the user has agreed to. A config can start programs, and one can be lying in any
//! folder that an MCP client starts Paddock from.

use std::path::PathBuf;
use std::{fs, io};

use super::settings::{Config, path_digest};
use crate::home::{Durability, Home, replace_file};

impl Config {
    /// Whether the user trusted this very text at this path.
    pub fn is_trusted(&self, home: &Home) -> bool {
        fs::read_to_string(self.trust_record(home)).is_ok_and(|digest| digest == self.digest)
    }

    /// Records that the user trusts this text at this path. Any edit ends that.
    pub fn trust(&self, home: &Home) -> io::Result<()> {
        replace_file(&self.trust_record(home), self.digest.as_bytes(), Durability::Synced)
    }

    fn trust_record(&self, home: &Home) -> PathBuf {
        home.data().join("trusted").join(path_digest(self.path()))
    }
}
