//! Tasks in the Italian format of the contest system CMS, which have a `task.yaml`. This follows CMS's
//! loader, and task-maker for what that leaves out: making the cases, and checking the solutions.
//!
//! | File | Its job |
//! |---|---|
//! | `load.rs` | Recognise a task, and put its parts together. |
//! | `settings.rs` | The keys of `task.yaml`, and of `task.toml`, from which task-maker may write it. |
//! | `programs.rs` | Find the programs that go by fixed names. |
//! | `judging.rs` | The task type, with its checker, manager and graders. |
//! | `plan.rs` | The cases and subtasks, as one of the next three kinds of file lists them. |
//! | `gen_file.rs` | Parse `gen/GEN`. |
//! | `cases_gen.rs`, `constraint.rs` | Parse `gen/cases.gen`. |
//! | `gen_toml.rs` | Parse `gen/gen.toml`. |
//! | `cases.rs` | Find the cases, and give them recipes and validators. |
//! | `scoring.rs` | The subtasks, and how they add up. |
//! | `solutions.rs` | The solutions, and the `@check` lines in them. |

mod cases;
mod cases_gen;
mod constraint;
mod gen_file;
mod gen_toml;
mod judging;
mod load;
mod plan;
mod programs;
mod scoring;
mod settings;
mod solutions;

pub use load::FORMAT;
