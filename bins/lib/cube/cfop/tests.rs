use std::collections::{HashMap, HashSet};

use super::algorithm::Algorithm;
use super::cases::{F2L, OLL, PLL};
use super::last_layer::LastLayer;
use super::pairs::{open_slots, Pairs, Pattern};
use crate::cube::pieces::Cube;

fn has_cross(cube: &Cube) -> bool {
    cube.0[4..8] == Cube::SOLVED.0[4..8]
}

fn is_oriented(cube: &Cube) -> bool {
    cube.0.iter().all(|&piece| piece < 16)
}

/// One position for each value of `key` that `generators` can reach.
fn orbit<K: std::hash::Hash + Eq>(generators: &[Cube], key: impl Fn(&Cube) -> K) -> Vec<Cube> {
    let mut seen = HashSet::from([key(&Cube::SOLVED)]);
    let mut cubes = vec![Cube::SOLVED];
    let mut done = 0;
    while let Some(&cube) = cubes.get(done) {
        let next = generators.iter().map(|&generator| cube * generator);
        cubes.extend(next.filter(|next| seen.insert(key(next))));
        done += 1;
    }
    cubes
}

fn effects(texts: &[&str]) -> Vec<Cube> {
    texts.iter().map(|text| Algorithm::written(text).effect).collect()
}

#[test]
fn every_algorithm_keeps_the_earlier_stages() {
    for text in F2L {
        let effect = Algorithm::written(text).effect;
        assert!(has_cross(&effect) && open_slots(&effect) == 1, "{text}");
    }
    for (_, text) in OLL.iter().chain(&PLL) {
        let effect = Algorithm::written(text).effect;
        assert!(has_cross(&effect) && open_slots(&effect) == 0, "{text}");
    }
    for (name, text) in PLL {
        assert!(is_oriented(&Algorithm::written(text).effect), "{name}");
    }
}

#[test]
fn the_150_pair_states_fall_into_41_cases() {
    let pairs = Pairs::new();
    let pattern = |cube: &Cube| Pattern::of(&cube.inverse(), 0);
    let states = orbit(&effects(&["U", "R U R'", "F' U F"]), pattern);
    assert_eq!(states.len(), 150);
    let mut numbers = HashSet::new();
    for cube in &states[1..] {
        numbers.insert(pairs.case_number(pattern(cube)).unwrap());
        let way = pairs.ways(pattern(cube), 1).next().unwrap();
        let after = cube.after(&way.moves);
        assert!(has_cross(&after) && open_slots(&after) == 0);
    }
    assert_eq!(numbers, (1..=41).collect());
}

#[test]
fn a_pair_can_be_fetched_from_any_slots() {
    let pairs = Pairs::new();
    let lifts = effects(&["U", "R U R'", "R' U R", "F U F'", "L U L'", "L' U L", "B U B'"]);
    for slot in 0..4 {
        let pattern = |cube: &Cube| Pattern::of(&cube.inverse(), slot);
        let states = orbit(&lifts, pattern);
        assert_eq!(states.len(), 24 * 16);
        for cube in &states[1..] {
            let holds =
                |at: &usize| cube.piece(8 + at) == 8 + slot || cube.piece(20 + at) == 20 + slot;
            let open = (0..4).filter(holds).fold(1 << slot, |open, at| open | 1 << at);
            let way = pairs.ways(pattern(cube), open).next().unwrap();
            assert_eq!(open_slots(&cube.after(&way.moves)) >> slot & 1, 0);
            assert!(has_cross(&way.effect) && open_slots(&way.effect) & !open == 0);
        }
    }
}

#[test]
fn all_62208_last_layers_are_recognised_and_solved() {
    let last_layer = LastLayer::new();
    let generators = effects(&["U", "R U R' U R U2 R'", "F R U R' U' F'", "R U R' U' R' F R F'"]);
    let states = orbit(&generators, |cube| *cube);
    assert_eq!(states.len(), 62_208);
    let (mut olls, mut plls) = (HashMap::new(), HashMap::new());
    for cube in states {
        let [oll, pll] = last_layer.finish(&cube);
        let oriented = cube.after(&oll.moves);
        assert!(is_oriented(&oriented) && has_cross(&oriented) && open_slots(&oriented) == 0);
        assert_eq!(oriented.after(&pll.moves), Cube::SOLVED);
        *olls.entry(last_layer.oll_case(&cube)).or_insert(0) += 1;
        if is_oriented(&cube) {
            *plls.entry(last_layer.pll_case(&cube)).or_insert(0) += 1;
        }
    }
    assert_eq!((olls.len(), olls[&None]), (58, 288));
    assert_eq!((plls.len(), plls[&None]), (22, 4));
}
