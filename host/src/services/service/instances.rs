//! The life of a service's instances: made and initialized on demand, reused, and stopped.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;

use super::Service;
use crate::capabilities::Caller;
use crate::sandbox::{Instance, Terms};
use crate::services::error::{CallError, CallErrorKind};
use crate::services::identity::Lifetime;
use crate::services::slot::{Initialization, Slot};
use crate::{task, text};

/// How long a stateless service keeps the extra instances that a burst made.
const SPARE_LIFE: Duration = Duration::from_secs(60);
/// How long closing waits for calls under way, and then again for the stop exports.
const CLOSING_PATIENCE: Duration = Duration::from_secs(2);
const RETRY_PATIENCE: Duration = Duration::from_secs(3);

impl Service {
    /// Initializes the session's slot now, unless it already is.
    pub async fn initialize(self: &Arc<Self>, caller: &Arc<Caller>) -> Result<(), CallError> {
        let slot = self.slot(caller).ok_or_else(Slot::stopped)?;
        if slot.initialization() == Initialization::Completed {
            return Ok(());
        }
        let turn = slot.turn().await?;
        let (this, caller) = (self.clone(), caller.clone());
        let work = async move {
            let _turn = turn;
            let first = slot.first_initialization.lock().await;
            if slot.initialization() != Initialization::Completed {
                this.check_in(&slot, &caller, this.initialize_first(&slot, &caller).await?);
            }
            drop(first);
            Ok(())
        };
        task::unbroken(work, || ()).await
    }

    /// Initializes it, unless that has been tried.
    pub async fn first_attempt(self: &Arc<Self>, caller: &Arc<Caller>) {
        if self.initialization(caller).0 != Initialization::Failed {
            let _ = self.initialize(caller).await;
        }
    }

    /// For a call to a slot that has failed. It need not wait out a retry that hangs as before.
    pub async fn retry_briefly(
        self: &Arc<Self>,
        slot: &Slot,
        caller: &Arc<Caller>,
    ) -> Result<(), CallError> {
        let retried = tokio::time::timeout(RETRY_PATIENCE, self.initialize(caller)).await;
        retried.unwrap_or_else(|_| slot.failure().map_or(Ok(()), Err))
    }

    /// Initializes it in the background, and after a failure goes on trying, ever more slowly.
    pub fn keep_initializing(self: &Arc<Self>, caller: Arc<Caller>) {
        let this = self.clone();
        tokio::spawn(async move {
            this.first_attempt(&caller).await;
            while let Some(slot) = this.slot(&caller)
                && let Some(retry) = slot.next_retry()
                && slot.closing.run_until_cancelled(tokio::time::sleep_until(retry)).await.is_some()
            {
                let _ = this.initialize(&caller).await;
            }
        });
    }

    /// An initialized instance, for one who holds a turn.
    pub async fn check_out(
        self: &Arc<Self>,
        slot: &Arc<Slot>,
        caller: &Arc<Caller>,
    ) -> Result<Instance, CallError> {
        match slot.take() {
            Some(instance) => Ok(instance),
            // Boxed, to keep the rare path's state out of every call's future.
            None => Box::pin(self.replenish(slot, caller)).await,
        }
    }

    async fn replenish(
        self: &Arc<Self>,
        slot: &Arc<Slot>,
        caller: &Arc<Caller>,
    ) -> Result<Instance, CallError> {
        let first = slot.first_initialization.lock().await;
        if slot.initialization() != Initialization::Completed {
            return self.initialize_first(slot, caller).await;
        }
        drop(first);
        match slot.take() {
            Some(instance) => Ok(instance),
            None => self.initialized_instance(slot, caller).await,
        }
    }

    /// Makes the instance that decides the slot's initialization state and its methods.
    async fn initialize_first(
        self: &Arc<Self>,
        slot: &Arc<Slot>,
        caller: &Arc<Caller>,
    ) -> Result<Instance, CallError> {
        if let Some(error) = slot.fresh_failure() {
            return Err(error);
        }
        if slot.initialization() == Initialization::Skipped {
            slot.set_initialization(Initialization::Pending);
        }

        let attempt = async {
            slot.closing
                .run_until_cancelled(self.standing.wait_for_predecessor())
                .await
                .ok_or_else(Slot::stopped)?;
            if let Some(obstacle) = self.tenant.obstacles().into_iter().next() {
                return Err(CallError::private(obstacle));
            }
            let mut instance = self.initialized_instance(slot, caller).await?;
            self.read_surface(&mut instance, slot, caller).await;
            match self.last_error().filter(|_| !instance.is_alive()) {
                Some(reason) => Err(CallError::new(CallErrorKind::Crashed, reason)),
                None => Ok(instance),
            }
        };
        let outcome = attempt.await;
        match &outcome {
            Ok(_) => slot.set_initialization(Initialization::Completed),
            Err(error) if slot.fail(error) && !slot.closing.is_cancelled() => {
                log::error!("[{}] {error}", self.settings.name());
            }
            Err(_) => {}
        }
        self.announce();
        outcome
    }

