//! Matchings between row segments and column segments, on bit sets.
//!
//! Lamps that do not shine on each other are a matching: each pairs a row with a column. Here a
//! segment is known by its direction, or *side*, and its index among the segments of that side.

use super::model::{COLUMN, ROW};

/// Some segments of one side, with a bit for each.
pub type Set = u128;
/// The most segments that one side may have.
pub const CAPACITY: usize = Set::BITS as usize;
/// For each side, each segment's neighbours on the other side.
pub type Graph = [[Set; CAPACITY]; 2];

/// The indices of the bits of `set`, in rising order.
pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let lowest = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(lowest)
    })
}

#[derive(Clone, Copy)]
pub struct Matching {
    /// For each side, the segments that have a partner.
    pub matched: [Set; 2],
    /// For each side, the partners of those segments.
    pub partners: [[u8; CAPACITY]; 2],
}

impl Matching {
    pub const EMPTY: Self = Self { matched: [0; 2], partners: [[0; CAPACITY]; 2] };

    /// Becomes a largest matching among the segments `within`. It keeps the pairs that lie there,
    /// which must be in `graph`, and grows from `side`.
    pub fn maximize(&mut self, graph: &Graph, side: usize, within: [Set; 2]) {
        for side in [ROW, COLUMN] {
            for segment in members(self.matched[side] & !within[side]) {
                self.matched[1 - side] &= !(1 << self.partners[side][segment]);
            }
            self.matched[side] &= within[side];
        }
        self.grow(graph, side, within);
    }

    /// Finds partners for as many as it can of the segments of `side` that are `within`. No segment
    /// becomes single. This is Kuhn's method: each new pair costs at most a step for each old one.
    pub fn grow(&mut self, graph: &Graph, side: usize, within: [Set; 2]) {
        let mut unseen = within[1 - side];
        for segment in members(within[side] & !self.matched[side]) {
            // What a search has seen in vain is of no use until the matching changes.
            if self.augment(graph, side, segment, &mut unseen) {
                unseen = within[1 - side];
            }
        }
    }

    /// Gives `segment` a new partner among the `unseen`, whose old partner gets a new one in turn.
    fn augment(&mut self, graph: &Graph, side: usize, segment: usize, unseen: &mut Set) -> bool {
        let neighbours = graph[side][segment] & *unseen;
        let singles = neighbours & !self.matched[1 - side];
        *unseen &= !neighbours;
        for partner in members(if singles == 0 { neighbours } else { singles }) {
            let rival = self.partners[1 - side][partner].into();
            if singles != 0 || self.augment(graph, side, rival, unseen) {
                self.partners[side][segment] = partner as u8;
                self.partners[1 - side][partner] = segment as u8;
                self.matched[side] |= 1 << segment;
                self.matched[1 - side] |= 1 << partner;
                return true;
            }
        }
        false
    }
}
