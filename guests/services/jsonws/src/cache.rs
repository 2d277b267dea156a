//! Keeps the catalog in the store, so that one instance's reading of the document serves the rest.
//!
//! `v1/stamp` says what `v1/catalog` was made from. Neither is ever written without the other
//! being written or checked, and both can always be made again.

use std::time::{SystemTime, UNIX_EPOCH};

use paddock_sdk::binding::{self, LogLevel};
use paddock_sdk::store::{self, Batch};
use paddock_sdk::{Error, ErrorKind, Result, serde_json};

use crate::catalog::Catalog;
use crate::config::{Config, is_url};
use crate::openapi::Document;
use crate::{source, text};

const STAMP: &str = "v1/stamp";
const CATALOG: &str = "v1/catalog";
/// For how long a document is not downloaded again.
const FRESH_MS: u64 = 5 * 60 * 1000;

#[paddock_sdk::data]
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    /// A hash of the config and of this service's version.
    settings: u64,
    /// A hash of the document.
    document: u64,
    read_at_ms: u64,
}

#[derive(Default)]
pub struct Cached {
    stamp: Stamp,
    pub catalog: Catalog,
}

impl Cached {
    /// The catalog for a new instance.
    pub fn open(config: &Config) -> Result<Self> {
        let Some(stored) = Self::stored(settings(config)?)? else {
            return Self::read(config);
        };
        let age = now_ms().checked_sub(stored.stamp.read_at_ms);
        if is_url(&config.document) && age.is_some_and(|age| age < FRESH_MS) {
            return Ok(stored);
        }
        match source::read(config) {
            Ok(bytes) if text::hash(&bytes) == stored.stamp.document => Ok(stored.renewed(config)),
            Ok(bytes) => Self::parse(config, &bytes).inspect(|_| binding::methods_changed()),
            Err(error) if matches!(error.kind, ErrorKind::Unavailable | ErrorKind::TimedOut) => {
                binding::log(LogLevel::Warn, format!("{error}; using what was read before"));
                Ok(stored.renewed(config))
            }
            Err(error) => Err(error),
        }
    }

    /// Reads and parses the document, whatever is stored.
    pub fn read(config: &Config) -> Result<Self> {
        Self::parse(config, &source::read(config)?)
    }

    /// Takes up a later document that another instance has read.
    pub fn follow(&mut self) -> Result<()> {
        let own = self.stamp;
        // Before `initialize` there is no store.
        if own == Stamp::default() {
            return Ok(());
        }
        let is_later = |it: Stamp| it.document != own.document && it.read_at_ms >= own.read_at_ms;
        if stored_stamp(own.settings)?.is_some_and(is_later)
            && let Some(later) = Self::stored(own.settings)?
        {
            *self = later;
        }
        Ok(())
    }

    fn parse(config: &Config, bytes: &[u8]) -> Result<Self> {
        let stamp = Stamp {
            settings: settings(config)?,
            document: text::hash(bytes),
            read_at_ms: now_ms(),
        };
        let document =
            Document::parse(bytes).map_err(|why| Error::invalid(format!("`document` {why}")))?;
        let catalog = Catalog::new(&document, config)?;
        save(Batch::new().set(STAMP, &stamp).and_then(|it| it.set(CATALOG, &catalog)));
        Ok(Self { stamp, catalog })
    }

    /// What is stored, if it was made under these settings and can be read.
    fn stored(settings: u64) -> Result<Option<Self>> {
        let Some(stamp) = stored_stamp(settings)? else { return Ok(None) };
        let catalog = store::get_bytes(CATALOG)?.and_then(|it| serde_json::from_slice(&it).ok());
        // A host with another config may have written between the two reads.
        let is_whole = stored_stamp(settings)?.is_some_and(|it| it.document == stamp.document);
        Ok(catalog.filter(|_| is_whole).map(|catalog| Self { stamp, catalog }))
    }

    /// Puts off the next download.
    fn renewed(mut self, config: &Config) -> Self {
        if is_url(&config.document) {
            let unchanged = Batch::new().expect(STAMP, serde_json::to_vec(&self.stamp).ok());
            self.stamp.read_at_ms = now_ms();
            save(unchanged.set(STAMP, &self.stamp));
        }
        self
    }
}

fn stored_stamp(settings: u64) -> Result<Option<Stamp>> {
    let stamp = store::get_bytes(STAMP)?.and_then(|it| serde_json::from_slice::<Stamp>(&it).ok());
    Ok(stamp.filter(|stamp| stamp.settings == settings))
}

/// A full store costs time and nothing else.
fn save(batch: Result<Batch>) {
    if let Err(error) = batch.and_then(Batch::commit) {
        binding::log(LogLevel::Warn, format!("each instance will read the document: {error}"));
    }
}

fn settings(config: &Config) -> Result<u64> {
    Ok(text::hash(&serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), config))?))
}

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
