//! Turns a source into a program that can run. Builds are cached by content.
//!
//! [`Builder::build`] chooses one of these ways to make a [`Program`]:
//!
//! | The source is | Built in |
//! |---|---|
//! | a command line or an executable | `prebuilt.rs` |
//! | a folder with its own `build` or `run` script | `scripted.rs` |
//! | a program of a Cargo project, in a language with `cargo = true` | `cargo/` |
//! | any other file or folder in a known language | `by_commands.rs`, by the language's commands, which `build_rule.rs` runs |
//!
//! The other files serve those:
//!
//! | Files | Job |
//! |---|---|
//! | `toolchain.rs`, `shim.rs`, `wrapper.rs`, `installation.rs` | Find the real compiler, and what a sandbox has to open for it. |
//! | `folder.rs`, `layout.rs`, `staging.rs`, `main_class.rs` | Work out which files the compiler gets, and which one starts the program. |
//! | `jvm_libraries.rs` | Finds the other files that a Java or Kotlin source needs. |
//! | `store.rs`, `stamp.rs`, `compiler_inputs.rs` | Keep a build until something that was read or looked for changes. |
//! | `outputs.rs` | Take the outputs that stand for a solution of an output-only task. |
//! | `retries.rs` | Compile again without what the compiler lacks. |
//! | `precompile.rs` | Compile a large header ahead of the sources that include it. |
//! | `all_headers.rs`, `stack.rs` | Supply `<bits/stdc++.h>` and a large stack, where the compiler does not. |
//! | `warnings.rs` | Keep what the compiler said, and pick out its warnings about the user's files. |
//! | `program_digest.rs` | Add what the program itself reads, so that [`Program::digest`] tells whether an old verdict holds. |
//! | `heap.rs`, `node.rs` | Keep a runtime's garbage and buffers out of the verdict. |
//! | `settings_digest.rs` | Tell whether two machines build and run a source alike. |

mod all_headers;
mod build_rule;
mod builder;
mod built;
mod by_commands;
mod cargo;
mod choose;
mod compiler_inputs;
mod folder;
mod heap;
mod installation;
mod jvm_libraries;
mod layout;
mod main_class;
mod node;
mod outputs;
mod prebuilt;
mod precompile;
mod program;
mod program_digest;
mod retries;
mod scripted;
mod settings_digest;
mod shim;
mod stack;
mod staging;
mod stamp;
mod store;
mod toolchain;
mod warnings;
mod wrapper;

pub use builder::{Builder, PrecompileJob, Precompiling};
pub use built::Built;
pub use cargo::CargoReader;
pub use heap::FrugalHeap;
pub use program::Program;
pub use scripted::has_scripts;
pub use settings_digest::settings_digest;
