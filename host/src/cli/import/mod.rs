//! `paddock import`: puts the MCP servers of a client's file behind Paddock.

mod fit;
mod machine;
mod naming;
pub mod proposal;
mod questions;
mod report;
mod target;
pub mod translate;
mod trial;

use std::path::Path;
use std::slice;

use anyhow::{Result, anyhow, bail};

use self::machine::ThisMachine;
use self::naming::Names;
use self::proposal::Proposal;
use self::report::Report;
use self::target::Target;
use self::translate::{Machine, Omission, Translation, translate};
use super::{Usage, entry, remark, shell_word};
use crate::{Config, ConfigError, Home, SecretError, SecretStore, text};

/// A server that is to get a binding.
struct Server {
    /// The client's name for it.
    name: String,
    proposal: Proposal,
}

pub fn run(file: &Path, unconfined: &[String], named: Option<&Path>, home: &Home) -> Result<()> {
    let source = std::path::absolute(file)?;
    let machine = ThisMachine::around(&source)?;
    let translation = machine.read(&source).and_then(|json| translate(&json, &machine));
    let Translation { shape, servers } =
        translation.map_err(|reason| anyhow!("cannot import {}: {reason}", file.display()))?;
    if let Some(name) = unconfined.iter().find(|name| servers.iter().all(|it| it.0 != **name)) {
        let known = text::listed(servers.iter().map(|it| &it.0));
        bail!(Usage(format!("--unconfined names `{name}`, but the servers are {known}")));
    }

    let target = Target::open(named, &source, home)?;
    let store = target.draft.config.secrets(home);
    let (total, mut report) = (servers.len(), Report::default());
    let (mut names, mut admitted) = (Names::new(&target, &store), Vec::new());
    for (name, proposal) in servers {
        match admit(&name, proposal, unconfined, &target, &mut names) {
            Ok(server) => admitted.push(server),
            Err(omission) => report.omit(&name, omission),
        }
    }
    // Before any host runs, since from then on Ctrl-C would not end a prompt.
    questions::inputs(&mut admitted)?;
    let servers = fit::fit(admitted, &target, home, &mut report)?;

    let path = target.draft.config.path();
    if !servers.is_empty() {
        let config = save(&servers, &target, &store)?;
        target.draft.keep_trust(&config, home)?;
        remark(format!("Wrote {}.", path.display()));
        trial::run(&servers, &source, &config, home, &mut report)?;
    }
    report.show();
    if !servers.is_empty() || (!target.draft.is_new && report.shortfall < total) {
        remark(format!("\nIn {}, replace the imported servers with this:", file.display()));
        entry::print(shape, path)?;
    }
    match report.shortfall {
        0 => Ok(()),
        count => bail!("{count} of {total} failed or left out; keep those in the client for now"),
    }
}

fn admit(
    name: &str,
    proposal: Result<Proposal, Omission>,
    unconfined: &[String],
    target: &Target,
    names: &mut Names<'_>,
) -> Result<Server, Omission> {
    let known = |binding| Omission::Skipped(format!("it is already imported, as {binding}"));
    if let Some(binding) = target.marked(name) {
        return Err(known(binding));
    }
    let mut server = Server { name: name.to_owned(), proposal: proposal? };
    let is_usable = |value: String| !value.is_empty() && !value.contains('\0');
    if !server.proposal.secrets().filter_map(|it| it.value()).all(is_usable) {
        return Err(SecretError::Value.to_string().into());
    }
    names.name_secrets(&mut server.proposal).map_err(|error| error.to_string())?;
    if let Some(binding) = target.twin(&server.proposal) {
        return Err(known(binding));
    }
    names.name_binding(&mut server.proposal);
    if let Err(ConfigError::Invalid { problems, .. }) = target.with(slice::from_ref(&server)) {
        let problems: Vec<_> = problems.into_iter().map(|it| it.message).collect();
        return Err(problems.join("\n").into());
    }
    questions::confinement(&mut server, unconfined)?;
    Ok(server)
}

/// Stores the secrets and writes the config, or else leaves both as they were.
fn save(servers: &[Server], target: &Target, store: &SecretStore) -> Result<Config> {
    let mut added = Vec::new();
    let mut secrets = servers.iter().flat_map(|it| it.proposal.secrets());
    let stored = secrets.try_for_each(|secret| match secret.value() {
        Some(value) if store.get(&secret.name).ok().as_ref() != Some(&value) => {
            store.add(&secret.name, &value).map(|()| added.push(&secret.name))
        }
        _ => Ok(()),
    });
    let saved = stored.map_err(Into::into).and_then(|()| target.write(servers));
    saved.inspect_err(|_| added.iter().for_each(|name| drop(store.remove(name))))
}
