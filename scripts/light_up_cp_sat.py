"""The peer of `bench_light_up.py`: Light Up on OR-Tools' CP-SAT, with one thread.

Reads the contest's format. Prints the proven answers, and on standard error the CPU seconds spent
inside the solver, which leave out starting Python and building the models.
"""

import sys
import time

from light_up_boards import Board, Place, parse
from ortools.sat.python import cp_model


def formulate(board: Board) -> cp_model.CpModel:
    """The formulation that `light-up` itself relaxes: a variable per cell and per segment."""
    model = cp_model.CpModel()
    lamps = {cell: model.new_bool_var(f"lamp {cell}") for cell in board.cells()}
    used_through: dict[Place, list[cp_model.IntVar]] = {cell: [] for cell in lamps}
    for segment in board.segments():
        used = model.new_bool_var(f"used {segment[0]} to {segment[-1]}")
        model.add_exactly_one(*(lamps[cell] for cell in segment), used.negated())
        for cell in segment:
            used_through[cell].append(used)
    for cell, (row, column) in used_through.items():
        model.add(row + column - lamps[cell] >= 1)
    for wall, number in board.walls.items():
        if number >= 0:
            model.add(sum(lamps[cell] for cell in board.beside(wall)) == number)
    model.minimize(sum(lamps.values()))
    return model


def main() -> None:
    solve_s = 0.0
    for board in parse(sys.stdin.read()):
        model, solver = formulate(board), cp_model.CpSolver()
        solver.parameters.num_workers = 1
        # Without the full relaxation and its cuts, CP-SAT is far slower on open boards.
        solver.parameters.linearization_level = 2
        solve_s -= time.process_time()
        status = solver.solve(model)
        solve_s += time.process_time()
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            sys.exit(f"CP-SAT ended with {solver.status_name(status)}")
        print(round(solver.objective_value) if status == cp_model.OPTIMAL else "No solution")
    print(solve_s, file=sys.stderr)


if __name__ == "__main__":
    main()
