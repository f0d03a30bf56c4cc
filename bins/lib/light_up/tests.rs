//! The methods against brute force and against each other.

use super::board::{Board, Square};
use super::counting;
use super::deadline::Deadline;
use super::dominance::witnesses;
use super::matching::{members, Graph, Matching, Set, CAPACITY};
use super::model::{Model, Variable};
use super::part;
use super::solver::Methods;
use super::state::State;
use super::{solve, solve_with, Answer};
use crate::rng::Rng;

/// Branch and cut alone, then with each other method in turn, then as shipped.
const MIXES: [Methods; 5] = [
    Methods { covering: 0.0, probing: false, learning: false },
    Methods { covering: 100.0, probing: false, learning: false },
    Methods { covering: 0.0, probing: true, learning: false },
    Methods { covering: 0.0, probing: false, learning: true },
    Methods::ALL,
];

/// The empty places that a lamp at `place` lights, itself included.
fn lit_from(board: &Board, place: usize) -> Vec<usize> {
    let mut lit = vec![place];
    for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
        let (mut row, mut column) = (place / board.columns, place % board.columns);
        loop {
            (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
            if row >= board.rows
                || column >= board.columns
                || board.squares[row * board.columns + column] != Square::Empty
            {
                break;
            }
            lit.push(row * board.columns + column);
        }
    }
    lit
}

/// A board whose clues come from a random lighting; in a third of them, one clue is then redrawn.
fn random_board(rng: &mut Rng, sides: std::ops::Range<usize>) -> Board {
    let mut side = || sides.start + rng.below(sides.len());
    let mut board = Board::empty(side(), side());
    let (density, numbered) =
        ([0.05, 0.1, 0.2, 0.3][rng.below(4)], [0.0, 0.2, 0.5, 1.0][rng.below(4)]);
    let mut places: Vec<usize> = (0..board.squares.len()).collect();
    rng.shuffle(&mut places);
    let (walls, cells): (Vec<usize>, Vec<usize>) = places.iter().partition(|_| rng.chance(density));
    walls.iter().for_each(|&wall| board.squares[wall] = Square::Wall(None));
    let (mut lamps, mut lit) = (Vec::new(), Vec::new());
    for cell in cells {
        if !lit.contains(&cell) {
            lamps.push(cell);
            lit.extend(lit_from(&board, cell));
        }
    }
    for &wall in &walls {
        let number = board.beside(wall).filter(|side| lamps.contains(side)).count() as u8;
        board.squares[wall] = Square::Wall(rng.chance(numbered).then_some(number));
    }
    if let Some(&wall) = walls.first().filter(|_| rng.below(3) == 0) {
        board.squares[wall] = Square::Wall(Some(rng.below(4) as u8));
    }
    board
}

/// Tries every way to light the first dark cell of `dark` with a lamp on one of `allowed`.
fn brute_force(
    board: &Board,
    lamps: &mut Vec<usize>,
    dark: u64,
    mut allowed: u64,
) -> Option<usize> {
    if dark == 0 {
        return board.is_solved_by(lamps).then_some(lamps.len());
    }
    let mut counts = Vec::new();
    for lamp in lit_from(board, dark.trailing_zeros() as usize) {
        if (dark & allowed) >> lamp & 1 == 1 {
            allowed ^= 1 << lamp;
            let lit: u64 = lit_from(board, lamp).iter().map(|place| 1 << place).sum();
            lamps.push(lamp);
            counts.extend(brute_force(board, lamps, dark & !lit, allowed));
            lamps.pop();
        }
    }
    counts.into_iter().min()
}

/// The minimum by brute force, for a board of at most 64 squares.
fn fewest_lamps(board: &Board) -> Option<usize> {
    let cells = (0..board.squares.len()).filter(|&place| board.is_empty_at(place));
    brute_force(board, &mut Vec::new(), cells.map(|place| 1 << place).sum(), u64::MAX)
}

/// The minimum over all completions of `state` in which each rule's segment is used if its cell holds
/// a lamp.
fn fewest_lamps_under(rules: &[(Variable, Variable)], state: &mut State) -> Option<usize> {
    for &(cell, segment) in rules {
        if state.value(cell) == Some(true) && state.value(segment) == Some(false) {
            return None;
        }
    }
    let cells = 0..state.model.places.len();
    let Some(cell) = cells.clone().find(|&cell| state.is_free(cell)) else {
        return Some(cells.filter(|&cell| state.value(cell) == Some(true)).count());
    };
    let mark = state.mark();
    let mut counts = Vec::new();
    for has_lamp in [true, false] {
        if state.assume((cell, has_lamp)) {
            counts.extend(fewest_lamps_under(rules, state));
        }
        state.undo(mark);
    }
    counts.into_iter().min()
}

/// The size of a largest matching, by trying every partner for the first row, and none.
fn most_pairs(graph: &Graph, [rows, columns]: [Set; 2]) -> u32 {
    let Some(row) = members(rows).next() else {
        return 0;
    };
    let other_rows = rows ^ 1 << row;
    members(graph[0][row] & columns)
        .map(|column| 1 + most_pairs(graph, [other_rows, columns ^ 1 << column]))
        .fold(most_pairs(graph, [other_rows, columns]), u32::max)
}

fn count(answer: Answer) -> Option<usize> {
    match answer {
        Answer::Minimum(lamps) => Some(lamps.len()),
        Answer::NoSolution => None,
        Answer::Unfinished { .. } => panic!("unfinished without a time limit"),
    }
}

/// A quarter turn, or else a mirror image.
fn moved(board: &Board, turn: bool) -> Board {
    let mut image = Board::empty(board.columns, board.rows);
    for (place, &square) in board.squares.iter().enumerate() {
        let (row, column) = (place / board.columns, place % board.columns);
        image.squares[column * board.rows + if turn { board.rows - 1 - row } else { row }] = square;
    }
    image
}

