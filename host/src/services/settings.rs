//! `paddock.toml`, read into types.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::clients::{self, ClientTable};
use super::identity::Lifetime;
use super::names;
use crate::capabilities::{Grants, Limits, Profile};
use crate::config::{self, ConfigError, Item, Table};
use crate::sandbox::Source;
use crate::text;

const DEFAULT_CONCURRENCY: usize = 32;

/// A config with no mistakes that can be seen without loading a component.
#[derive(Clone)]
pub struct Config {
    path: PathBuf,
    pub(super) text: Arc<str>,
    /// The digest of the text, which is what the user trusts.
    pub(super) digest: String,
    /// Names this config's folders: its `id`, or else a digest of its path.
    pub(super) id: String,
    pub(crate) bindings: Arc<[Arc<Settings>]>,
    pub(crate) clients: ClientTable,
    /// The names that HTTP clients may know this host by.
    pub(crate) hosts: Vec<String>,
    pub(crate) limits: HostLimits,
    pub(super) reserved_secrets: Arc<HashSet<String>>,
}

/// The `[limits]` at the top: the host's own, and what each binding starts from.
#[derive(Clone, Copy, PartialEq)]
pub struct HostLimits {
    /// For each client.
    pub sessions: usize,
    pub session_idle: Duration,
    pub connections: usize,
    /// Of one HTTP request.
    pub body: usize,
    /// On disk.
    pub audit: usize,
    pub bindings: Limits,
}

impl Default for HostLimits {
    fn default() -> Self {
        Self {
            sessions: 1000,
            session_idle: Duration::from_secs(30 * 60),
            connections: 1024,
            body: 32 << 20,
            audit: 64 << 20,
            bindings: Limits::default(),
        }
    }
}

impl HostLimits {
    fn read(table: &mut Table<'_>) -> Self {
        let defaults = Self::default();
        Self {
            sessions: table
                .optional("sessions", |it| it.count(1_000_000))
                .unwrap_or(defaults.sessions),
            session_idle: table
                .optional("session-idle", Item::duration)
                .unwrap_or(defaults.session_idle),
            connections: table
                .optional("connections", |it| it.count(1_000_000))
                .unwrap_or(defaults.connections),
            body: table.optional("body", Item::size).unwrap_or(defaults.body),
            audit: table.optional("audit", Item::size).unwrap_or(defaults.audit),
            bindings: defaults.bindings.read(table),
        }
    }
}

/// One binding, as the operator wrote it.
#[derive(Clone)]
pub struct Settings {
    pub profile: Arc<Profile>,
    pub source: Source,
    pub description: Option<String>,
    pub auto_initialize: Option<bool>,
    pub lifetime: Option<Lifetime>,
    pub concurrency: usize,
    pub limits: Limits,
    pub grants: Arc<Grants>,
    file: Arc<Path>,
    pub line: usize,
    pub config_line: usize,
    /// Changes with anything in the binding's table.
    pub digest: String,
    /// The same, but for its grants.
    pub digest_besides_grants: String,
}

impl Config {
    /// Reads a config file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        Self::parse(&std::fs::read_to_string(path).map_err(unreadable(path))?, path)
    }

    /// Its file as it is now. Parsing thousands of bindings again would delay a host's first call.
    pub(super) fn load_again(&self) -> Result<Self, ConfigError> {
        let text = std::fs::read_to_string(&self.path).map_err(unreadable(&self.path))?;
        if text == *self.text { Ok(self.clone()) } else { Self::parse(&text, &self.path) }
    }

    /// Reads a config as if it were the file at `path`, which its own paths are relative to.
    pub fn parse(toml: &str, path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = std::path::absolute(&path).map_err(unreadable(path.as_ref()))?;
        let (id, bindings, limits, clients, hosts) = config::read(toml, &path, |top| {
            let limits = top.or_default("limits", |item| item.table(HostLimits::read));
            let bindings: Vec<_> =
                top.or_default("bindings", |item| read_bindings(item, limits.bindings));
            let (id, clients) =
                (top.optional("id", read_key), top.or_default("clients", clients::read));
            let hosts = top.or_default("http", |it| {
                it.table(|it| it.or_default("hosts", |it| it.list(read_host)))
            });
            (id, bindings, limits, clients, hosts)
        })?;
        let id = id.unwrap_or_else(|| format!("path.{}", &path_digest(&path)[..16]));
        let reserved = bindings.iter().flat_map(|it| it.grants.steering_secrets());
        let reserved_secrets = Arc::new(reserved.map(|name| name.to_lowercase()).collect());
        Ok(Self {
            reserved_secrets,
            path,
            text: toml.into(),
            digest: text::digest(toml),
            id,
            bindings: bindings.into(),
            limits,
            clients,
            hosts,
        })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same, with one binding's component fixed to a version that is not in the lock yet.
    #[cfg(feature = "cli")]
    pub(crate) fn pinning(mut self, binding: &str, source: &Source) -> Self {
        let named = Arc::make_mut(&mut self.bindings).iter_mut().filter(|it| it.name() == binding);
        named.for_each(|it| Arc::make_mut(it).source = source.clone());
        self
    }

    pub(crate) fn binding(&self, name: &str) -> Option<&Arc<Settings>> {
        self.bindings.iter().find(|it| it.name() == name)
    }
}

