//! The routes of a binding's web module that the operator opened to requests with no token.

use std::sync::{Arc, LazyLock};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::log::Budget;
use super::{Grants, Tenant};
use crate::config::Item;

const MOST_AT_ONCE: usize = 16;
const MOST_A_SECOND: usize = 100;

pub struct Door {
    places: LazyLock<Arc<Semaphore>>,
    budget: Budget,
}

impl Default for Door {
    fn default() -> Self {
        Self {
            places: LazyLock::new(|| Arc::new(Semaphore::new(MOST_AT_ONCE))),
            budget: Budget::default(),
        }
    }
}

pub fn read(route: &Item<'_>) -> Option<String> {
    let path = route.text()?.trim();
    if !is_plain(path)
        || path.contains(['%', '*', '?', '#'])
        || ["/_call", "/~"].iter().any(|it| path.starts_with(it))
    {
        return route.reject(r#"write the start of a path in its web module, such as "/hooks/""#);
    }
    Some(path.to_owned())
}

/// Whether a guest would take it to be where it seems to be, however that decodes and resolves it.
fn is_plain(path: &str) -> bool {
    let lower = path.to_lowercase();
    path.starts_with('/')
        && !["//", "\\", ";", "%2e", "%2f", "%5c", "%25", "%00"].iter().any(|it| lower.contains(it))
        && !path.split('/').any(|part| matches!(part, "." | ".."))
}

impl Grants {
    /// By whole segments: `/hook` does not open `/hooks`.
    pub(super) fn has_public(&self, path: &str) -> bool {
        let opens = |route: &String| {
            let rest = path.strip_prefix(route.as_str());
            rest.is_some_and(|rest| {
                route.ends_with('/') || rest.is_empty() || rest.starts_with('/')
            })
        };
        self.public.iter().any(opens)
    }
}

impl Tenant {
    pub fn is_public(&self, path: &str) -> bool {
        self.grants.has_public(path) && is_plain(path) && self.still(|it| it.has_public(path))
    }

    /// A place for one request, unless there are too many.
    pub fn admit_stranger(&self) -> Option<OwnedSemaphorePermit> {
        let place = Arc::clone(&self.door.places).try_acquire_owned().ok()?;
        (self.door.budget.spend() <= MOST_A_SECOND).then_some(place)
    }
}
