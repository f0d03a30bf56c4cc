//! A runtime's garbage, buffering and ways of starting do not decide a verdict.

use crate::support::{PYTHON, TestFolder, can_sandbox, require};

/// Asserts the verdicts under 128 MiB of a program that allocates 600 blocks of 1 MiB, and keeps
/// as many as its input says. It has to pass with `fitting` blocks, and to get `MLE` with 130.
#[track_caller]
fn assert_only_live_data_count(file: &str, source: &str, fitting: u32) {
    let folder = TestFolder::answering_one(&[(file, source)]);
    folder.write("tests/1.in", fitting.to_string());
    folder.write_case("tests/2", "130", "1");
    folder.run(&format!("{file} -m 128 -t 20")).has_verdicts("AC MLE");
}

#[test]
fn javas_garbage_does_not_count() {
    require!("javac");
    let source = "
        class A {
            public static void main(String[] args) {
                int[][] live = new int[new java.util.Scanner(System.in).nextInt()][];
                for (int i = 0; i < 600; i++) live[i % live.length] = new int[1 << 18];
                System.out.println(1);
            }
        }";
    assert_only_live_data_count("A.java", source, 58);
}

#[test]
fn garbage_does_not_count_beside_a_deep_stack() {
    require!("javac");
    let source = "
        class A {
            static int[][] live = new int[30][];
            static int descend(int depth) {
                if (depth > 0) return descend(depth - 1) + depth % 2;
                for (int i = 0; i < 250; i++) live[i % live.length] = new int[1 << 18];
                return 0;
            }
            public static void main(String[] args) { System.out.println(descend(2000000) / 1000000); }
        }";
    let folder = TestFolder::answering_one(&[("A.java", source)]);
    folder.run("A.java -m 256 -t 20").has_verdicts("AC");
}

/// The language's frugal run stands for a collector that struggles with a full heap. An input says how
/// many seconds the program takes in a frugal heap, and how many in one as large as the limit.
#[test]
fn mle_stands_unless_a_frugal_run_comes_to_its_end() {
    require!(PYTHON);
    let source = "
        import os, time
        if 'FRUGAL' not in os.environ:
            hoard = b'x' * (200 << 20)
        has_room = int(os.environ.get('FRUGAL', 0)) >= 28
        seconds = float(input().split()[has_room])
        while time.process_time() < seconds:
            pass
        print(1)";
    let folder = TestFolder::answering_one(&[("tests/1.in", "0 0")]);
    folder.write_text("a.py", source);
    folder.write("judge.toml", "[languages.python]\nfrugal_env = { FRUGAL = '{heap_mib}' }");
    folder.write_case("tests/2", "0.7 0.7", "1");
    folder.write_case("tests/3", "20 0", "1");
    folder.write_case("tests/4", "0.7 0", "1");
    folder.run("a.py -m 32 -t 400ms").has_verdicts("AC TLE MLE AC");
}

/// The program stands for one with a stack of 60 MiB, whose collector is slow in any frugal heap.
#[test]
fn a_heap_that_leaves_room_for_the_stack_does_not_cause_tle() {
    require!(PYTHON);
    let source = "
        import os, time
        heap_mib = int(os.environ.get('FRUGAL', 128))
        stack_and_heap = b'x' * (60 + heap_mib << 20)
        while heap_mib < 120 and time.process_time() < 1.5:
            pass
        print(1)";
    let folder = TestFolder::answering_one(&[("a.py", source)]);
    folder.write("judge.toml", "[languages.python]\nfrugal_env = { FRUGAL = '{heap_mib}' }");
    folder.run("a.py -m 128 -t 1").has_verdicts("AC");
}

#[test]
fn kotlins_garbage_does_not_count() {
    require!("kotlinc", "java");
    let source = "
        fun main() {
            val live = arrayOfNulls<IntArray>(readln().toInt())
            for (i in 0 until 600) live[i % live.size] = IntArray(1 shl 18)
            println(1)
        }";
    assert_only_live_data_count("a.kt", source, 58);
}

#[test]
fn gos_garbage_does_not_count() {
    require!("go");
    let source = r#"
        package main
        import ("bytes"; "fmt")
        func main() {
            var count int
            fmt.Scan(&count)
            live := make([][]byte, count)
            for i := 0; i < 600; i++ { live[i%count] = bytes.Repeat([]byte{1}, 1<<20) }
            fmt.Println(1)
        }"#;
    assert_only_live_data_count("a.go", source, 84);
}

