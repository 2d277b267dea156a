//! Runs the programs that the binding's `process` grants, confined to its roots.
//!
//! Each wait is cut short a little before the call's deadline.

use std::time::{Duration, SystemTime};

use crate::http::whole_milliseconds;
use crate::imports::process as host;
use crate::wit::paddock::service::process as wit;
pub use crate::wit::paddock::service::process::{Channel, Chunk, Ending, SignalKind as Signal};
use crate::{Error, Result, timers};

/// The programs that the binding was granted.
pub fn programs() -> Vec<String> {
    host::programs()
}

/// The processes that are not closed, the oldest first.
pub fn all() -> Vec<Status> {
    host::all().into_iter().map(Status::from).collect()
}

/// A program that has not been started.
#[derive(Clone, Debug)]
#[must_use = "a command does nothing until `start` or `run`"]
pub struct Command(wit::Command);

/// A process that the host keeps. Dropping this does not end it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process(String);

/// Where a process stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The process.
    pub process: Process,
    /// The note that it was started with.
    pub label: String,
    /// When it was started.
    pub started: SystemTime,
    /// `None` while it runs. Once it is set, all of the output can be read.
    pub ending: Option<Ending>,
    /// How much it has written to standard output, in all.
    pub stdout_bytes: u64,
    /// The same for standard error.
    pub stderr_bytes: u64,
}

/// What a program left.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// The last `limits.output` of it. Its `start` is how much was dropped.
    pub stdout: Chunk,
    /// The same.
    pub stderr: Chunk,
}

impl Command {
    /// A program, as the grant spells it.
    pub fn new(program: &str) -> Self {
        let (program, args, label) = (program.into(), Vec::new(), String::new());
        Self(wit::Command {
            program,
            args,
            label,
            cwd: None,
            keep: false,
            timeout_ms: None,
            extra: None,
        })
    }

    /// Adds arguments. A path in one is the host's, not the guest's.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Runs it in this folder of a root, rather than in the first root.
    pub fn cwd(mut self, folder: &str) -> Self {
        self.0.cwd = Some(folder.into());
        self
    }

    /// Attaches a note, which its status repeats.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = label.into();
        self
    }

    /// Lets it go on after this call, until it is closed.
    pub fn keep(mut self) -> Self {
        self.0.keep = true;
        self
    }

    /// Has it killed once it has run this long.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.0.timeout_ms = Some(timeout.as_millis().try_into().unwrap_or(u64::MAX));
        self
    }

    /// Starts it.
    pub fn start(self) -> Result<Process> {
        host::start(&self.0).map(Process).map_err(Error::from_wit)
    }

    /// Runs it to its end, with no input. One that would outlast the call is `Ending::TimedOut`.
    pub fn run(self) -> Result<Finished> {
        let process = self.start()?;
        process.close_input()?;
        let ending = process.wait(Duration::MAX)?.ending.unwrap_or(Ending::TimedOut);
        let all = |channel| process.read(channel, 0, u32::MAX, Duration::ZERO);
        let (stdout, stderr) = (all(Channel::Stdout)?, all(Channel::Stderr)?);
        process.close().map(|()| Finished { ending, stdout, stderr })
    }
}

impl Process {
    /// The one with this id, which another call or instance may have started.
    pub fn with_id(id: &str) -> Self {
        Self(id.into())
    }

    /// Its id, which is never used again.
    pub fn id(&self) -> &str {
        &self.0
    }

    /// Writes to its input, waiting this long while the pipe is full. Returns how much it took.
    pub fn write(&self, data: &[u8], wait: Duration) -> Result<usize> {
        let taken = host::write(&self.0, data, whole_milliseconds(wait));
        taken.map(|count| count as usize).map_err(Error::from_wit)
    }

    /// Ends its input.
    pub fn close_input(&self) -> Result<()> {
        host::close_input(&self.0).map_err(Error::from_wit)
    }

    /// Up to `most` bytes from a cursor, waiting this long if there are none. It consumes nothing.
    pub fn read(&self, channel: Channel, cursor: u64, most: u32, wait: Duration) -> Result<Chunk> {
        host::read(&self.0, channel, cursor, most, whole_milliseconds(wait))
            .map_err(Error::from_wit)
    }

    /// Its status, once it has ended or this long has passed.
    pub fn wait(&self, wait: Duration) -> Result<Status> {
        host::wait(&self.0, whole_milliseconds(wait)).map(Status::from).map_err(Error::from_wit)
    }

    /// Signals it and all that it started.
    pub fn signal(&self, signal: Signal) -> Result<()> {
        host::signal(&self.0, signal).map_err(Error::from_wit)
    }

    /// Kills it if it runs, and frees its place.
    pub fn close(&self) -> Result<()> {
        host::close(&self.0).map_err(Error::from_wit)
    }
}

impl Chunk {
    /// The cursor for what follows.
    pub fn end(&self) -> u64 {
        self.start + self.data.len() as u64
    }
}

impl From<wit::Status> for Status {
    fn from(status: wit::Status) -> Self {
        let wit::Status { id, label, started, ending, stdout_bytes, stderr_bytes, .. } = status;
        let (process, started) = (Process(id), timers::time(started));
        Self { process, label, started, ending, stdout_bytes, stderr_bytes }
    }
}
