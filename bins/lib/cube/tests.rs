use super::facelets::{paint, recognise};
use super::moves::{simplify, spell, undo, Move};
use super::notation::{read, scramble};
use super::pieces::Cube;
use crate::rng::Rng;

pub const SUPERFLIP: &str = "UBULURUFURURFRBRDRFUFLFRFDFDFDLDRDBDLULBLFLDLBUBRBLBDB";
const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

pub fn cube(line: &str) -> Cube {
    read(line).unwrap().unwrap()
}

pub fn random_moves(rng: &mut Rng, length: usize) -> Vec<Move> {
    (0..length).map(|_| Move(rng.below(18) as u8)).collect()
}

#[test]
fn sequences_have_their_known_orders() {
    for (text, order) in [("R U", 105), ("R U R' U'", 6), ("R U2 D' B D'", 1260)] {
        let step = cube(text);
        let mut powers = std::iter::successors(Some(step), |&power| Some(power * step));
        assert_eq!(powers.position(|power| power == Cube::SOLVED), Some(order - 1));
    }
}

#[test]
fn reids_sequence_makes_the_superflip() {
    let moves = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    assert_eq!(cube(moves), cube(SUPERFLIP));
}

#[test]
fn inverses_facelets_and_simplifying_agree_with_the_moves() {
    for seed in 0..500 {
        let moves = random_moves(&mut Rng::new(seed), 30);
        let state = Cube::SOLVED.after(&moves);
        assert_eq!(state.inverse(), Cube::SOLVED.after(&undo(&moves)), "seed {seed}");
        assert_eq!(recognise(&paint(&state)), Ok(state), "seed {seed}");
        assert_eq!(cube(&spell(&simplify(moves))), state, "seed {seed}");
    }
}

#[test]
fn every_spelling_means_its_face_turns() {
    for (text, meaning) in [
        ("RU’F2'B'2", " R U' F2 B2"),
        ("(R U)2 {F}', D3", " R U R U F' D'"),
        ("[F: [R, U]]", " F R U R' U' F'"),
        ("Rw x'", " L"),
        ("r X'", " L"),
        ("M x", " L' R"),
        ("R y", " F"),
        ("y R", " R"),
    ] {
        assert_eq!(spell(&scramble(text).unwrap()), meaning, "{text}");
    }
}

#[test]
fn facelets_may_be_any_symbols_and_spaced() {
    let colours = SUPERFLIP.replace('U', "⬜").replace('R', "0").replace('F', "g");
    let spaced: String = SUPERFLIP.chars().flat_map(|symbol| [symbol, ' ']).collect();
    for line in [colours, spaced, SUPERFLIP.to_lowercase()] {
        assert_eq!(cube(&line), cube(SUPERFLIP), "{line}");
    }
}

#[test]
fn scrambles_of_54_symbols_stay_scrambles() {
    for text in ["RU".repeat(27), "R U F D L B ".repeat(9), "R2".repeat(27)] {
        assert_eq!(cube(&text), Cube::SOLVED.after(&scramble(&text).unwrap()));
    }
}

#[test]
fn mistyped_facelets_are_never_taken_for_moves() {
    assert!(read(&SOLVED[1..]).unwrap_err().starts_with("53 facelets"));
    assert!(read(&SOLVED.replacen('U', "X", 1)).unwrap_err().starts_with("facelet 1 "));
    assert!(read(&SOLVED.replace('R', "U")).unwrap_err().contains("centres"));
    assert!(read(&SOLVED.replacen('U', "D", 1)).unwrap().is_err());
}

#[test]
fn each_impossible_cube_has_its_reason() {
    for (swaps, reason) in [
        (&[(7, 19)][..], "a flipped edge"),
        (&[(8, 9), (8, 20)], "a twisted corner"),
        (&[(10, 19)], "two pieces swapped"),
        (&[(9, 20)], "a piece that does not exist at URF"),
    ] {
        let mut symbols: Vec<char> = SOLVED.chars().collect();
        swaps.iter().for_each(|&(a, b)| symbols.swap(a, b));
        assert_eq!(read(&String::from_iter(symbols)), Ok(Err(reason.into())));
    }
}

#[test]
fn endless_scrambles_are_refused() {
    for text in ["(".repeat(99_999), "((R U)9999)9999".into(), format!("[{}]", "R,".repeat(99))] {
        assert!(read(&text).is_err());
    }
    assert_eq!(cube("()99999999999999999999999"), Cube::SOLVED);
}

#[test]
fn mutated_lines_give_a_real_cube_or_a_clean_message() {
    let alphabet: Vec<char> = "URFDLBxMw'2390()[],: \0’\u{1b}é".chars().collect();
    for seed in 0..20_000 {
        let mut rng = Rng::new(seed);
        let start = [SUPERFLIP, "(R U')3 [Fw2: [M, y]]"][rng.below(2)];
        let mut line: Vec<char> = start.chars().collect();
        for _ in 0..=rng.below(4) {
            let at = rng.below(line.len());
            let inserted = (0..rng.below(3)).map(|_| alphabet[at * seed as usize % alphabet.len()]);
            line.splice(at..at + rng.below(2), inserted);
        }
        match read(&String::from_iter(line)) {
            Ok(Ok(cube)) => assert_eq!(recognise(&paint(&cube)), Ok(cube), "seed {seed}"),
            Ok(Err(message)) | Err(message) => {
                assert!(!message.contains(char::is_control), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_symmetry_of_a_position_is_that_of_its_moves() {
    for (seed, symmetry) in (0..).zip(super::symmetry::Symmetry::all()) {
        let moves = random_moves(&mut Rng::new(seed), 30);
        let images: Vec<Move> = moves.iter().map(|&turn| symmetry.apply_to(turn)).collect();
        let image = symmetry.apply(&Cube::SOLVED.after(&moves));
        assert_eq!(image, Cube::SOLVED.after(&images), "symmetry {seed}");
    }
}
