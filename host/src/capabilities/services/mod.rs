//! The `services` import: calls to the methods of other bindings.

mod chain;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::{Map, Value};
use tokio::time::{Instant, timeout_at};
use tokio_util::task::AbortOnDropHandle;

pub use self::chain::{Chain, Link, Waits};
use super::{Boundary, Call, Caller, Exceeded, Line, Surroundings, Tenant};
use crate::contract::{Error, ErrorKind, Method, Output, services};
use crate::{config, text};

/// Only the layer above knows the bindings.
pub trait Peers: Send + Sync {
    fn methods(self: Arc<Self>, caller: Arc<Caller>) -> BoxFuture<'static, Vec<Method>>;

    /// Dropping the future cancels the call.
    fn call(self: Arc<Self>, request: Request) -> BoxFuture<'static, Result<Output, Refusal>>;

    /// Ends what was kept for this caller's session.
    fn leave(self: Arc<Self>, caller: Arc<Caller>) -> BoxFuture<'static, ()>;
}

pub struct Request {
    pub caller: Arc<Caller>,
    pub line: Arc<Line>,
    pub address: String,
    pub arguments: Map<String, Value>,
}

pub enum Refusal {
    /// It is not projected, so no `*` grants it.
    NotNamed,
    Failed(Error),
}

/// A binding as a client of others. It has one session for as long as its boundary lasts.
#[derive(Default)]
pub struct Seat(OnceLock<Arc<Caller>>);

impl Seat {
    pub async fn leave(&self, tenant: &Tenant) {
        let peers = tenant.surroundings.as_ref().and_then(|it| it.peers.upgrade());
        if let Some((peers, caller)) = peers.zip(self.0.get()) {
            peers.leave(caller.clone()).await;
        }
    }
}

pub struct Import {
    pub boundary: Arc<Boundary>,
    pub call: Arc<Call>,
}

impl Import {
    fn caller(&self) -> Arc<Caller> {
        let Boundary { tenant, owner, seat, .. } = &*self.boundary;
        let session = || owner.map_or("default".into(), |it| it.to_string());
        seat.0
            .get_or_init(|| {
                Caller::of_binding(&tenant.profile.name, &session(), tenant.grants.services.clone())
            })
            .clone()
    }

    fn host(&self) -> Option<(&Surroundings, Arc<dyn Peers>)> {
        let surroundings = self.call.tenant.surroundings.as_deref()?;
        Some((surroundings, surroundings.peers.upgrade()?))
    }

    fn is_granted(&self, binding: &str, method: &str) -> bool {
        let tenant = &self.call.tenant;
        tenant.grants.services.has(binding, method)
            && tenant.still(|it| it.services.has(binding, method))
    }

    fn deny(&self, address: &str) -> Error {
        let fix = self.call.line_allowing(
            "",
            "services",
            self.call.tenant.grants.services.texts(),
            address,
        );
        self.call.deny(format!("the method {address}"), "", fix).into()
    }
}

impl services::Host for Import {
    async fn methods(&mut self) -> Result<Vec<Method>, Error> {
        let Some((_, peers)) = self.host() else { return Ok(Vec::new()) };
        let mut methods = self.call.wait(peers.methods(self.caller())).await?;
        methods.retain(|it| {
            it.name
                .split_once('.')
                .is_some_and(|(binding, method)| self.is_granted(binding, method))
        });
        Ok(methods)
    }

    async fn call(
        &mut self,
        address: String,
        arguments: String,
        timeout_ms: Option<u32>,
    ) -> Result<Output, Error> {
        let (call, invalid) = (&self.call, |reason| Error::new(ErrorKind::Invalid, reason));
        let is_word = |it: &str| {
            (1..=128).contains(&it.len())
                && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let Some((binding, method)) =
            address.split_once('.').filter(|it| config::is_name(it.0) && is_word(it.1))
        else {
            return Err(invalid(format!(
                "`{}` is not a method; write `Binding.Method`",
                text::clip(&address, 200)
            )));
        };
        let Some((surroundings, peers)) = self.host().filter(|_| self.is_granted(binding, method))
        else {
            return Err(self.deny(&address));
        };
        Exceeded::check_size("arguments", arguments.len(), call.tenant.limits.arguments)
            .map_err(|it| invalid(it.to_string()))?;
        let arguments = crate::json::parse(&arguments)
            .map_err(|it| invalid(format!("the arguments are not a JSON object: {it}")))?;

        let links = call.links();
        let _waiting = surroundings
            .waits
            .begin(&links, binding)
            .map_err(|it| Error::new(ErrorKind::Failed, it))?;
        let time = call
            .time_to_wait(timeout_ms.map_or(Duration::MAX, |it| Duration::from_millis(it.into())));
        let (deadline, late) = (Instant::now() + time, || {
            Error::new(
                ErrorKind::TimedOut,
                format!("{address} did not answer in {} ms, and was cancelled", time.as_millis()),
            )
        });
        if time.is_zero() {
            return call.wait(async { Err(late()) }).await?;
        }
        let line = Arc::new(Line::within(Chain { links, target: binding.into(), deadline }));
        let caller = self.caller();
        let _underway = caller.note_call(line.clone());
        let request = Request { caller: caller.clone(), line, address: address.clone(), arguments };
        // On a task of its own, so that the time it computes for is not counted as this guest's.
        let work = AbortOnDropHandle::new(tokio::spawn(peers.call(request)));
        match call.wait(timeout_at(deadline, work)).await?.map_err(|_| late())? {
            Ok(Ok(output)) => Ok(output),
            Ok(Err(Refusal::NotNamed)) => Err(self.deny(&address)),
            Ok(Err(Refusal::Failed(error))) => Err(error),
            Err(_) => Err(Error::new(ErrorKind::Cancelled, "the host is stopping")),
        }
    }
}
