//! Zero-half cuts: add up some rows and bounds so that every coefficient is even and the right side
//! odd, then halve, and round the right side up.
//!
//! Such a cut is violated when the inequalities in the sum have less than 1 of slack in all. Sums
//! are sought by Gaussian elimination modulo 2, of the variables farthest from a bound first, after
//! Koster, Zymolka and Kutschka. Only short sums are kept, since dense cuts slow every later pivot.

use super::random_share;
use super::row::Row;
use crate::rng::Rng;

/// A sum with more variables, rows or slack than this is given up.
const MAX_SUM_VARIABLES: usize = 50;
const MAX_SUM_ROWS: usize = 60;
const MAX_SLACK: f64 = 0.97;
/// In the choice of a sum to eliminate with, a slack of 1 is as bad as this many more members.
const PRICE_OF_SLACK: f64 = 5000.0;
/// A variable stays if its elimination would add this many times more slack than its own distance.
const MAX_SLACK_PER_DISTANCE: f64 = 3.0;
/// The variables' priorities are multiplied by a random factor from this to 1 more.
const LEAST_BLUR: f64 = 0.1;
/// A cut with more terms or a larger coefficient than this is not used.
const MAX_TERMS: usize = 200;
const MAX_COEFFICIENT: i32 = 50;
/// A variable that is no farther than this from a bound is taken to be at that bound.
const BOUND_TOLERANCE: f64 = 1e-6;

/// Some variables or rows, with their total distance from their bounds.
#[derive(Clone, Default)]
struct Members {
    /// In rising order.
    indices: Vec<u32>,
    distance: f64,
}

impl Members {
    /// Adds `other` modulo 2, so that what is in both cancels. `spare` is scratch space.
    #[inline]
    fn toggle(&mut self, other: &Self, distances: &[f64], spare: &mut Vec<u32>) {
        let (left, right) = (&self.indices[..], &other.indices[..]);
        spare.resize(left.len() + right.len(), 0);
        let (mut left_index, mut right_index, mut count) = (0, 0, 0);
        while let (Some(&from_left), Some(&from_right)) =
            (left.get(left_index), right.get(right_index))
        {
            // Writing in any case avoids a branch that is hard to predict.
            spare[count] = from_left.min(from_right);
            count += usize::from(from_left != from_right);
            left_index += usize::from(from_left <= from_right);
            right_index += usize::from(from_right <= from_left);
        }
        spare.truncate(count);
        spare.extend_from_slice(&left[left_index..]);
        spare.extend_from_slice(&right[right_index..]);
        std::mem::swap(&mut self.indices, spare);
        self.distance = self.indices.iter().map(|&index| distances[index as usize]).sum();
    }
}

/// A sum of rows, modulo 2.
#[derive(Clone, Default)]
struct Sum {
    /// The fractional variables with an odd coefficient.
    variables: Members,
    rows: Members,
    /// Whether the right side is odd, with every variable measured from its nearer bound.
    is_odd: bool,
}

impl Sum {
    /// How much harm it does to another that it is added to. Slack counts far more than length.
    fn price(&self) -> usize {
        (PRICE_OF_SLACK * self.rows.distance) as usize
            + self.variables.indices.len()
            + self.rows.indices.len()
    }
}

/// A sum that gives a violated cut.
#[derive(Clone, Default)]
struct Violation {
    /// This is larger for a deeper cut from fewer rows. It is zero if there is no cut.
    merit: f64,
    rows: Vec<u32>,
}

/// The state of the elimination modulo 2.
#[derive(Default)]
struct Elimination {
    /// How far each variable is from its nearer bound.
    distances: Vec<f64>,
    /// How far each row is from its lower limit.
    slacks: Vec<f64>,
    sums: Vec<Sum>,
    /// For each variable, the indices of the sums that have it or once had it.
    sums_with: Vec<Vec<usize>>,
    /// For each sum, the best violation among the forms that it has taken.
    violations: Vec<Violation>,
    spare: Vec<u32>,
}

/// Cuts from `rows`, sought to be violated at `values`. They hold for all whole points within `bounds`,
/// and have no term for a variable that those fix.
///
/// Each fractional variable costs a merge of two short lists for each sum that has it.
pub fn separate(rows: &[Row], bounds: &[[f64; 2]], values: &[f64], rng: &mut Rng) -> Vec<Row> {
    let mut elimination = Elimination::new(rows, values);
    for (_, variable) in elimination.order_of_variables(rng) {
        elimination.eliminate(variable);
    }
    let mut coefficients = vec![0; values.len()];
    let mut cuts = Vec::new();
    for violation in elimination.violations.iter().filter(|violation| violation.merit > 0.0) {
        let summands = violation.rows.iter().map(|&index| &rows[index as usize]);
        cuts.extend(halve(summands, bounds, values, &mut coefficients));
    }
    cuts
}

impl Elimination {
    /// Starts with a sum for each row that has little slack at `values`.
    fn new(rows: &[Row], values: &[f64]) -> Self {
        let mut elimination = Self {
            distances: values.iter().map(|&value| value.min(1.0 - value)).collect(),
            slacks: rows.iter().map(|row| row.slack(values).max(0.0)).collect(),
            sums_with: vec![Vec::new(); values.len()],
            ..Self::default()
        };
        for (index, row) in rows.iter().enumerate() {
            if elimination.slacks[index] < MAX_SLACK {
                elimination.start_sum(index, row, values);
            }
        }
        elimination
    }

