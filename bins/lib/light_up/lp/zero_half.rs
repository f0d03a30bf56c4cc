//! Zero-half cuts: add up some rows and bounds so that every coefficient is even and the right side
//! odd, then halve, and round the right side up.
//!
//! Such a cut is violated when the inequalities in the sum have less than 1 of slack in all. Sums
//! are sought by Gaussian elimination modulo 2, of the variables farthest from a bound first, after
//! Koster, Zymolka and Kutschka. Only short sums are kept, since dense cuts slow every later pivot.

use super::row::Row;
use crate::rng::Rng;

/// A sum with more members or more slack than this is given up.
const MAX_MEMBERS: usize = 40;
const MAX_SLACK: f64 = 0.9;
/// A cut with more terms or a larger coefficient than this is not used.
const MAX_TERMS: usize = 120;
const MAX_COEFFICIENT: i32 = 50;
/// A variable that is no farther than this from a bound is taken to be at that bound.
const BOUND_TOLERANCE: f64 = 1e-6;

/// A sum of rows, modulo 2.
#[derive(Clone, Default)]
struct Sum {
    /// In order: the fractional variables with an odd coefficient, then the slacks of the rows.
    members: Vec<usize>,
    /// Whether the right side is odd, with every variable measured from its nearer bound.
    is_odd: bool,
}

/// A sum that gives a violated cut.
#[derive(Clone, Default, PartialEq)]
struct Violation {
    /// This is larger for a deeper cut from fewer rows. It is zero if there is no cut.
    merit: f64,
    /// The slack variables of its rows.
    slacks: Vec<usize>,
}

/// The state of the elimination modulo 2.
struct Elimination {
    variable_count: usize,
    /// How far each variable is from its nearer bound, and then each slack from its lower one.
    distances: Vec<f64>,
    sums: Vec<Sum>,
    /// For each variable, the indices of the sums that have it or once had it.
    sums_with: Vec<Vec<usize>>,
    /// For each sum, the best violation among the forms that it has taken.
    violations: Vec<Violation>,
}

/// Up to `max_cuts` cuts from `rows` that the point `values` violates.
///
/// Each fractional variable costs a merge of at most `MAX_MEMBERS` members for each sum that has it.
pub fn separate(rows: &[Row], values: &[f64], max_cuts: usize, rng: &mut Rng) -> Vec<Row> {
    let variable_count = values.len();
    let mut elimination = Elimination::new(rows, values, variable_count);
    for (_, variable) in elimination.order_of_variables(rng) {
        elimination.eliminate(variable);
    }

    let mut violations = elimination.violations;
    violations.retain(|violation| violation.merit > 0.0);
    violations.sort_unstable_by(|first, second| {
        second.merit.total_cmp(&first.merit).then_with(|| first.slacks.cmp(&second.slacks))
    });
    violations.dedup();
    let mut cuts = Vec::new();
    for violation in violations.iter().take(max_cuts) {
        let rows = violation.slacks.iter().map(|slack| &rows[slack - variable_count]);
        cuts.extend(halve(rows, values));
    }
    cuts
}

impl Elimination {
    /// Starts with a sum for each row that has little slack at `values`.
    fn new(rows: &[Row], values: &[f64], variable_count: usize) -> Self {
        let mut distances: Vec<f64> = values.iter().map(|&value| value.min(1.0 - value)).collect();
        let mut sums = Vec::new();
        let mut sums_with = vec![Vec::new(); variable_count];
        for row in rows {
            let slack = row.slack(values).max(0.0);
            distances.push(slack);
            if slack < MAX_SLACK {
                let mut sum = Sum { members: Vec::new(), is_odd: row.lower % 2 != 0 };
                for &(variable, _) in
                    row.terms.iter().filter(|(_, coefficient)| coefficient % 2 != 0)
                {
                    sum.is_odd ^= values[variable] > 0.5;
                    if distances[variable] > BOUND_TOLERANCE {
                        sum.members.push(variable);
                        sums_with[variable].push(sums.len());
                    }
                }
                sum.members.sort_unstable();
                sum.members.push(distances.len() - 1);
                sums.push(sum);
            }
        }
        let violations = vec![Violation::default(); sums.len()];
        Self { variable_count, distances, sums, sums_with, violations }
    }

    /// The fractional variables with their priorities, farthest from a bound first. The order is
    /// blurred at random, so that each round finds other sums.
    fn order_of_variables(&self, rng: &mut Rng) -> Vec<(f64, usize)> {
        let mut order = Vec::new();
        for (variable, &distance) in self.distances[..self.variable_count].iter().enumerate() {
            if distance > BOUND_TOLERANCE {
                order.push((distance * (100 + rng.below(300)) as f64, variable));
            }
        }
        order.sort_unstable_by(|(first, _), (second, _)| second.total_cmp(first));
        order
    }

