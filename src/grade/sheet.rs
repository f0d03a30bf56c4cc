//! The grades of a class. Every table and page only shows what is here.

use std::collections::HashSet;

use crate::model::Verdict;
use crate::results::{CaseResult, GroupResult, Status};

pub struct Sheet {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// Why whole problems could not be graded.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// How many of the graded programs had all their results from an earlier run.
    pub unchanged_count: usize,
}

/// One problem.
pub struct Column {
    pub id: String,
    pub title: Option<String>,
    /// What a right solution gets, if there is a bound.
    pub full_score: Option<f64>,
    /// The names of the cases that students may see.
    pub samples: HashSet<String>,
}

/// One student.
pub struct Row {
    pub student: String,
    /// There is one for each column.
    pub cells: Vec<Cell>,
    /// Why some of the student's programs were not judged.
    pub notes: Vec<String>,
    /// The names of the student's files that are no programs.
    pub other_files: Vec<String>,
}

#[derive(Clone)]
pub enum Cell {
    /// The student has handed in nothing for this problem.
    Missing,
    Ungraded(Obstacle),
    Graded(Graded),
}

/// What keeps something that was handed in from having a grade.
#[derive(Clone)]
pub enum Obstacle {
    /// It is unclear which file to judge, or how. The student may be told this reason.
    Files(String),
    /// This machine or the checker has failed the program. The reason may speak of a secret case.
    Judging(String),
    /// No program can be graded on the problem. The sheet's errors say why.
    Problem,
}

#[derive(Clone)]
pub struct Graded {
    /// The student's name for the file that starts the program.
    pub file: String,
    /// The points of the subtasks, or else the percentage of cases passed, to two decimals.
    pub score: f64,
    pub subtasks: Vec<GroupResult>,
    /// They are in the order of their cases. A case has none if a time-out has made it pointless.
    pub results: Vec<CaseResult>,
}

impl Sheet {
    /// Low grades are no failure of the command, but a program that has no grade is.
    pub fn status(&self) -> Status {
        if self.errors.is_empty() && self.ungraded_count() == 0 {
            Status::AsExpected
        } else {
            Status::CouldNotJudge
        }
    }

    pub fn graded_count(&self) -> usize {
        self.cells().filter(|cell| cell.score().is_some()).count()
    }

    pub fn ungraded_count(&self) -> usize {
        self.cells().filter(|cell| matches!(cell, Cell::Ungraded(_))).count()
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }
}

impl Row {
    pub fn total(&self) -> f64 {
        self.cells.iter().filter_map(Cell::score).fold(0.0, |total, score| total + score)
    }
}

impl Cell {
    pub fn score(&self) -> Option<f64> {
        match self {
            Self::Graded(graded) => Some(graded.score),
            Self::Missing | Self::Ungraded(_) => None,
        }
    }
}

impl Graded {
    /// What the compiler said, if it has rejected the program.
    pub fn compile_error(&self) -> Option<&str> {
        let rejected = self.results.iter().filter(|it| it.verdict == Verdict::CompileError);
        // Only one of the results has the whole message.
        rejected.map(|result| result.message.as_str()).max_by_key(|message| message.len())
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| result.verdict.is_failure())
    }
}
