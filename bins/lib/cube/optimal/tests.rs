use std::sync::OnceLock;

use super::database::{Database, Plan};
use super::pattern::Indexer;
use super::search::{Iteration, Opening};
use super::{Progress, Solver, STORED, TRANSIENT};
use crate::cube::bidirectional;
use crate::cube::moves::MoveSet;
use crate::cube::pieces::Cube;
use crate::cube::settings::Settings;
use crate::cube::symmetry::Symmetry;
use crate::cube::tests::{cube, random_moves};
use crate::cube::two_phase::Scout;
use crate::cube::vector::{dispatch, Job, Lanes};
use crate::rng::Rng;

/// Every option of a shape, each with a base that is quick to build.
const QUICK: [Plan; 4] =
    [Plan::new(1, 1, 4, 5), Plan::new(70, 3, 4, 4), Plan::new(35, 1, 8, 4), Plan::new(1, 3, 11, 4)];

fn databases() -> &'static [Database] {
    static ALL: OnceLock<[Database; 4]> = OnceLock::new();
    ALL.get_or_init(|| QUICK.map(|plan| Database::new(plan, None, 2).unwrap()))
}

fn index(indexer: &Indexer, cube: impl Lanes) -> usize {
    indexer.index(cube, indexer.row(cube))
}

fn bound(database: &Database, cube: Cube) -> u8 {
    database.bound(&database.memory, index(&database.indexer, cube), 0)
}

fn solve(database: &Database, cube: Cube, threads: usize) -> usize {
    let mut search = Progress::new(cube);
    while search.solution.is_none() {
        search.deepen(database, threads);
    }
    let solution = search.solution.unwrap();
    assert_eq!(cube.after(&solution), Cube::SOLVED);
    solution.len()
}

#[test]
fn no_database_overestimates() {
    for (database, plan) in databases().iter().zip(QUICK) {
        for seed in 0..20_000 {
            let mut walked = Cube::SOLVED;
            for (steps, turn) in (1..).zip(random_moves(&mut Rng::new(seed), 8)) {
                walked = walked.after(&[turn]);
                assert!(bound(database, walked) <= steps, "{}, seed {seed}", plan.shape);
            }
        }
    }
}

#[test]
fn bounds_above_the_base_are_exact_distances() {
    for (database, plan) in databases().iter().zip(QUICK) {
        let clamped = |cube| bound(database, cube).max(plan.base);
        for seed in 0..3000 {
            let cube = Cube::SOLVED.after(&random_moves(&mut Rng::new(seed), 9));
            let nearest = MoveSet::ALL.map(|turn| clamped(cube.after(&[turn]))).min().unwrap();
            if clamped(cube) > plan.base {
                assert_eq!(
                    clamped(cube),
                    (nearest + 1).min(plan.base + 3),
                    "{}, seed {seed}",
                    plan.shape
                );
            }
            let image = Symmetry::all()[seed as usize % 16].apply(&cube);
            assert_eq!(clamped(image), clamped(cube), "{}, seed {seed}", plan.shape);
        }
    }
}

#[test]
fn plans_grow_and_have_room_for_their_rows() {
    assert!(STORED.windows(2).all(|pair| pair[0].bytes() < pair[1].bytes()));
    assert!(TRANSIENT.windows(2).all(|pair| pair[0].0.bytes() < pair[1].0.bytes()));
    for Plan { shape, .. } in QUICK {
        let rows = Indexer::new(shape).classes.representatives.len();
        assert_eq!((rows * shape.columns()) as u64, shape.entries());
    }
}

#[test]
fn vector_and_portable_paths_agree() {
    struct Index<'a>(&'a Indexer, Cube, Cube);
    impl Job for Index<'_> {
        type Output = usize;
        fn run<V: Lanes>(self) -> usize {
            index(self.0, V::load(&self.1).then(V::load(&self.2)))
        }
    }
    for database in databases() {
        for seed in 0..2000 {
            let mut rng = Rng::new(seed);
            let (a, b) = (Cube::random(&mut rng), Cube::random(&mut rng));
            let portable = index(&database.indexer, a * b);
            assert_eq!(dispatch(Index(&database.indexer, a, b)), portable, "seed {seed}");
        }
        let cube = Cube::random(&mut Rng::new(1));
        let openings = Vec::from_iter(MoveSet::ALL.map(|turn| Opening::default().then(turn)));
        let iteration = || Iteration::new(database, cube, 10, &openings);
        assert_eq!(dispatch(&iteration()), (&iteration()).run::<Cube>());
    }
}

#[test]
fn lengths_agree_with_the_bidirectional_search() {
    let mut reference = bidirectional::Solver::new(1);
    let mut check = |cube: Cube, number: usize| {
        let shortest = reference.solve(&cube).unwrap().unwrap();
        assert_eq!(cube.after(&shortest), Cube::SOLVED);
        let database = &databases()[number % QUICK.len()];
        assert_eq!(solve(database, cube, 1 + number % 3), shortest.len(), "cube {number}");
    };
    for seed in 0..600 {
        check(Cube::SOLVED.after(&random_moves(&mut Rng::new(seed as u64), seed % 11)), seed);
    }
    // Symmetric positions have their openings thinned out.
    for text in
        ["M2 E2 S2", "M' E' M E", "U D'", "R2 L2 U2 R2 L2 D2", "R L F B U D", "R L' U2 D2 F B' U D"]
    {
        (0..4).for_each(|number| check(cube(text), number));
    }
}

#[test]
fn lengths_stay_shortest_with_the_scout() {
    let mut reference = bidirectional::Solver::new(1);
    let settings = Settings { threads: 2, folder: None, table_bytes: u64::MAX };
    let mut solver = Solver::new(settings).unwrap();
    solver.scout = Some(Scout::new().unwrap());
    let mut scouted = 0;
    for seed in 0..60 {
        let cube = Cube::SOLVED.after(&random_moves(&mut Rng::new(seed), 10));
        let mut search = Progress::new(cube);
        while search.solution.is_none() {
            let length = search.length;
            solver.deepen_together(&mut search).unwrap();
            // Only an iteration of IDA* moves on to the next length.
            scouted += usize::from(search.length == length);
        }
        let solution = search.solution.unwrap();
        assert_eq!(cube.after(&solution), Cube::SOLVED, "seed {seed}");
        assert_eq!(solution.len(), reference.solve(&cube).unwrap().unwrap().len(), "seed {seed}");
    }
    assert!((1..60).contains(&scouted), "the scout solved {scouted} of 60");
}

#[test]
fn the_scout_needs_stored_tables_and_room_and_a_long_search() {
    let settings = Settings { threads: 1, folder: None, table_bytes: 200 << 20 };
    let mut solver = Solver::new(settings).unwrap();
    assert!(!solver.should_build_scout(u64::MAX));
    solver.settings.folder = Some("tables".into());
    assert!(solver.should_build_scout(u64::MAX) && !solver.should_build_scout(1000));

    let needed = solver.database.memory.len() as u64 + Scout::bytes();
    for (percent, fits) in [(100, true), (99, true), (98, false)] {
        solver.settings.table_bytes = (needed * percent).div_ceil(100);
        assert_eq!(solver.should_build_scout(u64::MAX), fits, "{percent}%");
    }
}
