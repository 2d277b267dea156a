//! One running copy of a component. Every run of guest code goes through here.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::sync::CancellationToken;
use wasmtime::component::ResourceTableError;
use wasmtime::{Store, UpdateDeadline};
use wasmtime_wasi::{I32Exit, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtxView, WasiHttpView};

use super::Code;
use super::exports::{Exports, List};
use super::memory::MemoryMeter;
use crate::capabilities::{Boundary, Call, Caller, Capabilities, Exceeded, Line, Tenant};
use crate::contract::http::{Request, Response};
use crate::contract::wake::WakeUp;
use crate::contract::{Content, Error, Method, Output, ServiceIdentity};

/// How long an instance may run on with something that is no longer granted: enough for a short
/// call to finish.
const NOTICE: Duration = Duration::from_millis(100);

/// The end of an instance: none can run again after one of these.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the service crashed: {0}")]
    Crashed(String),
    #[error(transparent)]
    Limit(Exceeded),
    #[error("the call was cancelled")]
    Cancelled,
    #[error("a grant that it was using was removed while it ran")]
    Revoked,
    /// The host could not give the guest what it needs to run.
    #[error("{0}")]
    Setup(String),
}

/// Who a run is for, and how it can be cut short.
#[derive(Clone, Default)]
pub struct Terms {
    pub caller: Option<Arc<Caller>>,
    pub line: Option<Arc<Line>>,
    /// Fails the guest's waits on the host.
    pub cancel: Option<CancellationToken>,
    /// How long the guest may run on once cancelled. `None` is until its deadline.
    pub grace: Option<Duration>,
    /// How many such runs it takes to keep the binding's other calls waiting, if any number does.
    pub capacity: Option<usize>,
}

/// One instance of a binding, as an [interface of your own](crate::HostBuilder::interface) sees it.
pub struct State {
    capabilities: Capabilities,
    memory: MemoryMeter,
}

impl State {
    /// The name of its binding. It is empty while the component's `identity` is read.
    pub fn binding(&self) -> &str {
        &self.capabilities.call.tenant.profile.name
    }

    /// The name of the client whose call it is running, and the key of that client's session.
    pub fn caller(&self) -> Option<(String, String)> {
        self.capabilities.call.caller().map(|it| (it.client.clone(), it.session.clone()))
    }
}

struct Live {
    store: Store<State>,
    exports: Exports,
    /// In the pool. Last, so that it is free only once the store has gone.
    _place: Option<OwnedSemaphorePermit>,
}

pub struct Instance {
    /// Taken for each run, and given back only if the run ends cleanly.
    live: Option<Box<Live>>,
    runner: Runner,
}

struct Runner {
    code: Arc<Code>,
    call: Arc<Call>,
    tenant: Arc<Tenant>,
}

impl Instance {
    pub async fn new(code: &Arc<Code>, boundary: &Arc<Boundary>) -> Result<Self, Fault> {
        Self::in_place(code, boundary, None).await
    }

    pub(super) async fn in_place(
        code: &Arc<Code>,
        boundary: &Arc<Boundary>,
        place: Option<OwnedSemaphorePermit>,
    ) -> Result<Self, Fault> {
        let capabilities = Capabilities::new(boundary).map_err(Fault::Setup)?;
        let (call, limits) = (capabilities.call.clone(), boundary.tenant.limits);
        let runner = Runner { code: code.clone(), call, tenant: boundary.tenant.clone() };

        let state = State { capabilities, memory: MemoryMeter::new(limits.memory) };
        let mut store = Store::new(code.linked.engine(), state);
        store.limiter(|state| &mut state.memory);
        // What one call may copy to the host. Only parts that overlap can add up to more.
        store.set_hostcall_fuel(limits.memory);
        // tokio's own yield lets the runtime poll for I/O before the guest goes on.
        store.epoch_deadline_callback(|_| {
            Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now())))
        });

        let code = code.clone();
        let instantiate = async move {
            // In this order, so that a failure drops the store first.
            let _place = place;
            let mut store = store;
            store.set_epoch_deadline(1);
            let instance = code.linked.instantiate_async(&mut store).await?;
            let exports = code.layout.load(&mut store, instance)?;
            Ok(Box::new(Live { store, exports, _place }))
        };
        let live = runner.run(Terms::default(), Box::pin(instantiate)).await?;
        Ok(Self { live: Some(live), runner })
    }

    pub fn is_alive(&self) -> bool {
        self.live.is_some()
    }

    pub fn tenant(&self) -> &Arc<Tenant> {
        &self.runner.tenant
    }

    /// What happened during the last run.
    pub fn last_call(&self) -> &Call {
        &self.runner.call
    }

    pub async fn identity(&mut self) -> Result<ServiceIdentity, Fault> {
        self.run(Terms::default(), |store, it| Box::pin(it.identity(store))).await
    }

    pub async fn initialize(&mut self, terms: Terms) -> Result<Result<(), Error>, Fault> {
        self.run(terms, |store, it| Box::pin(it.initialize(store))).await
    }

    pub async fn methods(&mut self, terms: Terms) -> Result<Result<Vec<Method>, Error>, Fault> {
        self.run(terms, |store, it| Box::pin(it.methods(store))).await
    }

    pub async fn invoke(
        &mut self,
        terms: Terms,
        method: String,
        arguments: Arc<String>,
    ) -> Result<Result<Output, Error>, Fault> {
        self.run(terms, |store, it| {
            Box::pin(async move { it.invoke(store, &method, &arguments).await })
        })
        .await
    }

    pub async fn instructions(&mut self, terms: Terms) -> Result<String, Fault> {
        self.run(terms, |store, it| Box::pin(it.instructions(store))).await
    }

    pub async fn list(&mut self, terms: Terms, list: List) -> Result<Result<String, Error>, Fault> {
        self.run(terms, move |store, it| Box::pin(it.list(store, list))).await
    }

    pub async fn read_resource(
        &mut self,
        terms: Terms,
        uri: String,
    ) -> Result<Result<Vec<Content>, Error>, Fault> {
        self.run(terms, |store, it| Box::pin(async move { it.read_resource(store, &uri).await }))
            .await
    }

    pub async fn get_prompt(
        &mut self,
        terms: Terms,
        name: String,
        arguments: String,
    ) -> Result<Result<String, Error>, Fault> {
        self.run(terms, |store, it| {
            Box::pin(async move { it.get_prompt(store, &name, &arguments).await })
        })
        .await
    }

    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub async fn serve(
        &mut self,
        terms: Terms,
        request: Request,
    ) -> Result<Result<Response, Error>, Fault> {
        let largest = self.tenant().limits.result;
        self.run(terms, move |store, it| Box::pin(it.serve(store, request, largest))).await
    }

    pub async fn wake(
        &mut self,
        terms: Terms,
        wake_up: WakeUp,
    ) -> Result<Result<(), Error>, Fault> {
        self.run(terms, |store, it| Box::pin(async move { it.wake(store, &wake_up).await })).await
    }

    pub async fn stop(&mut self, terms: Terms) -> Result<(), Fault> {
        self.run(terms, |store, it| Box::pin(it.stop(store))).await
    }

    async fn run<T, W>(&mut self, terms: Terms, work: W) -> Result<T, Fault>
    where
        T: Send + 'static,
        W: for<'a> FnOnce(&'a mut Store<State>, &'a Exports) -> BoxFuture<'a, wasmtime::Result<T>>,
        W: Send + 'static,
    {
        let mut live = self.live.take().ok_or_else(|| Fault::Setup("it has ended".into()))?;
        if self.runner.call.overstays() {
            return Err(Fault::Revoked);
        }
        let guest = async move {
            live.store.set_epoch_deadline(1);
            let value = work(&mut live.store, &live.exports).await?;
            Ok((live, value))
        };
        let (live, value) = self.runner.run(terms, Box::pin(guest)).await?;
        self.live = Some(live);
        Ok(value)
    }
}

