//! A binding's instances and their initialization state: one slot for the binding, or under
//! `lifetime = "session"` one for each session.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::error::{CallError, CallErrorKind};
use crate::capabilities::{Boundary, Caller, Exceeded};
use crate::sandbox::{Instance, Terms};

/// A large call takes several places in the queue, which so bounds memory too.
const BYTES_PER_PLACE: usize = 256 << 10;
const FIRST_RETRY: Duration = Duration::from_millis(250);
/// A caller who is waiting gets a fresh try sooner than the background does.
const SLOWEST_RETRY_FOR_A_CALL: Duration = Duration::from_secs(1);
const SLOWEST_RETRY: Duration = Duration::from_secs(60);

/// How far a binding's `initialize` has got, for one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Initialization {
    /// It is running, or about to.
    Pending,
    /// It succeeded.
    Completed,
    /// It failed, and will be tried again.
    Failed,
    /// Auto-initialize is off, and nothing has been called yet.
    Skipped,
}

pub struct Slot {
    pub boundary: Arc<Boundary>,
    /// Whether every session's calls use it.
    pub is_shared: bool,
    /// Whose call made it, and so whom its stop exports run for.
    pub opener: Arc<Caller>,
    /// Cancelled when the slot closes. Each call's own token is a child of it.
    pub closing: CancellationToken,
    /// Cancelled when its binding is replaced. Calls under way go on, and no other starts.
    retired: CancellationToken,
    /// Held through a first initialization, so that a burst of calls makes one attempt.
    pub first_initialization: tokio::sync::Mutex<()>,
    /// Whether a call has ever had a turn.
    is_called: AtomicBool,
    pub is_refresh_due: AtomicBool,
    pub failed_refreshes: AtomicU32,
    /// An instance exists only while it is idle or its user holds one of these.
    permits: Arc<Semaphore>,
    size: u32,
    /// One for each call that may wait for a turn.
    queue: Semaphore,
    state: Mutex<State>,
}

struct State {
    /// The most recently used last, so that spare ones go cold.
    idle: Vec<(Instance, Instant)>,
    trimming: bool,
    initialization: Initialization,
    failure: Option<Failure>,
}

struct Failure {
    error: CallError,
    at: Instant,
    retry_after: Duration,
}

impl Slot {
    pub fn new(
        boundary: Arc<Boundary>,
        opener: Arc<Caller>,
        size: usize,
        initialization: Initialization,
        retired: CancellationToken,
        is_shared: bool,
    ) -> Self {
        Self {
            is_shared,
            queue: Semaphore::new(boundary.tenant.limits.queue),
            is_called: false.into(),
            is_refresh_due: false.into(),
            failed_refreshes: 0.into(),
            boundary,
            opener,
            closing: CancellationToken::new(),
            retired,
            first_initialization: tokio::sync::Mutex::default(),
            permits: Arc::new(Semaphore::new(size)),
            size: size as u32,
            state: Mutex::new(State {
                idle: Vec::new(),
                trimming: false,
                initialization,
                failure: None,
            }),
        }
    }

    /// Waits for the right to use or make an instance, in order of arrival.
    pub async fn turn(&self) -> Result<OwnedSemaphorePermit, CallError> {
        self.unless_ended(self.acquire(|| 0).await?)
    }

    /// The same for a call. If it must wait, `shed` frees what it can and says how many bytes stay.
    pub async fn turn_holding(
        &self,
        shed: impl FnOnce() -> usize,
    ) -> Result<OwnedSemaphorePermit, CallError> {
        let permit = self.acquire(shed).await?;
        self.is_called.fetch_or(permit.is_some(), Ordering::SeqCst);
        self.unless_ended(permit)
    }

    async fn acquire(
        &self,
        shed: impl FnOnce() -> usize,
    ) -> Result<Option<OwnedSemaphorePermit>, CallError> {
        Ok(match self.permits.clone().try_acquire_owned() {
            Ok(permit) => Some(permit),
            Err(_) => {
                let most = self.boundary.tenant.limits.queue;
                let places = most.min(1 + shed() / BYTES_PER_PLACE) as u32;
                let full = |_| Exceeded::count("queue", most, "waiting calls");
                let _places = self.queue.try_acquire_many(places).map_err(full)?;
                self.retired
                    .run_until_cancelled(self.permits.clone().acquire_owned())
                    .await
                    .and_then(Result::ok)
            }
        })
    }

