//! Reads a service's methods and instructions again, when they may have changed.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::Service;
use crate::capabilities::Caller;
use crate::sandbox::Instance;
use crate::services::error::{CallError, CallErrorKind};
use crate::services::slot::{Initialization, Slot};
use crate::services::surface::Declaration;
use crate::task;

/// Gathers an upstream's change notices, which come in bursts. It doubles after each failure.
const DELAY: Duration = Duration::from_millis(200);
const LONGEST_DELAY: Duration = Duration::from_secs(60);

impl Service {
    /// After a failure the old methods stay, and another try is scheduled.
    pub async fn read_surface(
        self: &Arc<Self>,
        instance: &mut Instance,
        slot: &Arc<Slot>,
        caller: &Arc<Caller>,
    ) {
        let mut record = self.commons.audit.begin(caller, self.settings.name(), "(methods)");
        let terms = slot.housekeeping(caller);
        let read =
            Declaration::read(instance, self.identity(), &terms, &mut record.conduct, true).await;
        self.note_warnings("methods", &record.conduct);
        record.conclude_quietly(
            &read.as_ref().map_err(|it| CallError::new(CallErrorKind::Failed, it)),
        );
        match read {
            Ok(declaration) => {
                self.adopt(declaration).await;
            }
            Err(reason) => {
                slot.failed_refreshes.fetch_add(1, SeqCst);
                self.note_error(reason);
                self.refresh_soon(slot, caller);
            }
        }
    }

    async fn adopt(self: &Arc<Self>, declaration: Declaration) {
        if declaration.digest() == self.surface().digest {
            return;
        }
        let this = self.clone();
        let surface = task::blocking(move || {
            let surface = declaration.check(this.identity(), &this.settings);
            this.memo.remember(&surface);
            Arc::new(surface)
        });
        let surface = surface.await;
        let mut current = self.surface.lock();
        *current = surface.clone();
        self.standing.offer(&self.commons.catalog, self, surface);
        self.announce();
    }

    pub(super) fn refresh_soon(self: &Arc<Self>, slot: &Arc<Slot>, caller: &Arc<Caller>) {
        if slot.is_refresh_due.swap(true, SeqCst) {
            return;
        }
        let (this, slot, caller) = (self.clone(), slot.clone(), caller.clone());
        let delay = LONGEST_DELAY.min(DELAY * 2u32.pow(slot.failed_refreshes.load(SeqCst).min(16)));
        tokio::spawn(async move {
            slot.closing.run_until_cancelled(tokio::time::sleep(delay)).await;
            slot.is_refresh_due.store(false, SeqCst);
            this.refresh(&slot, &caller).await;
        });
    }

    /// Does nothing to a slot that is not initialized, since initializing reads them too.
    pub async fn refresh(self: &Arc<Self>, slot: &Arc<Slot>, caller: &Arc<Caller>) {
        let Ok(turn) = slot.turn().await else { return };
        let (this, slot, caller) = (self.clone(), slot.clone(), caller.clone());
        let work = async move {
            let _turn = turn;
            if slot.initialization() == Initialization::Completed
                && let Ok(mut instance) = this.check_out(&slot, &caller).await
            {
                let failures = slot.failed_refreshes.load(SeqCst);
                this.read_surface(&mut instance, &slot, &caller).await;
                // Only a refresh that works ends the back-off: a rebuilt instance may fail again.
                let _ = slot.failed_refreshes.compare_exchange(failures, 0, SeqCst, SeqCst);
                this.check_in(&slot, &caller, instance);
            }
        };
        task::unbroken(work, || ()).await;
    }
}
