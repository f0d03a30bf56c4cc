//! Zero-half cuts: add up some rows and bounds so that every coefficient is even and the right side
//! odd, then halve, and round the right side up.
//!
//! Such a cut is violated when the inequalities in the sum have less than 1 of slack in all. Sums
//! are sought by Gaussian elimination modulo 2, of the variables farthest from a bound first, after
//! Koster, Zymolka and Kutschka. Only short sums are kept, since dense cuts slow every later pivot.

use std::collections::HashSet;

use super::simplex::Simplex;
use super::Row;
use crate::rng::Rng;

const MAX_MEMBERS: usize = 60;
const MAX_TERMS: usize = 120;
const MAX_SLACK: f64 = 0.9;
const MAX_COEFFICIENT: i32 = 50;
const TIGHT: f64 = 1e-6;

/// A sum of rows, modulo 2.
#[derive(Clone, Default)]
struct Sum {
    /// In order: the fractional variables with an odd coefficient, then the slacks of the rows.
    members: Vec<usize>,
    /// Whether the right side is odd, with every variable measured from its nearer bound.
    odd: bool,
}

/// Up to `most` cuts that the simplex method's present solution violates, the deepest first.
pub fn separate(simplex: &Simplex, most: usize, rng: &mut Rng) -> Vec<Row> {
    let (values, variables) = (simplex.values(), simplex.costs.len());
    let mut distances: Vec<f64> = values[..variables]
        .iter()
        .map(|&value| value.min(1.0 - value))
        .collect();
    let (mut sums, mut sums_with) = (Vec::new(), vec![Vec::new(); variables]);
    for (row, &activity) in simplex.rows.iter().zip(&values[variables..]) {
        distances.push(activity - f64::from(row.lower));
        if activity - f64::from(row.lower) < MAX_SLACK {
            let mut sum = Sum {
                members: Vec::new(),
                odd: row.lower % 2 != 0,
            };
            for &(variable, _) in row.terms.iter().filter(|term| term.1 % 2 != 0) {
                sum.odd ^= values[variable] > 0.5;
                if distances[variable] > TIGHT {
                    sum.members.push(variable);
                    sums_with[variable].push(sums.len());
                }
            }
            sum.members.sort_unstable();
            sum.members.push(distances.len() - 1);
            sums.push(sum);
        }
    }

    let mut order: Vec<(f64, usize)> = (0..variables)
        .filter(|&variable| distances[variable] > TIGHT)
        .map(|variable| (distances[variable] * (100 + rng.below(50)) as f64, variable))
        .collect();
    order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let slack = |members: &[usize]| members.iter().map(|&member| distances[member]).sum::<f64>();
    let rows_of = |sum: &Sum| sum.members.partition_point(|&member| member < variables);
    let mut violated = HashSet::new();
    for (_, variable) in order {
        let mut holders = std::mem::take(&mut sums_with[variable]);
        holders.sort_unstable();
        holders.dedup();
        holders.retain(|&index| sums[index].members.binary_search(&variable).is_ok());
        let price = |&index: &usize| {
            let members = &sums[index].members;
            (200.0 * slack(&members[rows_of(&sums[index])..])) as usize + members.len()
        };
        let Some(pivot) = holders.iter().copied().min_by_key(price) else {
            continue;
        };
        let pivot_sum = std::mem::take(&mut sums[pivot]);
        for index in holders.into_iter().filter(|&index| index != pivot) {
            let sum = &mut sums[index];
            sum.members = symmetric_difference(&sum.members, &pivot_sum.members);
            sum.odd ^= pivot_sum.odd;
            let rows = &sum.members[rows_of(sum)..];
            if sum.members.len() > MAX_MEMBERS || slack(rows) > MAX_SLACK {
                *sum = Sum::default();
                continue;
            }
            if sum.odd && slack(&sum.members) < MAX_SLACK {
                violated.insert(rows.to_vec());
            }
            for &member in &pivot_sum.members[..rows_of(&pivot_sum)] {
                sums_with[member].push(index);
            }
        }
    }

    let halved = violated.iter().filter_map(|slacks| {
        halve(
            slacks.iter().map(|slack| &simplex.rows[slack - variables]),
            &values,
        )
    });
    deepest(halved.collect(), &values[..variables], most)
}

fn symmetric_difference(left: &[usize], right: &[usize]) -> Vec<usize> {
    let mut result = Vec::with_capacity(left.len() + right.len());
    let (mut i, mut j) = (0, 0);
    while let (Some(&a), Some(&b)) = (left.get(i), right.get(j)) {
        if a != b {
            result.push(a.min(b));
        }
        i += usize::from(a <= b);
        j += usize::from(b <= a);
    }
    result.extend(left[i..].iter().chain(&right[j..]));
    result
}

/// The cut from the lower limits of `rows`, valid whatever `values` are; none if it is unwieldy.
fn halve<'a>(rows: impl Iterator<Item = &'a Row>, values: &[f64]) -> Option<Row> {
    let (mut terms, mut lower) = (Vec::new(), 0);
    for row in rows {
        terms.extend_from_slice(&row.terms);
        lower += row.lower;
    }
    terms.sort_unstable_by_key(|term| term.0);
    terms.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    terms.retain_mut(|(variable, factor)| {
        // An odd coefficient is made even by adding `-x >= -1` or `x >= 0`.
        if *factor % 2 != 0 && values[*variable] > 0.5 {
            *factor -= 1;
            lower -= 1;
        }
        *factor = (*factor + 1) >> 1;
        *factor != 0
    });
    let is_handy =
        terms.len() <= MAX_TERMS && terms.iter().all(|term| term.1.abs() <= MAX_COEFFICIENT);
    is_handy.then(|| Row::at_least(terms, (lower + 1) >> 1))
}

/// The cuts that lie deepest, passing over those whose fractional variables are mostly taken.
fn deepest(cuts: Vec<Row>, values: &[f64], most: usize) -> Vec<Row> {
    let depth = |cut: &Row| {
        let activity: f64 = cut
            .terms
            .iter()
            .map(|&(variable, factor)| values[variable] * f64::from(factor))
            .sum();
        let norm: i32 = cut.terms.iter().map(|term| term.1 * term.1).sum();
        (f64::from(cut.lower) - activity) / f64::from(norm + 1).sqrt()
    };
    let mut cuts: Vec<(f64, Row)> = cuts.into_iter().map(|cut| (depth(&cut), cut)).collect();
    cuts.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.terms.cmp(&b.1.terms)));
    cuts.dedup_by(|a, b| a.1 == b.1);
    let mut uses = vec![0; values.len()];
    let is_novel = |cut: &Row| {
        let taken: usize = cut.terms.iter().map(|term| uses[term.0]).sum();
        let is_novel = taken <= 2 * cut.terms.len();
        cut.terms
            .iter()
            .for_each(|term| uses[term.0] += usize::from(is_novel));
        is_novel
    };
    cuts.into_iter()
        .map(|(_, cut)| cut)
        .filter(is_novel)
        .take(most)
        .collect()
}
