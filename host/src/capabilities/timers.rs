//! The `timers` import. The layer above fires them.

use std::sync::Arc;

use super::Call;
use crate::contract::{Error, timers as wit};
use crate::storage::{self, Cron, Time, Timer};
use crate::task;

pub struct Import(pub Arc<Call>);

fn time(milliseconds: u64) -> Time {
    milliseconds.try_into().unwrap_or(Time::MAX)
}

impl From<wit::Cron> for Cron {
    fn from(wit::Cron { line, zone }: wit::Cron) -> Self {
        Self { line, zone }
    }
}

impl wit::Host for Import {
    async fn set(
        &mut self,
        name: String,
        schedule: wit::Schedule,
        payload: String,
    ) -> Result<u64, Error> {
        let (tenant, now) = (self.0.tenant.clone(), storage::now());
        let set = self.0.with_database(move |database| {
            let (due, cron) = match schedule {
                wit::Schedule::After(delay) => (now.saturating_add(time(delay)), None),
                // Never earlier, or it could stay ahead of the binding's other timers for ever.
                wit::Schedule::At(at) => (now.max(time(at)), None),
                wit::Schedule::Cron(cron) => {
                    let cron = Cron::from(cron);
                    (cron.next(now)?, Some(cron))
                }
            };
            database.set_timer(&Timer { name, payload, due, cron }, tenant.limits.timers)?;
            tenant.timer_set.notify_one();
            Ok(due as u64)
        });
        set.await
    }

    async fn cancel(&mut self, name: String) -> Result<bool, Error> {
        self.0.with_database(move |it| it.cancel_timer(&name)).await
    }

    async fn pending(&mut self) -> Result<Vec<wit::Timer>, Error> {
        let describe = |Timer { name, payload, due, cron }| {
            let cron = cron.map(|Cron { line, zone }| wit::Cron { line, zone });
            wit::Timer { name, payload, due: due as u64, cron, extra: None }
        };
        Ok(self.0.with_database(|it| it.timers()).await?.into_iter().map(describe).collect())
    }

    async fn next(&mut self, cron: wit::Cron, after: u64) -> Result<u64, Error> {
        // A line that never comes is searched for through thousands of years.
        let next = task::blocking(move || Cron::from(cron).next(time(after))).await;
        next.map(|it| it as u64).map_err(|error| self.0.store_error(error))
    }

    async fn utc_offset(&mut self, zone: String, at: u64) -> Result<i32, Error> {
        storage::utc_offset(&zone, time(at)).map_err(|error| self.0.store_error(error))
    }
}
