//! The board as the puzzle states it, and the rules.

/// The most rows or columns that a board may have.
pub const MAX_SIDE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Empty,
    /// A wall, perhaps with the number of lamps beside it.
    Wall(Option<u8>),
}

#[derive(Clone, Debug)]
pub struct Board {
    pub rows: usize,
    pub columns: usize,
    /// Row by row. A square's index here is its *place*.
    pub squares: Vec<Square>,
}

impl Board {
    /// A board without walls.
    pub fn empty(rows: usize, columns: usize) -> Self {
        Self { rows, columns, squares: vec![Square::Empty; rows * columns] }
    }

    /// The places that share a side with `place`.
    pub fn beside(&self, place: usize) -> impl Iterator<Item = usize> {
        let (row, column) = (place / self.columns, place % self.columns);
        let sides = [
            (row > 0).then(|| place - self.columns),
            (column > 0).then(|| place - 1),
            (column + 1 < self.columns).then_some(place + 1),
            (row + 1 < self.rows).then_some(place + self.columns),
        ];
        sides.into_iter().flatten()
    }

    /// The board as text: `*` is a lamp, `.` a lit cell, `#` or a digit a wall.
    pub fn draw(&self, lamps: &[usize]) -> String {
        let mut text = String::new();
        let symbol = |square: &Square| match *square {
            Square::Empty => '.',
            Square::Wall(None) => '#',
            Square::Wall(Some(number)) => char::from(b'0' + number),
        };
        let mut symbols: Vec<char> = self.squares.iter().map(symbol).collect();
        lamps.iter().for_each(|&place| symbols[place] = '*');
        for row in symbols.chunks(self.columns) {
            text.extend(row);
            text.push('\n');
        }
        text
    }

    /// Whether lamps at these places obey every rule. Traces each ray, and so shares nothing with
    /// the solver's model; takes time linear in the board for a valid lighting.
    pub fn is_solved_by(&self, lamps: &[usize]) -> bool {
        let mut is_lamp = vec![false; self.squares.len()];
        for &place in lamps {
            if self.squares[place] != Square::Empty || std::mem::replace(&mut is_lamp[place], true)
            {
                return false;
            }
        }
        let mut lit = is_lamp.clone();
        for &lamp in lamps {
            let (row, column) = (lamp / self.columns, lamp % self.columns);
            let width = self.columns as isize;
            let rays = [
                (-width, row),
                (width, self.rows - 1 - row),
                (-1, column),
                (1, self.columns - 1 - column),
            ];
            for (step, length) in rays {
                let ray = (1..=length as isize).map(|far| lamp.wrapping_add_signed(step * far));
                for place in ray.take_while(|&place| self.squares[place] == Square::Empty) {
                    if is_lamp[place] {
                        return false;
                    }
                    lit[place] = true;
                }
            }
        }
        (0..lit.len()).all(|place| match self.squares[place] {
            Square::Empty => lit[place],
            Square::Wall(None) => true,
            Square::Wall(Some(number)) => {
                self.beside(place).filter(|&side| is_lamp[side]).count() == usize::from(number)
            }
        })
    }
}
