//! `--changed` skips a case only if all that its programs read while they run is known to be the same.

use std::env;
use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Output, PYTHON, TestFolder, literal, quote, require};

/// Runs `judge run TARGET --changed`, with `lib/` on the search paths of Python, Node and shells.
fn run_changed(folder: &TestFolder, target: &str) -> Output {
    let mut command = folder.judge_command(&format!("run {target} --tests tests --changed"));
    command.env("PYTHONPATH", folder.path("lib")).env("NODE_PATH", folder.path("lib"));
    let mut programs = vec![folder.path("lib")];
    programs.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    folder.output(command.env("PATH", env::join_paths(programs).unwrap()))
}

/// Asserts that `target` passes, and is judged again once each 1 in the file `edited` has become a 2.
#[track_caller]
fn assert_noticed(folder: &TestFolder, target: &str, edited: &str) {
    run_changed(folder, target).exits(0);
    folder.write(edited, folder.read(edited).replace('1', "2"));
    run_changed(folder, target).exits(1).says("found \"2\"");
}

#[test]
fn an_ordinary_script_is_skipped() {
    require!(PYTHON, "node");
    let python = "
        import pathlib, os, sys
        from collections import deque
        data = os.read(0, 9).decode() + open(0).read()
        print(eval('2 // 2') if '/' else 4 / 2)";
    let folder = TestFolder::answering_one(&[(
        "a.js",
        "require('fs').readFileSync('/dev/stdin'); console.log(1)",
    )]);
    folder.write_text("a.py", python);
    for source in ["a.py", "a.js"] {
        run_changed(&folder, source).exits(0).omits("unchanged");
        folder.write(format!("{source}.notes"), "");
        run_changed(&folder, source).exits(0).says("1 skipped as unchanged");
    }
}

#[test]
fn every_way_that_python_reaches_a_file_is_covered() {
    require!(PYTHON);
    let cases = [
        ("from pkg.x.y import V; print(V)", "pkg/base.py"),
        ("from mine import V; print(V)", "lib/mine.py"),
        ("from all import *; print(v.V)", "all/v.py"),
        ("print(open(__file__.replace('a.py', 'pkg/base.py')).read()[4])", "pkg/base.py"),
        ("import runpy; print(runpy.run_module('mi' + 'ne')['V'])", "lib/mine.py"),
        ("import os; print(open(os.environ['NODE_PATH'] + '/mine.py').read()[4])", "lib/mine.py"),
    ];
    for (source, edited) in cases {
        let folder = TestFolder::answering_one(&[("a.py", source), (edited, "V = 1")]);
        folder.write("pkg/x/y.py", "from ..base import V");
        folder.write("all/__init__.py", "__all__ = ['v']");
        assert_noticed(&folder, "a.py", edited);
    }
}

#[test]
fn every_way_that_node_reaches_a_file_is_covered() {
    require!("node");
    let cases = [
        ("require('./v.json')", "v.json", "1"),
        ("(r => r('./v.json'))(require)", "v.json", "1"),
        ("require('./' + 'v')", "v.js", "module.exports = 1"),
        ("require('mine')", "lib/mine.js", "module.exports = 1"),
        ("require('theirs')", "node_modules/theirs/index.js", "module.exports = 1"),
        ("require('fs').readFileSync(__dirname + '/v.txt', 'utf8')", "v.txt", "1"),
    ];
    for (value, edited, content) in cases {
        let folder = TestFolder::answering_one(&[
            ("a.js", &format!("console.log({value})")),
            (edited, content),
        ]);
        assert_noticed(&folder, "a.js", edited);
    }
}

#[test]
fn a_file_with_an_absolute_path_counts_in_any_language_and_for_a_checker() {
    require!(PYTHON, "gcc");
    let folder =
        TestFolder::answering_one(&[("v.txt", "1"), ("status.txt", "0"), ("a.py", "print(1)")]);
    let data = literal(folder.path("v.txt"));
    let source =
        format!("#include <stdio.h>\nint main(void) {{ putchar(getc(fopen({data}, \"r\"))); }}");
    folder.write("a.c", source);
    assert_noticed(&folder, "a.c", "v.txt");

    folder.write(
        "check.py",
        format!("exit(int(open({}).read()))", literal(folder.path("status.txt"))),
    );
    run_changed(&folder, "a.py --checker check.py").exits(0);
    run_changed(&folder, "a.py --checker check.py").says("1 skipped as unchanged");
    folder.write("status.txt", "1");
    run_changed(&folder, "a.py --checker check.py").exits(1);
}

