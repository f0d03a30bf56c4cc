//! The solutions of an optimisation problem, in the order of their relative scores.

use std::collections::BTreeMap;

use super::case_result::{CaseResult, Standing};
use super::report::SolutionResults;
use crate::model::Objective;

pub struct Ranking<'a> {
    pub problem: &'a str,
    pub objective: Objective,
    /// The best comes first. There is at least one.
    pub places: Vec<Place<'a>>,
}

pub struct Place<'a> {
    /// This counts from 1. Solutions with the same relative score share it.
    pub rank: usize,
    pub relative: f64,
    pub solution: &'a SolutionResults<'a>,
}

/// One case, with the result of each of a ranking's places that has one.
pub struct RankedCase<'a> {
    pub name: &'a str,
    pub best: Option<f64>,
    pub results: Vec<Option<(&'a CaseResult, &'a Standing)>>,
}

impl<'a> Ranking<'a> {
    /// The ranking of `solutions`, which all belong to one problem, unless none of them is ranked.
    pub fn of(solutions: &'a [SolutionResults<'a>]) -> Option<Self> {
        let mut places = Vec::new();
        for solution in solutions {
            places.extend(solution.summary.relative.map(|relative| Place {
                rank: 0,
                relative,
                solution,
            }));
        }
        places.sort_by(|first, second| second.relative.total_cmp(&first.relative));
        for index in 0..places.len() {
            let is_tied = index > 0 && places[index - 1].relative == places[index].relative;
            places[index].rank = if is_tied { places[index - 1].rank } else { index + 1 };
        }
        let summary = places.first()?.solution.summary;
        Some(Self { problem: &summary.problem, objective: summary.objective?, places })
    }

    /// The cases that any of the solutions is ranked on, in their problem's order.
    pub fn cases(&self) -> Vec<RankedCase<'a>> {
        let mut cases = BTreeMap::new();
        for (column, place) in self.places.iter().enumerate() {
            for &result in &place.solution.results {
                let Some(standing) = &result.standing else { continue };
                let case = cases.entry((result.position, &result.case)).or_insert_with(|| {
                    let results = vec![None; self.places.len()];
                    RankedCase { name: &result.case, best: standing.best, results }
                });
                case.results[column] = Some((result, standing));
            }
        }
        cases.into_values().collect()
    }
}

impl RankedCase<'_> {
    /// The relative score of the best-ranked solution that has run on it.
    pub fn leading_relative(&self) -> f64 {
        self.results.iter().flatten().next().map_or(0.0, |(_, standing)| standing.relative)
    }
}
