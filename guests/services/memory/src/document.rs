//! A file's text as its editor saved it. A change leaves every other byte as it was.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use paddock_sdk::{Error, Result};

use crate::note::Note;
use crate::outline::{self, Block, indent, is_blank, is_item};

const LARGEST_FILE: usize = 8 << 20;
const MOST_LINES: usize = 200_000;
const TOO_LARGE: &str = "a file may have 8 MiB and 200,000 lines; move some notes to another";

pub struct Document<'a> {
    source: &'a str,
    /// Without their ends.
    lines: Vec<&'a str>,
    /// Where each line starts in `source`, and then where the last one ends.
    offsets: Vec<usize>,
}

/// A file that is not there is empty.
pub fn read(path: &Path) -> Result<String> {
    let size = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(String::new()),
        Ok(status) if !status.is_file() => return Err(not_a_file()),
        status => status?.len(),
    };
    read_sized(path, size)
}

/// The same, of a plain file whose size is known.
pub fn read_sized(path: &Path, size: u64) -> Result<String> {
    if size > LARGEST_FILE as u64 {
        return Err(Error::failed(TOO_LARGE));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    // UTF-16 with no byte-order mark would pass for UTF-8.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| Error::failed("it is not UTF-8 text; save it as UTF-8"))
}

pub fn not_a_file() -> Error {
    Error::failed("it is a link or some other special file; put a plain file there")
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Result<Self> {
        let mut at = source.len() - source.trim_start_matches('\u{feff}').len();
        let (mut lines, mut offsets) = (Vec::new(), vec![at]);
        while at < source.len() {
            if source.len() > LARGEST_FILE || lines.len() == MOST_LINES {
                return Err(Error::failed(TOO_LARGE));
            }
            let rest = &source[at..];
            let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            let ending = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
            at = source.len().min(at + length + ending);
            lines.push(&rest[..length]);
            offsets.push(at);
        }
        Ok(Self { source, lines, offsets })
    }

    pub fn notes(&self) -> impl DoubleEndedIterator<Item = Note> {
        outline::blocks(&self.lines).into_iter().map(|Block { lines, heading }| Note {
            text: outline::text(&self.lines[lines.clone()]),
            heading,
            lines,
        })
    }

    /// The source with one more list item at its end.
    pub fn with(&self, text: &str) -> String {
        let (mut source, ending) = (self.source.to_owned(), self.line_ending());
        if let Some(last) = self.lines.last() {
            if !source.ends_with(['\n', '\r']) {
                source += ending;
            }
            if !is_blank(last) && !is_item(last) && indent(last) == 0 {
                source += ending;
            }
        }
        source.extend(outline::item(text).map(|line| line + ending));
        source
    }

    /// The source with a new top-level section at its end.
    pub fn with_heading(&self, title: &str) -> String {
        let ending = self.line_ending();
        let gap = if self.source.ends_with(['\n', '\r']) { "" } else { ending };
        format!("{}{gap}{ending}# {title}{ending}", self.source)
    }

    /// The source without these lines, and without the second blank line that they would leave.
    pub fn without(&self, lines: &Range<usize>) -> String {
        let follows_gap = lines.start == 0 || is_blank(self.lines[lines.start - 1]);
        let has_gap = self.lines.get(lines.end).is_some_and(|line| is_blank(line));
        let end = lines.end + usize::from(follows_gap && has_gap);
        [&self.source[..self.offsets[lines.start]], &self.source[self.offsets[end]..]].concat()
    }

    /// That of the first line.
    fn line_ending(&self) -> &'a str {
        let of = |first: &&str| &self.source[self.offsets[0] + first.len()..self.offsets[1]];
        self.lines.first().map(of).filter(|ending| !ending.is_empty()).unwrap_or("\n")
    }
}
