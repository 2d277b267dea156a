//! The binding's `config`, which chooses what of the upstream is offered as the service's own.

use paddock_sdk::{Error, Method, Result};
use wildmatch::WildMatch;

const SUGGESTIONS: usize = 3;

#[paddock_sdk::data]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The server's tools that each get a method of their own: names, or globs with * and ?.
    pub expose: Vec<String>,
    /// Whether to offer ToCallTool and the other methods that work with any server.
    pub generic: bool,
    /// What else of the server's to pass on to clients, as the binding's own.
    pub offer: Vec<Offer>,
}

#[paddock_sdk::data]
#[derive(PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Offer {
    Resources,
    Prompts,
}

impl Default for Config {
    fn default() -> Self {
        Self { expose: Vec::new(), generic: true, offer: Vec::new() }
    }
}

impl Config {
    pub fn check(&self) -> Result<()> {
        if self.has_only_wrappers() && self.expose.is_empty() {
            return Err(Error::invalid(
                "`generic = false` with nothing exposed leaves no tools; name some, as in \
                 `config = { generic = false, expose = [\"search_*\"] }`",
            ));
        }
        Ok(())
    }

    pub fn has_only_wrappers(&self) -> bool {
        !self.generic && self.offer.is_empty()
    }

    pub fn exposes(&self, tool: &str) -> bool {
        self.expose.iter().any(|pattern| WildMatch::new(pattern).matches(tool))
    }

    /// The entries of `expose` that are not globs.
    pub fn exact_names(&self) -> impl Iterator<Item = &str> {
        self.expose.iter().map(String::as_str).filter(|entry| !entry.contains(['*', '?']))
    }

    /// One line for each exact name that is not among the tools.
    pub fn warnings(&self, tools: &[Method]) -> Vec<String> {
        let missing = self.exact_names().filter(|name| tools.iter().all(|tool| tool.name != *name));
        missing.map(|name| missing_tool(name, tools)).collect()
    }
}

fn missing_tool(name: &str, tools: &[Method]) -> String {
    let mut nearest: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
    nearest.sort_by_cached_key(|tool| strsim::levenshtein(name, tool));
    nearest.truncate(SUGGESTIONS);
    let nearest = if nearest.is_empty() { "none".into() } else { nearest.join(", ") };
    format!(
        "`expose` names `{name}`, which the MCP server lacks or the `tools` filter hides \
         (nearest: {nearest})"
    )
}
