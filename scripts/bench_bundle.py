#!/usr/bin/env python3
"""Measure the time that `judge bundle` takes with published libraries, beyond the compile check.

The check is cached, so every run after the first does only the bundler's own work.
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

from measure import RELEASE, Run, alternate, cargo_build, python_peer, run

MANIFEST = """\
[package]
name = "solution"
version = "0.1.0"
edition = "2021"

[dependencies]
ac-library-rs = "=0.2.0"
itertools = "=0.14.0"
proconio = "=0.5.0"
rustc-hash = "=2.1.1"
"""

RUST_SOLUTION = """\
use itertools::Itertools;

fn main() {
    proconio::input! { count: usize }
    let mut sets = ac_library::Dsu::new(count);
    let leaders: rustc_hash::FxHashSet<usize> = (0..count).map(|a| sets.leader(a)).collect();
    println!("{}", leaders.iter().sorted().join(" "));
}
"""

PYTHON_SOLUTION = """\
from pyrival.algebra import is_prime

print(is_prime(int(input())))
"""


def bundle(folder: Path, solution: str) -> Run:
    return run([RELEASE / "judge", "bundle", solution, "--judge", "codeforces"], cwd=folder)


def cpu_seconds(folder: Path, solution: str) -> float:
    return bundle(folder, solution).cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=11, help="runs for each solution")
    rounds = parser.parse_args().rounds
    cargo_build("-p", "judge")
    environment = python_peer("pyrival", "pyrival").parent
    os.environ["PYTHONPATH"] = str(next(environment.glob("lib/*/site-packages")))

    solutions = {"src/main.rs": RUST_SOLUTION, "a.py": PYTHON_SOLUTION}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        (folder / "src").mkdir()
        (folder / "Cargo.toml").write_text(MANIFEST)
        sizes = {}
        for solution, text in solutions.items():
            (folder / solution).write_text(text)
            sizes[solution] = len(bundle(folder, solution).stdout.encode())
        times = alternate(rounds, {it: partial(cpu_seconds, folder, it) for it in solutions})
    for solution, seconds in times.items():
        print(f"{solution:<12}{sizes[solution]:8,} bytes{seconds:7.2f} s")


if __name__ == "__main__":
    main()
