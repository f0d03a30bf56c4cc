use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use super::endgame::{EndgameTable, Phase};
use super::endings::Endings;
use super::phase1::{Phase1, LEAVING};
use super::phase2::{self, Phase2};
use super::search::Search;
use super::tables::{Horizons, Tables};
use super::walk::Walk;
use crate::cube::bidirectional;
use crate::cube::coordinates::{flip, slice_slots, twist};
use crate::cube::moves::{simplify, undo, Move, MoveSet};
use crate::cube::notation::scramble;
use crate::cube::pieces::Cube;
use crate::cube::tests::{cube, random_moves};
use crate::cube::vector::Job;
use crate::rng::Rng;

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

fn phase1_aspect(cube: &Cube) -> [usize; 3] {
    [twist(*cube), flip(*cube), slice_slots(*cube)]
}

/// A position that `length` random moves of phase 2 lead to.
fn in_subgroup(rng: &mut Rng, length: usize) -> Cube {
    let turns = Vec::from_iter(phase2::MOVES);
    let moves = Vec::from_iter((0..length).map(|_| turns[rng.below(10)]));
    Cube::SOLVED.after(&moves)
}

/// Asserts that each filter admits the `keys` within its distance, and few of the others.
fn assert_filters_match(table: &EndgameTable, keys: &[(u64, u8)]) {
    for (limit, filter) in (0..).zip(table.filters()) {
        let (mut beyond, mut admitted) = (0, 0);
        for &(key, distance) in keys {
            if distance <= limit {
                assert!(filter.admits(key), "distance {distance} in filter {limit}");
            } else {
                beyond += 1;
                admitted += usize::from(filter.admits(key));
            }
        }
        assert!(admitted <= beyond / 30, "filter {limit} admits {admitted} of {beyond} wrongly");
    }
}

/// The number of keys within each distance up to `horizon`.
fn count_keys(phase: &impl Phase, horizon: usize) -> Vec<usize> {
    let mut within = BTreeSet::from([phase.goal()]);
    let mut counts = vec![1];
    for _ in 0..horizon {
        let mut neighbours = Vec::new();
        within.iter().for_each(|&key| phase.neighbours(key, &mut neighbours));
        within.extend(neighbours);
        counts.push(within.len());
    }
    counts
}

#[test]
fn phase_1_filters_admit_the_states_within_their_distance() {
    let phase = Phase1::new();
    let states = explore(&Vec::from_iter(MoveSet::ALL), 5, phase1_aspect);
    let key = |cube: Cube| u64::from(phase.key(phase.state(cube)));
    let keys = Vec::from_iter(states.iter().map(|&(cube, distance)| (key(cube), distance)));
    let table = EndgameTable::new(&phase, 8, None).unwrap();
    assert_filters_match(&table, &keys);
    assert_eq!(count_keys(&phase, 6), Phase1::COUNTS[..=6]);

    // The last filter is exact. Of all 2,217,093,120 states, 138,155,502 are within 8 moves.
    let (last, rng) = (table.filters()[8], &mut Rng::new(1));
    assert!((0..2000).all(|_| last.admits(key(Cube::SOLVED.after(&random_moves(rng, 8))))));
    let admitted = (0..20_000).filter(|_| last.admits(key(Cube::random(rng)))).count();
    assert!(admitted.abs_diff(1246) < 120, "{admitted} of 20,000");
}

#[test]
fn phase_2_filters_admit_the_states_within_their_distance() {
    let phase = Phase2::new();
    let states = explore(&Vec::from_iter(phase2::MOVES), 6, |cube| *cube);
    let keys = Vec::from_iter(states.iter().map(|&(cube, distance)| (phase.key(cube), distance)));
    let table = EndgameTable::new(&phase, 6, None).unwrap();
    assert_filters_match(&table, &keys);
    assert_eq!(count_keys(&phase, 7), Phase2::COUNTS[..=7]);
    for &(cube, distance) in states.iter().step_by(50) {
        let moves = phase.solve(cube, &table.filters()).unwrap();
        assert_eq!((cube.after(&moves), moves.len()), (Cube::SOLVED, distance.into()));
        assert_eq!(phase.solve(cube, &table.filters()[..distance.into()]), None);
    }
}

#[test]
fn the_endings_are_all_the_canonical_ways_into_the_subgroup() {
    let mut sequences = vec![Vec::new()];
    for _ in 0..4 {
        let longer = |moves: Vec<Move>| {
            MoveSet::following(&moves).map(move |turn| [&moves[..], &[turn]].concat())
        };
        sequences = sequences.into_iter().flat_map(longer).collect();
    }
    let mut expected: HashMap<[usize; 3], Vec<Vec<Move>>> = HashMap::new();
    for moves in sequences.into_iter().filter(|moves| LEAVING.contains(moves[3])) {
        expected.entry(phase1_aspect(&Cube::SOLVED.after(&undo(&moves)))).or_default().push(moves);
    }

    let phase = Phase1::new();
    let endings = Endings::new(&phase, 4);
    for expected in expected.into_values() {
        let state = phase.state(Cube::SOLVED.after(&undo(&expected[0])));
        let found = endings.bucket(state).iter().filter(|ending| ending.hash == state.hash());
        let mut found = Vec::from_iter(found.map(|ending| [0, 1, 2, 3].map(|at| ending.turn(at))));
        found.sort();
        assert_eq!(expected, found);
    }
}

