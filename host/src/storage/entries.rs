//! Keys and values.

use rusqlite::{Connection, OptionalExtension, Row};

use super::error::ensure;
use super::{Database, StoreError};

const LONGEST_KEY: usize = 1024;
const LARGEST_VALUE: usize = 16 << 20;
const MOST_IN_A_BATCH: usize = 10_000;
const LARGEST_BATCH: usize = 64 << 20;
const MOST_IN_A_PAGE: u32 = 1000;
const LARGEST_PAGE: usize = 4 << 20;

/// A key, and its value or none.
pub type KeyState = (String, Option<Vec<u8>>);

fn check(key: &str, value: &[u8]) -> Result<(), StoreError> {
    ensure((1..=LONGEST_KEY).contains(&key.len()), "a key is 1 byte to 1 KiB")?;
    ensure(value.len() <= LARGEST_VALUE, "a value is 16 MiB at most")
}

fn get(connection: &Connection, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
    let mut query = connection.prepare_cached("SELECT value FROM entries WHERE key = ?")?;
    Ok(query.query_row([key.as_bytes()], |row| row.get(0)).optional()?)
}

pub(super) fn put(connection: &Connection, key: &str, value: &[u8]) -> Result<(), StoreError> {
    check(key, value)?;
    let put = "INSERT INTO entries VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2";
    Ok(connection.prepare_cached(put)?.execute([key.as_bytes(), value]).map(drop)?)
}

pub(super) fn entry(row: &Row<'_>) -> Result<(String, Vec<u8>), StoreError> {
    Ok((String::from_utf8(row.get(0)?).map_err(|_| StoreError::Damaged)?, row.get(1)?))
}

impl Database {
    pub fn get(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        check(key, &[])?;
        self.read(|connection| get(connection, key))
    }

    /// The same, if that needs no wait.
    pub fn get_now(&self, key: &str) -> Option<Result<Option<Vec<u8>>, StoreError>> {
        self.read_now(|connection| check(key, &[]).and_then(|()| get(connection, key)))
    }

    pub fn scan(
        &self,
        prefix: &str,
        after: Option<&str>,
        limit: u32,
        reverse: bool,
    ) -> Result<Vec<(String, Vec<u8>)>, StoreError> {
        ensure(
            prefix.len().max(after.map_or(0, str::len)) <= LONGEST_KEY,
            "a key is 1 KiB at most",
        )?;
        // No text has the byte 255, and 0 makes the very next key.
        let (mut first, mut end) =
            (prefix.as_bytes().to_vec(), [prefix.as_bytes(), &[255]].concat());
        match after.map(str::as_bytes) {
            Some(after) if reverse => end = end.min(after.to_vec()),
            Some(after) => first = first.max([after, &[0]].concat()),
            None => {}
        }
        let order = if reverse { "DESC" } else { "ASC" };
        let query = format!(
            "SELECT key, value FROM entries WHERE key >= ? AND key < ? ORDER BY key {order}"
        );
        self.read(|connection| {
            let mut query = connection.prepare_cached(&query)?;
            let (mut rows, mut page, mut size) = (query.query([first, end])?, Vec::new(), 0);
            while page.len() < limit.min(MOST_IN_A_PAGE) as usize
                && size < LARGEST_PAGE
                && let Some(row) = rows.next()?
            {
                let (key, value) = entry(row)?;
                size += key.len() + value.len();
                page.push((key, value));
            }
            Ok(page)
        })
    }

    /// Returns whether all was as expected, and so the changes were made.
    pub fn commit(&self, expected: &[KeyState], changes: &[KeyState]) -> Result<bool, StoreError> {
        let all = || {
            expected
                .iter()
                .chain(changes)
                .map(|(key, value)| (key, value.as_deref().unwrap_or_default()))
        };
        let size: usize = all().map(|(key, value)| key.len() + value.len()).sum();
        let is_small = all().count() <= MOST_IN_A_BATCH && size <= LARGEST_BATCH;
        ensure(is_small, "a batch has 10,000 entries and 64 MiB at most")?;
        all().try_for_each(|(key, value)| check(key, value))?;

        self.write(|connection| {
            for (key, value) in expected {
                if get(connection, key)? != *value {
                    return Ok(false);
                }
            }
            let mut delete = connection.prepare_cached("DELETE FROM entries WHERE key = ?")?;
            for (key, value) in changes {
                match value {
                    Some(value) => put(connection, key, value)?,
                    None => _ = delete.execute([key.as_bytes()])?,
                }
            }
            Ok(true)
        })
    }
}
