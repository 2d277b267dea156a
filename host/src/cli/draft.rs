//! A config that a command adds to. What the user wrote stays as it is, byte for byte.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::{init, locate};
use crate::{Config, ConfigError, Home, home};

pub struct Draft {
    /// As it was before.
    pub config: Config,
    pub text: String,
    /// Whether there is no file yet.
    pub is_new: bool,
    is_trusted: bool,
}

impl Draft {
    pub fn open(named: Option<&Path>, home: &Home) -> Result<Self> {
        let is_new = !locate::find(named, home).is_ok_and(|path| path.exists());
        let (path, text) = if is_new {
            (named.unwrap_or(Path::new(locate::FILE_NAME)).to_owned(), init::heading())
        } else {
            let path = locate::trusted_config(named, home)?.path().to_owned();
            (path.clone(), fs::read_to_string(path)?)
        };
        let config = Config::parse(&text, path)?;
        Ok(Self { is_trusted: is_new || config.is_trusted(home), config, text, is_new })
    }

    /// Whether the config has this word anywhere, in any letter case, as some disks ignore it.
    pub fn mentions(&self, word: &str) -> bool {
        let mut words = self.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.any(|it| it.eq_ignore_ascii_case(word))
    }

    fn text_with(&self, tables: &str) -> String {
        let added = format!("{}{tables}", if self.text.ends_with('\n') { "" } else { "\n" });
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.text.clone() + &added.replace('\n', line_end)
    }

    /// The config as it would be, with these tables at its end.
    pub fn with(&self, tables: &str) -> Result<Config, ConfigError> {
        Config::parse(&self.text_with(tables), self.config.path())
    }

    pub fn check_unchanged(&self) -> Result<()> {
        let path = self.config.path();
        if !self.is_new && fs::read_to_string(path)? != self.text {
            bail!("{} changed meanwhile; run this again", path.display());
        }
        Ok(())
    }

    pub fn write(&self, tables: &str) -> Result<Config> {
        let (config, text) = (self.with(tables)?, self.text_with(tables));
        let path = config.path();
        self.check_unchanged()?;
        let written = match self.is_new {
            true => home::create_file(path, text.as_bytes()),
            false => home::replace_users_file(path, text.as_bytes()),
        };
        written.map_err(|error| anyhow!("cannot write {}: {error}", path.display()))?;
        Ok(config)
    }

    pub fn keep_trust(&self, written: &Config, home: &Home) -> Result<()> {
        if self.is_trusted { locate::record_trust(written, home) } else { Ok(()) }
    }
}

/// Without line numbers, since those lines are in no file.
pub fn refusal(error: ConfigError) -> anyhow::Error {
    let ConfigError::Invalid { problems, .. } = error else { return error.into() };
    let problems: Vec<_> = problems.into_iter().map(|it| it.message).collect();
    anyhow!("nothing was changed: {}", problems.join("\n"))
}
