//! The bundler for C and C++, which puts local headers in the place of their `#include` lines.
//!
//! It expands no macros and decides no conditions: those are left to the online judge's compiler.
//!
//! | File | Its job |
//! |---|---|
//! | `attempts.rs` | Takes the steps in order, and keeps every header if dropping some has failed. |
//! | `scan.rs`, `tokens.rs` | Split a file into the lines that the preprocessor sees, and those into tokens. |
//! | `include.rs`, `guard.rs`, `macros.rs` | Read an `#include`, an include guard and a macro. |
//! | `search.rs` | Finds the local file that an `#include` means. |
//! | `inline.rs` | Copies the headers in, and leaves out repeats where that is safe. |
//! | `unit.rs` | The result of that: all the lines, each with the file that it came from. |
//! | `prune/` | Drops the headers that the solution does not use. |
//! | `libraries.rs` | Knows the libraries that are not standard, and names those that an online judge lacks. |
//! | `write.rs`, `minify.rs` | Write the lines in each style. |
//! | `isolation.rs` | Sees to it that the compile check has the online judge's headers, and no others. |

mod attempts;
mod guard;
mod include;
mod inline;
mod isolation;
mod libraries;
mod macros;
mod minify;
mod prune;
mod scan;
mod search;
mod tokens;
mod unit;
mod write;

pub use attempts::export;
