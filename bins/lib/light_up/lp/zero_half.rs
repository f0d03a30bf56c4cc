//! Zero-half cuts: add up some rows and bounds so that every coefficient is even and the right side
//! odd, then halve, and round the right side up.
//!
//! Such a cut is violated when the inequalities in the sum have less than 1 of slack in all. Sums
//! are sought by Gaussian elimination modulo 2, of the variables farthest from a bound first, after
//! Koster, Zymolka and Kutschka. Only short sums are kept, since dense cuts slow every later pivot.

use super::*;

/// Limits on a sum's members and slack, and on a cut's terms and coefficients.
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

/// Up to `most` cuts that the simplex method's present solution violates.
pub fn separate(simplex: &Simplex, most: usize, rng: &mut Rng) -> Vec<Row> {
    let (values, vars) = (simplex.values(), simplex.costs.len());
    let mut distances: Vec<f64> =
        values[..vars].iter().map(|&value| value.min(1.0 - value)).collect();
    let (mut sums, mut sums_with) = (Vec::new(), vec![Vec::new(); vars]);
    for (row, &activity) in simplex.rows.iter().zip(&values[vars..]) {
        distances.push(activity - f64::from(row.lower));
        if activity - f64::from(row.lower) < MAX_SLACK {
            let mut sum = Sum { members: Vec::new(), odd: row.lower % 2 != 0 };
            for &(var, _) in row.terms.iter().filter(|term| term.1 % 2 != 0) {
                sum.odd ^= values[var] > 0.5;
                if distances[var] > TIGHT {
                    sum.members.push(var);
                    sums_with[var].push(sums.len());
                }
            }
            sum.members.sort_unstable();
            sum.members.push(distances.len() - 1);
            sums.push(sum);
        }
    }

    // The order is blurred, so that each round finds other sums.
    let mut order: Vec<(f64, usize)> = (0..vars)
        .filter(|&var| distances[var] > TIGHT)
        .map(|var| (distances[var] * (100 + rng.below(300)) as f64, var))
        .collect();
    order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let slack = |members: &[usize]| members.iter().map(|&member| distances[member]).sum::<f64>();
    let rows_of = |sum: &Sum| sum.members.partition_point(|&member| member < vars);
    // The most promising violated form that each sum has taken: its merit and its rows' slacks.
    let mut violated = vec![(0.0, Vec::new()); sums.len()];
    for (_, var) in order {
        let mut holders = std::mem::take(&mut sums_with[var]);
        holders.sort_unstable();
        holders.dedup();
        holders.retain(|&index| sums[index].members.binary_search(&var).is_ok());
        let price = |&index: &usize| {
            let members = &sums[index].members;
            (1000.0 * slack(&members[rows_of(&sums[index])..])) as usize + members.len()
        };
        let Some(pivot) = holders.iter().copied().min_by_key(price) else {
            continue;
        };
        let pivot_sum = std::mem::take(&mut sums[pivot]);
        for index in holders.into_iter().filter(|&index| index != pivot) {
            let sum = &mut sums[index];
            sum.members = xor(&sum.members, &pivot_sum.members);
            sum.odd ^= pivot_sum.odd;
            let rows = &sum.members[rows_of(sum)..];
            if sum.members.len() > MAX_MEMBERS || slack(rows) > MAX_SLACK {
                *sum = Sum::default();
                continue;
            }
            let merit = if sum.odd {
                (MAX_SLACK - slack(&sum.members)) / (rows.len() as f64).sqrt()
            } else {
                0.0
            };
            if merit > violated[index].0 {
                violated[index] = (merit, rows.to_vec());
            }
            for &member in &pivot_sum.members[..rows_of(&pivot_sum)] {
                sums_with[member].push(index);
            }
        }
    }

    violated.retain(|sum| sum.0 > 0.0);
    violated.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    violated.dedup();
    let halved = violated.iter().take(most).filter_map(|(_, slacks)| {
        halve(slacks.iter().map(|slack| &simplex.rows[slack - vars]), &values)
    });
    halved.collect()
}

fn xor(left: &[usize], right: &[usize]) -> Vec<usize> {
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
    terms.retain_mut(|(var, factor)| {
        // An odd coefficient is made even by adding `-x >= -1` or `x >= 0`.
        if *factor % 2 != 0 && values[*var] > 0.5 {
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
