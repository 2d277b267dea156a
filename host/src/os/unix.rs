//! Linux, and other Unix systems.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process_group};
#[cfg(feature = "cli")]
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use tokio::process::{Child, Command};

/// The host's variables that a child needs in order to run at all.
pub const BASE_VARIABLES: &[&str] =
    &["HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "TMPDIR", "TZ", "USER"];

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

/// Without set-user-id and the like.
pub fn copy_permissions(from: &File, to: &File) -> io::Result<()> {
    to.set_permissions(std::fs::Permissions::from_mode(from.metadata()?.mode() & 0o777))
}

/// Makes a link at `within` a folder, following no link that a child has left on the way.
pub fn link_beneath(folder: &Path, within: &Path, target: &Path) -> io::Result<()> {
    let name = within.file_name().ok_or(io::ErrorKind::InvalidInput)?;
    let mut folder = OwnedFd::from(File::open(folder)?);
    for part in within.parent().into_iter().flatten() {
        if part == ".." {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let _ = rustix::fs::mkdirat(&folder, part, Mode::RWXU);
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        folder = rustix::fs::openat(&folder, part, flags, Mode::empty())?;
    }
    Ok(rustix::fs::symlinkat(target, folder, name)?)
}

/// Lets the host hold all that its guests' own limits allow them to open.
#[cfg(feature = "cli")]
pub fn allow_many_files() {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.current.max(Some(limit.maximum.unwrap_or(u64::MAX).min(1 << 16)));
    let _ = setrlimit(Resource::Nofile, limit);
}

/// Bounds this process, and on Linux ends it with whoever started it.
#[cfg(feature = "cli")]
pub fn limit_this_process(memory: u64, processor_seconds: u64) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
    for (resource, most) in
        [(Resource::Data, memory), (Resource::Cpu, processor_seconds), (Resource::Core, 0)]
    {
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

/// This program, even after an upgrade has replaced its file.
#[cfg(feature = "cli")]
pub fn this_program() -> io::Result<std::path::PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Text that differs once the file has changed, or `None` while a change could go unseen.
pub fn file_stamp(file: &Metadata) -> Option<String> {
    // Timestamps are coarse, so a file changed just now can change again under the same one.
    let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(file.ctime().try_into().ok()?);
    (changed.elapsed().ok()? > Duration::from_secs(3)).then(|| file_mark(file))
}

/// Text that differs once the file has changed, bar two changes within a few milliseconds.
pub fn file_mark(file: &Metadata) -> String {
    let (device, inode, size) = (file.dev(), file.ino(), file.size());
    format!("{device}:{inode}:{size}:{}.{}", file.ctime(), file.ctime_nsec())
}

/// Makes the calling thread give way to the ones that answer clients.
pub fn lower_thread_priority() {
    // Elsewhere the priority belongs to the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}

/// A child and all that it starts, which end when this is dropped or the host dies.
///
/// A killed host runs no code, so a shell leads the group and waits for the host's end of a pipe
/// to close.
pub struct ProcessGroup {
    leader: Pid,
    // Unreaped until the group is gone, so that its id cannot pass to another process.
    _watcher: Child,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let watcher = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -TERM 0; sleep 1; kill -KILL 0"])
            .env_clear()
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let leader = watcher.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let group = Self { leader: leader.ok_or(io::ErrorKind::NotFound)?, _watcher: watcher };
        let child = command.process_group(group.leader.as_raw_pid()).spawn()?;
        Ok((group, child))
    }

    /// Signals every process in the group.
    pub fn signal(&self, signal: super::Signal) {
        let signal = match signal {
            super::Signal::Interrupt => Signal::INT,
            super::Signal::Terminate => Signal::TERM,
            super::Signal::Kill => Signal::KILL,
        };
        let _ = kill_process_group(self.leader, signal);
    }
}

pub fn ending_signal(status: std::process::ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
    }
}

/// Starts listening for SIGINT and SIGTERM; the future ends at the first.
#[cfg(feature = "cli")]
pub fn interrupted() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
