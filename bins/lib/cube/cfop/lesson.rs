//! A solution laid out for a learner: each step with its case's name, and the cube after it.

use super::cases::{OLL, PLL};
use super::pairs::{Pattern, SLOT_NAMES};
use super::{Solution, Solver};
use crate::cube::facelets::paint;
use crate::cube::moves::{spell, Face, Move, B, D, F, FACE_LETTERS, L, R, U};
use crate::cube::pieces::Cube;

/// The unfolded cube, each sticker shown as the letter of the face it belongs on.
fn net(cube: &Cube) -> String {
    let colours = paint(cube);
    let bands: [(usize, &[Face]); 3] = [(7, &[U]), (0, &[L, F, R, B]), (7, &[D])];
    let mut text = String::from("\n");
    for (indent, faces) in bands {
        for row in 0..3 {
            text += &" ".repeat(2 + indent);
            for &face in faces {
                text.push(' ');
                for &colour in &colours[9 * face as usize + 3 * row..][..3] {
                    text.push(' ');
                    text.push(FACE_LETTERS.as_bytes()[colour as usize].into());
                }
            }
            text.push('\n');
        }
    }
    text + "\n"
}

/// Makes `moves` on the cube, and returns the line that describes them.
fn step(cube: &mut Cube, name: &str, moves: &[Move]) -> String {
    *cube = cube.after(moves);
    match moves {
        [] => format!("{name:32} (nothing to do)\n"),
        _ => format!("{name:32}{}\n", spell(moves)),
    }
}

impl Solver {
    /// The text that `--show` prints under the answer `solution` to `cube`.
    pub fn lesson(&self, mut cube: Cube, solution: &Solution) -> String {
        let mut text = net(&cube) + &step(&mut cube, "Cross", &solution.cross) + &net(&cube);
        for &(slot, way) in &solution.pairs {
            let name = match self.pairs.case_number(Pattern::of(&cube.inverse(), slot)) {
                Some(number) => format!("F2L {number}, {} pair", SLOT_NAMES[slot]),
                None => format!("F2L, {} pair from another slot", SLOT_NAMES[slot]),
            };
            text += &step(&mut cube, &name, &way.moves);
        }
        if solution.pairs.is_empty() {
            text += &step(&mut cube, "F2L skip", &[]);
        }
        text += &net(&cube);
        let [oll, pll] = solution.last_layer;
        let name = match self.last_layer.oll_case(&cube) {
            Some(case) => format!("OLL {} ({})", case + 1, OLL[case].0),
            None => "OLL skip".into(),
        };
        text += &(step(&mut cube, &name, &oll.moves) + &net(&cube));
        let name = match self.last_layer.pll_case(&cube) {
            Some(case) => format!("PLL {}-perm", PLL[case].0),
            None => "PLL skip".into(),
        };
        text + &step(&mut cube, &name, &pll.moves)
    }
}
