//! The cube as 54 coloured stickers in space. A turn rotates their coordinates.

use std::sync::OnceLock;

/// x points right, y up and z to the front.
pub type Vector = [i8; 3];

pub const FACES: &str = "URFDLB";
pub const NORMALS: [Vector; 6] =
    [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0], [-1, 0, 0], [0, 0, -1]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sticker {
    /// The centre of its piece, each coordinate -1, 0 or 1.
    pub piece: Vector,
    pub normal: Vector,
}

impl Sticker {
    /// The sticker with this number in Kociemba's order.
    pub fn numbered(number: usize) -> Self {
        let (down, across) = ((number % 9 / 3) as i8 - 1, (number % 3) as i8 - 1);
        let piece = match number / 9 {
            0 => [across, 1, down],
            1 => [1, -down, -across],
            2 => [across, -down, 1],
            3 => [across, -1, -down],
            4 => [-1, -down, across],
            _ => [-across, -down, -1],
        };
        Self { piece, normal: NORMALS[number / 9] }
    }
}

fn dot(a: Vector, b: Vector) -> i8 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

/// A rearrangement of the stickers: for each place, where its sticker comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shuffle([u8; 54]);

impl Shuffle {
    pub fn none() -> Self {
        Self(std::array::from_fn(|place| place as u8))
    }

    /// A clockwise quarter turn, seen from `face`, of the layer at `depth` 0, 1 or 2 below it.
    pub fn layer(face: usize, depth: usize) -> Self {
        static LAYERS: OnceLock<[[Shuffle; 3]; 6]> = OnceLock::new();
        LAYERS.get_or_init(|| NORMALS.map(|axis| [1, 0, -1].map(|at| Self::quarter(axis, at))))
            [face][depth]
    }

    fn quarter(axis: Vector, height: i8) -> Self {
        let back = |v: Vector| std::array::from_fn(|i| axis[i] * dot(axis, v) + cross(axis, v)[i]);
        Self(std::array::from_fn(|place| {
            let mut from = Sticker::numbered(place);
            if dot(from.piece, axis) == height {
                (from.piece, from.normal) = (back(from.piece), back(from.normal));
            }
            let number = (0..54).find(|&number| Sticker::numbered(number) == from);
            number.expect("a rotation maps stickers to stickers") as u8
        }))
    }

    pub fn then(self, next: Self) -> Self {
        Self(next.0.map(|from| self.0[from as usize]))
    }

    pub fn times(self, count: usize) -> Self {
        (0..count).fold(Self::none(), |done, _| done.then(self))
    }

    pub fn reversed(self) -> Self {
        let mut reversed = self;
        for (place, from) in self.0.into_iter().enumerate() {
            reversed.0[from as usize] = place as u8;
        }
        reversed
    }
}

/// The colour of each sticker, in any six symbols.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stickers(pub [char; 54]);

impl Stickers {
    pub fn solved() -> Self {
        Self(std::array::from_fn(|place| FACES.as_bytes()[place / 9] as char))
    }

    pub fn after(&self, shuffle: Shuffle) -> Self {
        Self(shuffle.0.map(|from| self.0[from as usize]))
    }

    /// The direction of the centre that has this sticker's colour; zero if none has.
    fn home(&self, place: usize) -> Vector {
        let face = (0..6).find(|face| self.0[9 * face + 4] == self.0[place]);
        face.map_or([0; 3], |face| NORMALS[face])
    }

    /// Whether every `chosen` sticker matches its centre.
    pub fn matches(&self, chosen: impl Fn(Sticker) -> bool) -> bool {
        (0..54).all(|place| {
            !chosen(Sticker::numbered(place)) || self.home(place) == NORMALS[place / 9]
        })
    }

    /// Whether turns can solve it: every piece is there once, twists and flips each cancel out,
    /// and the pieces form an even permutation.
    pub fn is_solvable(&self) -> bool {
        let pieces: Vec<Vec<usize>> = (0..27)
            .map(|cell| stickers_on([cell / 9 - 1, cell / 3 % 3 - 1, cell % 3 - 1]))
            .filter(|stickers| stickers.len() > 1)
            .collect();
        let normals = |piece: &Vec<usize>| piece.iter().map(|&place| NORMALS[place / 9]).collect();
        let real: Vec<Vec<Vector>> = pieces.iter().map(normals).collect();
        let mut homes = Vec::new();
        let (mut swaps, mut twists, mut flips) = (0, 0, 0);
        for piece in &pieces {
            let mut shown: Vec<Vector> = piece.iter().map(|&place| self.home(place)).collect();
            let turned = (0..shown.len()).min_by_key(|&side| precedence(shown[side])).unwrap_or(0);
            shown.rotate_left(turned);
            *(if shown.len() == 3 { &mut twists } else { &mut flips }) += turned;
            match real.iter().position(|known| *known == shown) {
                Some(home) if !homes.contains(&home) => {
                    swaps += homes.iter().filter(|&&earlier| earlier > home).count();
                    homes.push(home);
                }
                _ => return false,
            }
        }
        swaps % 2 == 0 && twists % 3 == 0 && flips % 2 == 0
    }
}

/// Orientation is read from a piece's U or D sticker, or failing that its F or B sticker.
fn precedence(normal: Vector) -> i8 {
    2 * normal[0].abs() + normal[2].abs()
}

/// The stickers of one piece, from the one with precedence, in the same sense on every corner.
fn stickers_on(piece: Vector) -> Vec<usize> {
    let mut places: Vec<usize> =
        (0..54).filter(|&place| Sticker::numbered(place).piece == piece).collect();
    places.sort_by_key(|place| precedence(NORMALS[place / 9]));
    if let [a, b, c] = places[..] {
        if dot(cross(NORMALS[a / 9], NORMALS[b / 9]), NORMALS[c / 9]) < 0 {
            places.swap(1, 2);
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stickers_of_one_piece_stay_together() {
        let piece = |place: u8| Sticker::numbered(place as usize).piece;
        for turn in (0..18).map(|layer| Shuffle::layer(layer / 3, layer % 3)) {
            for (a, b) in (0..54).flat_map(|a| (0..54).map(move |b| (a, b))) {
                let together = piece(turn.0[a as usize]) == piece(turn.0[b as usize]);
                assert_eq!(together, piece(a) == piece(b));
            }
        }
    }

    #[test]
    fn r_brings_the_front_stickers_up() {
        let up: String = Stickers::solved().after(Shuffle::layer(1, 0)).0[..9].iter().collect();
        assert_eq!(up, "UUFUUFUUF");
    }
}
