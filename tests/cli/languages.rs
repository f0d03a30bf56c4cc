//! Each language, with its real compiler.

use crate::support::bundles::package;
use crate::support::{PYTHON, TestFolder, can_sandbox, literal, python, quote, require};

/// A name that has to be quoted, and on Unix holds the separator of search paths as well.
const TESTS: &str = if cfg!(windows) { "my tests;é" } else { "my tests:é" };

/// Three sources in one language. Each may be indented.
struct Samples<'a> {
    /// The name of the source file, often one that the compiler would mind.
    file: &'a str,
    /// More options for `judge run`.
    options: &'a str,
    /// Adds the two numbers of its input.
    sum: &'a str,
    /// Does not compile, because of the word `oops`.
    broken: &'a str,
    /// Crashes on the line that holds the word `HERE`.
    crash: &'a str,
}

/// Asserts that the sum is accepted with and without the sandbox, that the compiler's complaint
/// is shown, and that `--debug` finds the line of the crash.
fn check_language(samples: &Samples) {
    let Samples { file, options, .. } = *samples;
    let folder = TestFolder::new();
    folder.write_sum_cases(TESTS, 2);
    let line = format!("{} --tests {} -m 256 -t 5 {options}", quote(file), quote(TESTS));

    folder.write_text(file, samples.sum);
    folder.run(&line).exits(0).has_verdicts("AC AC");
    if can_sandbox() {
        folder.run(&format!("{line} --sandbox")).exits(0).has_verdicts("AC AC");
    }

    folder.write_text(file, samples.broken);
    folder.run(&line).exits(1).has_verdicts("CE CE").says("oops");

    folder.write_text(file, samples.crash);
    let output = folder.run(&format!("{line} --debug")).has_verdicts("RE RE");
    // MinGW has no sanitizer to name the line.
    if cfg!(windows) && ["c", "cpp"].iter().any(|end| file.to_lowercase().ends_with(end)) {
        return;
    }
    let place = output.report["results"][0]["details"]["crash"].as_str().unwrap_or_default();
    assert!(place.starts_with(file) && place.contains("HERE"), "{}", output.stdout);
}

#[test]
fn c() {
    require!("gcc");
    check_language(&Samples {
        file: "a b.c",
        options: "",
        sum: r#"
            #include <math.h>
            #include <stdio.h>
            int main(void) {
                double a, b;
                scanf("%lf %lf", &a, &b);
                printf("%.0f\n", pow(a, 1.0 + a - a) + b);
            }"#,
        broken: "int main(void) { oops }",
        crash: "
            int main(int n, char **v) {
                int a[2] = {0};
                return a[n + 5]; // HERE
            }",
    });
}

#[test]
fn cpp() {
    require!("g++");
    check_language(&Samples {
        file: "A.Cpp",
        options: "",
        sum: "
            #include <iostream>
            #ifdef ONLINE_JUDGE
            int main() { long a, b; std::cin >> a >> b; std::cout << a + b; }
            #endif",
        broken: "int main() { oops; }",
        crash: "
            #include <vector>
            int main() {
                std::vector<int> v(1);
                return v[1]; // HERE
            }",
    });
}

#[test]
fn rust() {
    require!("rustc");
    check_language(&Samples {
        file: "1 a.rs",
        options: "",
        sum: r#"
            fn main() {
                let text = std::io::read_to_string(std::io::stdin()).unwrap();
                let numbers = text.split_whitespace().map(|n| n.parse::<u8>().unwrap());
                println!("{}", numbers.sum::<u8>());
            }"#,
        broken: "fn main() { oops }",
        crash: r#"
            fn main() {
                let n = std::env::args().count() as u8;
                print!("{}", n + 255); // HERE
            }"#,
    });
}

const PYTHON_SAMPLES: Samples = Samples {
    file: "a.py",
    options: "",
    sum: "print(sum(map(int, input().split())))",
    broken: "def oops(:",
    crash: "
        def f():
            return 1 // 0  # HERE
        f()",
};

#[test]
fn python() {
    require!(PYTHON);
    check_language(&PYTHON_SAMPLES);
}

#[test]
fn pypy() {
    require!("pypy3");
    let sum = format!("import __pypy__\n{}", PYTHON_SAMPLES.sum);
    check_language(&Samples { options: "--language pypy", sum: &sum, ..PYTHON_SAMPLES });
}

#[test]
fn java() {
    require!("javac");
    check_language(&Samples {
        file: "a.java",
        options: "",
        sum: "
            \u{feff}// public class Decoy {
            package contest;
            class Helper {}
            public class Main {
                public static void main(String[] args) {
                    var in = new java.util.Scanner(System.in);
                    System.out.println(in.nextInt() + in.nextInt());
                }
            }",
        broken: "class A { oops }",
        crash: "
            public class B {
                public static void main(String[] a) {
                    assert a.length > 0; // HERE
                }
            }",
    });
}

