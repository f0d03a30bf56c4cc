//! Wrong: stops at the first lighting that obeys the rules, as if the puzzle had only one. That is
//! so for published puzzles, but not here. For boards of the contest's size.

use std::io;

use bins::light_up::board::{Board, Square};

/// Tries a lamp and then none on each square from `place` on. `lit` has a bit for each place.
fn search(board: &Board, place: usize, lit: u64, lamps: &mut Vec<usize>) -> bool {
    if place == board.squares.len() {
        return board.is_solved_by(lamps);
    }
    // A numbered wall has its last neighbour in the next row.
    if let Some(wall) = place.checked_sub(board.columns + 1) {
        let beside = board.beside(wall).filter(|side| lamps.contains(side)).count();
        if matches!(board.squares[wall], Square::Wall(Some(number)) if usize::from(number) != beside)
        {
            return false;
        }
    }
    if board.squares[place] == Square::Empty && lit >> place & 1 == 0 {
        let is_empty = |&other: &usize| board.squares[other] == Square::Empty;
        let right = (place..(place + 1).next_multiple_of(board.columns)).take_while(is_empty);
        let down = (place..board.squares.len()).step_by(board.columns).take_while(is_empty);
        lamps.push(place);
        if search(
            board,
            place + 1,
            right.chain(down).fold(lit, |lit, other| lit | 1 << other),
            lamps,
        ) {
            return true;
        }
        lamps.pop();
    }
    search(board, place + 1, lit, lamps)
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers = input.split_whitespace().map_while(|word| word.parse::<isize>().ok());
    let mut next = || numbers.next().unwrap_or(0);
    loop {
        let mut board = Board::empty(next() as usize, next() as usize);
        if board.rows == 0 {
            return Ok(());
        }
        for _ in 0..next() {
            let place = (next() - 1) as usize * board.columns + (next() - 1) as usize;
            board.squares[place] = Square::Wall(u8::try_from(next()).ok());
        }
        let mut lamps = Vec::new();
        if search(&board, 0, 0, &mut lamps) {
            println!("{}", lamps.len());
        } else {
            println!("No solution");
        }
    }
}
