//! Narrows the proposed grants to those that the host's guard accepts.

use std::cmp::Reverse;

use anyhow::Result;

use super::Server;
use super::proposal::Access;
use super::report::Report;
use super::target::Target;
use super::translate::Omission;
use crate::cli::{progress, with_host};
use crate::{Home, Level};

struct Judge<'a> {
    target: &'a Target,
    home: &'a Home,
    /// The bindings that were stuck before the import.
    stuck: Vec<String>,
}

impl Judge<'_> {
    /// Each binding that the host refuses, and why.
    fn refusals(&self, servers: &[Server]) -> Result<Vec<(String, String)>> {
        let mut refusals = Vec::new();
        with_host(&self.target.with(servers)?, self.home, async |session| {
            let host = session.host();
            progress::showing(host.loading(), None, host.check()).await;
            let refused =
                host.status().bindings.into_iter().filter(|it| it.level == Level::Configured);
            refusals.extend(refused.filter_map(|it| Some((it.name, it.error?))));
            Ok(())
        })?;
        Ok(refusals)
    }

    /// What these servers would break.
    fn objection(&self, servers: &[Server]) -> Result<Option<String>> {
        let refusal = self.refusals(servers)?.into_iter().find(|it| !self.stuck.contains(&it.0));
        // The line is of a config that will never be written.
        Ok(refusal.map(|(name, error)| match error.split_once(&format!(" bindings.{name}: ")) {
            Some((_, reason)) => format!("[{name}] {reason}"),
            None => error,
        }))
    }
}

/// No binding that worked before is refused afterwards.
pub fn fit(
    servers: Vec<Server>,
    target: &Target,
    home: &Home,
    report: &mut Report,
) -> Result<Vec<Server>> {
    let mut judge = Judge { target, home, stuck: Vec::new() };
    if servers.is_empty() || judge.objection(&servers)?.is_none() {
        return Ok(servers);
    }
    judge.stuck = judge.refusals(&[])?.into_iter().map(|it| it.0).collect();

    let (mut kept, mut wanted) = (Vec::new(), Vec::new());
    for mut server in servers {
        let (name, paths) = (server.name.clone(), std::mem::take(&mut server.proposal.paths));
        kept.push(server);
        match judge.objection(&kept)? {
            None => wanted.extend(paths.into_iter().map(|it| (kept.len() - 1, it))),
            Some(objection) => {
                kept.pop();
                report.omit(&name, Omission::LeftOut(objection));
            }
        }
    }

    // Of two nested paths, the outer can fall back to read-only while the inner would be lost.
    wanted.sort_by_key(|(_, (path, access))| (*access, Reverse(path.components().count())));
    for (index, (path, access)) in wanted {
        let mut attempt = |access| {
            kept[index].proposal.paths.push((path.clone(), access));
            let objection = judge.objection(&kept)?;
            if objection.is_some() {
                kept[index].proposal.paths.pop();
            }
            anyhow::Ok(objection)
        };
        let Some(objection) = attempt(access)? else { continue };
        let lasting = match access {
            Access::WritableRoot => attempt(Access::ReadOnlyRoot)?,
            _ => Some(objection.clone()),
        };
        kept[index].proposal.notes.push(match lasting {
            Some(objection) => format!("{} is not granted: {objection}", path.display()),
            None => format!("{} is read-only: {objection}", path.display()),
        });
    }
    Ok(kept)
}
