//! The sandbox's hold on files and signals, through Landlock.
//!
//! The harness writes a set of rules for each program, and the program's process takes them on
//! just before its `exec`. What is the same for all programs is applied once, to the supervisor.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};
use rustix::process::{Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::syscall_filter;
use crate::process::Access;
use crate::units::GIB;

/// The first version that can keep a program from signalling others: Linux 6.12.
const REQUIRED: ABI = ABI::V6;
const MAX_FILE_BYTES: u64 = GIB;
/// The kernel refuses new threads and processes once there are this many more than at the start.
const MAX_NEW_TASKS: u64 = 2048;

const SYSTEM: [&str; 17] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/etc/ssl/openssl.cnf",
    "/sys/devices/system/cpu",
    "/dev/urandom",
    "/dev/zero",
];

/// What every sandboxed program may read: the system's programs and libraries.
pub fn system_folders() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        // Distributions keep part of each Java runtime in `/etc`.
        let java = crate::files::list(Path::new("/etc"));
        let java =
            java.into_iter().filter(|path| crate::files::file_name(path).starts_with("java"));
        let all = SYSTEM.iter().map(PathBuf::from).chain(java);
        let mut all: Vec<_> = all.filter_map(|path| path.canonicalize().ok()).collect();
        all.sort();
        all.dedup_by(|inner, outer| inner.starts_with(outer));
        all
    });
    &FOLDERS
}

fn empty_rules() -> Result<RulesetCreated> {
    let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let rules = rules.handle_access(AccessFs::from_all(REQUIRED))?;
    let rules = rules.handle_access(AccessNet::from_all(REQUIRED))?;
    Ok(rules.scope(Scope::from_all(REQUIRED))?.create()?)
}

/// Fails unless this kernel can enforce all of the sandbox.
pub fn check_sandbox() -> Result<()> {
    let advice = "--sandbox needs Linux 6.12 or later with Landlock and seccomp; nothing was run";
    empty_rules().context(advice)?;
    syscall_filter::check().context(advice)
}

/// A path that exists, opened, with those of `rights` that suit a file or a folder.
fn open(path: &Path, rights: BitFlags<AccessFs>) -> Option<(PathFd, BitFlags<AccessFs>)> {
    let file_rights = rights & AccessFs::from_file(REQUIRED);
    let rights = if path.is_dir() { rights } else { file_rights };
    PathFd::new(path).ok().filter(|_| !rights.is_empty()).map(|opened| (opened, rights))
}

/// The rules for a program that runs in `scratch`.
pub fn sandbox_rules(access: &Access, scratch: &Path) -> Result<OwnedFd> {
    static COMMON: LazyLock<Vec<(PathFd, BitFlags<AccessFs>)>> = LazyLock::new(|| {
        let read = |path: &PathBuf| open(path, AccessFs::from_read(REQUIRED));
        let null = open(Path::new("/dev/null"), AccessFs::from_all(REQUIRED));
        system_folders().iter().filter_map(read).chain(null).collect()
    });
    let write = AccessFs::from_all(REQUIRED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let own: Vec<_> = (access.read.iter().map(|path| open(path, AccessFs::from_read(REQUIRED))))
        .chain(access.list.iter().map(|path| open(path, AccessFs::ReadDir.into())))
        .chain(access.write.iter().map(|path| open(path, write)))
        .chain([open(scratch, write)])
        .flatten()
        .collect();
    let mut rules = empty_rules()?;
    for (path, rights) in COMMON.iter().chain(&own) {
        rules = rules.add_rule(PathBeneath::new(path, *rights))?;
    }
    Option::from(rules).context("the kernel made no sandbox rules")
}

/// Applies what all sandboxed programs inherit: no privileges, bounds, and the system call filter.
pub fn confine_supervisor() -> io::Result<()> {
    let load = std::fs::read_to_string("/proc/loadavg")?;
    let tasks = load.split([' ', '/']).nth(4).and_then(|tasks| tasks.parse::<u64>().ok());
    let tasks = tasks.ok_or(io::ErrorKind::InvalidData)? + MAX_NEW_TASKS;
    for (resource, bound) in [(Resource::Nproc, tasks), (Resource::Fsize, MAX_FILE_BYTES)] {
        let bound =
            Some(rustix::process::getrlimit(resource).maximum.map_or(bound, |old| old.min(bound)));
        rustix::process::setrlimit(resource, Rlimit { current: bound, maximum: bound })?;
    }
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    rustix::thread::set_no_new_privs(true)?;
    syscall_filter::apply().map_err(io::Error::other)
}

/// Puts the calling process under `rules`, and lets it read its own part of `/proc`, which
/// runtimes and sanitizers need. Only makes system calls. On failure, `errno` says why.
pub fn enter(rules: &OwnedFd) -> bool {
    /// `struct landlock_path_beneath_attr` of `linux/landlock.h`.
    #[repr(C, packed)]
    struct PathRule {
        allowed_access: u64,
        parent_fd: i32,
    }
    const RULE_PATH_BENEATH: libc::c_int = 1;
    // SAFETY: the path is a C string, and `rule` has the kernel's layout and outlives the call.
    unsafe {
        let rule = PathRule {
            allowed_access: (AccessFs::ReadFile | AccessFs::ReadDir).bits(),
            parent_fd: libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC),
        };
        let rules = rules.as_raw_fd();
        libc::syscall(libc::SYS_landlock_add_rule, rules, RULE_PATH_BENEATH, &raw const rule, 0)
            == 0
            && libc::syscall(libc::SYS_landlock_restrict_self, rules, 0) == 0
    }
}
