//! The 54 stickers, in Kociemba's order: faces U R F D L B, each row by row.

use super::moves::{neighbours, Face};
use super::pieces::{faces_of, Cube, CORNERS, EDGES};

/// The numbers of a slot's stickers, in the order of its faces.
fn stickers_of(slot: usize) -> impl Iterator<Item = usize> {
    let faces = faces_of(slot);
    faces.iter().map(move |&face| {
        let [above, right, below, left] =
            neighbours(face).map(|side| usize::from(faces.contains(&side)));
        9 * face as usize + 3 * (1 + below - above) + (1 + right - left)
    })
}

/// For each sticker, the face that has its colour in the centre.
pub fn paint(cube: &Cube) -> [Face; 54] {
    let mut colours = std::array::from_fn(|sticker| (sticker / 9) as Face);
    for slot in EDGES.chain(CORNERS) {
        let home = faces_of(cube.piece(slot));
        let shift = home.len() - cube.orientation(slot) as usize;
        for (side, sticker) in stickers_of(slot).enumerate() {
            colours[sticker] = home[(side + shift) % home.len()];
        }
    }
    colours
}

/// The position that shows `colours`, or why no turns could solve it.
pub fn recognise(colours: &[Face]) -> Result<Cube, String> {
    let mut cube = Cube::SOLVED;
    let mut seen = [false; 32];
    for slot in EDGES.chain(CORNERS) {
        let mut shown: Vec<Face> = stickers_of(slot).map(|sticker| colours[sticker]).collect();
        let found = (0..shown.len()).find_map(|orientation| {
            let piece = EDGES.chain(CORNERS).find(|&piece| faces_of(piece) == shown);
            shown.rotate_left(1);
            Some((piece?, orientation as u8))
        });
        let Some((piece, orientation)) = found.filter(|&(piece, _)| !seen[piece]) else {
            let letter =
                |&face: &Face| super::moves::FACE_LETTERS.as_bytes()[face as usize] as char;
            let place: String = faces_of(slot).iter().map(letter).collect();
            let detail = found.map_or("", |_| ", being a copy of another");
            return Err(format!("a piece that does not exist at {place}{detail}"));
        };
        seen[piece] = true;
        cube.set(slot, piece, orientation);
    }
    cube.defect().map_or(Ok(cube), |defect| Err(defect.into()))
}
