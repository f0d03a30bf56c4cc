use super::dense::advance_all;
use super::entry;
use super::fill::{Filling, Space};
use crate::cube::coordinates::{tabulate, twist, with_twist, TWISTS};
use crate::cube::pieces::{Cube, CORNERS};
use crate::cube::symmetry::{Classes, Symmetry};

const COLUMNS: usize = TWISTS.next_multiple_of(32);

/// The corners alone: classes of permutations by twists.
struct Corners {
    classes: Classes,
    next_rows: Vec<[(u16, u16); 18]>,
    turned: Vec<[u32; 18]>,
    images: Vec<[u32; 16]>,
}

fn rank(cube: &Cube) -> usize {
    CORNERS.fold(0, |rank, slot| {
        let smaller = (slot..24).filter(|&later| cube.piece(later) < cube.piece(slot));
        rank * (24 - slot) + smaller.count()
    })
}

fn with_rank(rank: usize) -> Cube {
    let mut unused: Vec<usize> = CORNERS.collect();
    let mut cube = Cube::SOLVED;
    for slot in CORNERS {
        let weight: usize = (1..unused.len()).product();
        cube.set(slot, unused.remove(rank / weight % unused.len()), 0);
    }
    cube
}

impl Corners {
    fn new() -> Self {
        let (turns, symmetries) = (Cube::turns(), Symmetry::all());
        let classes = Classes::new(40_320, |value| {
            Symmetry::upright_images(&with_rank(value)).map(|image| rank(&image))
        });
        let twisted = |value| with_twist(Cube::SOLVED, value);
        Self {
            next_rows: tabulate(classes.representatives.len(), |row, turn| {
                classes.members[rank(&(with_rank(classes.representatives[row]) * turns[turn]))]
            }),
            turned: tabulate(TWISTS, |value, turn| twist(twisted(value) * turns[turn]) as u32),
            images: tabulate(TWISTS, |value, by| {
                twist(symmetries[by].apply(&twisted(value))) as u32
            }),
            classes,
        }
    }
}

impl Space for Corners {
    const MOVES: usize = 18;

    fn columns(&self) -> usize {
        COLUMNS
    }

    fn next_row(&self, row: usize, turn: usize) -> (u16, u16) {
        self.next_rows[row][turn]
    }

    fn next_column(&self, turn: usize, symmetry: usize) -> impl Fn(u32) -> u32 {
        move |column| match self.turned.get(column as usize) {
            Some(turned) => self.images[turned[turn] as usize][symmetry],
            None => column,
        }
    }
}

/// This passes through every kind of step: from a list, by scanning, and dense.
#[test]
fn corner_distances_match_the_published_counts() {
    let corners = Corners::new();
    let mut class_sizes = vec![0; corners.classes.representatives.len()];
    for &(class, _) in &corners.classes.members {
        class_sizes[class as usize] += 1;
    }
    assert_eq!(class_sizes.len(), 2768);
    let mut table = vec![0; class_sizes.len() * COLUMNS / 4];
    let mut filling = Filling::start(&corners, &mut table, 1);
    let mut expected = 0;
    for count in [
        1, 18, 243, 2874, 28_000, 205_416, 1_168_516, 5_402_628, 20_776_176, 45_391_616,
        15_139_616, 64_736, 0,
    ] {
        expected += count;
        let reached = (0..table.len() * 4).filter(|&index| entry(&table, index) != 0);
        let states: usize = reached.map(|index| class_sizes[index / COLUMNS]).sum();
        assert_eq!(states, expected, "within {}", filling.depth);
        match filling.depth {
            0..=5 => filling.advance(&corners, &mut table, filling.depth < 4, 2),
            _ => advance_all(&mut filling, &corners, &mut table, 2),
        }
    }
}
