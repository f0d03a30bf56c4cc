"""Compare the CPU time of each export, built by bare `rustc -O`, with that of the Cargo build.

Each solution runs on its slowest test case. The script fails if an export is over 10% slower.
"""

import argparse
import math
import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from check_exports import solutions
from measure import RELEASE, ROOT, alternate, cargo_build, run

EXPORTS = ROOT / "target" / "exports"
MAX_RATIO = 1.10
# The CPU time that each build of a solution gets, and the runs that it is spread over.
BUDGET_S = 2.0
MIN_ROUNDS, MAX_ROUNDS = 3, 201


def build_export(judge: Path, source: Path) -> Path:
    """Bundle and compile a solution, unless its export is the same as last time."""
    export, program = EXPORTS / source.name, EXPORTS / source.stem
    text = run([judge, "bundle", source], cwd=ROOT).stdout
    text += f"// {run(['rustc', '--version']).stdout}"
    if not (program.exists() and export.exists() and export.read_text() == text):
        program.unlink(missing_ok=True)
        export.write_text(text)
        subprocess.run(["rustc", "--edition=2021", "-O", export.name], cwd=EXPORTS, check=True)
    return program


def inputs(source: Path) -> list[Path]:
    """The inputs of the cases on which the problems expect this solution to be accepted."""
    found = []
    for settings in sorted(ROOT.glob("problems/*/problem.toml")):
        data = ROOT / "testdata" / settings.parent.name
        for solution in tomllib.loads(settings.read_text())["solutions"]:
            if (settings.parent / solution["source"]).resolve() != source or "expect" in solution:
                continue
            for path in sorted(data.rglob("*.in")):
                case = str(path.relative_to(data).with_suffix(""))
                if any(fnmatch(case, pattern) for pattern in solution.get("cases", ["*"])):
                    found.append(path)
    return found or sys.exit(f"no problem has cases for {source.name}")


def cpu_s(program: Path, case: Path) -> float:
    return run([program], stdin=case).cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", nargs="?", type=os.path.abspath, default=RELEASE / "judge")
    judge = Path(parser.parse_args().judge)
    if not judge.is_file():
        sys.exit(f"there is no {judge}; run `cargo build --release`, or name the binary")
    cargo_build("-p", "bins")
    EXPORTS.mkdir(parents=True, exist_ok=True)
    sources = solutions()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        exports = list(pool.map(partial(build_export, judge), sources))

    print("| Solution | Case | Cargo | Export | Ratio |\n|---|---|--:|--:|--:|")
    worst = 0.0
    for source, export in zip(sources, exports, strict=True):
        builds = {"cargo": RELEASE / source.stem, "export": export}
        once_s, case = max((cpu_s(builds["cargo"], case), case) for case in inputs(source))
        rounds = min(max(math.ceil(BUDGET_S / once_s), MIN_ROUNDS), MAX_ROUNDS)
        measures = {name: partial(cpu_s, program, case) for name, program in builds.items()}
        times = alternate(rounds, measures)
        ratio = times["export"] / times["cargo"]
        worst = max(worst, ratio)
        cells = " | ".join(f"{1000 * time:.1f} ms" for time in times.values())
        print(f"| {source.stem} | {case.stem} | {cells} | {ratio:.2f} |", flush=True)
    if worst > MAX_RATIO:
        sys.exit(f"an export takes {worst:.2f} times as long as its Cargo build")


if __name__ == "__main__":
    main()
