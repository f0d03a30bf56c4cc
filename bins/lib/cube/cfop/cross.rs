//! The cross on D, from a table of exact distances over its 190,080 states.

use crate::cube::moves::{Move, MoveSet};
use crate::cube::pieces::Cube;

/// Where each of the four D edges is, as `slot | flip << 4`.
type State = [u8; 4];

const SOLVED: State = [4, 5, 6, 7];
const UNSEEN: u8 = u8::MAX;

pub struct Cross {
    /// Where each move takes an edge.
    carried: [[u8; 32]; 18],
    distances: Vec<u8>,
}

fn index(state: State) -> usize {
    state.iter().fold(0, |index, &edge| index << 5 | edge as usize)
}

impl Cross {
    /// Fills the table by breadth-first search.
    pub fn new() -> Self {
        let carried = Cube::turns().map(|turn| {
            let inverse = turn.inverse();
            std::array::from_fn(|edge| inverse.0[edge & 15] ^ (edge as u8 & 16))
        });
        let mut distances = vec![UNSEEN; 1 << 20];
        distances[index(SOLVED)] = 0;
        let mut cross = Self { carried, distances };
        let mut queue = std::collections::VecDeque::from([SOLVED]);
        while let Some(state) = queue.pop_front() {
            let distance = cross.distances[index(state)] + 1;
            for turn in MoveSet::ALL {
                let next = cross.turned(state, turn);
                if cross.distances[index(next)] == UNSEEN {
                    cross.distances[index(next)] = distance;
                    queue.push_back(next);
                }
            }
        }
        cross
    }

    fn turned(&self, state: State, turn: Move) -> State {
        state.map(|edge| self.carried[turn.index()][edge as usize & 31])
    }

    /// Up to `limit` ways to make the cross, shortest first, at most two moves over the best.
    pub fn solutions(&self, cube: &Cube, limit: usize) -> Vec<Vec<Move>> {
        let places = cube.inverse();
        let state = SOLVED.map(|edge| places.0[edge as usize]);
        let best = self.distances[index(state)];
        let mut found = Vec::new();
        for length in best..=best + 2 {
            self.search(state, length, &mut Vec::new(), &mut |moves| {
                found.push(moves.to_vec());
                found.len() < limit
            });
            if found.len() == limit {
                break;
            }
        }
        found
    }

    /// Offers `visit` the crosses that are first complete after `left` more moves, until it
    /// returns false.
    fn search(
        &self,
        state: State,
        left: u8,
        path: &mut Vec<Move>,
        visit: &mut impl FnMut(&[Move]) -> bool,
    ) -> bool {
        if state == SOLVED {
            return left > 0 || visit(path);
        }
        let mut turns = MoveSet::following(path);
        turns.all(|turn| {
            let next = self.turned(state, turn);
            self.distances[index(next)] >= left || {
                path.push(turn);
                let more = self.search(next, left - 1, path, visit);
                path.pop();
                more
            }
        })
    }
}

#[test]
fn distances_match_the_published_counts() {
    let distances = Cross::new().distances;
    let count = |distance| distances.iter().filter(|&&found| found == distance).count();
    let counts: Vec<usize> = (0..10).map(count).collect();
    assert_eq!(counts, [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102, 0]);
}