#[test]
fn kotlin() {
    require!("kotlinc", "java");
    check_language(&Samples {
        file: "a.kt",
        options: "",
        sum: r#"fun main() = println(readln().trim().split(" ").sumOf { it.toInt() })"#,
        broken: "fun main() = oops",
        crash: r#"
            fun main() {
                error("HERE")
            }"#,
    });
}

#[test]
fn go() {
    require!("go");
    check_language(&Samples {
        file: "a_test.go",
        options: "",
        sum: r#"
            package main
            import "fmt"
            func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }"#,
        broken: "package main\nfunc main() { oops }",
        crash: r#"
            package main
            func main() {
                panic("HERE")
            }"#,
    });
}

#[test]
fn javascript() {
    require!("node");
    // Solutions commonly open `/dev/stdin`, so that has to work where there is one.
    let stdin = if cfg!(windows) { "0" } else { "'/dev/stdin'" };
    let sum = format!(
        "
        const deep = n => n ? deep(n - 1) + 0 : 0;
        const [a, b] = require('fs').readFileSync({stdin}, 'utf8').split(' ').map(Number);
        console.log(a + b + deep(300000));"
    );
    check_language(&Samples {
        file: "a.js",
        options: "",
        sum: &sum,
        broken: "oops(]",
        crash: "let x = null;\nx.y; // HERE",
    });
}

/// The Bash language is the subject.
#[cfg(unix)]
#[test]
fn bash() {
    require!("bash");
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 2);
    folder.write("a.sh", "read -a numbers\necho $((numbers[0] + numbers[1]))\n");
    folder.run("a.sh").exits(0).has_verdicts("AC AC");

    folder.write("broken.sh", "if then\n");
    let output = folder.run("a.sh --tests tests --checker broken.sh");
    output.exits(2).has_verdicts("JE JE").says("does not compile");
}

#[test]
fn a_runtime_that_is_refused_memory_has_run_out_of_it() {
    require!("javac");
    let source = "
        public class Main {
            public static void main(String[] a) { System.out.println(new long[1 << 27].length); }
        }";
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 1);
    folder.write_text("Main.java", source);
    folder.run("Main.java -m 128").has_verdicts("MLE");
}

/// A folder whose `judge.toml` adds a language for `.snake` files, which Python runs, and names a
/// Go compiler that does not exist. It has a source in each of the two.
fn folder_with_changed_languages() -> TestFolder {
    let interpreter = literal(python::interpreter());
    let settings = format!(
        "
        [languages.snake]
        extensions = ['snake']
        run = [{interpreter}, '-IS', '{{source}}']
        [languages.go]
        compiler = 'no-such-go'"
    );
    let folder = TestFolder::with_sum();
    folder.write_text("judge.toml", &settings);
    folder.write("a.snake", python::SUM);
    folder.write("a.go", "");
    folder
}

#[test]
fn a_language_can_be_added_and_a_missing_compiler_is_named() {
    require!(PYTHON);
    let folder = folder_with_changed_languages();
    folder.run("a.snake").has_verdicts("AC AC AC");

    let output = folder.run("a.go").exits(2);
    output.says("Go needs no-such-go, which is not installed (");

    folder.write("a.hs", "");
    folder.run("a.hs").exits(2).says("no known language has .hs files");
}

#[test]
fn an_optional_solution_is_skipped_where_its_compiler_is_missing() {
    require!(PYTHON);
    let manifest = "
        [[solutions]]
        source = '../../a.snake'
        [[solutions]]
        name = 'go'
        source = '../../a.go'
        optional = true";
    let folder = folder_with_changed_languages();
    folder.write_text("problems/p/problem.toml", manifest);
    folder.write_sum_cases("testdata/p", 1);
    folder.run("all").exits(0).says("skipped: Go needs no-such-go");
}

#[test]
fn an_unknown_key_of_a_language_is_named() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("judge.toml", "[languages.c]\nflag = '-O3'\n");
    folder.run("sum").exits(2).says("judge.toml: [languages.c]: unknown field `flag`");
}

/// A folder whose `judge.toml` adds a language that is like `base`, for files that end in `.mine`.
fn folder_with_language_like(base: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("judge.toml", format!("[languages.mine]\nlike = '{base}'\nextensions = ['mine']"));
    folder
}

#[test]
fn like_inherits_the_bundler() {
    require!("gcc");
    let folder = folder_with_language_like("c");
    folder.write("a.mine", "#include \"status.h\"\nint main(void) { return STATUS; }\n");
    folder.write("status.h", "#define STATUS 0\n");
    folder.judge("bundle a.mine").exits(0).says("#define STATUS 0");
}

