//! Making and comparing configs in code.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use super::settings::Config;
use crate::config::{ConfigError, Problem};

impl Config {
    /// A config with no bindings, as if it were a file in this folder. Its paths are relative to
    /// the folder, and what is stored for it is kept apart from that of other folders' configs.
    pub fn empty(folder: impl AsRef<Path>) -> Result<Self, ConfigError> {
        Self::parse("", folder.as_ref().join("paddock.toml"))
    }

    /// The same config, with this binding in place of any of that name. `table` has the keys of a
    /// `[bindings.NAME]` table.
    ///
    /// ```
    /// # use {paddock::Config, serde_json::json};
    /// let wiki = json!({ "component": "builtin:wiki", "fs": [{ "host": "notes", "guest": "/wiki" }] });
    /// let config = Config::empty(".")?.with_binding("Notes", wiki)?;
    /// assert!(config.with_binding("Other", json!({ "compnent": "a.wasm" })).is_err());
    /// # Ok::<(), paddock::ConfigError>(())
    /// ```
    pub fn with_binding(&self, name: &str, table: impl Serialize) -> Result<Self, ConfigError> {
        self.with(&["bindings", name], table)
    }

    /// The same config, with any key set: `["clients", "reviewer", "methods"]`, `["http", "hosts"]`.
    pub fn with(&self, key: &[&str], value: impl Serialize) -> Result<Self, ConfigError> {
        let value = toml::Value::try_from(value);
        self.edit(
            key,
            Some(value.map_err(|error| self.mistake(format!("{}: {error}", key.join("."))))?),
        )
    }

    /// The same config, without a key: `["bindings", "Notes"]`.
    pub fn without(&self, key: &[&str]) -> Result<Self, ConfigError> {
        self.edit(key, None)
    }

    fn edit(&self, key: &[&str], value: Option<toml::Value>) -> Result<Self, ConfigError> {
        let mut top: toml::Table = self.text.parse().map_err(|it| self.mistake(it))?;
        let no_place = || self.mistake(format!("`{}` is not a key in a table", key.join(".")));
        let (last, tables) = key.split_last().ok_or_else(no_place)?;
        let table = tables.iter().try_fold(&mut top, |table, name| {
            let spelt = table.keys().find(|it| it.eq_ignore_ascii_case(name)).cloned();
            table
                .entry(spelt.unwrap_or(name.to_string()))
                .or_insert(toml::Table::new().into())
                .as_table_mut()
        });
        match (table.ok_or_else(no_place)?, value) {
            (table, Some(value)) => drop(table.insert(last.to_string(), value)),
            (table, None) => table.retain(|name, _| name != *last),
        }
        Self::parse(&toml::to_string(&top).map_err(|it| self.mistake(it))?, self.path())
    }

    fn mistake(&self, message: impl ToString) -> ConfigError {
        let problems = vec![Problem { line: 1, message: message.to_string() }];
        ConfigError::Invalid { path: self.path().to_owned(), problems }
    }

    /// Whether `other` is this config with only bindings, clients or grants taken away.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let own: HashMap<_, _> = self.bindings.iter().map(|it| (it.name(), it)).collect();
        let has_bindings = other.bindings.iter().all(|new| {
            own.get(new.name()).is_some_and(|old| {
                old.digest_besides_grants == new.digest_besides_grants
                    && old.grants.covers(&new.grants)
            })
        });
        let has_clients = other.clients.iter().all(|(name, new)| {
            self.clients.get(name).is_some_and(|old| old.methods.covers(&new.methods))
        });
        has_bindings
            && has_clients
            && self.limits == other.limits
            && other.hosts.iter().all(|it| self.hosts.contains(it))
    }
}
