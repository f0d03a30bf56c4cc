//! The program that leads a communication task.

use serde::{Deserialize, Serialize};

use super::source::Source;

/// A task may ask for at most this many processes of a solution.
pub const MAX_PROCESSES: usize = 64;

/// A program that talks with one or more processes of the solution, over two named pipes for each.
#[derive(Clone, Debug)]
pub struct Manager {
    pub source: Source,
    pub processes: usize,
    pub channel: Channel,
}

/// How a process of the solution reaches its manager.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    /// The pipes are its standard input and output.
    #[default]
    Stdio,
    /// Its first two arguments are the paths of the pipes to read and to write.
    Fifo,
    /// The same, but the pipe to write comes first, for the manager as well.
    ReversedFifo,
}
