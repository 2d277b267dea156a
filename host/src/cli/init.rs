//! `paddock init`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Result, anyhow};

use super::entry::{self, Shape};
use super::locate::{FILE_NAME, record_trust};
use super::remark;
use crate::{Config, Home};

const TEMPLATE: &str = include_str!("paddock.template.toml");

fn fresh_template() -> String {
    TEMPLATE.replace("{id}", &uuid::Uuid::new_v4().simple().to_string()[..12])
}

pub fn id_line() -> String {
    fresh_template().lines().filter(|it| it.starts_with("id ")).flat_map(|it| [it, "\n"]).collect()
}

/// A new config with no bindings.
pub fn heading() -> String {
    fresh_template().lines().take_while(|it| !it.is_empty()).flat_map(|it| [it, "\n"]).collect()
}

pub fn run(named: Option<&Path>, home: &Home) -> Result<()> {
    let text = fresh_template();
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
    entry::print(Shape::McpServers, path)
}
