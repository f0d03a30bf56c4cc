//! The six ways to look at a cube: along each of its three axes, and the same for its inverse.
//! Each has first phases of its own, and a solution of any gives a solution of the cube.

use crate::cube::moves::{simplify, undo, Move, MoveSet};
use crate::cube::pieces::Cube;
use crate::cube::symmetry::Symmetry;

pub struct View {
    pub cube: Cube,
    axis: usize,
    inverted: bool,
    /// The first moves that no symmetry of the view maps to an earlier move.
    pub first_moves: MoveSet,
}

impl View {
    /// The views of `cube`, without those that a symmetry maps to an earlier one.
    pub fn all(cube: &Cube) -> Vec<Self> {
        let mut views: Vec<Self> = Vec::new();
        for axis in 0..3 {
            let along_axis = Symmetry::view(axis).apply(cube);
            for (cube, inverted) in [(along_axis, false), (along_axis.inverse(), true)] {
                if !views.iter().any(|view| are_alike(&cube, &view.cube)) {
                    views.push(Self { cube, axis, inverted, first_moves: first_moves(&cube) });
                }
            }
        }
        views
    }

    /// The solution of the cube as it was given, from the `moves` that solve this view.
    pub fn restore(&self, moves: &[Move]) -> Vec<Move> {
        let back = Symmetry::view((3 - self.axis) % 3);
        let moves = simplify(moves.iter().map(|&turn| back.apply_to(turn)));
        if self.inverted {
            undo(&moves)
        } else {
            moves
        }
    }
}

fn are_alike(cube: &Cube, other: &Cube) -> bool {
    Symmetry::upright().iter().any(|symmetry| symmetry.maps(cube, other))
}

fn first_moves(cube: &Cube) -> MoveSet {
    let mut moves = MoveSet::ALL;
    for symmetry in &Symmetry::upright()[1..] {
        if symmetry.maps(cube, cube) {
            for turn in MoveSet::ALL.filter(|&turn| symmetry.apply_to(turn) < turn) {
                moves.0 &= !(1 << turn.0);
            }
        }
    }
    moves
}
