//! Finds, reads and safely replaces the files that hold the articles.

use std::path::{Path, PathBuf};
use std::{fs, io};

use notebook::{Directory, Draft, is_hidden, is_writable, plain_text, stem};
use paddock_sdk::{Error, ErrorKind, Result};

use crate::lock::Lock;
use crate::name::Name;

pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// Every article's file, relative to the root, in order.
    pub fn list(&self) -> Vec<String> {
        self.survey().0
    }

    /// The same, and the folders that could not be read.
    ///
    /// Links to folders are not followed, so a loop of them is harmless.
    pub fn survey(&self) -> (Vec<String>, Vec<String>) {
        let (mut files, mut unreadable) = (Vec::new(), Vec::new());
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            let Some(entries) =
                Directory::open(&self.root.join(&folder)).and_then(|it| it.entries())
            else {
                unreadable.push(format!("./{folder}"));
                continue;
            };
            for entry in entries.iter().filter(|entry| !is_hidden(&entry.name)) {
                let path = format!("{folder}{}", entry.name);
                if entry.is_folder {
                    folders.push(path + "/");
                } else if stem(&path).is_some() && self.root.join(&path).is_file() {
                    files.push(path);
                }
            }
        }
        files.sort_unstable();
        (files, unreadable)
    }

    pub fn read(&self, name: &Name) -> Result<String> {
        let file = self.file_of(name);
        self.read_file(&file).map_err(|error| match error.kind {
            ErrorKind::NotFound => self.missing(name),
            _ => error.context(format_args!("cannot read {file}")),
        })
    }

    /// Reads a file from `list`, without a byte-order mark and with plain line ends.
    pub fn read_file(&self, file: &str) -> Result<String> {
        let bytes = fs::read(self.root.join(file))?;
        let text = str::from_utf8(&bytes).map_err(|_| Error::failed("it is not UTF-8 text"))?;
        Ok(plain_text(text))
    }

    pub fn is_writable(&self) -> bool {
        is_writable(&self.root)
    }

    /// Keeps out other editors, but not `save` alone or another program.
    pub fn lock(&self) -> Result<Lock> {
        Lock::take(self.root.join(".save.lock"))
            .map_err(|it| Error::from(it).context("cannot save"))
    }

    /// Returns the file that was written.
    pub fn save(&self, name: &Name, content: &str) -> Result<String> {
        let file = self.file_of(name);
        if stem(&file) != stem(&usual_file(name)) {
            let name = name.as_str();
            return Err(Error::invalid(format!(
                "{name:?} differs from {file} only in letter case; to replace that article, use its name"
            )));
        }
        replace(&self.root.join(&file), content)
            .map_err(|error| Error::from(error).context(format_args!("cannot save {file}")))?;
        Ok(file)
    }

    /// The file that holds the article or, if none does, the one that would.
    pub fn file_of(&self, name: &Name) -> String {
        let usual = usual_file(name);
        if self.root.join(&usual).is_file() {
            return usual;
        }
        let files = self.list();
        let folded = |file: &str| stem(file).map(str::to_lowercase);
        let exact = files.iter().find(|file| stem(file) == stem(&usual));
        exact
            .or_else(|| files.iter().find(|file| folded(file) == folded(&usual)))
            .cloned()
            .unwrap_or(usual)
    }

    fn missing(&self, name: &Name) -> Error {
        let advice = match name.nearest(&self.list()).as_slice() {
            [] => "ToListArticles names them all".into(),
            nearest => format!("did you mean {}?", nearest.join(" or ")),
        };
        Error::not_found(format!("there is no article {:?}; {advice}", name.as_str()))
    }
}

fn usual_file(name: &Name) -> String {
    let name = name.as_str();
    if stem(name).is_some() { name.into() } else { format!("{name}.md") }
}

fn replace(path: &Path, content: &str) -> io::Result<()> {
    let folder = path.parent().expect("an article is inside the root");
    if !folder.is_dir() {
        fs::create_dir_all(folder)?;
    }
    let mut draft = Draft::create_in(folder)?;
    draft.write(content)?;
    draft.publish(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wiki(files: &[(&str, &[u8])]) -> (tempfile::TempDir, Folder) {
        let root = tempfile::tempdir().unwrap();
        for (file, content) in files {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let folder = Folder::new(root.path());
        (root, folder)
    }

    fn name(name: &str) -> Name {
        Name::parse(name).unwrap()
    }

    #[test]
    fn only_visible_markdown_files_are_listed() {
        let files = ["b.MD", "a/c.markdown", "d.md/e.txt", ".git/f.md", ".save-01.tmp"];
        let (_root, folder) = wiki(&files.map(|file| (file, &b""[..])));
        #[cfg(unix)]
        for (target, link) in [("..", "a/up"), ("loop.md", "loop.md")] {
            std::os::unix::fs::symlink(target, folder.root.join(link)).unwrap();
        }
        assert_eq!(folder.list(), ["a/c.markdown", "b.MD"]);
    }

    #[test]
    fn a_windows_file_reads_like_a_clean_one_under_any_spelling() {
        let (_root, folder) = wiki(&[("v1.2.MD", b"\xef\xbb\xbf# A\r\nb\r\n")]);
        for spelling in ["v1.2", "v1.2.md", "v1.2.MD"] {
            assert_eq!(folder.read(&name(spelling)).unwrap(), "# A\nb\n");
        }
    }

    #[test]
    fn another_letter_case_reads_the_article_and_never_makes_a_twin() {
        let (_root, folder) = wiki(&[("deploy.md", b"a\rb")]);
        assert_eq!(folder.read(&name("Deploy")).unwrap(), "a\nb");
        assert!(folder.save(&name("Deploy"), "").unwrap_err().message.contains("letter case"));
        assert_eq!(folder.list(), ["deploy.md"]);
    }

    #[test]
    fn a_failed_read_says_why() {
        let (_root, folder) = wiki(&[("latin.md", b"caf\xe9")]);
        assert!(folder.read(&name("latin")).unwrap_err().message.contains("not UTF-8"));
        assert!(folder.read(&name("latim")).unwrap_err().message.contains("mean latin.md?"));
    }

    #[test]
    fn a_save_replaces_the_existing_file_and_never_writes_into_it() {
        let (root, folder) = wiki(&[("a.markdown", b"old")]);
        let old_file = fs::File::open(root.path().join("a.markdown")).unwrap();
        assert_eq!(folder.save(&name("a"), "new").unwrap(), "a.markdown");
        assert_eq!(folder.save(&name("x/y/b"), "").unwrap(), "x/y/b.md");
        assert_eq!(folder.read(&name("a")).unwrap(), "new");
        assert_eq!(io::read_to_string(old_file).unwrap(), "old");
    }

    #[test]
    fn a_failed_save_leaves_no_draft() {
        let (root, folder) = wiki(&[("taken.md/inside.md", b"")]);
        assert!(folder.save(&name("taken"), "new").is_err());
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
    }
}
