//! Confines a child with Landlock, for files and signals, and seccomp, for sockets and the rest.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use rustix::thread::{CapabilitySet, CapabilitySets};
use tokio::process::Command;

use super::mounts::{self, View};
use super::{Confinement, syscalls};

/// The first that keeps a child from signalling the user's other processes: Linux 6.12.
const NEEDED: ABI = ABI::V6;

/// What programs read in order to run. Not all of `/etc`, which holds keys that root could read,
/// nor all of `/proc`, which shows other processes' arguments.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr /nix/store /dev/random /dev/urandom \
    /etc/alternatives /etc/ca-certificates /etc/crypto-policies /etc/debian_version /etc/fonts \
    /etc/gai.conf /etc/gitconfig /etc/group /etc/host.conf /etc/hosts /etc/ld.so.cache \
    /etc/ld.so.conf /etc/ld.so.conf.d /etc/locale.alias /etc/localtime /etc/lsb-release \
    /etc/mime.types /etc/nsswitch.conf /etc/os-release /etc/passwd /etc/pki/ca-trust \
    /etc/pki/tls/certs /etc/pki/tls/openssl.cnf /etc/protocols /etc/resolv.conf /etc/services \
    /etc/ssl/cert.pem /etc/ssl/certs /etc/ssl/openssl.cnf /etc/timezone /proc/cpuinfo \
    /proc/filesystems /proc/loadavg /proc/meminfo /proc/stat /proc/sys/vm/overcommit_memory \
    /proc/uptime /proc/version /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";

fn ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .scope(Scope::from_all(NEEDED))?
        .create()
}

/// A path that does not exist has nothing to allow.
fn allow(
    rules: RulesetCreated,
    path: &Path,
    access: BitFlags<AccessFs>,
) -> Result<RulesetCreated, RulesetError> {
    let Ok(handle) = PathFd::new(path) else { return Ok(rules) };
    let access = if path.is_dir() { access } else { access & AccessFs::from_file(NEEDED) };
    rules.add_rule(PathBeneath::new(handle, access))
}

impl Confinement {
    /// The error says what this system lacks.
    pub fn check() -> Result<(), String> {
        ruleset().map_err(|_| "that needs Linux 6.12 or later, with Landlock enabled")?;
        syscalls::filters(false).map(drop)
    }

    /// Whether a child is also kept from changing the modes and times of files outside its roots.
    pub fn guards_metadata() -> bool {
        *mounts::IS_AVAILABLE
    }

    pub fn system_paths() -> impl Iterator<Item = PathBuf> {
        // Runtimes keep settings under names that have their version.
        let entries = std::fs::read_dir("/etc").into_iter().flatten().flatten();
        let runtimes = entries.filter(|entry| {
            ["python3", "java-"]
                .iter()
                .any(|it| entry.file_name().to_string_lossy().starts_with(it))
        });
        SYSTEM.split_whitespace().map(PathBuf::from).chain(runtimes.map(|entry| entry.path()))
    }

    fn rules(&self) -> Result<RulesetCreated, RulesetError> {
        let own = AccessFs::from_all(NEEDED)
            & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev);
        // Whoever else opens a named pipe in a root would wait for ever.
        let write = own & !AccessFs::MakeFifo;
        let sinks = ["/dev/null", "/dev/zero", "/dev/full"].map(PathBuf::from);
        let groups = [
            (&self.read[..], AccessFs::from_read(NEEDED)),
            (&self.list, AccessFs::ReadDir.into()),
            (&self.write, write),
            (&sinks, write),
            (&self.own, own),
        ];
        let mut paths =
            groups.into_iter().flat_map(|(paths, access)| paths.iter().map(move |it| (it, access)));
        paths.try_fold(ruleset()?, |rules, (path, access)| allow(rules, path, access))
    }

    /// Makes the command confine itself before it runs its program, or fail to start.
    #[expect(unsafe_code, reason = "the child can only confine itself, between fork and exec")]
    pub fn apply(&self, command: &mut Command) -> Result<(), String> {
        Self::check()?;
        let mut rules = Some(self.rules().map_err(|error| error.to_string())?);
        let filters = syscalls::filters(self.network)?;
        let writable = self.write.iter().chain(&self.own).map(PathBuf::as_path);
        let cwd = command.as_std().get_current_dir().unwrap_or(Path::new("."));
        let view = Self::guards_metadata().then(|| View::new(writable, cwd)).transpose();
        let mut view = view.map_err(|error| error.to_string())?;
        let confine = move || {
            view.as_mut().map_or(Ok(()), View::enter)?;
            // Descriptors that the host inherited may be the user's sockets or files.
            // SAFETY: it takes no pointer, and only marks descriptors to be closed by exec.
            if unsafe {
                libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
            } != 0
            {
                return Err(io::Error::last_os_error());
            }
            // Root keeps only the right to ignore file modes, within what Landlock allows.
            let kept = match rustix::process::geteuid().is_root() {
                true => rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE,
                false => CapabilitySet::empty(),
            };
            let inheritable = CapabilitySet::empty();
            rustix::thread::set_capabilities(
                None,
                CapabilitySets { effective: kept, permitted: kept, inheritable },
            )?;

            let own_entry = Path::new("/proc/self");
            let rules = rules.take().ok_or(io::ErrorKind::PermissionDenied)?;
            let status = allow(rules, own_entry, AccessFs::from_read(NEEDED))
                .and_then(|it| it.restrict_self());
            let is_confined = status.is_ok_and(|it| it.ruleset == RulesetStatus::FullyEnforced)
                && filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
            if is_confined { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
        };
        // SAFETY: the closure only makes system calls, on what was prepared above. It takes no
        // lock, and allocates only on its way to failing.
        unsafe { command.pre_exec(confine) };
        Ok(())
    }
}
