//! Calls that wait for a client to come back with an answer.
//!
//! From revision 2026-07-28 a question ends the request, and the client sends it again. The method
//! must not run twice, so its call waits here under a state that only its own session can use.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use super::form::Form;
use crate::capabilities::{Caller, Line};

/// Dropping it cancels the call.
pub struct Parked<T> {
    pub work: BoxFuture<'static, T>,
    pub line: Arc<Line>,
    pub form: Form,
}

/// The session, and what its request was for.
type Owner = (u64, String);
type AnyParked = Box<dyn Any + Send>;

#[derive(Default)]
pub struct Parking(Mutex<HashMap<String, (Owner, AnyParked)>>);

impl Parking {
    /// Returns the state. It expires when the call ends, as it does once its question times out.
    pub fn park<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Arc<Caller>,
        subject: &str,
        parked: Parked<T>,
    ) -> String {
        let (state, Parked { work, line, form }) =
            (uuid::Uuid::new_v4().simple().to_string(), parked);
        let (this, key, (sender, outcome)) =
            (Arc::downgrade(self), state.clone(), oneshot::channel());
        let (all, session) = (&mut *self.0.lock(), caller.clone());
        // It runs on, so that its time limits do.
        let running = AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::select! {
                outcome = work => drop(sender.send(outcome)),
                () = session.departure() => {}
            }
            drop(this.upgrade().and_then(|it| it.0.lock().remove(&key)));
        }));
        let work = async move {
            let _running = running;
            match outcome.await {
                Ok(outcome) => outcome,
                Err(_) => std::future::pending().await,
            }
        };
        let parked = Box::new(Parked { work: work.boxed(), line, form });
        all.insert(state.clone(), ((caller.id, subject.to_owned()), parked));
        state
    }

    pub fn resume<T: 'static>(
        &self,
        caller: &Caller,
        subject: &str,
        state: &str,
    ) -> Option<Parked<T>> {
        let all = &mut *self.0.lock();
        all.get(state).filter(|((session, about), _)| *session == caller.id && about == subject)?;
        all.remove(state)?.1.downcast().ok().map(|parked| *parked)
    }
}
