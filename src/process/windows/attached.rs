//! Runs a program on the user's console, with no supervisor.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::job::Job;
use super::shutdown::{add_job, while_attached};
use super::spawn::{Console, Spawn, end_of};
use super::tree::Tree;
use super::wait::wait_until_ready;
use crate::process::command::Attached;
use crate::process::finished::{End, Usage};
use crate::{os, text};

/// Runs a program to its end. Meanwhile Ctrl-C is for the program, and leaves the harness alone.
pub fn run_attached(program: Attached) -> Result<(End, Usage)> {
    let name = text::command_line(&program.argv[..1]);
    while_attached(|| run(program)).with_context(|| format!("cannot start {name}"))
}

fn run(mut program: Attached) -> io::Result<(End, Usage)> {
    program.argv[0] = os::find_program(&program.argv[0]).ok_or(io::ErrorKind::NotFound)?.into();
    let null_device = File::options().read(true).write(true).open(os::NULL_DEVICE)?;
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    let input = program.stdin.as_ref().map_or(stdin.as_handle(), AsHandle::as_handle);
    let streams = [input, stdout.as_handle(), stderr.as_handle()];
    let job = Arc::new(Job::new()?);
    add_job(&job);
    let spawn = Spawn {
        argv: &program.argv,
        env: &program.env,
        folder: program.folder.as_deref(),
        streams: streams.map(|stream| or_null_device(stream, &null_device)),
        job: Some(&job),
        console: Console::Attached,
    };
    let leader = spawn.start()?;
    let tree = Tree::new(job, leader);
    wait_until_ready(&tree.leader)?;
    let usage = tree.final_usage();
    tree.job.release()?;
    Ok((end_of(&tree.leader)?, usage))
}

/// A harness that a window has started may lack a standard stream.
fn or_null_device<'a>(stream: BorrowedHandle<'a>, null_device: &'a File) -> BorrowedHandle<'a> {
    if stream.as_raw_handle().is_null() { null_device.as_handle() } else { stream }
}

/// Ends the harness with the code of an attached program, if that is too large for a byte.
pub fn pass_on_end(end: End) {
    if u8::try_from(end.windows_code()).is_err() {
        std::process::exit(end.windows_code() as i32);
    }
}
