//! What a pattern database sees of a cube, and the entry that this selects.
//!
//! The pattern is that of Tomas Rokicki's nxopt: the twist, which slots hold the E slice's edges,
//! and more as memory allows. U and D turns leave the solved pattern solved, which the search
//! relies on. The corner part, reduced by 16 symmetries, is the row; the edge part is the column.

use std::collections::HashMap;
use std::fmt;

use crate::cube::coordinates::{choices_of_four, twist, with_last_four, with_twist, TWISTS};
use crate::cube::pieces::{Cube, CORNERS, EDGES};
use crate::cube::symmetry::{Classes, Symmetry};
use crate::cube::vector::Lanes;

/// The number of a pairing, by the low bits of the slice's four pieces: opposite ones agree.
const PAIRINGS: [u8; 16] = [0, 0, 0, 1, 0, 0, 2, 0, 0, 2, 0, 0, 1, 0, 0, 0];

/// How much a pattern includes.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Which slots hold D corners: all 70 choices, 35 if U and D are not told apart, or 1.
    pub layers: usize,
    /// Which of the slice's edges belong diagonally opposite each other: 3 ways, or 1.
    pub pairings: usize,
    /// The flips of the slice's 4 edges, of the other 8, or of all (11 bits).
    pub flip_bits: usize,
}

impl Shape {
    pub fn columns(self) -> usize {
        // Rows start on a word, so an odd number of half-words is rounded up.
        ((495 * self.pairings) << self.flip_bits).next_multiple_of(32)
    }

    pub fn flip_nibbles(self) -> usize {
        self.flip_bits.div_ceil(4)
    }

    pub fn entries(self) -> u64 {
        let rows = match self.layers {
            1 => 168,
            35 => 5112,
            _ => 9930,
        };
        rows * self.columns() as u64
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}x{}", self.layers, self.pairings, self.flip_bits)
    }
}

/// Makes a position for each value of `Indexer::corners`.
pub fn corner_samples(layers: usize) -> impl Fn(usize) -> Cube {
    let choices = choices_of_four(8);
    move |value| {
        let placed = with_last_four(CORNERS, choices[value % layers]);
        with_twist(placed, value / layers)
    }
}

pub struct Indexer {
    pub shape: Shape,
    columns: usize,
    pub classes: Classes,
    /// The number of each set of D-corner slots, by the first seven slots.
    layer_numbers: [u8; 128],
    /// For each twist, its first row and the start of its block in `row_offsets`.
    twists: Vec<(u16, u16)>,
    /// `offset << 4 | symmetry` by layer number. Twists share the blocks, to stay in cache.
    row_offsets: Vec<u16>,
    /// What each symmetry does to the slots.
    slot_orders: [Cube; 16],
    /// For each set of slice slots: its number, and the flips that a quarter rotation toggles.
    slices: Box<[(u16, u16); 4096]>,
    /// For each slice number, the order that lists the other eight edges and then the slice's.
    sortings: Box<[Cube; 512]>,
    flip_shift: usize,
}

impl Indexer {
    pub fn new(shape: Shape) -> Self {
        let mut layer_numbers = [0; 128];
        for (number, slots) in choices_of_four(8).into_iter().enumerate() {
            // Complementary choices are equally far from the two ends of the list.
            let folded = if shape.layers == 70 { number } else { number.min(69 - number) };
            layer_numbers[slots & 127] = (folded % shape.layers) as u8;
        }
        let mut indexer = Self {
            shape,
            columns: shape.columns(),
            classes: Classes::default(),
            layer_numbers,
            twists: Vec::new(),
            row_offsets: Vec::new(),
            slot_orders: std::array::from_fn(|number| Symmetry::all()[number].slot_order()),
            slices: Box::new([(0, 0); 4096]),
            sortings: Box::new([Cube::SOLVED; 512]),
            flip_shift: if shape.flip_bits == 4 { 8 } else { 0 },
        };
        indexer.number_rows();
        indexer.number_columns();
        indexer
    }

    fn number_rows(&mut self) {
        let layers = self.shape.layers;
        let samples = corner_samples(layers);
        self.classes = Classes::new(TWISTS * layers, |value| {
            Symmetry::upright_images(&samples(value)).map(|image| self.corners(&image))
        });
        let mut blocks = HashMap::new();
        for members in self.classes.members.chunks(layers) {
            let first = members.iter().map(|&(row, _)| row).min().unwrap_or(0);
            let pack = |&(row, symmetries): &(u16, u16)| {
                (row - first) << 4 | symmetries.trailing_zeros() as u16
            };
            let block: Vec<u16> = members.iter().map(pack).collect();
            let start = blocks.entry(block).or_insert_with_key(|block| {
                self.row_offsets.extend(block);
                self.row_offsets.len() - layers
            });
            self.twists.push((first, *start as u16));
        }
    }

    fn number_columns(&mut self) {
        for (number, slots) in choices_of_four(12).into_iter().enumerate() {
            let sorting = with_last_four(EDGES, slots).inverse();
            // A quarter rotation flips the edges that are in the slice or belong there, not both.
            let toggled = sorting.bits::<4>() & 0xFFF ^ 0xF00;
            self.slices[slots] = (number as u16, toggled as u16);
            self.sortings[number] = sorting;
        }
    }

    /// The corner part, before any symmetry.
    pub fn corners(&self, cube: &Cube) -> usize {
        twist(*cube) * self.shape.layers + self.layer_numbers[cube.bits::<5>() >> 16 & 127] as usize
    }

    /// A position with this column, if symmetry 0 applies.
    pub fn edge_sample(&self, column: usize) -> Cube {
        let Shape { pairings, flip_bits, .. } = self.shape;
        let (placement, flips) = (column >> flip_bits, column % (1 << flip_bits));
        let parity = if flip_bits == 11 { flips.count_ones() as usize } else { 0 };
        let flips = flips << self.flip_shift | parity << 11;
        let mut sorted = Cube::SOLVED;
        sorted.0.swap([9, 9, 11][placement % pairings], [9, 10, 10][placement % pairings]);
        EDGES.for_each(|slot| sorted.set(slot, sorted.piece(slot), (flips >> slot) as u8));
        sorted * self.sortings[placement / pairings].inverse()
    }

    /// The cube's row, as `row << 4 | symmetry` with the symmetry that leads to it.
    #[inline(always)]
    pub fn row<V: Lanes>(&self, cube: V) -> usize {
        let (first_row, block) = self.twists[twist(cube)];
        let layers = self.layer_numbers[cube.bits::<5>() >> 16 & 127];
        16 * first_row as usize + self.row_offsets[block as usize + layers as usize] as usize
    }

    /// The number of the cube's entry in that `row`.
    #[inline(always)]
    pub fn index<V: Lanes>(&self, cube: V, row: usize) -> usize {
        let image = cube.reorder(V::load(&self.slot_orders[row & 15]));
        let (slice, toggled) = self.slices[image.bits::<4>() & 0xFFF];
        let sorted = image.reorder(V::load(&self.sortings[slice as usize & 511]));
        let flips = sorted.bits::<3>() ^ (toggled as usize * (row >> 3 & 1));
        let mut placement = slice as usize;
        if self.shape.pairings == 3 {
            placement = 3 * placement + PAIRINGS[sorted.bits::<7>() >> 8 & 15] as usize;
        }
        let flips = flips >> self.flip_shift & !(!0 << self.shape.flip_bits);
        (row >> 4) * self.columns + (placement << self.shape.flip_bits) + flips
    }
}
