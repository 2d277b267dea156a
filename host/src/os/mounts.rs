//! Gives a confined child a view of the filesystem that is read-only outside its writable roots.
//!
//! Landlock does not guard a file's mode, owner or times. This does, where the system lets a user
//! have a mount namespace.

use std::ffi::{CStr, CString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};
use rustix::process::{getegid, geteuid};

/// Made before the fork, since a child may not allocate.
pub struct View {
    /// Each with room for the descriptor of a copy of its mounts.
    writable: Vec<(CString, libc::c_long)>,
    cwd: CString,
    /// Maps the user and group to themselves. Root needs no user namespace.
    identity: Option<[(&'static CStr, String); 3]>,
}

/// Some systems allow the namespace and then nothing in it, so it is tried, once.
#[expect(unsafe_code, reason = "it is tried in a child, between fork and exec")]
pub static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
    let Ok(mut view) = View::new([], Path::new("/")) else { return false };
    let mut trial = std::process::Command::new("/bin/sh");
    // SAFETY: `enter` only makes system calls.
    unsafe { trial.pre_exec(move || view.enter()) };
    trial.args(["-c", ":"]).env_clear().output().is_ok_and(|it| it.status.success())
});

impl View {
    pub fn new<'a>(writable: impl IntoIterator<Item = &'a Path>, cwd: &Path) -> io::Result<Self> {
        let prepare = |path: &Path| {
            io::Result::Ok(CString::new(path.canonicalize()?.as_os_str().as_bytes())?)
        };
        let (user, group) = (geteuid().as_raw(), getegid().as_raw());
        Ok(Self {
            writable: writable
                .into_iter()
                .map(|it| Ok((prepare(it)?, -1)))
                .collect::<io::Result<_>>()?,
            cwd: prepare(cwd)?,
            identity: (user != 0).then(|| {
                [
                    (c"/proc/self/setgroups", "deny".into()),
                    (c"/proc/self/uid_map", format!("{user} {user} 1")),
                    (c"/proc/self/gid_map", format!("{group} {group} 1")),
                ]
            }),
        })
    }

    /// For a child that has one thread, and gives up its capabilities afterwards.
    #[expect(unsafe_code, reason = "these system calls have no safe wrappers")]
    pub fn enter(&mut self) -> io::Result<()> {
        let check = |status: libc::c_long| {
            if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        let change_all = |attr_set, propagation| {
            let change = libc::mount_attr { attr_set, attr_clr: 0, propagation, userns_fd: 0 };
            let (path, flags, size) = (c"/".as_ptr(), libc::AT_RECURSIVE, size_of_val(&change));
            // SAFETY: both pointers are to values that outlive the call, and the size is right.
            check(unsafe {
                libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path, flags, &change, size)
            })
        };

        let user = if self.identity.is_some() { libc::CLONE_NEWUSER } else { 0 };
        // SAFETY: it takes no pointer, and leaves the table of descriptors alone.
        check(unsafe { libc::unshare(libc::CLONE_NEWNS | user) }.into())?;
        for (path, text) in self.identity.iter().flatten() {
            let file = rustix::fs::open(*path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
            std::fs::File::from(file).write_all(text.as_bytes())?;
        }

        // The writable roots are copied as they are, and put back over the read-only whole.
        change_all(0, libc::MS_PRIVATE as _)?;
        for (path, copy) in &mut self.writable {
            let flags = libc::OPEN_TREE_CLONE | libc::OPEN_TREE_CLOEXEC | libc::AT_RECURSIVE as u32;
            // SAFETY: the path outlives the call.
            *copy =
                unsafe { libc::syscall(libc::SYS_open_tree, libc::AT_FDCWD, path.as_ptr(), flags) };
            check(*copy)?;
        }
        change_all(libc::MOUNT_ATTR_RDONLY, 0)?;
        for (path, copy) in &self.writable {
            let (to, flags) = (path.as_ptr(), libc::MOVE_MOUNT_F_EMPTY_PATH);
            // SAFETY: both paths outlive the call.
            check(unsafe {
                libc::syscall(libc::SYS_move_mount, *copy, c"".as_ptr(), libc::AT_FDCWD, to, flags)
            })?;
        }
        // The old working folder is beneath the new mounts.
        Ok(rustix::process::chdir(self.cwd.as_c_str())?)
    }
}
