//! The layer method: cross, first two layers, orientation and permutation of the last layer.
//!
//! Each step is one that a person would recognise. The solution is short because a beam search
//! tries many crosses, pair orders and insertions, and keeps those that lead to easy later steps.

mod algorithm;
mod cases;
mod cross;
mod last_layer;
mod lesson;
mod pairs;
#[cfg(test)]
mod tests;

use self::algorithm::Algorithm;
use self::cross::Cross;
use self::last_layer::LastLayer;
use self::pairs::{open_slots, Pairs, Pattern};
use super::moves::{simplify, spell, Move};
use super::pieces::Cube;

/// The crosses tried, and the partial solutions kept after each pair. Time is linear in it.
const BEAM_WIDTH: usize = 50;

pub struct Solver {
    cross: Cross,
    pairs: Pairs,
    last_layer: LastLayer,
}

pub struct Solution<'a> {
    cross: Vec<Move>,
    /// The pairs in the order of insertion, each with its slot.
    pairs: Vec<(usize, &'a Algorithm)>,
    last_layer: [&'a Algorithm; 2],
}

impl Solution<'_> {
    /// The moves of the four stages. Turns cancel between pairs, but never between stages.
    pub fn stages(&self) -> [Vec<Move>; 4] {
        let pairs = self.pairs.iter().flat_map(|(_, pair)| &pair.moves);
        let [oll, pll] = self.last_layer.map(|step| step.moves.clone());
        [self.cross.clone(), simplify(pairs.copied()), oll, pll]
    }

    /// The count, then the stages with bars between them.
    pub fn line(&self) -> String {
        let stages = self.stages();
        let count: usize = stages.iter().map(Vec::len).sum();
        format!("{count}{}", stages.map(|stage| spell(&stage)).join(" |"))
    }
}

/// A cross and some pairs.
#[derive(Clone, Copy)]
struct Partial<'a> {
    /// The inverse of the position, which lists where each piece is.
    places: Cube,
    cross: usize,
    pairs: [Option<(usize, &'a Algorithm)>; 4],
    length: usize,
}

/// The moves saved where `next` follows `last`.
fn saving(last: &[Move], next: &[Move]) -> usize {
    let mut saved = 0;
    for (before, after) in last.iter().rev().zip(next) {
        if before.inverse() != *after {
            return saved + usize::from(before.face() == after.face());
        }
        saved += 2;
    }
    saved
}

impl Default for Solver {
    fn default() -> Self {
        Self { cross: Cross::new(), pairs: Pairs::new(), last_layer: LastLayer::new() }
    }
}

impl Solver {
    /// `cube` must be solvable.
    pub fn solve(&self, cube: &Cube) -> Solution<'_> {
        let crosses = self.cross.solutions(cube, BEAM_WIDTH);
        let start = |(cross, moves): (usize, &Vec<Move>)| Partial {
            places: cube.after(moves).inverse(),
            cross,
            pairs: [None; 4],
            length: moves.len(),
        };
        let mut beam: Vec<Partial> = crosses.iter().enumerate().map(start).collect();
        for step in 0..4 {
            let mut next = Vec::with_capacity(8 * BEAM_WIDTH);
            for partial in &beam {
                self.insert_a_pair(partial, step, &mut next);
            }
            if step < 3 && next.len() > BEAM_WIDTH {
                next.sort_by_cached_key(|partial| self.promise(partial));
                next.dedup_by_key(|partial| partial.places);
                next.truncate(BEAM_WIDTH);
            }
            beam = next;
        }
        let finished =
            beam.iter().map(|partial| (partial, self.last_layer.finish(&partial.places.inverse())));
        let (best, last_layer) = finished
            .min_by_key(|(partial, [oll, pll])| partial.length + oll.moves.len() + pll.moves.len())
            .expect("every pair has an insertion");
        Solution {
            cross: crosses[best.cross].clone(),
            pairs: best.pairs.into_iter().flatten().collect(),
            last_layer,
        }
    }

    /// Adds to `next` every good way to extend `partial`, or itself if it has all four pairs.
    fn insert_a_pair<'a>(
        &'a self,
        partial: &Partial<'a>,
        step: usize,
        next: &mut Vec<Partial<'a>>,
    ) {
        let open = open_slots(&partial.places);
        if open == 0 {
            next.push(*partial);
        }
        let last = partial.pairs.iter().flatten().last();
        for slot in (0..4).filter(|slot| open >> slot & 1 == 1) {
            for way in self.pairs.ways(Pattern::of(&partial.places, slot), open) {
                let mut child = *partial;
                child.places = way.undoing * partial.places;
                child.pairs[step] = Some((slot, way));
                child.length += way.moves.len();
                child.length -= last.map_or(0, |(_, last)| saving(&last.moves, &way.moves));
                next.push(child);
            }
        }
    }

    /// A guess at the length once all four pairs are in. The easiest open pair counts in full;
    /// the others will have moved by their turn, so they count as typical pairs.
    fn promise(&self, partial: &Partial) -> usize {
        const TYPICAL_PAIR: usize = 5;
        let open = open_slots(&partial.places);
        let slots = (0..4).filter(|slot| open >> slot & 1 == 1);
        let ways = slots
            .filter_map(|slot| self.pairs.ways(Pattern::of(&partial.places, slot), open).next());
        let easiest = ways.map(|way| way.moves.len()).min().unwrap_or(0);
        partial.length + easiest + TYPICAL_PAIR * open.count_ones().saturating_sub(1) as usize
    }
}
