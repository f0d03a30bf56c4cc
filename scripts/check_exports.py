"""Check that every solution in bins/ exports to a file that the online judges would take.

Each export must be able to fit the size limit with room to spare, and must then pass without a
warning under the oldest compiler, under both editions of the current one, and for Windows.
docs/architecture.md says where to get the tools.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measure import ROOT, Command

# This leaves a solution 500 bytes to grow in, before it reaches the limit of Codeforces.
MAX_BYTES = 63_500
WINDOWS = "x86_64-pc-windows-msvc"


def solutions() -> list[Path]:
    """The main file of every solution."""
    return sorted((ROOT / "bins").glob("*.rs")) or sys.exit("bins/ has no solutions")


def complaint(command: Command, folder: Path) -> str | None:
    """Run `command`, and return what it said if it failed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return None if done.returncode == 0 else done.stderr or f"exit status {done.returncode}"


def check(judge: Path, compilers: dict[str, Command], source: Path) -> tuple[int, list[str]]:
    """The size of one solution's export, and all that is wrong with it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = folder / "main.rs"
        bundling: Command = [judge, "bundle", source, "--limit", str(MAX_BYTES), "-o", export]
        if fault := complaint(bundling, ROOT):
            return 0, [fault]
        size = export.stat().st_size
        faults = [f"over {MAX_BYTES:,} bytes"] if size > MAX_BYTES else []
        for title, compiler in compilers.items():
            command = [*compiler, "-O", "--emit=metadata", "-D", "warnings", export.name]
            if fault := complaint(command, folder):
                faults.append(f"{title}:\n{fault}")
        return size, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    absolute = os.path.abspath
    parser.add_argument("judge", type=absolute, help="the judge binary")
    parser.add_argument("old_rustc", type=absolute, help="rustc 1.75")
    parser.add_argument("sysroot", type=absolute, help=f"the current rustc's sysroot for {WINDOWS}")
    args = parser.parse_args()
    windows = ["--target", WINDOWS, "--sysroot", args.sysroot]
    compilers: dict[str, Command] = {
        "Rust 1.75": [args.old_rustc, "--edition=2021"],
        "edition 2021": ["rustc", "--edition=2021"],
        "edition 2024": ["rustc", "--edition=2024"],
        "Windows": ["rustc", "--edition=2024", *windows],
    }
    sources, failed = solutions(), False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(partial(check, args.judge, compilers), sources)
        for source, (size, faults) in zip(sources, results, strict=True):
            print(f"{source.stem:20} {size:7,} bytes  {'FAILED' if faults else 'ok'}", flush=True)
            for fault in faults:
                print(fault)
                failed = True
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
