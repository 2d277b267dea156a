//! When a task runs, and how a caller says so.

use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::Offset;
use paddock_sdk::timers::{self, Cron};
use paddock_sdk::{Error, Result};

const MAX_TEXT_BYTES: usize = 256;

#[paddock_sdk::data]
#[derive(Clone, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    Manual,
    At(#[schemars(with = "String")] Timestamp),
    Cron { line: String, zone: String },
}

impl Schedule {
    /// When it next comes: by the zone's clocks for a cron line, and otherwise in UTC.
    pub fn next(&self) -> Result<Option<String>> {
        Ok(match self {
            Self::Manual => None,
            Self::At(time) => Some(time.to_string()),
            Self::Cron { line, zone } => {
                let next = Cron::new(line, zone).next(SystemTime::now())?;
                let offset = Offset::from_seconds(timers::utc_offset(zone, next)?)?;
                Some(timestamp(next)?.display_with_offset(offset).to_string())
            }
        })
    }

    /// Sets a timer whose payload is the task's name.
    pub fn set_timer(&self, timer: &str, task: &str) -> Result<()> {
        match self {
            Self::Manual => Ok(()),
            Self::At(time) => timers::at(timer, SystemTime::try_from(*time)?, &task).map(drop),
            Self::Cron { line, zone } => {
                timers::cron(timer, Cron::new(line, zone), &task).map(drop)
            }
        }
    }
}

/// The arguments that give or change a schedule.
pub struct When<'a> {
    pub at: Option<&'a str>,
    pub delay: Option<&'a str>,
    pub cron: Option<&'a str>,
    pub zone: Option<&'a str>,
    pub manual: bool,
}

impl When<'_> {
    /// What they make of a schedule. A cron line and its zone can each be changed alone.
    pub fn apply(&self, old: &Schedule, default_zone: &str) -> Result<Schedule> {
        let Self { at, delay, cron, zone, manual } = *self;
        if [at, delay, cron, zone].iter().flatten().any(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(Error::invalid("`at`, `delay`, `cron` and `zone` are 256 bytes at most"));
        }
        let (old_line, old_zone) = match old {
            Schedule::Cron { line, zone } => (Some(line.as_str()), zone.as_str()),
            _ => (None, default_zone),
        };
        match (at, delay, cron.or(zone), manual) {
            (None, None, None, false) => Ok(old.clone()),
            (None, None, None, true) => Ok(Schedule::Manual),
            (Some(at), None, None, false) => once_at(at.trim()),
            (None, Some(delay), None, false) => once_after(delay.trim()),
            (None, None, Some(_), false) => match cron.or(old_line) {
                Some(line) => recurring(line.trim(), zone.unwrap_or(old_zone).trim()),
                None => Err(Error::invalid("`zone` is for a cron line, so give `cron` too")),
            },
            _ => Err(Error::invalid(
                "a task has one schedule: give `at`, or `delay`, or `cron` with its `zone`",
            )),
        }
    }
}

fn once_at(text: &str) -> Result<Schedule> {
    let time = text.parse().map_err(|_| {
        Error::invalid(format!(
            "`at` is {text:?}, which is not an RFC 3339 time with an offset, such as \
             \"2030-05-17T09:00:00+02:00\""
        ))
    })?;
    check_future(time).map(|()| Schedule::At(time))
}

fn once_after(text: &str) -> Result<Schedule> {
    // Otherwise "5M" would be five months, and "1H" an error.
    let delay = humantime::parse_duration(&text.to_ascii_lowercase()).map_err(|_| {
        Error::invalid(format!("`delay` is {text:?}; write it as \"90s\", \"1h 30m\" or \"2d\""))
    })?;
    let time = now()?.checked_add(delay);
    time.map(Schedule::At).map_err(|_| Error::invalid("`delay` ends past the year 9999"))
}

fn recurring(line: &str, zone: &str) -> Result<Schedule> {
    Cron::new(line, zone).next(SystemTime::now())?;
    Ok(Schedule::Cron { line: line.into(), zone: zone.into() })
}

/// A time in the past is more often a mistaken date than a wish to run at once.
pub fn check_future(time: Timestamp) -> Result<()> {
    let now = now()?;
    (time >= now).then_some(()).ok_or_else(|| {
        Error::invalid(format!(
            "{time} has passed, as it is {now}; give the task a later time, or run it with ToRun"
        ))
    })
}

pub fn now() -> Result<Timestamp> {
    timestamp(SystemTime::now())
}

/// To the millisecond, as timers are.
pub fn timestamp(time: SystemTime) -> Result<Timestamp> {
    Ok(Timestamp::from_millisecond(Timestamp::try_from(time)?.as_millisecond())?)
}
