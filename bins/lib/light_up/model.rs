//! The board as true-or-false variables.
//!
//! A *segment* is a maximal run of empty cells in a row or a column. Each cell has a variable,
//! "holds a lamp", and so has each segment, "is used". The rules become: a used segment holds
//! exactly one lamp and an unused one none; of each cell's two segments at least one is used; and
//! each *clue*, a numbered wall, has its number of lamps.

use super::board::{Board, Square};
use super::lists::Lists;

/// Cells come first, then the segments of rows, then those of columns.
pub type Variable = usize;

pub struct Model {
    /// Each cell's place on the board.
    pub places: Vec<usize>,
    /// Each cell's row segment and column segment.
    pub segments_of: Vec<[Variable; 2]>,
    /// Each segment's cells, indexed by variable.
    pub cells_of: Lists<Variable>,
    /// The clues beside each cell.
    pub clues_of: Lists<usize>,
    /// The cells beside each clue.
    pub clue_cells: Lists<Variable>,
    pub clue_numbers: Vec<usize>,
    first_column_segment: Variable,
}

/// The two directions of a segment, as indices into a cell's pair of segments.
pub const ROW: usize = 0;
pub const COLUMN: usize = 1;

impl Model {
    /// Takes time linear in the size of the board.
    pub fn new(board: &Board) -> Self {
        let mut places = Vec::with_capacity(board.squares.len());
        let mut cell_at = vec![0; board.squares.len()];
        for place in (0..board.squares.len()).filter(|&place| board.is_empty_at(place)) {
            cell_at[place] = places.len();
            places.push(place);
        }

        // A cell continues the segment of the cell to its left or above it, or else starts one.
        let mut segments_of = vec![[0; 2]; places.len()];
        let mut variable_count = places.len();
        let mut first_column_segment = 0;
        for (direction, step) in [(ROW, 1), (COLUMN, board.columns)] {
            first_column_segment = variable_count;
            for (cell, &place) in places.iter().enumerate() {
                let is_at_edge = place < step || (direction == ROW && place % board.columns == 0);
                if is_at_edge || !board.is_empty_at(place - step) {
                    segments_of[cell][direction] = variable_count;
                    variable_count += 1;
                } else {
                    segments_of[cell][direction] = segments_of[cell_at[place - step]][direction];
                }
            }
        }
        let cells = segments_of.iter().enumerate();
        let segment_cell_pairs =
            cells.flat_map(|(cell, segments)| segments.iter().map(move |&segment| (segment, cell)));
        let cells_of = Lists::grouped(variable_count, segment_cell_pairs);

        let mut clue_cells = Lists::default();
        let mut clue_numbers = Vec::new();
        for (place, &square) in board.squares.iter().enumerate() {
            if let Square::Wall(Some(number)) = square {
                let empty_sides = board.beside(place).filter(|&side| board.is_empty_at(side));
                clue_cells.push(empty_sides.map(|side| cell_at[side]));
                clue_numbers.push(usize::from(number));
            }
        }
        let cell_clue_pairs = clue_cells.pairs().map(|(clue, cell)| (cell, clue));
        let clues_of = Lists::grouped(places.len(), cell_clue_pairs);
        Self {
            places,
            segments_of,
            cells_of,
            clues_of,
            clue_cells,
            clue_numbers,
            first_column_segment,
        }
    }

    pub fn variable_count(&self) -> usize {
        self.cells_of.count()
    }

    pub fn is_cell(&self, variable: Variable) -> bool {
        variable < self.places.len()
    }

    /// Whether `variable` is a cell with no clue beside it.
    pub fn is_cell_without_clue(&self, variable: Variable) -> bool {
        self.is_cell(variable) && self.clues_of[variable].is_empty()
    }

    /// [`ROW`] or [`COLUMN`].
    pub fn direction(&self, segment: Variable) -> usize {
        usize::from(segment >= self.first_column_segment)
    }

    /// The segments that cross `segment`, in the order of its cells.
    pub fn crossings(&self, segment: Variable) -> impl Iterator<Item = Variable> + '_ {
        self.cells_of[segment].iter().map(move |&cell| self.crossing(segment, cell))
    }

    /// The segment that crosses `segment` at `cell`.
    pub fn crossing(&self, segment: Variable, cell: Variable) -> Variable {
        self.segments_of[cell][1 - self.direction(segment)]
    }
}

/// The index of `variable` in a `sorted` list that has it, found by binary search.
pub fn index_in(sorted: &[Variable], variable: Variable) -> usize {
    sorted.partition_point(|&other| other < variable)
}
