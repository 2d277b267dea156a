//! Finds the config, and `paddock trust`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::remark;
use crate::{Config, Home};

pub const FILE_NAME: &str = "paddock.toml";

pub fn find(named: Option<&Path>, home: &Home) -> Result<PathBuf> {
    if let Some(path) = named {
        return Ok(path.to_owned());
    }
    let own = home.config_file();
    [Path::new(FILE_NAME), &own].into_iter().find(|it| it.exists()).map(Into::into).ok_or_else(
        || {
            anyhow!(
                "there is no {FILE_NAME} here or at {}; write one with `paddock init`, or name one \
             with --config",
                own.display()
            )
        },
    )
}

/// The config that was named, or else the one found if the user trusts it.
pub fn trusted_config(named: Option<&Path>, home: &Home) -> Result<Config> {
    let config = Config::load(find(named, home)?)?;
    if named.is_none() && !config.is_trusted(home) {
        bail!(
            "{} is not trusted, or has changed since it was. A config can start programs: read \
             it, then run `paddock trust`, or name it with --config",
            config.path().display()
        );
    }
    Ok(config)
}

pub fn trust(named: Option<&Path>, home: &Home) -> Result<()> {
    let config = Config::load(find(named, home)?)?;
    record_trust(&config, home)?;
    remark(format!("Trusted {}.", config.path().display()));
    Ok(())
}

pub fn record_trust(config: &Config, home: &Home) -> Result<()> {
    config.trust(home).map_err(|error| anyhow!("cannot record trust in the config: {error}"))
}
