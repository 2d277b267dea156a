//! A note, its id, and how a caller is shown it.

use std::ops::Range;
use std::rc::Rc;

use paddock_sdk::{Error, Result};
use sha2::{Digest, Sha256};

const LONGEST_NOTE: usize = 16 << 10;

pub struct Note {
    pub text: String,
    pub heading: Rc<str>,
    /// From 0.
    pub lines: Range<usize>,
}

/// Follows a note to other lines, but not through a change to its text, headings or file. So an id
/// never comes to name something that the caller did not see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Id(u64);

#[paddock_sdk::data]
pub struct Cited {
    /// For ToGet and ToForget. It changes when the note does.
    pub id: String,
    /// Its path in the memory folder.
    pub file: String,
    /// Its first and last line, from 1.
    pub lines: [usize; 2],
    /// The headings above it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub heading: String,
    pub text: String,
}

impl Note {
    pub fn id(&self, file: &str) -> Id {
        let digest = Sha256::digest([file, &self.heading, &self.text].join("\0"));
        Id(digest[..8].iter().fold(0, |id, &byte| id << 8 | u64::from(byte)))
    }

    pub fn cite(&self, file: &str) -> Cited {
        Cited {
            id: format!("{:016x}", self.id(file).0),
            file: file.into(),
            lines: [self.lines.start + 1, self.lines.end],
            heading: self.heading.to_string(),
            text: self.text.clone(),
        }
    }
}

impl Id {
    pub fn parse(id: &str) -> Result<Self> {
        let number = u64::from_str_radix(id.trim(), 16).ok().filter(|_| id.trim().len() == 16);
        number.map(Self).ok_or_else(|| {
            Error::invalid(
                "`id` is not a note's id: ToSearch and ToGet give those, as 16 hex digits",
            )
        })
    }

    pub fn is_gone(self) -> Error {
        Error::not_found(format!(
            "there is no note {:016x}: it may have been edited, moved or forgotten; search again",
            self.0
        ))
    }
}

/// The text that a note with this content has.
pub fn text_of(content: &str) -> Result<String> {
    if content.len() > LONGEST_NOTE {
        return Err(Error::invalid("a note may have 16 KiB; split it into several"));
    }
    let text = notebook::plain_text(content);
    if text.contains(|c: char| c.is_control() && !['\n', '\t'].contains(&c)) {
        return Err(Error::invalid("a note may have no control characters but tabs and line ends"));
    }
    if text.trim().is_empty() {
        return Err(Error::invalid("`content` is empty; say what is to be remembered"));
    }
    Ok(text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n"))
}
