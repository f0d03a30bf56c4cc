"""How checkers and interactors of each protocol are called, and how they give their decisions."""

from __future__ import annotations

import math
import os
import re

KATTIS_ACCEPTED = 42
KATTIS_REJECTED = 43

TESTLIB_REJECTIONS = (1, 2, 4, 8)
TESTLIB_FAILURE = 3
TESTLIB_POINTS = 7

# Runtimes exit with 1 or 2 after a crash, which testlib's protocol would read as a wrong answer.
CRASH = r'(?m)^(Traceback \(most recent call last\):|Exception in thread "|Node\.js v|goroutine 1 )'
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Fault(Exception):
    """The problem is at fault, and nothing is known about the output."""


class Crash(Fault):
    """A program has died, as opposed to reporting a fault."""


class Decision:
    """A verdict, and perhaps a score: either points, or a share of what the case is worth."""

    def __init__(
        self, is_accepted: bool, points: float | None = None, share: float | None = None
    ) -> None:
        self.is_accepted = is_accepted
        self.points = points
        self.share = share

    def has_score(self) -> bool:
        return self.points is not None or self.share is not None


class Files:
    """The paths that a program may be told of. An interactor writes its result to `output`."""

    def __init__(self, input_path: str, answer: str, feedback: str, output: str) -> None:
        self.input = input_path
        self.answer = answer
        self.feedback = os.path.join(feedback, "")
        self.output = output

    def arguments(self, protocol: str) -> list[str]:
        return {
            "testlib": [self.input, self.output, self.answer],
            "kattis": [self.input, self.answer, self.feedback],
            "cms": [self.input, self.answer, self.output],
            "cph": [self.input, self.output],
        }[protocol]


def read_decision(protocol: str, status: int, stdout: str, stderr: str, files: Files) -> Decision:
    if status < 0:
        raise Crash(f"the program was killed by signal {-status}")
    if protocol == "testlib":
        return read_testlib(status, stdout, stderr)
    if protocol == "kattis":
        return read_kattis(status, files.feedback)
    if protocol == "cms":
        return read_cms(status, stdout)
    return Decision(status == 0)


def read_testlib(status: int, stdout: str, stderr: str) -> Decision:
    # `_pc(n)` exits with the status n, whatever else that status means.
    percents = re.findall(rf"(?m)^partially correct \(({NUMBER})[ )]", stderr)
    if percents:
        share = min(max(float(percents[-1]) / 100, 0.0), 1.0)
        return Decision(share == 1, share=share)
    if status == 0:
        # A contest's scorer exits with 0 even when it rejects.
        scores = re.findall(rf"(?m)^\s*Score\s*=\s*({NUMBER})\s*$", stderr + stdout)
        return Decision(not scores or float(scores[-1]) != 0)
    if status in TESTLIB_REJECTIONS and not (status <= 2 and re.search(CRASH, stderr)):
        return Decision(False)
    if status == TESTLIB_POINTS:
        return read_testlib_points(stderr)
    if status in (TESTLIB_FAILURE, KATTIS_ACCEPTED, KATTIS_REJECTED):
        raise Fault(f"the program exited with status {status}")
    raise Crash(f"the program crashed with status {status}")


def read_testlib_points(stderr: str) -> Decision:
    if "points points_info=" in stderr:
        return Decision(True)
    at_line_starts = re.findall(rf"(?m)^points ({NUMBER})", stderr)
    numbers = at_line_starts or re.findall(rf"points ({NUMBER})", stderr)[:1]
    if not numbers:
        raise Fault("the program exited with status 7 but printed no `points NUMBER`")
    points = parse_score(numbers[-1])
    return Decision(points > 0, points=points)


def read_kattis(status: int, feedback: str) -> Decision:
    points = take_score(os.path.join(feedback, "score.txt"))
    share = take_score(os.path.join(feedback, "score_multiplier.txt"))
    if status == 0:
        raise Fault("the program exited with status 0, where Kattis's protocol has 42 or 43")
    if status not in (KATTIS_ACCEPTED, KATTIS_REJECTED):
        raise Crash(f"the program crashed with status {status}")
    if share is not None and (points is not None or not 0 <= share <= 1):
        raise Fault("the program wrote two scores, or a multiplier outside 0 to 1")
    return Decision(status == KATTIS_ACCEPTED, points, share)


def take_score(path: str) -> float | None:
    """Reads and removes a file with a score, which the adapter may have to write in another way."""
    if not os.path.exists(path):
        return None
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read()
    os.remove(path)
    return parse_score(text)


def read_cms(status: int, stdout: str) -> Decision:
    if status != 0:
        raise Crash(f"the program crashed with status {status}")
    share = parse_score(stdout.partition("\n")[0])
    if not 0 <= share <= 1:
        raise Fault(f"the program gave the score {share}, which is not a share from 0 to 1")
    return Decision(share == 1, share=share)


def parse_score(text: str) -> float:
    if not re.fullmatch(NUMBER, text.strip()) or not math.isfinite(float(text)):
        raise Fault(f"the program gave {text[:40]!r} as its score, which is not a number")
    return float(text)
