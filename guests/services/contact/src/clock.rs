//! Times, which are stored as milliseconds since 1970 and shown in RFC 3339.

use std::time::{Duration, UNIX_EPOCH};

pub fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

pub fn show(time: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(time)).to_string()
}