    fn unless_ended(
        &self,
        permit: Option<OwnedSemaphorePermit>,
    ) -> Result<OwnedSemaphorePermit, CallError> {
        permit
            .filter(|_| !self.closing.is_cancelled() && !self.retired.is_cancelled())
            .ok_or_else(Self::stopped)
    }

    /// Initializing and listing serve every caller, so only the slot's end cancels them.
    pub fn housekeeping(&self, caller: &Arc<Caller>) -> Terms {
        let cancel = Some(self.closing.clone());
        Terms {
            caller: Some(caller.clone()),
            line: None,
            cancel,
            grace: Some(Duration::from_millis(100)),
            capacity: self.is_shared.then_some(1),
        }
    }

    pub fn stopped() -> CallError {
        CallError::new(CallErrorKind::Cancelled, "the session or the host has stopped")
    }

    pub fn take(&self) -> Option<Instance> {
        self.state.lock().idle.pop().map(|(instance, _)| instance)
    }

    /// Returns how many are now idle.
    pub fn put(&self, instance: Instance) -> usize {
        let idle = &mut self.state.lock().idle;
        idle.push((instance, Instant::now()));
        idle.len()
    }

    /// Whether the one who asks should now call `take_cold` until no spare is left.
    pub fn begin_trimming(&self) -> bool {
        !std::mem::replace(&mut self.state.lock().trimming, true)
    }

    /// Takes out the spare instances unused for this long, and says whether any spare is left.
    pub fn take_cold(&self, unused_for: Duration) -> (Vec<Instance>, bool) {
        let State { idle, trimming, .. } = &mut *self.state.lock();
        let spares = &idle[..idle.len().saturating_sub(1)];
        let cold = spares.partition_point(|(_, since)| since.elapsed() >= unused_for);
        *trimming = cold < spares.len();
        (idle.drain(..cold).map(|(instance, _)| instance).collect(), *trimming)
    }

    pub fn initialization(&self) -> Initialization {
        self.state.lock().initialization
    }

    pub fn set_initialization(&self, initialization: Initialization) {
        let mut state = self.state.lock();
        state.initialization = initialization;
        state.failure.take_if(|_| initialization == Initialization::Completed);
    }

    /// Returns whether this is news, rather than the last failure again.
    pub fn fail(&self, error: &CallError) -> bool {
        let mut state = self.state.lock();
        let last = state.failure.take();
        let retry_after =
            last.as_ref().map_or(FIRST_RETRY, |it| SLOWEST_RETRY.min(it.retry_after * 2));
        state.initialization = Initialization::Failed;
        state.failure = Some(Failure { error: error.clone(), at: Instant::now(), retry_after });
        last.is_none_or(|last| last.error.message != error.message)
    }

    pub fn failure(&self) -> Option<CallError> {
        self.state.lock().failure.as_ref().map(|failure| failure.error.clone())
    }

    /// The last failure, while it is too fresh to be worth another try.
    pub fn fresh_failure(&self) -> Option<CallError> {
        let is_fresh =
            |it: &&Failure| it.at.elapsed() < it.retry_after.min(SLOWEST_RETRY_FOR_A_CALL);
        self.state.lock().failure.as_ref().filter(is_fresh).map(|failure| failure.error.clone())
    }

    pub fn next_retry(&self) -> Option<Instant> {
        self.state.lock().failure.as_ref().map(|failure| failure.at + failure.retry_after)
    }

    /// An initialization that no call is in is not waited for: it may be what an edit is to fix.
    pub async fn until_idle(&self) {
        if self.is_called.load(Ordering::SeqCst)
            || self.initialization() == Initialization::Completed
        {
            let _ = self.permits.acquire_many(self.size).await;
        }
    }

    /// Cancels the calls under way, waits a time for them, and gives up the idle instances.
    pub async fn drain(&self, patience: Duration) -> Vec<Instance> {
        self.closing.cancel();
        let _all = tokio::time::timeout(patience, self.permits.acquire_many(self.size)).await;
        self.permits.close();
        self.state.lock().idle.drain(..).map(|(instance, _)| instance).collect()
    }
}
