//! The fake of `process`. A program is a function, which has run by the time it is started.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::SystemTime;

use super::{FakeHost, WitError, denied, state};
use crate::wit::paddock::service::process::{Channel, Chunk, Command, Ending, SignalKind, Status};
use crate::{Error, timers};

/// What a fake program does.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// What it writes to standard output.
    pub stdout: Vec<u8>,
    /// What it writes to standard error.
    pub stderr: Vec<u8>,
    /// Its exit code. With `None` it runs until it is signalled.
    pub code: Option<i32>,
}

impl Run {
    /// One that prints this and succeeds.
    pub fn printing(stdout: impl Into<Vec<u8>>) -> Self {
        Self { stdout: stdout.into(), code: Some(0), ..Self::default() }
    }
}

type Program = Rc<dyn Fn(&[String]) -> Run>;

struct Process {
    status: Status,
    run: Run,
    input: Vec<u8>,
    takes_input: bool,
}

#[derive(Default)]
struct State {
    programs: BTreeMap<String, Program>,
    open: Vec<Process>,
    started: usize,
}

impl FakeHost {
    /// Grants a program, which is answered from its arguments.
    pub fn program(self, name: &str, run: impl Fn(&[String]) -> Run + 'static) -> Self {
        state::with(|fake: &mut State| fake.programs.insert(name.into(), Rc::new(run)));
        self
    }

    /// What the service has written to a process that is open.
    pub fn input_of(self, id: &str) -> Vec<u8> {
        with(id, |it| it.input.clone()).unwrap_or_default()
    }
}

fn with<T>(id: &str, access: impl FnOnce(&mut Process) -> T) -> Result<T, WitError> {
    state::with(|fake: &mut State| fake.open.iter_mut().find(|it| it.status.id == id).map(access))
        .ok_or_else(|| Error::not_found(format!("there is no process `{id}`")).into_wit())
}

pub fn programs() -> Vec<String> {
    state::with(|fake: &mut State| fake.programs.keys().cloned().collect())
}

pub fn start(command: &Command) -> Result<String, WitError> {
    let program = state::with(|fake: &mut State| fake.programs.get(&command.program).cloned());
    let program =
        program.ok_or_else(|| denied(&format!("program `{}`", command.program), "program"))?;
    let run = program(&command.args);
    state::with(|fake: &mut State| {
        fake.started += 1;
        let status = Status {
            id: format!("p{}", fake.started),
            label: command.label.clone(),
            started: timers::milliseconds(SystemTime::now()),
            ending: run.code.map(Ending::Exited),
            stdout_bytes: run.stdout.len() as u64,
            stderr_bytes: run.stderr.len() as u64,
            extra: None,
        };
        let id = status.id.clone();
        fake.open.push(Process { status, run, input: Vec::new(), takes_input: true });
        Ok(id)
    })
}

pub fn all() -> Vec<Status> {
    state::with(|fake: &mut State| fake.open.iter().map(|it| it.status.clone()).collect())
}

pub fn write(id: &str, data: &[u8], _wait_ms: u32) -> Result<u32, WitError> {
    with(id, |it| it.takes_input.then(|| it.input.extend(data)))?
        .map(|()| data.len() as u32)
        .ok_or_else(|| Error::failed("its input is closed").into_wit())
}

pub fn close_input(id: &str) -> Result<(), WitError> {
    with(id, |it| it.takes_input = false)
}

pub fn read(
    id: &str,
    channel: Channel,
    cursor: u64,
    most: u32,
    _wait_ms: u32,
) -> Result<Chunk, WitError> {
    let chunk = with(id, |Process { run, status, .. }| {
        let all = if channel == Channel::Stdout { &run.stdout } else { &run.stderr };
        let rest = all.get(usize::try_from(cursor).ok()?..)?;
        let data = rest[..rest.len().min(most as usize)].to_vec();
        Some(Chunk {
            start: cursor,
            last: status.ending.is_some() && data.len() == rest.len(),
            data,
        })
    });
    chunk?.ok_or_else(|| Error::invalid("the cursor is past the end of the output").into_wit())
}

pub fn wait(id: &str, _wait_ms: u32) -> Result<Status, WitError> {
    with(id, |it| it.status.clone())
}

pub fn signal(id: &str, kind: SignalKind) -> Result<(), WitError> {
    let number = match kind {
        SignalKind::Interrupt => 2,
        SignalKind::Terminate => 15,
        SignalKind::Kill => 9,
    };
    with(id, |it| _ = it.status.ending.get_or_insert(Ending::Signalled(number)))
}

pub fn close(id: &str) -> Result<(), WitError> {
    with(id, |_| ())
        .map(|()| state::with(|fake: &mut State| fake.open.retain(|it| it.status.id != id)))
}
