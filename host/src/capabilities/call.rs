//! The call that an instance is running: who made it, and what happened on the way.

use std::fmt::Display;
use std::sync::Arc;

use parking_lot::Mutex;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::log::Log;
use super::narrowing::Held;
use super::services::Link;
use super::{Caller, Line, Tenant};
use crate::contract::{Error, ErrorKind};
use crate::text;

/// A guest can do these in a loop. Different ones past this many are only counted.
const MOST_KEPT: usize = 16;

/// Something that a binding tried and was not granted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("binding {binding} was denied {what}{detail}; {fix}")]
#[non_exhaustive]
pub struct Denial {
    /// The binding's name.
    pub binding: String,
    /// What it tried to reach.
    pub what: String,
    /// The rest of what it tried, such as a path, which the audit trail leaves out.
    pub detail: String,
    /// How the operator can allow it.
    pub fix: String,
}

impl From<Denial> for Error {
    fn from(denial: Denial) -> Self {
        Self::new(ErrorKind::Denied, denial.to_string())
    }
}

/// What a guest did at its boundary during one call.
#[derive(Default)]
pub struct Conduct {
    pub denials: Vec<Denial>,
    /// As `upstream.tool`.
    pub upstream_tools: Vec<String>,
    /// How many more of either there were.
    pub omitted: usize,
    /// What the host knows that may explain a failure.
    pub hints: Vec<String>,
    /// What the guest logged as a warning or an error.
    pub warnings: Vec<String>,
    pub methods_changed: bool,
    pub(super) used_network: bool,
    pub(super) file_failed: bool,
    pub(super) stats: usize,
}

impl Conduct {
    /// Adds what a later run of the same piece of work did.
    pub fn absorb(&mut self, later: Self) {
        self.denials.extend(later.denials);
        self.upstream_tools.extend(later.upstream_tools);
        self.warnings.extend(later.warnings);
        self.omitted += later.omitted;
    }
}

/// Shared by an instance's capabilities, and started afresh for each call.
pub struct Call {
    pub tenant: Arc<Tenant>,
    pub(super) log: Log,
    /// It lasts as long as the instance.
    pub(super) held: Mutex<Held>,

    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    caller: Option<Arc<Caller>>,
    line: Option<Arc<Line>>,
    cancel: Option<CancellationToken>,
    began: Option<Instant>,
    capacity: Option<usize>,
    conduct: Conduct,
    leftovers: Vec<Box<dyn Send>>,
}

impl Call {
    pub(super) fn new(tenant: &Arc<Tenant>) -> Self {
        let log = Log::new(tenant, tenant.profile.name.clone());
        Self { tenant: tenant.clone(), log, held: Mutex::default(), state: Mutex::default() }
    }

    pub fn begin(
        &self,
        caller: Option<Arc<Caller>>,
        line: Option<Arc<Line>>,
        cancel: Option<CancellationToken>,
        capacity: Option<usize>,
    ) {
        let began = Some(Instant::now());
        *self.state.lock() = State { caller, line, cancel, began, capacity, ..State::default() };
        self.log.forget_tail();
    }

    /// Logs any line that the guest left unfinished, and ends what was to last only for the call.
    pub fn end(&self) {
        self.log.flush();
        let _leftovers = std::mem::take(&mut self.state.lock().leftovers);
    }

    pub(super) fn drop_at_the_end(&self, leftover: impl Send + 'static) {
        self.state.lock().leftovers.push(Box::new(leftover));
    }

    pub(super) fn began(&self) -> Instant {
        self.state.lock().began.unwrap_or_else(Instant::now)
    }

    /// The bindings that it has come through, ending with its own.
    pub(super) fn links(&self) -> Vec<Link> {
        let State { caller, line, capacity, .. } = &*self.state.lock();
        // `initialize` has no line, though a call may be waiting for it.
        let line = line.clone().or_else(|| caller.as_ref()?.call_to(&self.tenant.profile.name));
        let earlier = line.iter().flat_map(|it| &it.chain).flat_map(|it| it.links.clone());
        earlier
            .chain([Link {
                binding: self.tenant.profile.name.clone(),
                instance: std::ptr::from_ref(self).addr(),
                capacity: *capacity,
            }])
            .collect()
    }

    pub fn take_conduct(&self) -> Conduct {
        self.conduct(std::mem::take)
    }

    /// The last of what the guest wrote to standard error, where a panic's text goes.
    pub fn last_words(&self) -> String {
        self.log.tail()
    }

    pub(super) fn conduct<T>(&self, with: impl FnOnce(&mut Conduct) -> T) -> T {
        with(&mut self.state.lock().conduct)
    }

    pub(super) fn line_to_caller(&self) -> Option<Arc<Line>> {
        self.state.lock().line.clone()
    }

    pub fn caller(&self) -> Option<Arc<Caller>> {
        self.state.lock().caller.clone()
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.state.lock().cancel.as_ref().is_some_and(CancellationToken::is_cancelled)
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

    fn keep<T: PartialEq>(&self, list: fn(&mut Conduct) -> &mut Vec<T>, entry: T) -> bool {
        self.conduct(|conduct| {
            let is_new = !list(conduct).contains(&entry);
            match (is_new, list(conduct).len() < MOST_KEPT) {
                (true, true) => list(conduct).push(entry),
                (true, false) => conduct.omitted += 1,
                (false, _) => {}
            }
            is_new
        })
    }

    pub(super) fn note_upstream_tool(&self, upstream: &str, tool: &str) {
        self.keep(
            |it| &mut it.upstream_tools,
            self.tenant.excerpt(format!("{upstream}.{tool}"), 200),
        );
    }

    pub(super) fn note_warning(&self, warning: &str) {
        self.keep(|it| &mut it.warnings, self.tenant.excerpt(warning, 1000));
    }

    /// Adds to the error, should the call fail.
    pub(super) fn hint(&self, hint: impl Display) {
        self.keep(|it| &mut it.hints, self.tenant.excerpt(hint, 4096));
    }

    /// Records a denial, since WASI gives the guest only an error code to pass on.
    pub(super) fn deny(
        &self,
        what: impl Display,
        detail: impl Display,
        fix: impl Display,
    ) -> Denial {
        let denial = Denial {
            binding: self.tenant.profile.name.clone(),
            what: self.tenant.excerpt(what, 300),
            detail: self.tenant.excerpt(detail, 300),
            fix: self.tenant.excerpt(fix, usize::MAX),
        };
        if self.keep(|it| &mut it.denials, denial.clone()) {
            let Denial { what, detail, fix, .. } = &denial;
            self.log.report(&format!("denied {what}{detail}; {fix}"));
        }
        denial
    }

    /// The fix that is a line of config, to paste under the binding's table or one below it.
    pub(super) fn line(&self, table: &str, line: &str) -> String {
        format!("to allow it, set under [bindings.{}{table}]: {line}", self.tenant.profile.name)
    }

    /// The same for a list that needs one more entry.
    pub(super) fn line_allowing<T: Display>(
        &self,
        table: &str,
        key: &str,
        granted: impl IntoIterator<Item = T>,
        wanted: &str,
    ) -> String {
        // The guest chose this name, and pasting it must not grant more than that one.
        if wanted.contains(['*', '?']) {
            return format!("`{key}` cannot allow that name alone");
        }
        let entries =
            granted.into_iter().map(|it| it.to_string()).chain([self.tenant.excerpt(wanted, 300)]);
        let entries: Vec<_> = entries.map(|entry| text::json(&entry)).collect();
        self.line(table, &format!("{key} = [{}]", entries.join(", ")))
    }
}
