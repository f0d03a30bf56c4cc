#!/usr/bin/env python3
"""Compare the whole `light-up` process with CP-SAT's solve time, on seeded sets of boards.

The two must agree on every answer. The puzzle sets need Debian's `sgt-puzzles`.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

from light_up_boards import Board, from_game_id, random_board, to_text
from measure import PEERS, RELEASE, ROOT, alternate, cargo_build, python_peer, run

OURS = RELEASE / "light-up"


def contest(rng: Random) -> list[Board]:
    sizes = [(7, 7)] * 300 + [(rng.randint(1, 7), rng.randint(1, 7)) for _ in range(300)]
    return [
        random_board(rng, size, rng.random() ** 2, rng.choice([0, 0.5, 1]), rng.random() < 0.6)
        for size in sizes
    ]


def medium(rng: Random) -> list[Board]:
    return [
        random_board(rng, (side, side), density, numbered, solvable)
        for side in range(10, 15)
        for density in (0.1, 0.2)
        for numbered, solvable in ((0, True), (0.3, True), (1, True), (0.25, False))
    ]


def clued(rng: Random) -> list[Board]:
    return [
        random_board(rng, (side, side), density, numbered)
        for side in (25, 40, 50, 70, 100)
        for density, numbered in ((0.2, 1), (0.25, 0.9), (0.3, 0.8))
    ]


def sparse(rng: Random) -> list[Board]:
    shapes = [(25, 0.05, 0), (30, 0.05, 0), (30, 0.1, 0), (30, 0.1, 0.3), (35, 0.1, 0)]
    shapes += [(40, 0.2, 0), (40, 0.2, 0.3), (50, 0.2, 0)]
    return [random_board(rng, (side, side), walls, numbered) for side, walls, numbered in shapes]


def nearly_open(rng: Random) -> list[Board]:
    shapes = [(24, 0.02, 0), (26, 0.02, 0.3), (28, 0.015, 0), (30, 0.02, 0), (30, 0.03, 0.3)]
    shapes += [(32, 0.02, 0.6)]
    return [random_board(rng, (side, side), walls, numbered) for side, walls, numbered in shapes]


def spoiled(rng: Random) -> list[Board]:
    """Clued boards with one number changed, which leaves many of them unsolvable."""
    boards = clued(rng)
    for board in boards:
        wall = rng.choice([wall for wall, number in board.walls.items() if number in (1, 2)])
        board.walls[wall] = 3 - board.walls[wall]
    return boards


def puzzles(side: int, difficulty: int, count: int) -> Callable[[Random], list[Board]]:
    """Puzzles with one solution. They are slow to make, so they are kept for the next run."""

    def generate(rng: Random) -> list[Board]:
        parameters = f"{side}x{side}b20s4d{difficulty}#{rng.randrange(10**9)}"
        kept = PEERS / "sgt-puzzles" / f"{count}-of-{parameters}"
        if not kept.exists():
            program = shutil.which("sgt-lightup", path=f"{os.environ['PATH']}:/usr/games")
            if program is None:
                sys.exit("sgt-lightup is missing: install sgt-puzzles, or name other sets")
            kept.parent.mkdir(parents=True, exist_ok=True)
            partial = kept.with_suffix(".partial")
            partial.write_text(run([program, "--generate", str(count), parameters]).stdout)
            partial.replace(kept)
        return list(map(from_game_id, kept.read_text().split()))

    return generate


SETS = {
    "contest": contest,
    "medium": medium,
    "clued": clued,
    "sparse": sparse,
    "open": nearly_open,
    "spoiled": spoiled,
    "puzzles-10": puzzles(10, difficulty=2, count=50),
    "puzzles-25": puzzles(25, difficulty=2, count=10),
    "puzzles-50": puzzles(50, difficulty=0, count=5),
    "puzzles-100": puzzles(100, difficulty=0, count=1),
}


def compare(name: str, boards: Path, rounds: int) -> None:
    python = python_peer("ortools", "ortools") / "python"
    first = run([OURS], boards)
    repeats = 9 if first.cpu_s < 0.1 else 1

    def ours() -> float:
        return statistics.median(run([OURS], boards).cpu_s for _ in range(repeats))

    def peer() -> float:
        done = run([python, ROOT / "scripts" / "light_up_cp_sat.py"], boards)
        if done.stdout != first.stdout:
            sys.exit(f"{name}: the answers differ:\n{first.stdout!r}\n{done.stdout!r}")
        return float(done.stderr.split()[-1])

    ours_s, peer_s = alternate(rounds, {"ours": ours, "peer": peer}).values()
    answers = first.stdout.splitlines()
    counts = f"{len(answers)} | {answers.count('No solution')}"
    times = f"{ours_s * 1000:,.1f} ms | {peer_s * 1000:,.0f} ms | {peer_s / ours_s:.1f}×"
    print(f"| {name} | {counts} | {times} |", flush=True)


def find_limits(rng: Random, boards: Path) -> None:
    """For each kind of board, grow the side until two of three boards take over two seconds."""
    shares = (0, 0.3, 0.6, 1)
    print("| Walls |", " | ".join(f"{share:.0%} numbered" for share in shares), "|")
    print("|---" * (len(shares) + 1) + "|")
    for density in (0.02, 0.05, 0.1, 0.2, 0.3, 0.5):
        largest = dict.fromkeys(shares, 0)
        for share in shares:
            for side in (20, 30, 40, 50, 70, 100, 140, 200):
                finished: list[bool] = []
                while max(finished.count(True), finished.count(False)) < 2:
                    boards.write_text(to_text([random_board(rng, (side, side), density, share)]))
                    answer = run([OURS, "--time-limit", "2"], boards).stdout
                    finished.append(not answer.startswith("Unfinished"))
                if not finished[-1]:
                    break
                largest[share] = side
        print(f"| {density:.0%} |", " | ".join(map(str, largest.values())), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"input files, or any of: {', '.join(SETS)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=1, help="turns for each program")
    parser.add_argument(
        "--limits", action="store_true", help="instead, find the largest boards that are quick"
    )
    options = parser.parse_args()
    for name in options.sets:
        if name not in SETS and not Path(name).is_file():
            parser.error(f"{name!r} is neither a set nor a file")
    cargo_build("-p", "bins", "--bin", "light-up")
    with tempfile.TemporaryDirectory() as folder:
        boards = Path(folder, "boards.in")
        if options.limits:
            find_limits(Random(options.seed), boards)
            return
        print("| Set | Boards | Unsolvable | light-up | CP-SAT | Ratio |\n" + "|---" * 6 + "|")
        for name in options.sets or SETS:
            if name in SETS:
                boards.write_text(to_text(SETS[name](Random(f"{name} {options.seed}"))))
            compare(name, boards if name in SETS else Path(name), options.rounds)


if __name__ == "__main__":
    main()
