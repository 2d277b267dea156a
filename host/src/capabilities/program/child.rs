//! An upstream's program that is running.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Program, Spawned};
use crate::capabilities::Tenant;
use crate::capabilities::log::{Log, Stream};
use crate::os::{ProcessGroup, Signal};

/// How long a program has to end after its input closes, and again after it is asked to.
pub const GRACE: Duration = Duration::from_millis(500);

/// Dropping this ends the program and all that it started.
pub struct Child {
    log: Arc<Log>,
    ended: watch::Receiver<Option<String>>,
    stop: DropGuard,
}

impl Child {
    /// `name` is what the binding calls it.
    pub fn spawn(
        program: &Program,
        tenant: &Arc<Tenant>,
        name: &str,
    ) -> Result<(Self, ChildStdout, ChildStdin), String> {
        let folder = tenant.database.as_ref().ok_or("it has no binding")?.folder.join("programs");
        let (mut command, quarters) = program.prepare(tenant, &folder.join(name), |_| None)?;
        let Spawned { group, process, stdin, stdout, stderr, quarters } =
            program.spawn(&mut command, quarters)?;
        let log = Arc::new(Log::new(tenant, format!("{}.{name}", tenant.profile.name)));
        let drained = tokio::spawn(drain(stderr, log.clone()));
        let stop = CancellationToken::new();
        let (report, ended) = watch::channel(None);
        let supervising = supervise(group, process, stop.clone());
        tokio::spawn(async move {
            let status = supervising.await;
            let _ = timeout(GRACE, drained).await;
            let how = status.map_or("was killed".into(), |status| format!("ended ({status})"));
            crate::task::blocking(|| drop(quarters)).await;
            report.send_replace(Some(how));
        });
        Ok((Self { log, ended, stop: stop.drop_guard() }, stdout, stdin))
    }

    pub fn has_ended(&self) -> bool {
        self.ended.borrow().is_some()
    }

    /// How the program ended, for one whose streams have closed.
    pub async fn ending(&self) -> Option<String> {
        timeout(GRACE, self.wait()).await.ok().flatten()
    }

    async fn wait(&self) -> Option<String> {
        self.ended.clone().wait_for(Option::is_some).await.ok()?.clone()
    }

    /// The last of its standard error.
    pub fn last_words(&self) -> String {
        self.log.tail()
    }

    pub async fn stop(&self) {
        self.stop.token().cancel();
        self.wait().await;
    }
}

/// A program that nobody reads from stops once the pipe is full.
async fn drain(mut stderr: ChildStderr, log: Arc<Log>) {
    let mut buffer = vec![0; 8192];
    while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
        log.write(Stream::Stderr, &buffer[..length]);
    }
    log.flush();
}

/// Waits for the program, and takes its whole group with it when it ends.
async fn supervise(
    group: ProcessGroup,
    mut process: tokio::process::Child,
    stop: CancellationToken,
) -> Option<ExitStatus> {
    if let Some(status) = stop.run_until_cancelled(process.wait()).await {
        return status.ok();
    }
    if let Ok(status) = timeout(GRACE, process.wait()).await {
        return status.ok();
    }
    group.signal(Signal::Terminate);
    timeout(GRACE, process.wait()).await.ok()?.ok()
}
