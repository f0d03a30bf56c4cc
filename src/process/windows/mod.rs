//! What is particular to Windows 10 and 11.
//!
//! Each program is born inside a *job object*, which takes in all its descendants, adds up their CPU
//! time, and kills them when its last handle is closed. Only the harness has that handle, so nothing
//! outlives the harness, and a supervisor can be a thread.
//!
//! | Files | Their job |
//! |---|---|
//! | `connection.rs`, `supervisor.rs`, `mailbox.rs` | The launcher's end of a supervisor, its thread, and the messages between them. |
//! | `spawn.rs`, `job.rs` | Start a process, and keep it in a job object. |
//! | `tree.rs`, `activity.rs` | Measure a job's processes, and tell whether any of them can run. |
//! | `wait.rs`, `server.rs`, `pipes.rs`, `named_pipe.rs` | Pipes that can be waited for. |
//! | `attached.rs`, `background.rs`, `stand_in.rs`, `scratch.rs`, `shutdown.rs` | As their namesakes in `unix/`. |
//!
//! CI runs this code under Wine, which keeps no account of a job's CPU time and does not tell the
//! states of threads. Those parts follow Microsoft's documentation.

mod activity;
mod attached;
mod background;
mod connection;
mod job;
mod mailbox;
mod named_pipe;
mod pipes;
pub mod scratch;
mod server;
mod shutdown;
mod spawn;
mod stand_in;
mod supervisor;
mod tree;
mod wait;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub use attached::{pass_on_end, run_attached};
pub use background::{enter_background, start_in_background};
pub use connection::{Connection, advice_on_start_failure};
pub use named_pipe::{Hold, NamedPipe};
pub use pipes::{InputPipe, OutputPipe, output_pipe, widen_pipe};
pub use shutdown::{
    clean_up_when_interrupted, defer_interruption, on_interruption, suspend, was_continued,
};
pub use stand_in::{StandIn, StandInListener, stand_in_if_asked};
pub use tree::has_lacked_cpu_time;
pub use wait::{Interest, wait};

/// Always false, since a supervisor is a thread.
pub fn supervise_if_asked() -> bool {
    false
}

/// There is no such cap, since a program's stack has the size that its executable asks for.
pub fn max_stack_bytes() -> u64 {
    u64::MAX
}

/// Always fails.
pub fn check_sandbox() -> Result<()> {
    bail!(
        "the sandbox needs Linux's Landlock and seccomp, which Windows does not have; nothing was \
         run. Use WSL for programs that you do not trust"
    )
}

/// No folders, as no program is sandboxed.
pub fn system_folders() -> &'static [PathBuf] {
    &[]
}
