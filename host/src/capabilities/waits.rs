//! Ends a guest's sleeps and socket waits when its call is cancelled, so that it can return by
//! itself and keep its state.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::time::Instant;
use wasmtime::component::{Linker, Resource, ResourceTable};
use wasmtime::{StoreContextMut, format_err};
use wasmtime_wasi::clocks::WasiClocksCtxView;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock::Host as _;
use wasmtime_wasi::p2::bindings::sockets::tcp::{HostTcpSocket, TcpSocket};
use wasmtime_wasi::p2::pipe::{ClosedInputStream, ClosedOutputStream};
use wasmtime_wasi::p2::{
    DynInputStream, DynOutputStream, InputStream, OutputStream, Pollable, StreamError,
    StreamResult, subscribe,
};
use wasmtime_wasi::sockets::WasiSocketsCtxView;
use wasmtime_wasi_http::p2::bindings::http::types::{HostIncomingBody, IncomingBody};

use super::{Call, Capabilities, wasi_interface};

/// Replaces the WASI functions that hand out something to wait on.
pub fn link<T: AsMut<Capabilities> + 'static>(linker: &mut Linker<T>) -> wasmtime::Result<()> {
    let mut clock = wasi_interface(linker, "clocks/monotonic-clock")?;
    clock.func_wrap("subscribe-duration", |mut store: StoreContextMut<T>, (nanos,): (u64,)| {
        Ok((sleep(store.data_mut().as_mut(), nanos)?,))
    })?;
    clock.func_wrap("subscribe-instant", |mut store: StoreContextMut<T>, (when,): (u64,)| {
        let it = store.data_mut().as_mut();
        let now = WasiClocksCtxView { ctx: it.wasi.clocks(), table: &mut it.table }.now()?;
        Ok((sleep(it, when.saturating_sub(now))?,))
    })?;

    wasi_interface(linker, "sockets/tcp")?.func_wrap(
        "[method]tcp-socket.finish-connect",
        |mut store: StoreContextMut<T>, (socket,): (Resource<TcpSocket>,)| {
            let Capabilities { wasi, table, call, .. } = store.data_mut().as_mut();
            let (input, output) =
                match (WasiSocketsCtxView { ctx: wasi.sockets(), table }).finish_connect(socket) {
                    Ok(streams) => streams,
                    Err(error) => return Ok((Err(error.downcast()?),)),
                };
            interrupt_reads(table, &input, call)?;
            let stream = table.get_mut(&output)?;
            *stream = Box::new(Interruptible(
                std::mem::replace(stream, Box::new(ClosedOutputStream)),
                call.clone(),
            ));
            Ok((Ok((input, output)),))
        },
    )
}

/// The same for HTTP.
pub fn link_http<T: AsMut<Capabilities> + 'static>(linker: &mut Linker<T>) -> wasmtime::Result<()> {
    wasi_interface(linker, "http/types")?.func_wrap(
        "[method]incoming-body.stream",
        |mut store: StoreContextMut<T>, (body,): (Resource<IncomingBody>,)| {
            let it = store.data_mut().as_mut();
            let input = it.wasi_http().stream(body)?;
            input.iter().try_for_each(|input| interrupt_reads(&mut it.table, input, &it.call))?;
            Ok((input,))
        },
    )
}

fn sleep(
    it: &mut Capabilities,
    nanos: u64,
) -> wasmtime::Result<Resource<wasmtime_wasi::p2::DynPollable>> {
    let sleep = match Instant::now().checked_add(Duration::from_nanos(nanos)) {
        Some(until) if nanos > 0 => Sleep::Until(until),
        Some(_) => Sleep::Turn,
        None => Sleep::ForEver,
    };
    let sleep = it.table.push(Interruptible(sleep, it.call.clone()))?;
    subscribe(&mut it.table, sleep)
}

fn interrupt_reads(
    table: &mut ResourceTable,
    input: &Resource<DynInputStream>,
    call: &Arc<Call>,
) -> wasmtime::Result<()> {
    let stream = table.get_mut(input)?;
    let inner = std::mem::replace(stream, Box::new(ClosedInputStream));
    *stream = Box::new(Interruptible(inner, call.clone()));
    Ok(())
}

#[derive(Clone, Copy)]
enum Sleep {
    /// A guest that polls in a loop must let the I/O that it is polling for happen.
    Turn,
    Over,
    Until(Instant),
    ForEver,
}

/// It follows whichever call is running, since a guest may keep a stream from call to call.
struct Interruptible<W>(W, Arc<Call>);

impl<W> Interruptible<W> {
    /// Only a wait fails: what is ready can still be read or written, to leave things tidy.
    fn fail_if_stuck(&self, is_stuck: bool) -> StreamResult<()> {
        if is_stuck && self.1.is_cancelled() {
            return Err(StreamError::LastOperationFailed(format_err!("the call was cancelled")));
        }
        Ok(())
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Interruptible<Sleep> {
    async fn ready(&mut self) {
        match self.0 {
            Sleep::Over => {}
            Sleep::Turn => {
                self.0 = Sleep::Over;
                tokio::task::yield_now().await;
            }
            Sleep::Until(until) => {
                _ = self.1.unless_cancelled(tokio::time::sleep_until(until)).await
            }
            Sleep::ForEver => _ = self.1.unless_cancelled(std::future::pending::<()>()).await,
        }
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Interruptible<DynInputStream> {
    async fn ready(&mut self) {
        self.1.unless_cancelled(self.0.ready()).await;
    }
}

#[wasmtime_wasi::async_trait]
impl InputStream for Interruptible<DynInputStream> {
    fn read(&mut self, size: usize) -> StreamResult<Bytes> {
        let bytes = self.0.read(size)?;
        self.fail_if_stuck(bytes.is_empty() && size > 0).map(|()| bytes)
    }

    async fn cancel(&mut self) {
        self.0.cancel().await;
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Interruptible<DynOutputStream> {
    async fn ready(&mut self) {
        self.1.unless_cancelled(self.0.ready()).await;
    }
}

#[wasmtime_wasi::async_trait]
impl OutputStream for Interruptible<DynOutputStream> {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> StreamResult<()> {
        self.0.flush()
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        // The guest may have this much buffered in the host, for each socket.
        let room = self.0.check_write()?.min(64 << 10);
        self.fail_if_stuck(room == 0).map(|()| room)
    }

    async fn cancel(&mut self) {
        self.0.cancel().await;
    }
}
