//! What moves do to patterns, which is all that is needed to fill a database.

use super::pattern::{corner_samples, Indexer, Shape};
use crate::cube::coordinates::tabulate;
use crate::cube::pieces::Cube;
use crate::cube::table::fill::Space;

/// The patterns under moves. For a fixed placement of the slice, a move or a symmetry permutes
/// and toggles the flip bits, so a column's image is an exclusive or of one entry per nibble.
pub struct Patterns<'a, const NIBBLES: usize> {
    indexer: &'a Indexer,
    next_rows: Vec<[(u16, u16); 18]>,
    /// For the 18 moves and then the 16 symmetries, by placement.
    images: Vec<Vec<[[u32; 16]; NIBBLES]>>,
}

impl<'a, const NIBBLES: usize> Patterns<'a, NIBBLES> {
    /// `NIBBLES` must be `Shape::flip_nibbles`.
    pub fn new(indexer: &'a Indexer) -> Self {
        let (classes, samples, turns) =
            (&indexer.classes, corner_samples(indexer.shape.layers), Cube::turns());
        let next_rows = tabulate(classes.representatives.len(), |row, turn| {
            classes.members[indexer.corners(&(samples(classes.representatives[row]) * turns[turn]))]
        });
        let Shape { pairings, flip_bits, .. } = indexer.shape;
        let mut images = vec![Vec::new(); 34];
        for placement in 0..495 * pairings {
            let sample = |flips: usize| indexer.edge_sample(placement << flip_bits | flips);
            let (unflipped, single) =
                (sample(0), Vec::from_iter((0..flip_bits).map(|bit| sample(1 << bit))));
            for (way, images) in images.iter_mut().enumerate() {
                let image = |cube: &Cube| match turns.get(way) {
                    Some(&turn) => indexer.index(*cube * turn, 0) as u32,
                    None => indexer.index(*cube, way - 18) as u32,
                };
                let (origin, mut nibbles) = (image(&unflipped), [[0; 16]; NIBBLES]);
                nibbles[0] = [origin; 16];
                for (bit, cube) in single.iter().enumerate() {
                    let change = image(cube) ^ origin;
                    for (flips, image) in nibbles[bit / 4].iter_mut().enumerate() {
                        *image ^= change * (flips as u32 >> (bit % 4) & 1);
                    }
                }
                images.push(nibbles);
            }
        }
        Self { indexer, next_rows, images }
    }
}

impl<const NIBBLES: usize> Space for Patterns<'_, NIBBLES> {
    const MOVES: usize = 18;

    fn columns(&self) -> usize {
        self.indexer.shape.columns()
    }

    fn next_row(&self, row: usize, turn: usize) -> (u16, u16) {
        self.next_rows[row][turn]
    }

    fn next_column(&self, turn: usize, symmetry: usize) -> impl Fn(u32) -> u32 {
        let ways = [&self.images[turn][..], &self.images[18 + symmetry]];
        let flip_bits = [4, 8, 11][NIBBLES - 1];
        move |column| {
            // The columns that pad a row lead to themselves, and so are never reached.
            ways.iter().fold(column, |column, images| {
                images.get(column as usize >> flip_bits).map_or(column, |nibbles| {
                    let flips = column as usize % (1 << flip_bits);
                    (0..NIBBLES).fold(0, |image, nibble| {
                        image ^ nibbles[nibble][flips >> (4 * nibble) & 15]
                    })
                })
            })
        }
    }
}
