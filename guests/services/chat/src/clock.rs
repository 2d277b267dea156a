//! Times, as milliseconds since 1970.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub const SECOND: u64 = 1000;
pub const DAY: u64 = 86_400 * SECOND;
/// The end of the year 9999, past which a time has no RFC 3339 form.
const LAST: u64 = 253_402_300_799 * SECOND;

pub fn now() -> u64 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    #[cfg(test)]
    let now = now + crate::tests::skipped_time();
    now
}

pub fn after(delay: Duration) -> u64 {
    now() + delay.as_millis() as u64
}

pub fn until(time: u64) -> Duration {
    Duration::from_millis(time.saturating_sub(now()))
}

/// When to try again after this many failures in a row: in 1, 4 and 16 s, and then in a minute.
pub fn retry_time(failures: u32) -> u64 {
    now() + SECOND * 4u64.saturating_pow(failures.saturating_sub(1)).min(60)
}

/// In RFC 3339, at UTC.
pub fn text(time: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(time.min(LAST)))
        .to_string()
}
