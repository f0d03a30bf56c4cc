#!/usr/bin/env python3
"""How often judge is right where timing could mislead it.

    scripts/measure_verdicts.py [ROW...] [--trials N]

regressions  `--against` on 10 cases of about 0.1 s: a harmless edit, and 25% more work on one case
load         1,000 runs at half the time limit, with every core kept busy by other work
interactive  1,000 runs each of solutions that race their interactor to the exit
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import RELEASE, cargo_build, run

CASES = 10
# Reads a number of steps and a case's number, and does PERCENT of the steps on case 1.
WORKER = """#include <stdio.h>
static unsigned table[1 << 16];
int main(void) {
    long steps, number; unsigned state = 1;
    if (scanf("%ld %ld", &steps, &number) != 2) return 1;
    if (number == 1) steps = steps * PERCENT / 100;
    while (steps--) state = state * 1664525 + 1013904223 + table[state >> 16]++;
    printf("%d\\n", state == 0);
}
"""


def judge(*arguments: str) -> Any:
    command = [str(RELEASE / "judge"), "run", *arguments, "--json", "-"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def write_worker(percent: int, comment: str = "") -> None:
    Path("a.c").write_text(f"// {comment}\n#define PERCENT {percent}\n{WORKER}")


def write_cases(count: int, milliseconds: float) -> None:
    """Cases on which the worker takes about this long on this machine, as it is now."""

    def write(count: int, steps: int) -> None:
        Path("tests").mkdir(exist_ok=True)
        for number in range(1, count + 1):
            Path(f"tests/{number}.in").write_text(f"{steps} {number}\n")
            Path(f"tests/{number}.ans").write_text("0\n")

    write_worker(100)
    write(5, 10**7)
    times = sorted(result["cpu_ms"] for result in judge("a.c", "-j", "1")["results"])
    write(count, round(10**7 * milliseconds / times[2]))


def regressions(trials: int) -> None:
    write_cases(CASES, 100)
    for line in "init -q", "add .", "-c user.name=- -c user.email=-@- commit -qm start":
        run(["git", *line.split()])
    for title, percent in ("a harmless edit", 100), ("25% more work on one case", 125):
        tally: Counter[str] = Counter()
        for trial in range(trials):
            write_worker(percent, f"edit {trial}")
            changes = judge("a.c", "--against", "HEAD")["comparison"]["cases"]
            slower = {change["case"] for change in changes if "slower" in change["changes"]}
            slowed = {"1"} if percent > 100 else set()
            tally["caught"] += bool(slower & slowed)
            tally["false alarms"] += bool(slower - slowed)
            tally["could not tell"] += any("unclear" in change["changes"] for change in changes)
        print(f"{title}, {trials} runs: {dict(tally)}", flush=True)


def load(_: int) -> None:
    write_cases(1000, 25)
    spin = ["timeout", "300", "sh", "-c", "while :; do :; done"]
    busy = [subprocess.Popen(spin) for _ in range(os.cpu_count() or 1)]
    try:
        results = judge("a.c", "--time-limit", "50ms")["results"]
        sleeper = judge("--command", "sleep 60", "--tests", "tests", "-c", "1", "-t", "50ms")
    finally:
        for process in busy:
            process.terminate()
            process.wait()
    print(f"half the limit, under load: {dict(Counter(result['verdict'] for result in results))}")
    print(f"a sleeper, under load: {sleeper['results'][0]['verdict']}")


def interactive(_: int) -> None:
    write_cases(1000, 1)
    Path("talk.sh").write_text('echo 5; read reply || exit 2; [ "$reply" = 10 ]\n')
    for body in (
        "echo 0; kill -ABRT $$",
        "echo 0; read a; read b || exit 1",
        "echo 10; exit 1",
        "exit 1",
    ):
        Path("a.sh").write_text(body + "\n")
        results = judge("a.sh", "--tests", "tests", "--interactor", "talk.sh")["results"]
        print(f"{body:36} {dict(Counter(result['verdict'] for result in results))}", flush=True)


ROWS: dict[str, Callable[[int], None]] = {
    row.__name__: row for row in (regressions, load, interactive)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW")
    parser.add_argument("--trials", type=int, default=20, help="runs of each edit")
    arguments = parser.parse_args()
    cargo_build("-p", "judge")
    for name in arguments.rows or ROWS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["XDG_CACHE_HOME"] = f"{folder}/.cache"
            ROWS[name](arguments.trials)


if __name__ == "__main__":
    main()
