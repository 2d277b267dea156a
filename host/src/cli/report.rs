//! `paddock tools`, `status` and `check`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Serialize;
use tokio::time::timeout;

use super::{print, print_json, progress, remark};
use crate::{
    BindingStatus, GrantSummary, Host, Initialization, Level, Session, Status, Tool, printable,
    text,
};

/// How long one slow binding may keep the others from being shown, loading aside.
const PATIENCE: Duration = Duration::from_secs(10);

async fn settled(session: &Session) -> Status {
    let host = session.host();
    let settling = async {
        let mut settle = std::pin::pin!(session.settle());
        while timeout(PATIENCE, &mut settle).await.is_err() && !host.loading().borrow().is_empty() {
        }
    };
    progress::showing(host.loading(), Some("Starting the bindings"), settling).await;
    host.status()
}

pub async fn tools(session: &Session, json: bool) -> Result<()> {
    show_tools(settled(session).await, &session.tools().await, json)
}

pub fn show_tools(status: Status, tools: &[Tool], json: bool) -> Result<()> {
    for binding in status.bindings {
        let slow = (binding.initialization == Initialization::Pending)
            .then(|| "it is still starting, and may have more tools".into());
        for error in binding.error.into_iter().chain(slow).chain(binding.warnings) {
            remark(format!("warning: [{}] {error}", binding.name));
        }
    }

    if json {
        return print_json(&tools);
    }
    let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or_default();
    tools.iter().try_for_each(|tool| {
        let summary =
            tool.description.as_deref().and_then(|it| it.lines().next()).unwrap_or_default();
        print(format!("{:width$}  {}", tool.name, printable(&text::clip(summary, 100))).trim_end())
    })
}

pub async fn status(session: &Session, json: bool) -> Result<()> {
    show_status(&settled(session).await, json)
}

pub fn show_status(status: &Status, json: bool) -> Result<()> {
    if json {
        return print_json(status);
    }
    if let Some(error) = &status.reload_error {
        remark(format!("warning: the last edit is not running: {error}"));
    }
    if status.bindings.is_empty() {
        remark("The config has no bindings.");
        return Ok(());
    }
    print(printable(&status.bindings.iter().map(describe).collect::<Vec<_>>().join("\n\n")))
}

pub async fn check(host: &Host, path: &Path) -> Result<()> {
    let mistakes = progress::showing(host.loading(), None, host.check()).await;
    if !mistakes.is_empty() {
        bail!("{}", mistakes.join("\n"));
    }
    let bindings = host.status().bindings;
    for BindingStatus { name, warnings, .. } in &bindings {
        warnings.iter().for_each(|warning| remark(format!("warning: [{name}] {warning}")));
    }
    let bindings = bindings.len();
    let plural = if bindings == 1 { "" } else { "s" };
    print(printable(&format!("{} is sound: {bindings} binding{plural}.", path.display())))
}

/// The word that JSON has for a variant, so that both outputs agree.
pub fn word(variant: impl Serialize) -> String {
    text::json(&variant).replace('"', "")
}

pub fn state(binding: &BindingStatus) -> String {
    match binding.level {
        _ if binding.stopped => "stopped".into(),
        Level::Ready => "ready, with no method to project".into(),
        level => word(level),
    }
}

fn describe(binding: &BindingStatus) -> String {
    let service = binding.service.iter().map(|it| {
        let calls = match it.concurrency {
            1 => "one call at a time".into(),
            most => format!("up to {most} calls at once"),
        };
        let (scope, lifetime) = (word(it.scope), word(it.lifetime));
        let service = format!("{} {}", it.name, it.version);
        format!("{} ({scope}, {lifetime} lifetime, {calls})", service.trim_end())
    });
    let sessions = binding
        .sessions
        .iter()
        .map(|it| format!("{} {}: {}", it.client, it.key, word(it.initialization)));
    let offers = [(binding.resources, "resources"), (binding.prompts, "prompts")];
    let offers =
        offers.into_iter().filter(|it| it.0 > 0).map(|(count, kind)| format!("{kind}: {count}"));
    let pages = binding.pages.then(|| format!("pages at /web-modules/{}/", binding.name));
    let unprojected = binding.unprojected.iter().map(|it| format!("{} ({})", it.method, it.reason));
    let all = [
        ("component", vec![binding.component.clone()]),
        ("service", service.collect()),
        ("level", vec![state(binding)]),
        ("initialization", vec![word(binding.initialization)]),
        ("sessions", sessions.filter(|_| binding.sessions.len() > 1).collect()),
        ("error", binding.error.iter().cloned().collect()),
        ("warnings", binding.warnings.clone()),
        ("tools", binding.tools.clone()),
        ("not projected", unprojected.collect()),
        ("offers", offers.chain(pages).collect()),
        ("grants", grants(&binding.grants)),
    ];

    rows(&binding.name, all)
}

pub fn rows<const N: usize>(heading: &str, rows: [(&str, Vec<String>); N]) -> String {
    let mut out = heading.to_owned();
    for (label, values) in rows {
        // Every line is indented, so that a guest's text cannot pass for a row or a binding.
        for (index, line) in values.iter().flat_map(|value| value.lines()).enumerate() {
            out += format!("\n  {:16}{line}", if index == 0 { label } else { "" }).trim_end();
        }
    }
    out
}

pub fn grants(grants: &GrantSummary) -> Vec<String> {
    let roots = grants
        .fs
        .iter()
        .map(|it| format!("fs {} at {} ({})", it.host.display(), it.guest, it.access()));
    let secrets = grants.secrets.iter().map(|it| {
        let sent = it.send_to.iter().map(|prefix| format!("; sent to {prefix}"));
        let revealed = it.reveal.then(|| "; the guest can read it".to_owned());
        format!("secret {} from {}{}", it.name, it.source, sent.chain(revealed).collect::<String>())
    });
    let store =
        grants.secret_store.then(|| "secret-store: it can list names and add new ones".into());
    let upstreams = grants.mcp.iter().map(|it| {
        let tools = it.tools.iter().map(|globs| format!("; only the tools [{}]", globs.join(", ")));
        let confined = (it.confined == Some(true)).then(|| "; confined".into());
        let read = it.read.iter().map(|path| format!("; reads {path}"));
        let notes: String = tools
            .chain(confined)
            .chain(read)
            .chain(it.cautions.iter().map(|it| format!("; {it}")))
            .collect();
        format!("mcp {}: {}{notes}", it.name, it.target)
    });
    let process = grants.process.iter().map(|it| {
        let read = it.read.iter().map(|path| format!("; reads {path}"));
        let notes = it.confined.then(|| "; confined".into()).into_iter().chain(read);
        let notes: String = notes.chain(it.cautions.iter().map(|it| format!("; {it}"))).collect();
        format!("process {}{notes}", it.programs.join(", "))
    });
    let public =
        grants.public.iter().map(|it| format!("public {it}: open to anyone, with no token"));
    let directory =
        grants.directory.then(|| "directory: it can list what its caller may see".into());
    let lists = [
        ("http", &grants.http),
        ("tcp", &grants.tcp),
        ("env", &grants.env),
        ("service", &grants.services),
        ("interface", &grants.interfaces),
    ];
    let lists =
        lists.into_iter().flat_map(|(key, all)| all.iter().map(move |it| format!("{key} {it}")));
    let all: Vec<_> = (roots.chain(lists).chain(upstreams).chain(process).chain(public))
        .chain(secrets)
        .chain(store)
        .chain(directory)
        .collect();
    if all.is_empty() { vec!["none".into()] } else { all }
}
