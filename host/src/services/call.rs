//! The one way that a call reaches a guest, whichever front it came from and whatever it is for:
//! authorized, limited, checked and recorded.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::OwnedSemaphorePermit;
use tokio_util::sync::CancellationToken;

use super::audit::Record;
use super::clients::Access;
use super::error::{CallError, CallErrorKind};
use super::identity::Lifetime;
use super::service::Service;
use super::slot::Slot;
use crate::capabilities::{Caller, Exceeded, Line};
use crate::sandbox::{Fault, Instance, Terms};
use crate::{contract, task};

/// How long a cancelled guest may run on, where stopping it costs nobody else their state.
const GRACE: Duration = Duration::from_secs(1);

/// What a call is for: a method, a resource, a prompt, a page or a wake-up.
pub trait Errand: Send + 'static {
    type Answer: Send + 'static;

    /// As the audit trail and errors give it.
    fn name(&self) -> &str;

    /// How many bytes the caller sent.
    fn size(&self) -> usize;

    /// Frees what it can, before a wait.
    fn shed(&mut self) {}

    fn is_allowed(&self, access: &Access, binding: &str) -> bool {
        access.has_all_of(binding)
    }

    fn run(
        self,
        run: &Run,
        instance: &mut Instance,
    ) -> impl Future<Output = Result<Self::Answer, CallError>> + Send;
}

/// Dropping the future cancels the call.
pub async fn call<E: Errand>(
    mut service: Arc<Service>,
    caller: &Arc<Caller>,
    line: Option<Arc<Line>>,
    mut errand: E,
) -> Result<E::Answer, CallError> {
    let name = errand.name().to_owned();
    let mut record = service.commons.audit.begin(caller, service.settings.name(), &name);
    let outcome = match admit(&mut service, caller, &mut errand).await {
        Ok((turn, slot)) => {
            let cancel = slot.closing.child_token();
            let (service, caller) = (service.clone(), caller.clone());
            let mut run = Run { service, slot, caller, line, cancel: cancel.clone(), record };
            let work = async move {
                let _turn = turn;
                let outcome = run.complete(errand).await;
                if !run.cancel.is_cancelled() {
                    run.record.conclude(&outcome);
                }
                outcome
            };
            task::unbroken(work, || cancel.cancel()).await
        }
        Err(error) => {
            let outcome = Err(error);
            record.conclude(&outcome);
            outcome
        }
    };
    outcome.map_err(|error| {
        let error = error.for_reader(&service.commons.clients.access(caller));
        error.redacted(&service.tenant).within(service.address(&name))
    })
}

/// Waits for a turn. If a reload replaces the service meanwhile, the call goes to its successor.
async fn admit(
    service: &mut Arc<Service>,
    caller: &Arc<Caller>,
    errand: &mut impl Errand,
) -> Result<(OwnedSemaphorePermit, Arc<Slot>), CallError> {
    loop {
        let attempt = async {
            authorize(service, caller, errand)?;
            Exceeded::check_size("arguments", errand.size(), service.settings.limits.arguments)?;
            let slot = service.slot(caller).ok_or_else(Slot::stopped)?;
            if slot.failure().is_some() {
                errand.shed();
                Box::pin(service.retry_briefly(&slot, caller)).await?;
            }
            let shed = || {
                errand.shed();
                errand.size()
            };
            Ok((slot.turn_holding(shed).await?, slot))
        };
        match attempt.await {
            Err(_) if service.standing.retired.is_cancelled() => {
                let gone = "its binding was removed, and the call did not run";
                let removed = || CallError::new(CallErrorKind::Unavailable, gone);
                let successor = service.standing.successor.get().ok_or_else(removed)?.clone();
                *service = Box::pin(successor.discover())
                    .await
                    .map_err(|it| CallError::private(it.reason))?;
            }
            outcome => return outcome,
        }
    }
}

fn authorize(service: &Service, caller: &Caller, errand: &impl Errand) -> Result<(), CallError> {
    if !errand.is_allowed(&service.commons.clients.access(caller), service.settings.name()) {
        return Err(CallError::new(CallErrorKind::Unknown, "this client may not use it"));
    }
    Ok(())
}

/// A call that has its turn.
pub struct Run {
    pub service: Arc<Service>,
    slot: Arc<Slot>,
    caller: Arc<Caller>,
    line: Option<Arc<Line>>,
    cancel: CancellationToken,
    record: Record,
}

impl Run {
    async fn complete<E: Errand>(&mut self, errand: E) -> Result<E::Answer, CallError> {
        let mut instance = self.service.check_out(&self.slot, &self.caller).await?;
        // Again, since the client's methods may have been cut while it waited.
        let outcome = match authorize(&self.service, &self.caller, &errand) {
            Ok(()) => errand.run(self, &mut instance).await,
            Err(error) => Err(error),
        };
        self.record.conduct = instance.last_call().take_conduct();

        let Self { service, slot, caller, record, .. } = &*self;
        if instance.is_alive() && record.conduct.methods_changed {
            Box::pin(service.read_surface(&mut instance, slot, caller)).await;
        }
        match service.lifetime {
            Lifetime::Call => Box::pin(service.retire(instance, caller)).await,
            Lifetime::Shared | Lifetime::Session => service.check_in(slot, caller, instance),
        }
        outcome.map_err(|error| match slot.closing.is_cancelled() {
            // The guest saw only that a wait failed.
            true => CallError::new(
                CallErrorKind::Cancelled,
                "the call was cancelled, since its binding, session or host stopped",
            ),
            false => error.explained_by(&record.conduct),
        })
    }

    /// For entering the guest, unless the caller has given up by now.
    pub fn terms(&self) -> Result<Terms, CallError> {
        if self.cancel.is_cancelled() {
            return Err(Fault::Cancelled.into());
        }
        let others_rely_on_it =
            self.service.keeps_state() && self.service.lifetime == Lifetime::Shared;
        Ok(Terms {
            caller: Some(self.caller.clone()),
            line: self.line.clone(),
            cancel: Some(self.cancel.clone()),
            grace: (!others_rely_on_it).then_some(GRACE),
            capacity: self.slot.is_shared.then_some(self.service.concurrency),
        })
    }

    /// What the guest returned, if it did and that is within the limit.
    pub fn returned<T>(
        &self,
        ran: Result<Result<T, contract::Error>, Fault>,
        size: impl FnOnce(&T) -> usize,
    ) -> Result<T, CallError> {
        let service = &self.service;
        let returned = ran.map_err(|fault| {
            service.note_error(format!("{}: {fault}", self.record.method));
            let mut error = CallError::from(fault);
            if service.keeps_state() {
                error.message += "\nIts in-memory state was reset; the next call starts afresh.";
            }
            error
        })?;
        let size = returned.as_ref().map_or_else(contract::Error::size, size);
        Exceeded::check_size("result", size, service.settings.limits.result).map_err(
            |exceeded| CallError::from(exceeded).within("it ran, but its answer was dropped"),
        )?;
        Ok(returned?)
    }
}
