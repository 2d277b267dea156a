//! The `binding` import and `wasi:config`: what every guest may know about its own binding.

use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};
use wasmtime_wasi_config::{WasiConfig, WasiConfigVariables};

use super::Call;
use crate::contract::binding::{Host, LogLevel};
use crate::text;

#[derive(Default)]
pub struct Profile {
    pub name: String,
    pub key: String,
    pub config: Map<String, Value>,
    variables: OnceLock<WasiConfigVariables>,
}

impl Profile {
    pub fn new(name: String, key: String, config: Map<String, Value>) -> Self {
        Self { name, key, config, variables: OnceLock::new() }
    }
}

pub struct Import(pub Arc<Call>);

impl Import {
    /// The config's top-level keys. `wasi:config` has only text, so other values are JSON.
    pub fn variables(&self) -> WasiConfig<'_> {
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        WasiConfig::new(self.0.tenant.profile.variables.get_or_init(|| {
            self.0
                .tenant
                .profile
                .config
                .iter()
                .map(|(key, value)| (key.clone(), as_text(value)))
                .collect()
        }))
    }
}

impl Host for Import {
    fn name(&mut self) -> String {
        self.0.tenant.profile.name.clone()
    }

    fn key(&mut self) -> String {
        self.0.tenant.profile.key.clone()
    }

    fn config(&mut self) -> String {
        text::json(&self.0.tenant.profile.config)
    }

    fn caller(&mut self) -> String {
        self.0.caller().map_or_else(|| "{}".into(), |caller| text::json(&caller))
    }

    fn log(&mut self, level: LogLevel, message: String) {
        let level = match level {
            LogLevel::Debug => log::Level::Debug,
            LogLevel::Info => log::Level::Info,
            LogLevel::Warn => log::Level::Warn,
            LogLevel::Error => log::Level::Error,
        };
        if level <= log::Level::Warn {
            self.0.note_warning(&message);
        }
        self.0.log.say(level, &message);
    }

    fn methods_changed(&mut self) {
        self.0.conduct(|it| it.methods_changed = true);
    }
}
