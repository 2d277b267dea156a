//! Notes on files' digests, so that one of many megabytes is not hashed at every start.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::home::{Durability, replace_file};
use crate::{os, text};

pub struct Digests {
    pub folder: PathBuf,
}

impl Digests {
    fn note(&self, file: &Path) -> PathBuf {
        self.folder.join(text::digest(file.as_os_str().as_encoded_bytes()))
    }

    /// The digest that `read` last found, if the file is sure to be unchanged.
    pub fn noted(&self, file: &Path) -> Option<String> {
        let stamp = os::file_stamp(&fs::metadata(file).ok()?)?;
        let note = fs::read_to_string(self.note(file)).ok()?;
        let (noted_stamp, digest) = note.split_once(' ')?;
        (noted_stamp == stamp).then(|| digest.to_owned())
    }

    /// A file's bytes and their digest.
    pub fn read(&self, file: &Path) -> io::Result<(Vec<u8>, String)> {
        // Stamped before the read, so that a change during it outdates the note.
        let stamp = os::file_stamp(&fs::metadata(file)?);
        let bytes = fs::read(file)?;
        let digest = text::digest(&bytes);
        if let Some(stamp) = stamp {
            let note = format!("{stamp} {digest}");
            let _ = replace_file(&self.note(file), note.as_bytes(), Durability::Unsynced);
        }
        Ok((bytes, digest))
    }
}
