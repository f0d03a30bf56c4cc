"""Finds the programs that an adapter runs. `settings.json` lists them, and `build` builds them."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

HOME = os.path.dirname(os.path.abspath(__file__))


class Program:
    """A checker, an interactor or a validator, which `build` has put in a folder of its name."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["name"]
        self.protocol: str = entry["protocol"]
        self.folder = os.path.join(HOME, self.name)
        words = [word.replace("{folder}", self.folder) for word in entry["command"]]
        # A version manager's `python3` is slow to find the interpreter, and that has been done.
        if words[0] == "python3" and sys.executable:
            words[0] = sys.executable
        self.command: list[str] = words + entry["args"]


def read_settings() -> Any:
    with open(os.path.join(HOME, "settings.json"), encoding="utf-8") as file:
        return json.load(file)
