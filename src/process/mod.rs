//! Runs a program under limits, and says how it ended and what it used.
//!
//! A caller describes a program as a [`Command`] and gives it to a [`Launcher`], which returns a
//! [`Finished`]. [`converse`] runs a solution and an interactor against each other,
//! [`run_tested`] runs a tester that starts the solution itself, and [`run_managed`] runs a manager
//! with several processes of a solution.
//!
//! Each launcher has a *supervisor*, which starts its programs, measures them, and stops them at
//! their limits. The harness itself counts output and wall-clock time, and orders the stop for
//! those. The files beside this one are the same on every system, and reach the supervisor only
//! through the module `system`.
//!
//! # What a system's folder provides
//!
//! To add a system, write a folder whose `mod.rs` exports the items below, and name that folder in
//! a `cfg_attr` line on `mod system`. `unix/` and `windows/` are the two examples.
//!
//! | Item | Its job |
//! |---|---|
//! | `Connection` | A launcher's hold on its supervisor: starts a program, sends each `Order`, and receives each `Reply`. |
//! | `Interest`, `wait` | Sleep until a reply has come or a pipe is ready, for a limited time. |
//! | `InputPipe` | A program's standard input, which the harness writes to without ever blocking. |
//! | `OutputPipe`, `output_pipe`, `widen_pipe` | A pipe that a program writes to, which can be waited for, and perhaps be made to hold more. |
//! | `NamedPipe`, `Hold` | A pipe with a path, which the harness holds open for a manager and a solution. |
//! | `advice_on_start_failure` | A next step for the user, from the system's error code. |
//! | `scratch` | Make, empty and remove private temporary folders. |
//! | `supervise_if_asked` | The entry point of a supervisor that is a process of its own. Otherwise it returns false. |
//! | `StandInListener`, `StandIn`, `stand_in_if_asked` | Give a tester a command that hands its pipes to the harness, in place of the solution. |
//! | `clean_up_when_interrupted` | Make Ctrl-C end all programs and remove all drafts before it ends the harness. |
//! | `defer_interruption`, `on_interruption` | Hold such an end off for a moment; put the terminal in order at it. |
//! | `suspend`, `was_continued` | Stop the harness as Ctrl-Z would; tell that it has been stopped. |
//! | `run_attached`, `pass_on_end` | Run a program on the user's terminal, with no supervisor. |
//! | `start_in_background`, `enter_background` | Start a second judge that outlives this one, and yields to all other programs. |
//! | `has_lacked_cpu_time` | Whether wall-clock time has had to stand for CPU time. |
//! | `max_stack_bytes` | The largest stack that a program can be given. |
//! | `check_sandbox`, `system_folders` | Whether programs can be sandboxed, and what all of them may then read. |
//!
//! The supervisor has to keep three promises.
//!
//! - Limits and usage cover all of a program's descendants. `meter.rs` does the accounting.
//! - When it replies that a program has ended, no descendant is left running.
//! - No program outlives the harness, however the harness ends.

mod backlog;
mod command;
mod conversation;
mod exception;
mod farewell;
mod finished;
mod launcher;
mod managed;
mod messages;
mod meter;
mod running;
mod side;
mod spool;
mod tested;
mod transcript;
mod wall_clock;

#[cfg_attr(any(target_os = "linux", target_os = "macos"), path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("judge runs on Linux, macOS and Windows");

pub use command::{Access, Attached, Cancel, Command, Limits};
pub use conversation::{Conversation, converse};
pub use finished::{End, Finished, Stop, Usage};
pub use launcher::Launcher;
pub use managed::{ManagedRun, ManagerLaunch, run_managed};
pub use spool::Spool;
pub use system::{
    check_sandbox, clean_up_when_interrupted, enter_background, has_lacked_cpu_time,
    max_stack_bytes, on_interruption, pass_on_end, run_attached, stand_in_if_asked,
    start_in_background, supervise_if_asked, suspend, system_folders, was_continued,
};
pub use tested::{TestedRun, TestedSolution, Tester, run_tested};
pub use transcript::{Speaker, Transcript};
