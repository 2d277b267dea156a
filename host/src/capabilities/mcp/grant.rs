//! An upstream as the config describes it.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::endpoint::Endpoint;
use crate::capabilities::secrets::Text;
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
    /// Of all that says which server it is and what that gets.
    digest: String,
}

pub enum Transport {
    Http(Endpoint),
    Stdio(Program),
}

/// An upstream that a binding was granted.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// What its program may read besides the binding's roots and the system's folders.
    pub read: Vec<String>,
    /// What the operator should know is outside the boundary.
    pub cautions: Vec<String>,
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
        let digest = table.item().digest_without(&["stream", "timeout", "tools"]);
        Some(Self { name: name.to_owned(), transport: transport?, timeout, stream, tools, digest })
    }

    pub fn allows(&self, tool: &str) -> bool {
        self.tools.as_ref().is_none_or(|globs| globs.iter().any(|glob| glob.matches(tool)))
    }

    pub fn is_same_server(&self, other: &Self) -> bool {
        self.name == other.name && self.digest == other.digest
    }

    pub fn covers(&self, other: &Self) -> bool {
        let has_all = |own: &Vec<_>| {
            other.tools.as_ref().is_some_and(|all| all.iter().all(|it| own.contains(it)))
        };
        self.is_same_server(other) && self.tools.as_ref().is_none_or(has_all)
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.transport {
            Transport::Stdio(program) => Some(program),
            Transport::Http(_) => None,
        }
    }

    /// The secrets that say where it connects or what it runs, rather than who is asking.
    pub fn steering_secrets(&self) -> Vec<&str> {
        match &self.transport {
            Transport::Http(endpoint) => endpoint.url().secret().into_iter().collect(),
            Transport::Stdio(program) => program.texts().filter_map(Text::secret).collect(),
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
        let (target, cautions) = match &self.transport {
            Transport::Http(it) => (
                it.shown(),
                it.insecure.then_some("TLS certificates are not verified").into_iter().collect(),
            ),
            Transport::Stdio(it) => (it.command.display().to_string(), it.cautions()),
        };

        UpstreamSummary {
            name: self.name.clone(),
            target,
            tools: self.tools.as_ref().map(|all| all.iter().map(ToString::to_string).collect()),
            confined: self.program().map(|program| program.confine),
            read: self.program().map(Program::shown_paths).unwrap_or_default(),
            cautions: Vec::into_iter(cautions).map(Into::into).collect(),
        }
    }
}
