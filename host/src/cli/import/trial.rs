//! Starts each imported server once, and reports how that went.

use std::path::Path;

use anyhow::Result;
use futures::future::join_all;

use super::proposal::{Access, Part, Proposal, Secret};
use super::report::Report;
use super::translate::tokens;
use super::{Server, shell_word};
use crate::cli::report::grants;
use crate::cli::{progress, with_host};
use crate::{Config, Home, Session};

pub fn run(
    servers: &[Server],
    source: &Path,
    config: &Config,
    home: &Home,
    report: &mut Report,
) -> Result<()> {
    with_host(config, home, async |session| {
        let trials = join_all(servers.iter().map(|it| try_one(&session, &it.proposal, config)));
        let outcomes =
            progress::showing(session.host().loading(), Some("Trying the servers"), trials).await;
        let status = session.host().status();
        for (Server { name, proposal }, outcome) in servers.iter().zip(outcomes) {
            let binding = status.bindings.iter().filter(|it| it.name == proposal.name);
            let mut details: Vec<_> = binding.flat_map(|it| grants(&it.grants)).collect();
            let stored = proposal.secrets().filter(|it| it.value().is_some());
            details.extend(stored.map(|it| format!("secret {} (stored)", it.name)));
            let notes = proposal.notes.iter().cloned().chain(exposure(proposal, source));
            details.extend(notes.map(|note| format!("note: {note}")));
            report.tried(name, &proposal.name, outcome, details);
        }
        Ok(())
    })
}

/// How many tools it has. A call starts only its own binding.
async fn try_one(session: &Session, proposal: &Proposal, config: &Config) -> Result<usize, String> {
    let unset = proposal.secrets().filter_map(|it| how_to_set(it, config)).collect::<Vec<_>>();
    if !unset.is_empty() {
        return Err(unset.join("\n"));
    }
    let method = format!("{}.ToListServerTools", proposal.name);
    match session.call_method(&method, Default::default()).await {
        Ok(reply) => {
            Ok(reply.structured.unwrap_or_default()["tools"].as_array().map_or(0, Vec::len))
        }
        Err(error) => {
            let error = error.to_string();
            let cause = error.split_once(&format!("{method}: ")).map_or(&*error, |it| it.1);
            Err(redacted(cause.to_owned(), proposal))
        }
    }
}

fn how_to_set(secret: &Secret, config: &Config) -> Option<String> {
    let input = secret.parts.iter().find_map(|part| match part {
        Part::Asked(input) => Some(input),
        Part::Known(_) => None,
    })?;
    let whole = if secret.parts.len() == 1 { "" } else { "the whole value that contains " };
    let path = shell_word(&config.path().to_string_lossy());
    Some(format!(
        "it needs {whole}`{}`; run: paddock --config {path} secret set {}",
        input.description, secret.name
    ))
}

/// The host redacts whole values, and a server may print just the password of a URL.
fn redacted(mut message: String, proposal: &Proposal) -> String {
    for value in proposal.secrets().filter_map(Secret::value) {
        for token in tokens::within("", &value) {
            message = message.replace(token, "[redacted]");
        }
    }
    message
}

/// The guard knows nothing of the client's file, which starts programs and may hold tokens.
fn exposure(proposal: &Proposal, source: &Path) -> Option<String> {
    let source = source.canonicalize().ok()?;
    let holders = proposal
        .paths
        .iter()
        .filter(|it| it.0.canonicalize().is_ok_and(|it| source.starts_with(it)));
    let verb = match holders.map(|it| it.1).max()? {
        Access::WritableRoot => "change",
        _ => "read",
    };
    Some(format!("it can {verb} the client's own file, {}", source.display()))
}