impl Runner {
    /// `guest` owns the store, so giving up on it is what stops the guest.
    async fn run<T: Send + 'static>(
        &self,
        Terms { caller, line, cancel, grace, capacity }: Terms,
        guest: Pin<Box<impl Future<Output = wasmtime::Result<T>> + Send + 'static>>,
    ) -> Result<T, Fault> {
        let abandoned = grace.and_then(|grace| Some((cancel.clone()?, grace)));
        self.call.begin(caller, line, cancel, capacity);
        let abandoned = async {
            let Some((cancel, grace)) = abandoned else { return std::future::pending().await };
            cancel.cancelled().await;
            tokio::time::sleep(grace).await;
        };
        let overstayed = async {
            self.call.until_it_overstays().await;
            tokio::time::sleep(NOTICE).await;
        };
        // Biased, so that a call which ends in its first poll never touches a timer.
        let outcome = tokio::select! {
            biased;
            outcome = self.code.ticker.drive(guest) => outcome,
            () = self.call.time_limit(self.tenant.limits.timeout) => {
                Ok(Err(Exceeded::time("timeout", self.tenant.limits.timeout).into()))
            }
            () = overstayed => Ok(Err(Fault::Revoked.into())),
            () = abandoned => Ok(Err(Fault::Cancelled.into())),
        };
        self.call.end();
        let outcome =
            outcome.map_err(|error| Fault::Setup(format!("no thread to run on: {error}")));
        outcome?.map_err(|error| error.downcast().unwrap_or_else(|error| self.explain(&error)))
    }

    fn explain(&self, error: &wasmtime::Error) -> Fault {
        if let Some(exceeded) = error.downcast_ref::<Exceeded>() {
            return Fault::Limit(exceeded.clone());
        }
        if let Some(ResourceTableError::Full) = error.downcast_ref() {
            return Fault::Limit(Exceeded::count(
                "handles",
                self.tenant.limits.handles,
                "open handles",
            ));
        }
        // wasmtime's type for this one is private.
        if error.root_cause().to_string().contains("fuel allocated for hostcalls") {
            return Fault::Limit(Exceeded::size("memory", self.tenant.limits.memory));
        }
        let words = self.call.last_words();
        let words = words.lines().filter(|line| !line.contains("RUST_BACKTRACE"));
        let words = words.collect::<Vec<_>>().join("\n");
        let cause = match error.downcast_ref() {
            Some(I32Exit(status)) => format!("it exited with status {status}"),
            // A guest keeps part of its stack in its memory, where wasmtime cannot tell.
            None if error.downcast_ref() == Some(&wasmtime::Trap::MemoryOutOfBounds) => {
                format!("{}, from a stack overflow or a bad pointer", error.root_cause())
            }
            None => error.root_cause().to_string(),
        };
        // A panic ends in `unreachable`, which says nothing that its text does not.
        let aborted = error.downcast_ref() == Some(&wasmtime::Trap::UnreachableCodeReached);
        Fault::Crashed(match (words.is_empty(), aborted) {
            (true, _) => cause,
            (false, true) => words,
            (false, false) => format!("{cause}. Its last output was:\n{words}"),
        })
    }
}

impl AsMut<Capabilities> for State {
    fn as_mut(&mut self) -> &mut Capabilities {
        &mut self.capabilities
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        self.capabilities.wasi()
    }
}

impl WasiHttpView for State {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        self.capabilities.wasi_http()
    }
}
