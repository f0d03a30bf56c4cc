"""Starts the problem's grader, which imports the submission under a fixed name.

A submission's file may have any name, so the import is led to whichever file is not the problem's.
`grader.json` lists the problem's files, of which the first is the grader, and the fixed names.
"""

from __future__ import annotations

import importlib.util
import json
import runpy
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path

START = Path(__file__).resolve()
SETTINGS = json.loads(START.with_name("grader.json").read_text(encoding="utf-8"))


class SubmissionFinder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in SETTINGS["modules"]:
            return None
        sources = sorted(START.parent.glob("*.py"), key=lambda file: (file.stem != name, file))
        submitted = [file for file in sources if file.name not in [START.name, *SETTINGS["files"]]]
        return importlib.util.spec_from_file_location(name, submitted[0])


sys.meta_path.insert(0, SubmissionFinder())
runpy.run_path(str(START.with_name(SETTINGS["files"][0])), run_name="__main__")
