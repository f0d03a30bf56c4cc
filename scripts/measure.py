"""What the benchmark scripts share: alternating CPU-time runs, and a place for peers."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target" / "release"
PEERS = ROOT / "target" / "peers"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    """What a process and all its children cost, and what it printed."""

    cpu_s: float
    wall_s: float
    stdout: str
    stderr: str


def run(
    command: Command, stdin: Path | None = None, cwd: Path | None = None, status: int = 0
) -> Run:
    """Run `command` to its end, and stop the script unless it exits with `status`."""
    with open(stdin or "/dev/null", "rb") as source:
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        done = subprocess.run(command, stdin=source, cwd=cwd, capture_output=True, check=False)
        after, end = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    stdout, stderr = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
    if done.returncode != status:
        sys.exit(f"{command} exited with {done.returncode}:\n{stdout[-2000:]}{stderr[-2000:]}")
    cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(cpu_s, end - start, stdout, stderr)


def alternate(rounds: int, contenders: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Take each contender's measure in turn, `rounds` times, and return the medians."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, measure in contenders.items():
            samples[name].append(measure())
    return {name: statistics.median(values) for name, values in samples.items()}


def cargo_build(*arguments: str) -> None:
    """Build part of this workspace into `RELEASE`."""
    subprocess.run(["cargo", "build", "--release", "--quiet", *arguments], cwd=ROOT, check=True)


def python_peer(name: str, *requirements: str) -> Path:
    """Install PyPI packages once into an environment of their own; return its `bin` folder."""
    home = PEERS / name
    if not (home / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", *requirements], check=True)
        (home / "installed").touch()
    return home / "bin"


def crate_peer(name: str, version: str) -> Path:
    """Install a program from crates.io once, and return its path."""
    program = PEERS / name / "bin" / name
    if not program.exists():
        install = ["cargo", "install", "--quiet", "--locked", f"{name}@{version}"]
        subprocess.run([*install, "--root", PEERS / name], check=True)
    return program


def wait_for_precompiled_header() -> None:
    """Wait for the work that judge leaves to the background after a first C++ build."""
    headers = Path(os.environ["XDG_CACHE_HOME"], "judge", "headers")
    deadline = time.monotonic() + 300
    while not any(headers.glob("*/record")):
        if time.monotonic() > deadline:
            raise TimeoutError("judge has not precompiled its header")
        time.sleep(0.1)
