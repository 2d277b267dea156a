//! A binding's stored data, on SQLite: its entries and its timers, in a file of its own.

#[cfg(feature = "cli")]
mod archive;
mod database;
mod entries;
mod error;
mod schedule;
mod schema;
mod timers;

#[cfg(feature = "cli")]
pub use self::archive::{Archive, Pin};
pub use self::database::Database;
pub use self::entries::KeyState;
pub use self::error::StoreError;
pub use self::schedule::{Cron, Time, now, utc_offset};
pub use self::timers::{Timer, Turn};
