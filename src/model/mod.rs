//! What the rest of the crate talks about: problems, cases, solutions, limits and verdicts.
//!
//! These types are plain data. They read no files, and they do not say which format a problem came
//! from. `problem.rs` is the place to start.

mod case;
mod comparison;
mod constants;
mod expectation;
mod graders;
mod judging;
mod limits;
mod manager;
mod optimisation;
mod pattern;
mod problem;
mod publication;
mod recipe;
mod scoring;
mod solution;
mod source;
mod stray;
mod submission;
mod verdict;

pub use case::{
    Case, CaseSettings, MAX_CASES, SelfTest, ValidatorArgs, ValidatorRun, is_name_of_sample,
};
pub use comparison::{Comparison, Testlib, TokenRules};
pub use constants::Constants;
pub use expectation::{Credit, Expectation, Requirement};
pub use graders::Graders;
pub use judging::{Checker, Judging, ProblemProgram, Protocol};
pub use limits::{LimitOverrides, Limits, SuggestedLimit, TimeFactor, Timing};
pub use manager::{Channel, MAX_PROCESSES, Manager};
pub use optimisation::{Objective, ScorePattern};
pub use pattern::{Pattern, matches_of_each};
pub use problem::{Interface, Location, Omission, Problem};
pub use publication::{Markup, Publication, Statement};
pub use recipe::{
    AnswerRecipe, CaseLister, Content, Framing, Generation, GeneratorCall, InputRecipe, Recipe,
};
pub use scoring::{
    Grade, Group, Member, Score, ScoreAggregation, ScoreRange, ScoreRule, Scoring,
    VerdictAggregation, scores_are_equal,
};
pub use solution::Solution;
pub use source::{Origin, Source, TreeCopy};
pub use stray::{Stray, StrayKind};
pub use submission::Submission;
pub use verdict::Verdict;