#[test]
fn every_method_agrees_with_brute_force() {
    let mut unsolvable = 0;
    for seed in 0..3000 {
        let board = random_board(&mut Rng::new(seed), if seed % 2 == 0 { 1..7 } else { 5..7 });
        let expected = fewest_lamps(&board);
        unsolvable += usize::from(expected.is_none());
        for methods in MIXES {
            let answer = solve_with(&board, methods, Deadline::after(None));
            assert_eq!(count(answer), expected, "seed {seed}, {methods:?}");
        }
    }
    assert!((200..2000).contains(&unsolvable), "{unsolvable} unsolvable");
}

/// Long segments and few clues are where lamps slide most, and where most covers are alike.
#[test]
fn covers_and_dominance_agree_with_brute_force_on_open_boards() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed);
        let mut board = Board::empty(4 + rng.below(3), 6 + rng.below(2));
        for _ in 0..2 + rng.below(5) {
            let place = rng.below(board.squares.len());
            let is_numbered = seed % 2 == 1 && rng.chance(0.5);
            board.squares[place] = Square::Wall(is_numbered.then_some(rng.below(3) as u8));
        }
        let expected = fewest_lamps(&board);
        for methods in &MIXES[..2] {
            let answer = solve_with(&board, *methods, Deadline::after(None));
            assert_eq!(count(answer), expected, "seed {seed}, {methods:?}");
        }
    }
}

/// Branch and cut often finds the minimum by rounding, which would hide a rule that ignores too much.
#[test]
fn some_best_solution_respects_every_witness() {
    for seed in 0..3000 {
        let board = random_board(&mut Rng::new(seed), 3..6);
        let model = Model::new(&board);
        let Some(mut state) = State::new(&model) else {
            continue;
        };
        let mut rules = Vec::new();
        for segment in model.places.len()..model.variable_count() {
            if state.is_free(segment) {
                let cells = witnesses(&mut state, segment).concat();
                rules.extend(cells.into_iter().map(|cell| (cell, segment)));
            }
        }
        assert_eq!(fewest_lamps_under(&rules, &mut state), fewest_lamps(&board), "seed {seed}");
    }
}

#[test]
fn counting_never_passes_the_minimum_and_often_reaches_it() {
    let mut exact = 0;
    for seed in 0..1000 {
        let board = random_board(&mut Rng::new(seed), 3..7);
        let model = Model::new(&board);
        let (Some(mut state), Some(minimum)) = (State::new(&model), fewest_lamps(&board)) else {
            continue;
        };
        let cells: Vec<Variable> = (0..model.places.len()).collect();
        let mut bound = state.with_value(Some(true), &cells).count();
        for part in part::split(&state, &cells, &mut vec![false; model.variable_count()]) {
            bound += counting::lower_bound(&mut state, &part);
        }
        assert!(bound <= minimum, "seed {seed}");
        exact += usize::from(bound == minimum);
    }
    assert!(exact > 500, "{exact} exact");
}

#[test]
fn a_matching_stays_as_large_as_brute_force_allows_while_its_segments_change() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let mut graph = [[0; CAPACITY]; 2];
        for _ in 0..rng.below(25) {
            let (row, column) = (rng.below(7), rng.below(7));
            graph[0][row] |= 1 << column;
            graph[1][column] |= 1 << row;
        }
        let mut matching = Matching::EMPTY;
        for side in [0, 1, 0, 1] {
            let within = [rng.below(128) as Set, rng.below(128) as Set];
            matching.maximize(&graph, side, within);
            let sizes = matching.matched.map(Set::count_ones);
            assert_eq!(sizes, [most_pairs(&graph, within); 2], "seed {seed}");
        }
    }
}

#[test]
fn the_methods_agree_on_larger_boards_however_they_are_turned() {
    for seed in 0..200 {
        let mut board = random_board(&mut Rng::new(seed), 8..17);
        let expected = count(solve(&board, None));
        for (step, methods) in MIXES.into_iter().enumerate() {
            board = moved(&board, step != 2);
            let answer = solve_with(&board, methods, Deadline::after(None));
            assert_eq!(count(answer), expected, "seed {seed}, {methods:?}");
        }
    }
}

#[test]
fn bounds_hold_wherever_time_runs_out() {
    let mut unfinished = 0;
    for seed in 0..150 {
        let board = random_board(&mut Rng::new(seed), 12..19);
        let minimum = count(solve(&board, None));
        match solve(&board, Some(std::time::Duration::from_micros(seed % 5 * seed * 10))) {
            Answer::Unfinished { lower, best } => {
                unfinished += 1;
                assert!(lower <= minimum.unwrap_or(usize::MAX), "seed {seed}");
                assert!(
                    best.map_or(true, |best| minimum.is_some_and(|least| least <= best.len())),
                    "seed {seed}"
                );
            }
            answer => assert_eq!(count(answer), minimum, "seed {seed}"),
        }
    }
    assert!(unfinished > 0);
}

#[test]
fn the_rules_reject_each_kind_of_fault() {
    let mut board = Board::empty(2, 3);
    board.squares[1] = Square::Wall(None);
    assert!(board.is_solved_by(&[0, 5]));
    for lamps in [&[0, 2][..], &[0, 3, 2], &[0, 5, 1], &[0, 5, 5]] {
        assert!(!board.is_solved_by(lamps), "{lamps:?}");
    }
    for number in 0..=4 {
        board.squares[1] = Square::Wall(Some(number));
        assert_eq!(board.is_solved_by(&[0, 5]), number == 1);
    }
}
