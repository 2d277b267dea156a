//! Fills a new binding: first from the flags, and then by asking for each need that is left.

use anyhow::{Result, bail};
use serde_json::Value;
use toml_edit::Key;

use super::args::Flags;
use super::binding::{NewBinding, typed_value};
use crate::capabilities::Need;
use crate::cli::inspect::{self, first_line, properties, type_of};
use crate::cli::{Usage, prompt, remark, shell_word};
use crate::services::inspection::Inspection;

pub fn from_flags(binding: &mut NewBinding, flags: &Flags, service: &Inspection) -> Result<()> {
    for (guest, folder) in &flags.root {
        let is_written = |it: &Need| it.kind == "root" && is_same_path(&it.name, guest) && it.write;
        binding.grant_root(guest, folder, service.needs.iter().any(is_written))?;
    }
    flags.http.iter().for_each(|url| binding.push("http", url));
    flags.tcp.iter().for_each(|address| binding.push("tcp", address));
    flags.service.iter().for_each(|method| binding.push("services", method));
    flags.public.iter().for_each(|route| binding.push("public", route));
    flags.program.iter().try_for_each(|it| binding.append(&["process", "programs"], it))?;
    flags.env.iter().try_for_each(|(name, value)| binding.set(&["env", name], value))?;
    flags.secret.iter().try_for_each(|(name, url)| binding.grant_secret(name, url))?;
    flags.upstream.iter().try_for_each(|(name, server)| binding.grant_upstream(name, server))?;
    for (key, typed) in &flags.set {
        let keys = Key::parse(key).ok().filter(|it| !it[0].eq_ignore_ascii_case("component"));
        let keys = keys.ok_or_else(|| Usage(format!("`{key}` is not a key that can be set")))?;
        let path: Vec<_> = keys.iter().map(Key::get).collect();
        let wants_text = match (&path[..], &service.config_schema) {
            (["config", key], Some(schema)) => type_of(&schema["properties"][key]) == "string",
            // All that a plain component can read is text.
            (["config", _], None) => service.plain,
            _ => matches!(path[0], "env" | "description" | "key"),
        };
        binding.set(&path, typed_value(typed, wants_text))?;
    }
    Ok(())
}

fn is_same_path(one: &str, other: &str) -> bool {
    std::path::Path::new(one) == std::path::Path::new(other)
}

/// Without a terminal, it fails with the flags that are lacking.
pub fn for_the_rest(binding: &mut NewBinding, flags: &Flags, service: &Inspection) -> Result<()> {
    let (can_ask, mut lacking) = (prompt::is_possible() && !flags.yes, Vec::new());
    for need in &service.needs {
        let (kind, name) = (need.kind.as_str(), need.name.as_str());
        // Whoever lists hosts has chosen among those asked for.
        let (is_answered, value) = match kind {
            "root" => (flags.root.iter().any(|it| is_same_path(&it.0, name)), "=FOLDER"),
            "http" => (!flags.http.is_empty(), ""),
            "tcp" => (!flags.tcp.is_empty(), ""),
            "program" => (binding.get(&["process", "programs"]).is_some(), ""),
            "service" => (binding.get(&["services"]).is_some(), ""),
            "public" => (binding.get(&[kind]).is_some(), ""),
            "env" => (binding.get(&["env", name]).is_some(), "=VALUE"),
            "secret" => (binding.get(&["secrets", name]).is_some(), "=URL"),
            "upstream" => (binding.get(&["mcp", name]).is_some(), "=SERVER"),
            "directory" => (binding.get(&[kind]).is_some(), ""),
            _ => continue,
        };
        match kind {
            _ if is_answered => {}
            _ if can_ask => ask(binding, need)?,
            _ if need.optional => {}
            "http" | "tcp" if flags.yes => binding.push(kind, name),
            "directory" => lacking.push("--set directory=true".into()),
            _ => lacking.push(format!("--{kind} {}{value}", shell_word(name))),
        }
    }
    for (key, schema, is_required) in service.config_schema.iter().flat_map(properties) {
        match binding.get(&["config", key]) {
            None if can_ask => ask_setting(binding, key, schema, is_required)?,
            None if is_required => {
                let key = format!("config.{}", Key::new(key));
                lacking.push(format!("--set {}=VALUE", shell_word(&key)));
            }
            _ => {}
        }
    }
    if !lacking.is_empty() {
        let (name, lacking) = (&service.name, lacking.join("\n  "));
        bail!(Usage(format!("{name} needs more, and nothing was changed. Add:\n  {lacking}")));
    }
    Ok(())
}

fn ask(binding: &mut NewBinding, need: &Need) -> Result<()> {
    let (kind, name) = (need.kind.as_str(), need.name.as_str());
    remark(format!("\n{}", inspect::need(need)));
    let question = match kind {
        "root" if need.write => "Which folder may it read and write?",
        "root" => "Which folder may it read?",
        "env" => "Its value, which is not kept secret:",
        "upstream" => "The server's URL or command line:",
        "secret" => "The URL prefix to send it to, or `reveal` to let the service read it:",
        "service" => "Which method may it call, as Binding.Method?",
        "program" if prompt::agrees("  Allow it?")? => {
            return binding.append(&["process", "programs"], name);
        }
        "program" => return Ok(()),
        "directory" => return binding.set(&[kind], prompt::agrees("  Allow it?")?),
        _ => {
            if prompt::agrees("  Allow it?")? {
                binding.push(kind, name);
            }
            return Ok(());
        }
    };
    let Some(answer) = prompt::line(&format!("  {question} [none]"))? else { return Ok(()) };
    match kind {
        "root" => binding.grant_root(name, &answer, need.write),
        "env" => binding.set(&["env", name], answer),
        "service" => binding.append(&["services"], &answer),
        "upstream" => binding.grant_upstream(name, &answer),
        _ => binding.grant_secret(name, &answer),
    }
}

fn ask_setting(
    binding: &mut NewBinding,
    key: &str,
    schema: &Value,
    is_required: bool,
) -> Result<()> {
    let (purpose, kind) = (schema["description"].as_str().unwrap_or_default(), type_of(schema));
    remark(format!("\nconfig {} ({}): {}", first_line(key), first_line(kind), first_line(purpose)));
    loop {
        match prompt::line(if is_required { "  Its value:" } else { "  Its value: [default]" })? {
            Some(typed) => {
                return binding.set(&["config", key], typed_value(&typed, kind == "string"));
            }
            None if !is_required => return Ok(()),
            None => {}
        }
    }
}
