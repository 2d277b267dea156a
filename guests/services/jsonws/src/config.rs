//! The binding's `config`: where the document and the web service are, and what is offered.

use std::collections::BTreeMap;

use paddock_sdk::{Error, Result};
use wildmatch::WildMatch;

use crate::text;

#[paddock_sdk::data]
#[derive(Default)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The OpenAPI 3.0 or 3.1 document, in JSON or YAML: a URL, or a path in one of the roots.
    pub document: String,
    /// What each operation's path is added to. The document's own `servers` are never used.
    pub base_url: String,
    /// The operations to offer, as an operationId or as "POST /pets/{id}", with * and ? as globs.
    #[serde(default = "only_reads")]
    pub expose: Vec<String>,
    /// Headers for every request. A token belongs in the binding's `secrets` instead.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// Query, header and cookie parameters that are never offered.
    #[serde(default)]
    pub omit: Vec<String>,
    /// Path parameters whose values may hold a slash.
    #[serde(default)]
    pub allow_slashes: Vec<String>,
}

fn only_reads() -> Vec<String> {
    vec!["GET *".into()]
}

impl Config {
    pub fn check(&self) -> Result<()> {
        let base = &self.base_url;
        if !is_url(base) || base.contains(['?', '#', '@', '{', ' ']) {
            return Err(Error::invalid(
                "`base-url` must be an http or https URL with no user, query or variable, such \
                 as \"https://api.example.com/v1\"",
            ));
        }
        if !is_url(&self.document) && !self.document.starts_with('/') {
            return Err(Error::invalid(
                "`document` must be an http or https URL, or a file's path as the service sees \
                 it, such as \"/openapi/api.yaml\" with `fs = [{ host = \"./api\", guest = \
                 \"/openapi\" }]`",
            ));
        }
        self.headers.iter().try_for_each(|(name, value)| check_header(name, value))
    }

    pub fn omits(&self, parameter: &str) -> bool {
        self.omit.iter().any(|name| name.eq_ignore_ascii_case(parameter))
    }

    pub fn sets_header(&self, header: &str) -> bool {
        self.headers.keys().any(|name| name.eq_ignore_ascii_case(header))
    }
}

fn check_header(name: &str, value: &str) -> Result<()> {
    if name.eq_ignore_ascii_case("authorization") {
        return Err(Error::invalid(
            "`headers` may not hold a token; give the binding `secrets.TOKEN = { env = \"…\", \
             send-to = [\"…\"] }`, and the host adds it",
        ));
    }
    if !text::is_header_name(name) || !text::is_header_value(value) {
        return Err(Error::invalid(format!("in `headers`, {name:?} is not a valid header")));
    }
    Ok(())
}

pub fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| {
        ["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())
            && !rest.is_empty()
            && !rest.starts_with('/')
    })
}

/// An entry of `expose`.
pub struct Choice<'a> {
    pub written: &'a str,
    /// Present for "POST /pets". Such an entry never matches an id, which a document could set
    /// to "GET anything" on an operation that deletes.
    verb: Option<WildMatch>,
    pattern: WildMatch,
}

impl<'a> Choice<'a> {
    pub fn new(written: &'a str) -> Self {
        let parts = written.trim().split_once(' ').map(|(verb, path)| (verb, path.trim_start()));
        match parts.filter(|(_, path)| path.starts_with(['/', '*'])) {
            Some((verb, path)) => Self {
                written,
                verb: Some(WildMatch::new(&verb.to_ascii_uppercase())),
                pattern: WildMatch::new(path),
            },
            None => Self { written, verb: None, pattern: WildMatch::new(written) },
        }
    }

    pub fn is_glob(&self) -> bool {
        self.written.contains(['*', '?'])
    }

    pub fn matches(&self, verb: &str, path: &str, id: Option<&str>) -> bool {
        match &self.verb {
            Some(wanted) => wanted.matches(verb) && self.pattern.matches(path),
            None => self.pattern.matches(id.unwrap_or_default()),
        }
    }
}
