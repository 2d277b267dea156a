//! A child process whose log is kept, which cannot hang a test or outlive it.

use std::fs;
use std::io::Read;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::wait::{PATIENCE, poll};

/// Killed when dropped.
pub struct Process {
    state: Arc<State>,
    log_reader: JoinHandle<()>,
}

struct State {
    child: Mutex<Child>,
    log: Mutex<Vec<u8>>,
    deadline: Mutex<Option<Instant>>,
}

impl Process {
    /// Starts the command, and collects its standard error as the log.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap_or_else(|error| {
            panic!("cannot start {:?}, which `make test` needs: {error}", command.get_program())
        });
        let mut stderr = child.stderr.take().expect("it was piped");
        let state =
            Arc::new(State { child: child.into(), log: Mutex::default(), deadline: None.into() });
        let (logged, watched) = (state.clone(), Arc::downgrade(&state));
        let log_reader = thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = stderr.read(&mut buffer) {
                logged.log.lock().unwrap().extend(&buffer[..length]);
            }
        });
        thread::spawn(move || watch(&watched));
        Self { state, log_reader }
    }

    /// Runs the command to its end on this input.
    pub fn run(command: &mut Command, input: &[u8]) -> Outcome {
        let process = Self::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (mut stdin, stdout) = (process.take_stdin(), process.take_stdout());
        let input = input.to_vec();
        // A command may end without reading its input.
        thread::spawn(move || std::io::copy(&mut input.as_slice(), &mut stdin));
        let stdout = process.bounded(|| std::io::read_to_string(stdout));
        Outcome { stdout: stdout.expect("the output is UTF-8"), ..process.wait() }
    }

    pub fn id(&self) -> u32 {
        self.state.child.lock().unwrap().id()
    }

    pub fn take_stdin(&self) -> ChildStdin {
        self.state.child.lock().unwrap().stdin.take().expect("it was piped")
    }

    pub fn take_stdout(&self) -> ChildStdout {
        self.state.child.lock().unwrap().stdout.take().expect("it was piped")
    }

    /// Runs blocking I/O with the process, and kills the process to end it if it hangs.
    #[track_caller]
    pub fn bounded<T>(&self, io: impl FnOnce() -> T) -> T {
        let deadline = Instant::now() + PATIENCE;
        *self.state.deadline.lock().unwrap() = Some(deadline);
        let value = io();
        *self.state.deadline.lock().unwrap() = None;
        assert!(Instant::now() < deadline, "the process hung; its log:\n{}", self.log());
        value
    }

    /// Its standard error so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&self.state.log.lock().unwrap()).into_owned()
    }

    /// Waits until the log has this text, and returns the log.
    #[track_caller]
    pub fn await_log(&self, text: &str) -> String {
        let settled = || {
            let (ended, log) = (self.log_reader.is_finished(), self.log());
            (ended || log.contains(text)).then_some(log)
        };
        let log = poll(settled).unwrap_or_else(|| self.log());
        crate::assert_has!(log, text);
        log
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        signal(self.id(), name).success();
    }

    /// The processes that it has started and not yet reaped.
    pub fn children(&self) -> Vec<Descendant> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id())).expect("it is running");
        let lists = threads.flatten().flat_map(|it| fs::read_to_string(it.path().join("children")));
        let ids = lists.collect::<String>();
        ids.split_whitespace().flat_map(str::parse).map(|id| Descendant { id }).collect()
    }

    /// Waits for its end. The outcome has no `stdout`.
    #[track_caller]
    pub fn wait(&self) -> Outcome {
        let ended = || self.state.child.lock().unwrap().try_wait().expect("it is our child");
        let Some(status) = poll(|| ended().filter(|_| self.log_reader.is_finished())) else {
            panic!("the process did not end; its log:\n{}", self.log())
        };
        Outcome { code: status.code(), stdout: String::new(), stderr: self.log() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut child = self.state.child.lock().unwrap();
        let _ = child.kill();
        let _ = child.wait();
    }
}

/// A child of a [`Process`].
pub struct Descendant {
    id: u32,
}

impl Descendant {
    /// How many threads it has, which is none once it has ended.
    pub fn threads(&self) -> usize {
        let folder = format!("/proc/{}", self.id);
        let is_live = fs::read(format!("{folder}/cmdline")).is_ok_and(|it| !it.is_empty());
        fs::read_dir(format!("{folder}/task")).ok().filter(|_| is_live).map_or(0, Iterator::count)
    }

    /// Hundredths of a second spent computing.
    fn work(&self) -> Option<u64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.id)).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(11)?.parse().ok()
    }

    /// Asserts that it ends without finishing its work: within three seconds of processor time,
    /// which load does not stretch. If not, it is killed, so as not to slow other tests.
    #[track_caller]
    pub fn await_end(self) {
        let most = self.work().map(|done| done + 300);
        poll(|| (self.threads() == 0 || self.work() > most).then_some(()));
        if self.threads() > 0 {
            signal(self.id, "KILL");
            panic!("process {} was left running", self.id);
        }
    }
}

fn signal(id: u32, name: &str) -> Outcome {
    Process::run(Command::new("sh").args(["-c", &format!("kill -{name} {id}")]), b"")
}

/// Pipes have no read timeout, and a reading thread would add its wake-up to every benchmark.
fn watch(state: &Weak<State>) {
    while let Some(state) = state.upgrade() {
        if state.deadline.lock().unwrap().is_some_and(|deadline| Instant::now() > deadline) {
            let _ = state.child.lock().unwrap().kill();
        }
        drop(state);
        thread::sleep(Duration::from_millis(500));
    }
}

/// How a process ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Asserts exit status 0, and returns the output without its last line break.
    #[track_caller]
    pub fn success(&self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout.strip_suffix('\n').unwrap_or(&self.stdout).to_owned()
    }

    /// The same, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.success()).expect("the output is JSON")
    }

    /// Asserts exit status 1 and no output, and returns standard error.
    #[track_caller]
    pub fn failure(&self) -> String {
        self.refusal(1)
    }

    /// Asserts exit status 2 and no output, and returns standard error.
    #[track_caller]
    pub fn misuse(&self) -> String {
        self.refusal(2)
    }

    #[track_caller]
    fn refusal(&self, code: i32) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (Some(code), ""), "{}", self.stderr);
        self.stderr.clone()
    }
}

/// How many live processes have this text in their command line.
pub fn processes_mentioning(text: &str) -> usize {
    let entries = fs::read_dir("/proc").expect("this is Linux").flatten();
    let commands = entries.filter_map(|entry| fs::read(entry.path().join("cmdline")).ok());
    commands.filter(|command| String::from_utf8_lossy(command).contains(text)).count()
}
