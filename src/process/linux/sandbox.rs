//! The sandbox's hold on files and signals, through Landlock.
//!
//! The harness writes a set of rules for each program, and the program's process takes them on
//! just before its `exec`. What is the same for all programs is applied once, to the supervisor.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::shared_memory::SharedMemory;
use super::{procfs, syscall_filter};
use crate::process::command::Access;
use crate::units::GIB;
use crate::{files, os};

/// The first version of Landlock that can keep a program from signalling others: Linux 6.12.
const REQUIRED_ABI: ABI = ABI::V6;
const MAX_FILE_BYTES: u64 = GIB;
/// The kernel refuses new threads and processes once there are this many more than at the start.
const MAX_NEW_THREADS: u64 = 2048;

/// What compilers and runtimes need to read, on the machines that have it.
const SYSTEM_PATHS: [&str; 18] = [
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
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

/// What every sandboxed program may read: the system's programs and libraries.
pub fn system_folders() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(find_system_folders);
    &FOLDERS
}

/// The real paths of the system's folders that exist here, without those that lie inside another.
fn find_system_folders() -> Vec<PathBuf> {
    // Distributions keep part of each Java runtime in `/etc`.
    let mut java_folders = files::list(Path::new("/etc"));
    java_folders.retain(|path| files::file_name(path).starts_with("java"));
    let candidates = SYSTEM_PATHS.iter().map(PathBuf::from).chain(java_folders);
    let mut folders: Vec<_> = candidates.filter_map(|path| os::real_path(&path).ok()).collect();
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}

/// Fails unless this kernel can enforce all of the sandbox.
pub fn check_sandbox() -> Result<()> {
    let advice = "--sandbox needs Linux 6.12 or later with Landlock and seccomp; nothing was run";
    rules_that_allow_nothing().context(advice)?;
    syscall_filter::check().context(advice)
}

/// A set of rules that forbids all that Landlock can forbid, until grants are added to it.
fn rules_that_allow_nothing() -> Result<RulesetCreated> {
    let rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(REQUIRED_ABI))?
        .handle_access(AccessNet::from_all(REQUIRED_ABI))?
        .scope(Scope::from_all(REQUIRED_ABI))?;
    Ok(rules.create()?)
}

/// Rights over a file, or over a folder and all that is below it.
struct Grant {
    path: PathFd,
    rights: BitFlags<AccessFs>,
}

impl Grant {
    /// Grants those of `rights` that suit what is at `path`. There is no grant if none of them
    /// does, or if nothing is there.
    fn open(path: &Path, mut rights: BitFlags<AccessFs>) -> Option<Self> {
        if !path.is_dir() {
            rights &= AccessFs::from_file(REQUIRED_ABI);
        }
        if rights.is_empty() {
            return None;
        }
        Some(Self { path: PathFd::new(path).ok()?, rights })
    }

    /// The grants of `rights` over each of `paths`.
    fn open_all(paths: &[PathBuf], rights: BitFlags<AccessFs>) -> impl Iterator<Item = Self> {
        paths.iter().filter_map(move |path| Self::open(path, rights))
    }
}

/// The rules for a program that has `access`, and may also write in `work_folder`.
pub fn sandbox_rules(access: &Access, work_folder: &Path) -> Result<OwnedFd> {
    static COMMON_GRANTS: LazyLock<Vec<Grant>> = LazyLock::new(common_grants);
    let program_grants = program_grants(access, work_folder);
    let mut rules = rules_that_allow_nothing()?;
    for grant in COMMON_GRANTS.iter().chain(&program_grants) {
        rules = rules.add_rule(PathBeneath::new(&grant.path, grant.rights))?;
    }
    Option::from(rules).context("the kernel made no sandbox rules")
}

/// The grants that every program gets.
fn common_grants() -> Vec<Grant> {
    let null_device = Grant::open(Path::new("/dev/null"), AccessFs::from_all(REQUIRED_ABI));
    Grant::open_all(system_folders(), AccessFs::from_read(REQUIRED_ABI))
        .chain(null_device)
        .collect()
}

/// The grants that are particular to one program.
fn program_grants(access: &Access, work_folder: &Path) -> Vec<Grant> {
    let make_devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    let write = AccessFs::from_all(REQUIRED_ABI) & !make_devices;
    let mut grants = Vec::new();
    grants.extend(Grant::open_all(&access.read, AccessFs::from_read(REQUIRED_ABI)));
    grants.extend(Grant::open_all(&access.list, AccessFs::ReadDir.into()));
    grants.extend(Grant::open_all(&access.write, write));
    grants.extend(Grant::open(work_folder, write));
    grants
}

/// Applies what all sandboxed programs inherit: limits, no privileges, and the system call filter.
pub fn confine_supervisor() -> io::Result<()> {
    lower_limit(Resource::Nproc, procfs::thread_count()? + MAX_NEW_THREADS)?;
    lower_limit(Resource::Fsize, MAX_FILE_BYTES)?;
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    set_no_new_privs(true)?;
    syscall_filter::apply().map_err(io::Error::other)
}

/// Fixes a limit at `wanted`, or at its present maximum if that is lower.
fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX));
    Ok(setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?)
}

/// `struct landlock_path_beneath_attr` of `linux/landlock.h`.
#[repr(C, packed)]
struct PathRule {
    allowed_access: u64,
    parent_fd: i32,
}

/// `LANDLOCK_RULE_PATH_BENEATH` of `linux/landlock.h`.
const RULE_PATH_BENEATH: libc::c_int = 1;

/// Adds to a program's `rules` that it may keep plain files in its `/dev/shm`, which it finds empty.
pub fn grant_shared_memory(rules: &OwnedFd, memory: &SharedMemory) -> io::Result<()> {
    memory.empty()?;
    let contents = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let rights = contents | AccessFs::MakeReg | AccessFs::RemoveFile;
    if add_rule(rules, memory.folder.as_raw_fd(), rights) {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// Puts the calling process under `rules`, and lets it read its own part of `/proc`, which runtimes
/// and sanitizers need. Returns false, with `errno` set, on failure.
///
/// It runs between `vfork` and `exec`, so it makes the system calls itself and allocates nothing.
pub fn enter(rules: &OwnedFd) -> bool {
    // SAFETY: the path is a C string, and the other calls take only numbers.
    unsafe {
        let own_part = libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
        add_rule(rules, own_part, AccessFs::ReadFile | AccessFs::ReadDir)
            && libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) == 0
    }
}

/// Adds `rights` over an open `folder` to `rules`. Returns false, with `errno` set, on failure.
fn add_rule(rules: &OwnedFd, folder: RawFd, rights: BitFlags<AccessFs>) -> bool {
    let rule = PathRule { allowed_access: rights.bits(), parent_fd: folder };
    let call = libc::SYS_landlock_add_rule;
    // SAFETY: `rule` has the kernel's layout and outlives the call.
    unsafe { libc::syscall(call, rules.as_raw_fd(), RULE_PATH_BENEATH, &raw const rule, 0) == 0 }
}
