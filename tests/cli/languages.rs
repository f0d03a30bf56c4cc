//! Each language, with its real compiler.

use crate::support::{Desk, have};

/// `source` adds two numbers, with and without the sandbox; `broken` does not compile; and `crash`
/// fails on its line that is marked `HERE`.
fn check_language(
    programs: &[&str],
    file: &str,
    options: &str,
    source: &str,
    broken: &str,
    crash: &str,
) {
    if !have(programs) {
        return;
    }
    let desk = Desk::new();
    desk.sums("my tests:é", 2).write(file, source);
    let run = |more: &str| {
        desk.run(&format!("'{file}' --tests 'my tests:é' -m 256 -t 5 {options} {more}"))
    };
    run("").exits(0).gives("AC AC");
    if crate::sandbox::is_available() {
        run("--sandbox").exits(0).gives("AC AC");
    }
    desk.write(file, broken);
    run("").exits(1).gives("CE CE").says("oops");
    desk.write(file, crash);
    let ran = run("--debug").gives("RE RE");
    let place = ran.json["results"][0]["details"]["crash"].as_str().unwrap_or_default();
    assert!(place.starts_with(file) && place.contains("HERE"), "{}", ran.stdout);
}

#[test]
fn c() {
    let sum = "#include <math.h>\n#include <stdio.h>\nint main(void) { double a, b; scanf(\"%lf %lf\", &a, &b); printf(\"%.0f\\n\", pow(a, 1.0 + a - a) + b); }\n";
    check_language(
        &["gcc"],
        "a b.c",
        "",
        sum,
        "int main(void) { oops }",
        "int main(int n, char **v) {\n  int a[2] = {0};\n  return a[n + 5]; // HERE\n}\n",
    );
}

#[test]
fn cpp() {
    let sum = "#include <iostream>\n#ifdef ONLINE_JUDGE\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; }\n#endif\n";
    check_language(
        &["g++"],
        "A.Cpp",
        "",
        sum,
        "int main() { oops; }",
        "#include <vector>\nint main() {\n  std::vector<int> v(1);\n  return v[1]; // HERE\n}\n",
    );
}

#[test]
fn rust() {
    let sum = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{}\", text.split_whitespace().map(|n| n.parse::<u8>().unwrap()).sum::<u8>()); }";
    check_language(
        &["rustc"],
        "1 a.rs",
        "",
        sum,
        "fn main() { oops }",
        "fn main() {\n    let n = std::env::args().count() as u8;\n    print!(\"{}\", n + 255); // HERE\n}\n",
    );
}

const PYTHON: [&str; 3] = [
    "print(sum(map(int, input().split())))\n",
    "def oops(:\n",
    "def f():\n    return 1 // 0  # HERE\nf()\n",
];

#[test]
fn python() {
    check_language(&["python3"], "a.py", "", PYTHON[0], PYTHON[1], PYTHON[2]);
}

#[test]
fn pypy() {
    let sum = format!("import __pypy__\n{}", PYTHON[0]);
    check_language(&["pypy3"], "a.py", "--language pypy", &sum, PYTHON[1], PYTHON[2]);
}

#[test]
fn java() {
    let sum = "\u{feff}// public class Decoy {\npackage contest;\nclass Helper {}\npublic class Main { public static void main(String[] args) {\n\
               var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";
    check_language(
        &["javac"],
        "a.java",
        "",
        sum,
        "class A { oops }",
        "public class B { public static void main(String[] a) {\nassert a.length > 0; // HERE\n} }",
    );
}

#[test]
fn kotlin() {
    let sum = "fun main() = println(readln().trim().split(\" \").sumOf { it.toInt() })\n";
    check_language(
        &["kotlinc", "java"],
        "a.kt",
        "",
        sum,
        "fun main() = oops",
        "fun main() {\n    error(\"HERE\")\n}\n",
    );
}

#[test]
fn go() {
    let sum = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
    check_language(
        &["go"],
        "a_test.go",
        "",
        sum,
        "package main\nfunc main() { oops }",
        "package main\nfunc main() {\n\tpanic(\"HERE\")\n}\n",
    );
}

#[test]
fn javascript() {
    let sum = "const deep = n => n ? deep(n - 1) + 0 : 0;\nconst [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);\nconsole.log(a + b + deep(300000));\n";
    check_language(&["node"], "a.js", "", sum, "oops(", "let x = null;\nx.y; // HERE\n");
}

#[test]
fn a_runtime_that_is_refused_memory_has_run_out_of_it() {
    if have(&["javac"]) {
        let source = "public class Main { public static void main(String[] a) { System.out.println(new long[1 << 27].length); } }";
        Desk::with_sums().write("Main.java", source).run("Main.java -m 128 --case 1").gives("MLE");
    }
}