/// The same for every way of spelling the folder. The file's own name is not followed, since a
/// link to a config has other relative paths than the config itself.
pub fn path_digest(path: &Path) -> String {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    let plain = folder.zip(path.file_name()).map(|(folder, name)| folder.join(name));
    text::digest(plain.as_deref().unwrap_or(path).as_os_str().as_encoded_bytes())
}

fn unreadable(path: &Path) -> impl FnOnce(std::io::Error) -> ConfigError {
    |cause| ConfigError::Unreadable { path: path.to_owned(), cause }
}

fn read_key(item: &Item<'_>) -> Option<String> {
    let key = item.text()?;
    if !config::is_key(key) {
        return item.reject("use 1 to 64 ASCII letters, digits, `_` and `-`");
    }
    Some(key.to_owned())
}

fn read_host(item: &Item<'_>) -> Option<String> {
    match url::Host::parse(item.text()?.trim()) {
        Ok(url::Host::Domain(name)) if !name.contains('*') => Some(name),
        _ => item.reject(r#"write a name such as "paddock.example.com", with no scheme or port"#),
    }
}

fn read_bindings(table: &Item<'_>, limits: Limits) -> Option<Vec<Arc<Settings>>> {
    let (mut keys, mut stems, mut stored) = (HashMap::new(), HashMap::new(), HashMap::new());
    table.entries(|name, item| {
        if !config::is_name(name) {
            item.reject::<()>(config::NAME_RULE);
        }
        if let Some(other) = stems.insert(names::stem(name), name) {
            item.reject::<()>(format!(
                "its tools would be named as those of `{other}`; rename one"
            ));
        }
        item.table(|table| {
            let key = table.optional("key", read_key).unwrap_or_else(|| name.to_lowercase());
            // Keys name files, and some filesystems ignore letter case.
            if let Some(other) = keys.insert(key.to_lowercase(), name) {
                item.reject::<()>(format!(
                    "`{other}` has the key `{key}` too, letter case aside; give one another `key`"
                ));
            }
            let settings = Settings::read(name, key, limits, table)?;
            // Two services that both want a `TOKEN` hardly ever want the same one.
            for secret in settings.grants.secrets_stored_by_default() {
                if let Some(other) = stored.insert(secret.to_owned(), name) {
                    item.reject::<()>(format!(
                        "`{other}` takes `secrets.{secret}` from the store too; say which stored \
                         secret is meant, with `store = \"NAME\"`"
                    ));
                }
            }
            Some(Arc::new(settings))
        })?
    })
}

impl Settings {
    fn read(name: &str, key: String, limits: Limits, table: &mut Table<'_>) -> Option<Self> {
        let source = table.required("component", r#""./service.wasm""#, Source::read);
        let description = table.optional("description", Item::string);
        let auto_initialize = table.optional("auto-initialize", Item::flag);
        let lifetime = table.optional("lifetime", |item| item.choice(&Lifetime::NAMES));
        let concurrency = table.optional("concurrency", |item| item.count(1024));
        let is_bare = table.optional("prefix", Item::flag) == Some(false);
        let config = table.get("config");
        let entries = config
            .as_ref()
            .and_then(|table| table.entries(|key, value| Some((key.to_owned(), value.json()?))));
        let grants = Grants::read(table);
        let defaults = limits.outlasting(grants.longest_wait());
        let limits = table.optional("limits", |item| item.table(|table| defaults.read(table)));

        let whole = table.item();
        let profile =
            Profile::new(name.into(), key, entries.into_iter().flatten().collect(), is_bare);
        Some(Self {
            profile: Arc::new(profile),
            source: source?,
            description: description.filter(|text| !text.trim().is_empty()),
            auto_initialize,
            lifetime,
            concurrency: concurrency.unwrap_or(DEFAULT_CONCURRENCY),
            limits: limits.unwrap_or(defaults),
            grants: Arc::new(grants),
            file: whole.file().into(),
            line: whole.line(),
            config_line: config.as_ref().unwrap_or(whole).line(),
            digest: whole.digest(),
            digest_besides_grants: whole.digest_without(&Grants::KEYS),
        })
    }

    /// For a component that is only being looked at.
    #[cfg(feature = "cli")]
    pub fn bare(source: Source, limits: Limits) -> Self {
        Self {
            profile: Arc::default(),
            source,
            description: None,
            auto_initialize: None,
            lifetime: None,
            concurrency: 1,
            limits,
            grants: Arc::default(),
            file: Path::new("").into(),
            line: 0,
            config_line: 0,
            digest: String::new(),
            digest_besides_grants: String::new(),
        }
    }

    /// A mistake in the config, with its place.
    pub fn at_line(&self, line: usize, reason: &str) -> String {
        format!("{}:{line}: bindings.{}: {reason}", self.file.display(), self.name())
    }

    pub fn name(&self) -> &str {
        &self.profile.name
    }
}
