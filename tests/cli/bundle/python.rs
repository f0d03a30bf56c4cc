//! Python exports. Each must print, alone in a folder, what its sources print.

use insta::assert_snapshot;

use crate::support::python::interpreter;
use crate::support::{Output, PYTHON, TestFolder, have, require};

fn folder_with(files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

/// Runs judge with the folder `lib` on `PYTHONPATH`.
fn judge(folder: &TestFolder, line: &str) -> Output {
    folder.output(folder.judge_command(line).env("PYTHONPATH", folder.path("lib")))
}

#[track_caller]
fn run_alone(export: &str, interpreter: &str) -> String {
    let folder = folder_with(&[("export.py", export)]);
    folder.output(folder.command(interpreter).arg("export.py")).exits(0).stdout
}

/// Bundles `a.py` with these options, and compares what the export and the sources print.
#[track_caller]
fn faithful_export(folder: &TestFolder, options: &str) -> String {
    let mut original = folder.command(interpreter());
    original.args(["-B", "a.py"]).env("PYTHONPATH", folder.path("lib"));
    let expected = folder.output(&mut original).exits(0).stdout;
    let export = judge(folder, &format!("bundle a.py {options}")).exits(0).stdout;
    assert_eq!(run_alone(&export, interpreter()), expected, "{export}");
    export
}

#[test]
fn an_export_has_the_modules_that_are_reached_and_ends_with_the_solution() {
    require!(PYTHON);
    let folder = folder_with(&[
        (
            "a.py",
            "#!/usr/bin/env python3\n\"\"\"A.\"\"\"\nfrom algo.gcd import gcd\n\nprint(gcd(4, 6))\n",
        ),
        ("lib/algo/__init__.py", ""),
        (
            "lib/algo/gcd.py",
            "def gcd(a, b):\n    # Euclid.\n    return gcd(b, a % b) if b else a\n",
        ),
        ("lib/algo/unused.py", ""),
    ]);
    assert_snapshot!(faithful_export(&folder, ""));
}

#[test]
fn modules_behave_as_they_do_on_disk() {
    require!(PYTHON);
    let solution = "\u{feff}from __future__ import annotations\r
import os, pickle, sys\r
sys.path.append(os.path.join(os.path.dirname(__file__), 'more'))\r
import ring.first as first, heapq, far, latin\r
from space.texts import *\r
try:\r
    import absent\r
except ImportError:\r
    print('no absent')\r
def late():\r
    from ring import point\r
    return pickle.loads(pickle.dumps(point.Point(1)))\r
N = 0\r
print(first.second.N, first.N, N, heapq.MINE, far.f.__annotations__, late(), ascii((TEXTS, latin.E)))\r
print([name for name in dir() if not name.startswith('__')])";
    let folder = folder_with(&[
        ("a.py", solution),
        (
            "heapq.py",
            "MINE = __name__, __file__[-8:]\nif __name__ == '__main__':\n    import demo\n",
        ),
        ("demo.py", "print('DEMO')"),
        ("more/far.py", "def f(x: int): 'Only a docstring.'"),
        ("ring/__init__.py", "print('ring')"),
        ("ring/first.py", "from . import second\nN = 1\n"),
        ("ring/second.py", "import ring.first\nN = 2\n"),
        ("ring/point.py", "import dataclasses\n@dataclasses.dataclass\nclass Point:\n\tx: 'int'\n"),
        ("lib/space/texts.py", "TEXTS = '''a\\\r\n  # é''', \"\"\"\\n\r\n\"\"\", r'\\''\r\n"),
    ]);
    folder.write("latin.py", b"# coding: latin-1\nE = '\xe9'\n");
    let export = faithful_export(&folder, "");
    assert!(!export.contains("DEMO"));
    faithful_export(&folder, "--minify");
    if have(&["pypy3"]) {
        assert_eq!(run_alone(&export, "pypy3"), run_alone(&export, interpreter()));
    }
}

#[test]
fn a_large_library_is_cut_to_what_is_used_however_it_loads_itself() {
    require!(PYTHON);
    let from_top = "from big import double\nprint(double(2))";
    let cases = [
        ("from .parts import *", "from .small import *\nimport big.parts.large", from_top),
        (
            "from .parts import double, LARGE\n__all__ = ['double', 'LARGE']",
            "from .small import double; from .large import LARGE",
            "from big import *\nprint(double(2))",
        ),
        (
            "import os\nfor part in ['parts']:\n  __path__.append(os.path.join(__path__[0], part))",
            "",
            "from big.small import double\nprint(double(2))",
        ),
        (
            "import importlib, pkgutil\nfor it in pkgutil.walk_packages(__path__, 'big.'):\n  \
             globals().update((k, v) for k, v in vars(importlib.import_module(it.name)).items() \
             if k[0] != '_')",
            "",
            from_top,
        ),
        (
            "from .parts import *",
            "import os\nfor file in os.listdir(os.path.dirname(__file__)):\n  \
             if file[0] != '_': exec(f'from .{file[:-3]} import *')",
            from_top,
        ),
        (
            "import importlib\nT = {'twice': ('small', 'double'), 'text': ('large', 'LARGE')}\n\
             def __getattr__(name):\n  \
             return getattr(importlib.import_module('.parts.' + T[name][0], 'big'), T[name][1])",
            "",
            "import big\nprint(big.twice(2))",
        ),
    ];
    let large = format!("LARGE = '{}'", "x".repeat(70_000));
    for (top, parts, solution) in cases {
        let folder = folder_with(&[
            ("a.py", solution),
            ("lib/big/__init__.py", top),
            ("lib/big/parts/__init__.py", parts),
            ("lib/big/parts/small.py", "def double(x): return 2 * x"),
            ("lib/big/parts/large.py", &large),
        ]);
        assert!(faithful_export(&folder, "").len() < 4000, "{top}");
    }
}

#[test]
fn a_module_with_effects_is_never_cut() {
    require!(PYTHON);
    let folder = folder_with(&[
        ("a.py", "import big, sys\nprint(sys.getrecursionlimit())"),
        ("big/__init__.py", "from .deep import DEPTH\nfrom .unused import *"),
        ("big/deep.py", "import sys\nDEPTH = 4321\ndef f(): sys.setrecursionlimit(DEPTH)\nf()"),
        ("big/unused.py", "UNUSED = 1"),
    ]);
    assert!(!faithful_export(&folder, "--minify").contains("UNUSED"));
}

#[test]
fn a_solution_without_local_imports_is_left_as_it_is() {
    require!(PYTHON);
    let alone = "from math import gcd  # import helper\r\nprint(gcd(4, 6))";
    let folder =
        folder_with(&[("a.py", alone), ("gcd.py", ""), ("math/a.py", ""), ("helper.py", "")]);
    assert_eq!(folder.judge("bundle a.py").exits(0).stdout, alone);
}

#[test]
fn what_cannot_be_inlined_is_named_with_its_line() {
    require!(PYTHON);
    let folder =
        folder_with(&[("p/__init__.py", ""), ("fast.cpython-311.so", ""), ("bad.py", "\n(]")]);
    let cases = [
        ("\nimport p.absent", 2, "a.py:2: there is no module `p.absent`"),
        ("from . import p", 2, "a.py:1: the relative import"),
        ("import fast", 2, "a.py:1: `fast` is the compiled module"),
        ("import bad", 2, "bad.py:2: this module does not compile"),
        ("\nimport numpy", 0, "a.py:2: Codeforces is not known to have `numpy`"),
        ("def f():\n  import numpy", 0, "a.py:2: Codeforces is not known to have `numpy`"),
        ("import sys\nsys.path.append(input())", 0, "a.py:2: this change of `sys.path` cannot"),
    ];
    for (solution, status, message) in cases {
        folder.write("a.py", solution);
        folder.judge("bundle a.py --judge codeforces").exits(status).says(message);
    }
    folder.write("a.py", "import sys\nif sys.argv[1:]: import numpy");
    assert_eq!(folder.judge("bundle a.py --judge codeforces").exits(0).stderr, "");
    folder.write("a.py", "import no_such_package.part");
    folder.judge("bundle a.py").exits(0).says("a.py:1: `no_such_package.part` is neither");
}

#[test]
fn the_shortened_text_of_a_module_is_compiled() {
    require!(PYTHON);
    // Shortening drops the only assignment to `x`, which `nonlocal` needs.
    let library =
        "import typing\ndef f():\n  if typing.TYPE_CHECKING: x = 1\n  def g(): nonlocal x";
    let folder = folder_with(&[("a.py", "import b"), ("b.py", library)]);
    folder.judge("bundle a.py --minify").exits(2).says("once judge has shortened it");
}

#[test]
fn an_export_finds_only_the_libraries_that_the_online_judge_provides() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[
        ("a.py", "from atcoder.dsu import ONE\nprint(ONE)"),
        ("hidden.py", "print(eval('__imp' + 'ort__')('eno'[::-1]).ONE)"),
        ("lib/atcoder/dsu.py", "ONE = 1"),
        ("lib/one.py", "ONE = 1"),
    ]);
    assert_eq!(judge(&folder, "bundle a.py --judge atcoder").stdout, folder.read("a.py"));
    judge(&folder, "run a.py --bundled --judge atcoder").exits(0);
    judge(&folder, "run hidden.py").exits(0);
    judge(&folder, "run hidden.py --bundled --judge atcoder")
        .exits(1)
        .says("No module named 'one'");
}
