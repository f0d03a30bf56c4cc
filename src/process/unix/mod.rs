//! What Linux and macOS share.
//!
//! Here a supervisor is a small second process of this executable, one for each launcher, that
//! lives for the whole run and takes requests over a socket. That solves three problems at once.
//!
//! - A child's peak memory starts at its parent's, so the parent has to be small.
//! - The supervisor adopts every orphan, so each descendant is measured and stopped.
//! - It stops them all when its socket closes, so even SIGKILL of the harness leaves none running.
//!
//! `connection.rs` is the harness's end of the socket, and `supervisor.rs` is the other end.
//!
//! # What a kernel's folder provides
//!
//! What differs between the two systems is in `linux/` and `macos/`. One of them becomes the module
//! `kernel`, which exports these items.
//!
//! | Item | Its job |
//! |---|---|
//! | `Spawner` | Prepare the supervisor's process, and start each program. |
//! | `Tree` | Find a program's descendants, to sample, probe or kill them. |
//! | `own_executable` | The path by which to start a supervisor. |
//! | `shed_memory` | Make the supervisor small again, where a child's peak memory starts at its parent's. |
//! | `WAIT_FLAGS`, `MAXRSS_UNIT_BYTES` | How to call `wait4`, and how to read its figure for memory. |
//! | `sandbox_rules` | An open file that describes one program's sandbox to the `Spawner`. |
//! | `check_sandbox`, `system_folders`, `widen_pipe` | As `process/mod.rs` describes. |

mod attached;
mod background;
mod connection;
mod input_pipe;
mod launch;
mod named_pipe;
mod poll;
mod reap;
pub mod scratch;
mod shutdown;
mod signals;
mod stand_in;
mod supervisor;
mod wire;

#[cfg_attr(target_os = "linux", path = "../linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "../macos/mod.rs")]
mod kernel;

pub use std::io::{PipeReader as OutputPipe, pipe as output_pipe};

pub use attached::{pass_on_end, run_attached};
pub use background::{enter_background, start_in_background};
pub use connection::{Connection, advice_on_start_failure};
pub use input_pipe::InputPipe;
pub use kernel::{check_sandbox, system_folders, widen_pipe};
pub use named_pipe::{Hold, NamedPipe};
pub use poll::{Interest, wait};
pub use shutdown::{
    clean_up_when_interrupted, defer_interruption, on_interruption, suspend, was_continued,
};
pub use stand_in::{StandIn, StandInListener, stand_in_if_asked};
pub use supervisor::{max_stack_bytes, supervise_if_asked};

/// Always false, since both kernels count CPU time.
pub fn has_lacked_cpu_time() -> bool {
    false
}
