//! Which file holds a day's notes.

use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Days};
use paddock_sdk::{Result, timers};

/// That of the day in `zone`, so many days before today.
pub fn file(zone: &str, days_ago: u64) -> Result<String> {
    let now = SystemTime::now();
    let offset = timers::utc_offset(zone, now).map_err(|it| it.context("wrong `zone`"))?;
    let seconds = i64::try_from(now.duration_since(UNIX_EPOCH)?.as_secs())? + i64::from(offset);
    let today = DateTime::from_timestamp(seconds, 0).ok_or("the clock is out of range")?;
    Ok(format!("daily/{}.md", today.date_naive() - Days::new(days_ago)))
}
