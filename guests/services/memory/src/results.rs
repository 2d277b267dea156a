//! What the methods return.

use crate::index::Skipped;
use crate::note::Cited;

#[paddock_sdk::data]
pub struct Stored {
    #[serde(flatten)]
    pub note: Cited,
    /// False if the file had this note already.
    pub added: bool,
}

#[paddock_sdk::data]
pub struct Notes {
    pub notes: Vec<Cited>,
    /// If there are more, the `line` to go on from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<usize>,
}

#[paddock_sdk::data]
pub struct Found {
    /// The best first. A long note is cut to the part that matches; ToGet has all of it.
    pub results: Vec<Cited>,
    /// How many notes matched, including those beyond the limit.
    pub total: usize,
    /// Files that were not searched: the first 20.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
}

#[paddock_sdk::data]
pub struct Status {
    pub notes: usize,
    pub files: usize,
    /// How many pinned notes are in the instructions.
    pub pinned: usize,
    /// How many more pinned notes did not fit there.
    pub overflow: usize,
    /// The file for today's notes.
    pub today: String,
    /// The time zone in which days begin.
    pub zone: String,
    pub writable: bool,
    /// Files that are not searched: the first 20.
    pub skipped: Vec<Skipped>,
}
