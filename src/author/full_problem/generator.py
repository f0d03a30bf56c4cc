"""Prints an input. It is called as `generator.py SEED SIZE [negative]`."""

import random
import sys

MAX_COUNT = 100_000
MAX_VALUE = 1_000_000_000


def main() -> None:
    # All chance comes from the seed, so the same arguments always give the same input.
    chance = random.Random(int(sys.argv[1]))
    count = max(1, min(int(sys.argv[2]), MAX_COUNT))
    greatest = -1 if "negative" in sys.argv[3:] else MAX_VALUE
    values = " ".join(str(chance.randint(-MAX_VALUE, greatest)) for _ in range(count))
    sys.stdout.buffer.write(f"{count}\n{values}\n".encode())


main()
