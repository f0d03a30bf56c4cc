//! The factors against multiplication, and cuts and proofs against every whole point.

use super::factor::Factors;
use super::matrix::Matrix;
use super::proof::Proof;
use super::simplex::{Simplex, Status};
use super::{zero_half, Row};
use crate::rng::Rng;

const VARIABLES: usize = 9;

/// A row on a few variables, which half of the time is a covering constraint.
fn random_row(rng: &mut Rng) -> Row {
    let mut variables: Vec<usize> = (0..VARIABLES).collect();
    rng.shuffle(&mut variables);
    variables.truncate(2 + rng.below(2));
    if rng.chance(0.5) {
        return Row::at_least(variables.into_iter().map(|variable| (variable, 1)).collect(), 1);
    }
    let terms = variables.into_iter().map(|variable| (variable, [-1, 1, 1, 2][rng.below(4)]));
    Row::at_least(terms.collect(), rng.below(2) as i32)
}

fn holds(row: &Row, point: &[f64]) -> bool {
    (0.0..=f64::from(row.upper - row.lower)).contains(&row.slack(point))
}

/// The whole points that meet the rows and the bounds of `simplex`.
fn whole_points(simplex: &Simplex) -> Vec<Vec<f64>> {
    let mut points = Vec::new();
    for bits in 0..1 << VARIABLES {
        let point: Vec<f64> = (0..VARIABLES).map(|index| f64::from(bits >> index & 1)).collect();
        let mut pairs = point.iter().zip(&simplex.bounds);
        let is_within = pairs.all(|(value, &[lower, upper])| (lower..=upper).contains(value));
        if is_within && simplex.rows.iter().all(|row| holds(row, &point)) {
            points.push(point);
        }
    }
    points
}

/// A program with one variable fixed, solved to its optimum. There is none if it is infeasible.
fn solved_program(rng: &mut Rng) -> Option<Simplex> {
    let mut simplex = Simplex::new(vec![1; VARIABLES], (0..14).map(|_| random_row(rng)).collect());
    simplex.bounds[0] = [rng.below(2) as f64; 2];
    (simplex.advance(f64::MAX) == Status::Optimal).then_some(simplex)
}

#[test]
fn cuts_and_substitution_keep_exactly_the_whole_points() {
    let mut cut_count = 0;
    for seed in 0..1000 {
        let rng = &mut Rng::new(seed);
        let Some(mut simplex) = solved_program(rng) else {
            continue;
        };
        let expected = whole_points(&simplex);
        let cuts = zero_half::separate(&simplex.rows, &simplex.bounds, &simplex.values(), rng);
        cut_count += cuts.len();
        simplex.substitute_fixed_variables();
        simplex.change_rows(simplex.rows.len(), cuts);
        assert_eq!(whole_points(&simplex), expected, "seed {seed}");
    }
    assert!(cut_count > 200, "{cut_count} cuts");
}

#[test]
fn what_a_proof_forces_holds_at_every_whole_point_below_the_cutoff() {
    let mut equations = 0;
    for seed in 0..1000 {
        let Some(simplex) = solved_program(&mut Rng::new(seed)) else {
            continue;
        };
        let proof = Proof::new(&simplex, Status::Optimal).unwrap();
        for point in whole_points(&simplex) {
            let cutoff = point.iter().sum::<f64>() as usize + 1;
            assert!(proof.lower() < cutoff, "seed {seed}");
            for (variable, &value) in point.iter().enumerate().skip(1) {
                assert_ne!(proof.forced_value(variable, cutoff), Some(value == 0.0), "seed {seed}");
            }
            for (row, &multiplier) in simplex.rows.iter().zip(simplex.duals()) {
                if proof.forces_lower_limit(multiplier, cutoff) {
                    equations += 1;
                    assert_eq!(row.slack(&point), 0.0, "seed {seed}");
                }
            }
        }
    }
    assert!(equations > 200, "{equations} equations");
}

#[test]
fn the_factors_undo_a_multiplication() {
    let mut factors = Factors::default();
    for seed in 0..500 {
        let rng = &mut Rng::new(seed);
        let size = 1 + rng.below(12);
        let mut heavy_rows: Vec<usize> = (0..size).collect();
        rng.shuffle(&mut heavy_rows);
        // Column `i` is multiplied by `i + 1`. One heavy entry in each keeps the matrix regular.
        let mut matrix = Matrix::default();
        let mut product = Vec::new();
        for (column, &heavy_row) in heavy_rows.iter().enumerate() {
            let rows = (0..size).filter(|&row| row == heavy_row || rng.chance(0.2));
            matrix.push(rows.map(|row| (row, if row == heavy_row { 12.0 } else { -1.0 })));
            let entries = matrix[column].iter();
            product.extend(entries.map(|&(row, value)| (row, value * (column + 1) as f64)));
        }
        let column_of_slot = factors.factorize(&matrix).unwrap();
        let mut solution = vec![0.0; size];
        factors.solve([&product, &[]], |slot, [value, _]| solution[column_of_slot[slot]] = value);
        for (column, value) in solution.into_iter().enumerate() {
            assert!((value - (column + 1) as f64).abs() < 1e-9, "seed {seed}");
        }
    }
}
