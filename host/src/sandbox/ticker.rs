//! Shares the processor. A guest starts on its caller's thread, is made to yield every tick, and
//! moves to a thread of its own once it has shown itself to be long.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock, Weak};
use std::task::{Context, Poll};
use std::thread::{self, Thread};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use wasmtime::Engine;

use crate::{os, task};

const TICK: Duration = Duration::from_millis(1);
/// Two, since even the shortest call can straddle one.
const TICKS_BEFORE_MOVING: u64 = 2;
/// Waking the ticker costs more than a short call, so it runs on through short pauses.
const IDLE_TICKS_BEFORE_PARKING: u32 = 50;

pub struct Ticker {
    engines: Mutex<Vec<Engine>>,
    ticks: AtomicU64,
    running: AtomicUsize,
    ran_since_tick: AtomicBool,
    parked: AtomicBool,
    thread: OnceLock<Thread>,
}

impl Ticker {
    pub fn new(engine: &Engine) -> Arc<Self> {
        Arc::new(Self {
            engines: vec![engine.clone()].into(),
            ticks: 0.into(),
            running: 0.into(),
            ran_since_tick: false.into(),
            parked: true.into(),
            thread: OnceLock::new(),
        })
    }

    pub fn add(&self, engine: &Engine) {
        self.engines.lock().push(engine.clone());
    }

    /// Drives a future that runs guest code. Dropping this drops it, on whichever thread.
    pub async fn drive<F>(self: &Arc<Self>, mut guest: Pin<Box<F>>) -> std::io::Result<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let mut spent = 0;
        let inline = poll_fn(|context| {
            let before = self.ticks.load(Relaxed);
            let poll = self.poll(guest.as_mut(), context);
            spent += self.ticks.load(Relaxed) - before;
            let should_move = task::WANTS_OWN_THREAD.take() || spent >= TICKS_BEFORE_MOVING;
            match poll {
                Poll::Pending if should_move => Poll::Ready(None),
                poll => poll.map(Some),
            }
        });
        if let Some(output) = inline.await {
            return Ok(output);
        }

        let (mut sender, receiver) = oneshot::channel();
        let (ticker, runtime) = (self.clone(), tokio::runtime::Handle::current());
        thread::Builder::new().name("paddock-guest".into()).spawn(move || {
            os::lower_thread_priority();
            task::IS_OWN_THREAD.set(true);
            runtime.block_on(async move {
                let running = poll_fn(|context| ticker.poll(guest.as_mut(), context));
                tokio::select! {
                    output = running => drop(sender.send(output)),
                    () = sender.closed() => {}
                }
            });
        })?;
        receiver.await.map_err(std::io::Error::other)
    }

    fn poll<F: Future>(
        self: &Arc<Self>,
        guest: Pin<&mut F>,
        context: &mut Context,
    ) -> Poll<F::Output> {
        self.running.fetch_add(1, SeqCst);
        self.ran_since_tick.store(true, Relaxed);
        if self.parked.load(SeqCst) {
            let start = || {
                let ticker = Arc::downgrade(self);
                thread::spawn(move || tick(&ticker)).thread().clone()
            };
            self.thread.get_or_init(start).unpark();
        }
        let poll = guest.poll(context);
        self.running.fetch_sub(1, SeqCst);
        poll
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.thread.get().inspect(|thread| thread.unpark());
    }
}

fn tick(weak: &Weak<Ticker>) {
    let mut idle = 0;
    while let Some(ticker) = weak.upgrade() {
        ticker.parked.store(false, SeqCst);
        thread::sleep(TICK);
        ticker.ticks.fetch_add(1, Relaxed);
        ticker.engines.lock().iter().for_each(Engine::increment_epoch);

        let busy = ticker.ran_since_tick.swap(false, Relaxed) || ticker.running.load(SeqCst) > 0;
        idle = if busy { 0 } else { idle + 1 };
        if idle >= IDLE_TICKS_BEFORE_PARKING {
            // Announced before the last look, so that a guest starting now sees it or is seen.
            ticker.parked.store(true, SeqCst);
            if ticker.running.load(SeqCst) == 0 {
                drop(ticker);
                thread::park();
            }
        }
    }
}
