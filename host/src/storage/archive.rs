//! What the operator does to a store as a whole. An export is JSON lines: a heading, and then a line
//! for each entry and timer.

use std::io::{BufRead, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::database::Summary;
use super::error::ensure;
use super::{Cron, Database, StoreError, Time, Timer, entries, now};

const FORMAT: usize = 1;
const EMPTY: &str = "DELETE FROM entries; DELETE FROM timers";

#[derive(Serialize, Deserialize)]
struct Heading {
    #[serde(rename = "paddock-data")]
    format: usize,
    #[serde(default)]
    source: String,
    /// How many follow, so that a file which was cut short is noticed.
    records: Option<i64>,
    /// What the component was pinned to, in a copy that an update kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pin: Option<Pin>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pin {
    pub reference: String,
    pub digest: String,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Record {
    Text {
        key: String,
        value: String,
    },
    Bytes {
        key: String,
        base64: String,
    },
    Timer {
        timer: String,
        payload: String,
        due: Time,
        #[serde(skip_serializing_if = "Option::is_none")]
        cron: Option<Cron>,
    },
}

/// An export, read and found whole.
pub struct Archive {
    source: String,
    pub pin: Option<Pin>,
    /// Each with its line's number.
    records: Vec<(usize, Record)>,
}

fn at_line(number: usize, reason: impl std::fmt::Display) -> StoreError {
    StoreError::Invalid(format!("line {number}: {reason}"))
}

impl Archive {
    pub fn read(input: impl BufRead) -> Result<Self, StoreError> {
        let (mut heading, mut records) = (None::<Heading>, Vec::new());
        for (number, line) in (1..).zip(input.lines()) {
            let line =
                line.map_err(|error| at_line(number, format!("{error}; save it as UTF-8")))?;
            match line.trim_start_matches('\u{feff}').trim() {
                "" => {}
                line if heading.is_none() => {
                    let stray = |it| {
                        at_line(number, format!("this is not from `paddock data export` ({it})"))
                    };
                    let format = heading.insert(serde_json::from_str(line).map_err(stray)?).format;
                    ensure(format <= FORMAT, "a later Paddock wrote this export; upgrade")?;
                }
                line => {
                    let stray = |error: serde_json::Error| match error.is_data() {
                        true => at_line(number, "this is neither an entry nor a timer"),
                        false => at_line(
                            number,
                            format!("this is not JSON, at column {}", error.column()),
                        ),
                    };
                    records.push((number, serde_json::from_str(line).map_err(stray)?));
                }
            }
        }
        let heading = heading.ok_or_else(|| StoreError::Invalid("the export is empty".into()))?;
        match heading.records {
            Some(count) if count > records.len() as i64 => Err(StoreError::Invalid(format!(
                "the export has {} of its {count} records; if some were taken out on purpose, \
                 correct `records` in its first line",
                records.len()
            ))),
            _ => Ok(Self { source: heading.source, pin: heading.pin, records }),
        }
    }

    pub fn is_from(&self, source: &str) -> bool {
        self.records.is_empty() || self.source == source
    }
}

impl Record {
    fn put(&self, connection: &Connection) -> Result<(), StoreError> {
        match self {
            Self::Text { key, value } => entries::put(connection, key, value.as_bytes()),
            Self::Bytes { key, base64 } => {
                let value = BASE64_STANDARD.decode(base64);
                entries::put(
                    connection,
                    key,
                    &value.map_err(|it| StoreError::Invalid(format!("wrong base64: {it}")))?,
                )
            }
            Self::Timer { timer: name, payload, due, cron } => {
                cron.as_ref().map(|it| it.next(now())).transpose()?;
                Timer {
                    name: name.clone(),
                    payload: payload.clone(),
                    due: *due,
                    cron: cron.clone(),
                }
                .put(connection)
                .map(drop)
            }
        }
    }
}

fn write_line(output: &mut impl Write, line: &impl Serialize) -> Result<(), StoreError> {
    Ok(writeln!(output, "{}", crate::text::terminal_safe(&crate::text::json(line)))?)
}

impl Database {
    /// As it is at one moment, whatever is being written.
    pub fn export(&self, mut output: impl Write, pin: Option<Pin>) -> Result<(), StoreError> {
        self.connected(|connection| {
            let moment = connection.transaction()?;
            let Summary { source, entries, timers, .. } = Summary::read(&moment)?;
            write_line(
                &mut output,
                &Heading { format: FORMAT, source, records: Some(entries + timers), pin },
            )?;
            let mut query = moment.prepare("SELECT key, value FROM entries ORDER BY key")?;
            for entry in query.query_and_then([], entries::entry)? {
                let (key, value) = entry?;
                let record = match String::from_utf8(value) {
                    Ok(value) => Record::Text { key, value },
                    Err(it) => Record::Bytes { key, base64: BASE64_STANDARD.encode(it.as_bytes()) },
                };
                write_line(&mut output, &record)?;
            }
            for Timer { name: timer, payload, due, cron } in Timer::all(&moment)? {
                write_line(&mut output, &Record::Timer { timer, payload, due, cron })?;
            }
            Ok(output.flush()?)
        })
    }

    /// Returns false, and changes nothing, if there is data and it may not be replaced.
    pub fn import(
        &self,
        archive: &Archive,
        may_replace: bool,
        most_timers: usize,
    ) -> Result<bool, StoreError> {
        let import = |connection: &Connection| {
            let before = Summary::read(connection)?;
            if !before.is_empty() && !may_replace {
                return Ok(false);
            }
            connection.execute_batch(EMPTY)?;
            self.claim(connection)?;
            for (number, record) in &archive.records {
                record.put(connection).map_err(|error| match error {
                    StoreError::Invalid(reason) => at_line(*number, reason),
                    other => other,
                })?;
            }
            if Summary::read(connection)?.timers as usize > most_timers.max(before.timers as usize)
            {
                return Err(StoreError::TooManyTimers);
            }
            self.check_quota(connection, before.bytes).map(|()| true)
        };
        self.transaction(import).inspect(|_| self.ring())
    }

    /// Hands it to this component, whichever it belonged to.
    pub fn adopt(&self) -> Result<(), StoreError> {
        let claim = |connection: &Connection| {
            Summary::read(connection).and_then(|_| self.claim(connection))
        };
        self.transaction(claim).inspect(|()| self.ring())
    }

    /// Leaves nothing of it in the file, which stays, since a host may have it open.
    pub fn clear(&self) -> Result<(), StoreError> {
        let empty = |it: &Connection| Summary::read(it).and_then(|_| Ok(it.execute_batch(EMPTY)?));
        let emptied = self.transaction(empty).and_then(|()| self.shrink());
        if let Err(StoreError::Damaged) = emptied { self.reset(None) } else { emptied }
    }

    fn shrink(&self) -> Result<(), StoreError> {
        self.connected(|connection| {
            Ok(connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?)
        })
    }
}