#[test]
fn a_variable_that_a_program_may_read_counts() {
    require!(PYTHON);
    let folder =
        TestFolder::answering_one(&[("a.py", "import os; print(os.environ.get('MY' + 'V', 1))")]);
    folder.run("a.py").has_verdicts("AC");
    folder.output(folder.judge_command("run a.py --changed").env("MYV", "2")).exits(1);
}

#[test]
fn a_command_or_a_wrapper_that_may_start_anything_is_never_skipped() {
    require!(PYTHON, "bash");
    let folder = TestFolder::answering_one(&[("lib/mine.py", "print(1)")]);
    assert_noticed(
        &folder,
        &format!("--command {}", quote(format!("{PYTHON} -B -m mine"))),
        "lib/mine.py",
    );

    let folder = TestFolder::answering_one(&[
        ("lib/mine.py", "print(1)"),
        ("a.sh", &format!("{PYTHON} -Bm mine")),
    ]);
    assert_noticed(&folder, "a.sh", "lib/mine.py");
}

/// The flags are those of Linux's linker.
#[cfg(target_os = "linux")]
#[test]
fn a_shared_library_of_an_executable_counts() {
    require!("gcc");
    let main = "#include <stdio.h>\nint v(void);\nint main(void) { printf(\"%d\", v()); }";
    let folder = TestFolder::answering_one(&[("a.c", main), ("1.c", "int v(void) { return 1; }")]);
    folder.write("2.c", "int v(void) { return 2; }");
    for line in
        ["-shared 1.c -o libv.so", "-shared 2.c -o next", "a.c -o a -L. -lv -Wl,-rpath,$ORIGIN"]
    {
        folder.output(folder.command("gcc").args(line.split(' '))).exits(0);
    }
    folder.run("./a --tests tests").has_verdicts("AC");
    folder.run("./a --tests tests --changed").has_cases("");
    folder.rename("next", "libv.so");
    folder.run("./a --tests tests --changed").has_verdicts("WA");
}

#[test]
fn bytecode_of_an_earlier_version_is_not_run() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("a.py", "import m; print(m.V)")]);
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    for value in [2, 1] {
        folder.write("m.py", format!("V = {value}"));
        File::options().write(true).open(folder.path("m.py")).unwrap().set_modified(time).unwrap();
        // Python writes the bytecode the first time, and is misled by it the second.
        let mut python = folder.command(PYTHON);
        python.arg("a.py").env_remove("PYTHONDONTWRITEBYTECODE");
        assert_eq!(folder.output(&mut python).stdout.trim(), "2");
    }
    folder.run("a.py").has_verdicts("AC");
}

#[test]
fn a_pass_is_not_remembered_if_the_script_was_saved_during_the_run() {
    require!(PYTHON);
    // The checker of the first case saves a right version, which then passes the second.
    let folder = TestFolder::answering_one(&[
        ("a.py", "print(2)"),
        ("tests/2.in", ""),
        ("tests/2.ans", "1"),
    ]);
    let checker = format!(
        "
        import sys
        open({}, 'w').write('print(1)')
        exit(open(sys.argv[2]).read().strip() != '1')",
        literal(folder.path("a.py"))
    );
    folder.write_text("check.py", &checker);
    folder.run("a.py --checker check.py -j 1").has_verdicts("WA AC");
    folder.write("a.py", "print(2)");
    folder.run("a.py --checker check.py --case 2 --changed").has_verdicts("WA");
}

#[test]
fn a_module_on_the_search_path_is_not_left_out_of_a_submission() {
    require!(PYTHON, "node");
    let folder = TestFolder::answering_one(&[("lib/mine.py", ""), ("lib/mine.js", "")]);
    for (file, source, variable, status, sign) in [
        ("a.py", "import mine", "PYTHONPATH", 0, "_modules[\"mine.py\"]"),
        ("a.js", "require('mine')", "NODE_PATH", 2, "`mine` is a local module"),
    ] {
        folder.write(file, source);
        let mut bundle = folder.judge_command(&format!("bundle {file}"));
        let output = folder.output(bundle.env(variable, folder.path("lib")));
        output.exits(status).says(sign);
    }
}

#[test]
fn watch_notices_the_data_that_a_script_reads() {
    require!(PYTHON);
    let source = "import os; print(open(os.path.dirname(__file__) + '/../data/v.txt').read())";
    let folder = TestFolder::answering_one(&[("src/a.py", source), ("data/v.txt", "1")]);
    let judge = folder.start("run src/a.py --tests tests --watch");
    judge.wait_for("Watching", 1);
    folder.write("data/v.txt", "2");
    judge.wait_for("found \"2\"", 1);
}

