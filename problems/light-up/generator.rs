//! Prints Light Up boards. The kinds:
//!
//! - `contest`: boards up to 7x7, more and larger with SIZE, some of them unsolvable;
//! - `clued`: one solvable SIZE x SIZE board with 25% walls, nearly all numbered;
//! - `open`: one SIZE x SIZE board with 15% walls and no numbers.

use std::process::ExitCode;

use bins::light_up::board::{Board, Square, MAX_SIDE};
use bins::rng::Rng;
use problems::generator;

/// A solvable board: its numbers are read off a random lighting.
fn planted(rng: &mut Rng, rows: usize, columns: usize, density: f64, numbered: f64) -> Board {
    let mut board = Board::empty(rows, columns);
    let mut places: Vec<usize> = (0..rows * columns).collect();
    rng.shuffle(&mut places);
    let (walls, cells): (Vec<usize>, Vec<usize>) = places.iter().partition(|_| rng.chance(density));
    walls.iter().for_each(|&wall| board.squares[wall] = Square::Wall(None));

    let mut is_lamp = vec![false; places.len()];
    for cell in cells {
        let (row, column) = (cell / columns, cell % columns);
        let sees_lamp = |ray: &mut dyn Iterator<Item = usize>| {
            ray.take_while(|&place| board.squares[place] == Square::Empty)
                .any(|place| is_lamp[place])
        };
        is_lamp[cell] = !(sees_lamp(&mut (row * columns..cell).rev())
            || sees_lamp(&mut (cell..(row + 1) * columns))
            || sees_lamp(&mut (column..=cell).rev().step_by(columns))
            || sees_lamp(&mut (cell..rows * columns).step_by(columns)));
    }
    for wall in walls {
        let lamps = board.beside(wall).filter(|&side| is_lamp[side]).count();
        board.squares[wall] = Square::Wall(rng.chance(numbered).then_some(lamps as u8));
    }
    board
}

fn contest_board(rng: &mut Rng, size: usize) -> Board {
    let longest = (1 + size / 2).min(7);
    let mut side = || 1 + rng.below(longest).max(rng.below(longest));
    let (rows, columns) = (side(), side());
    let density = [0.05, 0.15, 0.25, 0.5][rng.below(4)];
    let numbered = [0.0, 0.4, 1.0][rng.below(3)];
    let mut board = planted(rng, rows, columns, density, numbered);
    if rng.chance(0.3) {
        board.squares[rng.below(rows * columns)] = Square::Wall(Some(rng.below(5) as u8));
    }
    board
}

fn format(board: &Board) -> String {
    let mut walls = Vec::new();
    for (place, &square) in board.squares.iter().enumerate() {
        if let Square::Wall(number) = square {
            let (row, column) = (place / board.columns + 1, place % board.columns + 1);
            walls.push(format!("{row} {column} {}\n", number.map_or(-1, i32::from)));
        }
    }
    format!("{} {}\n{}\n{}", board.rows, board.columns, walls.len(), walls.concat())
}

fn main() -> ExitCode {
    generator::run(&["contest", "clued", "open"], |rng, size, kind| {
        let side = size.clamp(1, MAX_SIDE);
        let boards: String = match kind {
            "clued" => format(&planted(rng, side, side, 0.25, 0.9)),
            "open" => format(&planted(rng, side, side, 0.15, 0.0)),
            _ => (0..=size / 10).map(|_| format(&contest_board(rng, size))).collect(),
        };
        boards + "0 0\n"
    })
}
