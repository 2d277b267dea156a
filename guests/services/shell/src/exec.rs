//! Runs one command to its end.

use std::time::{Duration, Instant};

use paddock_sdk::process::{Channel, Command, Ending, Process};
use paddock_sdk::{Error, ErrorKind, Result};

use crate::excerpt::Excerpt;
use crate::standing::{Standing, State};

/// The host waits on one pipe at a time, so the others are looked at this often.
const TURN: Duration = Duration::from_millis(20);
const WRITE_BYTES: usize = 64 * 1024;

#[paddock_sdk::data]
pub struct Executed {
    #[serde(flatten)]
    standing: Standing,
    stdout: String,
    stderr: String,
    /// How many bytes `stdout` lacks, at the place that it marks.
    #[serde(skip_serializing_if = "Option::is_none")]
    stdout_dropped: Option<u64>,
    /// The same for `stderr`.
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr_dropped: Option<u64>,
    duration_ms: u64,
}

impl Executed {
    /// An error, unless it exited with 0.
    pub fn checked(self) -> Result<Self> {
        let (kind, how) = match self.standing {
            Standing { exit_code: Some(0), .. } => return Ok(self),
            Standing { exit_code: Some(code), .. } => {
                (ErrorKind::Failed, format!("exited with code {code}"))
            }
            Standing { state: State::Signalled, signal: Some(signal), .. } => {
                (ErrorKind::Failed, format!("was ended by signal {signal}"))
            }
            _ => (ErrorKind::TimedOut, format!("was killed after {} ms", self.duration_ms)),
        };
        let parts = [&format!("the command {how}"), self.stderr.trim_end(), self.stdout.trim_end()];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        Err(Error::new(kind, parts.join("\n")))
    }
}

pub fn run(command: Command, input: &str, timeout: Duration, most: u32) -> Result<Executed> {
    let start = Instant::now();
    let process = command.start()?;
    let mut input = Input { process: &process, rest: Some(input.as_bytes()) };
    let [mut stdout, mut stderr] =
        [Channel::Stdout, Channel::Stderr].map(|channel| Excerpt::new(&process, channel, most));
    let status = loop {
        let left = timeout.saturating_sub(start.elapsed());
        // The first of these that has something to wait for takes the turn's wait.
        let mut turn = TURN.min(left);
        let mut wait_if = |is_waiting| match is_waiting {
            true => std::mem::take(&mut turn),
            false => Duration::ZERO,
        };
        input.feed(wait_if(input.rest.is_some_and(|rest| !rest.is_empty())))?;
        stdout.gather(wait_if(stdout.wants_head()))?;
        stderr.gather(wait_if(stderr.wants_head()))?;
        let is_busy = input.rest.is_some() || stdout.wants_head() || stderr.wants_head();
        let status = process.wait(if is_busy { Duration::ZERO } else { left })?;
        if status.ending.is_some() || left.is_zero() {
            break status;
        }
    };
    let duration_ms = start.elapsed().as_millis() as u64;
    let (stdout, stdout_dropped) = stdout.finish(status.stdout_bytes)?;
    let (stderr, stderr_dropped) = stderr.finish(status.stderr_bytes)?;
    process.close()?;
    Ok(Executed {
        standing: status.ending.or(Some(Ending::TimedOut)).into(),
        stdout,
        stderr,
        stdout_dropped: Some(stdout_dropped).filter(|it| *it > 0),
        stderr_dropped: Some(stderr_dropped).filter(|it| *it > 0),
        duration_ms,
    })
}

struct Input<'a> {
    process: &'a Process,
    /// `None` once it is closed.
    rest: Option<&'a [u8]>,
}

impl Input<'_> {
    fn feed(&mut self, wait: Duration) -> Result<()> {
        let Some(mut rest) = self.rest else { return Ok(()) };
        if !rest.is_empty() {
            rest = match self.process.write(&rest[..rest.len().min(WRITE_BYTES)], wait) {
                Ok(taken) => &rest[taken..],
                // A command need not read all of its input.
                Err(error) if error.kind == ErrorKind::Failed => &[],
                Err(error) => return Err(error),
            };
        }
        self.rest = Some(rest).filter(|rest| !rest.is_empty());
        if rest.is_empty() { self.process.close_input() } else { Ok(()) }
    }
}
