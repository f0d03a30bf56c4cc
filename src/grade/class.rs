//! The way in: takes a roster to a sheet of grades.

use anyhow::Result;

use super::choice::{Choice, Choices, Chooser};
use super::judging::{FULL_PERCENTAGE, Outcome, ProblemGrader};
use super::names::ProblemNames;
use super::roster::{Roster, Student};
use super::sheet::{Cell, Column, Obstacle, Row, Sheet};
use crate::language::Language;
use crate::model::{LimitOverrides, Problem};
use crate::run::Session;

pub struct GradeOptions<'a> {
    pub limits: LimitOverrides,
    /// The language of all the sources that have one of its extensions.
    pub language: Option<&'a Language>,
    /// Whether to disregard the results of earlier runs.
    pub rejudge: bool,
}

/// Grades every student on every problem. What goes wrong for one of them leaves the others alone.
pub fn grade_class(
    session: &Session,
    problems: &[&Problem],
    roster: &Roster,
    options: &GradeOptions,
) -> Sheet {
    let chooser = Chooser {
        problems,
        names: ProblemNames::new(problems),
        languages: session.languages,
        language: options.language,
        cache: session.cache,
    };
    let choices: Vec<Choices> = roster.students.iter().map(|it| choose(&chooser, it)).collect();
    let mut sheet = Sheet {
        columns: problems.iter().map(|problem| column_of(problem)).collect(),
        rows: roster.students.iter().zip(&choices).map(|(it, choices)| row(it, choices)).collect(),
        errors: Vec::new(),
        warnings: warnings(problems, roster),
        unchanged_count: 0,
    };
    for (index, problem) in problems.iter().enumerate() {
        if let Err(error) = fill_column(session, problem, index, &choices, options, &mut sheet) {
            sheet.errors.push(format!("{}: {error:#}", problem.id));
        }
    }
    sheet
}

fn choose<'a>(chooser: &Chooser<'a>, student: &Student) -> Choices<'a> {
    chooser.choose(&student.hand_in).unwrap_or_else(|error| {
        let reason = format!("the files cannot be copied: {}", error.root_cause());
        let by_problem = chooser.problems.iter().map(|_| Choice::Blocked(reason.clone())).collect();
        Choices { by_problem, notes: Vec::new(), other_files: Vec::new() }
    })
}

fn column_of(problem: &Problem) -> Column {
    let mut full_score = Some(FULL_PERCENTAGE);
    if problem.scoring.has_scores {
        full_score = problem.scoring.root.as_ref().and_then(|root| root.best_score);
    }
    let samples = problem.cases.iter().filter(|case| case.is_sample());
    let samples = samples.map(|case| case.name.clone()).collect();
    Column { id: problem.id.clone(), title: problem.title.clone(), full_score, samples }
}

/// A student's row before anything has been judged.
fn row(student: &Student, choices: &Choices) -> Row {
    let mut cells = Vec::new();
    for choice in &choices.by_problem {
        cells.push(match choice {
            Choice::Nothing => Cell::Missing,
            Choice::Blocked(reason) => Cell::Ungraded(Obstacle::Files(reason.clone())),
            Choice::Program(_) => Cell::Ungraded(Obstacle::Problem),
        });
    }
    Row {
        student: student.name.clone(),
        cells,
        notes: choices.notes.clone(),
        other_files: choices.other_files.clone(),
    }
}

fn warnings(problems: &[&Problem], roster: &Roster) -> Vec<String> {
    let mut warnings = roster.warnings.clone();
    for Problem { id, scoring, .. } in problems {
        if scoring.objective.is_some() && !scoring.has_scores {
            warnings.push(format!("{id}: every valid output passes, whatever its score"));
        }
    }
    warnings
}

/// Grades the programs for `problem`, whose column has this `index`.
fn fill_column(
    session: &Session,
    problem: &Problem,
    index: usize,
    choices: &[Choices],
    options: &GradeOptions,
    sheet: &mut Sheet,
) -> Result<()> {
    let mut cells = Vec::new();
    let mut programs = Vec::new();
    for (row, choices) in sheet.rows.iter_mut().zip(choices) {
        if let Choice::Program(program) = &choices.by_problem[index] {
            cells.push(&mut row.cells[index]);
            programs.push(program.as_ref());
        }
    }
    // A workspace may hold next week's problem too, which need not be finished.
    if programs.is_empty() {
        return Ok(());
    }
    let grader = ProblemGrader::new(session, problem, options.limits)?;
    let outcomes = grader.grade(&programs, options.rejudge)?;
    for (place, Outcome { cell, is_unchanged }) in cells.into_iter().zip(outcomes) {
        *place = cell;
        sheet.unchanged_count += usize::from(is_unchanged);
    }
    Ok(())
}
