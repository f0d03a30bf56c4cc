#!/usr/bin/env python3
"""Time the cube solvers as whole processes, beside their peers where a registry has one.

Figures are medians of CPU time, but of wall time in the rows about threads. Every answer of
ours is replayed by its problem's checker. Tables are kept in target/cube-tables.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cube_peers
from measure import RELEASE, ROOT, Command, Run, alternate, cargo_build, run

SUPERFLIP = "UBULURUFURURFRBRDRFUFLFRFDFDFDLDRDBDLULBLFLDLBUBRBLBDB"
OPTIMAL_CASES = ROOT / "testdata" / "cube-optimal"
TABLES: Command = ["--tables", ROOT / "target" / "cube-tables"]


@dataclass(frozen=True)
class Bench:
    scratch: Path
    rounds: int
    table_size: str
    deep_cubes: Path
    earlier: Path | None

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text)
        return path

    def random_cubes(self, count: int, seed: int = 1) -> Path:
        generator: Command = [RELEASE / "cube-cfop-generator", str(seed), str(count), "states"]
        return self.write(f"{count}-{seed}.in", run(generator).stdout)

    def solve(self, problem: str, options: Command, cubes: Path, build: Path = RELEASE) -> Run:
        """Run our solution and replay its answers. Without an .ans file, lengths go unchecked."""
        done = run([build / problem, *options], cubes)
        output = self.write("output", done.stdout)
        answers = cubes.with_suffix(".ans")
        run(
            [RELEASE / f"{problem}-checker", cubes, output, answers if answers.exists() else output]
        )
        return done

    def race(self, problem: str, peer: Command, cubes: Path, rounds: int, **ours: Command) -> None:
        """Alternate the peer with our solution under each named set of options."""
        mean_moves: dict[str, float] = {}

        def measure(name: str) -> float:
            done = self.solve(problem, ours[name], cubes) if name in ours else run(peer, cubes)
            counts = [int(line.split()[0]) for line in done.stdout.splitlines()]
            mean_moves[name] = statistics.mean(counts)
            return done.cpu_s

        times = alternate(rounds, {name: partial(measure, name) for name in ["peer", *ours]})
        for name, seconds in times.items():
            speed = times["peer"] / seconds
            print(f"  {name:8}{seconds:8.3f} s{speed:7.1f}x{mean_moves[name]:7.2f} moves")

    def time_builds(self, title: str, problem: str, options: Command, cubes: Path) -> None:
        """Time our solution, in turn with the earlier build of it if there is one."""
        builds = {"ours": RELEASE}
        if self.earlier:
            builds["earlier"] = self.earlier

        def measure(build: Path) -> float:
            return self.solve(problem, options, cubes, build).cpu_s

        # With no cubes, a build only stores the tables that it lacks.
        for build in builds.values():
            run([build / problem, *options])
        times = alternate(self.rounds, {name: partial(measure, builds[name]) for name in builds})
        count = len(cubes.read_text().splitlines())
        line = f"  {title:32}{times['ours']:8.3f} s,{1000 * times['ours'] / count:10.3f} ms a cube"
        if self.earlier:
            line += f"; earlier {times['earlier']:.3f} s: {times['earlier'] / times['ours']:.2f}x"
        print(line, flush=True)

    def scale(self, problem: str, options: Command, cubes: Path) -> None:
        """Compare two threads with one."""

        def measure(threads: str) -> float:
            return self.solve(problem, [*options, "--threads", threads], cubes).wall_s

        times = alternate(self.rounds, {count: partial(measure, count) for count in ("1", "2")})
        gain = times["1"] / times["2"]
        print(f"  {problem:16}{times['1']:7.2f} s on one,{times['2']:7.2f} s on two: {gain:.2f}x")

    def optimal_tables(self) -> Command:
        """The options for a stored database, which is built now if need be."""
        options = [*TABLES, "--table-size", self.table_size]
        done = run([RELEASE / "cube-optimal", *options])
        verb = "built" if "building" in done.stderr else "loaded"
        print(f"  table of at most {self.table_size} {verb} in {done.cpu_s:.2f} s")
        return options


def cfop(bench: Bench) -> None:
    """1,000 random cubes by the layer method, against rubiks-cube-solver"""
    bench.race("cube-cfop", cube_peers.layer_method(), bench.random_cubes(1000), 1, ours=[])


def two_phase(bench: Bench) -> None:
    """1,000 random cubes in 20 moves, against min2phase"""
    run([RELEASE / "cube-two-phase", *TABLES])
    peer, cubes = cube_peers.min2phase(), bench.random_cubes(1000)
    bench.race("cube-two-phase", peer, cubes, bench.rounds, ours=[], tables=TABLES)


def batches(bench: Bench) -> None:
    """batches of random cubes in two phases, with and without stored tables"""
    for count in (10, 100, 300, 1000, 10_000):
        bench.time_builds(f"{count:,}", "cube-two-phase", [], bench.random_cubes(count))
    for count, limit in ((10_000, "20"), (500, "19")):
        title, options = f"{count:,} in {limit} moves, stored", [*TABLES, "--max-moves", limit]
        bench.time_builds(title, "cube-two-phase", options, bench.random_cubes(count))


def cold_start(bench: Bench) -> None:
    """one random cube from a cold start, against min2phase; the mean over 100 cubes"""
    peer = cube_peers.min2phase()

    def measure(cube: Path) -> dict[str, float]:
        contenders = {
            "peer": lambda: run(peer, cube).cpu_s,
            "ours": lambda: bench.solve("cube-two-phase", [], cube).cpu_s,
        }
        return alternate(bench.rounds, contenders)

    times = [measure(bench.random_cubes(1, seed)) for seed in range(100)]
    theirs, ours = (statistics.mean(time[name] for time in times) for name in ("peer", "ours"))
    print(f"  peer {theirs:.3f} s, ours {ours:.3f} s: {theirs / ours:.2f}x")


def superflip(bench: Bench) -> None:
    """the superflip in 20 moves, against min2phase"""
    cube = bench.write("superflip.in", SUPERFLIP + "\n")
    bench.race("cube-two-phase", cube_peers.min2phase(), cube, bench.rounds, ours=[])


def optimal(bench: Bench) -> None:
    """shortest solutions with no files, for all test cubes up to 13 moves from solved"""
    cases = [*sorted(OPTIMAL_CASES.glob("short/*.in")), OPTIMAL_CASES / "13.in"]
    cubes = bench.write("short.in", "".join(case.read_text() for case in cases))
    bench.write("short.ans", "".join(case.with_suffix(".ans").read_text() for case in cases))
    bench.time_builds("all", "cube-optimal", [], cubes)


def optimal_tables(bench: Bench) -> None:
    """shortest solutions with a stored table, for the cubes of --cubes, in one run"""
    bench.time_builds("with loading", "cube-optimal", bench.optimal_tables(), bench.deep_cubes)


def threads(bench: Bench) -> None:
    """two threads against one: 10,000 random cubes in two phases, then those of --cubes"""
    run([RELEASE / "cube-two-phase", *TABLES])
    bench.scale("cube-two-phase", TABLES, bench.random_cubes(10_000))
    bench.scale("cube-optimal", bench.optimal_tables(), bench.deep_cubes)


ALL: Sequence[Callable[[Bench], None]] = (
    cfop,
    two_phase,
    batches,
    cold_start,
    superflip,
    optimal,
    optimal_tables,
    threads,
)
ROWS = {row.__name__.replace("_", "-"): row for row in ALL}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each contender")
    parser.add_argument("--table-size", default="310MiB", help="for cube-optimal's table")
    parser.add_argument("--cubes", type=Path, help="for it to solve; default: 16-move scrambles")
    parser.add_argument("--earlier", type=Path, help="a folder of solvers to compare ours with")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"unknown row {unknown[0]}; choose from {', '.join(ROWS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.cubes and not arguments.cubes.is_file():
        parser.error(f"{arguments.cubes} is not a file")
    cargo_build("--package", "bins", "--package", "problems", "--bins")
    with tempfile.TemporaryDirectory() as scratch:
        deep_cubes = arguments.cubes or Path(scratch) / "deep.in"
        if not arguments.cubes:
            deep_cubes.write_text(
                run([RELEASE / "cube-optimal-generator", "1", "100", "deep"]).stdout
            )
        bench = Bench(
            Path(scratch), arguments.rounds, arguments.table_size, deep_cubes, arguments.earlier
        )
        for name in arguments.rows or ROWS:
            print(f"{name}: {ROWS[name].__doc__}", flush=True)
            ROWS[name](bench)


if __name__ == "__main__":
    main()
