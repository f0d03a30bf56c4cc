//! Tasks of TPS, the IOI's Task Preparation System, and the archives that it exports for CMS. Both
//! have a `problem.json`.
//!
//! | File | Its job |
//! |---|---|
//! | `load.rs` | Recognise a task, and load one of either kind. |
//! | `settings.rs` | The keys of `problem.json`. |
//! | `task.rs` | Find a task's programs, and say how they are built. |
//! | `judging.rs` | The task type, with its checker, manager and graders. |
//! | `data.rs` | Parse `gen/data`, the list of cases. |
//! | `cases.rs` | Turn that list into recipes. |
//! | `subtask_files.rs` | Read the subtasks, and give each case its validators. |
//! | `solutions.rs` | The solutions, and what is declared of them. |

mod cases;
mod data;
mod judging;
mod load;
mod settings;
mod solutions;
mod subtask_files;
mod task;

pub use load::FORMAT;
