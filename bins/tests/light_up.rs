//! `light-up`, through its binary.

mod support;

use std::fs;
use std::path::Path;

use support::{answers, assert_refuses_second_line, assert_survives_mutations, run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_light-up");
const SAMPLE: &str =
    "2 2\n0\n2 2\n1\n2 2 1\n6 7\n7\n2 3 -1\n3 3 0\n4 2 1\n5 4 3\n5 6 2\n1 7 -1\n6 5 -1\n0 0\n";

fn test_data(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata/light-up");
    fs::read_to_string(folder.join(name)).unwrap()
}

/// The expected answers were proven by CP-SAT.
#[test]
fn large_boards_get_their_known_minima() {
    let open = ["open-20", "open-24-to-32", "sparse-30"];
    let others = ["medium", "clued-25-to-50", "clued-100", "unsolvable", "published"];
    for name in open.into_iter().chain(others) {
        let output = answers(PROGRAM, &[], test_data(&format!("large/{name}.in")));
        assert_eq!(output, test_data(&format!("large/{name}.ans")), "{name}");
    }
}

#[test]
fn the_largest_plain_boards_are_solved() {
    let input = "200 200 0\n1 200 0\n200 1 0\n137 200 0\n";
    assert_eq!(answers(PROGRAM, &[], input), "200\n1\n1\n137\n");
}

#[test]
fn the_largest_chequered_board_is_solved() {
    let mut walls = Vec::new();
    for row in 1..=200 {
        for column in 1..=200 {
            if (row + column) % 2 == 0 {
                walls.push(format!("{row} {column} -1\n"));
            }
        }
    }
    assert_eq!(answers(PROGRAM, &[], format!("200 200 20000\n{}", walls.concat())), "20000\n");
}

#[test]
fn every_spelling_gives_the_same_answers() {
    for input in [
        SAMPLE.into(),
        format!("\u{FEFF}{}", SAMPLE.replace('\n', " \r\n\r\n\t")),
        SAMPLE.replace('\n', " "),
        SAMPLE.replace("\n0 0\n", ""),
        format!("{SAMPLE}ignored"),
    ] {
        assert_eq!(answers(PROGRAM, &[], &input), "2\nNo solution\n8\n", "{input:?}");
    }
    assert_eq!(answers(PROGRAM, &[], ""), "");
}

#[test]
fn show_draws_the_lit_board() {
    let input = "3 4 2\n2 2 4\n2 4 -1\n1 1 1\n1 1 1\n";
    assert_eq!(answers(PROGRAM, &["--show"], input), "4\n.*..\n*4*#\n.*..\nNo solution\n");
}

#[test]
fn a_time_limit_gives_bounds_and_the_run_goes_on() {
    let output = answers(PROGRAM, &["--time-limit", "0"], test_data("large/sparse-30.in"));
    let minima = test_data("large/sparse-30.ans");
    assert_eq!(output.lines().count(), minima.lines().count());
    for (line, minimum) in output.lines().zip(minima.lines()) {
        let bounds = line.strip_prefix("Unfinished: at least ").unwrap();
        let (lower, upper) = bounds.split_once(", at most ").unwrap();
        let numbers = [lower, minimum, upper].map(|number| number.parse::<u32>().unwrap());
        assert!(numbers[0] <= numbers[1] && numbers[1] <= numbers[2], "{line}");
    }
    assert_eq!(answers(PROGRAM, &["--time-limit=60s"], SAMPLE), "2\nNo solution\n8\n");
}

/// With its walls on the diagonal, the board has 200 cells beside it, and no lamp lights more than
/// two of those.
#[test]
fn an_open_board_gets_a_fair_lower_bound_in_no_time() {
    let walls: Vec<String> = (1..=101).map(|index| format!("{index} {index} -1\n")).collect();
    let output =
        answers(PROGRAM, &["--time-limit", "0"], format!("101 101 101\n{}", walls.concat()));
    let lower = output.split(|symbol: char| !symbol.is_ascii_digit()).find(|word| !word.is_empty());
    assert!(lower.unwrap().parse::<u32>().unwrap() >= 100, "{output}");
}

#[test]
fn bad_input_keeps_earlier_answers_and_names_its_line() {
    for (bad, fault) in [
        ("201 5 0", "rows, from 0 to 200, but found \"201\""),
        ("5 0 0", "columns, from 1 to 200"),
        ("0 5", "closing \"0 0\""),
        ("2 2 5", "walls, from 0 to 4"),
        ("2 2 1 3 1 0", "row, from 1 to 2"),
        ("2 2 1 1 1 5", "number, from -1 to 4"),
        ("2 2 2 1 1 0 1 1 0", "second wall at row 1, column 1"),
        ("2 2 1 1", "found the end of input"),
        ("2 99999999999999999999", "found \"99999999999999999999\""),
        ("2 \x1b", "found \"\\u{1b}\""),
    ] {
        assert_refuses_second_line(PROGRAM, &format!("1 1 0\n{bad}\n"), "1\n", fault);
    }
}

#[test]
fn arguments_are_explained() {
    assert!(answers(PROGRAM, &["--help"], "").contains("--time-limit"));
    for bad in ["--shw", "--time-limit", "--time-limit=-1", "--time-limit=nan", "--time-limit=soon"]
    {
        assert_eq!(run(PROGRAM, &[bad], "").status, 2, "{bad}");
    }
}

#[test]
fn damaged_input_never_panics() {
    assert_survives_mutations(PROGRAM, SAMPLE);
}
