//! The copies that `paddock update` keeps, and `--undo`, which goes back to them.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use http::Method;

use super::running::Hosts;
use super::{block_on, data, remark, remote};
use crate::registry::{Lock, Reference};
use crate::services::Settings;
use crate::storage::{Pin, StoreError};
use crate::{Config, Home, Status, os};

const BEFORE_UPDATE: &str = "before-update.jsonl";

/// `digest` is of the version that the data goes with.
pub fn keep_copies(
    config: &Config,
    home: &Home,
    reference: &Reference,
    users: &[&Arc<Settings>],
    digest: Option<String>,
) -> Result<()> {
    let pin = digest.map(|digest| Pin { reference: reference.to_string(), digest });
    for database in users.iter().map(|it| config.database(home, it)) {
        os::create_private_folder(&data::copies(&database))?;
        data::export(&database, &data::copies(&database).join(BEFORE_UPDATE), pin.clone())?;
    }
    Ok(())
}

/// The bindings of one reference share its pin, so they go back together.
pub fn run(
    config: &Config,
    home: &Home,
    reference: &Reference,
    users: &[&Arc<Settings>],
) -> Result<()> {
    let (lock, mut copies) = (Lock::beside(config.path()), Vec::new());
    lock.read().map_err(|it| anyhow!(it))?;
    for binding in users {
        let database = config.database(home, binding);
        let file = data::copies(&database).join(BEFORE_UPDATE);
        // Whose it is may have changed since, and going back is no consent to that.
        if file.exists()
            && let archive = data::read(&file)?
            && archive.is_from(&database.source)
            && archive.pin.as_ref().is_some_and(|it| it.reference == reference.to_string())
        {
            copies.push((binding.name(), database, archive, file));
        }
    }
    let Some(pin) = copies.iter().find_map(|it| it.2.pin.clone()) else {
        bail!("{reference} has no update to undo");
    };

    // Neither version may see the other's data.
    let hosts = block_on(Hosts::find(config.path(), home))?;
    let status = hosts
        .first()?
        .map(|it| block_on(it.ask::<Status>(Method::GET, "/api/services")))
        .transpose()?;
    let is_user = |name: &str| users.iter().any(|it| it.name() == name);
    let running: Vec<_> = status
        .iter()
        .flat_map(|it| &it.bindings)
        .filter(|it| !it.stopped && is_user(&it.name))
        .collect();
    let order = |order| {
        running.iter().try_for_each(|it| block_on(remote::control(&hosts, &it.name, order)))
    };
    order("stop")?;
    let go_back = || {
        let mut spent = Vec::new();
        for (name, database, archive, file) in copies {
            // One that is damaged cannot be exported, and the import keeps it as it is.
            let newer = data::new_copy(&database, "before-undo", "jsonl")?;
            if !matches!(database.export(std::io::sink(), None), Err(StoreError::Damaged)) {
                data::export(&database, &newer, None)?;
                remark(format!("What {name} had is in {}.", newer.display()));
            }
            data::import(&database, &archive, true, usize::MAX)?;
            remark(format!("{name} has its data from before the update."));
            spent.push(file);
        }
        lock.change(|pins| _ = pins.insert(reference.clone(), pin.digest))
            .map_err(|it| anyhow!(it))?;
        remark(format!("{reference} is back at its earlier version."));
        anyhow::Ok(spent.iter().try_for_each(std::fs::remove_file)?)
    };
    let note =
        if running.is_empty() { "" } else { "\nIts bindings stay stopped until `paddock start`." };
    go_back().map_err(|error| anyhow!("{error}{note}"))?;
    hosts
        .answering
        .iter()
        .try_for_each(|host| block_on(host.catch_up()))
        .map_err(|error| anyhow!("{error}{note}"))?;
    order("start")
}
