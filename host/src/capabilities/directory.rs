//! The `directory` import: what the host offers, as the calling client may see it.

use std::sync::Arc;

use futures::future::BoxFuture;
use serde_json::Value;

use super::{Call, Caller};
use crate::contract::{Error, ErrorKind, directory};

/// Only the layer above knows the bindings.
pub trait Directory: Send + Sync {
    fn bindings(self: Arc<Self>, caller: Arc<Caller>) -> BoxFuture<'static, Vec<Value>>;
}

pub struct Import(pub Arc<Call>);

impl directory::Host for Import {
    async fn bindings(&mut self) -> Result<String, Error> {
        let (call, tenant) = (&self.0, &self.0.tenant);
        if !tenant.grants.directory || !tenant.still(|grants| grants.directory) {
            return Err(call.deny("the directory", "", call.line("", "directory = true")).into());
        }
        let directory = tenant.surroundings.as_ref().and_then(|it| it.directory.upgrade());
        let listing = directory.zip(call.caller()).map(|(it, caller)| it.bindings(caller));
        let stopped = || Error::new(ErrorKind::Cancelled, "the call was cancelled");
        Ok(crate::text::json(&call.wait(listing.ok_or_else(stopped)?).await?))
    }
}
