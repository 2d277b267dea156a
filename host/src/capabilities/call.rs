//! The call that an instance is running: who made it, and what happened on the way.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::log::Log;
use crate::text;

/// A guest can be denied in a loop, and the first few explain the failure.
const DENIALS_KEPT: usize = 4;

/// Who a call is for: one session of one client.
#[derive(Serialize)]
pub struct Caller {
    pub client: String,
    pub session: String,
    /// Tells a session from an earlier one with the same key.
    #[serde(skip)]
    pub id: u64,
    #[serde(skip)]
    left: AtomicBool,
}

impl Caller {
    pub fn new(client: &str, session: &str) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { client: client.into(), session: session.into(), id, left: false.into() })
    }

    pub fn leave(&self) {
        self.left.store(true, Ordering::SeqCst);
    }

    pub fn has_left(&self) -> bool {
        self.left.load(Ordering::SeqCst)
    }
}

/// Something that a binding tried and was not granted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("binding {binding} was denied {action}; {fix}")]
#[non_exhaustive]
pub struct Denial {
    /// The binding's name.
    pub binding: String,
    /// What it tried.
    pub action: String,
    /// How the operator can allow it.
    pub fix: String,
}

/// Shared by an instance's capabilities, and started afresh for each call.
pub struct Call {
    pub(super) log: Log,
    binding: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    caller: Option<Arc<Caller>>,
    cancel: Option<CancellationToken>,
    denials: Vec<Denial>,
    methods_changed: bool,
}

impl Call {
    pub(super) fn new(binding: &str) -> Self {
        Self { log: Log::new(binding), binding: binding.to_owned(), state: Mutex::default() }
    }

    pub fn begin(&self, caller: Option<Arc<Caller>>, cancel: Option<CancellationToken>) {
        *self.state.lock() = State { caller, cancel, ..State::default() };
        self.log.forget_tail();
    }

    /// Logs any line that the guest left unfinished.
    pub fn end(&self) {
        self.log.flush();
    }

    pub fn denials(&self) -> Vec<Denial> {
        self.state.lock().denials.clone()
    }

    /// The last of what the guest wrote to standard error, where a panic's text goes.
    pub fn last_words(&self) -> String {
        self.log.tail()
    }

    pub fn methods_changed(&self) -> bool {
        self.state.lock().methods_changed
    }

    pub(super) fn change_methods(&self) {
        self.state.lock().methods_changed = true;
    }

    pub(super) fn caller(&self) -> Option<Arc<Caller>> {
        self.state.lock().caller.clone()
    }

    /// Runs a wait on the guest's behalf; `None` means that the caller gave up first.
    pub(super) fn unless_cancelled<F: Future>(
        &self,
        wait: F,
    ) -> impl Future<Output = Option<F::Output>> + use<F> {
        let cancel = self.state.lock().cancel.clone();
        async move {
            match cancel {
                Some(cancel) => cancel.run_until_cancelled_owned(wait).await,
                None => Some(wait.await),
            }
        }
    }

    /// Records a denial, since WASI gives the guest only an error code to pass on.
    pub(super) fn deny(&self, action: impl Display, fix: impl Display) -> Denial {
        let denial = Denial {
            binding: self.binding.clone(),
            action: text::clip(&action.to_string(), 300),
            fix: fix.to_string(),
        };
        let mut state = self.state.lock();
        if state.denials.len() < DENIALS_KEPT && !state.denials.contains(&denial) {
            self.log.say(log::Level::Warn, &format!("denied {}; {}", denial.action, denial.fix));
            state.denials.push(denial.clone());
        }
        denial
    }

    /// The fix for a denial that one more entry in a list would allow: the whole line, to paste.
    pub(super) fn line_allowing<T: Display>(
        &self,
        table: &str,
        key: &str,
        granted: impl IntoIterator<Item = T>,
        wanted: &str,
    ) -> String {
        let entries = granted.into_iter().map(|it| it.to_string()).chain([text::clip(wanted, 300)]);
        let entries: Vec<_> = entries.map(|entry| text::json(&entry)).collect();
        let (binding, entries) = (&self.binding, entries.join(", "));
        format!("to allow it, set under [bindings.{binding}{table}]: {key} = [{entries}]")
    }
}
