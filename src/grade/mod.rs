//! Grades a class: each student's programs on each problem.
//!
//! | File | Its job |
//! |---|---|
//! | `class.rs` | The way in. It takes a roster through the steps below, and fills in the sheet. |
//! | `roster.rs`, `downloads.rs` | Find the students in a folder, and read the names that Moodle and Canvas give to files. |
//! | `hand_in.rs` | List one student's files, with those in zips. |
//! | `names.rs` | Tell by a file's name which problem it is for. |
//! | `choice.rs` | Choose one of a student's files for each problem. |
//! | `private_copy.rs` | Copy a student's sources to where they see nobody else's, and make programs of them. |
//! | `other_names.rs`, `c_sources.rs` | Help those programs to find their headers and modules. |
//! | `judging.rs`, `stored_results.rs` | Judge the programs of one problem, on the cases that they have no result for. |
//! | `sheet.rs` | The grades, as plain data. |

mod c_sources;
mod choice;
mod class;
mod downloads;
mod hand_in;
mod judging;
mod names;
mod other_names;
mod private_copy;
mod roster;
mod sheet;
mod stored_results;

pub use class::{GradeOptions, grade_class};
pub use names::ProblemNames;
pub use roster::{Roster, RosterRules};
pub use sheet::{Cell, Column, Graded, Obstacle, Row, Sheet};
