"""The comparisons of an output with an answer that Kattis's default validator cannot make."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from protocols import NUMBER, Fault

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
INTEGER = re.compile(rb"0|-?[1-9][0-9]*")
REAL = re.compile(NUMBER.encode())
TESTLIB_TOKEN = re.compile(rb"[^ \t\r\n]+")
# testlib adds the first to every tolerance, and takes any number beyond the second for infinity.
TESTLIB_SLACK = 1e-15
TESTLIB_LARGEST = 1e300

Agree = Callable[[Any, Any], bool]


def find_difference(comparison: Any, output: bytes, answer: bytes) -> str | None:
    """Says how the output differs, or returns None if it is accepted."""
    kind, settings = split_kind(comparison)
    if kind == "Exact":
        return first_difference("line", output.split(b"\n"), answer.split(b"\n"))
    if kind == "Lines":
        return first_difference("line", trimmed_lines(output), trimmed_lines(answer))
    if kind == "WhiteDiff":
        return first_difference("line", lines_of_words(output), lines_of_words(answer))
    if kind == "Tokens":
        return compare_tokens(settings, output, answer)
    if output.startswith(BYTE_ORDER_MARK):
        output = output[len(BYTE_ORDER_MARK) :]
    kind, settings = split_kind(settings)
    if kind in ("Lines", "WordsInLines"):
        return compare_testlib_lines(output, answer, by_words=kind == "WordsInLines")
    return compare_testlib_values(kind, settings, output, answer)


def split_kind(entry: Any) -> tuple[str, Any]:
    """An entry is the name of a kind, or a map from that name to its settings."""
    return (entry, {}) if isinstance(entry, str) else next(iter(entry.items()))


def first_difference(
    unit: str, found: Sequence[Any], expected: Sequence[Any], agree: Agree | None = None
) -> str | None:
    if agree is None and found == expected:
        return None
    for number, (own, right) in enumerate(zip_longest(found, expected), 1):
        if own is None or right is None or not (agree(own, right) if agree else own == right):
            return f"{unit} {number}: expected {quote(right)}, found {quote(own)}\n"
    return None


def quote(text: bytes | None) -> str:
    return "nothing more" if text is None else repr(text[:60].decode(errors="replace"))


def trimmed_lines(text: bytes) -> list[bytes]:
    return [line.rstrip(b" \t\r") for line in text.rstrip(b" \t\r\n").split(b"\n")]


def lines_of_words(text: bytes) -> list[bytes]:
    return [b" ".join(line.split()) for line in text.rstrip().split(b"\n")]


def compare_tokens(rules: Any, output: bytes, answer: bytes) -> str | None:
    if not rules["case_sensitive"]:
        output, answer = output.lower(), answer.lower()
    if rules["space_sensitive"] and re.split(rb"\S+", output) != re.split(rb"\S+", answer):
        return "the whitespace differs\n"
    return first_difference(
        "token", output.split(), answer.split(), lambda own, right: tokens_agree(rules, own, right)
    )


def tokens_agree(rules: Any, found: bytes, expected: bytes) -> bool:
    if found == expected:
        return True
    if rules["absolute_error"] is None and rules["relative_error"] is None:
        return False
    if not all(REAL.fullmatch(it) and math.isfinite(float(it)) for it in (found, expected)):
        return False
    size = abs(float(expected))
    tolerance: float = max(rules["absolute_error"] or 0, (rules["relative_error"] or 0) * size)
    if tolerance == 0 or (rules["exact_integers"] and re.fullmatch(rb"-?[0-9]+", expected)):
        return float(found) == float(expected) and digits_of(found) == digits_of(expected)
    # Reading the numbers as doubles may have added this much to their difference.
    rounding = min(2 * 2.0**-52 * (size + tolerance), tolerance / 100)
    return abs(float(found) - float(expected)) <= tolerance + rounding


def digits_of(number: bytes) -> bytes:
    """The significant digits, which tell apart numbers that are the same double."""
    return number.lower().partition(b"e")[0].translate(None, b"+-.").strip(b"0")


def compare_testlib_lines(output: bytes, answer: bytes, by_words: bool) -> str | None:
    expected = re.split(rb"\r?\n", answer)
    # What follows the last line end is no line, and an empty last line does not count.
    if expected[-1] == b"":
        expected.pop()
        if expected[-1:] == [b""]:
            expected.pop()
    lines = re.split(rb"\r?\n", output)
    found = (lines + [b""] * len(expected))[: len(expected)]
    surplus = [line for line in lines[len(expected) :] if TESTLIB_TOKEN.search(line)]
    if by_words:
        found = [b" ".join(line.split()) for line in found]
        expected = [b" ".join(line.split()) for line in expected]
    return first_difference("line", found + surplus, expected)


def compare_testlib_values(kind: str, settings: Any, output: bytes, answer: bytes) -> str | None:
    found, expected = TESTLIB_TOKEN.findall(output), TESTLIB_TOKEN.findall(answer)
    if kind == "Words":
        return first_difference("token", found, expected)
    if settings.get("single"):
        expected = expected[:1]
    if (kind == "HugeInteger" or settings.get("single")) and len(expected) != 1:
        raise Fault("the answer is not the one value that the checker reads")
    if not all(is_value(kind, settings, token) for token in expected):
        raise Fault("the answer has a token that the checker cannot read")
    if kind == "UnorderedIntegers":
        return first_difference("sorted token", sorted(found), sorted(expected))
    if kind == "YesNo":
        return first_difference("token", found, expected, lambda a, b: a.lower() == b.lower())
    if kind == "Reals":
        return first_difference("token", found, expected, lambda a, b: reals_agree(settings, a, b))
    # An integer has just one spelling.
    return first_difference("token", found, expected)


def is_value(kind: str, settings: Any, token: bytes) -> bool:
    if kind == "YesNo":
        return token.lower() in (b"yes", b"no")
    if kind == "Reals":
        return bool(REAL.fullmatch(token))
    if not INTEGER.fullmatch(token):
        return False
    bound = 1 << (settings.get("bits", 64) - 1)
    return kind == "HugeInteger" or (len(token) <= 20 and -bound <= int(token) < bound)


def reals_agree(settings: Any, found_token: bytes, expected_token: bytes) -> bool:
    if not REAL.fullmatch(found_token):
        return False
    found, expected = float(found_token), float(expected_token)
    allowed: float = settings["error"] + TESTLIB_SLACK
    is_close = found == expected or abs(found - expected) <= allowed
    if not settings["relative"]:
        return is_close
    if max(abs(found), abs(expected)) > TESTLIB_LARGEST:
        return min(abs(found), abs(expected)) > TESTLIB_LARGEST and (found > 0) == (expected > 0)
    least, greatest = sorted([expected * (1 - allowed), expected * (1 + allowed)])
    return is_close or least <= found <= greatest