#[test]
fn the_cache_notices_headers_flags_and_the_compiler_and_nothing_else() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    let compiler = |extra: &str| {
        format!("#!/bin/sh\necho >> {}\nexec gcc {extra} \"$@\"\n", desk.path("calls").display())
    };
    let settings = |flags: &str| {
        format!("[languages.c]\ncompiler = '{}'\nflags = '{flags}'\n", desk.path("cc").display())
    };
    let prints = |expected: &str, compilations: usize| {
        desk.case("tests/1", "", expected).run("src/a.c --tests tests").gives("AC");
        assert_eq!(desk.read("calls").len(), compilations);
    };
    desk.write("src/a.c", "#include <stdio.h>\n#define H \"../my lib/h#.h\"\n#include H\nint main(void) { printf(\"%d\", A + B + C); }\n");
    desk.write("my lib/h#.h", "#define A 1\n")
        .script("cc", &compiler("-DC=100"))
        .write("judge.toml", settings("-DB=10"));
    prints("111", 1);
    prints("111", 1);
    desk.write("my lib/h#.h", "#define A 1\n");
    prints("111", 1);
    desk.write("my lib/h#.h", "#define A 2\n");
    prints("112", 2);
    desk.write("judge.toml", settings("-DB=20"));
    prints("122", 3);
    desk.script("cc", &compiler("-DC=200"));
    prints("222", 4);
}

#[test]
fn the_standard_header_is_precompiled() {
    if have(&["g++"]) {
        // `-H` marks a precompiled header that was used with "!", and the error makes it shown.
        let desk = Desk::with_sums();
        desk.write("judge.toml", "[languages.cpp]\nflags = '-H -std=c++11'\n")
            .write("a.cpp", "#include <bits/stdc++.h>\noops\n");
        desk.run("a.cpp").gives("CE CE CE").says("! ").says("stdc++.h.gch");
    }
}

#[test]
fn rust_modules_and_cargo_dependencies_are_followed() {
    let desk = Desk::new();
    desk.case("tests/1", "", "1")
        .write("lone.rs", "mod part;\nfn main() { print!(\"{}\", part::N) }")
        .write("part/mod.rs", "pub const N: u8 = 1;");
    desk.run("lone.rs").gives("AC");
    desk.write("part/mod.rs", "pub const N: u8 = 2;").run("lone.rs").gives("WA");

    let package =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    desk.write("app/Cargo.toml", package("app") + "[dependencies]\nmy-lib = { path = 'lib' }\n")
        .write("app/lib/Cargo.toml", package("my-lib"));
    desk.write("app/src/bin/a.rs", "fn main() { print!(\"{}\", my_lib::N) }").case(
        "app/tests/1",
        "",
        "1",
    );
    desk.write("older.txt", "pub const N: u8 = 2;")
        .write("app/lib/src/lib.rs", "pub const N: u8 = 1;");
    desk.run("app/src/bin/a.rs").gives("AC");
    if crate::sandbox::is_available() {
        desk.run("app/src/bin/a.rs --sandbox").gives("AC");
    }
    // Cargo alone would miss this, since the file is older than the build.
    std::fs::rename(desk.path("older.txt"), desk.path("app/lib/src/lib.rs")).unwrap();
    desk.run("app/src/bin/a.rs").gives("WA");
    desk.write("app/lib/src/lib.rs", "oops")
        .run("app/src/bin/a.rs")
        .gives("CE")
        .says("oops")
        .omits("reason");
    assert!(!desk.path("app/target").exists());
}

#[test]
fn a_language_can_be_added_and_a_missing_compiler_is_named() {
    let desk = Desk::with_sums();
    desk.write("judge.toml", "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {source}'\n[languages.go]\ncompiler = 'no-such-go'\n");
    desk.write("a.awk", "{ print $1 + $2 }").run("a.awk").gives("AC AC AC");
    desk.write("a.go", "")
        .run("a.go")
        .exits(2)
        .says("Go needs no-such-go, which is not installed (apt install golang-go)");
    desk.write("a.hs", "").run("a.hs").exits(2).says("no known language has .hs files");

    desk.write("problems/p/problem.toml", "[[solutions]]\nsource = '../../a.awk'\n[[solutions]]\nname = 'go'\nsource = '../../a.go'\noptional = true\n");
    desk.sums("testdata/p", 1).run("all").exits(0).says("skipped: Go needs no-such-go");
    desk.write("judge.toml", "[languages.c]\nflag = '-O3'\n")
        .run("sum")
        .exits(2)
        .says("judge.toml: [languages.c]: unknown field `flag`");
}
