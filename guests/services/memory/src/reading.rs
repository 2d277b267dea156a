//! Finds a file by the name that a caller gave, and returns its notes a part at a time.

use notebook::{fold, stem};
use paddock_sdk::{Error, Result};

use crate::index::Index;
use crate::page::Page;
use crate::results::Notes;

const MOST_NOTES: usize = 100;
const ENOUGH_BYTES: usize = 32 << 10;

/// Only a file of the index can be named, so no name leads out of the folder.
pub fn page<'a>(index: &'a Index, name: &str) -> Result<Option<&'a Page>> {
    let loose = |file: &str| fold(stem(file).unwrap_or(file));
    let name = name.trim().trim_start_matches("/memory/").trim_start_matches("./");
    let wanted = loose(name);
    if let Some(page) = index.pages().find(|page| page.file == name) {
        return Ok(Some(page));
    }
    if let Some(skipped) = index.skipped().find(|it| loose(&it.file) == wanted) {
        return Err(Error::failed(format!("cannot read {}: {}", skipped.file, skipped.reason)));
    }
    Ok(index.pages().find(|page| loose(&page.file) == wanted))
}

/// From the note that is at a line, or the first one after it.
pub fn notes_from(page: &Page, line: usize) -> Notes {
    let (mut notes, mut bytes) = (Vec::new(), 0);
    for note in page.entries.iter().map(|it| &it.note).skip_while(|it| it.lines.end < line) {
        if notes.len() == MOST_NOTES || bytes >= ENOUGH_BYTES {
            return Notes { notes, next: Some(note.lines.start + 1) };
        }
        bytes += note.text.len();
        notes.push(note.cite(&page.file));
    }
    Notes { notes, next: None }
}
