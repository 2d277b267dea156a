//! One binding's file: opened on first use, and read and changed only in transactions.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior};
use serde::Serialize;

use super::StoreError;
use super::schema::{self, MIGRATIONS};
use crate::os;

const FILE: &str = "store.db";
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Database {
    /// For all that the host keeps on the binding's behalf. It may not exist yet.
    pub folder: PathBuf,
    /// Of the component that is using it.
    pub source: String,
    quota: usize,
    /// Apart, so that no read waits for a write that is waiting for another process.
    reader: Mutex<Option<Connection>>,
    writer: Mutex<Option<Connection>>,
}

#[derive(Default, Serialize)]
pub struct Summary {
    /// Of the component that it belongs to.
    pub source: String,
    pub entries: i64,
    pub timers: i64,
    pub bytes: i64,
}

impl Summary {
    pub(super) fn read(connection: &Connection) -> Result<Self, StoreError> {
        schema::check_version(connection, MIGRATIONS)?;
        let mut query =
            connection.prepare_cached("SELECT source, entries, timers, bytes FROM summary")?;
        Ok(query.query_row([], |row| {
            Ok(Self {
                source: row.get(0)?,
                entries: row.get(1)?,
                timers: row.get(2)?,
                bytes: row.get(3)?,
            })
        })?)
    }

    pub fn is_empty(&self) -> bool {
        self.entries + self.timers == 0
    }

    fn unless_foreign(self, source: &str) -> Result<Self, StoreError> {
        if self.source == source || self.is_empty() {
            Ok(self)
        } else {
            Err(StoreError::Foreign(self.source))
        }
    }
}

impl Database {
    /// `data` is the config's folder. Nothing is opened or made yet.
    pub fn new(data: &Path, key: &str, source: String, quota: usize) -> Self {
        let (reader, writer) = Default::default();
        Self { folder: Self::all_in(data).join(key), source, quota, reader, writer }
    }

    /// Holds a folder for each key.
    pub fn all_in(data: &Path) -> PathBuf {
        data.join("bindings")
    }

    /// Holds the homes of the programs that its components start.
    pub fn homes(&self) -> PathBuf {
        self.folder.join("homes")
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(FILE)
    }

    /// Whoever it belongs to.
    pub fn summary(&self) -> Result<Summary, StoreError> {
        self.snapshot(Summary::read)
    }

    /// Fails as its component's next use of it would.
    pub fn check(&self) -> Result<(), StoreError> {
        self.read(|_| Ok(()))
    }

    pub(super) fn read<T: Default>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.snapshot(|connection| self.as_owner(connection, work))
    }

    /// The same, if it can start at once.
    pub(super) fn read_now<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Option<Result<T, StoreError>> {
        let mut reader = self.reader.try_lock()?;
        let moment = reader.as_mut()?.transaction().ok()?;
        Some(self.as_owner(&moment, work))
    }

    fn as_owner<T>(
        &self,
        connection: &Connection,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        Summary::read(connection)?.unless_foreign(&self.source)?;
        work(connection)
    }

    /// The change is on disk when this returns.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.transaction(|connection| {
            let before = Summary::read(connection)?.unless_foreign(&self.source)?;
            if before.source != self.source {
                self.claim(connection)?;
            }
            let value = work(connection)?;
            self.check_quota(connection, before.bytes).map(|()| value)
        })
    }

    pub(super) fn claim(&self, connection: &Connection) -> Result<(), StoreError> {
        Ok(connection.execute("UPDATE summary SET source = ?", [&self.source]).map(drop)?)
    }

    /// One that is over a quota which was lowered can still shrink.
    pub(super) fn check_quota(
        &self,
        connection: &Connection,
        before: i64,
    ) -> Result<(), StoreError> {
        let bytes = Summary::read(connection)?.bytes;
        if bytes > before && bytes as u64 > self.quota as u64 {
            Err(StoreError::OverQuota)
        } else {
            Ok(())
        }
    }

    /// Reading makes no file.
    pub(super) fn snapshot<T: Default>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let connection = &mut *self.reader.lock();
        if connection.is_none() && !self.file().try_exists()? {
            return Ok(T::default());
        }
        work(&*self.open(connection)?.transaction()?)
    }

    pub(super) fn transaction<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.connected(|connection| {
            let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(&change)?;
            Ok(change.commit().map(|()| value)?)
        })
    }

    pub(super) fn connected<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let asked = Instant::now();
        let mut writer = self.writer.try_lock_for(PATIENCE).ok_or(StoreError::Busy)?;
        let writer = self.open(&mut writer)?;
        writer.busy_timeout(PATIENCE.saturating_sub(asked.elapsed()))?;
        work(writer)
    }

    /// Empties a file however damaged it is, in a way that other processes notice. It is first
    /// copied to `kept`.
    #[cfg(feature = "cli")]
    pub fn reset(&self, kept: Option<&Path>) -> Result<(), StoreError> {
        drop((self.reader.lock().take(), self.writer.lock().take()));
        // Only now, since closing the file lets go of every lock that this process has on it.
        kept.map(|place| std::fs::copy(self.file(), place)).transpose()?;
        let raw = Connection::open(self.file())?;
        raw.busy_timeout(PATIENCE)?;
        // SQLite keeps a log that it has seen, and asks for this so that it has.
        let _ = raw.prepare("SELECT 1 FROM sqlite_schema");
        raw.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        raw.execute_batch("VACUUM")?;
        drop(raw);
        self.connected(|_| Ok(()))
    }

    fn open<'a>(
        &self,
        place: &'a mut Option<Connection>,
    ) -> Result<&'a mut Connection, StoreError> {
        if let Some(connection) = place {
            return Ok(connection);
        }
        os::create_private_folder(&self.folder)?;
        // SQLite does not wait for another process that is turning its log on.
        let opening = File::open(&self.folder).and_then(|it| it.lock().map(|()| it));
        let is_new = !self.file().exists();
        let mut connection = Connection::open(self.file())?;
        connection.busy_timeout(PATIENCE)?;
        schema::check_version(&connection, MIGRATIONS)?;
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA journal_size_limit = 8388608",
        )?;
        schema::migrate(&mut connection, MIGRATIONS)?;
        // SQLite syncs the file's own folder, and those above it may be as new.
        for folder in self.folder.ancestors().filter(|_| is_new).take(5) {
            let _ = File::open(folder).and_then(|it| it.sync_all());
        }
        drop(opening);
        Ok(place.insert(connection))
    }
}
