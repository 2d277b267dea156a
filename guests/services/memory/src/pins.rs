//! The pinned notes, as the instructions carry them.

use std::path::Path;

use paddock_sdk::{Error, Result};

use crate::document::{self, Document};
use crate::outline;

/// Every session's prompt pays for these.
const MOST_BYTES: usize = 8 << 10;
/// It adds nothing to the meaning of the notes under it.
const OWN_HEADING: &str = "Pinned";

#[derive(Default, PartialEq)]
pub struct Pins {
    /// A Markdown list of those that fit.
    list: String,
    pub shown: usize,
    pub left_out: usize,
}

impl Pins {
    /// A file that cannot be read pins nothing. The index says why.
    pub fn read(path: &Path) -> Self {
        let pins = document::read(path).and_then(|source| Ok(Self::of(&Document::parse(&source)?)));
        pins.unwrap_or_default()
    }

    fn of(document: &Document) -> Self {
        let mut pins = Self::default();
        // The service's own heading is left as a note once all under it are forgotten.
        for note in document.notes().filter(|it| it.text.strip_prefix("# ") != Some(OWN_HEADING)) {
            // A heading such as "Never" can be half of a note's meaning.
            let text = match &*note.heading {
                "" | OWN_HEADING => note.text,
                heading => format!("({heading}) {}", note.text),
            };
            let item: String = outline::item(&text).map(|line| line + "\n").collect();
            if pins.list.len() + item.len() <= MOST_BYTES {
                pins.list += &item;
                pins.shown += 1;
            } else {
                pins.left_out += 1;
            }
        }
        pins
    }

    /// The source with one more note, which must not come under a person's heading such as "Never".
    pub fn append(document: &Document, text: &str) -> Result<String> {
        let source = document.with(text);
        let last = Document::parse(&source)?.notes().next_back();
        if last.is_none_or(|note| ["", OWN_HEADING].contains(&&*note.heading)) {
            return Ok(source);
        }
        Ok(Document::parse(&document.with_heading(OWN_HEADING))?.with(text))
    }

    pub fn check_room(document: &Document) -> Result<()> {
        match Self::of(document).left_out {
            0 => Ok(()),
            _ => Err(Error::failed(
                "pinned notes may have 8 KiB in all; forget one, or store this one as long-term",
            )),
        }
    }

    /// Empty if there are none.
    pub fn section(&self) -> String {
        let more = match self.left_out {
            0 if self.shown == 0 => return String::new(),
            0 => String::new(),
            count => {
                format!("\n{count} more did not fit here: call ToGet with file \"PINNED.md\".")
            }
        };
        format!("\n\nPinned notes:\n\n{}{more}", self.list)
    }
}