    /// The members of `sum` that are variables, and those that are slacks.
    fn split<'a>(&self, sum: &'a Sum) -> (&'a [usize], &'a [usize]) {
        sum.members.split_at(sum.members.partition_point(|&member| member < self.variable_count))
    }

    fn total_distance(&self, members: &[usize]) -> f64 {
        members.iter().map(|&member| self.distances[member]).sum()
    }

    /// How much harm `sum` does to another that it is added to. Slack counts far more than length.
    fn price(&self, sum: &Sum) -> usize {
        let (_, slacks) = self.split(sum);
        (1000.0 * self.total_distance(slacks)) as usize + sum.members.len()
    }

    /// Adds the cheapest sum that has `variable` to all the others that have it, and then drops it.
    fn eliminate(&mut self, variable: usize) {
        let mut holders = std::mem::take(&mut self.sums_with[variable]);
        holders.sort_unstable();
        holders.dedup();
        holders.retain(|&index| self.sums[index].members.binary_search(&variable).is_ok());
        let Some(&cheapest) = holders.iter().min_by_key(|&&index| self.price(&self.sums[index]))
        else {
            return;
        };
        let pivot = std::mem::take(&mut self.sums[cheapest]);
        for index in holders.into_iter().filter(|&index| index != cheapest) {
            self.add_to_sum(index, &pivot);
        }
    }

    /// Adds `pivot` to the sum at `index`, and notes whether the result is violated. A result that
    /// is too long or too slack is dropped.
    fn add_to_sum(&mut self, index: usize, pivot: &Sum) {
        let old = std::mem::take(&mut self.sums[index]);
        let members = symmetric_difference(&old.members, &pivot.members);
        let sum = Sum { members, is_odd: old.is_odd ^ pivot.is_odd };
        let (_, slacks) = self.split(&sum);
        if sum.members.len() > MAX_MEMBERS || self.total_distance(slacks) > MAX_SLACK {
            return;
        }
        if sum.is_odd {
            let merit =
                (MAX_SLACK - self.total_distance(&sum.members)) / (slacks.len() as f64).sqrt();
            if merit > self.violations[index].merit {
                self.violations[index] = Violation { merit, slacks: slacks.to_vec() };
            }
        }
        let (added_variables, _) = self.split(pivot);
        for &variable in added_variables {
            self.sums_with[variable].push(index);
        }
        self.sums[index] = sum;
    }
}

/// The numbers that are in just one of two sorted lists, in order.
fn symmetric_difference(left: &[usize], right: &[usize]) -> Vec<usize> {
    let mut result = Vec::with_capacity(left.len() + right.len());
    let (mut left_index, mut right_index) = (0, 0);
    while let (Some(&from_left), Some(&from_right)) = (left.get(left_index), right.get(right_index))
    {
        if from_left != from_right {
            result.push(from_left.min(from_right));
        }
        left_index += usize::from(from_left <= from_right);
        right_index += usize::from(from_right <= from_left);
    }
    result.extend(left[left_index..].iter().chain(&right[right_index..]));
    result
}

/// The cut that comes of adding the lower limits of `rows` and halving the sum. It is valid whatever
/// `values` are. There is none if it has too many terms or too large a coefficient.
fn halve<'a>(rows: impl Iterator<Item = &'a Row>, values: &[f64]) -> Option<Row> {
    let mut terms = Vec::new();
    let mut lower = 0;
    for row in rows {
        terms.extend_from_slice(&row.terms);
        lower += row.lower;
    }
    // Gather the terms of each variable into one.
    terms.sort_unstable_by_key(|&(variable, _)| variable);
    terms.dedup_by(|(variable, coefficient), (kept_variable, total)| {
        if variable == kept_variable {
            *total += *coefficient;
        }
        variable == kept_variable
    });
    terms.retain_mut(|(variable, coefficient)| {
        // An odd coefficient is made even by adding `-x >= -1` or `x >= 0`, whichever is tighter.
        if *coefficient % 2 != 0 && values[*variable] > 0.5 {
            *coefficient -= 1;
            lower -= 1;
        }
        *coefficient = half_rounded_up(*coefficient);
        *coefficient != 0
    });
    let has_large_coefficient =
        terms.iter().any(|(_, coefficient)| coefficient.abs() > MAX_COEFFICIENT);
    if terms.len() > MAX_TERMS || has_large_coefficient {
        return None;
    }
    Some(Row::at_least(terms, half_rounded_up(lower)))
}

fn half_rounded_up(number: i32) -> i32 {
    (number + 1) >> 1
}
