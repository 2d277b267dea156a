//! A proposed binding, and its TOML.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::cli::terminal_safe;
use crate::{config, text};

/// A first run downloads the server.
const LAUNCHER_TIMEOUT: &str = "2m";

/// It has a `command` or a `url`, and only the fields that go with that one.
#[derive(Clone, Default)]
pub struct Proposal {
    pub name: String,
    pub command: Option<PathBuf>,
    pub args: Vec<Text>,
    pub cwd: Option<PathBuf>,
    pub env: Vec<(String, Text)>,
    pub paths: Vec<(PathBuf, Access)>,
    pub network: bool,
    pub launcher: bool,
    /// Why it would not work confined.
    pub unconfinable: Option<String>,
    /// Set only with the user's consent.
    pub unconfined: bool,
    pub url: Option<Text>,
    pub bearer: Option<Secret>,
    pub headers: Vec<(String, Text)>,
    /// What the user should know of it.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Under the upstream's `read`.
    Read,
    ReadOnlyRoot,
    WritableRoot,
}

#[derive(Clone)]
pub enum Text {
    Plain(String),
    Secret(Secret),
}

#[derive(Clone)]
pub struct Secret {
    /// Goes before it, in the config.
    pub prefix: String,
    pub name: String,
    /// Together, the value to store.
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Known(String),
    Asked(Input),
}

/// A value that only the user has.
#[derive(Clone, PartialEq)]
pub struct Input {
    pub id: String,
    pub description: String,
}

impl Secret {
    /// `None` while a part is still to be asked for.
    pub fn value(&self) -> Option<String> {
        let known = self.parts.iter().map(|part| match part {
            Part::Known(text) => Some(text.as_str()),
            Part::Asked(_) => None,
        });
        known.collect::<Option<String>>().map(|it| it.trim().to_owned())
    }
}

impl Text {
    pub fn plain(&self) -> Option<&str> {
        match self {
            Self::Plain(text) => Some(text),
            Self::Secret(_) => None,
        }
    }

    fn toml(&self) -> String {
        match self {
            Self::Plain(text) => quoted(text),
            Self::Secret(Secret { name, prefix, .. }) if prefix.is_empty() => {
                format!("{{ secret = {} }}", quoted(name))
            }
            Self::Secret(Secret { name, prefix, .. }) => {
                format!("{{ secret = {}, prefix = {} }}", quoted(name), quoted(prefix))
            }
        }
    }
}

impl Proposal {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// Sets a variable that the client's file does not.
    pub fn default_variable(&mut self, name: &str, value: Option<Text>) {
        if self.env.iter().all(|it| it.0 != name) {
            self.env.extend(value.map(|value| (name.to_owned(), value)));
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let named = self.env.iter().chain(&self.headers).map(|it| &it.1);
        self.url.iter().chain(&self.args).chain(named)
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        self.bearer.iter().chain(self.texts().filter_map(|text| match text {
            Text::Secret(secret) => Some(secret),
            Text::Plain(_) => None,
        }))
    }

    pub fn secrets_mut(&mut self) -> impl Iterator<Item = &mut Secret> {
        let named = self.env.iter_mut().chain(&mut self.headers).map(|it| &mut it.1);
        let texts = self.url.iter_mut().chain(&mut self.args).chain(named);
        self.bearer.iter_mut().chain(texts.filter_map(|text| match text {
            Text::Secret(secret) => Some(secret),
            Text::Plain(_) => None,
        }))
    }

    /// The binding's two tables. `comment` is one line, for the first header.
    pub fn toml(&self, comment: &str) -> String {
        let roots = self.paths.iter().filter(|it| it.1 != Access::Read).map(|(host, access)| {
            let write = if *access == Access::WritableRoot { ", write = true" } else { "" };
            format!("{{ host = {}{write} }}", path(host))
        });
        let binding = lines([
            ("component", Some(quoted("builtin:mcp"))),
            ("config", Some(r#"{ expose = ["*"] }"#.into())),
            ("fs", list(roots)),
        ]);
        let read = self.paths.iter().filter(|it| it.1 == Access::Read).map(|it| path(&it.0));
        let boundary = lines([
            ("read", list(read)),
            ("network", (self.network && !self.unconfined).then(|| "true".into())),
            ("confine", self.unconfined.then(|| "false".into())),
            (
                "timeout",
                (self.launcher || self.unconfinable.is_some()).then(|| quoted(LAUNCHER_TIMEOUT)),
            ),
        ]);
        let (name, server) = (&self.name, lines(self.server()));
        format!(
            "[bindings.{name}] {comment}\n{binding}\n[bindings.{name}.mcp.server]\n{server}{boundary}"
        )
    }

    /// The upstream's keys that say which server it is, each with its TOML.
    pub fn server(&self) -> [(&'static str, Option<String>); 7] {
        [
            ("command", self.command.as_deref().map(path)),
            ("args", list(self.args.iter().map(Text::toml))),
            ("cwd", self.cwd.as_deref().map(path)),
            ("env", table(&self.env)),
            ("url", self.url.as_ref().map(Text::toml)),
            ("bearer-token-secret", self.bearer.as_ref().map(|it| quoted(&it.name))),
            ("headers", table(&self.headers)),
        ]
    }
}

/// On one line. JSON's escapes are TOML's too.
pub fn quoted(text: &str) -> String {
    terminal_safe(&text::json(&text))
}

fn path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

fn lines<const N: usize>(pairs: [(&str, Option<String>); N]) -> String {
    let mut out = String::new();
    for (key, value) in pairs.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        let _ = writeln!(out, "{key} = {value}");
    }
    out
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.collect();
    match items.join(", ") {
        line if line.is_empty() => None,
        line if line.len() <= 88 || items.len() == 1 => Some(format!("[{line}]")),
        _ => Some(format!("[\n    {},\n]", items.join(",\n    "))),
    }
}

fn table(pairs: &[(String, Text)]) -> Option<String> {
    let pair = |(key, value): &(String, Text)| {
        format!(
            "{} = {}",
            if config::is_key(key) { key.clone() } else { quoted(key) },
            value.toml()
        )
    };
    let pairs: Vec<_> = pairs.iter().map(pair).collect();
    (!pairs.is_empty()).then(|| format!("{{ {} }}", pairs.join(", ")))
}
