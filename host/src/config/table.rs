//! A table with fixed keys, which learns what is allowed from what it is asked for.

use std::fmt::Display;

use toml::de::DeTable;

use super::Item;
use crate::text;

pub struct Table<'a> {
    item: Item<'a>,
    entries: &'a DeTable<'a>,
    known: Vec<&'static str>,
    refused: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub(super) fn new(item: Item<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { item, entries, known: Vec::new(), refused: Vec::new() }
    }

    /// The table as a whole.
    pub fn item(&self) -> &Item<'a> {
        &self.item
    }

    fn find(&self, key: &str) -> Option<Item<'a>> {
        let mut found = self
            .entries
            .iter()
            .filter(|(typed, _)| typed.get_ref().eq_ignore_ascii_case(key))
            .map(|(typed, value)| self.item.child(typed.get_ref(), value));
        let first = found.next();
        for again in found {
            again.reject::<()>(format!("`{key}` is set twice, in different letter case; keep one"));
        }
        first
    }

    /// The value of a key, in any letter case.
    pub fn get(&mut self, key: &'static str) -> Option<Item<'a>> {
        self.known.push(key);
        self.find(key)
    }

    pub fn optional<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Item<'a>) -> Option<T>,
    ) -> Option<T> {
        read(&self.get(key)?)
    }

    pub fn or_default<T: Default>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Item<'a>) -> Option<T>,
    ) -> T {
        self.optional(key, read).unwrap_or_default()
    }

    /// `example` is a value to show when the key is missing.
    pub fn required<T>(
        &mut self,
        key: &'static str,
        example: &str,
        read: impl FnOnce(&Item<'a>) -> Option<T>,
    ) -> Option<T> {
        match self.get(key) {
            Some(item) => read(&item),
            None => self.item.reject(format!("`{key}` is missing; add `{key} = {example}`")),
        }
    }

    /// Rejects keys that people try here, with a better reason than "unknown".
    pub fn refuse(&mut self, keys: &[&'static str], reason: impl Display) {
        self.refused.extend(keys);
        for item in keys.iter().filter_map(|key| self.find(key)) {
            item.reject::<()>(&reason);
        }
    }

    pub(super) fn reject_unknown_keys(self) {
        for (key, _) in self.entries.iter() {
            let typed = key.get_ref();
            if self.known.iter().chain(&self.refused).any(|it| it.eq_ignore_ascii_case(typed)) {
                continue;
            }
            let fix = match text::nearest(typed, self.known.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the keys here are {}", text::listed(&self.known)),
            };
            let place = match self.item.name.as_str() {
                "" => String::new(),
                name => format!("{name}: "),
            };
            self.item
                .reader
                .report(key.span().start, format!("{place}unknown key `{typed}`; {fix}"));
        }
    }
}
