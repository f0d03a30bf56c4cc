use std::collections::HashMap;

use super::distances::Distances;
use super::phase1::Phase1;
use super::phase2::{Phase2, TURNS};
use crate::cube::moves::{Move, MoveSet};
use crate::cube::pieces::Cube;

/// A position for each `key` within `depth` moves, and its distance, by plain breadth-first search.
fn explore<K: std::hash::Hash + Eq>(
    turns: &[Move],
    depth: u8,
    key: impl Fn(&Cube) -> K,
) -> Vec<(Cube, u8)> {
    let mut seen = HashMap::from([(key(&Cube::SOLVED), (Cube::SOLVED, 0))]);
    for distance in 0..depth {
        let level: Vec<Cube> = seen.values().filter(|it| it.1 == distance).map(|it| it.0).collect();
        for next in level.iter().flat_map(|cube| turns.iter().map(|&turn| cube.after(&[turn]))) {
            seen.entry(key(&next)).or_insert((next, distance + 1));
        }
    }
    seen.into_values().collect()
}

#[test]
fn phase_1_distances_are_exact_up_to_the_horizon() {
    let phase = Phase1::new();
    let mut distances = Distances::new(&phase, None, 0).unwrap();
    let states = explore(&Vec::from_iter(MoveSet::ALL), 5, |cube| phase.state(cube));
    for horizon in [3, 8] {
        distances.extend(&phase, horizon, 2);
        for (cube, distance) in &states {
            assert_eq!(distances.of(&phase, phase.state(cube)), (*distance).min(horizon + 1));
        }
    }
}

#[test]
fn phase_2_distances_are_exact_up_to_the_horizon() {
    let phase = Phase2::new();
    let mut distances = Distances::new(&phase, None, 0).unwrap();
    let corners_and_edges = |cube: &Cube| (cube.0[..8].to_vec(), cube.0[16..].to_vec());
    let states = explore(&TURNS, 6, corners_and_edges);
    for horizon in [4, 9] {
        distances.extend(&phase, horizon, 2);
        for (cube, distance) in &states {
            assert_eq!(distances.of(&phase, phase.state(cube)), (*distance).min(horizon + 1));
        }
    }
    for (cube, distance) in explore(&TURNS, 6, |cube| cube.0[8..].to_vec()) {
        assert_eq!(phase.small_bound(phase.state(&cube)), distance);
    }
}
