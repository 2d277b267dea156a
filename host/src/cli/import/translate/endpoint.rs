//! Proposes the upstream for a server that has a URL.

use url::Url;

use super::file::Entry;
use super::tokens;
use super::variables::Variables;
use crate::cli::import::proposal::{Proposal, Text};

pub fn propose(
    url: &str,
    entry: &Entry<'_>,
    variables: &Variables<'_>,
    proposal: &mut Proposal,
) -> Result<(), String> {
    let url = variables.fill(url, &[])?;
    let parsed = Url::parse(url.start()).ok();
    if parsed.as_ref().is_some_and(|it| !matches!(it.scheme(), "http" | "https")) {
        return Err("its URL is not http or https".into());
    }
    if parsed.as_ref().is_some_and(|it| it.path().trim_end_matches('/').ends_with("/sse")) {
        proposal.notes.push("the URL suggests the `sse` transport, which is not supported".into());
    }
    proposal.url = Some(match parsed {
        Some(parsed) if !parsed.username().is_empty() => url.secret_from(0, &proposal.name, "url"),
        _ => url.sort(&proposal.name, "url"),
    });

    for (name, value) in entry.pairs("headers")? {
        let Some(value) = value.filter(|it| !it.trim().is_empty()) else { continue };
        let value = variables.fill(value.trim(), &[])?;
        if !name.eq_ignore_ascii_case("authorization") {
            proposal.headers.push((name.clone(), value.sort(&proposal.name, &name)));
            continue;
        }
        let scheme = value.start().len() - tokens::without_scheme(value.start()).len();
        match value.secret_from(scheme, &proposal.name, "token") {
            Text::Secret(token) if token.prefix.trim().eq_ignore_ascii_case("bearer") => {
                proposal.bearer = Some(token);
            }
            other => proposal.headers.push((name, other)),
        }
    }
    Ok(())
}
