//! A timer's call to `wake`.

use std::sync::Arc;

use crate::contract::wake::WakeUp;
use crate::sandbox::Instance;
use crate::services::call::{Errand, Run};
use crate::services::clients::Access;
use crate::services::error::{CallError, CallErrorKind};
use crate::storage::{Database, Turn};
use crate::task;

pub struct Wake {
    pub database: Arc<Database>,
    /// Held for as long as the guest runs, even if nobody is waiting for it any more.
    pub turn: Arc<Turn>,
    pub missed: bool,
}

impl Errand for Wake {
    type Answer = ();

    fn name(&self) -> &str {
        "(wake)"
    }

    fn size(&self) -> usize {
        0
    }

    fn is_allowed(&self, _: &Access, _: &str) -> bool {
        true
    }

    async fn run(self, run: &Run, instance: &mut Instance) -> Result<(), CallError> {
        let Self { database, turn, missed } = self;
        // It may have been passed to a successor, which could be another source's.
        if !run.service.tenant.database.as_ref().is_some_and(|it| Arc::ptr_eq(it, &database)) {
            return Err(CallError::new(CallErrorKind::Cancelled, "its binding was replaced"));
        }
        let (timer, attempt) = (turn.timer.clone(), turn.attempt);
        let wake_up = WakeUp {
            name: timer.name,
            payload: timer.payload,
            due: timer.due as u64,
            attempt,
            missed,
            extra: None,
        };
        let woken = instance.wake(run.terms()?, wake_up).await;
        run.returned(woken, |()| 0)?;
        // Here, since a host that is stopping waits for its calls and for nothing after them.
        let settled = task::blocking(move || database.settle(&turn, true)).await;
        settled.map_err(|error| CallError::new(CallErrorKind::Unavailable, error.to_string()))
    }
}
