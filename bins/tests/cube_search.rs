//! `cube-two-phase`, `cube-optimal` and `cube-bidirectional` as their users run them.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use bins::cube::moves::{spell, Move};
use bins::cube::notation::{read, scramble};
use bins::cube::pieces::Cube;
use bins::rng::Rng;
use support::run;

const TWO_PHASE: &str = env!("CARGO_BIN_EXE_cube-two-phase");
const OPTIMAL: &str = env!("CARGO_BIN_EXE_cube-optimal");
const BIDIRECTIONAL: &str = env!("CARGO_BIN_EXE_cube-bidirectional");

const SUPERFLIP: &str = "UBULURUFURURFRBRDRFUFLFRFDFDFDLDRDBDLULBLFLDLBUBRBLBDB\n";
const FLIPPED: &str = "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB\n";
const TWELVE_AWAY: &str = "B2 D' R2 F2 L2 U F2 D2 R2 U' L2 D' F2 L' B2 D L B U2 L U2\n";

/// `count` lines of `length` random moves each.
fn scrambles(count: u64, length: usize) -> String {
    let mut lines = String::new();
    for seed in 0..count {
        let mut rng = Rng::new(seed);
        let moves: Vec<Move> = (0..length).map(|_| Move(rng.below(18) as u8)).collect();
        lines += &spell(&moves);
        lines.push('\n');
    }
    lines
}

/// Asserts that `answer` solves the cube on `line` and counts its moves rightly. Returns the count.
fn replay(line: &str, answer: &str) -> usize {
    let (count, moves) = answer.split_once(' ').unwrap_or((answer, ""));
    let moves = scramble(moves).unwrap();
    let cube = read(line).unwrap().unwrap();
    assert_eq!(cube.after(&moves), Cube::SOLVED, "{line}");
    assert_eq!(count, moves.len().to_string(), "{line}");
    moves.len()
}

/// Replays the answers to `input`, and returns their lengths.
fn lengths(program: &str, arguments: &[&str], input: &str) -> Vec<usize> {
    let output = run(program, arguments, input);
    assert_eq!(output.status, 0, "{}", output.stderr);
    assert_eq!(output.stdout.lines().count(), input.lines().count());
    input.lines().zip(output.stdout.lines()).map(|(line, answer)| replay(line, answer)).collect()
}

/// `bytes` with one bit of the byte at `index` flipped.
fn with_flipped_bit(bytes: &[u8], index: usize) -> Vec<u8> {
    let mut damaged = bytes.to_vec();
    damaged[index] ^= 1;
    damaged
}

/// A path for a folder that does not exist yet.
fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    folder
}

#[test]
fn two_phase_needs_at_most_twenty_moves_on_any_number_of_threads() {
    let input = scrambles(100, 60) + SUPERFLIP;
    for threads in ["1", "3"] {
        let found = lengths(TWO_PHASE, &["--threads", threads], &input);
        assert!(found.iter().all(|&length| length <= 20), "{found:?}");
    }
}

#[test]
fn all_three_agree_within_nine_moves() {
    let input: String = (1..=9).map(|length| scrambles(15, length)).collect();
    let shortest = lengths(BIDIRECTIONAL, &["--threads=2"], &input);
    assert_eq!(lengths(OPTIMAL, &["--threads=2"], &input), shortest);
    assert_eq!(lengths(TWO_PHASE, &[], &input), shortest);
}

#[test]
fn max_moves_is_met_whenever_it_can_be() {
    let found = lengths(TWO_PHASE, &["--max-moves", "19"], &scrambles(5, 60));
    assert!(found.iter().all(|&length| length <= 19), "{found:?}");
    assert_eq!(lengths(TWO_PHASE, &["--max-moves", "12"], TWELVE_AWAY), [12]);
    let output = run(TWO_PHASE, &["--max-moves", "11"], format!("{TWELVE_AWAY}U\n"));
    assert_eq!(output.stdout, "No solution\n1 U'\n");
    assert_eq!(output.status, 0);
    assert!(output.stderr.contains("line 1: no solution: none within --max-moves 11"));
}

