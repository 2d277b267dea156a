//! Gives each exposed upstream tool a method name that calls it and no other.
//!
//! Every tool has a hashed name, which depends on that tool alone. It is listed under its plain
//! name instead when nothing else has a claim to that.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use heck::ToUpperCamelCase;
use paddock_sdk::Method;
use paddock_sdk::serde_json::{self, Map, Value};

use crate::config::Config;

/// Reserved under `generic = false` too, so that the setting never changes what a name calls.
const GENERIC_METHODS: [&str; 8] = [
    "ToPing",
    "ToListServerTools",
    "ToCallTool",
    "ToCallTextTool",
    "ToListResources",
    "ToReadResource",
    "ToListPrompts",
    "ToGetPrompt",
];

/// Leaves room for a hash within the contract's 128 characters.
const MAX_PLAIN_LENGTH: usize = 110;
const MAX_ALIAS_LENGTH: usize = 64;

#[derive(Default)]
pub struct Wrappers {
    /// The tool behind each name that was ever given out. An entry never changes.
    tools: BTreeMap<String, String>,
}

impl Wrappers {
    /// The upstream tool that a method calls.
    pub fn tool(&self, method: &str) -> Option<&str> {
        self.tools.get(method).map(String::as_str)
    }

    /// The exposed tools, under their method names.
    pub fn wrap(&mut self, config: &Config, mut tools: Vec<Method>) -> Vec<Method> {
        let mut seen = BTreeSet::new();
        tools.retain(|tool| config.exposes(&tool.name) && seen.insert(tool.name.clone()));
        let named = sole_claimants(config.exact_names());
        let listed = sole_claimants(seen.iter().map(String::as_str));

        tools.retain_mut(|method| {
            let tool = std::mem::take(&mut method.name);
            let plain = plain_name(&tool);
            // An exact name in `expose` outranks a glob, so that no list of tools can rename it.
            let is_owner = named.get(&plain).or(listed.get(&plain)) == Some(&Some(tool.as_str()));
            let may_be_plain = is_owner
                && tool.is_ascii()
                && plain.len() < MAX_PLAIN_LENGTH
                && !GENERIC_METHODS.contains(&plain.as_str());

            add_alias(method, &tool);
            let hashed =
                hashed_names(&plain, &tool).into_iter().find(|name| self.give(name, &tool));
            let name = if may_be_plain && self.give(&plain, &tool) { Some(plain) } else { hashed };
            name.map(|name| method.name = name).is_some()
        });
        tools
    }

    /// Ties the name to the tool, unless another tool has had it.
    fn give(&mut self, name: &str, tool: &str) -> bool {
        self.tools.entry(name.into()).or_insert_with(|| tool.into()) == tool
    }
}

/// Lets a binding with `prefix = false` publish the tool under its own name.
fn add_alias(method: &mut Method, tool: &str) {
    let is_alias = (1..=MAX_ALIAS_LENGTH).contains(&tool.len())
        && tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        && !GENERIC_METHODS.contains(&tool);
    if is_alias {
        let extra = method.extra.as_ref().and_then(|json| serde_json::from_str(json).ok());
        let mut extra: Map<String, Value> = extra.unwrap_or_default();
        extra.insert("alias".into(), tool.into());
        method.extra = Some(Value::from(extra).to_string());
    }
}

/// For each plain name, the tool that maps to it, or `None` if several do.
fn sole_claimants<'a>(tools: impl Iterator<Item = &'a str>) -> BTreeMap<String, Option<&'a str>> {
    let mut claimants = BTreeMap::new();
    for tool in tools {
        let claimant = claimants.entry(plain_name(tool)).or_insert(Some(tool));
        *claimant = claimant.filter(|first| *first == tool);
    }
    claimants
}

/// It never holds `_`, so it never equals a hashed name.
fn plain_name(tool: &str) -> String {
    let words = tool.replace(|c: char| !c.is_ascii(), " ").to_upper_camel_case();
    // Only `To` and a capital is projected.
    let prefix = if words.starts_with(|c: char| c.is_ascii_uppercase()) { "To" } else { "ToTool" };
    prefix.chars().chain(words.chars()).take(MAX_PLAIN_LENGTH).collect()
}

/// A short name, and a longer one for when two short hashes are equal.
fn hashed_names(plain: &str, tool: &str) -> [String; 2] {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(tool.as_bytes());
    let hash = hasher.finish();
    [format!("{plain}_{:08x}", hash as u32), format!("{plain}_{hash:016x}")]
}

#[cfg(test)]
mod tests;
