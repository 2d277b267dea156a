//! The system calls that would take a confined child past Landlock.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

/// Each call with the cases in which it matches. No cases means always.
type Rules = Vec<(c_long, Vec<SeccompRule>)>;

const REFUSED: &[c_long] = &[
    // Its operations, sockets among them, are not seen by seccomp.
    SYS_io_uring_setup,
    // Other processes.
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_pidfd_getfd,
    SYS_kcmp,
    SYS_perf_event_open,
    // What the user's processes share without files.
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    // The kernel itself.
    SYS_bpf,
    SYS_userfaultfd,
    SYS_unshare,
    SYS_setns,
    SYS_syslog,
    SYS_open_by_handle_at,
    SYS_fanotify_init,
];

/// These take a process first, and 0 is the caller.
const ONLY_OF_ITSELF: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setattr,
    SYS_sched_setparam,
    SYS_sched_setscheduler,
];
const IOPRIO_WHO_PROCESS: c_int = 1;

pub fn filters(network: bool) -> Result<[BpfProgram; 2], String> {
    let build = || {
        // These seem to succeed, so that a launcher carries on and its children stay in the
        // group that the host ends.
        let ignored = vec![(SYS_setsid, vec![]), (SYS_setpgid, vec![])];
        Ok([compile(refused(network)?, EACCES)?, compile(ignored, 0)?])
    };
    build().map_err(|error: BackendError| error.to_string())
}

fn when(conditions: &[(u8, SeccompCmpOp, c_int)]) -> Result<SeccompRule, BackendError> {
    let condition = |(index, test, value): &(u8, SeccompCmpOp, c_int)| {
        SeccompCondition::new(*index, SeccompCmpArgLen::Dword, test.clone(), *value as u64)
    };
    SeccompRule::new(conditions.iter().map(condition).collect::<Result<_, _>>()?)
}

fn refused(network: bool) -> Result<Rules, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let of_kind = |kind| (1, MaskedEq(0xf), kind);
    let sockets = match network {
        false => vec![],
        true => vec![
            when(&[(0, Ne, AF_INET), (0, Ne, AF_INET6), (0, Ne, AF_NETLINK)])?,
            // Name lookup asks the kernel which addresses this machine has.
            when(&[(0, Eq, AF_NETLINK), (2, Ne, NETLINK_ROUTE)])?,
        ],
    };
    let conditional = [
        (SYS_socket, sockets),
        // Runtimes use pairs as pipes, but a datagram socket can be pointed at any other.
        (
            SYS_socketpair,
            vec![
                when(&[(0, Ne, AF_UNIX)])?,
                when(&[of_kind(SOCK_DGRAM)])?,
                when(&[of_kind(SOCK_RAW)])?,
            ],
        ),
        (SYS_ioprio_set, vec![when(&[(0, Ne, IOPRIO_WHO_PROCESS)])?, when(&[(1, Ne, 0)])?]),
        (SYS_setpriority, vec![when(&[(0, Ne, PRIO_PROCESS as c_int)])?, when(&[(1, Ne, 0)])?]),
    ];
    let of_another = when(&[(0, Ne, 0)])?;
    let of_others = ONLY_OF_ITSELF.iter().map(|call| (*call, vec![of_another.clone()]));
    Ok(REFUSED.iter().map(|call| (*call, vec![])).chain(conditional).chain(of_others).collect())
}

fn compile(rules: Rules, error: c_int) -> Result<BpfProgram, BackendError> {
    let mut rules = BTreeMap::from_iter(rules.into_iter().map(|(call, cases)| (call as _, cases)));
    // x86-64 has a second numbering of its calls, under the same architecture.
    if cfg!(target_arch = "x86_64") {
        rules.extend(
            rules.clone().into_iter().map(|(call, cases): (i64, _)| (call | 0x4000_0000, cases)),
        );
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(error as u32),
        architecture,
    )?
    .try_into()
}
