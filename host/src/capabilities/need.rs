//! What a service says it needs, compared with what its binding was granted.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Grants;
use crate::text;

const MOST_NEEDS: usize = 256;
const LONGEST_TEXT: usize = 1024;

#[derive(Clone, Serialize, Deserialize)]
pub struct Need {
    pub kind: String,
    pub name: String,
    #[serde(default)]
    pub purpose: String,
    #[serde(default)]
    pub write: bool,
    #[serde(default)]
    pub optional: bool,
}

impl Need {
    /// The error continues the sentence "its needs …".
    pub fn parse_all(json: &str) -> Result<Vec<Self>, String> {
        let needs: Vec<Self> = crate::json::parse(json)
            .map_err(|error| text::clip(&format!("are malformed: {error}"), 300))?;
        let longest = |it: &Self| it.kind.len().max(it.name.len()).max(it.purpose.len());
        if needs.len() > MOST_NEEDS || needs.iter().any(|it| longest(it) > LONGEST_TEXT) {
            return Err(format!("are more than {MOST_NEEDS}, or one has a text over 1 KiB"));
        }
        // The operator decides by these names, so each must be all that it shows.
        let is_visible = |name: &str| !name.contains(['\n', '\t']) && text::printable(name) == name;
        if !needs.iter().all(|it| is_visible(&it.kind) && is_visible(&it.name)) {
            return Err("have a control character in a name".into());
        }
        Ok(needs)
    }
}

impl Grants {
    /// Where it has less access than it asked for. That can be the operator's choice, and so is
    /// only worth a warning.
    pub fn shortfalls(&self, needs: &[Need]) -> Vec<String> {
        let shortfall = |Need { kind, name, purpose, write, .. }: &Need| {
            let add = |list: &str| format!("add {} to `{list}`", text::json(name));
            let root = || self.fs.iter().rfind(|root| Path::new(name).starts_with(&root.guest));
            let fix = match kind.as_str() {
                "root" if *write && !root()?.write => {
                    "its root is read-only, without `write = true`".into()
                }
                "http" if !self.http.iter().any(|it| it.touches(name)) => add("http"),
                "tcp" if !self.tcp.iter().any(|it| it.touches(name)) => add("tcp"),
                "service" if self.services.bindings().next().is_none() => add("services"),
                "public" if !self.has_public(name) => add("public"),
                _ => return None,
            };
            Some(format!("the service asks for the {kind} `{name}` ({purpose}); {fix}"))
        };
        needs.iter().filter(|need| !need.optional).filter_map(shortfall).collect()
    }

    /// The roots, variables, secrets, upstreams and programs that the service cannot do without and
    /// lacks, each with the line to add.
    pub fn unmet(&self, needs: &[Need], binding: &str) -> Vec<String> {
        // A service that talks to one upstream can take the only one there is, under any name.
        let sole_upstream =
            self.mcp.len() == 1 && needs.iter().filter(|it| it.kind == "upstream").count() == 1;
        let unmet = |need: &Need| {
            let Need { kind, name, purpose, write, .. } = need;
            let quoted = text::json(name);
            let fix = match kind.as_str() {
                "root" if !self.fs.iter().any(|root| Path::new(name).starts_with(&root.guest)) => {
                    let write = if *write { ", write = true" } else { "" };
                    format!(r#"fs = [{{ host = "./folder", guest = {quoted}{write} }}]"#)
                }
                "env" if !self.env.iter().any(|(variable, _)| variable == name) => {
                    format!(r#"env = {{ {quoted} = "value" }}"#)
                }
                "secret" if !self.secrets.iter().any(|secret| secret.name == *name) => {
                    format!(r#"secrets.{name} = {{ send-to = ["https://HOST"] }}"#)
                }
                "upstream" if !sole_upstream && !self.mcp.iter().any(|it| it.name == *name) => {
                    format!("[bindings.{binding}.mcp.{name}] with a `url` or a `command`")
                }
                "program" if self.process.is_none() => {
                    format!("process = {{ programs = [{quoted}] }}")
                }
                "directory" if !self.directory => "directory = true".into(),
                _ => return None,
            };
            Some(format!("the service needs the {kind} `{name}` ({purpose}); add {fix}"))
        };
        needs.iter().filter(|need| !need.optional).filter_map(unmet).collect()
    }
}
