//! Runs a program on the user's terminal.
//!
//! There is no supervisor here, since that would take the program out of the terminal's session. It
//! would then miss Ctrl-C and Ctrl-Z, and a debugger or an editor could not work.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::low_level::emulate_default_handler;

use super::reap::wait_for;
use super::shutdown::while_attached;
use super::supervisor::max_stack_bytes;
use crate::process::command::Attached;
use crate::process::finished::{End, Usage};
use crate::text;

/// Runs a program to its end. Meanwhile Ctrl-C is for the program, and leaves the harness alone.
pub fn run_attached(program: Attached) -> Result<(End, Usage)> {
    let name = text::command_line(&program.argv[..1]);
    let mut command = Command::new(&program.argv[0]);
    command.args(&program.argv[1..]).envs(program.env);
    if let Some(folder) = program.folder {
        command.current_dir(folder);
    }
    if let Some(stdin) = program.stdin {
        command.stdin(stdin);
    }
    if let Some(bytes) = program.stack_bytes {
        set_stack(&mut command, bytes.min(max_stack_bytes()));
    }
    let started = Instant::now();
    let (end, usage) =
        while_attached(&mut command, wait_for).with_context(|| format!("cannot start {name}"))?;
    Ok((end, Usage { wall: started.elapsed(), ..usage }))
}

/// This also makes `command` start by `fork`. Under `vfork`, its peak memory would start at the harness's.
fn set_stack(command: &mut Command, bytes: u64) {
    let limit = Rlimit { current: Some(bytes), ..getrlimit(Resource::Stack) };
    // SAFETY: the closure only makes a system call, which is allowed between `fork` and `exec`.
    unsafe { command.pre_exec(move || setrlimit(Resource::Stack, limit).map_err(io::Error::from)) };
}

/// Ends the harness as if by Ctrl-C, if that is how an attached program ended. A shell's loop stops
/// only then.
pub fn pass_on_end(end: End) {
    if end == End::Signalled(libc::SIGINT) {
        _ = emulate_default_handler(libc::SIGINT);
    }
}
