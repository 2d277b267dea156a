//! `paddock init`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::locate::{FILE_NAME, record_trust};
use super::{print_json, remark};
use crate::{Config, Home};

const TEMPLATE: &str = include_str!("paddock.template.toml");

pub fn run(named: Option<&Path>, home: &Home) -> Result<()> {
    let id = uuid::Uuid::new_v4().simple().to_string();
    let text = TEMPLATE.replace("{id}", &id[..12]);
    let config = Config::parse(&text, named.unwrap_or(Path::new(FILE_NAME)))?;
    let path = config.path();

    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::File::create_new(path)?.write_all(text.as_bytes())
    };
    write().map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{} already exists, and is unchanged", path.display()),
        _ => anyhow!("cannot write {}: {error}", path.display()),
    })?;
    let notes = path.with_file_name("notes");
    fs::create_dir_all(&notes).map_err(|it| anyhow!("cannot create {}: {it}", notes.display()))?;
    record_trust(&config, home)?;

    remark(format!("Wrote {}. Try `paddock tools`, or give your MCP client this:", path.display()));
    // Desktop clients start with a PATH of their own, so the command is absolute.
    let command = std::env::current_exe()?.display().to_string();
    let arguments = ["--config", &path.display().to_string(), "serve"];
    print_json(&json!({ "mcpServers": { "paddock": { "command": command, "args": arguments } } }))
}
