//! Who a call is for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::{Line, MethodGrants};

/// The client of wake-ups. No config can give a client this name, so it may call nothing.
pub const TIMERS: &str = "(timers)";

/// One session of one client.
#[derive(Serialize)]
pub struct Caller {
    pub client: String,
    pub session: String,
    /// Tells a session from an earlier one with the same key.
    #[serde(skip)]
    pub id: u64,
    /// Where the client is another binding: what that was granted.
    #[serde(skip)]
    pub services: Option<Arc<MethodGrants>>,
    /// The lines of that binding's calls.
    #[serde(skip)]
    underway: Mutex<Vec<Arc<Line>>>,
    #[serde(skip)]
    left: CancellationToken,
}

impl Caller {
    pub fn new(client: &str, session: &str) -> Arc<Self> {
        Self::with(client, session, None)
    }

    pub(super) fn of_binding(name: &str, session: &str, services: Arc<MethodGrants>) -> Arc<Self> {
        Self::with(&format!("binding:{name}"), session, Some(services))
    }

    fn with(client: &str, session: &str, services: Option<Arc<MethodGrants>>) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self {
            client: client.into(),
            session: session.into(),
            id,
            services,
            underway: Mutex::default(),
            left: CancellationToken::new(),
        })
    }

    pub(super) fn note_call(&self, line: Arc<Line>) -> Underway<'_> {
        self.underway.lock().push(line.clone());
        Underway(self, line)
    }

    pub(super) fn call_to(&self, binding: &str) -> Option<Arc<Line>> {
        self.underway
            .lock()
            .iter()
            .find(|line| line.chain.as_ref().is_some_and(|it| it.target == binding))
            .cloned()
    }

    pub fn leave(&self) {
        self.left.cancel();
    }

    pub fn has_left(&self) -> bool {
        self.left.is_cancelled()
    }

    pub async fn departure(&self) {
        self.left.cancelled().await;
    }
}

pub(super) struct Underway<'a>(&'a Caller, Arc<Line>);

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        self.0.underway.lock().retain(|it| !Arc::ptr_eq(it, &self.1));
    }
}
