//! What the tests share. Most tests fill a [`TestFolder`] with a user's files, run `judge` in it,
//! and make assertions on the [`Output`].
//!
//! The programs that the tests judge are of two kinds, and both run on any system. Most are a few
//! lines of Python, written where they are used; see [`python`]. Those that must start quickly or
//! use an exact amount of time or memory are compiled from `tests/fixtures`; see [`fixtures`].

mod background;
pub mod bundles;
mod fixtures;
mod folder;
mod git;
pub mod kattis;
mod output;
pub mod platform;
pub mod python;
mod requirements;
mod sandbox;
#[cfg(unix)]
mod terminal;
mod text;

pub use background::{Background, eventually, wait_for_pid};
pub use fixtures::{REPOSITORY, fixture, fixture_command};
pub use folder::{JUDGE, TestFolder};
pub use git::{commit_everything, git};
pub use output::{Output, column};
pub use python::{CAT, PYTHON, SUM, SUM_OF_SMALL, sum_wrong_if};
pub(crate) use requirements::require;
pub use requirements::{have, skip};
pub use sandbox::can_sandbox;
#[cfg(unix)]
pub use terminal::Terminal;
pub use text::{literal, quote, unindent, utf16, with_slashes};
