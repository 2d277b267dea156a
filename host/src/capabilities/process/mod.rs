//! The programs that a guest starts itself, and the processes that the host keeps of them.

mod grant;
mod import;
mod output;
mod running;

use std::sync::Arc;

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::DropGuard;

pub use self::grant::{Grant, ProcessSummary};
pub use self::import::Import;
use self::running::Running;
use super::program::Quarters;
use super::{Grants, Tenant};
use crate::task;

/// The open ones of a binding, or of one session's use of it.
pub struct Processes {
    open: Mutex<Vec<Entry>>,
    /// Closed once no more may start.
    places: Arc<Semaphore>,
    /// A session's programs have their home in its temp folder, which ends with the session.
    lodging: Mutex<Option<Quarters>>,
}

/// Dropping it ends the process.
struct Entry {
    running: Arc<Running>,
    program: String,
    _place: OwnedSemaphorePermit,
    _stop: DropGuard,
}

impl Grants {
    /// Whether a process that was started under `own` reaches nothing that these do not grant.
    fn keeps(&self, own: &Self, program: &str) -> bool {
        let has_it = |(later, own): (&Grant, &Grant)| {
            later.has_terms_of(own) && later.program(program).is_some()
        };
        self.process.as_ref().zip(own.process.as_ref()).is_some_and(has_it)
            && own.fs.iter().all(|it| self.has_root(it))
    }
}

impl Processes {
    pub fn new(most: usize) -> Self {
        Self {
            open: Mutex::default(),
            places: Arc::new(Semaphore::new(most)),
            lodging: Mutex::default(),
        }
    }

    fn find(&self, id: &str) -> Option<Arc<Running>> {
        self.open.lock().iter().find(|it| it.running.id == id).map(|it| it.running.clone())
    }

    /// They are told to end at once. The future waits until they have.
    fn remove<F: Fn(&Entry) -> bool>(&self, is_meant: F) -> impl Future<Output = ()> + use<F> {
        let removed: Vec<_> =
            self.open.lock().extract_if(.., |it| is_meant(it)).map(|it| it.running).collect();
        async move { drop(join_all(removed.iter().map(|it| it.until_it_ends())).await) }
    }

    pub async fn close_revoked(&self, tenant: &Tenant) {
        self.remove(|it| !tenant.still(|later| later.keeps(&tenant.grants, &it.program))).await;
    }

    pub async fn close(&self) {
        self.places.close();
        self.remove(|_| true).await;
        let lodging = self.lodging.lock().take();
        if lodging.is_some() {
            task::blocking(|| drop(lodging)).await;
        }
    }
}