#[test]
fn improving_ends_once_nothing_shorter_can_exist() {
    assert_eq!(lengths(TWO_PHASE, &["--improve", "3600"], TWELVE_AWAY), [12]);
}

#[test]
fn improving_ends_when_the_time_is_up() {
    assert!(lengths(TWO_PHASE, &["--improve", "0.05"], &scrambles(1, 60))[0] <= 20);
}

#[test]
fn bidirectional_refuses_a_cube_past_twelve_moves() {
    let output = run(BIDIRECTIONAL, &[], format!("{TWELVE_AWAY}{SUPERFLIP}U\n"));
    assert!(output.stdout.starts_with("12 ") && output.stdout.lines().count() == 1);
    assert!(output.stderr.contains("line 2: more than 12 moves"));
    assert_eq!(output.status, 2);
}

#[test]
fn answers_keep_their_order_around_impossible_and_malformed_lines() {
    for program in [TWO_PHASE, OPTIMAL, BIDIRECTIONAL] {
        let output = run(program, &["--threads", "2"], format!("R U\n{FLIPPED}R R'\nR Q\nU\n"));
        assert_eq!(output.stdout, "2 U' R'\nNo solution\n0\n");
        assert_eq!(output.status, 2);
    }
}

#[test]
fn a_damaged_table_is_rebuilt() {
    let folder = fresh_folder("cube-optimal-tables");
    let arguments = ["--tables", folder.to_str().unwrap(), "--table-size", "1MiB"];
    let input = "R U F D L B R2\n";
    let first = run(OPTIMAL, &arguments, input);
    assert!(first.stdout.starts_with("7 ") && first.stderr.contains("building"));
    assert_eq!(run(OPTIMAL, &arguments, input).stderr, "");
    let paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(paths.len(), 1);
    let sound = fs::read(&paths[0]).unwrap();
    assert!(sound.len() <= 1 << 20);

    for damaged in [
        sound[..sound.len() / 2].to_vec(),
        vec![0; sound.len()],
        with_flipped_bit(&sound, 1234),
        with_flipped_bit(&sound, sound.len() - 9),
    ] {
        fs::write(&paths[0], damaged).unwrap();
        let again = run(OPTIMAL, &arguments, input);
        assert!(again.stderr.contains("cannot use"), "{}", again.stderr);
        assert_eq!(again.stdout, first.stdout);
        assert!(fs::read(&paths[0]).unwrap() == sound);
    }
}

#[test]
fn two_phase_reuses_its_tables() {
    let folder = fresh_folder("cube-two-phase-tables");
    let arguments = ["--tables", folder.to_str().unwrap(), "--table-size", "40MiB"];
    assert!(run(TWO_PHASE, &arguments, "").stderr.contains("building"));
    assert_eq!(run(TWO_PHASE, &arguments, "").stderr, "");
    assert!(lengths(TWO_PHASE, &arguments, &scrambles(50, 60)).iter().all(|&length| length <= 20));
    let sizes = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    assert!((20 << 20..=40 << 20).contains(&sizes.sum::<u64>()));
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn bad_options_are_explained() {
    for (program, arguments, message) in [
        (OPTIMAL, &["--threads", "0"][..], "from 1 to 1024"),
        (OPTIMAL, &["--table-size", "lots"], "such as 400MiB"),
        (OPTIMAL, &["--table-size", "1KiB"], "at least 1MiB"),
        (OPTIMAL, &["--tables"], "needs DIR"),
        (OPTIMAL, &["--tables", "Cargo.toml"], "another folder"),
        (TWO_PHASE, &["--table-size", "1KiB"], "at least 1MiB"),
        (TWO_PHASE, &["--improve", "NaN"], "seconds"),
        (TWO_PHASE, &["--max-moves", "-1"], "a number of moves"),
    ] {
        let output = run(program, arguments, "U\n");
        assert!(output.status == 2 && output.stderr.contains(message), "{}", output.stderr);
    }
}
