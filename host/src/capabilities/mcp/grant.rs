//! An upstream as the config describes it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use url::Url;
use wildmatch::WildMatch;

use crate::capabilities::env;
use crate::config::{Item, Table};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Grant {
    pub name: String,
    pub transport: Transport,
    /// For connecting, and again for each request.
    pub timeout: Duration,
    /// Rules out the revisions that have no `initialize`, and servers that keep no session.
    pub stream: bool,
    /// `None` allows every tool.
    pub tools: Option<Vec<WildMatch>>,
}

pub enum Transport {
    Http(Endpoint),
    Stdio(Program),
}

pub struct Endpoint {
    pub url: Url,
    pub token_variable: Option<String>,
    pub insecure: bool,
}

pub struct Program {
    /// A path, or a bare name to find on `PATH`.
    pub command: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    pub env: env::Variables,
}

/// An upstream that a binding was granted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UpstreamSummary {
    /// What the binding calls it.
    pub name: String,
    /// Its URL without the query, or its command without the arguments.
    pub target: String,
    /// The tools that the binding may use, where it may not use all.
    pub tools: Option<Vec<String>>,
    /// What the operator should know is outside the boundary.
    pub cautions: Vec<&'static str>,
}

pub fn read(table: &Item<'_>) -> Option<Vec<Arc<Grant>>> {
    table.entries(|name, item| {
        if ["url", "command", "args"].contains(&name) {
            return item.reject("name the upstream: put this under [bindings.NAME.mcp.server]");
        }
        if !crate::config::is_name(name) {
            return item.reject(crate::config::NAME_RULE);
        }
        item.table(|table| Grant::read(name, table))?.map(Arc::new)
    })
}

impl Grant {
    fn read(name: &str, table: &mut Table<'_>) -> Option<Self> {
        table.refuse(
            &["bearer-token", "token"],
            r#"a token does not belong in the config; use `bearer-token-env = "VARIABLE"`"#,
        );
        let transport = match (table.get("url"), table.get("command")) {
            (Some(url), None) => {
                table.refuse(&Program::KEYS, "this is for an upstream with `command`; remove it");
                Endpoint::read(&url, table).map(Transport::Http)
            }
            (None, Some(command)) => {
                table.refuse(&Endpoint::KEYS, "this is for an upstream with `url`; remove it");
                Program::read(&command, table).map(Transport::Stdio)
            }
            _ => {
                for key in Endpoint::KEYS.into_iter().chain(Program::KEYS) {
                    table.get(key);
                }
                table.item().reject("give either `url` or `command`, and not both")
            }
        };
        let timeout = table.optional("timeout", Item::duration).unwrap_or(DEFAULT_TIMEOUT);
        let stream = table.or_default("stream", Item::flag);
        let tools = table.optional("tools", |list| list.list(|it| it.text().map(WildMatch::new)));
        Some(Self { name: name.to_owned(), transport: transport?, timeout, stream, tools })
    }

    pub fn allows(&self, tool: &str) -> bool {
        self.tools.as_ref().is_none_or(|globs| globs.iter().any(|glob| glob.matches(tool)))
    }

    pub fn obstacle(&self) -> Option<String> {
        let obstacle = match &self.transport {
            Transport::Http(endpoint) => endpoint.token().err(),
            Transport::Stdio(program) => program.locate().err(),
        };
        obstacle.map(|obstacle| format!("upstream `{}`: {obstacle}", self.name))
    }

    pub fn summary(&self) -> UpstreamSummary {
        let (target, caution) = match &self.transport {
            Transport::Http(it) => {
                (it.shown(), it.insecure.then_some("TLS certificates are not verified"))
            }
            Transport::Stdio(it) => {
                (it.command.display().to_string(), Some("runs unconfined, with this user's rights"))
            }
        };
        UpstreamSummary {
            name: self.name.clone(),
            target,
            tools: self.tools.as_ref().map(|all| all.iter().map(ToString::to_string).collect()),
            cautions: caution.into_iter().collect(),
        }
    }
}

impl Endpoint {
    const KEYS: [&str; 2] = ["bearer-token-env", "insecure"];

    fn read(url: &Item<'_>, table: &mut Table<'_>) -> Option<Self> {
        let token_variable = table.optional("bearer-token-env", env::read_name);
        let insecure = table.or_default("insecure", Item::flag);
        let parsed = Url::parse(url.text()?).ok();
        let Some(parsed) = parsed.filter(|it| matches!(it.scheme(), "http" | "https")) else {
            return url.reject(r#"write a URL such as "https://mcp.example.com/mcp""#);
        };
        if !parsed.username().is_empty() || parsed.password().is_some() {
            return url.reject("a password does not belong in the config; use `bearer-token-env`");
        }
        Some(Self { url: parsed, token_variable, insecure })
    }

    /// The URL without its query, where a key may be.
    pub fn shown(&self) -> String {
        self.url[..url::Position::AfterPath].to_owned()
    }

    pub fn token(&self) -> Result<Option<String>, String> {
        let Some(variable) = &self.token_variable else { return Ok(None) };
        match std::env::var(variable).unwrap_or_default().trim() {
            "" => Err(format!(
                "the variable {variable}, named by `bearer-token-env`, is unset or empty; \
                 set it where Paddock is started"
            )),
            token => Ok(Some(token.to_owned())),
        }
    }
}

impl Program {
    const KEYS: [&str; 3] = ["args", "cwd", "env"];

    fn read(command: &Item<'_>, table: &mut Table<'_>) -> Option<Self> {
        let args = table.or_default("args", |list| list.list(Item::string));
        let cwd = table.optional("cwd", Item::path).unwrap_or_else(|| command.folder());
        let env = table.or_default("env", env::read);
        let typed = command.text()?;
        let is_name = !typed.is_empty() && !typed.contains(std::path::is_separator);
        let command = if is_name { typed.into() } else { command.path()? };
        Some(Self { command, args, cwd, env })
    }

    /// The file to run.
    pub fn locate(&self) -> Result<PathBuf, String> {
        if !self.cwd.is_dir() {
            return Err(format!("its `cwd`, {}, is not a folder", self.cwd.display()));
        }
        let own_path = self.env.iter().find(|(name, _)| name == "PATH").map(|it| (&it.1).into());
        let path = own_path.or_else(|| std::env::var_os("PATH"));
        which::which_in(&self.command, path, &self.cwd).map_err(|_| {
            let command = self.command.display().to_string();
            let fix = if command.contains(' ') {
                "`command` is the program alone, and its arguments go in `args`"
            } else {
                "install it, or give its full path in `command`"
            };
            format!("the command `{command}` was not found or cannot be run; {fix}")
        })
    }
}
