//! The copies that `paddock update` keeps, and `--undo`, which goes back to them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use http::Method;

use super::running::Hosts;
use super::{block_on, data, remark, remote};
use crate::registry::{Lock, Reference};
use crate::services::Settings;
use crate::storage::Database;
use crate::{Config, Home, Status, os};

const BEFORE_UPDATE: &str = "before-update.jsonl";
const BEFORE_UNDO: &str = "before-undo.jsonl";

fn keep(database: &Database, name: &str, pin: Option<String>) -> Result<PathBuf> {
    let file = data::copies(database).join(name);
    os::create_private_folder(&data::copies(database))?;
    data::export(database, &file, pin).map(|()| file)
}

/// `pin` is the version that the data goes with.
pub fn keep_copies(
    config: &Config,
    home: &Home,
    users: &[&Arc<Settings>],
    pin: Option<&String>,
) -> Result<()> {
    users
        .iter()
        .try_for_each(|it| keep(&config.database(home, it), BEFORE_UPDATE, pin.cloned()).map(drop))
}

/// The bindings of one reference share its pin, so they go back together.
pub fn run(
    config: &Config,
    home: &Home,
    reference: &Reference,
    users: &[&Arc<Settings>],
) -> Result<()> {
    let mut copies = Vec::new();
    for binding in users {
        let database = config.database(home, binding);
        let file = data::copies(&database).join(BEFORE_UPDATE);
        // Whose it is may have changed since, and going back is no consent to that.
        if file.exists()
            && let archive = data::read(&file)?
            && archive.is_from(&database.source)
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
            let newer = keep(&database, BEFORE_UNDO, None)?;
            data::import(&database, archive, true, usize::MAX)?;
            remark(format!(
                "{name} has its data from before the update. What it had is in {}.",
                newer.display()
            ));
            spent.push(file);
        }
        Lock::beside(config.path())
            .change(|pins| _ = pins.insert(reference.clone(), pin))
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
