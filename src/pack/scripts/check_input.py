"""An input validator for Kattis's protocol, which runs validators of any protocol.

Each validator gets the arguments that this one gets. If those start with `--runs`, they list the
runs to make instead: `--run=NAME` starts a run, `--env=KEY=VALUE` sets a variable for it, and any
other word is one of its arguments.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile

from programs import Program, read_settings

VALID = 42
INVALID = 43
INPUT_COPY = "input.txt"


class Run:
    def __init__(self, validator: Program, args: list[str]) -> None:
        self.validator = validator
        self.args = args
        self.variables = dict(os.environ)

    def accepts(self, input_path: str) -> bool:
        """Runs the validator in a new folder, which has its own files and the input."""
        validator = self.validator
        path_args = [INPUT_COPY] if validator.protocol == "cms" else []
        with tempfile.TemporaryDirectory() as folder, open(input_path, "rb") as stdin:
            for name in set(os.listdir(validator.folder)) - {INPUT_COPY}:
                os.symlink(os.path.join(validator.folder, name), os.path.join(folder, name))
            os.symlink(input_path, os.path.join(folder, INPUT_COPY))
            command = validator.command + path_args + self.args
            status = subprocess.call(command, stdin=stdin, cwd=folder, env=self.variables)
        return status == (VALID if validator.protocol == "kattis" else 0)


def read_runs(validators: list[Program], words: list[str]) -> list[Run]:
    if words[:1] != ["--runs"]:
        return [Run(validator, words) for validator in validators]
    by_name = {validator.name: validator for validator in validators}
    runs: list[Run] = []
    for word in words[1:]:
        option, _, value = word.partition("=")
        if option == "--run":
            runs.append(Run(by_name[value], []))
        elif option == "--env":
            key, _, value = value.partition("=")
            runs[-1].variables[key] = value
        elif runs:
            runs[-1].args.append(word)
    return runs


def main() -> int:
    validators = [Program(entry) for entry in read_settings()["validators"]]
    with tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.flush()
        is_valid = all(run.accepts(copy.name) for run in read_runs(validators, sys.argv[1:]))
    return VALID if is_valid else INVALID


if __name__ == "__main__":
    sys.exit(main())
