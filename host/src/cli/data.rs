//! `paddock data`: what the operator can do with a binding's stored entries and timers.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bytesize::ByteSize;
use serde_json::json;

use super::{Usage, print, print_json, prompt, remark};
use crate::storage::{Archive, Database, Pin, StoreError};
use crate::{Config, Home, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List what is stored, for bindings that were removed too
    List {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a binding's entries and timers as JSON lines
    Export {
        /// Its name, or the key of one that was removed
        binding: String,
        /// [default: standard output]
        file: Option<PathBuf>,
    },
    /// Give a binding all of an export, or on any error none of it
    Import {
        /// Its name
        binding: String,
        /// The export, or - for standard input
        file: PathBuf,
        /// Drop the data that it has
        #[arg(long)]
        replace: bool,
    },
    /// Delete a binding's entries and timers, the copies that updates kept, and its programs' files
    Clear {
        /// Its name, or the key of one that was removed
        binding: String,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// Hand a binding's data to its component, which is from another source than the one that stored it
    Adopt {
        /// Its name
        binding: String,
    },
}

pub fn run(command: Command, config: &Config, home: &Home) -> Result<()> {
    let bound = |name: &str| {
        let binding =
            config.binding(name).ok_or_else(|| Usage(format!("there is no binding {name}")));
        binding.map(|it| config.database(home, it))
    };
    let any = |name: &str| {
        let mut stored = config.databases(home).into_iter().map(|it| it.1);
        let absent =
            || Usage(format!("there is no binding or stored key {name}; see `paddock data list`"));
        bound(name).ok().or_else(|| stored.find(|it| key(it) == name)).ok_or_else(absent)
    };
    match command {
        Command::List { json } => list(config, home, json),
        Command::Export { binding, file } => match file.filter(|it| it != "-") {
            Some(file) => export(&any(&binding)?, &file, None),
            None => Ok(any(&binding)?.export(BufWriter::new(io::stdout()), None)?),
        },
        Command::Import { binding, file, replace } => {
            let database = bound(&binding)?;
            let most_timers = config.binding(&binding).map_or(0, |it| it.limits.timers);
            if !import(&database, &read(&file)?, replace, most_timers)? {
                bail!("{binding} has data, and nothing was changed; export it, and give --replace");
            }
            let stored = database.summary()?;
            remark(format!(
                "{binding} has {} entries and {} timers.",
                stored.entries, stored.timers
            ));
            Ok(())
        }
        Command::Clear { binding, yes } => clear(&any(&binding)?, &binding, yes),
        Command::Adopt { binding } => {
            let database = bound(&binding)?;
            database.adopt()?;
            remark(format!("The data of {binding} belongs to {}.", database.source));
            Ok(())
        }
    }
}

fn key(database: &Database) -> std::borrow::Cow<'_, str> {
    database.folder.file_name().unwrap_or_default().to_string_lossy()
}

fn list(config: &Config, home: &Home, as_json: bool) -> Result<()> {
    let mut rows = Vec::new();
    for (binding, database) in config.databases(home) {
        let key = key(&database);
        match database.summary() {
            Ok(it) if it.is_empty() => {}
            Ok(it) if as_json => rows.push(json!({
                "key": key, "binding": binding, "source": it.source,
                "entries": it.entries, "timers": it.timers, "bytes": it.bytes,
            })),
            Ok(it) => print(printable(&format!(
                "{key} ({}): {} entries, {} timers, {}, from {}",
                binding.unwrap_or("no binding"),
                it.entries,
                it.timers,
                ByteSize(it.bytes as u64),
                it.source
            )))?,
            Err(error) => remark(format!("warning: [{key}] {error}")),
        }
    }
    if as_json { print_json(&rows) } else { Ok(()) }
}

/// Owner-only, and in place of any other file only once it is whole.
pub fn export(database: &Database, file: &Path, pin: Option<Pin>) -> Result<()> {
    let write = || {
        let file = std::path::absolute(file)?;
        let draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
        database.export(BufWriter::new(&draft), pin)?;
        draft.as_file().sync_all()?;
        anyhow::Ok(draft.persist(file).map(drop)?)
    };
    write().map_err(|error| anyhow!("cannot export to {}: {error}", file.display()))
}

pub fn read(file: &Path) -> Result<Archive> {
    let archive = || match file == "-" {
        true => anyhow::Ok(Archive::read(io::stdin().lock())?),
        false => Ok(Archive::read(BufReader::new(File::open(file)?))?),
    };
    archive().map_err(|error| anyhow!("{}: {error}", file.display()))
}

pub fn import(
    database: &Database,
    archive: &Archive,
    may_replace: bool,
    most_timers: usize,
) -> Result<bool> {
    let attempt = || database.import(archive, may_replace, most_timers);
    let outcome = match attempt() {
        Err(StoreError::Damaged) if may_replace => {
            let kept = new_copy(database, "damaged", "db")?;
            database.reset(Some(&kept))?;
            remark(format!("The damaged store is kept as {}.", kept.display()));
            attempt()
        }
        outcome => outcome,
    };
    outcome.map_err(|error| match error {
        StoreError::OverQuota => {
            anyhow!("nothing was changed: it is larger than the binding's `limits.store`")
        }
        StoreError::TooManyTimers => {
            anyhow!("nothing was changed: it has more than the binding's `limits.timers`")
        }
        error => anyhow!("nothing was changed: {error}"),
    })
}

/// Where the copies that `paddock update` keeps are.
pub fn copies(database: &Database) -> PathBuf {
    database.folder.join("copies")
}

/// A name among them that no earlier copy has.
pub fn new_copy(database: &Database, stem: &str, extension: &str) -> io::Result<PathBuf> {
    crate::os::create_private_folder(&copies(database))?;
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut names = [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .map(|it| copies(database).join(it).with_extension(extension));
    Ok(names.find(|it| !it.exists()).expect("numbers do not run out"))
}

fn clear(database: &Database, name: &str, yes: bool) -> Result<()> {
    if !yes && !prompt::is_possible() {
        bail!(Usage(format!("this deletes all that {name} has stored; give --yes to do that")));
    }
    if !yes && !prompt::agrees(&format!("Delete all that {name} has stored?"))? {
        bail!("nothing was changed");
    }
    database.clear()?;
    [copies(database), database.homes()]
        .iter()
        .filter(|it| it.exists())
        .try_for_each(fs::remove_dir_all)?;
    remark(format!("Cleared {name}."));
    Ok(())
}