#[test]
fn nodes_garbage_does_not_count() {
    require!("node");
    for kind in ["Array", "Float64Array"] {
        let source = format!(
            "
            const count = +require('fs').readFileSync(0, 'utf8'), live = [];
            for (let i = 0; i < 600; i++) live[i % count] = new {kind}(1 << 17).fill(0.5);
            console.log(+(live[0].slice(0, 1) instanceof {kind}));"
        );
        assert_only_live_data_count("a.js", &source, 55);
    }
}

#[test]
fn a_heap_that_runs_out_in_any_thread_is_mle() {
    require!("javac", "node", PYTHON);
    let java = "
        class A {
            public static void main(String[] args) {
                var pool = java.util.concurrent.Executors.newSingleThreadExecutor();
                pool.submit(() -> new long[1 << 27]);
                pool.shutdown();
            }
        }";
    let python = "import threading; threading.Thread(target=lambda: bytearray(1 << 60)).start()";
    let node = "
        const { Worker } = require('worker_threads');
        const hog = 'const all = []; for (let i = 0; i < 200; i++) all.push(Array(1 << 17).fill(1))';
        new Worker(hog, { eval: true }).on('error', () => {});";
    let only_says_so = "import sys; print('MemoryError', file=sys.stderr); print(1)";
    let folder = TestFolder::answering_one(&[
        ("A.java", java),
        ("a.py", python),
        ("a.js", node),
        ("b.py", only_says_so),
    ]);
    folder.run("A.java a.py a.js b.py --tests tests -m 128 -t 10").has_verdicts("MLE MLE MLE AC");
}

#[test]
fn java_starts_the_class_that_java_would() {
    require!("javac");
    let right = "public static void main(String[] a) { long one = 1L << 40 >> a.length + 40; \
        System.out.println(one); }";
    let wrong = "public static void main(String[] a) {}";
    let sources = [
        ("A", format!("class Solver {{ void main() {{}} }} class Start {{ {right} }}")),
        ("B", format!("class Scratch {{ {wrong} }} public class B {{ {right} }}")),
        ("C", format!("class Scratch {{ {wrong} }} class Main {{ {right} }}")),
        (
            "D",
            format!(
                "class X {{ {wrong} }} class Base {{ {right} }} public class D extends Base {{}}"
            ),
        ),
        (
            "E",
            format!(
                "public class E {{ static void main(int n) {{}} static class In {{ {right} }} }}"
            ),
        ),
    ];
    let folder = TestFolder::answering_one(&[]);
    for (name, source) in sources {
        folder.write(format!("{name}.java"), source);
        folder.run(&format!("{name}.java --tests tests -t 10")).has_verdicts("AC");
    }
}

#[test]
fn java_finds_classes_by_their_packages() {
    require!("javac");
    let main = "
        package contest.week1;
        class A { public static void main(String[] a) { System.out.println(Near.V); } }";
    let folder = TestFolder::answering_one(&[
        ("src/contest/week1/A.java", main),
        (
            "src/contest/week1/Near.java",
            "package contest.week1; class Near { static int V = lib.far.V; }",
        ),
        ("src/lib/far.java", "package lib; public class far { public static int V = 1; }"),
    ]);
    let line = "src/contest/week1/A.java --tests tests -t 10";
    folder.run(line).has_verdicts("AC");
    folder.write("src/lib/far.java", folder.read("src/lib/far.java").replace('1', "2"));
    folder.run(line).has_verdicts("WA");
}

#[test]
fn java_runs_with_the_class_path_that_it_was_compiled_with() {
    require!("javac");
    let main =
        "public class $A { public static void main(String[] a) { System.out.print(H.v()); } }";
    let helper = "public class H { public static int v() { return 1; } }";
    let folder = TestFolder::answering_one(&[("src/$A.java", main), ("H.java", helper)]);
    folder.output(folder.command("javac").args(["-d", "classes", "H.java"])).exits(0);
    let mut command = folder.judge_command("run 'src/$A.java' --tests tests -t 10");
    folder.output(command.env("CLASSPATH", folder.path("classes"))).exits(0);
}

