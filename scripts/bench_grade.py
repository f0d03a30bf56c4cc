#!/usr/bin/env python3
"""The cost of grading a class, against only compiling and running its programs.

Each figure is the median CPU time of alternating runs, of a process and all its descendants. The
programs do next to nothing and all differ, so the harness's share is as large as it can be.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_runner import JUDGE, compile_c, report, sums
from measure import ROOT, Command, alternate, cargo_build, run

PROBLEMS = ["first", "second", "third"]
CASES = 10
# Each student writes in one of these languages, in turn.
SOURCES = {
    "c": """#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\\n", a + b); }
// """,
    "cpp": """#include <iostream>
int main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }
// """,
    "py": "a, b = map(int, input().split())\nprint(a + b)\n# ",
}
# These are judge's own flags.
COMPILERS = {
    ".c": "gcc -DONLINE_JUDGE -O2 -std=gnu17 -static",
    ".cpp": "g++ -DONLINE_JUDGE -O2 -std=gnu++2b -static",
}
GRADE: Command = [JUDGE, "grade", "class", "--csv", "grades.csv", "-j", "1"]


def write_class(students: int, extensions: list[str]) -> None:
    for problem in PROBLEMS:
        Path("problems", problem).mkdir(parents=True)
        sums(f"testdata/{problem}", CASES)
        for number in range(students):
            extension = extensions[number % len(extensions)]
            source = Path("class", f"student{number}", f"{problem}.{extension}")
            source.parent.mkdir(parents=True, exist_ok=True)
            source.write_text(f"{SOURCES[extension]}{source}\n")


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def floor() -> float:
    """Compiles each source, and has floor.c run it on its cases. This script's own time is free."""
    before = children_cpu_s()
    for source in sorted(Path("class").glob("*/*")):
        Path("program").unlink(missing_ok=True)
        if source.suffix in COMPILERS:
            subprocess.run([*COMPILERS[source.suffix].split(), source, "-o", "program"], check=True)
        else:
            Path("program").write_text(f"#!{sys.executable} -B\n{source.read_text()}")
            Path("program").chmod(0o755)
        cases = ["./floor", "cases", "./program", f"testdata/{source.stem}", str(CASES)]
        subprocess.run(cases, check=True)
    return children_cpu_s() - before


def first_grading() -> float:
    shutil.rmtree(".judge", ignore_errors=True)
    cpu_s = run(GRADE).cpu_s
    rows = Path("grades.csv").read_text().splitlines()[1:]
    assert rows and all(row.endswith(",100,100,100,300") for row in rows)
    return cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs for each contender")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--languages", nargs="+", choices=list(SOURCES), default=list(SOURCES))
    arguments = parser.parse_args()
    cargo_build("-p", "judge")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compile_c("floor", (ROOT / "scripts" / "floor.c").read_text())
        write_class(arguments.students, arguments.languages)
        contenders = {
            "floor": floor,
            "judge": first_grading,
            "judge, again": lambda: run(GRADE).cpu_s,
        }
        title = f"{arguments.students} students on {len(PROBLEMS)} problems"
        report(title, alternate(arguments.rounds, contenders))


if __name__ == "__main__":
    main()
