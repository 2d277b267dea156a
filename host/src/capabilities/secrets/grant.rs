//! A secret as the config describes it: where it comes from, and the one place where it goes.

use std::path::PathBuf;

use http::HeaderName;
use serde::{Deserialize, Serialize};

use crate::capabilities::{env, http as outbound};
use crate::config::{self, Item, Table};

#[derive(Clone)]
pub enum Source {
    Variable(String),
    File(PathBuf),
    Store(String),
}

pub enum Place {
    /// After some fixed text, such as `Bearer `.
    Header(HeaderName, String),
    /// As the password of this user.
    Basic(String),
    Query(String),
    /// At the start of the path, after this text.
    Path(String),
}

pub struct Grant {
    pub name: String,
    pub source: Source,
    /// Whether it is from the store only because no source was given.
    pub by_default: bool,
    pub send_to: Vec<outbound::Grant>,
    pub place: Place,
    pub reveal: bool,
    /// Of its table, to tell whether a reload changed it.
    pub digest: String,
}

/// A secret that a binding was granted, without its value.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SecretSummary {
    /// What the binding calls it.
    pub name: String,
    /// Where its value comes from.
    pub source: String,
    /// The URL prefixes that it is attached to.
    pub send_to: Vec<String>,
    /// Whether the guest may read it.
    pub reveal: bool,
}

/// Text in an upstream's settings, given outright or as `{ secret = "NAME" }`.
#[derive(Clone)]
pub enum Text {
    Plain(String),
    Secret { name: String, prefix: String },
}

pub fn read(table: &Item<'_>) -> Option<Vec<Grant>> {
    table.entries(|name, item| {
        if !config::is_key(name) {
            return item.reject(super::SecretError::Name);
        }
        if item.is_text() {
            return item.reject(format!(
                "a secret's value does not belong in the config; write `{{ env = \"VARIABLE\" }}`, \
                 or `{{}}` and run `paddock secret set {name}`"
            ));
        }
        item.table(|table| Grant::read(name, table))?
    })
}

pub fn read_name(item: &Item<'_>) -> Option<String> {
    let name = item.text()?;
    if !config::is_key(name) || env::is_like_a_token(name) {
        return item.reject(r#"give the name of a secret, such as "API_TOKEN", not its value"#);
    }
    Some(name.to_owned())
}

/// Of keys that rule each other out, the one that is given.
fn at_most_one<T>(
    table: &Table<'_>,
    keys: &str,
    given: impl IntoIterator<Item = Option<T>>,
) -> Option<T> {
    let mut given = given.into_iter().flatten();
    let first = given.next();
    if given.next().is_some() {
        table.item().reject::<()>(format!("give only one of {keys}"));
    }
    first
}

impl Grant {
    fn read(name: &str, table: &mut Table<'_>) -> Option<Self> {
        table.refuse(
            &["value"],
            "a value does not belong in the config; use `env`, `file` or the store",
        );
        let sources = [
            table.optional("env", env::read_name).map(Source::Variable),
            table.optional("file", Item::path).map(Source::File),
            table.optional("store", read_name).map(Source::Store),
        ];
        let source = at_most_one(table, "`env`, `file` and `store`", sources);

        let send_to = table.or_default("send-to", |list| {
            list.list(|item| match item.parse::<outbound::Grant>()? {
                grant if grant.is_for_any_host() => item
                    .reject("with `*` the guest would choose who gets the secret; name the host"),
                grant => Some(grant),
            })
        });
        let prefix = table.optional("prefix", Item::string);
        let header = table.optional("header", read_header_name);
        if prefix.is_some() && header.is_none() {
            table.item().reject::<()>("`prefix` goes with `header`");
        }
        let places = [
            header.map(|header| Place::Header(header, prefix.unwrap_or_default())),
            table.optional("basic", Item::string).map(Place::Basic),
            table.optional("query", Item::string).map(Place::Query),
            table.optional("path-prefix", read_path_prefix).map(Place::Path),
        ];
        let place = at_most_one(table, "`header`, `basic`, `query` and `path-prefix`", places);
        if place.is_some() && send_to.is_empty() {
            table
                .item()
                .reject::<()>(r#"say who gets it: add `send-to = ["https://api.example.com"]`"#);
        }
        Some(Self {
            name: name.to_owned(),
            digest: table.item().digest(),
            by_default: source.is_none(),
            source: source.unwrap_or_else(|| Source::Store(name.to_owned())),
            send_to,
            place: place.unwrap_or(Place::Header(http::header::AUTHORIZATION, "Bearer ".into())),
            reveal: table.or_default("reveal", Item::flag),
        })
    }

    pub fn summary(&self) -> SecretSummary {
        SecretSummary {
            name: self.name.clone(),
            source: self.source.to_string(),
            send_to: self.send_to.iter().map(ToString::to_string).collect(),
            reveal: self.reveal,
        }
    }
}

fn read_header_name(item: &Item<'_>) -> Option<HeaderName> {
    let name = HeaderName::try_from(item.text()?).ok();
    name.filter(|name| !wasmtime_wasi_http::DEFAULT_FORBIDDEN_HEADERS.contains(name))
        .or_else(|| item.reject(r#"write the name of a header, such as "X-Api-Key""#))
}

fn read_path_prefix(item: &Item<'_>) -> Option<String> {
    let prefix = item.text().filter(|it| it.starts_with('/') && !it.contains(['?', '#', '{']));
    let fix = r#"write what goes before the secret: "/bot" turns /send into /bot<secret>/send"#;
    prefix.map(str::to_owned).or_else(|| item.reject(fix))
}

impl Text {
    pub fn read(item: &Item<'_>) -> Option<Self> {
        if !item.is_table() {
            return item.string().map(Self::Plain);
        }
        item.table(|table| {
            let name = table.required("secret", r#""NAME""#, read_name);
            Some(Self::Secret { prefix: table.or_default("prefix", Item::string), name: name? })
        })?
    }

    pub fn secret(&self) -> Option<&str> {
        match self {
            Self::Plain(_) => None,
            Self::Secret { name, .. } => Some(name),
        }
    }

    pub fn plain(&self) -> Option<&str> {
        match self {
            Self::Plain(text) => Some(text),
            Self::Secret { .. } => None,
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Variable(name) => write!(out, "the variable {name}"),
            Self::File(path) => write!(out, "the file {}", path.display()),
            Self::Store(name) => write!(out, "the stored secret {name}"),
        }
    }
}
