//! `paddock secret`. Nothing here prints a value, or takes one as an argument.

use std::io::{IsTerminal, Read};

use anyhow::{Result, anyhow};

use super::args::SecretCommand;
use super::{Usage, print, print_json, remark};
use crate::SecretStore;

pub fn run(command: SecretCommand, store: &SecretStore) -> Result<()> {
    match command {
        SecretCommand::Set { name, value } if !value.is_empty() || name.contains('=') => {
            let fix = "a value is never an argument, where others could see it; give only the \
                       name, and the value at the prompt or on standard input";
            return Err(Usage(fix.into()).into());
        }
        SecretCommand::Set { name, .. } => {
            store.set(&name, &ask(&name)?)?;
            remark(format!("Stored {name}."));
        }
        SecretCommand::List { json: true } => print_json(&store.names()?)?,
        SecretCommand::List { json: false } => store.names()?.iter().try_for_each(print)?,
        SecretCommand::Remove { name } => {
            store.remove(&name)?;
            remark(format!("Removed {name}."));
        }
    }
    Ok(())
}

fn ask(name: &str) -> Result<String> {
    let input = std::io::stdin();
    let value = match input.is_terminal() {
        true => rpassword::prompt_password(format!("Value for {}: ", crate::printable(name))),
        // More than the store takes, so that it is the store that refuses.
        false => std::io::read_to_string(input.take(1 << 20)),
    };
    value.map_err(|error| anyhow!("cannot read the value: {error}"))
}
