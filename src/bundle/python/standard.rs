//! Which modules come with Python.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::imports::top_level;

/// The top-level modules of CPython 3.6 to 3.14 and of PyPy, apart from those that start with `_`.
const NAMES: &str = include_str!("standard_modules.txt");
/// The modules that are built in or loaded at the start, so that no file of the user's hides them.
const PRELOADED: [&str; 12] = [
    "__main__",
    "abc",
    "builtins",
    "codecs",
    "encodings",
    "io",
    "itertools",
    "marshal",
    "os",
    "site",
    "sys",
    "time",
];
/// The modules whose functions compute values, and change nothing but their arguments.
const PURE: [&str; 23] = [
    "__future__",
    "abc",
    "array",
    "bisect",
    "cmath",
    "collections",
    "contextlib",
    "copy",
    "dataclasses",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "math",
    "numbers",
    "operator",
    "re",
    "string",
    "struct",
    "textwrap",
    "types",
    "typing",
];

/// Whether the module with this dotted name may come with Python. Any private one may.
pub fn is_standard(module: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| NAMES.split_whitespace().collect());
    module.starts_with('_') || SET.contains(top_level(module))
}

pub fn is_pure(module: &str) -> bool {
    PURE.contains(&top_level(module))
}

pub fn is_preloaded(module: &str) -> bool {
    PRELOADED.contains(&top_level(module))
}
