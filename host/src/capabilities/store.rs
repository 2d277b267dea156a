//! The `store` import. It needs no grant: it is the binding's own, under a quota.

use std::sync::Arc;

use super::{Call, Exceeded, Tenant};
use crate::contract::store::{Entry, Host, State};
use crate::contract::{Error, ErrorKind};
use crate::storage::{Database, KeyState, StoreError};
use crate::task;

pub struct Import(pub Arc<Call>);

impl Tenant {
    fn adoption(&self) -> String {
        let name = &self.profile.name;
        format!(
            "to hand it over, run `paddock data adopt {name}`; to drop it, `paddock data clear {name}`"
        )
    }

    /// Why its stored data cannot be used, with the fix.
    pub(super) fn store_warning(&self) -> Option<String> {
        Some(match self.database.as_ref()?.check().err()? {
            foreign @ StoreError::Foreign(_) => format!("{foreign}; {}", self.adoption()),
            other => other.to_string(),
        })
    }
}

impl Call {
    fn database(&self) -> Result<&Arc<Database>, Error> {
        let unbound = || Error::new(ErrorKind::Denied, "there is no store before `initialize`");
        self.tenant.database.as_ref().ok_or_else(unbound)
    }

    /// Off the thread that answers clients, since it may wait for the disk or another process.
    pub(super) async fn with_database<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Error> {
        let database = self.database()?.clone();
        task::blocking(move || work(&database)).await.map_err(|error| self.store_error(error))
    }

    pub(super) fn store_error(&self, error: StoreError) -> Error {
        let limits = &self.tenant.limits;
        let passed = |limit: Exceeded| Error::new(ErrorKind::Failed, format!("{error}: {limit}"));
        match &error {
            StoreError::Invalid(reason) => Error::new(ErrorKind::Invalid, reason),
            StoreError::Foreign(_) => self
                .deny(
                    "the stored data of a component from another source",
                    "",
                    self.tenant.adoption(),
                )
                .into(),
            StoreError::OverQuota => passed(Exceeded::size("store", limits.store)),
            StoreError::TooManyTimers => passed(Exceeded::count("timers", limits.timers, "timers")),
            _ => Error::new(ErrorKind::Unavailable, error.to_string()),
        }
    }
}

impl Host for Import {
    async fn get(&mut self, key: String) -> Result<Option<Vec<u8>>, Error> {
        // A read waits for no other process, and is quicker than a change of thread.
        match self.0.database()?.get_now(&key) {
            Some(read) => read.map_err(|error| self.0.store_error(error)),
            None => self.0.with_database(move |it| it.get(&key)).await,
        }
    }

    async fn scan(
        &mut self,
        prefix: String,
        after: Option<String>,
        limit: u32,
        reverse: bool,
    ) -> Result<Vec<Entry>, Error> {
        let page =
            self.0.with_database(move |it| it.scan(&prefix, after.as_deref(), limit, reverse));
        Ok(page.await?.into_iter().map(|(key, value)| Entry { key, value }).collect())
    }

    async fn commit(&mut self, expected: Vec<State>, changes: Vec<State>) -> Result<bool, Error> {
        let plain = |all: Vec<State>| {
            all.into_iter().map(|it| (it.key, it.value)).collect::<Vec<KeyState>>()
        };
        self.0.with_database(move |it| it.commit(&plain(expected), &plain(changes))).await
    }
}