    /// Adds the sum that consists of `row` alone, which has this `index`.
    fn start_sum(&mut self, index: usize, row: &Row, values: &[f64]) {
        let mut variables = Members::default();
        let mut is_odd = row.lower % 2 != 0;
        for &(variable, _) in row.terms.iter().filter(|(_, coefficient)| coefficient % 2 != 0) {
            is_odd ^= values[variable] > 0.5;
            if self.distances[variable] > BOUND_TOLERANCE {
                variables.indices.push(variable as u32);
                self.sums_with[variable].push(self.sums.len());
            }
        }
        if !variables.indices.is_empty() {
            variables.indices.sort_unstable();
            let rows = Members { indices: vec![index as u32], distance: self.slacks[index] };
            self.sums.push(Sum { variables, rows, is_odd });
            self.violations.push(Violation::default());
        }
    }

    /// The fractional variables with their priorities, those far from a bound and in few sums
    /// first. The order is blurred at random, so that each round finds other sums.
    fn order_of_variables(&self, rng: &mut Rng) -> Vec<(f64, usize)> {
        let mut order = Vec::new();
        for (variable, &distance) in self.distances.iter().enumerate() {
            if distance > BOUND_TOLERANCE {
                let holders = self.sums_with[variable].len() as f64;
                order.push((
                    distance * (LEAST_BLUR + random_share(rng)) / holders.powi(2),
                    variable,
                ));
            }
        }
        order.sort_unstable_by(|(first, _), (second, _)| second.total_cmp(first));
        order
    }

    /// Adds the cheapest sum that has `variable` to all the others that have it, and then drops it.
    fn eliminate(&mut self, variable: usize) {
        let mut holders = std::mem::take(&mut self.sums_with[variable]);
        holders.retain(|&index| self.sums[index].variables.indices.contains(&(variable as u32)));
        holders.sort_unstable();
        holders.dedup();
        let Some(&cheapest) = holders.iter().min_by_key(|&&index| self.sums[index].price()) else {
            return;
        };
        if self.sums[cheapest].rows.distance > MAX_SLACK_PER_DISTANCE * self.distances[variable] {
            return;
        }
        let pivot = std::mem::take(&mut self.sums[cheapest]);
        for index in holders.into_iter().filter(|&index| index != cheapest) {
            self.add_to_sum(index, &pivot);
        }
    }

    /// Adds `pivot` to the sum at `index`, and notes whether the result is violated. A result that
    /// is too long or too slack is dropped.
    fn add_to_sum(&mut self, index: usize, pivot: &Sum) {
        let sum = &mut self.sums[index];
        sum.is_odd ^= pivot.is_odd;
        sum.rows.toggle(&pivot.rows, &self.slacks, &mut self.spare);
        sum.variables.toggle(&pivot.variables, &self.distances, &mut self.spare);
        let row_count = sum.rows.indices.len();
        if row_count > MAX_SUM_ROWS
            || sum.variables.indices.len() > MAX_SUM_VARIABLES
            || sum.rows.distance > MAX_SLACK
        {
            sum.variables.indices.clear();
            return;
        }
        let violation = &mut self.violations[index];
        let merit =
            (MAX_SLACK - sum.rows.distance - sum.variables.distance) / (row_count as f64).sqrt();
        if sum.is_odd && merit > violation.merit {
            violation.merit = merit;
            violation.rows.clone_from(&sum.rows.indices);
        }
        for &variable in &pivot.variables.indices {
            self.sums_with[variable as usize].push(index);
        }
    }
}

/// The cut that comes of adding the lower limits of `rows` and halving the sum. It is valid whatever
/// `values` are. There is none if it has too many terms or too large a coefficient.
///
/// `coefficients` has a number for each variable. All of them are zero before and after.
fn halve<'a>(
    rows: impl Iterator<Item = &'a Row> + Clone,
    bounds: &[[f64; 2]],
    values: &[f64],
    coefficients: &mut [i32],
) -> Option<Row> {
    let mut lower: i32 = rows.clone().map(|row| row.lower).sum();
    let summands = rows.flat_map(|row| row.terms.iter());
    summands.clone().for_each(|&(variable, coefficient)| coefficients[variable] += coefficient);
    let mut terms = Vec::new();
    // A variable may come up again, but its coefficient has then been taken.
    summands.for_each(|&(variable, _)| {
        let mut coefficient = std::mem::take(&mut coefficients[variable]);
        let [least, most] = bounds[variable];
        if least == most {
            lower -= coefficient * least as i32;
            return;
        }
        // An odd coefficient is made even by adding `-x >= -1` or `x >= 0`, whichever is tighter.
        if coefficient % 2 != 0 && values[variable] > 0.5 {
            coefficient -= 1;
            lower -= 1;
        }
        if half_rounded_up(coefficient) != 0 {
            terms.push((variable, half_rounded_up(coefficient)));
        }
    });
    let has_large_coefficient =
        terms.iter().any(|(_, coefficient)| coefficient.abs() > MAX_COEFFICIENT);
    if terms.len() > MAX_TERMS || has_large_coefficient {
        return None;
    }
    terms.sort_unstable_by_key(|&(variable, _)| variable);
    Some(Row::at_least(terms, half_rounded_up(lower)))
}

fn half_rounded_up(number: i32) -> i32 {
    (number + 1) >> 1
}
