//! `paddock client`. A token is printed once, alone on standard output.

use std::path::Path;

use anyhow::{Result, anyhow, bail};

use serde_json::json;

use super::draft::Draft;

use super::{Usage, locate, print, print_json, remark, running};
use crate::services::OPERATOR;
use crate::{Config, Home, config, text};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a client to the config, unless it is there, and print a token for it
    #[command(after_help = "Example:\n  paddock client add reviewer 'GitHub.*' Notes.ToSearchWiki")]
    Add {
        /// Its name in the config and the audit trail
        name: String,
        /// What it may call, each as Binding.Method; * stands for any text
        methods: Vec<String>,
    },
    /// Replace a client's token, or as `operator` the generated one, and print the new one
    Rotate {
        /// Its name
        name: String,
    },
    /// Take a client's token away
    Revoke {
        /// Its name
        name: String,
    },
    /// List the clients, with their methods
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the operator's generated token, which holds where PADDOCK_TOKEN is not set
    Token,
}

pub fn run(command: Command, named: Option<&Path>, home: &Home) -> Result<()> {
    let config = match command {
        // Taking a token away must not wait for an edit to be trusted.
        Command::Revoke { .. } | Command::List { .. } => Config::load(locate::find(named, home)?)?,
        _ => locate::trusted_config(named, home)?,
    };
    let (tokens, failed) = (config.tokens(home), |error| anyhow!("cannot use the tokens: {error}"));
    let token = match command {
        Command::Token => return print(tokens.operator().map_err(failed)?),
        Command::List { json } => return list(&config, home, json),
        Command::Add { name, methods } => {
            add(&name, &methods, named, home)?;
            Some(tokens.issue(&name).map_err(failed)?)
        }
        Command::Rotate { name } if name == OPERATOR || config.clients.contains_key(&name) => {
            Some(tokens.issue(&name).map_err(failed)?)
        }
        Command::Rotate { name } => {
            bail!("there is no client {name}; `paddock client add` makes one")
        }
        Command::Revoke { name } if name.eq_ignore_ascii_case(OPERATOR) => {
            bail!(Usage(
                "the operator must have a token; use `paddock client rotate operator`".into()
            ))
        }
        Command::Revoke { name } => {
            if !config::is_name(&name) || !tokens.revoke(&name).map_err(failed)? {
                bail!("no client {name} has a token");
            }
            remark(format!("Revoked the token of {name}."));
            None
        }
    };
    // The token is in force either way. This is so that the hosts know it by the time we return.
    running::nudge(config.path(), home);
    token.map_or(Ok(()), print)
}

fn add(name: &str, methods: &[String], named: Option<&Path>, home: &Home) -> Result<()> {
    let draft = Draft::open(named, home)?;
    if draft.config.clients.contains_key(name) {
        if !methods.is_empty() || draft.config.tokens(home).digest(name).is_some() {
            bail!(
                "there already is a client {name}; edit its `methods` in the config, or use `paddock client rotate {name}`"
            );
        }
        return Ok(());
    }
    if !config::is_name(name) || methods.is_empty() {
        bail!(Usage(format!(
            "give a name and what it may call, such as 'Notes.*'; {}",
            config::NAME_RULE
        )));
    }
    let list: Vec<_> = methods.iter().map(text::json).collect();
    let table = format!("\n[clients.{name}]\nmethods = [{}]\n", list.join(", "));
    let config = draft.with(&table).map_err(super::draft::refusal)?;
    if let Some(binding) =
        config.clients[name].methods.bindings().find(|it| config.binding(it).is_none())
    {
        bail!("there is no binding {binding}, and nothing was changed");
    }
    draft.keep_trust(&draft.write(&table)?, home)?;
    remark(format!("Added {name} to {}. Its token is shown only now:", config.path().display()));
    Ok(())
}

fn list(config: &Config, home: &Home, json: bool) -> Result<()> {
    let tokens = config.tokens(home);
    let mut clients = config
        .clients
        .iter()
        .map(|(name, it)| (name, it.methods.texts(), tokens.digest(name).is_some()));
    if json {
        let describe = |(name, methods, has_token)| json!({ "name": name, "methods": methods, "has_token": has_token });
        return print_json(&clients.map(describe).collect::<Vec<_>>());
    }
    clients.try_for_each(|(name, methods, has_token)| {
        print(format!(
            "{name}{}  {}",
            if has_token { "" } else { " (no token)" },
            methods.join(" ")
        ))
    })
}
