//! The `binding` import: what every guest may know about its own binding.

use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use wasmtime_wasi_config::WasiConfigVariables;

use super::{Call, Event, Exceeded, Remark, TIMERS};
use crate::contract::binding::{Host, LogLevel};
use crate::contract::{Error, ErrorKind};
use crate::{config, text};

const LARGEST_EVENT: usize = 64 << 10;

#[derive(Default)]
pub struct Profile {
    pub name: String,
    pub key: String,
    pub config: Map<String, Value>,
    /// Whether what it offers goes without its name in front.
    pub is_bare: bool,
    pub(super) variables: OnceLock<WasiConfigVariables>,
}

impl Profile {
    pub fn new(name: String, key: String, config: Map<String, Value>, is_bare: bool) -> Self {
        Self { name, key, config, is_bare, variables: OnceLock::new() }
    }
}

pub struct Import {
    pub call: Arc<Call>,
    /// The session, where the instance is its own.
    pub owner: Option<u64>,
}

impl Import {
    fn send(&self, event: impl FnOnce(String, Option<u64>) -> Event) -> Result<(), Error> {
        let tenant = &self.call.tenant;
        if tenant.event_budget.spend() > tenant.limits.log_rate {
            let limit = Exceeded::count("log-rate", tenant.limits.log_rate, "events a second");
            return Err(Error::new(ErrorKind::Unavailable, limit.to_string()));
        }
        if let Some(host) = &tenant.surroundings {
            // Nobody listens in the session that wake-ups have.
            let only_for =
                self.owner.filter(|_| self.call.caller().is_none_or(|it| it.client != TIMERS));
            host.events.send(|| event(tenant.profile.name.clone(), only_for));
        }
        Ok(())
    }
}

impl Host for Import {
    fn name(&mut self) -> String {
        self.call.tenant.profile.name.clone()
    }

    fn key(&mut self) -> String {
        self.call.tenant.profile.key.clone()
    }

    fn config(&mut self) -> String {
        text::json(&self.call.tenant.profile.config)
    }

    fn caller(&mut self) -> String {
        self.call.caller().map_or_else(|| "{}".into(), |caller| text::json(&caller))
    }

    fn time_left(&mut self) -> u64 {
        self.call.time_left().as_millis() as u64
    }

    fn log(&mut self, level: LogLevel, message: String) {
        let level = match level {
            LogLevel::Debug => log::Level::Debug,
            LogLevel::Info => log::Level::Info,
            LogLevel::Warn => log::Level::Warn,
            LogLevel::Error => log::Level::Error,
        };
        if level <= log::Level::Warn {
            self.call.note_warning(&message);
        }
        self.call.log.say(level, &message);
        if let Some(line) = self.call.line_to_caller().filter(|it| Some(level) <= it.wants.logs) {
            let message = text::printable(&self.call.tenant.excerpt(message, 4096));
            line.say(Remark::Log { level, binding: self.name(), message });
        }
    }

    fn progress(&mut self, done: f64, total: Option<f64>, message: Option<String>) {
        self.call.report_progress(self.call.line_to_caller().as_deref(), done, total, message);
    }

    fn emit(&mut self, name: String, mut data: String) -> Result<(), Error> {
        let invalid = |reason: &str| Error::new(ErrorKind::Invalid, reason);
        if !config::is_key(&name) {
            return Err(invalid("an event's name is 1 to 64 ASCII letters, digits, `_` and `-`"));
        }
        if data.len() > LARGEST_EVENT {
            return Err(invalid("an event's data is 64 KiB at most"));
        }
        self.call.tenant.redact(&mut data);
        // Written out again, so that it is on one line.
        let data = serde_json::from_str::<Value>(&data)
            .and_then(|it| serde_json::value::to_raw_value(&it));
        let data =
            data.map_err(|error| invalid(&format!("an event's data is not JSON: {error}")))?;
        self.send(|binding, only_for| Event::Emitted { binding, name, data, only_for })
    }

    fn resource_updated(&mut self, uri: String) {
        let uri = text::clip(&uri, 4096);
        let _ = self.send(|binding, only_for| Event::ResourceUpdated { binding, uri, only_for });
    }

    fn methods_changed(&mut self) {
        self.call.conduct(|it| it.methods_changed = true);
    }
}
