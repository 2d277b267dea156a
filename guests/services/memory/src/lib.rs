//! `MemoryService`: stores, finds and forgets the Markdown notes under `/memory`.

mod days;
mod document;
mod editing;
mod index;
mod note;
mod outline;
mod page;
mod pins;
mod query;
mod reading;
mod results;
mod search;
#[cfg(test)]
mod tests;
mod writing;

use paddock_sdk::{Error, Result, binding};

use crate::index::Index;
use crate::note::{Cited, Id};
use crate::pins::Pins;
use crate::query::Query;
use crate::results::{Found, Notes, Status, Stored};

const ROOT: &str = "/memory";
const LONG_TERM: &str = "MEMORY.md";
const PINNED: &str = "PINNED.md";
const DEFAULT_LIMIT: usize = 10;
const MOST_SKIPPED: usize = 20;

const RULES: &str = "Search the memory before you answer about earlier work, decisions, people or \
    preferences, and cite the file and lines. Store one fact in each note, worded so that it makes \
    sense alone: as long-term if it will stay true, or as daily if it is what happened today. When \
    a note is no longer true, store the new fact and forget the old one. Never store a secret.";

struct MemoryService {
    config: Config,
    index: Index,
    pins: Pins,
}

#[paddock_sdk::data]
#[serde(default, deny_unknown_fields)]
struct Config {
    /// The time zone in which days begin, such as "Europe/Berlin".
    zone: String,
    /// Whether callers may store and forget pinned notes. A person can always edit their file.
    pinning: bool,
}

#[paddock_sdk::data]
#[derive(Default)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    #[default]
    LongTerm,
    Daily,
    Pinned,
}

impl Default for Config {
    fn default() -> Self {
        Self { zone: "UTC".into(), pinning: true }
    }
}

impl Default for MemoryService {
    fn default() -> Self {
        Self { config: Config::default(), index: Index::new(ROOT), pins: Pins::default() }
    }
}