    async fn initialized_instance(
        &self,
        slot: &Arc<Slot>,
        caller: &Arc<Caller>,
    ) -> Result<Instance, CallError> {
        let (code, boundary) = (&self.loaded.code, &slot.boundary);
        let mut instance = match self.lifetime {
            // The first is kept for whichever call comes first, and would hold a place until then.
            Lifetime::Call if slot.initialization() == Initialization::Completed => {
                self.commons.runtime.brief_instance(code, boundary).await?
            }
            _ => Instance::new(code, boundary).await?,
        };
        let mut record = self.commons.audit.begin(caller, self.settings.name(), "(initialize)");
        let outcome = match instance.initialize(slot.housekeeping(caller)).await {
            Ok(outcome) => outcome.map_err(CallError::from),
            Err(fault) => Err(fault.into()),
        };
        if let Err(error) = &outcome {
            error.suggest_files(instance.last_call(), "{}");
        }
        record.conduct = instance.last_call().take_conduct();
        record.conclude_quietly(&outcome);
        self.note_warnings("initialize", &record.conduct);

        outcome.map(|()| instance).map_err(|mut error| {
            error = error.explained_by(&record.conduct).redacted(&self.tenant);
            error.message = format!("initialize failed: {}", text::clip(&error.message, 8192));
            // Whatever the cause, to a caller it is the binding that is not working.
            error.kind = CallErrorKind::Unavailable;
            error
        })
    }

    /// Whether an instance's memory holds anything that a later call relies on.
    pub fn keeps_state(&self) -> bool {
        !self.identity().stateless && self.lifetime != Lifetime::Call
    }

    /// Keeps an instance for the next call, if it survived.
    pub fn check_in(self: &Arc<Self>, slot: &Arc<Slot>, caller: &Arc<Caller>, instance: Instance) {
        if !instance.is_alive() {
            if self.keeps_state() {
                slot.set_initialization(self.first_state());
                if self.auto_initialize {
                    self.keep_initializing(caller.clone());
                }
            }
        } else if slot.put(instance) > 1 && slot.begin_trimming() {
            tokio::spawn(self.clone().trim(slot.clone()));
        }
    }

    async fn trim(self: Arc<Self>, slot: Arc<Slot>) {
        while slot.closing.run_until_cancelled(tokio::time::sleep(SPARE_LIFE)).await.is_some() {
            let (cold, more) = slot.take_cold(SPARE_LIFE);
            join_all(cold.into_iter().map(|instance| self.retire(instance, &slot.opener))).await;
            if !more {
                return;
            }
        }
    }

    pub async fn retire(&self, mut instance: Instance, caller: &Arc<Caller>) {
        if !self.identity().offers_stop || !instance.is_alive() || instance.last_call().overstays()
        {
            return;
        }
        let mut record = self.commons.audit.begin(caller, self.settings.name(), "(stop)");
        let stopped =
            instance.stop(Terms { caller: Some(caller.clone()), ..Terms::default() }).await;
        record.conduct = instance.last_call().take_conduct();
        let stopped = stopped.map_err(CallError::from);
        record.conclude_quietly(&stopped);
        if let Err(error) = stopped {
            self.note_error(format!("stop failed: {error}"));
        }
    }

    pub(super) async fn close(&self, slot: Arc<Slot>) {
        let instances = slot.drain(CLOSING_PATIENCE).await;
        let stopping =
            join_all(instances.into_iter().map(|instance| self.retire(instance, &slot.opener)));
        if tokio::time::timeout(CLOSING_PATIENCE, stopping).await.is_err() {
            self.note_error("stop took too long, and was cut short".into());
        }
        slot.boundary.close().await;
    }
}
