//! What each command prints, apart from the results of a run. There is a file for each command.

pub mod accept;
pub mod add;
pub mod bundle;
pub mod exec;
pub mod generate;
pub mod history;
pub mod list;
pub mod listen;
pub mod pack;
pub mod scaffold;
pub mod stress;
pub mod stress_scale;
pub mod submit;
pub mod target;
pub mod verify;
pub mod watch;
