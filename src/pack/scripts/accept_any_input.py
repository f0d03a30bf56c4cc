"""The format demands an input validator, and this problem has none. This one checks nothing."""

import sys

sys.exit(42)
