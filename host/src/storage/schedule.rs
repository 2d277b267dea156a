//! Times, time zones and cron lines.

use croner::parser::{CronParser, FixedTimeRule, Year};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::StoreError;
use super::error::ensure;
use crate::text;

const LONGEST_LINE: usize = 512;

/// Milliseconds since 1970.
pub type Time = i64;

pub fn now() -> Time {
    Timestamp::now().as_millisecond()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cron {
    pub line: String,
    pub zone: String,
}

pub(super) fn timestamp(time: Time) -> Result<Timestamp, StoreError> {
    let found = Timestamp::from_millisecond(time).ok().filter(|_| time >= 0);
    found.ok_or_else(|| StoreError::Invalid("a time must be from 1970 to the year 9999".into()))
}

fn zone(name: &str) -> Result<TimeZone, StoreError> {
    let name = text::clip(name.trim(), 100);
    TimeZone::get(&name).ok().filter(|it| !it.is_unknown()).ok_or_else(|| {
        StoreError::Invalid(format!(
            "there is no time zone `{name}`; write one like `Europe/Berlin` or `UTC`"
        ))
    })
}

pub fn utc_offset(name: &str, time: Time) -> Result<i32, StoreError> {
    Ok(zone(name)?.to_offset(timestamp(time)?).seconds())
}

impl Cron {
    pub fn next(&self, after: Time) -> Result<Time, StoreError> {
        ensure(self.line.len() <= LONGEST_LINE, "a cron line is 512 bytes at most")?;
        let wrong =
            |reason: String| StoreError::Invalid(format!("the cron line `{}` {reason}", self.line));
        // As in Vixie cron, `0 1,13 * * *` is two fixed times.
        let parser =
            CronParser::builder().year(Year::Disallowed).fixed_time_rule(FixedTimeRule::NoWildcard);
        let line = parser.build().parse(self.line.trim()).map_err(|error| {
            let error = error.to_string().replace("Component error: ", "");
            let form = "write the minute, hour, day, month and weekday, like `30 9 * * MON-FRI`";
            wrong(format!("is wrong ({}); {form}", error.trim_end_matches('.')))
        })?;
        let start = timestamp(after - after % 1000)?.to_zoned_datetime(zone(&self.zone)?);
        let next =
            line.find_next_occurrence(&start, false).map_err(|_| wrong("never comes".into()))?;
        Ok(next.timestamp().as_millisecond())
    }
}
