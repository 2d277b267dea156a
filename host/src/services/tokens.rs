//! Bearer tokens on disk: the operator's as it is, and each named client's only as a hash.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::clients::OPERATOR;
use crate::home::{self, Durability};
use crate::{os, text};

const PREFIX: &str = "paddock.";

pub struct Tokens {
    pub(super) folder: PathBuf,
    read: Mutex<HashMap<String, Read>>,
}

/// A token's file is kept open, since one look at that shows if it was replaced, removed or edited.
struct Read {
    file: File,
    stamp: String,
    digest: String,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
impl Tokens {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, read: Mutex::default() }
    }

    fn path(&self, client: &str) -> PathBuf {
        self.folder.join(client.to_lowercase())
    }

    /// It names its client, so that checking one reads one file.
    fn generate(client: &str) -> String {
        let [a, b] = [(); 2].map(|()| uuid::Uuid::new_v4().simple());
        format!("{PREFIX}{client}.{a}{b}")
    }

    /// The operator's, made on first use.
    pub fn operator(&self) -> io::Result<String> {
        let path = self.path(OPERATOR);
        match home::create_file(&path, Self::generate(OPERATOR).as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(fs::read_to_string(path)?.trim().to_owned()),
        }
    }

    /// Makes a client's token, in place of any other.
    pub fn issue(&self, client: &str) -> io::Result<String> {
        let token = Self::generate(client);
        let stored = if client == OPERATOR { token.clone() } else { text::digest(&token) };
        home::replace_file(&self.path(client), stored.as_bytes(), Durability::Synced)?;
        Ok(token)
    }

    /// Whether there was one.
    pub fn revoke(&self, client: &str) -> io::Result<bool> {
        match fs::remove_file(self.path(client)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true),
        }
    }

    /// The digest of a client's token, if it has one.
    pub fn digest(&self, client: &str) -> Option<String> {
        let read = &mut *self.read.lock();
        let is_current =
            |it: &&Read| it.file.metadata().is_ok_and(|file| os::file_mark(&file) == it.stamp);
        if let Some(known) = read.get(client).filter(is_current) {
            return Some(known.digest.clone());
        }
        read.remove(client);
        let file = File::open(self.path(client)).ok()?;
        let (stamp, stored) =
            (os::file_stamp(&file.metadata().ok()?), io::read_to_string(&file).ok()?);
        let digest =
            if client == OPERATOR { text::digest(stored.trim()) } else { stored.trim().into() };
        read.extend(
            stamp.map(|stamp| (client.into(), Read { file, stamp, digest: digest.clone() })),
        );
        Some(digest)
    }

    /// Whose token this says it is.
    pub fn claimant(token: &str) -> Option<&str> {
        Some(token.strip_prefix(PREFIX)?.split_once('.')?.0)
    }
}
