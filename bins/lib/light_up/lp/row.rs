//! A constraint of a linear program, and the choice of the best among some cuts.

use std::rc::Rc;

/// A cut is passed over if its variables are, on average, in more chosen cuts than this.
const MAX_OVERLAP: usize = 4;
/// So is one that is violated by no more than this.
const LEAST_VIOLATION: f64 = 0.01;

/// The index of a variable, and its coefficient.
pub type Term = (usize, i32);

/// The constraint `lower <= sum of coefficient * variable <= upper`.
#[derive(Clone, PartialEq, Eq)]
pub struct Row {
    /// These are shared, so that a copy of a whole program is cheap.
    pub terms: Rc<[Term]>,
    pub lower: i32,
    pub upper: i32,
}

impl Row {
    pub fn exactly(terms: Vec<Term>, sum: i32) -> Self {
        Self { terms: terms.into(), lower: sum, upper: sum }
    }

    /// The row with no upper limit but the one that its terms imply.
    pub fn at_least(terms: Vec<Term>, lower: i32) -> Self {
        let largest_sum: i32 = terms.iter().map(|&(_, coefficient)| coefficient.max(0)).sum();
        Self { upper: largest_sum.max(lower), ..Self::exactly(terms, lower) }
    }

    /// How far the sum at the point `values` is above the lower limit.
    pub fn slack(&self, values: &[f64]) -> f64 {
        let terms = self.terms.iter();
        let sum: f64 =
            terms.map(|&(variable, coefficient)| values[variable] * f64::from(coefficient)).sum();
        sum - f64::from(self.lower)
    }

    /// Replaces by its value each variable that has one in `fixed_values`.
    pub fn substitute(&mut self, fixed_values: &[Option<i32>]) {
        if self.terms.iter().all(|&(variable, _)| fixed_values[variable].is_none()) {
            return;
        }
        let mut terms = Vec::new();
        for &(variable, coefficient) in self.terms.iter() {
            if let Some(value) = fixed_values[variable] {
                self.lower -= coefficient * value;
                self.upper -= coefficient * value;
            } else {
                terms.push((variable, coefficient));
            }
        }
        self.terms = terms.into();
    }

    /// Roughly the distance by which the point `values` lies beyond the lower limit.
    fn depth(&self, values: &[f64]) -> f64 {
        let squared_norm: i32 = self.terms.iter().map(|(_, coefficient)| coefficient.pow(2)).sum();
        -self.slack(values) / f64::from(squared_norm + 1).sqrt()
    }
}

/// Up to `max_cuts` of the `cuts`, those that `values` violate most deeply first. A cut that
/// overlaps much with deeper ones is passed over. The time is that of sorting them.
pub fn deepest_cuts(mut cuts: Vec<Row>, values: &[f64], max_cuts: usize) -> Vec<Row> {
    cuts.retain(|cut| cut.slack(values) < -LEAST_VIOLATION);
    let mut ranked: Vec<(f64, Row)> =
        cuts.into_iter().map(|cut| (cut.depth(values), cut)).collect();
    ranked.sort_unstable_by(|(first_depth, first), (second_depth, second)| {
        second_depth.total_cmp(first_depth).then_with(|| first.terms.cmp(&second.terms))
    });
    ranked.dedup_by(|(_, first), (_, second)| first == second);

    let mut chosen = Vec::new();
    let mut cuts_with_variable = vec![0; values.len()];
    for (_, cut) in ranked {
        if chosen.len() == max_cuts {
            break;
        }
        let overlap: usize =
            cut.terms.iter().map(|&(variable, _)| cuts_with_variable[variable]).sum();
        if overlap <= MAX_OVERLAP * cut.terms.len() {
            for &(variable, _) in cut.terms.iter() {
                cuts_with_variable[variable] += 1;
            }
            chosen.push(cut);
        }
    }
    chosen
}
