//! Starts a program through the standard library.

use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::process::system::launch::{STREAM_COUNT, Spawn};
use crate::process::system::signals;

/// Starts programs for a supervisor.
pub struct Spawner;

impl Spawner {
    /// Prepares this process to start programs. It fails if a sandbox is asked for.
    pub fn new(sandboxed: bool) -> io::Result<Self> {
        if sandboxed {
            return Err(io::ErrorKind::Unsupported.into());
        }
        close_inherited_files()?;
        Ok(Self)
    }

    /// Starts a program as the leader of a new process group, and returns its id.
    pub fn spawn(&mut self, spawn: &Spawn) -> io::Result<i32> {
        let mut command = command_for(spawn)?;
        let hard_stack_limit = getrlimit(Resource::Stack).maximum;
        let stack_limit = Rlimit { current: Some(spawn.stack_bytes), maximum: hard_stack_limit };
        let file_bytes = spawn.launch.file_bytes;
        // SAFETY: `prepare_child` only makes system calls.
        unsafe { command.pre_exec(move || prepare_child(stack_limit, file_bytes)) };
        Ok(command.spawn()?.id() as i32)
    }
}

/// Closes the files that the supervisor has inherited, so that no program gets them.
///
/// macOS marks a new pipe or socket as private only in a second step. A supervisor that starts between
/// the two steps inherits another worker's pipe, and would keep that from ever reaching its end.
fn close_inherited_files() -> io::Result<()> {
    // The listing has a descriptor of its own, so it is finished before any is closed.
    let listing: Vec<_> =
        fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.file_name()).collect();
    for name in listing {
        if let Ok(descriptor) = name.to_string_lossy().parse::<i32>()
            && descriptor >= STREAM_COUNT as i32
        {
            // SAFETY: the supervisor has nothing open yet, so nothing here owns the descriptor.
            unsafe { libc::close(descriptor) };
        }
    }
    Ok(())
}

/// A command with the program's arguments, folder, environment and standard streams.
fn command_for(spawn: &Spawn) -> io::Result<Command> {
    let [stdin, stdout, stderr, ..] = spawn.files else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let launch = spawn.launch;
    let mut command = Command::new(os_str(&launch.argv[0]));
    command.args(launch.argv[1..].iter().map(os_str));
    command.current_dir(os_str(&launch.folder)).process_group(0).env_clear();
    for entry in spawn.environment {
        let mut parts = entry.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
        let name = parts.next().unwrap_or_default();
        let value = parts.next().unwrap_or_default();
        command.env(name, value);
    }
    command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    Ok(command)
}

fn os_str(text: &CString) -> &OsStr {
    OsStr::from_bytes(text.as_bytes())
}

/// Sets the child's limits and signal mask. It runs between `fork` and `exec`, so it must not
/// allocate.
fn prepare_child(stack_limit: Rlimit, file_bytes: Option<u64>) -> io::Result<()> {
    if file_bytes.is_some() {
        // This fails only where a lower limit is in force already.
        _ = setrlimit(Resource::Fsize, Rlimit { current: file_bytes, maximum: file_bytes });
    }
    signals::unblock_all();
    Ok(setrlimit(Resource::Stack, stack_limit)?)
}
