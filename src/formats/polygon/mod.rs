//! Packages of Polygon, the tool in which Codeforces problems are prepared.
//!
//! `problem.xml` describes everything in a package. A *full* package holds all its tests. A *standard*
//! one holds only the inputs that were written by hand, and the rest is made from recipes.
//!
//! | File | What it reads |
//! |---|---|
//! | `load.rs` | The whole package, by calling the others in turn. |
//! | `sources.rs` | A program's `<source>`, and the resources that it is built with. |
//! | `programs.rs` | The checker, the interactor, the validators and the graders. |
//! | `solutions.rs` | The solutions, and what their tags say of them. |
//! | `testset.rs`, `numbered_test.rs`, `generators.rs` | The limits, the tests, and the commands that generate them. |
//! | `groups.rs` | The points of tests, and the groups that they add up in. |
//! | `self_tests.rs` | The tests of the validators and of the checker. |
//! | `line_ends.rs` | The test files that were saved on Windows. |
//! | `xml.rs` | Elements, numbers and paths. |

mod generators;
mod groups;
mod line_ends;
mod load;
mod numbered_test;
mod programs;
mod self_tests;
mod solutions;
mod sources;
mod testset;
mod xml;

pub use load::FORMAT;
