//! What a caller asks for: a program, its limits, and the files that it may reach.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A sandboxed program is stopped when it has more processes than this.
#[cfg(unix)]
pub const MAX_SANDBOXED_PROCESSES: usize = 64;

/// A program to run.
#[derive(Clone, Debug)]
pub struct Command {
    /// The executable's full path, then its arguments.
    pub argv: Vec<OsString>,
    /// Variables that are added to the environment, or that replace those of the same name.
    pub env: Vec<(String, OsString)>,
    /// Where the program runs, if not in its launcher's scratch folder.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    /// If set, no file that the program writes can grow past this size.
    pub file_bytes: Option<u64>,
    pub access: Access,
}

/// A program to run as a shell would: on the harness's own streams and terminal, and with no limits.
#[derive(Default)]
pub struct Attached {
    /// The executable's path or name, then its arguments.
    pub argv: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Where the program runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// Its standard input, if not the harness's.
    pub stdin: Option<File>,
    /// The size of its stack, if not that of the harness's.
    #[cfg_attr(windows, expect(dead_code, reason = "there an executable sets its own stack"))]
    pub stack_bytes: Option<u64>,
}

/// How much a program may use before it is stopped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// The CPU time of all threads and descendants together.
    pub cpu: Duration,
    /// CPU time and sleep together. Waiting for a core, for the other side of a conversation or for
    /// a suspended harness does not count.
    pub wall: Duration,
    /// The resident memory of all descendants together. The stack may take all of it.
    pub memory_bytes: u64,
    /// The size of standard output.
    pub output_bytes: u64,
}

/// What a sandboxed program may reach, beyond the system's folders and its scratch folder.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// Files and folders that may be read and executed.
    pub read: Vec<PathBuf>,
    /// Folders whose names may be listed, but whose files may not be read.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox"))]
    pub list: Vec<PathBuf>,
    /// Files and folders that may be changed as well as read.
    pub write: Vec<PathBuf>,
}

/// A function that is called now and then while a program runs. Once it returns true, the program
/// is stopped.
pub type Cancel<'a> = dyn Fn() -> bool + Sync + 'a;
