//! Keeps every note in memory, and reads again only the files and folders that have changed.

use std::collections::BTreeMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use notebook::{Directory, Stamp, is_hidden, stem};
use paddock_sdk::{Error, Result};

use crate::document::{self, Document};
use crate::note::Id;
use crate::page::Page;

const DEEPEST_FOLDER: usize = 16;
const MOST_BYTES: u64 = 32 << 20;
const MOST_NOTES: usize = 200_000;
const NO_ROOM: &str = "the memory is past its 32 MiB or 200,000 notes; move some files out";
/// A file dated further ahead than this was given its date, and is not being written now.
const CLOCK_SKEW: Duration = Duration::from_secs(60);

pub struct Index {
    pub root: PathBuf,
    top: Folder,
}

#[derive(Default)]
struct Folder {
    /// Empty, or with `/` at its end.
    path: String,
    /// `None` while it has to be read again whatever its stamp says, as for a file.
    stamp: Option<Stamp>,
    problem: Option<&'static str>,
    files: BTreeMap<String, File>,
    folders: BTreeMap<String, Folder>,
}

#[derive(Default)]
struct File {
    stamp: Option<Stamp>,
    /// `None` until it is read, and once it is gone.
    content: Option<Result<Page>>,
}

/// One walk through the folders.
struct Walk<'a> {
    root: &'a Path,
    began: Duration,
    bytes: u64,
    notes: usize,
}

#[paddock_sdk::data]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Index {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), top: Folder::default() }
    }

    /// Looks at every file, since nothing else shows that one was edited in place.
    pub fn refresh(&mut self) {
        Walk::new(&self.root).visit(&mut self.top, 0);
    }

    /// The name of a file at the top, in the letter case that it has there. It reads no file.
    pub fn spelling(&mut self, name: &str) -> String {
        if self.root.join(name).is_file() {
            return name.into();
        }
        Walk::new(&self.root).list(&mut self.top);
        let mut names = self.top.files.keys();
        names.find(|it| it.eq_ignore_ascii_case(name)).map_or(name, String::as_str).into()
    }

    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        let files = self.folders().flat_map(|folder| folder.files.values());
        files.filter_map(|file| file.content.as_ref()?.as_ref().ok())
    }

    /// The page that holds a note, and the note's place in it.
    pub fn find(&self, id: Id) -> Result<(&Page, usize)> {
        let found = self.pages().find_map(|page| Some((page, page.position(id)?)));
        found.ok_or_else(|| id.is_gone())
    }

    pub fn skipped(&self) -> impl Iterator<Item = Skipped> {
        self.folders().flat_map(|Folder { path, problem, files, .. }| {
            let own = problem.map(|it| Skipped { file: format!("./{path}"), reason: it.into() });
            own.into_iter().chain(files.iter().filter_map(move |(name, file)| {
                let reason = file.content.as_ref()?.as_ref().err()?.message.clone();
                Some(Skipped { file: format!("{path}{name}"), reason })
            }))
        })
    }

    fn folders(&self) -> impl Iterator<Item = &Folder> {
        let mut waiting = vec![&self.top];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|folder| waiting.extend(folder.folders.values().rev()))
        })
    }
}

impl<'a> Walk<'a> {
    fn new(root: &'a Path) -> Self {
        let began = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { root, began, bytes: 0, notes: 0 }
    }

    fn visit(&mut self, folder: &mut Folder, depth: usize) {
        let Some(directory) = (depth <= DEEPEST_FOLDER).then(|| self.list(folder)).flatten() else {
            let problem = Some("the folder cannot be read, or is more than 16 deep");
            *folder = Folder { path: mem::take(&mut folder.path), problem, ..Folder::default() };
            return;
        };
        for (name, file) in &mut folder.files {
            self.check(file, directory.stamp(name), || format!("{}{name}", folder.path));
        }
        drop(directory);
        folder.folders.values_mut().for_each(|inner| self.visit(inner, depth + 1));
    }

    fn list(&self, folder: &mut Folder) -> Option<Directory> {
        let directory = Directory::open(&self.root.join(&folder.path))?;
        let stamp = directory.stamp(".")?;
        if folder.stamp == Some(stamp) {
            return Some(directory);
        }
        let entries = directory.entries()?;
        let (mut files, mut folders) =
            (mem::take(&mut folder.files), mem::take(&mut folder.folders));
        for entry in entries.into_iter().filter(|entry| !is_hidden(&entry.name)) {
            if entry.is_folder {
                let path = format!("{}{}/", folder.path, entry.name);
                let known = folders.remove(&entry.name).unwrap_or_default();
                folder.folders.insert(entry.name, Folder { path, ..known });
            } else if stem(&entry.name).is_some() {
                let known = files.remove(&entry.name).unwrap_or_default();
                folder.files.insert(entry.name, known);
            }
        }
        (folder.stamp, folder.problem) = (self.settled(stamp), None);
        Some(directory)
    }

    fn check(&mut self, file: &mut File, stamp: Option<Stamp>, path: impl FnOnce() -> String) {
        let Some(stamp) = stamp else { return *file = File::default() };
        if self.bytes + stamp.size > MOST_BYTES || self.notes >= MOST_NOTES {
            return *file = File { stamp: None, content: Some(Err(Error::failed(NO_ROOM))) };
        }
        if file.stamp != Some(stamp) {
            let content = self.read(path(), stamp, file.content.take().and_then(Result::ok));
            // What kept it from being read, such as its permissions, can change without its stamp.
            let stamp = self.settled(stamp).filter(|_| content.is_ok());
            *file = File { stamp, content: Some(content) };
        }
        if let Some(Ok(page)) = &file.content {
            self.bytes += stamp.size;
            self.notes += page.entries.len().max(1);
        }
    }

    fn read(&self, path: String, stamp: Stamp, old: Option<Page>) -> Result<Page> {
        if !stamp.is_file {
            return Err(document::not_a_file());
        }
        let source = document::read_sized(&self.root.join(&path), stamp.size)?;
        Ok(Page::new(path, &Document::parse(&source)?, old))
    }

    /// File times move in ticks, so a stamp this fresh may stay the same through another edit.
    fn settled(&self, stamp: Stamp) -> Option<Stamp> {
        let is_fresh = |time: Duration| {
            let tick_ms = if time.subsec_nanos() == 0 { 2000 } else { 20 };
            time + Duration::from_millis(tick_ms) > self.began && time < self.began + CLOCK_SKEW
        };
        (!is_fresh(stamp.modified) && !is_fresh(stamp.status_changed)).then_some(stamp)
    }
}
