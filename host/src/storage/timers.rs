//! Timers, and the right to fire them, which one process has at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::IgnoredAny;

use super::database::Summary;
use super::error::ensure;
use super::schedule::timestamp;
use super::{Cron, Database, StoreError, Time, now};
use crate::os;

const LONGEST_NAME: usize = 256;
const LARGEST_PAYLOAD: usize = 64 << 10;
const FIRST_RETRY: Time = 1000;
const SLOWEST_RETRY: Time = 3_600_000;
const BY_TRY: &str = "SELECT name, payload, due, line, zone, serial, next_try, attempts, failures \
    FROM timers ORDER BY next_try, serial";

#[derive(Clone)]
pub struct Timer {
    pub name: String,
    pub payload: String,
    pub due: Time,
    pub cron: Option<Cron>,
}

/// A timer that is being fired. No other of the binding's is, anywhere, until this is dropped.
pub struct Turn {
    pub timer: Timer,
    pub attempt: u32,
    serial: i64,
    failures: u32,
    began: Time,
    /// The system lets go of it when the process ends, however that ends.
    _lock: File,
}

impl Timer {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let cron =
            row.get::<_, Option<_>>(3)?.zip(row.get(4)?).map(|(line, zone)| Cron { line, zone });
        Ok(Self { name: row.get(0)?, payload: row.get(1)?, due: row.get(2)?, cron })
    }

    pub(super) fn all(connection: &Connection) -> Result<Vec<Self>, StoreError> {
        let mut query = connection.prepare_cached(BY_TRY)?;
        let mut all = query.query_map([], Self::read)?.collect::<Result<Vec<_>, _>>()?;
        all.sort_by_key(|timer| timer.due);
        Ok(all)
    }

    /// Returns whether it replaced one.
    pub(super) fn put(&self, connection: &Connection) -> Result<bool, StoreError> {
        let Self { name, payload, due, cron } = self;
        ensure((1..=LONGEST_NAME).contains(&name.len()), "a timer's name is 1 to 256 bytes")?;
        ensure(payload.len() <= LARGEST_PAYLOAD, "a timer's payload is 64 KiB at most")?;
        ensure(
            serde_json::from_str::<IgnoredAny>(payload).is_ok(),
            "a timer's payload must be JSON",
        )?;
        timestamp(*due)?;
        let (had_one, (line, zone)) =
            (remove(connection, name)?, cron.as_ref().map(|it| (&it.line, &it.zone)).unzip());
        let add = "INSERT INTO timers (name, payload, line, zone, due, next_try) VALUES (?1, ?2, ?3, ?4, ?5, ?5)";
        connection.prepare_cached(add)?.execute(params![name, payload, line, zone, due])?;
        Ok(had_one)
    }
}

fn remove(connection: &Connection, name: &str) -> Result<bool, StoreError> {
    Ok(connection.prepare_cached("DELETE FROM timers WHERE name = ?")?.execute([name])? > 0)
}

impl Database {
    /// A file in here is written when any process sets a timer of the config's.
    pub fn bells(data: &Path) -> PathBuf {
        data.join("bells")
    }

    /// If this fails, the others notice within their minute.
    pub(super) fn ring(&self) {
        let Some(bells) = self.folder.ancestors().nth(2).map(Self::bells) else { return };
        let _ =
            os::create_private_folder(&bells).and_then(|()| fs::write(bells.join("timers"), "!"));
    }

    pub fn set_timer(&self, timer: &Timer, most: usize) -> Result<(), StoreError> {
        self.write(|connection| {
            let is_new = !timer.put(connection)?;
            match is_new && Summary::read(connection)?.timers > most as i64 {
                true => Err(StoreError::TooManyTimers),
                false => Ok(()),
            }
        })?;
        self.ring();
        Ok(())
    }

    pub fn cancel_timer(&self, name: &str) -> Result<bool, StoreError> {
        self.write(|connection| remove(connection, name))
    }

    pub fn timers(&self) -> Result<Vec<Timer>, StoreError> {
        self.read(Timer::all)
    }

    pub fn next_try(&self) -> Result<Option<Time>, StoreError> {
        self.read(|it| Ok(it.prepare_cached(BY_TRY)?.query_row([], |row| row.get(6)).optional()?))
    }

    /// `None` if another has the turn, or no timer is due after all.
    pub fn take_turn(&self) -> Result<Option<Turn>, StoreError> {
        let lock =
            os::private_file().create(true).append(true).open(self.folder.join("wake.lock"))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked.map_err(std::io::Error::from)?,
        }
        self.write(|connection| {
            let (began, mut query) = (now(), connection.prepare_cached(BY_TRY)?);
            let read = |row: &Row<'_>| {
                let (timer, attempt) = (Timer::read(row)?, row.get::<_, u32>(7)?.saturating_add(1));
                let turn = Turn {
                    timer,
                    attempt,
                    serial: row.get(5)?,
                    failures: row.get(8)?,
                    began,
                    _lock: lock,
                };
                Ok((row.get::<_, Time>(6)? <= began).then_some(turn))
            };
            let Some(turn) = query.query_row([], read).optional()?.flatten() else {
                return Ok(None);
            };
            let count = "UPDATE timers SET attempts = ? WHERE serial = ?";
            connection.prepare_cached(count)?.execute(params![turn.attempt, turn.serial])?;
            Ok(Some(turn))
        })
    }

    /// Spends the timer, or after a failure puts it off.
    pub fn settle(&self, turn: &Turn, has_succeeded: bool) -> Result<(), StoreError> {
        let retry = now() + SLOWEST_RETRY.min(FIRST_RETRY << turn.failures.min(16));
        let next =
            turn.timer.cron.as_ref().and_then(|it| it.next(turn.began.max(turn.timer.due)).ok());
        self.write(|connection| {
            let run = |change, values: &[i64]| connection.prepare_cached(change)?.execute(rusqlite::params_from_iter(values));
            match next {
                Some(next) if has_succeeded || next <= retry => run(
                    "UPDATE timers SET due = ?1, next_try = ?1, attempts = 0, failures = 0 WHERE serial = ?2",
                    &[next, turn.serial],
                ),
                None if has_succeeded => run("DELETE FROM timers WHERE serial = ?", &[turn.serial]),
                _ => run("UPDATE timers SET next_try = ?, failures = failures + 1 WHERE serial = ?", &[retry, turn.serial]),
            }?;
            Ok(())
        })
    }
}
