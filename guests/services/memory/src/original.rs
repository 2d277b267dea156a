//! Keeps a file's permissions and owner through a write, although WASI can neither read nor set them.
//!
//! The file gets a second name before a draft takes its place. It is then brought up to date out of
//! sight, and moved back. So its own name leads to a whole text at every moment.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::document;

/// The second name, which is removed unless the file is moved back.
pub struct Original(PathBuf);

impl Original {
    /// It is named as a draft is, so the writer's turn lasts as long as it does, and can be ended.
    /// This fails for a file that is not there yet, and on a disk that has no hard links.
    pub fn set_aside(path: &Path, draft: &Path) -> io::Result<Self> {
        // With its old time, it would be taken for the draft of a killed writer.
        let _ = File::options().write(true).open(path)?.set_modified(SystemTime::now());
        let link = draft.with_extension("original.tmp");
        fs::hard_link(path, &link).map(|()| Self(link))
    }

    /// `text` is what the draft put at `path`. If a person has saved since, their file stays.
    pub fn put_back(self, path: &Path, text: &str) -> io::Result<()> {
        let (mut file, mut old) = (File::options().read(true).write(true).open(&self.0)?, vec![]);
        (&file).take(text.len() as u64).read_to_end(&mut old)?;
        let same = old.iter().zip(text.bytes()).take_while(|(old, new)| *old == new).count();
        file.seek(SeekFrom::Start(same as u64))?;
        file.write_all(&text.as_bytes()[same..])?;
        file.set_len(text.len() as u64)?;
        file.sync_all()?;
        if document::read(path).is_ok_and(|now| now == text) {
            fs::rename(&self.0, path)?;
        }
        Ok(())
    }
}

impl Drop for Original {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
