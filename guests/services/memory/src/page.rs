//! One file's notes, in the form that a search reads.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::document::Document;
use crate::note::{Id, Note};
use crate::query::searchable;

pub struct Page {
    pub file: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub note: Note,
    pub words: String,
    /// The file's name and the note's headings, shared by the notes that have the same.
    pub topic: Rc<str>,
    id: OnceCell<Id>,
}

impl Page {
    /// Takes from `old` the work done on the notes at its start that are the same, as all are
    /// once a note has been stored.
    pub fn new(file: String, document: &Document, old: Option<Self>) -> Self {
        let mut old = old.into_iter().flat_map(|page| page.entries);
        let name = notebook::stem(&file).unwrap_or(&file);
        // These say nothing of what their notes are about.
        let is_general = ["memory", "pinned"].iter().any(|it| name.eq_ignore_ascii_case(it));
        let name = if is_general { "" } else { name.strip_prefix("daily/").unwrap_or(name) };

        let mut entries = Vec::<Entry>::new();
        for note in document.notes() {
            let topic = match entries.last() {
                Some(last) if last.note.heading == note.heading => last.topic.clone(),
                _ => searchable(&format!("{name} {}", note.heading)).into(),
            };
            let same = old.next().filter(|old| old.note.text == note.text);
            let words = same.map_or_else(|| searchable(&note.text), |same| same.words);
            entries.push(Entry { note, words, topic, id: OnceCell::new() });
        }
        entries.shrink_to_fit();
        Self { file, entries }
    }

    pub fn position(&self, id: Id) -> Option<usize> {
        self.entries.iter().position(|it| *it.id.get_or_init(|| it.note.id(&self.file)) == id)
    }
}
