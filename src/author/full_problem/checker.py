"""Judges an output. It is called as `checker.py INPUT OUTPUT ANSWER`.

It exits with 0 to accept, and with 1 to reject, as `sys.exit` does when it is given a message.
This problem needs a checker because a case may have several right outputs.
"""

import re
import sys
from pathlib import Path


def main() -> None:
    count, *values = map(int, Path(sys.argv[1]).read_bytes().split())
    # An output may hold anything at all, and a checker must not crash on it.
    output = Path(sys.argv[2]).read_bytes().strip()
    if not re.fullmatch(rb"[0-9]{1,9}", output) or not 1 <= int(output) <= count:
        sys.exit(f"expected one position from 1 to {count}")
    chosen = values[int(output) - 1]
    if chosen != max(values):
        sys.exit(f"that position has {chosen}, but the largest is {max(values)}")


main()
