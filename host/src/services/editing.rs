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
        let table = toml::Value::try_from(table)
            .map_err(|error| self.mistake(format!("bindings.{name}: {error}")))?;
        self.edit_bindings(|bindings| drop(bindings.insert(name.into(), table)))
    }

    /// The same config, without this binding.
    pub fn without_binding(&self, name: &str) -> Result<Self, ConfigError> {
        self.edit_bindings(|bindings| bindings.retain(|key, _| key != name))
    }

    fn edit_bindings(&self, edit: impl FnOnce(&mut toml::Table)) -> Result<Self, ConfigError> {
        let mut top: toml::Table = self.text.parse().map_err(|it| self.mistake(it))?;
        let key = top.keys().find(|it| it.eq_ignore_ascii_case("bindings")).cloned();
        let bindings =
            top.entry(key.unwrap_or("bindings".into())).or_insert(toml::Table::new().into());
        bindings.as_table_mut().map(edit);
        Self::parse(&toml::to_string(&top).map_err(|it| self.mistake(it))?, self.path())
    }

    fn mistake(&self, message: impl ToString) -> ConfigError {
        let problems = vec![Problem { line: 1, message: message.to_string() }];
        ConfigError::Invalid { path: self.path().to_owned(), problems }
    }

    /// Whether `other` surely runs no other code and lets nobody reach more than this does.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let own: HashMap<_, _> = self.bindings.iter().map(|it| (it.name(), it)).collect();
        let has_bindings = other.bindings.iter().all(|new| {
            own.get(new.name()).is_some_and(|old| {
                (&old.source, &old.profile.key) == (&new.source, &new.profile.key)
                    && old.grants.covers(&new.grants)
            })
        });
        let has_clients = other.clients.iter().all(|(name, new)| {
            self.clients.get(name).is_some_and(|old| old.methods.covers(&new.methods))
        });
        has_bindings && has_clients && other.hosts.iter().all(|it| self.hosts.contains(it))
    }
}
