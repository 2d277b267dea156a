//! Changes a file without losing what another process writes to it.
//!
//! WASI has no locks, so the draft is the lock: it is a writer's turn while its draft is the only
//! one in `.memory-drafts`. A turn that lasts too long is ended by removing that draft, which can
//! then not be published. So a killed writer holds nobody up for long, and a slow one undoes nothing.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind::NotFound};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use notebook::{Directory, Draft};
use paddock_sdk::{Error, ErrorKind, Result};

use crate::document::{self, Document};

const DRAFTS: &str = ".memory-drafts";
const LONGEST_TURN: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_PAUSE_MS: u64 = 20;

/// `change` returns the new text, if there is to be one, and its result. It may run several times.
pub fn edit<T>(
    path: &Path,
    mut change: impl FnMut(&Document) -> Result<(Option<String>, T)>,
) -> Result<T> {
    let (drafts, start) = (path.with_file_name(DRAFTS), Instant::now());
    while start.elapsed() < PATIENCE {
        let outcome = attempt(path, &drafts, &mut change);
        // It stays if another writer is using it.
        let _ = fs::remove_dir(&drafts);
        if let Some(result) = outcome? {
            return Ok(result);
        }
        // Random, so that two writers do not keep meeting.
        let pause = 1 + RandomState::new().hash_one(path) % LONGEST_PAUSE_MS;
        std::thread::sleep(Duration::from_millis(pause));
    }
    Err(Error::new(ErrorKind::Unavailable, "others kept writing to it for 30 s; try again"))
}

/// `None` if another writer came between, and then nothing has changed.
fn attempt<T>(
    path: &Path,
    drafts: &Path,
    change: impl FnOnce(&Document) -> Result<(Option<String>, T)>,
) -> Result<Option<T>> {
    let Some(mut draft) = unless_gone(take_turn(drafts))?.flatten() else { return Ok(None) };
    let old = document::read(path)?;
    let (new, result) = change(&Document::parse(&old)?)?;
    let Some(new) = new else { return Ok(Some(result)) };
    // A rename would replace even a file that its owner has made read-only.
    unless_gone(File::options().write(true).open(path))?;
    draft.write(&new)?;
    // A person's editor takes no turns, and syncing the draft is the slow part.
    if document::read(path)? != old {
        return Ok(None);
    }
    Ok(unless_gone(draft.publish(path))?.map(|()| result))
}

fn take_turn(drafts: &Path) -> io::Result<Option<Draft>> {
    for folder in drafts.parent().filter(|it| !it.is_dir()).into_iter().chain([drafts]) {
        match fs::create_dir(folder) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    let draft = Draft::create_in(drafts)?;
    let entries = Directory::open(drafts).and_then(|it| it.entries()).unwrap_or_default();
    let names = entries.iter().map(|it| &it.name).filter(|name| name.ends_with(".tmp"));
    let paths: Vec<_> = names.map(|name| drafts.join(name)).collect();
    for other in paths.iter().filter(|&path| path != draft.path()) {
        let age = SystemTime::now().duration_since(other.symlink_metadata()?.modified()?);
        if age.unwrap_or_else(|ahead| ahead.duration()) > LONGEST_TURN {
            fs::remove_file(other)?;
        }
    }
    Ok((paths == [draft.path()]).then_some(draft))
}

fn unless_gone<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}
