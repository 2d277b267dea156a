//! The probe's config, which can make `initialize` go wrong in several ways.

use std::path::Path;
use std::time::Duration;

use paddock_sdk::{Error, Result};

#[paddock_sdk::data]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// Any text, for telling bindings apart.
    label: Option<String>,
    /// Replaces the instructions once `initialize` has run.
    pub instructions: Option<String>,
    /// `initialize` first sleeps this long.
    sleep_ms: Option<u64>,
    /// `initialize` panics with this message.
    panic: Option<String>,
    /// `initialize` fails with this message.
    fail: Option<String>,
    /// `initialize` fails while this guest path does not exist.
    fail_until: Option<String>,
}

impl Config {
    pub fn disturb_initialize(&self) -> Result<()> {
        if let Some(ms) = self.sleep_ms {
            std::thread::sleep(Duration::from_millis(ms));
        }
        match self {
            Self { panic: Some(message), .. } => panic!("{message}"),
            Self { fail: Some(message), .. } => Err(Error::failed(message)),
            Self { fail_until: Some(path), .. } if !Path::new(path).exists() => {
                Err(Error::failed(format!("{path} does not exist yet")))
            }
            _ => Ok(()),
        }
    }
}
