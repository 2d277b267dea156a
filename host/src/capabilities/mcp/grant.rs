//! An upstream as the config describes it.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use wildmatch::WildMatch;

use super::endpoint::Endpoint;
use crate::capabilities::{Program, Tenant};
use crate::config::{self, Item, Table};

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
    /// Whether its program is confined. `None` for an upstream that is not a program.
    pub confined: Option<bool>,
    /// What its program may read besides the binding's roots.
    pub read: Vec<String>,
    /// What the operator should know is outside the boundary.
    pub cautions: Vec<&'static str>,
}

pub fn read(table: &Item<'_>) -> Option<Vec<Arc<Grant>>> {
    table.entries(|name, item| {
        if !item.is_table() {
            return item
                .reject(format!("name the upstream: put this under [{}.server]", table.name()));
        }
        if !config::is_name(name) {
            return item.reject(config::NAME_RULE);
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
            (url, _) => {
                for key in Endpoint::KEYS.into_iter().chain(Program::KEYS) {
                    table.get(key);
                }
                table.item().reject(match url {
                    Some(_) => "give either `url` or `command`, and not both",
                    None => "add a `url` or a `command`",
                })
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

    pub fn program(&self) -> Option<&Program> {
        match &self.transport {
            Transport::Stdio(program) => Some(program),
            Transport::Http(_) => None,
        }
    }

    pub fn obstacle(&self, tenant: &Tenant) -> Option<String> {
        let obstacle = match &self.transport {
            Transport::Http(endpoint) => endpoint.resolve(tenant).err(),
            Transport::Stdio(program) => program.obstacle(tenant),
        };
        obstacle.map(|obstacle| format!("upstream `{}`: {obstacle}", self.name))
    }

    pub fn summary(&self) -> UpstreamSummary {
        let (target, caution) = match &self.transport {
            Transport::Http(it) => {
                (it.shown(), it.insecure.then_some("TLS certificates are not verified"))
            }
            Transport::Stdio(it) => (it.command.display().to_string(), it.cautions()),
        };
        let read = self.program().into_iter().flat_map(|program| &program.read);
        UpstreamSummary {
            name: self.name.clone(),
            target,
            tools: self.tools.as_ref().map(|all| all.iter().map(ToString::to_string).collect()),
            confined: self.program().map(|program| program.confine),
            read: read.map(|path| path.display().to_string()).collect(),
            cautions: caution.into_iter().collect(),
        }
    }
}
