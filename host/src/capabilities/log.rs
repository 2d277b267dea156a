//! Turns what a guest or an upstream prints into log lines under its binding's name.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::Bytes;
use log::Level;
use parking_lot::Mutex;
use tokio::io::AsyncWrite;
use wasmtime_wasi::WasiCtxBuilder;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};

use super::{Call, Exceeded, Tenant};
use crate::text;

/// The log target of what guests and upstreams say.
pub const GUEST_LOG: &str = "paddock::guest";
const LONGEST_LINE: usize = 4096;
const TAIL_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// How many lines a binding has logged in the current second.
#[derive(Default)]
pub struct Budget(Mutex<Option<(Instant, usize)>>);

impl Budget {
    pub fn spend(&self) -> usize {
        let mut second = self.0.lock();
        second.take_if(|(start, _)| start.elapsed() >= Duration::from_secs(1));
        let (_, spent) = second.get_or_insert_with(|| (Instant::now(), 0));
        *spent += 1;
        *spent
    }
}

pub struct Log {
    tenant: Arc<Tenant>,
    source: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// For each stream, the line in progress.
    unfinished: [Vec<u8>; 2],
    /// For each stream, what may be the start of a secret.
    held: [Vec<u8>; 2],
    /// The last bytes of standard error.
    tail: VecDeque<u8>,
}

impl Log {
    pub fn new(tenant: &Arc<Tenant>, source: String) -> Self {
        Self { tenant: tenant.clone(), source, state: Mutex::default() }
    }

    /// Each line gets the source's name, so that none can pass for another's.
    pub fn say(&self, level: Level, message: &str) {
        self.say_as(GUEST_LOG, level, message);
    }

    /// For the host's own words about the guest, which the guest can cause at any rate.
    pub fn report(&self, message: &str) {
        self.say_as(module_path!(), Level::Warn, message);
    }

    fn say_as(&self, target: &str, level: Level, message: &str) {
        if !log::log_enabled!(target: target, level) {
            return;
        }
        let message = self.tenant.excerpt(message, LONGEST_LINE);
        let (source, rate) = (&self.source, self.tenant.limits.log_rate);
        for line in message.lines() {
            match self.tenant.log_budget.spend() {
                spent if spent <= rate => {
                    log::log!(target: target, level, "[{source}] {}", text::printable(line));
                }
                spent if spent == rate + 1 => {
                    let limit = Exceeded::count("log-rate", rate, "lines a second");
                    log::warn!(target: target, "[{source}] lines are being dropped: {limit}");
                }
                _ => return,
            }
        }
    }

    pub fn write(&self, stream: Stream, bytes: &[u8]) {
        let state = &mut *self.state.lock();
        // Before the cutting into lines, which could split a secret.
        match self.tenant.vault.redactor() {
            Some(redactor) => {
                let passed = redactor.feed(&mut state.held[stream as usize], bytes, false);
                self.take(state, stream, &passed);
            }
            None => self.take(state, stream, bytes),
        }
    }

    fn take(&self, state: &mut State, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stderr {
            state.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
            state.tail.drain(..state.tail.len().saturating_sub(TAIL_BYTES));
        }
        let line = &mut state.unfinished[stream as usize];
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            let room = (LONGEST_LINE + 1).saturating_sub(line.len());
            line.extend(&part[..part.len().min(room)]);
            if part.ends_with(b"\n") {
                self.finish(line);
            }
        }
    }

    pub fn flush(&self) {
        let state = &mut *self.state.lock();
        for stream in [Stream::Stdout, Stream::Stderr] {
            let mut held = std::mem::take(&mut state.held[stream as usize]);
            if !held.is_empty() {
                self.tenant.vault.redactor().inspect(|redactor| redactor.bytes(&mut held));
                self.take(state, stream, &held);
            }
            self.finish(&mut state.unfinished[stream as usize]);
        }
    }

    fn finish(&self, line: &mut Vec<u8>) {
        if !line.trim_ascii().is_empty() {
            self.say(Level::Info, &String::from_utf8_lossy(line));
        }
        line.clear();
    }

    pub fn tail(&self) -> String {
        let tail = &mut self.state.lock().tail;
        text::printable(&String::from_utf8_lossy(tail.make_contiguous())).trim().to_owned()
    }

    pub fn forget_tail(&self) {
        self.state.lock().tail.clear();
    }
}

/// Sends a guest's standard output and error to its log, away from the protocol's streams.
pub fn capture(call: &Arc<Call>, wasi: &mut WasiCtxBuilder) {
    wasi.stdout(Captured(call.clone(), Stream::Stdout));
    wasi.stderr(Captured(call.clone(), Stream::Stderr));
}

#[derive(Clone)]
struct Captured(Arc<Call>, Stream);

impl IsTerminal for Captured {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Captured {
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(self.clone())
    }

    // The default writes from another task, too late for the text of a panic.
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }
}

impl OutputStream for Captured {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.0.log.write(self.1, &bytes);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(64 * 1024)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Captured {
    async fn ready(&mut self) {}
}

impl AsyncWrite for Captured {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.0.log.write(self.1, bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
