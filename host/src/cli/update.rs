//! `paddock update`: moves pins to what their tags name now, once the user has seen the change.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::inspect::{self, Looker};
use super::{Usage, block_on, changes, print, prompt, remark, undo};
use crate::capabilities::Limits;
use crate::registry::{Lock, Reference};
use crate::services::Settings;
use crate::{Config, Home, printable, text};

pub fn run(config: &Config, home: &Home, only: &[String], yes: bool, is_undo: bool) -> Result<()> {
    let mut references = Vec::new();
    for name in only {
        let binding =
            config.binding(name).ok_or_else(|| Usage(format!("there is no binding {name}")))?;
        let local = || Usage(format!("{name} is not from a registry, so it has no pin to move"));
        references.push(binding.source.reference().ok_or_else(local)?);
    }
    let used: Vec<_> = config.bindings.iter().filter_map(|it| it.source.reference()).collect();
    if only.is_empty() {
        references.clone_from(&used);
    }
    let (lock, mut seen, mut left) = (Lock::beside(config.path()), HashSet::new(), 0);
    references.retain(|it| seen.insert(*it));

    for reference in &references {
        let users = config.bindings.iter().filter(|it| it.source.reference() == Some(reference));
        let users: Vec<_> = users.collect();
        if is_undo {
            undo::run(config, home, reference, &users)?;
        } else if let Err(error) = update(config, home, &lock, reference, &users, yes) {
            remark(error);
            left += 1;
        }
    }
    if left > 0 {
        bail!("{left} of {} not updated", references.len());
    }
    if references.is_empty() {
        remark("No component is from a registry.");
    }
    lock.change(|pins| pins.retain(|it, _| used.contains(&it))).map_err(|it| anyhow!(it))
}

fn update(
    config: &Config,
    home: &Home,
    lock: &Lock,
    reference: &Reference,
    users: &[&Arc<Settings>],
    yes: bool,
) -> Result<()> {
    let pinned = lock.read().map_err(|it| anyhow!(it))?.remove(reference);
    let Some(digest) = block_on(compare(config, home, reference, users, pinned.clone()))? else {
        remark(format!("{reference} is up to date."));
        return Ok(());
    };
    if !yes && !prompt::is_possible() {
        bail!("{reference} stays as it was; run this with --yes to accept the change");
    }
    if yes || prompt::agrees("Use the new version?")? {
        undo::keep_copies(config, home, reference, users, pinned)
            .map_err(|it| anyhow!("{reference} stays as it was: {it}"))?;
        lock.change(|pins| _ = pins.insert(reference.clone(), digest)).map_err(|it| anyhow!(it))?;
        remark(format!(
            "Updated {reference}. To go back: paddock update --undo {}",
            users[0].name()
        ));
    }
    Ok(())
}

/// Shows what would change, and returns the new digest if there is one.
async fn compare(
    config: &Config,
    home: &Home,
    reference: &Reference,
    users: &[&Arc<Settings>],
    pinned: Option<String>,
) -> Result<Option<String>> {
    let (latest, old) =
        (inspect::latest(reference).await?, pinned.map(|it| inspect::pinned(reference, it)));
    if Some(&latest) == old.as_ref() {
        return Ok(None);
    }
    let mut looker = Looker::new(home)?;
    looker.limits =
        users.iter().map(|it| it.limits).reduce(Limits::shared_with).unwrap_or_default();
    let new = looker.inspect(&latest).await?;
    new.sound().map_err(|reason| anyhow!("{reference} stays as it was: {reason}"))?;
    let old = match old {
        Some(old) => looker
            .inspect(&old)
            .await
            .inspect_err(|it| remark(format!("warning: all is shown as new, since {it}")))
            .ok(),
        None => None,
    };

    let bindings = text::listed(users.iter().map(|it| it.name()));
    print(printable(&format!(
        "{reference}, used by {bindings}\n{}",
        changes::between(old.as_ref(), &new)
    )))?;
    for binding in users {
        for misfit in new.misfits(config, binding.name()).await {
            remark(format!("warning: with this version, {}: {misfit}", binding.name()));
        }
    }
    Ok(Some(new.hex_digest().to_owned()))
}
