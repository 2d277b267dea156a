//! The config that the import adds to.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use tempfile::NamedTempFile;

use super::Server;
use super::proposal::{Proposal, quoted};
use crate::cli::{init, locate};
use crate::{Config, ConfigError, Home, home};

pub struct Target {
    /// As it was before the import.
    pub config: Config,
    text: String,
    bindings: toml::Table,
    is_new: bool,
    is_trusted: bool,
    /// The client's file.
    source: String,
}

impl Target {
    pub fn open(named: Option<&Path>, source: &Path, home: &Home) -> Result<Self> {
        let is_new = !locate::find(named, home).is_ok_and(|path| path.exists());
        let (path, text) = if is_new {
            let path = named.unwrap_or(Path::new(locate::FILE_NAME));
            (path.to_owned(), init::heading())
        } else {
            let path = locate::trusted_config(named, home)?.path().to_owned();
            (path.clone(), fs::read_to_string(path)?)
        };
        let config = Config::parse(&text, path)?;
        let bindings = text.parse::<toml::Table>()?.remove("bindings");
        Ok(Self {
            bindings: bindings.and_then(|it| it.try_into().ok()).unwrap_or_default(),
            is_trusted: is_new || config.is_trusted(home),
            source: source.canonicalize().as_deref().unwrap_or(source).display().to_string(),
            config,
            text,
            is_new,
        })
    }

    pub fn exists(&self) -> bool {
        !self.is_new
    }

    /// Whether the config has this word anywhere.
    pub fn mentions(&self, word: &str) -> bool {
        self.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|it| it == word)
    }

    /// The names and keys that a new binding must differ from.
    pub fn taken_names(&self) -> impl Iterator<Item = &str> {
        let keys = self.bindings.values().filter_map(|it| it.get("key")?.as_str());
        self.bindings.keys().map(String::as_str).chain(keys)
    }

    /// On the header's own line, so that it goes when the binding does.
    fn mark(&self, server: &str) -> String {
        format!("# imported: {} in {}", quoted(server), quoted(&self.source))
    }

    /// The binding that an earlier import made of this server, however it was edited since.
    pub fn marked(&self, server: &str) -> Option<&str> {
        let mark = self.mark(server);
        self.text.lines().find_map(|line| {
            line.trim().strip_suffix(&mark)?.trim().strip_prefix("[bindings.")?.strip_suffix(']')
        })
    }

    /// A binding that has the very same server, perhaps from another client's file.
    pub fn twin(&self, proposal: &Proposal) -> Option<&str> {
        let wanted =
            proposal.server().map(|(key, toml)| (key, toml.and_then(|it| it.parse().ok())));
        let is_twin = |binding: &toml::Value| {
            let server = binding.get("mcp")?.get("server")?;
            let is_bridge = binding.get("component")?.as_str() == Some("builtin:mcp");
            Some(is_bridge && wanted.iter().all(|(key, value)| server.get(key) == value.as_ref()))
        };
        self.bindings.iter().find(|it| is_twin(it.1) == Some(true)).map(|it| it.0.as_str())
    }

    fn text_with(&self, servers: &[Server]) -> String {
        let mut added = String::from(if self.text.ends_with('\n') { "" } else { "\n" });
        for Server { name, proposal } in servers {
            added += &format!("\n{}", proposal.toml(&self.mark(name)));
        }
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.text.clone() + &added.replace('\n', line_end)
    }

    /// The config as it would be.
    pub fn with(&self, servers: &[Server]) -> Result<Config, ConfigError> {
        Config::parse(&self.text_with(servers), self.config.path())
    }

    pub fn write(&self, servers: &[Server]) -> Result<Config> {
        let (config, text) = (self.with(servers)?, self.text_with(servers));
        let path = config.path();
        let written = match self.is_new {
            true => home::create_file(path, text.as_bytes()),
            false => self.replace(path, &text),
        };
        written.map_err(|error| anyhow!("cannot write {}: {error}", path.display()))?;
        Ok(config)
    }

    pub fn keep_trust(&self, written: &Config, home: &Home) -> Result<()> {
        if self.is_trusted { locate::record_trust(written, home) } else { Ok(()) }
    }

    fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        // A link, as into a repository of dotfiles, stays one.
        let path = path.canonicalize()?;
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().set_permissions(path.metadata()?.permissions())?;
        file.as_file().sync_all()?;
        if fs::read_to_string(&path)? != self.text {
            return Err(io::Error::other("it changed during the import; import again"));
        }
        Ok(file.persist(path).map(drop)?)
    }
}