#[test]
fn watch_notices_what_a_loader_or_a_program_reads_in_any_way() {
    require!(PYTHON, "node");
    let joins = "import os, sys\n\
        sys.path.append(os.path.join(os.path.dirname(__file__), '..', 'lib'))\n\
        from pkg import V; print(V)";
    let climbs = "import pathlib, sys\nroot = pathlib.Path(__file__).parents[1]\n\
        sys.path.insert(0, str(root / 'lib'))\nfrom pkg import V; print(V)";
    let also_writes = "print(open(__file__.replace('a.py', 'v.txt')).read())\n\
        A = ord('a'); open('log.txt', 'w')";
    let computes = "console.log(require(require('path').join(__dirname, 'v')).V)";
    for (file, source, edited, content) in [
        ("src/a.py", joins, "lib/pkg/v.py", "V = 1"),
        ("src/a.py", climbs, "lib/pkg/v.py", "V = 1"),
        ("src/a.py", also_writes, "src/v.txt", "1"),
        ("src/a.js", "console.log(require('v').V)", "node_modules/v/index.js", "exports.V = 1"),
        ("src/a.js", computes, "src/v.js", "exports.V = 1"),
    ] {
        let folder = TestFolder::answering_one(&[(file, source), (edited, content)]);
        folder.write("lib/pkg/__init__.py", "from pkg.v import V");
        let judge = folder.start(&format!("run {file} --tests tests --watch"));
        judge.wait_for("Watching", 1);
        folder.write(edited, content.replace('1', "2"));
        judge.wait_for("found \"2\"", 1);
    }
}

#[test]
fn a_file_counts_even_if_its_line_seems_to_write() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("v.txt", "1")]);
    let data = literal(folder.path("v.txt"));
    folder.write("a.py", format!("print(open({data}).read().replace('a', 'b'))"));
    assert_noticed(&folder, "a.py", "v.txt");
}

/// The helper is a shell script.
#[cfg(unix)]
#[test]
fn a_helper_on_the_search_path_counts() {
    require!("gcc", "rustc", "javac", "bash");
    let rust = "use std::process::{Command, Stdio};
        fn main() { Command::new(\"helper\").stdin(Stdio::null()).status().unwrap(); }";
    let java = "class A { public static void main(String[] a) throws Exception {
        Runtime.getRuntime().exec(\"helper\").getInputStream().transferTo(System.out); } }";
    let c = "#include <stdlib.h>\nint main(void) { return system (\"helper\"); }";
    for (file, source) in [("a.c", c), ("a.rs", rust), ("A.java", java)] {
        let folder = TestFolder::answering_one(&[(file, source)]);
        folder.write_executable("lib/helper", "#!/bin/sh\necho 1");
        run_changed(&folder, file).exits(0);
        folder.write_executable("lib/helper", "#!/bin/sh\necho 2");
        run_changed(&folder, file).says("found \"2\"");
    }
    let folder = TestFolder::answering_one(&[("a.sh", ". common.sh"), ("lib/common.sh", "echo 1")]);
    assert_noticed(&folder, "a.sh", "lib/common.sh");
}

#[test]
fn a_script_with_a_compiled_module_is_never_skipped() {
    require!(PYTHON);
    let files = [("a.py", "from pkg.fast import V; print(V)"), ("pkg/__init__.py", "")];
    let folder = TestFolder::answering_one(&files);
    for (value, status) in [(1, 0), (2, 1)] {
        folder.write("v.py", format!("V = {value}"));
        let compile = "import py_compile; py_compile.compile('v.py', 'pkg/fast.pyc')";
        folder.output(folder.command(PYTHON).args(["-c", compile])).exits(0);
        run_changed(&folder, "a.py").exits(status);
    }
}

#[test]
fn a_command_that_gives_its_script_arguments_is_never_skipped() {
    require!(PYTHON);
    let source = "import sys; print(open(sys.argv[1].removeprefix('--table=')).read())";
    let folder = TestFolder::answering_one(&[("a.py", source), ("v.txt", "1")]);
    let command =
        format!("{PYTHON} a.py --table={}", quote(folder.path("v.txt").to_str().unwrap()));
    assert_noticed(&folder, &format!("--command {}", quote(command)), "v.txt");
}
