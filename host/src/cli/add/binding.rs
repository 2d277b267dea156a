//! The table of a new binding. A guest's names reach it only as TOML keys and values.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use crate::cli::Usage;

pub struct NewBinding {
    pub name: String,
    /// The config's, which paths are relative to.
    folder: PathBuf,
    keys: InlineTable,
}

impl NewBinding {
    pub fn new(name: String, config: &Path) -> Self {
        Self { name, folder: config.parent().unwrap_or(config).into(), keys: InlineTable::new() }
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        let (last, tables) = path.split_last()?;
        tables
            .iter()
            .try_fold(&self.keys, |table, key| table.get(key)?.as_inline_table())?
            .get(last)
    }

    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) -> Result<()> {
        let wrong = || Usage(format!("`{}` is not a key that can be set", path.join(".")));
        let (last, tables) = path.split_last().ok_or_else(wrong)?;
        let table = tables.iter().try_fold(&mut self.keys, |table, key| {
            table.get_or_insert(*key, InlineTable::new()).as_inline_table_mut()
        });
        table.ok_or_else(wrong)?.insert(*last, value.into());
        Ok(())
    }

    pub fn push(&mut self, list: &str, value: impl Into<Value>) {
        if let Some(list) = self.keys.get_or_insert(list, Array::new()).as_array_mut() {
            list.push(value);
        }
    }

    /// A path typed in the working folder, as the config must spell it.
    pub fn path(&self, typed: &Path) -> Result<String> {
        let path = if typed.starts_with("~") { typed.into() } else { std::path::absolute(typed)? };
        let path =
            path.strip_prefix(&self.folder).map(|it| Path::new(".").join(it)).unwrap_or(path);
        path.into_os_string().into_string().map_err(|it| anyhow!("{} is not UTF-8", it.display()))
    }

    pub fn grant_root(&mut self, guest: &str, folder: &str, write: bool) -> Result<()> {
        let host = self.path(folder.as_ref())?;
        let mut root = InlineTable::from_iter([("host", host.as_str()), ("guest", guest)]);
        root.extend(write.then_some(("write", true)));
        self.push("fs", root);
        Ok(())
    }

    pub fn grant_upstream(&mut self, name: &str, server: &str) -> Result<()> {
        if server.split_whitespace().next().is_some_and(|first| first.contains("://")) {
            return self.set(&["mcp", name, "url"], server.trim());
        }
        let words = shlex::split(server).unwrap_or_default();
        let unreadable = || Usage(format!("the upstream `{name}` needs a URL or a command line"));
        let (command, args) = words.split_first().ok_or_else(unreadable)?;
        let command =
            if command.contains('/') { self.path(command.as_ref())? } else { command.clone() };
        self.set(&["mcp", name, "command"], command)?;
        if args.is_empty() {
            Ok(())
        } else {
            self.set(&["mcp", name, "args"], Array::from_iter(args))
        }
    }

    /// `destination` is a URL prefix, or `reveal`.
    pub fn grant_secret(&mut self, name: &str, destination: &str) -> Result<()> {
        match destination.trim() {
            it if it.eq_ignore_ascii_case("reveal") => self.set(&["secrets", name, "reveal"], true),
            // It is not repeated, since it may be the value itself.
            typed if !typed.contains("://") => bail!(Usage(format!(
                "the secret {name} takes the URL that it is sent to, or `reveal`; its value goes \
                 to `paddock secret set`"
            ))),
            url => self.append(&["secrets", name, "send-to"], url),
        }
    }

    /// Adds to a list that is within a table.
    pub fn append(&mut self, path: &[&str], value: &str) -> Result<()> {
        let mut all = self.get(path).and_then(Value::as_array).cloned().unwrap_or_default();
        all.push(value);
        self.set(path, all)
    }

    /// The secrets that have not been told where their values are.
    pub fn sourceless_secrets(&self) -> Vec<String> {
        let all = self.get(&["secrets"]).and_then(Value::as_inline_table).into_iter().flatten();
        let has = |name: &str, key: &str| self.get(&["secrets", name, key]).is_some();
        let lacks_source = |name: &&str| !["env", "file", "store"].iter().any(|key| has(name, key));
        all.map(|it| it.0).filter(lacks_source).map(Into::into).collect()
    }

    pub fn toml(&self) -> String {
        let mut binding = self.keys.clone().into_table();
        // Each upstream reads best as a table of its own.
        if let Some(Item::Value(Value::InlineTable(upstreams))) = binding.remove("mcp") {
            let own = |(name, it): (_, Value)| {
                (name, Item::Value(it).into_table().map_or_else(|item| item, Item::Table))
            };
            binding["mcp"] = headless(upstreams.into_iter().map(own));
        }
        let mut document = DocumentMut::new();
        document["bindings"] = headless([(self.name.clone(), Item::Table(binding))]);
        format!("\n{document}")
    }
}

fn headless(entries: impl IntoIterator<Item = (String, Item)>) -> Item {
    let mut table = Table::from_iter(entries);
    table.set_implicit(true);
    Item::Table(table)
}

/// A TOML value, or else the text itself. Where text is wanted, `1.10` stays as it was typed.
pub fn typed_value(typed: &str, wants_text: bool) -> Value {
    let value = typed.trim().parse::<Value>().ok().filter(|it| !wants_text || it.is_str());
    value.unwrap_or_else(|| typed.into())
}