#[test]
fn the_sandbox_opens_a_go_module_that_replaces_another() {
    require!("go");
    if !can_sandbox() {
        return;
    }
    let folder = TestFolder::answering_one(&[
        ("m/go.mod", "module cp\nrequire lib v0.0.0\nreplace lib => ../lib\n"),
        ("m/a.go", "package main\nimport (\"fmt\"; \"lib\")\nfunc main() { fmt.Print(lib.V) }"),
        ("lib/go.mod", "module lib"),
        ("lib/v.go", "package lib\nconst V = 1"),
    ]);
    folder.run("m/a.go --tests tests --sandbox").has_verdicts("AC");
}

#[test]
fn go_builds_a_folder_as_a_package_of_its_module() {
    require!("go");
    let folder = TestFolder::answering_one(&[
        ("go.mod", "module cp"),
        ("lib/lib.go", "package lib\nconst V = 1"),
        ("cmd/a/main.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Print(v) }"),
        ("cmd/a/v.go", "package main\nimport \"cp/lib\"\nconst v = lib.V"),
        ("cmd/a/v_plan9.go", "package main\nconst v = 2"),
        ("cmd/a/v_test.go", "package main\nimport \"testing\"\nfunc TestMain(m *testing.M) {}"),
    ]);
    folder.run("cmd/a --tests tests").has_verdicts("AC");
    if can_sandbox() {
        folder.run("cmd/a --tests tests --sandbox").has_verdicts("AC");
    }
}

#[test]
fn nodes_output_is_whole_after_an_exit() {
    require!("node");
    let answer = format!("{}\n", "x".repeat(8 << 20));
    let folder =
        TestFolder::answering_one(&[("a.js", "console.log('x'.repeat(8 << 20)); process.exit(0)")]);
    folder.write("tests/1.ans", &answer);
    folder.run("a.js").has_verdicts("AC");
    folder.run("--command 'node a.js' --tests tests").has_verdicts("AC");

    let manifest = "generator = '../../a.js'\n[[solutions]]\nsource = '../../a.js'\n\
        [[generate]]\nname = 'big'\nsize = 1";
    folder.write("problems/p/problem.toml", manifest);
    folder.judge("gen p").exits(0);
    for file in ["testdata/p/big.in", "testdata/p/big.ans"] {
        assert_eq!(folder.read(file).len(), answer.len(), "{file}");
    }
}

#[test]
fn online_judge_stays_defined_until_it_is_turned_off() {
    require!("gcc");
    let source = "#ifdef ONLINE_JUDGE\n#include <stdio.h>\nint main(void) { puts(\"1\"); }\n#endif";
    let folder = TestFolder::answering_one(&[("a.c", source)]);
    let cases =
        [("flags = '-O1'", "AC"), ("judge_flags = ''", "CE"), ("flags = '-UONLINE_JUDGE'", "CE")];
    for (setting, verdict) in cases {
        folder.write("judge.toml", format!("[languages.c]\n{setting}"));
        folder.run("a.c").has_verdicts(verdict);
    }
}

#[test]
fn shards_with_different_flags_are_not_merged() {
    require!("gcc");
    let folder = TestFolder::answering_one(&[(
        "a.c",
        "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
    )]);
    folder.write_case("tests/2", "", "1");
    for (report, shard, flags) in
        [("ann", 1, "-I/ann/acl"), ("bob", 2, "-I/bob/acl"), ("cy", 2, "-O0")]
    {
        folder.write("judge.toml", format!("[languages.c]\nflags = '{flags}'"));
        folder.judge(&format!("run a.c --shard {shard}/2 --json {report}.json")).exits(0);
    }
    folder.judge("report ann.json bob.json").exits(0);
    folder.judge("report ann.json cy.json").exits(2);
}

/// Only Unix has the executable bit.
#[cfg(unix)]
#[test]
fn the_executable_bit_does_not_make_a_program() {
    use crate::support::kattis::{CURRENT, package};

    require!(PYTHON);
    let folder = package(CURRENT);
    folder.write_executable("p/submissions/accepted/a.hs", "main = pure ()");
    folder.write_executable("p/submissions/accepted/b.rb", "#!/usr/bin/env no-such-ruby\n");
    let output = folder.run("p").exits(0).has_verdicts("AC");
    output.says("no known language has .hs files").says("no-such-ruby, which is not installed");
}