/// Long-term and daily notes, kept as Markdown files that people can also edit.
#[paddock_sdk::service(scope = "singleton", needs(root("/memory", "The folder of notes", write)))]
impl MemoryService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        if !self.index.root.is_dir() {
            let advice = grant_advice();
            return Err(Error::invalid(format!("the binding has no folder at {ROOT}; {advice}")));
        }
        days::file(&config.zone, 0)?;
        self.config = config;
        self.pins = self.read_pins();
        Ok(())
    }

    fn instructions(&self) -> String {
        format!("{RULES}{}", self.pins.section())
    }

    /// Remembers one note, and returns where it is.
    #[method(destructive = false, idempotent, open_world = false)]
    pub fn to_store(
        &mut self,
        /// The note, as Markdown of up to 16 KiB.
        content: &str,
        /// "long-term", the default, is for what stays true, and "daily" for what happened today.
        /// A "pinned" note is in the instructions of every later session: pin only when asked to.
        kind: Option<Kind>,
    ) -> Result<Stored> {
        let text = note::text_of(content)?;
        let file = match kind.unwrap_or_default() {
            Kind::LongTerm => self.index.spelling(LONG_TERM),
            Kind::Daily => days::file(&self.config.zone, 0)?,
            Kind::Pinned => self.index.spelling(PINNED),
        };
        self.check_pinning(&file)?;
        let stored = writing::store(&self.index.root, &file, &text);
        if is_pinned(&file) {
            self.update_pins();
        }
        stored
    }

    /// Returns one whole note, or a file's notes in order. With no arguments, the long-term ones.
    #[method(read_only, open_world = false)]
    pub fn to_get(
        &mut self,
        /// A note's id.
        id: Option<&str>,
        /// In place of `id`: a file such as "daily/2026-03-14.md", or "today" or "yesterday".
        file: Option<&str>,
        /// The line of the file to start at.
        #[schemars(range(min = 1))]
        line: Option<usize>,
    ) -> Result<Notes> {
        self.refresh();
        if let Some(id) = id {
            if file.is_some() || line.is_some() {
                return Err(Error::invalid("give either `id`, or `file` and `line`"));
            }
            let (page, place) = self.index.find(Id::parse(id)?)?;
            return Ok(Notes {
                notes: vec![page.entries[place].note.cite(&page.file)],
                next: None,
            });
        }
        let file = file.unwrap_or(LONG_TERM);
        let day = ["today", "yesterday"].iter().position(|it| file.eq_ignore_ascii_case(it));
        let day = day.map(|days_ago| days::file(&self.config.zone, days_ago as u64)).transpose()?;
        match reading::page(&self.index, day.as_deref().unwrap_or(file))? {
            Some(page) => Ok(reading::notes_from(page, line.unwrap_or(1))),
            // The service's own files are empty until their first note.
            None if day.is_some() || [LONG_TERM, PINNED].contains(&file) => {
                Ok(Notes { notes: Vec::new(), next: None })
            }
            None => Err(Error::not_found(format!(
                "there is no file {file:?} in the memory; ToSearch gives each note's file"
            ))),
        }
    }

    /// Finds notes, best first, each with its id, file and lines.
    #[method(read_only, open_world = false)]
    pub fn to_search(
        &mut self,
        /// Words or parts of words, in any script and letter case. A note need not have them all.
        query: &str,
        /// The most notes to return. The default is 10.
        #[schemars(range(min = 1, max = 100))]
        limit: Option<usize>,
    ) -> Result<Found> {
        let query = Query::parse(query)?;
        self.refresh();
        let (results, total) =
            search::find(self.index.pages(), &query, limit.unwrap_or(DEFAULT_LIMIT));
        Ok(Found { results, total, skipped: self.index.skipped().take(MOST_SKIPPED).collect() })
    }

    /// Removes one note from its file, and returns it. It fails if the note has been edited since.
    #[method(destructive, open_world = false)]
    pub fn to_forget(
        &mut self,
        /// The note's id, from ToSearch, ToGet or ToStore.
        id: &str,
    ) -> Result<Cited> {
        let id = Id::parse(id)?;
        self.index.refresh();
        let file = &self.index.find(id)?.0.file;
        self.check_pinning(file)?;
        let forgotten = writing::forget(&self.index.root, file, id);
        self.update_pins();
        forgotten
    }

    /// Counts the notes, and names today's file and any files that cannot be read.
    #[method(read_only, open_world = false)]
    pub fn to_get_status(&mut self) -> Result<Status> {
        self.refresh();
        Ok(Status {
            notes: self.index.pages().map(|page| page.entries.len()).sum(),
            files: self.index.pages().count(),
            pinned: self.pins.shown,
            overflow: self.pins.left_out,
            today: days::file(&self.config.zone, 0)?,
            zone: self.config.zone.clone(),
            writable: notebook::is_writable(&self.index.root),
            skipped: self.index.skipped().take(MOST_SKIPPED).collect(),
        })
    }

    fn refresh(&mut self) {
        self.index.refresh();
        self.update_pins();
    }

    fn read_pins(&mut self) -> Pins {
        let file = self.index.spelling(PINNED);
        Pins::read(&self.index.root.join(file))
    }

    fn update_pins(&mut self) {
        let pins = self.read_pins();
        if pins != self.pins {
            self.pins = pins;
            binding::methods_changed();
        }
    }

    fn check_pinning(&self, file: &str) -> Result<()> {
        if is_pinned(file) && !self.config.pinning {
            return Err(Error::denied(format!(
                "the binding has `pinning = false`, so only a person can change {file}"
            )));
        }
        Ok(())
    }
}

fn is_pinned(file: &str) -> bool {
    file.eq_ignore_ascii_case(PINNED)
}

fn grant_advice() -> String {
    format!(
        "under [bindings.{}], write:\n\n\
         fs = [{{ host = \"./memory\", guest = \"{ROOT}\", write = true }}]",
        binding::name()
    )
}
