#!/usr/bin/env python3
"""Compare `matrix-shift` on all 362,880 boards with `wc -w`, which only scans the same file."""

import argparse
import os
import sys
import tempfile
from itertools import permutations
from pathlib import Path

from measure import RELEASE, alternate, cargo_build, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=31, help="runs of each program")
    rounds = parser.parse_args().rounds
    cargo_build("-p", "bins", "--bin", "matrix-shift")
    os.environ["LC_ALL"] = "C"
    ours = [RELEASE / "matrix-shift"]
    with tempfile.TemporaryDirectory() as folder:
        boards = Path(folder, "boards.in")
        boards.write_text("".join(" ".join(board) + "\n" for board in permutations("123456789")))
        answers = run(ours, boards).stdout.split()
        if (len(answers), answers.count("-1")) != (362_880, 181_440):
            sys.exit("matrix-shift did not solve exactly half of the boards")
        cpu_s = alternate(
            rounds,
            {
                "matrix-shift": lambda: run(ours, boards).cpu_s,
                "wc -w": lambda: run(["wc", "-w"], boards).cpu_s,
            },
        )
    for name, seconds in cpu_s.items():
        print(f"{name:<13}{seconds * 1000:6.1f} ms")
    print(f"{'ratio':<13}{cpu_s['matrix-shift'] / cpu_s['wc -w']:6.2f}")


if __name__ == "__main__":
    main()
