//! Adds a note to a file, and removes one.

use std::path::Path;

use paddock_sdk::{Error, ErrorKind, Result};

use crate::document::Document;
use crate::editing::edit;
use crate::note::{Cited, Id};
use crate::pins::Pins;
use crate::results::Stored;

pub fn store(root: &Path, file: &str, text: &str) -> Result<Stored> {
    let is_pinned = crate::is_pinned(file);
    let stored = edit(&root.join(file), |old| {
        let source = if is_pinned { Pins::append(old, text)? } else { old.with(text) };
        let new = Document::parse(&source)?;
        let mut notes = new.notes();
        let note = notes.next_back().filter(|note| note.text == text);
        let note = note.ok_or_else(|| Error::invalid("this would not read back as one note"))?;
        // So a caller that lost the answer can safely try again.
        let twin = notes.find(|it| it.text == note.text && it.heading == note.heading);
        if let Some(twin) = twin {
            return Ok((None, Stored { note: twin.cite(file), added: false }));
        }
        if is_pinned {
            Pins::check_room(&new)?;
        }
        drop(notes);
        Ok((Some(source), Stored { note: note.cite(file), added: true }))
    });
    stored.map_err(|error| explain(error, root, file))
}

/// The note is looked for in the file as it is at the moment of writing.
pub fn forget(root: &Path, file: &str, id: Id) -> Result<Cited> {
    let forgotten = edit(&root.join(file), |document| {
        let note = document.notes().rfind(|it| it.id(file) == id).ok_or_else(|| id.is_gone())?;
        Ok((Some(document.without(&note.lines)), note.cite(file)))
    });
    forgotten.map_err(|error| explain(error, root, file))
}

fn explain(error: Error, root: &Path, file: &str) -> Error {
    if error.kind == ErrorKind::Denied && !notebook::is_writable(root) {
        return Error::denied(format!("the memory is read-only; {}", crate::grant_advice()));
    }
    error.context(format_args!("cannot change {file}"))
}
