//! The board as the puzzle states it, and the rules.

/// The most rows or columns that a board may have.
pub const MAX_SIDE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Empty,
    /// A wall, perhaps with the number of lamps beside it.
    Wall(Option<u8>),
}

impl Square {
    fn symbol(&self) -> char {
        match *self {
            Self::Empty => '.',
            Self::Wall(None) => '#',
            Self::Wall(Some(number)) => char::from(b'0' + number),
        }
    }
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

    pub fn is_empty_at(&self, place: usize) -> bool {
        self.squares[place] == Square::Empty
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
        let mut symbols: Vec<char> = self.squares.iter().map(Square::symbol).collect();
        for &place in lamps {
            symbols[place] = '*';
        }
        let mut text = String::new();
        for row in symbols.chunks(self.columns) {
            text.extend(row);
            text.push('\n');
        }
        text
    }

    /// Whether lamps at these places obey every rule.
    ///
    /// It traces each ray of light, so that it shares nothing with the solver's model. For a valid
    /// lighting, it takes time linear in the size of the board.
    pub fn is_solved_by(&self, lamps: &[usize]) -> bool {
        let mut is_lamp = vec![false; self.squares.len()];
        for &place in lamps {
            if !self.is_empty_at(place) || is_lamp[place] {
                return false;
            }
            is_lamp[place] = true;
        }
        let mut is_lit = is_lamp.clone();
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
                let ray =
                    (1..=length as isize).map(|distance| lamp.wrapping_add_signed(step * distance));
                for place in ray.take_while(|&place| self.is_empty_at(place)) {
                    if is_lamp[place] {
                        return false;
                    }
                    is_lit[place] = true;
                }
            }
        }
        (0..is_lit.len()).all(|place| match self.squares[place] {
            Square::Empty => is_lit[place],
            Square::Wall(None) => true,
            Square::Wall(Some(number)) => {
                self.beside(place).filter(|&side| is_lamp[side]).count() == usize::from(number)
            }
        })
    }
}