#[test]
fn like_inherits_the_dependency_finder() {
    require!(PYTHON);
    let folder = folder_with_language_like("python");
    folder.write_case("tests/1", "", "1");
    folder.write("a.mine", "print(1)");
    folder.run("a.mine").has_verdicts("AC");
    folder.run("a.mine --changed").exits(0).has_cases("");

    // Only Python's finder knows that such a program may use any module.
    folder.write("a.mine", "import sys\nsys.path.append('lib')\nprint(1)");
    folder.run("a.mine").has_verdicts("AC");
    folder.run("a.mine --changed").exits(0).has_cases("1");
}

#[test]
fn like_inherits_the_use_of_cargo_unless_it_is_turned_off() {
    require!("cargo");
    let folder = package("fn main() { print!(\"{}\", algo::N) }", "pub const N: u8 = 1;");
    folder.write_case("tests/1", "", "1");
    folder.write("judge.toml", "[languages.mine]\nlike = 'rust'");
    folder.run("src/main.rs --tests tests --language mine").has_verdicts("AC");

    folder.write("judge.toml", "[languages.mine]\nlike = 'rust'\ncargo = false");
    folder.run("src/main.rs --tests tests --language mine").has_verdicts("CE");
}

#[test]
fn a_stub_that_offers_to_install_java_is_no_java() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("Main.java", "class Main {}")]);
    let message = "The operation could not be completed. Unable to locate a Java Runtime.";
    for name in ["stubs/javac", "stubs/java"] {
        folder.write_program(name, &format!("import sys; sys.exit('{message}')"));
    }
    let mut command = folder.judge_command("run Main.java");
    let output = folder.output(command.env("PATH", folder.path("stubs")));
    output.exits(2).says("Java needs javac, which is not installed");
}

#[test]
fn a_compiler_that_lacks_the_newest_standard_gets_an_older_one_unless_it_was_asked_for() {
    require!(PYTHON, "g++");
    let folder = TestFolder::answering_one(&[]);
    let old_compiler = "
        import subprocess, sys
        for flag in {'-std=gnu++2b', '-std=gnu++2a'} & set(sys.argv):
            sys.exit(f'g++: error: unrecognized command line option {flag!r}')
        sys.exit(subprocess.call(['g++'] + sys.argv[1:]))";
    folder.write_program("old", old_compiler);
    folder.write(
        "judge.toml",
        format!("[languages.cpp]\ncompiler = {}", literal(folder.path("old"))),
    );
    folder.write(
        "a.cpp",
        "#include <cstdio>\nint main() { std::printf(\"%d\", __cplusplus <= 201703); }",
    );
    folder.run("a.cpp").exits(0);
    folder.run("a.cpp --flags=-std=gnu++2a").has_verdicts("CE").says("unrecognized");
}

/// The test hides GCC's header by listing the folders of its library anew, in a copy made of links.
#[cfg(target_os = "linux")]
#[test]
fn a_library_without_the_header_of_everything_gets_one() {
    require!("g++");
    let folder = TestFolder::answering_one(&[]);
    let listing =
        folder.output(folder.command("g++").args(["-xc++", "-E", "-v", "/dev/null"])).stderr;
    let mut flags = "-nostdinc++ -std=c++11 -O0".to_owned();
    let own_folders =
        listing.lines().map(str::trim).filter(|it| it.starts_with('/') && it.contains("/c++/"));
    for (number, original) in own_folders.enumerate() {
        let copy = folder.path(format!(".library-{number}"));
        folder.output(folder.command("cp").arg("-rs").arg(original).arg(&copy)).exits(0);
        _ = std::fs::remove_file(copy.join("bits/stdc++.h"));
        flags += &format!(" -isystem {}", quote(copy));
    }
    folder.write("judge.toml", format!("[languages.cpp]\nflags = {}", literal(flags)));
    let source = "#include <bits/stdc++.h>\nint main() { std::cout << std::unordered_set<int>{7, 7}.size(); }";
    folder.write("a.cpp", source);
    folder.run("a.cpp").exits(0);

    folder.write("bits/stdc++.h", "#error the user's own");
    folder.run("a.cpp").has_verdicts("CE").says("the user's own");
}

#[test]
fn a_linker_need_not_list_what_it_reads() {
    require!(PYTHON, "gcc");
    let folder = TestFolder::answering_one(&[(
        "a.c",
        "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
    )]);
    let compiler = "
        import subprocess, sys
        if '-Wl,-t' in sys.argv:
            sys.exit('lld: error: unknown argument: -t')
        sys.exit(subprocess.call(['gcc'] + sys.argv[1:]))";
    folder.write_program("llvm", compiler);
    folder
        .write("judge.toml", format!("[languages.c]\ncompiler = {}", literal(folder.path("llvm"))));
    folder.run("a.c").exits(0);
}
