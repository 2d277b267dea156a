//! Timers, which call the hook `wake` at least once, even after a restart. They need no grant.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::imports::timers as host;
use crate::wit::exports::paddock::service::wake;
use crate::wit::paddock::service::timers as wit;
pub use crate::wit::paddock::service::timers::Cron;
use crate::{Error, Result};

/// A timer that is set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timer {
    /// The name that it was set under.
    pub name: String,
    /// As JSON.
    pub payload: String,
    /// When it is next to fire, or was to, if it is being run or retried.
    pub due: SystemTime,
    /// `None` for one that fires once.
    pub cron: Option<Cron>,
}

/// What the hook `wake` is given. After an error it is tried again, ever more slowly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WakeUp {
    /// The timer's name.
    pub name: String,
    /// As JSON.
    pub payload: String,
    /// When it was to fire. It is the same for each attempt.
    pub due: SystemTime,
    /// From 1. Above that, an earlier attempt may have done some or all of the work.
    pub attempt: u32,
    /// Whether it came due while the host was not serving the binding.
    pub missed: bool,
}

impl WakeUp {
    /// Parses the payload.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.payload)?)
    }
}

impl From<wake::WakeUp> for WakeUp {
    fn from(wake::WakeUp { name, payload, due, attempt, missed, .. }: wake::WakeUp) -> Self {
        Self { name, payload, due: time(due), attempt, missed }
    }
}

impl Cron {
    /// A line such as `0 9 * * MON-FRI`, in a zone such as `Europe/Berlin`.
    pub fn new(line: &str, zone: &str) -> Self {
        Self { line: line.into(), zone: zone.into() }
    }

    /// When it first comes after a time. It is `Invalid` for a wrong line or zone.
    pub fn next(&self, after: SystemTime) -> Result<SystemTime> {
        host::next(self, milliseconds(after)).map(time).map_err(Error::from_wit)
    }
}

/// Sets a timer that fires once, in place of any of that name, and returns when it is due.
pub fn after(name: &str, delay: Duration, payload: &impl Serialize) -> Result<SystemTime> {
    set(name, wit::Schedule::After(delay.as_millis().try_into().unwrap_or(u64::MAX)), payload)
}

/// The same, at a time. One that has passed is now.
pub fn at(name: &str, time: SystemTime, payload: &impl Serialize) -> Result<SystemTime> {
    set(name, wit::Schedule::At(milliseconds(time)), payload)
}

/// The same, each time that a cron line comes.
pub fn cron(name: &str, cron: Cron, payload: &impl Serialize) -> Result<SystemTime> {
    set(name, wit::Schedule::Cron(cron), payload)
}

/// Removes a timer, and returns whether there was one.
pub fn cancel(name: &str) -> Result<bool> {
    host::cancel(name).map_err(Error::from_wit)
}

/// The timers that are set, the soonest first.
pub fn pending() -> Result<Vec<Timer>> {
    let timer =
        |wit::Timer { name, payload, due, cron, .. }| Timer { name, payload, due: time(due), cron };
    Ok(host::pending().map_err(Error::from_wit)?.into_iter().map(timer).collect())
}

/// How many seconds a zone's clocks are ahead of UTC at a time.
pub fn utc_offset(zone: &str, time: SystemTime) -> Result<i32> {
    host::utc_offset(zone, milliseconds(time)).map_err(Error::from_wit)
}

fn set(name: &str, schedule: wit::Schedule, payload: &impl Serialize) -> Result<SystemTime> {
    host::set(name, &schedule, &serde_json::to_string(payload)?).map(time).map_err(Error::from_wit)
}

pub(crate) fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis().try_into().unwrap_or(u64::MAX)
}

pub(crate) fn time(milliseconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(milliseconds)
}
