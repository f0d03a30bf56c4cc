//! Matrix Shift: sort a 3x3 board by shifting rows right and columns up.
//!
//! There are only 9! boards, so one breadth-first search backwards from the goal answers them all.

pub mod input;

const BOARDS: usize = 362_880;
const UNREACHED: u8 = u8::MAX;

/// The tiles 0 to 8, row by row, four bits each, the first cell lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board(u64);

impl Board {
    const GOAL: Self = Self(0x8_7654_3210);

    /// The board's place in lexicographic order, by its Lehmer code.
    #[inline]
    fn rank(self) -> usize {
        // Nibble `t` counts the tiles below `t` that have not been seen yet.
        let mut smaller = Self::GOAL.0;
        let mut rank = 0;
        for cell in 0..8 {
            let shift = (self.0 >> (4 * cell) & 15) * 4;
            rank = rank * (9 - cell) + (smaller >> shift & 15);
            smaller = smaller.wrapping_sub(0x1_1111_1110 << shift);
        }
        rank as usize
    }

    /// Carries the tile in cell `a` to `b`, that in `b` to `c`, and that in `c` to `a`.
    #[inline]
    fn cycled(self, [a, b, c]: [u8; 3]) -> Self {
        let carry = |from: u8, to: u8| (self.0 >> (4 * from) & 15) << (4 * to);
        let others = self.0 & !(15 << (4 * a) | 15 << (4 * b) | 15 << (4 * c));
        Self(others | carry(a, b) | carry(b, c) | carry(c, a))
    }
}

/// Each move's name, and the cells that it cycles.
const MOVES: [(&str, [u8; 3]); 6] = [
    ("H1", [0, 1, 2]),
    ("H2", [3, 4, 5]),
    ("H3", [6, 7, 8]),
    ("V1", [6, 3, 0]),
    ("V2", [7, 4, 1]),
    ("V3", [8, 5, 2]),
];

/// Every board's distance to the goal, by rank.
pub struct Distances(Vec<u8>);

impl Distances {
    /// Searches from the goal with every move reversed: 9!/2 boards, six moves each.
    pub fn compute() -> Self {
        let mut distances = vec![UNREACHED; BOARDS];
        distances[Board::GOAL.rank()] = 0;
        // Whether a board is new is a coin toss to the branch predictor. So every board is written
        // past the queue's end, and the end moves only for a new one.
        let mut queue = vec![0; BOARDS / 2 + 1];
        queue[0] = Board::GOAL.0;
        let (mut start, mut end, mut depth) = (0, 1, 0);
        while end < BOARDS / 2 {
            depth += 1;
            let level = start..end;
            start = end;
            for index in level {
                let board = Board(queue[index]);
                for (_, [a, b, c]) in MOVES {
                    let before = board.cycled([c, b, a]);
                    let distance = &mut distances[before.rank()];
                    queue[end] = before.0;
                    end += usize::from(*distance == UNREACHED);
                    *distance = depth.min(*distance);
                }
            }
        }
        Self(distances)
    }

    /// The fewest moves that sort `board`. Moves are 3-cycles, so odd permutations have none.
    #[inline]
    pub fn get(&self, board: Board) -> Option<u8> {
        Some(self.0[board.rank()]).filter(|&distance| distance != UNREACHED)
    }

    /// The names of the moves of a shortest solution; nothing for an unsolvable board.
    pub fn moves(&self, mut board: Board) -> impl Iterator<Item = &'static str> + '_ {
        std::iter::from_fn(move || {
            let closer = Some(self.get(board)?.checked_sub(1)?);
            let (name, cells) =
                MOVES.into_iter().find(|&(_, cells)| self.get(board.cycled(cells)) == closer)?;
            board = board.cycled(cells);
            Some(name)
        })
    }
}
