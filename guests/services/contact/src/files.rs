//! Reads the files that are shared, and writes those that are received.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use paddock_sdk::{Error, ErrorKind, Result, binding};

use crate::protocol::Kind;

const MAX_STEM_BYTES: usize = 100;
const MAX_EXTENSION_BYTES: usize = 16;
const MAX_NAMESAKES: u32 = 1000;

/// Two roots, so that what one contact sent is not on offer to the next.
pub struct Roots {
    pub shared: PathBuf,
    pub received: PathBuf,
}

impl Default for Roots {
    fn default() -> Self {
        Self { shared: "/shared".into(), received: "/received".into() }
    }
}

impl Roots {
    /// A file's name, and its content up to one byte past the limit.
    pub fn read(&self, path: &str) -> Result<(String, Vec<u8>)> {
        let inside = Path::new(path).strip_prefix(&self.shared).unwrap_or(Path::new(path));
        let goes_down = |it| matches!(it, Component::Normal(_) | Component::CurDir);
        let Some(name) = inside.file_name().filter(|_| inside.components().all(goes_down)) else {
            return Err(Error::invalid("only a file inside /shared can be shared, with no `..`"));
        };
        if !self.shared.is_dir() {
            return Err(lacking("no folder", r#"{ host = "./shared", guest = "/shared" }"#));
        }
        let content = read_bounded(&self.shared.join(inside))
            .map_err(|it| Error::from(it).context(format_args!("cannot read {path:?}")))?;
        Ok((name.to_string_lossy().into(), content))
    }

    /// Writes a new file in the contact's own folder, and returns its path.
    pub fn save(&self, contact: &str, name: &str, content: &[u8]) -> Result<PathBuf> {
        let root = r#"{ host = "./received", guest = "/received", write = true }"#;
        if !self.received.is_dir() {
            return Err(lacking("no folder", root));
        }
        write_new(&self.received.join(contact), name, content).map_err(|error| {
            match Error::from(error) {
                error if error.kind == ErrorKind::Denied => lacking("no writable folder", root),
                error => error.context("cannot save the file, which stays in the inbox"),
            }
        })
    }
}

fn lacking(what: &str, root: &str) -> Error {
    Error::denied(format!(
        "the binding has {what} for this; under [bindings.{}], the operator adds:\n\nfs = [{root}]",
        binding::name()
    ))
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    let mut content = Vec::new();
    File::open(path)?.take(Kind::File.max_bytes() as u64 + 1).read_to_end(&mut content)?;
    Ok(content)
}

fn write_new(folder: &Path, name: &str, content: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let (stem, extension) = safe_name(name);
    for number in 1..=MAX_NAMESAKES {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let path = folder.join(format!("{stem}{suffix}{extension}"));
        let mut file = match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created?,
        };
        file.write_all(content).and_then(|()| file.sync_all()).inspect_err(|_| {
            let _ = fs::remove_file(&path);
        })?;
        // The stored copy goes next, so the names are made durable where folders can be synced.
        for folder in folder.ancestors().take(2) {
            let _ = File::open(folder).and_then(|it| it.sync_all());
        }
        return Ok(path);
    }
    Err(io::Error::other(format!("{MAX_NAMESAKES} files have its name; pass another `name`")))
}

/// A stem and an extension that are no path, hidden file, option or shell syntax.
fn safe_name(name: &str) -> (String, String) {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = last.replace(|it: char| !it.is_alphanumeric() && !".-".contains(it), "_");
    let plain = plain.trim_start_matches(['.', '-']).trim_end_matches('.');
    let dot = plain.rfind('.').filter(|at| plain.len() - at <= MAX_EXTENSION_BYTES);
    let (stem, extension) = plain.split_at(dot.unwrap_or(plain.len()));
    let stem = &stem[..stem.floor_char_boundary(MAX_STEM_BYTES)];
    (if stem.is_empty() { "file" } else { stem }.into(), extension.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_plain_one() {
        for (name, expected) in [
            ("Отчёт 2.tar.gz", "Отчёт_2.tar.gz"),
            ("../../.bashrc", "bashrc"),
            ("C:\\a\\b.txt.", "b.txt"),
            ("-rf $(x);", "rf___x__"),
            ("a\u{202e}txt.exe", "a_txt.exe"),
            ("..", "file"),
            ("a/", "file"),
            (&format!("a{}.md", "é".repeat(99)), &format!("a{}.md", "é".repeat(49))),
        ] {
            let (stem, extension) = safe_name(name);
            assert_eq!(stem + &extension, expected);
        }
    }
}
