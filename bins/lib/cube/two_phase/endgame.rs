//! An endgame table, which says whether a state may be within so many moves of a phase's goal.
//!
//! It has a Bloom filter for each distance up to its *horizon*. A filter lets through every state
//! that is within its distance, and a small share of the others. So a search that follows the
//! filters misses no solution, and a wrong turn costs it only a few more lookups.
//!
//! The size of a filter, and the time to build it, are proportional to the number of its states.
//! A table with a near horizon is therefore built in a moment. In any table, all filters but the
//! last one or two are small enough to stay in the processor's cache.

use std::path::Path;

use super::filter::{Filter, Layout};
use crate::cube::table::file;
use crate::cube::table::memory::Memory;
use crate::io::Failure;

/// The neighbours of this many states go into a filter together.
const BURST: usize = 64;

/// The states of one of the two phases.
///
/// A *key* is a number that stands for a state. States that are images of each other under the 16
/// symmetries that keep the UD axis are equally far from the goal, and mostly share a key.
pub trait Phase {
    /// The name of its files. It has a version, to be raised if the keys or the filters change.
    const NAME: &'static str;
    /// For each distance, the number of keys within it.
    const COUNTS: &'static [usize];
    /// Every key is below this.
    const KEY_LIMIT: u64;
    /// The bits of a filter for each of its keys.
    const BITS_PER_KEY: usize;

    /// The key of the goal.
    fn goal(&self) -> u64;

    /// Appends the keys of all states that are one move from a state with this `key`.
    fn neighbours(&self, key: u64, neighbours: &mut Vec<u64>);
}

/// The layout of each filter up to the `horizon`, which `P::COUNTS` must cover.
fn layouts<P: Phase>(horizon: u8) -> Vec<Layout> {
    let counts = P::COUNTS[..=horizon as usize].iter();
    counts.map(|count| Layout::new(count * P::BITS_PER_KEY, P::KEY_LIMIT)).collect()
}

pub struct EndgameTable {
    layouts: Vec<Layout>,
    /// The filters, one after another from distance 0.
    memory: Memory,
}

impl EndgameTable {
    /// The size of the table with this horizon.
    pub fn bytes<P: Phase>(horizon: u8) -> usize {
        layouts::<P>(horizon).into_iter().map(Layout::bytes).sum()
    }

    /// Builds the table, or with a `folder`, keeps it there.
    pub fn new<P: Phase>(phase: &P, horizon: u8, folder: Option<&Path>) -> Result<Self, Failure> {
        let layouts = layouts::<P>(horizon);
        let name = format!("{}-{horizon}", P::NAME);
        let memory = file::load_or_build(folder, &name, Self::bytes::<P>(horizon), |bytes| {
            fill(phase, &layouts, bytes);
        })?;
        Ok(Self { layouts, memory })
    }

    /// The distance of the last filter.
    pub fn horizon(&self) -> u8 {
        self.layouts.len() as u8 - 1
    }

    /// The filter for each distance.
    pub fn filters(&self) -> Vec<Filter<'_>> {
        let mut filters = Vec::with_capacity(self.layouts.len());
        let mut rest = &*self.memory;
        for &layout in &self.layouts {
            let (bytes, later) = rest.split_at(layout.bytes());
            filters.push(Filter { layout, bytes });
            rest = later;
        }
        filters
    }
}

/// Fills zeroed filters by breadth-first search from the goal. It lists the keys of each distance
/// but the last, which for a moment takes about as much memory again as the table.
fn fill(phase: &impl Phase, layouts: &[Layout], mut bytes: &mut [u8]) {
    let mut within = Vec::new();
    for (distance, layout) in layouts.iter().enumerate() {
        let (filter, later) = bytes.split_at_mut(layout.bytes());
        bytes = later;
        let mut reached = vec![phase.goal()];
        layout.insert(filter, &reached);
        for burst in within.chunks(BURST) {
            let first = reached.len();
            for &key in burst {
                phase.neighbours(key, &mut reached);
            }
            layout.insert(filter, &reached[first..]);
            if distance + 1 == layouts.len() {
                reached.clear();
            }
        }
        reached.sort_unstable();
        reached.dedup();
        within = reached;
    }
}
