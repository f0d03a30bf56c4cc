//! The sandbox's hold on what Landlock does not cover, through seccomp: sockets, files' metadata,
//! other processes' settings, and kernel objects that outlive a program.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use seccompiler::SeccompCmpArgLen::Dword;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule, sock_filter,
};

// Newer than the `libc` crate's tables, and numbered alike on every architecture.
const SYS_FCHMODAT2: i64 = 452;
const SYS_SETXATTRAT: i64 = 463;
const SYS_REMOVEXATTRAT: i64 = 466;
const SYS_FILE_SETATTR: i64 = 469;
/// `FS_IOC_FSSETXATTR` of `linux/fs.h`.
const SET_FILE_ATTRIBUTES: u64 = 0x401c_5820;

#[rustfmt::skip]
const REFUSED: &[i64] = &[
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind, libc::SYS_listen,
    libc::SYS_io_uring_setup, libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd,
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev,
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_setpriority, libc::SYS_ioprio_set,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl,
    libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink,
    // Memory that belongs to no process would escape the memory limit.
    libc::SYS_memfd_create,
    libc::SYS_fallocate,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr, SYS_SETXATTRAT,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
];

/// Changes of mode, owner and times. Build tools make them as a matter of course and stop if they
/// fail, so these report success and do nothing.
#[rustfmt::skip]
const IGNORED: &[i64] = &[
    libc::SYS_fchmod, libc::SYS_fchmodat, SYS_FCHMODAT2, libc::SYS_fchown, libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")] libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")] libc::SYS_chown,
    #[cfg(target_arch = "x86_64")] libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")] libc::SYS_utime,
    #[cfg(target_arch = "x86_64")] libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")] libc::SYS_futimesat,
];

/// Calls whose first argument is a process, allowed only with 0, the caller.
const SELF_ONLY: [i64; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

fn always(calls: &[i64]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn failing_with(errno: i32, rules: Rules) -> Result<BpfProgram> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let on_match = SeccompAction::Errno(errno as u32);
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, on_match, architecture)?.try_into()?)
}

/// Refuses the x32 interface, which offers the same calls under numbers with bit 30 set.
fn without_x32() -> BpfProgram {
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1 << 30, 1),
        step(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0),
        step(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ALLOW, 0),
    ]
}

fn filters() -> Result<[BpfProgram; 4]> {
    let when = |argument, test, value| -> Result<SeccompRule> {
        Ok(SeccompRule::new(vec![SeccompCondition::new(argument, Dword, test, value)?])?)
    };
    let mut refused = always(REFUSED);
    for call in SELF_ONLY {
        refused.insert(call, vec![when(0, Ne, 0)?]);
    }
    // One of a pair of datagram sockets can send to any named socket.
    let of_type = |kind: i32| when(1, MaskedEq(0xf), kind as u64);
    refused
        .insert(libc::SYS_socketpair, vec![of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?]);
    let new_users = libc::CLONE_NEWUSER as u64;
    refused.insert(libc::SYS_clone, vec![when(0, MaskedEq(new_users), new_users)?]);
    let set_flags = when(1, Eq, libc::FS_IOC_SETFLAGS as _)?;
    refused.insert(libc::SYS_ioctl, vec![set_flags, when(1, Eq, SET_FILE_ATTRIBUTES)?]);
    Ok([
        failing_with(libc::EPERM, refused)?,
        failing_with(0, always(IGNORED))?,
        // Its flags are out of a filter's sight. C libraries fall back on `clone`.
        failing_with(libc::ENOSYS, always(&[libc::SYS_clone3]))?,
        without_x32(),
    ])
}

/// Fails unless the filters can be used on this kernel and architecture.
pub fn check() -> Result<()> {
    // SAFETY: this only reads a setting.
    ensure!(unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0, "the kernel has no seccomp");
    filters().map(drop)
}

/// Filters the calling process and all its future descendants.
pub fn apply() -> Result<()> {
    filters()?.iter().try_for_each(|filter| Ok(seccompiler::apply_filter(filter)?))
}
