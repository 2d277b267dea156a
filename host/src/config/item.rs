//! One value in the config. Each reading returns `None` after reporting why it is wrong.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use super::{Reader, Table};
use crate::text;

#[derive(Clone)]
pub struct Item<'a> {
    pub(super) reader: &'a Reader<'a>,
    /// Its dotted name: `bindings.Notes.fs`.
    pub(super) name: String,
    pub(super) value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub(super) fn root(reader: &'a Reader<'a>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { reader, name: String::new(), value }
    }

    pub(super) fn child(&self, key: &str, value: &'a Spanned<DeValue<'a>>) -> Self {
        let name = if self.name.is_empty() { key.into() } else { format!("{}.{key}", self.name) };
        Self { reader: self.reader, name, value }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn line(&self) -> usize {
        self.reader.line_at(self.value.span().start)
    }

    /// Reports what is wrong with this value, and the fix.
    pub fn reject<T>(&self, reason: impl Display) -> Option<T> {
        let place = if self.name.is_empty() { String::new() } else { format!("{}: ", self.name) };
        self.reader.report(self.value.span().start, format!("{place}{reason}"));
        None
    }

    fn expect<T>(&self, found: Option<T>, wanted: &str) -> Option<T> {
        let kind = self.value.get_ref().type_str();
        let article = if kind.starts_with(['a', 'i']) { "an" } else { "a" };
        found.or_else(|| self.reject(format!("expected {wanted}, but this is {article} {kind}")))
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn text(&self) -> Option<&'a str> {
        let text = self.expect(self.value.get_ref().as_str(), "text in quotes")?;
        if text.contains('\0') { self.reject("remove the NUL character") } else { Some(text) }
    }

    pub fn string(&self) -> Option<String> {
        self.text().map(str::to_owned)
    }

    pub fn flag(&self) -> Option<bool> {
        self.expect(self.value.get_ref().as_bool(), "true or false, without quotes")
    }

    pub fn count(&self, most: usize) -> Option<usize> {
        let number = self.expect(self.value.get_ref().as_integer(), "a whole number")?;
        usize::from_str_radix(number.as_str(), number.radix())
            .ok()
            .filter(|count| (1..=most).contains(count))
            .or_else(|| self.reject(format!("use a number from 1 to {most}")))
    }

    /// Text that a type parses, whose error gives the fix.
    pub fn parse<T: FromStr<Err: Display>>(&self) -> Option<T> {
        self.text()?.trim().parse().map_or_else(|error| self.reject(error), Some)
    }

    /// One of some words, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let typed = self.text()?.trim();
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(typed));
        chosen.map(|(_, value)| *value).or_else(|| {
            self.reject(format!("use one of {}", text::listed(choices.iter().map(|it| it.0))))
        })
    }

    pub fn duration(&self) -> Option<Duration> {
        const WANTED: &str = r#"a time such as "30s", "5m" or "250ms""#;
        const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
        let typed = self.expect(self.value.get_ref().as_str(), WANTED)?;
        // Lower case, because to humantime a capital `M` is a month.
        humantime::parse_duration(&typed.trim().to_lowercase())
            .ok()
            .filter(|time| !time.is_zero() && *time <= YEAR)
            .or_else(|| self.reject(format!("write {WANTED}, above zero and at most a year")))
    }

    pub fn size(&self) -> Option<usize> {
        const WANTED: &str = r#"a size such as "256MiB" or "1GiB""#;
        let typed = self.expect(self.value.get_ref().as_str(), WANTED)?;
        let bytes = typed.trim().parse::<bytesize::ByteSize>().ok();
        bytes
            .and_then(|it| usize::try_from(it.as_u64()).ok())
            .filter(|bytes| *bytes > 0)
            .or_else(|| self.reject(format!("write {WANTED}, above zero")))
    }

    /// An absolute path, from one that may be relative to the config or start with `~`.
    pub fn path(&self) -> Option<PathBuf> {
        let typed = std::path::Path::new(self.text()?);
        if typed.as_os_str().is_empty() {
            return self.reject(r#"the path is empty; write "." for the config's own folder"#);
        }
        let path = match typed.strip_prefix("~") {
            Ok(rest) => dirs::home_dir().or_else(|| self.reject("no home folder"))?.join(rest),
            Err(_) => self.folder().join(typed),
        };
        Some(path.components().collect())
    }

    pub fn file(&self) -> &std::path::Path {
        self.reader.file
    }

    /// The folder that the config is in.
    pub fn folder(&self) -> PathBuf {
        self.reader.folder.to_owned()
    }

    pub fn list<T>(&self, mut read: impl FnMut(&Self) -> Option<T>) -> Option<Vec<T>> {
        let values = self.expect(self.value.get_ref().as_array(), "a list in [ ]")?;
        let item = |value| Self { value, ..self.clone() };
        Some(values.iter().filter_map(|value| read(&item(value))).collect())
    }

    /// A table with fixed keys. Those that `read` does not ask for are reported as unknown.
    pub fn table<T>(&self, read: impl FnOnce(&mut Table<'a>) -> T) -> Option<T> {
        let entries = self.expect(self.value.get_ref().as_table(), "a table of `key = value`")?;
        let mut table = Table::new(self.clone(), entries);
        let value = read(&mut table);
        table.reject_unknown_keys();
        Some(value)
    }

    /// A table whose keys the user chooses.
    pub fn entries<T>(&self, mut read: impl FnMut(&'a str, &Self) -> Option<T>) -> Option<Vec<T>> {
        let entries = self.expect(self.value.get_ref().as_table(), "a table of `key = value`")?;
        let entry = |(key, value): (&'a Spanned<toml::de::DeString<'a>>, _)| {
            read(key.get_ref(), &self.child(key.get_ref(), value))
        };
        Some(entries.iter().filter_map(entry).collect())
    }

    /// Changes with the value, and not with its place in the file.
    pub fn digest(&self) -> String {
        self.digest_without(&[])
    }

    /// The same, for a table less some of its keys.
    pub fn digest_without(&self, keys: &[&str]) -> String {
        fn spell(value: &DeValue<'_>, without: &[&str], out: &mut String) {
            match value {
                DeValue::Array(values) => {
                    values.iter().for_each(|it| spell(it.get_ref(), &[], out))
                }
                DeValue::Table(entries) => entries.iter().for_each(|(key, value)| {
                    if !without.iter().any(|it| it.eq_ignore_ascii_case(key.get_ref())) {
                        out.extend([key.get_ref(), "="]);
                        spell(value.get_ref(), &[], out);
                    }
                }),
                scalar => out.push_str(&format!("{scalar:?}")),
            }
            out.push('\0');
        }
        let mut spelling = self.folder().display().to_string();
        spell(self.value.get_ref(), keys, &mut spelling);
        text::digest(spelling)
    }

    /// Any value, with dates as text.
    pub fn json(&self) -> Option<Value> {
        match self.value.get_ref() {
            DeValue::Datetime(time) => Some(time.to_string().into()),
            DeValue::Array(_) => self.list(Self::json).map(Value::Array),
            DeValue::Table(_) => {
                self.entries(|key, item| Some((key.to_owned(), item.json()?))).map(Value::from_iter)
            }
            _ => match Value::deserialize(ValueDeserializer::from(self.value.clone())) {
                Ok(Value::Null) | Err(_) => self.reject("JSON cannot hold this number"),
                Ok(value) => Some(value),
            },
        }
    }
}
