//! The `process` import.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tokio::time::timeout;

use super::grant::{Stray, folder_in};
use super::{Entry, Running};
use crate::capabilities::program::{Quarters, Spawned};
use crate::capabilities::{Boundary, Call, Exceeded, Tenant};
use crate::contract::process::{Channel, Chunk, Command, Host, SignalKind, Status};
use crate::contract::{Error, ErrorKind};
use crate::os::Signal;
use crate::{task, text};

const LARGEST_ARGUMENTS: usize = 1 << 20;
const LARGEST_LABEL: usize = 64 << 10;

pub struct Import {
    pub boundary: Arc<Boundary>,
    pub call: Arc<Call>,
}

/// Closes a process that was not to be kept.
struct Closer(Arc<Boundary>, String);

impl Drop for Closer {
    fn drop(&mut self) {
        drop(self.0.processes.remove(|it| it.running.id == self.1));
    }
}

fn invalid(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, reason)
}

/// What the guest chose comes after the confinement is worked out, and so cannot widen that.
fn spawn(boundary: &Boundary, command: &Command, cwd: Option<PathBuf>) -> Result<Spawned, String> {
    let tenant = &boundary.tenant;
    let program = tenant.grants.process.as_ref().and_then(|it| it.program(&command.program));
    let (program, database) = program.zip(tenant.database.as_ref()).ok_or("it is not granted")?;
    // A component from another source gets another home.
    let mut folder = database.homes().join(&text::digest(&database.source)[..16]);
    if boundary.owner.is_some() {
        let lodging = &mut *boundary.processes.lodging.lock();
        let opened = lodging.take().map_or_else(|| Quarters::open(&folder, &[]), Ok);
        folder = lodging
            .insert(opened.map_err(|it| format!("cannot make its private home: {it}"))?)
            .temp()
            .to_owned();
    }
    let (mut prepared, quarters) = program.prepare(tenant, &folder, |own| cwd.or(own))?;
    program.spawn(prepared.args(&command.args), quarters)
}

impl Import {
    fn find(&self, id: &str) -> Result<Arc<Running>, Error> {
        let absent = || {
            Error::new(ErrorKind::NotFound, format!("there is no process `{}`", text::clip(id, 64)))
        };
        self.boundary.processes.find(id).ok_or_else(absent)
    }

    /// `None` if the time ran out.
    async fn within<F: Future>(&self, wait_ms: u32, wait: F) -> Result<Option<F::Output>, Error> {
        match self.call.time_to_wait(Duration::from_millis(wait_ms.into())) {
            // A timer would round it up to a millisecond.
            _ if wait_ms == 0 => Ok(tokio::task::unconstrained(wait).now_or_never()),
            time => Ok(self.call.wait(timeout(time, wait)).await?.ok()),
        }
    }

    fn check_grant(&self, program: &str) -> Result<(), Error> {
        let Tenant { grants, .. } = &*self.call.tenant;
        if grants.keeps(grants, program) && self.call.tenant.still(|it| it.keeps(grants, program)) {
            return Ok(());
        }
        let (granted, program) =
            (grants.process.iter().flat_map(|it| it.names()), text::clip(program, 200));
        let fix = self.call.line_allowing("", "process.programs", granted, &program);
        Err(self.call.deny(format!("the program `{program}`"), "", fix).into())
    }

    fn folder(&self, typed: Option<&str>) -> Result<Option<PathBuf>, Error> {
        let roots = &self.call.tenant.grants.fs;
        let Some(typed) = typed else { return Ok(roots.first().map(|it| it.host.clone())) };
        let shown = || text::clip(typed, 200);
        folder_in(roots, typed.as_ref()).map(Some).map_err(|stray| match stray {
            Stray::NotAFolder => invalid(format!("`{}` is not a folder", shown())),
            Stray::Outside => {
                let (detail, fix) =
                    (format!(", `{}`", shown()), "to allow it, add that folder to `fs`");
                self.call.deny("a working folder outside its roots", detail, fix).into()
            }
        })
    }
}

