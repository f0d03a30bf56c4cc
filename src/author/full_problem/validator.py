"""Reads an input, and exits with 0 only if it is exactly as the statement describes it."""

import re
import sys

MAX_COUNT = 100_000
MAX_VALUE = 1_000_000_000


def integer(token: str, least: int, greatest: int) -> int:
    if not re.fullmatch(r"0|-?[1-9][0-9]{0,17}", token) or not least <= int(token) <= greatest:
        sys.exit(f"expected an integer from {least} to {greatest}, but found {token[:20]!r}")
    return int(token)


def main() -> None:
    lines = sys.stdin.buffer.read().decode("ascii", "replace").split("\n")
    if len(lines) != 3 or lines[2]:
        sys.exit("expected two lines, each with a newline at its end")
    count = integer(lines[0], 1, MAX_COUNT)
    values = [integer(token, -MAX_VALUE, MAX_VALUE) for token in lines[1].split(" ")]
    if len(values) != count:
        sys.exit(f"expected {count} integers, but found {len(values)}")


main()
