//! Turns what a guest or an upstream prints into log lines under its binding's name.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use log::Level;
use parking_lot::Mutex;
use tokio::io::AsyncWrite;
use wasmtime_wasi::WasiCtxBuilder;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};

use super::Call;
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

pub struct Log {
    source: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The line in progress on each stream.
    unfinished: [Vec<u8>; 2],
    /// The last bytes of standard error.
    tail: VecDeque<u8>,
}

impl Log {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), state: Mutex::default() }
    }

    /// Each line gets the source's name, so that none can pass for another's.
    pub fn say(&self, level: Level, message: &str) {
        if log::log_enabled!(level) {
            for line in text::printable(&text::clip(message, LONGEST_LINE)).lines() {
                log::log!(target: GUEST_LOG, level, "[{}] {line}", self.source);
            }
        }
    }

    pub fn write(&self, stream: Stream, bytes: &[u8]) {
        let state = &mut *self.state.lock();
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
        self.state.lock().unfinished.iter_mut().for_each(|line| self.finish(line));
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
