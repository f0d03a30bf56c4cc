//! The last layer in two looks: orient it (OLL), then permute it (PLL).

use super::algorithm::Algorithm;
use super::cases::{OLL, PLL};
use crate::cube::pieces::Cube;

/// Three edges and three corners of the U layer, which determine the fourth of each.
const SLOTS: [usize; 6] = [0, 1, 2, 16, 17, 18];

/// What is known of one pattern.
#[derive(Clone, Default)]
struct Entry {
    /// The index of its case; none if the stage is done, or wants only a turn of U.
    case: Option<usize>,
    algorithms: Vec<Algorithm>,
}

pub struct LastLayer {
    orientations: Vec<Entry>,
    permutations: Vec<Entry>,
}

fn orientation_pattern(cube: &Cube) -> usize {
    SLOTS.iter().fold(0, |key, &slot| key << 2 | cube.orientation(slot) as usize)
}

fn permutation_pattern(cube: &Cube) -> usize {
    SLOTS.iter().fold(0, |key, &slot| key << 2 | cube.piece(slot) & 3)
}

/// Files each case's algorithm, and its mirror image, under the patterns that they solve from
/// each side when followed by one of `endings`.
fn catalogue(
    cases: &[(&str, &str)],
    pattern: fn(&Cube) -> usize,
    endings: &[Algorithm],
) -> Vec<Entry> {
    let mut entries = vec![Entry::default(); 1 << 12];
    let mut file = |algorithm: Algorithm, case: Option<usize>| {
        for side in algorithm.on_every_side() {
            for whole in endings.iter().map(|ending| side.then(ending)) {
                let entry = &mut entries[pattern(&whole.undoing)];
                entry.case = entry.case.or(case);
                entry.algorithms.push(whole);
                entry.algorithms.sort_by_key(|known| known.moves.len());
                entry.algorithms.dedup_by_key(|known| known.effect);
            }
        }
    };
    file(Algorithm::new([]), None);
    for (case, (_, text)) in cases.iter().enumerate() {
        let algorithm = Algorithm::written(text);
        file(algorithm.clone(), Some(case));
        file(algorithm.mirrored(), None);
    }
    entries
}

impl LastLayer {
    pub fn new() -> Self {
        let adjustments = Algorithm::adjustments();
        Self {
            orientations: catalogue(&OLL, orientation_pattern, &adjustments[..1]),
            permutations: catalogue(&PLL, permutation_pattern, &adjustments),
        }
    }

    /// The OLL and the PLL that together are shortest. The first two layers must be solved.
    pub fn finish(&self, cube: &Cube) -> [&Algorithm; 2] {
        let orienting = &self.orientations[orientation_pattern(cube)].algorithms;
        let endings = orienting.iter().map(|oll| {
            let oriented = *cube * oll.effect;
            [oll, &self.permutations[permutation_pattern(&oriented)].algorithms[0]]
        });
        let shortest = endings.min_by_key(|[oll, pll]| oll.moves.len() + pll.moves.len());
        shortest.expect("every orientation has an algorithm")
    }

    /// The index in `OLL` of the case on `cube`, whose first two layers must be solved.
    pub fn oll_case(&self, cube: &Cube) -> Option<usize> {
        self.orientations[orientation_pattern(cube)].case
    }

    /// The index in `PLL` of the case on `cube`, whose last layer must be oriented.
    pub fn pll_case(&self, cube: &Cube) -> Option<usize> {
        self.permutations[permutation_pattern(cube)].case
    }
}
