//! `paddock inspect`, and the look at a component that the other commands begin with.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use bytesize::ByteSize;
use serde_json::Value;

use super::report::{rows, word};
use super::{Usage, print, print_json, progress};
use crate::capabilities::{Limits, Need};
use crate::registry::{self, Reference};
use crate::sandbox::{Compiler, Pin, Source};
use crate::services::inspection::{Inspection, Inspector, MethodSummary};
use crate::{Home, os, text};

pub struct Looker {
    inspector: Inspector,
    pub limits: Limits,
}

impl Looker {
    pub fn new(home: &Home) -> Result<Self> {
        let inspector = Inspector::new(home, Compiler::Process(os::this_program()?))?;
        Ok(Self { inspector, limits: Limits::default() })
    }

    pub async fn inspect(&self, source: &Source) -> Result<Inspection> {
        self.inspect_within(source, self.limits).await
    }

    pub async fn inspect_within(&self, source: &Source, limits: Limits) -> Result<Inspection> {
        let inspection = self.inspector.inspect(source, limits);
        progress::showing(self.inspector.loading(), None, inspection)
            .await
            // A parser's complaint can quote all that the guest declared.
            .map_err(|reason| anyhow!(text::clip(&reason, 1500)))
    }
}

/// What a typed reference names now.
pub async fn source(typed: &str) -> Result<Source> {
    if Reference::is_meant(typed) {
        return latest(&typed.parse().map_err(Usage)?).await;
    }
    Ok(match Source::builtin(typed) {
        Some(builtin) => builtin.map_err(Usage)?,
        None if !Path::new(typed).exists() => bail!(
            "there is no file {typed}; run `paddock build`, or name a registry's component as \
             oci://registry/name:tag"
        ),
        None => Source::File(std::path::absolute(typed)?),
    })
}

pub async fn latest(reference: &Reference) -> Result<Source> {
    let digest = registry::resolve(reference).await;
    let digest =
        digest.map_err(|it| anyhow!("the component {reference} cannot be fetched: {it}"))?;
    Ok(pinned(reference, digest))
}

pub fn pinned(reference: &Reference, digest: String) -> Source {
    Source::Registry(Box::new((reference.clone(), Pin::Digest(digest))))
}

pub async fn run(looker: &Looker, typed: &str, json: bool) -> Result<()> {
    let inspection = looker.inspect(&source(typed).await?).await?;
    if json { print_json(&inspection) } else { print(describe(&inspection)) }?;
    inspection.sound().map(drop).map_err(|reason| anyhow!(reason))
}

pub fn describe(it: &Inspection) -> String {
    let or_none = |lines: Vec<String>| if lines.is_empty() { vec!["none".into()] } else { lines };
    let withheld = it.withheld.iter().map(|it| format!("{} ({})", it.method, it.reason));
    let needs = match it.plain {
        true => vec!["a plain component cannot say".into()],
        false => or_none(it.needs.iter().map(need).collect()),
    };
    let settings =
        it.config_schema.iter().flat_map(properties).map(|(key, schema, is_required)| {
            let purpose = schema.get("description").and_then(Value::as_str).unwrap_or_default();
            let required = if is_required { ", required" } else { "" };
            let [key, kind, purpose] = [key, type_of(schema), purpose].map(first_line);
            format!("{key} ({kind}{required})  {purpose}")
        });
    spelled_out(&rows(
        format!("{} {}", it.name, first_line(&it.version)).trim_end(),
        [
            ("description", vec![it.description.clone()]),
            ("runs as", vec![manner(it)]),
            ("size", vec![ByteSize(it.size as u64).to_string()]),
            ("digest", vec![it.digest.clone()]),
            ("needs", needs),
            ("config", settings.collect()),
            ("methods", it.methods.iter().map(signature).chain(it.methods_error.clone()).collect()),
            ("withheld", withheld.collect()),
            ("instructions", vec![it.instructions.clone()]),
            ("imports", packages(&it.imports)),
        ],
    ))
}

/// Shows control and invisible characters as escapes. An agent reads what they would hide, so the
/// person who approves the text must see it too.
pub fn spelled_out(text: &str) -> String {
    let is_hidden = |c: char| match c {
        '\n' | '\t' | ' '..='~' => false,
        // Variation selectors, which count as printable.
        '\u{e0100}'..='\u{e01ef}' => true,
        // After a letter, since a combining mark that starts a text is escaped too.
        _ => format!("a{c}").escape_debug().count() > 2,
    };
    text.chars()
        .map(|c| if is_hidden(c) { c.escape_unicode().to_string() } else { c.into() })
        .collect()
}

pub fn manner(it: &Inspection) -> String {
    let state = if it.stateless { "stateless" } else { "one call at a time" };
    let start = if it.auto_initialize { "with the host" } else { "on first use" };
    format!("{}, {} lifetime, {state}, starts {start}", word(it.scope), word(it.lifetime))
}

pub fn need(need: &Need) -> String {
    let write = if need.write { ", to write" } else { "" };
    let optional = if need.optional { ", optional" } else { "" };
    format!("{} {}{write}{optional}: {}", need.kind, need.name, first_line(&need.purpose))
}

/// A schema's top-level keys, each with its own schema and whether it is required.
pub fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value, bool)> {
    let all = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    let required: std::collections::HashSet<_> = required.filter_map(Value::as_str).collect();
    all.map(move |(key, property)| (key, property, required.contains(key.as_str())))
}

pub fn type_of(schema: &Value) -> &str {
    match &schema["type"] {
        Value::Array(all) => all.iter().filter_map(Value::as_str).find(|it| *it != "null"),
        one => one.as_str(),
    }
    .unwrap_or("any")
}

pub fn first_line(text: &str) -> String {
    text::clip(text.lines().next().unwrap_or_default(), 200)
}

fn signature(method: &MethodSummary) -> String {
    let parameters = properties(&method.input_schema)
        .map(|(name, _, is_required)| first_line(name) + if is_required { "" } else { "?" });
    let (name, parameters) = (&method.name, parameters.collect::<Vec<_>>().join(", "));
    let audience = if method.projected { "" } else { " [operator]" };
    format!("{name}({parameters}){audience}  {}", first_line(&method.description))
}

/// `wasi:io@0.2.6: error, poll`
fn packages(interfaces: &[String]) -> Vec<String> {
    let mut packages = std::collections::BTreeMap::<String, Vec<&str>>::new();
    for interface in interfaces {
        let (name, version) = interface.split_at(interface.find('@').unwrap_or(interface.len()));
        let (package, name) = name.split_once('/').unwrap_or(("", name));
        packages.entry(format!("{package}{version}")).or_default().push(name);
    }
    packages.iter().map(|(package, names)| format!("{package}: {}", names.join(", "))).collect()
}
