#!/usr/bin/env python3
"""How often judge tells a worse score from luck.

A randomised solution scores each of 100 cases with a normal noise of 2%. Each trial compares it
with an earlier version that is either just as good, or 1% better.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from measure import RELEASE, cargo_build, run

CASES = 100
# The noise is a sum of twelve uniform numbers, which is close to normal with a deviation of 1.
SOLUTION = """#include <stdio.h>
#include <sys/random.h>
int main(void) {
    double size, quality, noise = -6;
    unsigned draws[12];
    if (scanf("%lf", &size) != 1 || getrandom(draws, sizeof draws, 0) != sizeof draws) return 1;
    for (int index = 0; index < 12; index++) noise += draws[index] / 4294967296.0;
    quality = QUALITY * (1 + 0.02 * noise);
    fprintf(stderr, "Score = %.0f\\n", size * quality);
}
"""
JUDGE = [str(RELEASE / "judge"), "run", "a.c", "--tests", "in", "--objective", "max", "--no-record"]


def write_solution(quality: float, comment: str) -> None:
    Path("a.c").write_text(f"// {comment}\n#define QUALITY {quality}\n{SOLUTION}")


def write_contest() -> None:
    Path("in").mkdir()
    for number in range(CASES):
        Path(f"in/{number:04}.txt").write_text(f"{10_000 * (number + 1)}\n")
    write_solution(1, "the earlier version")
    git = ["git", "-c", "user.name=trial", "-c", "user.email=trial@example.invalid"]
    for step in ["init", "-q"], ["add", "."], ["commit", "-qm", "earlier"]:
        run([*git, *step])


def is_called_worse(quality: float, option: str) -> bool:
    """One trial, in which the new version has this quality, and the earlier one has 1."""
    earlier = "HEAD"
    if option == "--baseline":
        earlier = "earlier.json"
        write_solution(1, "the earlier version")
        run([*JUDGE, "--json", earlier])
    write_solution(quality, "the new version")
    done = subprocess.run(
        [*JUDGE, option, earlier, "--json", "-"], capture_output=True, check=False
    )
    is_worse: bool = json.loads(done.stdout)["comparison"]["scores"][0]["finding"] == "worse"
    assert done.returncode == int(is_worse), done.stderr
    return is_worse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400, help="trials for each figure")
    trials = parser.parse_args().trials
    cargo_build("-p", "judge")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/.cache"
        write_contest()
        for option in "--against", "--baseline":
            for name, quality in ("a loss of 1%", 0.99), ("no change", 1):
                alarms = sum(is_called_worse(quality, option) for _ in range(trials))
                print(f"{option:11} {name:13} called worse in {alarms} of {trials}", flush=True)


if __name__ == "__main__":
    main()
