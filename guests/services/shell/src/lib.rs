//! `ShellService`: runs commands in the binding's roots, to their end or in the background.

mod excerpt;
mod exec;
mod reading;
mod session;
mod standing;
#[cfg(test)]
mod tests;
mod utf8;

use std::time::Duration;

use paddock_sdk::process::{self, Command, Process};
use paddock_sdk::{Error, Result, binding, serde_json};

use crate::exec::Executed;
use crate::reading::Reading;
use crate::session::{Session, Sessions, Signal, Written};

/// Linux takes 128 KiB in one argument.
const MAX_COMMAND_BYTES: usize = 64 * 1024;
const DEFAULT_WAIT_MS: u64 = 30_000;

#[derive(Default)]
struct ShellService {
    config: Config,
}

#[paddock_sdk::data]
#[serde(default, deny_unknown_fields)]
struct Config {
    /// The POSIX shell that runs commands, as `process.programs` spells it.
    shell: String,
    /// How many sessions each client may have open.
    sessions: usize,
    /// How many bytes one call returns of each stream.
    #[schemars(range(min = 64, max = 1_048_576))]
    output: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { shell: "sh".into(), sessions: 6, output: 32 * 1024 }
    }
}

/// Runs shell commands, confined to the folders that it was granted.
#[paddock_sdk::service(scope = "singleton", stateless, needs(program("sh", "Runs the commands")))]
impl ShellService {
    fn initialize(&mut self, config: Config) -> Result<()> {
        if !process::programs().contains(&config.shell) {
            return Err(Error::denied(format!(
                "the binding may not run its shell; under [bindings.{}], write:\n\n\
                 process = {{ programs = [{}] }}",
                binding::name(),
                serde_json::to_string(&config.shell)?
            )));
        }
        self.config = config;
        Ok(())
    }

    fn instructions(&self) -> &str {
        "Use ToExec for a command that ends within a minute. Each runs in a new shell, so `cd` and \
         variables do not carry over. For a server, a long build or a program that you talk to, use \
         ToStart, read with the cursor that each ToRead returns, and ToClose when you are done. \
         There is no terminal, so pass flags that turn off prompts and pagers. Commands reach only \
         the folders and network that the operator granted: report \"Permission denied\" rather \
         than look for a way round it."
    }

    /// Runs a command to its end, and returns its exit code and output.
    /// Of a long output it keeps the start and the end. Whatever it leaves in the background is killed.
    #[method(destructive, open_world)]
    pub fn to_exec(
        &self,
        /// A command line or a script.
        command: &str,
        /// The folder to run in. It is relative to the first granted one, which is the default.
        cwd: Option<&str>,
        /// All of its standard input.
        input: Option<&str>,
        /// Kill it after this many milliseconds. The default, and the most, is as long as a call
        /// may last, which is usually a minute.
        #[schemars(range(min = 1))]
        timeout_ms: Option<u64>,
        /// With true, anything but exit code 0 is an error.
        check: Option<bool>,
    ) -> Result<Executed> {
        let shell = self.shell(&["-c", "--"], command, cwd)?;
        let timeout = within_call(timeout_ms.unwrap_or(u64::MAX));
        let executed = exec::run(shell, input.unwrap_or_default(), timeout, self.config.output)?;
        if check == Some(true) { executed.checked() } else { Ok(executed) }
    }