/// Runs `search` to its end, and checks that what it finds solves `cube`.
fn length_found(mut search: Search, cube: Cube, tables: &Tables, threads: usize) -> Option<usize> {
    while !search.is_over() {
        search.deepen(tables, threads);
    }
    let solution = search.solution()?;
    assert_eq!(cube.after(&solution), Cube::SOLVED);
    Some(solution.len())
}

#[test]
fn a_thorough_search_misses_no_solution_with_any_tables() {
    let all_tables = [Horizons::new(4, 3, 2), Horizons::new(5, 5, 5), Horizons::new(6, 7, 4)]
        .map(|horizons| Tables::new(horizons, None).unwrap());
    let mut cubes =
        ["M2 E2 S2", "M' E' M E", "U D'", "R L F B U D", "R L' U2 D2 F B' U D"].map(cube).to_vec();
    for seed in 0..150 {
        let rng = &mut Rng::new(seed as u64);
        cubes.push(Cube::SOLVED.after(&random_moves(rng, 1 + seed % 9)));
        cubes.push(in_subgroup(rng, seed % 6).after(&random_moves(rng, seed % 5)));
    }
    let mut reference = bidirectional::Solver::new(1);
    for (number, cube) in cubes.into_iter().enumerate() {
        let shortest = reference.solve(&cube).unwrap().unwrap().len();
        let threads = 1 + number % 2;
        for tables in &all_tables {
            let within = |limit: usize| Search::new(&cube, limit as u8, true);
            assert_eq!(length_found(within(shortest), cube, tables, threads), Some(shortest));
            if shortest > 0 {
                assert_eq!(length_found(within(shortest - 1), cube, tables, threads), None);
            }
        }
        let mut improving = Search::new(&cube, 20, true);
        improving.improve_until = Some(Instant::now() + Duration::from_secs(3600));
        assert_eq!(length_found(improving, cube, &all_tables[2], threads), Some(shortest));
    }
}

#[test]
fn premoves_find_a_run_within_the_subgroup_in_the_middle_of_a_solution() {
    let tables = Tables::new(Horizons::new(6, 7, 4), None).unwrap();
    for (seed, premoves) in (0..).zip(["R", "F'", "L' U", "B R2", "R' D2 F"].repeat(6)) {
        let rng = &mut Rng::new(seed);
        let premoves = scramble(premoves).unwrap();
        // Phase 1 is canonical, and its last move leaves the subgroup.
        let phase1 = std::iter::repeat_with(|| simplify(random_moves(rng, 7)))
            .find(|moves| moves.len() == 7 && LEAVING.contains(moves[6]))
            .unwrap();
        let solving = Cube::SOLVED.after(&phase1) * in_subgroup(rng, 6);
        let cube = solving.after(&premoves).inverse();
        // Without pre-moves, phase 1 would have to take in the six moves as well.
        let length = 7 + premoves.len() as u8;
        let mut search = Search::new(&cube, length + 6, true);
        while search.solution().is_none() && search.length <= length {
            search.deepen(&tables, 1 + seed as usize % 2);
        }
        let solution = search.solution().unwrap_or_else(|| panic!("seed {seed}"));
        assert_eq!(cube.after(&solution), Cube::SOLVED, "seed {seed}");
    }
}

#[test]
fn a_generous_limit_does_not_lengthen_phase_2() {
    let tables = Tables::new(Horizons::new(6, 7, 4), None).unwrap();
    for seed in 0..10 {
        let cube = in_subgroup(&mut Rng::new(seed), 13);
        let mut search = Search::new(&cube, 30, true);
        search.improve_until = Some(Instant::now());
        assert!(length_found(search, cube, &tables, 1).unwrap() <= 13, "seed {seed}");
    }
}

#[test]
fn a_search_gives_up_after_its_lookups() {
    let tables = Tables::new(Horizons::new(6, 7, 4), None).unwrap();
    // The superflip needs 20 moves, and ruling out 19 would take hours.
    let superflip = cube("UBULURUFURURFRBRDRFUFLFRFDFDFDLDRDBDLULBLFLDLBUBRBLBDB");
    let mut search = Search::new(&superflip, 19, true);
    search.most_lookups = 100_000;
    assert_eq!(length_found(search, superflip, &tables, 2), None);
}

#[test]
fn vector_and_portable_paths_agree() {
    let tables = Tables::new(Horizons::new(6, 7, 4), None).unwrap();
    for seed in 0..10 {
        let cube = Cube::random(&mut Rng::new(seed));
        let [mut vector, mut portable] = [(); 2].map(|()| Search::new(&cube, 22, false));
        while vector.solution().is_none() {
            vector.deepen(&tables, 1);
            let roots = portable.roots(&tables, false);
            Walk::new(&portable, &tables, &roots, &AtomicUsize::new(0)).run::<Cube>();
            portable.length += 1;
            assert_eq!(vector.solution(), portable.solution(), "seed {seed}");
        }
        assert_eq!(cube.after(&portable.solution().unwrap()), Cube::SOLVED, "seed {seed}");
    }
}
