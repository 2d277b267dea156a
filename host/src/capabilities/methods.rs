//! A grant of methods, as `Binding.Method`. It never names a tool, which a guest helps to choose.

use std::fmt;
use std::str::FromStr;

use wildmatch::WildMatch;

use crate::config::{self, Item};

#[derive(Clone, Default, PartialEq)]
pub struct MethodGrants(Vec<Pattern>);

#[derive(Clone, PartialEq)]
struct Pattern {
    binding: String,
    method: WildMatch,
}

impl MethodGrants {
    pub fn read(list: &Item<'_>) -> Option<Self> {
        list.list(Item::parse).map(Self)
    }

    fn of<'a>(&'a self, binding: &'a str) -> impl Iterator<Item = &'a WildMatch> {
        self.0.iter().filter(move |it| it.binding == binding).map(|it| &it.method)
    }

    pub fn has_some_of(&self, binding: &str) -> bool {
        self.of(binding).next().is_some()
    }

    pub fn has_all_of(&self, binding: &str) -> bool {
        self.of(binding).any(|method| method.pattern_chars() == ['*'])
    }

    pub fn has(&self, binding: &str, method: &str) -> bool {
        self.of(binding).any(|it| it.matches(method))
    }

    /// Whether it is granted by its very name, with no `*`.
    pub fn names(&self, binding: &str, method: &str) -> bool {
        self.of(binding).any(|it| it.pattern_chars().iter().copied().eq(method.chars()))
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|it| self.0.contains(it) || self.has_all_of(&it.binding))
    }

    /// The same for a service, to which a name in full can grant more than `*` does.
    pub fn covers_as_written(&self, other: &Self) -> bool {
        other.0.iter().all(|it| self.0.contains(it))
    }

    pub fn bindings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.binding.as_str())
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(ToString::to_string).collect()
    }
}

impl FromStr for Pattern {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '*';
        let (binding, method) = typed.split_once('.').unwrap_or_default();
        if !config::is_name(binding) || method.is_empty() || !method.chars().all(is_part) {
            return Err(
                r#"write a binding and its method, such as "Notes.ToSearchWiki" or "Notes.*""#,
            );
        }
        Ok(Self { binding: binding.into(), method: WildMatch::new(method) })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.binding, self.method)
    }
}