impl Host for Import {
    async fn programs(&mut self) -> Vec<String> {
        self.call.tenant.grants.process.iter().flat_map(|it| it.names()).cloned().collect()
    }

    async fn start(&mut self, command: Command) -> Result<String, Error> {
        self.check_grant(&command.program)?;
        let size: usize = command.args.iter().map(|it| it.len() + 1).sum();
        if size > LARGEST_ARGUMENTS || command.args.iter().any(|it| it.contains('\0')) {
            return Err(invalid("the arguments are 1 MiB at most, and have no NUL character"));
        }
        if command.label.len() > LARGEST_LABEL {
            return Err(invalid("a label is 64 KiB at most"));
        }
        let (cwd, boundary, processes) =
            (self.folder(command.cwd.as_deref())?, self.boundary.clone(), &self.boundary.processes);
        let (limits, unavailable) =
            (self.call.tenant.limits, |reason| Error::new(ErrorKind::Unavailable, reason));
        let full = |_| {
            unavailable(
                Exceeded::count("processes", limits.processes, "open processes").to_string(),
            )
        };
        let place = processes.places.clone().try_acquire_owned().map_err(full)?;

        let (spawned, command) =
            task::blocking(move || (spawn(&boundary, &command, cwd), command)).await;
        let time = command.timeout_ms.map_or(Duration::MAX, Duration::from_millis);
        let running =
            Running::watch(spawned.map_err(unavailable)?, command.label, time, limits.output);
        let (id, stop, program) =
            (running.id.clone(), running.stop.clone().drop_guard(), command.program);
        processes.open.lock().push(Entry {
            running,
            program: program.clone(),
            _place: place,
            _stop: stop,
        });

        // Its binding or its grant may have ended meanwhile.
        if !command.keep || processes.places.is_closed() || self.check_grant(&program).is_err() {
            self.call.drop_at_the_end(Closer(self.boundary.clone(), id.clone()));
        }
        Ok(id)
    }

    async fn all(&mut self) -> Vec<Status> {
        self.boundary.processes.open.lock().iter().map(|it| it.running.status()).collect()
    }

    async fn write(&mut self, id: String, data: Vec<u8>, wait_ms: u32) -> Result<u32, Error> {
        let (running, mut taken) = (self.find(&id)?, 0);
        // A new pipe is not known to have room until the runtime has looked.
        let written = self.within(wait_ms.max(1), running.write(&data, &mut taken)).await?;
        match written {
            Some(None) if taken == 0 => Err(Error::new(ErrorKind::Failed, "its input is closed")),
            _ => Ok(taken as u32),
        }
    }

    async fn close_input(&mut self, id: String) -> Result<(), Error> {
        self.find(&id)?.close_input().await;
        Ok(())
    }

    async fn read(
        &mut self,
        id: String,
        channel: Channel,
        cursor: u64,
        most: u32,
        wait_ms: u32,
    ) -> Result<Chunk, Error> {
        let running = self.find(&id)?;
        self.within(wait_ms, running.until_past(channel, cursor)).await?;
        let past =
            |end| invalid(format!("the cursor {cursor} is past the end of the output, at {end}"));
        running.read(channel, cursor, most as usize).map_err(past)
    }

    async fn wait(&mut self, id: String, wait_ms: u32) -> Result<Status, Error> {
        let running = self.find(&id)?;
        self.within(wait_ms, running.until_it_ends()).await.map(|_| running.status())
    }

    async fn signal(&mut self, id: String, kind: SignalKind) -> Result<(), Error> {
        self.find(&id)?.signal(match kind {
            SignalKind::Interrupt => Signal::Interrupt,
            SignalKind::Terminate => Signal::Terminate,
            SignalKind::Kill => Signal::Kill,
        });
        Ok(())
    }

    async fn close(&mut self, id: String) -> Result<(), Error> {
        self.find(&id)?;
        self.boundary.processes.remove(|it| it.running.id == id).await;
        Ok(())
    }
}
