//! A process that the host keeps for a binding: its input, its output and its end.

use std::sync::Arc;
use std::time::Duration;

use futures::future::maybe_done;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::ChildStdin;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::output::Output;
use crate::capabilities::program::{GRACE, Spawned};
use crate::contract::process::{Channel, Chunk, Ending, Status};
use crate::os::{self, ProcessGroup, Signal};
use crate::{storage, task};

/// For the pipes to close. An unconfined program's child can leave its group and keep them.
const LINGER: Duration = Duration::from_secs(2);

pub struct Running {
    pub id: String,
    label: String,
    started: u64,
    state: watch::Sender<State>,
    input: tokio::sync::Mutex<Option<ChildStdin>>,
    input_closed: CancellationToken,
    /// Dropping it kills all that is left in it.
    group: Mutex<Option<ProcessGroup>>,
    pub stop: CancellationToken,
}

#[derive(Default)]
struct State {
    outputs: [Output; 2],
    ending: Option<Ending>,
}

impl Running {
    pub fn watch(spawned: Spawned, label: String, time: Duration, kept: usize) -> Arc<Self> {
        let Spawned { group, mut process, stdin, stdout, stderr, quarters } = spawned;
        let running = Arc::new(Self {
            id: uuid::Uuid::new_v4().simple().to_string()[..12].into(),
            label,
            started: storage::now() as u64,
            state: watch::Sender::default(),
            input: Some(stdin).into(),
            input_closed: CancellationToken::new(),
            group: Some(group).into(),
            stop: CancellationToken::new(),
        });
        let this = running.clone();
        tokio::spawn(async move {
            let outputs = async {
                tokio::join!(
                    this.keep(Channel::Stdout, stdout, kept),
                    this.keep(Channel::Stderr, stderr, kept)
                )
            };
            let mut outputs = std::pin::pin!(maybe_done(outputs));
            let ending = tokio::select! {
                ending = this.supervise(&mut process, time) => ending,
                never = async { outputs.as_mut().await; std::future::pending().await } => never,
            };
            let _ = timeout(LINGER, outputs).await;
            this.close_input().await;
            task::blocking(|| drop(quarters)).await;
            this.state.send_modify(|state| state.ending = Some(ending));
        });
        running
    }

    async fn keep(&self, channel: Channel, mut pipe: impl AsyncRead + Unpin, most: usize) {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
            self.state.send_modify(|it| it.outputs[channel as usize].add(&buffer[..length], most));
            // A program that never stops writing must not hold up the thread that answers clients.
            tokio::task::yield_now().await;
        }
    }

    async fn supervise(&self, process: &mut tokio::process::Child, time: Duration) -> Ending {
        let is_late = tokio::select! {
            biased;
            _ = process.wait() => false,
            () = self.stop.cancelled() => false,
            () = sleep(time) => true,
        };
        self.signal(Signal::Terminate);
        let _ = timeout(GRACE, process.wait()).await;
        self.group.lock().take();
        // An unconfined one may have left its group.
        let _ = process.start_kill();
        match process.wait().await.ok() {
            _ if is_late => Ending::TimedOut,
            Some(status) if let Some(code) = status.code() => Ending::Exited(code),
            status => Ending::Signalled(status.and_then(os::ending_signal).unwrap_or_default()),
        }
    }

    pub fn signal(&self, signal: Signal) {
        self.group.lock().as_ref().inspect(|group| group.signal(signal));
    }

    /// `taken` counts as it goes, so that it is right when the wait is given up. `None` if closed.
    pub async fn write(&self, data: &[u8], taken: &mut usize) -> Option<()> {
        let write = async {
            let input = &mut *self.input.lock().await;
            let input = input.as_mut()?;
            while *taken < data.len() {
                *taken += input.write(&data[*taken..]).await.ok()?;
            }
            Some(())
        };
        self.input_closed.run_until_cancelled(write).await?
    }

    pub async fn close_input(&self) {
        self.input_closed.cancel();
        self.input.lock().await.take();
    }

    pub async fn until_it_ends(&self) {
        let _ = self.state.subscribe().wait_for(|it| it.ending.is_some()).await;
    }

    /// It ends at once for a cursor past the end.
    pub async fn until_past(&self, channel: Channel, cursor: u64) {
        let is_ready =
            |it: &State| it.ending.is_some() || it.outputs[channel as usize].end() != cursor;
        let _ = self.state.subscribe().wait_for(is_ready).await;
    }

    /// The error is where the output ends, for a cursor past that.
    pub fn read(&self, channel: Channel, cursor: u64, most: usize) -> Result<Chunk, u64> {
        let state = self.state.borrow();
        let output = &state.outputs[channel as usize];
        if cursor > output.end() {
            return Err(output.end());
        }
        let (start, data) = output.read(cursor, most);
        Ok(Chunk {
            last: state.ending.is_some() && start + data.len() as u64 == output.end(),
            start,
            data,
        })
    }

    pub fn status(&self) -> Status {
        let State { outputs: [stdout, stderr], ending } = &*self.state.borrow();
        Status {
            id: self.id.clone(),
            label: self.label.clone(),
            started: self.started,
            ending: *ending,
            stdout_bytes: stdout.end(),
            stderr_bytes: stderr.end(),
            extra: None,
        }
    }
}
