//! Fires one binding's timers.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use super::Service;
use crate::capabilities::Caller;
use crate::services::call::call;
use crate::services::errands::Wake;
use crate::storage::{self, Database, StoreError, Time};
use crate::{task, text};

/// A sleep does not count the time that the machine is suspended, or notice the clock being set.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
/// While another process is running a wake-up.
const TURN_PATIENCE: Duration = Duration::from_millis(500);
const AFTER_A_DISK_ERROR: Duration = Duration::from_secs(5);

pub struct Alarm {
    pub service: Arc<Service>,
    pub caller: Arc<Caller>,
    /// Changes when any process sets a timer.
    pub bell: watch::Receiver<()>,
    /// A timer that was due before this was missed.
    pub since: Time,
}

impl Alarm {
    /// Ends when its caller leaves, or once its binding is replaced and no wake-up is running.
    pub async fn keep(mut self) {
        let (service, caller) = (self.service.clone(), self.caller.clone());
        let Some(database) = &service.tenant.database else { return };
        let spacing = Duration::from_secs(1) / service.tenant.limits.wake_rate as u32;
        let firing = async {
            while !service.standing.retired.is_cancelled() {
                let began = Instant::now();
                let pause = self.fire(database).await.unwrap_or_else(|error| match error {
                    // `status` says so, and handing it over rings the bell.
                    StoreError::Foreign(_) => LONGEST_SLEEP,
                    error => {
                        service.note_error(format!("cannot fire its timers: {error}"));
                        AFTER_A_DISK_ERROR
                    }
                });
                tokio::select! {
                    biased;
                    () = sleep_until(began + spacing), if pause.is_zero() => {}
                    () = service.standing.retired.cancelled() => {}
                    () = service.tenant.timer_set.notified(), if !pause.is_zero() => {}
                    Ok(()) = self.bell.changed(), if !pause.is_zero() => {}
                    () = sleep(pause), if !pause.is_zero() => {}
                }
            }
        };
        tokio::select! {
            biased;
            () = caller.departure() => {}
            () = firing => {}
        }
    }

    /// Fires the timer that has been due the longest, if any is. Returns how long to wait after that.
    async fn fire(&self, database: &Arc<Database>) -> Result<Duration, StoreError> {
        let own = database.clone();
        let found = task::blocking(move || match own.next_try()?.map(|it| it - storage::now()) {
            Some(..=0) => Ok::<_, StoreError>(own.take_turn()?.ok_or(TURN_PATIENCE)),
            Some(left) => Ok(Err(LONGEST_SLEEP.min(Duration::from_millis(left as u64)))),
            None => Ok(Err(LONGEST_SLEEP)),
        });
        let turn = match found.await? {
            Ok(turn) => Arc::new(turn),
            Err(pause) => return Ok(pause),
        };
        let (service, database) = (&self.service, database.clone());
        let wake = Wake {
            database: database.clone(),
            turn: turn.clone(),
            missed: turn.timer.due < self.since,
        };
        // One that a reload or the host's end cut short is not put off.
        if let Err(error) = call(service.clone(), &self.caller, None, wake).await
            && !service.standing.retired.is_cancelled()
            && !self.caller.has_left()
        {
            let reason = text::clip(&error.message, 4096);
            service.note_error(format!(
                "the timer `{}` will be tried again: {reason}",
                turn.timer.name
            ));
            task::blocking(move || database.settle(&turn, false)).await?;
        }
        Ok(Duration::ZERO)
    }
}
