//! Depth-first search on bit sets, for parts of at most 64 free cells.
//!
//! A *need* is a set of cells of which one must get a lamp: those that can light some dark cell, or
//! those of a used segment. The search branches on the smallest need, and bounds by packing needs
//! that share no cell. It is exponential, but a node costs only a pass over the open needs, so small
//! parts are done before a linear program could be set up.

use super::*;

type Cells = u64;

struct Search {
    /// For each cell, those in its segments, itself included.
    rivals: Vec<Cells>,
    /// Each clue's cells, and how many of them must get a lamp.
    clues: Vec<(Cells, u32)>,
    /// The open needs of each node on the current path, one after the other.
    needs: Vec<Cells>,
    best: Option<Cells>,
    cutoff: u32,
    nodes_left: usize,
}

/// The part's minimum if it is below `cutoff`; none if the part is too large or `nodes` too few.
pub fn minimize(state: &State, part: &Part, cutoff: usize, nodes: usize) -> Option<Outcome> {
    if part.cells.len() > Cells::BITS as usize {
        return None;
    }
    let model = state.model;
    let set = |cells: &[Var]| -> Cells {
        state.having(None, cells).map(|cell| 1 << part.index(cell)).sum()
    };
    let sets: Vec<Cells> = part.segs.iter().map(|&seg| set(&model.cells_of[seg])).collect();
    let set_of = |seg| sets[part.segs.partition_point(|&other| other < seg)];

    let mut needs = Vec::with_capacity(256);
    for (&seg, &cells) in part.segs.iter().zip(&sets) {
        if !state.is_free(seg) {
            needs.push(cells);
        } else if model.axis(seg) == 0 {
            let crossings = model.cells_of[seg].iter().map(|&cell| model.crossing(seg, cell));
            needs.extend(
                crossings.filter(|&other| state.is_free(other)).map(|other| cells | set_of(other)),
            );
        }
    }
    needs.sort_unstable_by_key(|need| need.count_ones());
    let rivals =
        |&cell: &Var| model.segs_of[cell].into_iter().fold(0, |all, one| all | set_of(one));
    let clue = |&clue: &usize| (set(&model.clue_cells[clue]), state.missing(clue) as u32);
    let mut search = Search {
        rivals: part.cells.iter().map(rivals).collect(),
        clues: part.clues.iter().map(clue).collect(),
        needs,
        best: None,
        cutoff: cutoff.min(part.cells.len() + 1) as u32,
        nodes_left: nodes,
    };
    search.visit(0, Cells::MAX, 0);
    (search.nodes_left > 0).then(|| match search.best {
        Some(best) => Outcome::optimal(members(best).map(|index| part.cells[index]).collect()),
        None => Outcome::at_least(cutoff),
    })
}

fn members(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        lowest
    })
}

impl Search {
    /// Extends `lamps` with cells of `free`. The parent's needs start at `first_need`.
    fn visit(&mut self, lamps: Cells, mut free: Cells, first_need: usize) {
        if self.nodes_left == 0 {
            return;
        }
        self.nodes_left -= 1;
        for &(cells, number) in &self.clues {
            if (cells & lamps).count_ones() == number {
                free &= !cells;
            }
        }
        // The narrowest choice so far, the cells of the packed needs, and the bound that they give.
        let (mut choice, mut width) = (0, u32::MAX);
        let (mut packed, mut bound) = (0, lamps.count_ones());
        for &(cells, number) in &self.clues {
            let (missing, open) = (number - (cells & lamps).count_ones(), cells & free);
            if missing > open.count_ones() {
                return;
            }
            if missing > 0 && open.count_ones() - missing + 1 < width {
                (choice, width) = (open, open.count_ones() - missing + 1);
            }
            if open & packed == 0 {
                packed |= open;
                bound += missing;
            }
        }
        let end = self.needs.len();
        for index in first_need..end {
            if self.needs[index] & lamps == 0 {
                let open = self.needs[index] & free;
                self.needs.push(open);
                if open.count_ones() < width {
                    (choice, width) = (open, open.count_ones());
                }
                if open & packed == 0 {
                    packed |= open;
                    bound += 1;
                }
            }
        }
        if width == u32::MAX && bound < self.cutoff {
            (self.best, self.cutoff) = (Some(lamps), bound);
        }
        // With no lamp to spare, every further one lies in a packed need.
        for cell in members(choice).take(width as usize) {
            if bound >= self.cutoff {
                break;
            }
            if bound + 1 == self.cutoff {
                free &= packed;
            }
            if free >> cell & 1 == 1 {
                self.visit(lamps | 1 << cell, free & !self.rivals[cell], end);
            }
            free &= !(1 << cell);
        }
        self.needs.truncate(end);
    }
}
