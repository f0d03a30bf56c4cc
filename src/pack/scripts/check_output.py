"""An output validator for Kattis's protocol, which runs the problem's own interactor and checkers.

It is called as `run INPUT ANSWER FEEDBACK/ [OPTION...] [-- ARGUMENT...]`. The arguments go to the
problem's programs, and the options say what a checker's score means:

    partial    A part of the full score is accepted, and earns that share of the case.
    worth=N    The case is worth N, and its score is written to `score.txt`.
    out_of=N   The checker gives N points for a right output. The default is 1.
    lenient    An output that the checker accepts has passed, however few its points.
"""

from __future__ import annotations

import os
import select
import shutil
import subprocess
import sys
import tempfile
from typing import Any

from programs import Program, read_settings
from protocols import KATTIS_ACCEPTED, KATTIS_REJECTED, Crash, Decision, Fault, Files, read_decision

ROUNDING = 1e-9
MAX_MESSAGE_CHARACTERS = 16384
SECONDS_FOR_SOLUTION_TO_END = 1.0


class Judging:
    """The judging of one output."""

    def __init__(self, settings: Any, files: Files, args: list[str]) -> None:
        self.settings = settings
        self.files = files
        self.args = args

    def decide(self) -> Decision:
        if self.settings["interactor"] is None:
            with open(self.files.output, "wb") as output:
                shutil.copyfileobj(sys.stdin.buffer, output)
            return self.check(Decision(True))
        decision = self.interact(Program(self.settings["interactor"]))
        if not decision.is_accepted:
            return decision
        decision = self.check(decision)
        if not decision.is_accepted:
            # A crash of the solution outranks the checker, but only if it comes first.
            os.close(sys.stdout.fileno())
            has_solution_ended(SECONDS_FOR_SOLUTION_TO_END)
        return decision

    def interact(self, interactor: Program) -> Decision:
        open(self.files.output, "wb").close()
        args = [] if interactor.protocol == "testlib" else self.args
        try:
            return self.ask(interactor, args, stdin=None, stdout=None)
        except Crash:
            if not has_solution_ended(0):
                raise
            self.tell("the solution ended while the interactor was waiting for more\n")
            return Decision(False)

    def check(self, decision: Decision) -> Decision:
        """Asks each checker in turn, until one does not accept."""
        if self.settings["comparison"] is not None:
            return decision if self.compare() else Decision(False)
        for checker in map(Program, self.settings["checkers"]):
            with open(self.files.output if checker.protocol == "kattis" else os.devnull) as stdin:
                own = self.ask(checker, self.args, stdin.fileno(), subprocess.PIPE)
            if not own.is_accepted:
                return own
            if own.has_score():
                decision = own
        return decision

    def compare(self) -> bool:
        # Only a package that has a comparison has this module.
        from compare import find_difference

        with open(self.files.output, "rb") as output, open(self.files.answer, "rb") as answer:
            difference = find_difference(self.settings["comparison"], output.read(), answer.read())
        self.tell(difference or "")
        return difference is None

    def ask(
        self, program: Program, args: list[str], stdin: int | None, stdout: int | None
    ) -> Decision:
        command = program.command + self.files.arguments(program.protocol) + args
        # Python ignores SIGPIPE. An interactor should too, and outlive a solution that has left.
        ended = subprocess.run(
            command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, restore_signals=False
        )
        printed = (ended.stdout or b"").decode(errors="replace")
        complained = ended.stderr.decode(errors="replace")
        self.tell(complained if program.protocol == "cms" else complained + printed)
        return read_decision(program.protocol, ended.returncode, printed, complained, self.files)

    def tell(self, message: str) -> None:
        if message:
            with open(self.files.feedback + "judgemessage.txt", "a", encoding="utf-8") as file:
                file.write(message[:MAX_MESSAGE_CHARACTERS])

    def share_earned(self, decision: Decision, options: dict[str, str]) -> float | None:
        """The share of the case that the output earns, or None if it is rejected."""
        share = decision.share
        if decision.points is not None:
            share = decision.points / float(options.get("out_of", 1))
        is_lenient = "lenient" in options
        if share is not None and share > 1 + ROUNDING and is_lenient and "partial" in options:
            raise Fault("the checker gave more points than the case is worth")
        if share is None or share >= 1 - ROUNDING:
            return 1.0 if decision.is_accepted else None
        if share > 0 and not self.settings["expects_scores"]:
            raise Fault("the checker gave a partial score, for which this package was not made")
        if share > 0 and "partial" in options:
            return share
        if is_lenient and decision.is_accepted:
            return 0.0 if "partial" in options else 1.0
        return None

    def write_score(self, share: float, options: dict[str, str]) -> None:
        if os.path.exists(self.files.feedback + "nextpass.in"):
            return
        if "worth" in options:
            name, score = "score.txt", share * float(options["worth"])
        elif share < 1:
            name, score = "score_multiplier.txt", share
        else:
            return
        with open(self.files.feedback + name, "w", encoding="utf-8") as file:
            file.write(f"{score:.9f}\n")


def has_solution_ended(seconds: float) -> bool:
    """Whether the end of the solution's output comes next, within this time."""
    is_ready = select.select([sys.stdin], [], [], seconds)[0]
    return bool(is_ready) and not os.read(sys.stdin.fileno(), 1)


def main() -> int:
    input_path, answer, feedback, *words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = dict(word.partition("=")[::2] for word in words[:end])
    # A judge may let a validator write nowhere but in its feedback folder.
    with tempfile.TemporaryDirectory(dir=feedback) as scratch:
        files = Files(input_path, answer, feedback, os.path.join(scratch, "output"))
        judging = Judging(read_settings(), files, words[end + 1 :])
        try:
            share = judging.share_earned(judging.decide(), options)
        except Fault as fault:
            judging.tell(f"{fault}\n")
            return 1 if isinstance(fault, Crash) else 0
        if share is None:
            return KATTIS_REJECTED
        judging.write_score(share, options)
        return KATTIS_ACCEPTED


if __name__ == "__main__":
    # Any status but 42 and 43 is a judge error, and 0 shows that the validator has chosen it.
    sys.exit(main())