    /// Starts a command in the background, as a session.
    /// Its standard output and standard error are one stream.
    #[method(destructive, open_world)]
    pub fn to_start(
        &self,
        /// A command line or a script. "sh" gives a shell that runs the lines written to it.
        command: &str,
        /// The folder to run in. It is relative to the first granted one, which is the default.
        cwd: Option<&str>,
        /// Kill it after this many milliseconds. By default it runs until it is closed.
        #[schemars(range(min = 1))]
        timeout_ms: Option<u64>,
    ) -> Result<Session> {
        // Under `eval`, a syntax error comes after the streams are joined, and so can be read.
        let joined = ["-c", r#"exec 2>&1; eval "shift; $1""#, &self.config.shell];
        let mut shell = self.shell(&joined, command, cwd)?;
        if let Some(timeout) = timeout_ms {
            shell = shell.timeout(Duration::from_millis(timeout));
        }
        session::start(shell, command, self.config.sessions)
    }

    /// Lists your sessions, the oldest first. One that has ended stays until it is closed.
    #[method(read_only, open_world = false)]
    pub fn to_list(&self) -> Sessions {
        Sessions { sessions: session::own() }
    }

    /// Says whether a session is running, how it ended, and how much it has printed.
    #[method(read_only, open_world = false)]
    pub fn to_get_status(
        &self,
        /// The session's id.
        id: &str,
    ) -> Result<Session> {
        session::find(id)
    }

    /// Returns a session's output from a cursor, and the cursor for what follows.
    /// Reading removes nothing, but only the latest output is kept.
    #[method(read_only, open_world = false)]
    pub fn to_read(
        &self,
        /// The session's id.
        id: &str,
        /// The `cursor` of the last read. The default is 0, the start.
        cursor: Option<u64>,
        /// If there is no output yet, wait this many milliseconds for some. The default is 0.
        wait_ms: Option<u64>,
        /// Return no more than this many bytes.
        #[schemars(range(min = 8))]
        max_bytes: Option<u32>,
    ) -> Result<Reading> {
        let most = max_bytes.unwrap_or(u32::MAX).min(self.config.output);
        let wait = within_call(wait_ms.unwrap_or_default());
        reading::read(&session::find(id)?, cursor.unwrap_or_default(), most, wait)
    }

    /// Writes to a session's standard input.
    #[method(destructive, open_world)]
    pub fn to_write(
        &self,
        /// The session's id.
        id: &str,
        /// The text, as it is: end a line with "\n".
        #[serde(default)]
        input: String,
        /// With true, its input ends after the text, as with Ctrl-D.
        end: Option<bool>,
        /// How many milliseconds to wait if the program is not reading. The default is 30000.
        wait_ms: Option<u64>,
    ) -> Result<Written> {
        let wait = within_call(wait_ms.unwrap_or(DEFAULT_WAIT_MS));
        session::find(id)?.write(&input, end.unwrap_or_default(), wait)
    }

    /// Waits for a session to end, and returns its status. It is not stopped if the wait runs out.
    #[method(read_only, open_world = false)]
    pub fn to_wait(
        &self,
        /// The session's id.
        id: &str,
        /// How many milliseconds to wait. The default is 30000.
        wait_ms: Option<u64>,
    ) -> Result<Session> {
        session::find(id)?.wait(within_call(wait_ms.unwrap_or(DEFAULT_WAIT_MS)))
    }

    /// Sends a signal to a session and to all that it started. Its output can still be read.
    #[method(destructive, open_world = false)]
    pub fn to_signal(
        &self,
        /// The session's id.
        id: &str,
        /// Which signal.
        signal: Signal,
    ) -> Result<String> {
        session::find(id)?.process().signal(signal.into()).map(|()| format!("Signalled {id}"))
    }

    /// Kills a session and all that it started, drops its output, and frees its place.
    #[method(destructive, idempotent, open_world = false)]
    pub fn to_close(
        &self,
        /// The session's id.
        id: &str,
    ) -> Result<String> {
        session::find(id)?.process().close().map(|()| format!("Closed {id}"))
    }

    /// Lists every client's sessions.
    #[method(read_only, open_world = false)]
    pub fn list_all(&self) -> Sessions {
        Sessions { sessions: session::all() }
    }

    /// Closes a session, whichever client has it.
    #[method(destructive, idempotent, open_world = false)]
    pub fn close_any(
        &self,
        /// The session's id.
        id: &str,
    ) -> Result<String> {
        Process::with_id(id).close().map(|()| format!("Closed {id}"))
    }

    fn shell(&self, options: &[&str], command: &str, cwd: Option<&str>) -> Result<Command> {
        if command.trim().is_empty() || command.len() > MAX_COMMAND_BYTES {
            return Err(Error::invalid(
                "`command` must not be blank or over 64 KiB; give a long script to `sh` as input",
            ));
        }
        let shell = Command::new(&self.config.shell).args(options.iter().copied()).args([command]);
        Ok(cwd.into_iter().fold(shell, Command::cwd))
    }
}

/// As much of a wait as leaves this call the time to answer.
fn within_call(milliseconds: u64) -> Duration {
    let left = binding::time_left();
    Duration::from_millis(milliseconds).min(left - (left / 4).min(Duration::from_secs(2)))
}
