//! From what the user typed to problems and solutions, with notes on what was passed over and why.
//!
//! A [`Finder`] turns the words of the command line into [`Target`]s. [`select`] then turns those
//! into the submissions of a run.
//!
//! Each step of the way asks the next, and knows less of the command line than the one before:
//!
//! | Step | File | Its job |
//! |---|---|---|
//! | `Finder` | `finder.rs` | Read all the words. |
//! | `Search` | `search.rs` | Read one word. |
//! | `Lookup` | `lookup.rs` | Find the problem of one source, and remember what has been loaded. |
//! | `Surroundings` | `nearby.rs` | Find tests for the sources of one folder that have no problem. |
//! | `Survey` | `survey.rs` | List the places in one folder that may hold cases. |
//! | `SharedPlace` | `shared_place.rs` | Give each task its `Portion` of the cases in one place. |
//!
//! On the way back, a portion with a confidence is a `Candidate`. All of a task's candidates are an
//! `Offer`, and `offer.rs` chooses one of them.
//!
//! `tasks.rs` and `owners.rs` tell by names whose a case is. `command.rs` and `rules.rs` read
//! `--command` and the options that change a problem's rules. `workspace.rs` lists a workspace.
//! `editors.rs` joins an editor's cases with those in files, and `shorthand.rs` completes what was typed.
//! `verification/` finds the problems that sources name for themselves.
//! `target.rs` holds the result, and `selection.rs` chooses what a run judges.
//!
//! # What the user is told
//!
//! | Kind | Meaning | In the terminal | In a report | Exit status |
//! |---|---|---|---|---|
//! | Note | A choice was made, and something was passed over. | A quiet line | `warnings` | Unchanged |
//! | Warning | A file or a setting could not be used. | `warning:` | `warnings` | Unchanged |
//! | Error | Something that was asked for cannot be judged. | `error:` | `errors` | 2 |
//!
//! A problem's stray files become warnings. Its omissions become errors in a run that needs the
//! missing cases, and warnings in any other.

mod command;
mod editors;
mod finder;
mod lookup;
mod nearby;
mod offer;
mod owners;
mod rules;
mod search;
mod selection;
mod shared_place;
mod shorthand;
mod survey;
mod target;
mod tasks;
mod verification;
mod workspace;

pub use finder::{Finder, Found};
pub use rules::RuleOverrides;
pub use search::Request;
pub use selection::{Selection, case_patterns, omissions_of, select};
pub use target::{Target, TargetSpec};
pub use workspace::Workspace;
