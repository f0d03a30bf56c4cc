#!/usr/bin/env python3
"""The cost of a scored run, against a bare loop (floor.c) and against pahcer.

Each figure is the median CPU time of alternating runs, of a process and all its descendants. The
solution and the scorer do next to nothing, so the harness's share is as large as it can be.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from bench_runner import JUDGE, compile_c, report
from measure import ROOT, Command, alternate, cargo_build, crate_peer, run

CASES = 2000
SOLUTION = """#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\\n", a + b); }
"""
SCORER = """#include <stdio.h>
int main(int count, char **paths) {
    long a, score;
    FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "r");
    if (fscanf(input, "%ld", &a) != 1 || fscanf(output, "%ld", &score) != 1) score = 0;
    printf("Score = %ld\\n", score);
}
"""
# These are the settings of `pahcer init`, without its steps that compile.
PAHCER_SETTINGS = f"""
general.version = "0.4.0"
problem.problem_name = "sum"
problem.objective = "Max"
problem.score_regex = '(?m)^\\s*Score\\s*=\\s*(?P<score>\\d+)\\s*$'

[test]
start_seed = 1
end_seed = {CASES + 1}
threads = 1
out_dir = "./pahcer"
compile_steps = []

[[test.test_steps]]
program = "./solution"
args = []
stdin = "./in/{{SEED04}}.txt"
stdout = "./out/{{SEED04}}.txt"
stderr = "./err/{{SEED04}}.txt"
measure_time = true

[[test.test_steps]]
program = "./scorer"
args = ["./in/{{SEED04}}.txt", "./out/{{SEED04}}.txt"]
measure_time = false
"""
FLOOR: Command = ["./floor", "score", "./solution", "./scorer", str(CASES)]
SCORED: Command = [JUDGE, "run", "solution", "--tests", "in", "--scorer", "scorer", "-j", "1"]


def write_contest() -> None:
    compile_c("floor", (ROOT / "scripts" / "floor.c").read_text())
    compile_c("solution", SOLUTION)
    compile_c("scorer", SCORER)
    Path("pahcer_config.toml").write_text(PAHCER_SETTINGS)
    Path("in").mkdir()
    for number in range(1, CASES + 1):
        Path(f"in/{number:04}.txt").write_text(f"{number} 7\n")


def first_run() -> float:
    """A run in which every output is a new best, and has to be stored."""
    shutil.rmtree(".judge-scores", ignore_errors=True)
    return run(SCORED).cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="runs for each contender")
    rounds = parser.parse_args().rounds
    cargo_build("-p", "judge")
    pahcer: Command = [crate_peer("pahcer", "0.4.0"), "run"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/.cache"
        write_contest()
        total = sum(number + 7 for number in range(1, CASES + 1))
        assert f"score {total} " in run(SCORED).stdout
        assert f"{CASES} / {CASES}" in run(pahcer).stdout
        contenders = {
            "floor": lambda: run(FLOOR).cpu_s,
            "judge, storing every output": first_run,
            "judge": lambda: run(SCORED).cpu_s,
            "pahcer": lambda: run(pahcer).cpu_s,
        }
        report(f"{CASES} scored cases", alternate(rounds, contenders))


if __name__ == "__main__":
    main()
