//! Commands in the background. The host keeps them, and each one's label says whose it is.

use std::time::{Duration, Instant};

use paddock_sdk::process::{self, Command, Process, Status};
use paddock_sdk::{Error, ErrorKind, Result, binding, serde_json};

use crate::standing::Standing;

const SHOWN_COMMAND_BYTES: usize = 200;
/// A pipe takes this much whole or not at all, so a write that stops short stops between characters.
const ATOMIC_WRITE_BYTES: usize = 4096;

#[paddock_sdk::data]
struct Label {
    client: String,
    command: String,
}

#[paddock_sdk::data]
pub struct Sessions {
    pub sessions: Vec<Session>,
}

#[paddock_sdk::data]
pub struct Session {
    pub id: String,
    /// Who started it.
    client: String,
    /// Its first 200 bytes.
    command: String,
    #[serde(flatten)]
    standing: Standing,
    /// How long ago it was started.
    age_ms: u64,
    /// How much it has printed, in all.
    pub output_bytes: u64,
}

#[paddock_sdk::data]
pub struct Written {
    /// How many bytes it took.
    written: usize,
    /// How many it did not take in time. Unless this is 0, its input was left open.
    unwritten: usize,
}

#[paddock_sdk::data]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// SIGINT, as with Ctrl-C.
    Interrupt,
    /// SIGTERM, which asks it to end.
    Terminate,
    /// SIGKILL, which it cannot refuse.
    Kill,
}

impl From<Signal> for process::Signal {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::Interrupt => Self::Interrupt,
            Signal::Terminate => Self::Terminate,
            Signal::Kill => Self::Kill,
        }
    }
}

impl Session {
    /// `None` for the process of a `ToExec`, which has no label.
    fn of(status: Status) -> Option<Self> {
        let Label { client, command } = serde_json::from_str(&status.label).ok()?;
        Some(Self {
            id: status.process.id().into(),
            client,
            command,
            standing: status.ending.into(),
            age_ms: status.started.elapsed().unwrap_or_default().as_millis() as u64,
            output_bytes: status.stdout_bytes,
        })
    }

    pub fn process(&self) -> Process {
        Process::with_id(&self.id)
    }

    pub fn wait(&self, wait: Duration) -> Result<Self> {
        Self::of(self.process().wait(wait)?).ok_or_else(no_such_session)
    }

    pub fn write(&self, input: &str, end: bool, wait: Duration) -> Result<Written> {
        let (process, start) = (self.process(), Instant::now());
        let mut written = 0;
        while written < input.len() {
            let stop = input.floor_char_boundary(written + ATOMIC_WRITE_BYTES);
            let left = wait.saturating_sub(start.elapsed());
            let taken = process.write(&input.as_bytes()[written..stop], left);
            match taken.map_err(|error| error.context(format!("after {written} bytes")))? {
                0 => break,
                taken => written += taken,
            }
        }
        if end && written == input.len() {
            process.close_input()?;
        }
        Ok(Written { written, unwritten: input.len() - written })
    }
}

pub fn all() -> Vec<Session> {
    process::all().into_iter().filter_map(Session::of).collect()
}

/// The caller's, the oldest first.
pub fn own() -> Vec<Session> {
    let client = binding::caller().client;
    all().into_iter().filter(|session| session.client == client).collect()
}

/// One of the caller's. Another client's is refused as one that never was.
pub fn find(id: &str) -> Result<Session> {
    own().into_iter().find(|session| session.id == id).ok_or_else(no_such_session)
}

pub fn start(shell: Command, command: &str, most: usize) -> Result<Session> {
    let full = |more: &str| {
        let message = format!(
            "you have {most} sessions open, which is the most{more}; free a place with ToClose, \
             which a session that has ended needs too, or have the operator raise `config.sessions`"
        );
        Err(Error::new(ErrorKind::Unavailable, message))
    };
    if own().len() >= most {
        return full("");
    }
    let command = command[..command.floor_char_boundary(SHOWN_COMMAND_BYTES)].into();
    let label = serde_json::to_string(&Label { client: binding::caller().client, command })?;
    let process = shell.label(label).keep().start()?;
    // Calls side by side can all find room, and then the last to start gives way.
    match own().into_iter().enumerate().find(|(_, session)| session.id == process.id()) {
        Some((older, session)) if older < most => Ok(session),
        Some(_) => process.close().and(full(", so this one was killed just after it began")),
        None => Err(no_such_session()),
    }
}

fn no_such_session() -> Error {
    Error::not_found(
        "you have no session with this id: it was closed, or ended with the host, or never was. \
         ToList shows yours",
    )
}
