//! Makes the kernel look like one that cannot confine.

use std::ffi::{c_int, c_ulong};

const PR_SET_SECCOMP: c_int = 22;
const PR_SET_NO_NEW_PRIVS: c_int = 38;
const SECCOMP_MODE_FILTER: c_ulong = 2;
/// The same on every architecture.
const LANDLOCK_CREATE_RULESET: u32 = 444;
const FAIL_WITH_ENOSYS: u32 = 0x0005_0000 | 38;
const ALLOW: u32 = 0x7fff_0000;

/// `sock_filter`: an operation, how far to jump if true and if false, and an operand.
#[repr(C)]
struct Instruction(u16, u8, u8, u32);

/// `sock_fprog`.
#[repr(C)]
struct Filter(u16, *const Instruction);

unsafe extern "C" {
    fn prctl(option: c_int, ...) -> c_int;
}

/// Runs this on a thread of its own, for whose children Landlock does not exist.
pub fn without_landlock<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let filtered = || {
        let (load, jump_if_equal, end) = (0x20, 0x15, 0x06);
        let program = [
            Instruction(load, 0, 0, 0),
            Instruction(jump_if_equal, 0, 1, LANDLOCK_CREATE_RULESET),
            Instruction(end, 0, 0, FAIL_WITH_ENOSYS),
            Instruction(end, 0, 0, ALLOW),
        ];
        let filter = Filter(program.len() as u16, program.as_ptr());
        let (on, unused): (c_ulong, c_ulong) = (1, 0);
        // SAFETY: the kernel copies the filter, which outlives the call.
        let is_filtered = unsafe {
            prctl(PR_SET_NO_NEW_PRIVS, on, unused, unused, unused) == 0
                && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &raw const filter) == 0
        };
        assert!(is_filtered, "cannot filter system calls: {}", std::io::Error::last_os_error());
        work()
    };
    std::thread::scope(|scope| scope.spawn(filtered).join().expect("the work does not panic"))
}
