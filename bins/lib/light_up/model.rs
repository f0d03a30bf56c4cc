//! The board as true-or-false variables.
//!
//! A *segment* is a maximal run of empty cells in a row or a column. Each cell has a variable, "holds
//! a lamp", and so has each segment, "is used". The rules become: a used segment holds exactly one
//! lamp and an unused one none; of each cell's two segments at least one is used; and each *clue*,
//! a numbered wall, has its number of lamps.

use super::board::{Board, Square};
use super::lists::Lists;

/// Cells come first, then the segments of rows, then those of columns.
pub type Var = usize;

pub struct Model {
    /// Each cell's place on the board.
    pub places: Vec<usize>,
    /// Each cell's row segment and column segment.
    pub segs_of: Vec<[Var; 2]>,
    /// Each segment's cells, indexed by variable.
    pub cells_of: Lists<Var>,
    /// The clues beside each cell.
    pub clues_of: Lists<usize>,
    /// The cells beside each clue.
    pub clue_cells: Lists<Var>,
    pub clue_numbers: Vec<usize>,
    first_column: Var,
}

impl Model {
    /// Takes time linear in the board.
    pub fn new(board: &Board) -> Self {
        let is_empty = |&place: &usize| board.squares[place] == Square::Empty;
        let mut places = Vec::with_capacity(board.squares.len());
        places.extend((0..board.squares.len()).filter(is_empty));
        let mut cell_at = vec![0; board.squares.len()];
        for (cell, &place) in places.iter().enumerate() {
            cell_at[place] = cell;
        }

        let mut segs_of = vec![[0; 2]; places.len()];
        let (mut vars, mut first_column) = (places.len(), 0);
        for (axis, step) in [1, board.columns].into_iter().enumerate() {
            first_column = vars;
            for (cell, &place) in places.iter().enumerate() {
                let at_edge = place < step || axis == 0 && place % board.columns == 0;
                segs_of[cell][axis] = if at_edge || !is_empty(&(place - step)) {
                    vars += 1;
                    vars - 1
                } else {
                    segs_of[cell_at[place - step]][axis]
                };
            }
        }
        let crossings = segs_of.iter().enumerate();
        let members = crossings.flat_map(|(cell, pair)| pair.iter().map(move |&one| (one, cell)));

        let (mut clue_cells, mut clue_numbers) = (Lists::default(), Vec::new());
        for (place, &square) in board.squares.iter().enumerate() {
            if let Square::Wall(Some(number)) = square {
                clue_cells.push(board.beside(place).filter(is_empty).map(|side| cell_at[side]));
                clue_numbers.push(usize::from(number));
            }
        }
        Self {
            cells_of: Lists::grouped(vars, members),
            clues_of: Lists::grouped(
                places.len(),
                clue_cells.pairs().map(|(clue, cell)| (cell, clue)),
            ),
            places,
            segs_of,
            clue_cells,
            clue_numbers,
            first_column,
        }
    }

    pub fn vars(&self) -> usize {
        self.cells_of.count()
    }

    pub fn is_cell(&self, var: Var) -> bool {
        var < self.places.len()
    }

    /// 0 for a segment of a row, 1 for one of a column.
    pub fn axis(&self, seg: Var) -> usize {
        usize::from(seg >= self.first_column)
    }

    /// The segment that crosses `seg` at `cell`.
    pub fn crossing(&self, seg: Var, cell: Var) -> Var {
        self.segs_of[cell][1 - self.axis(seg)]
    }
}
