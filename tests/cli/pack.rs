//! `judge pack`: what it writes is judged as the original was, and Kattis's own tool accepts it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::{env, iter};

use zip::ZipArchive;

use crate::support::{Output, PYTHON, TestFolder, python, require};

const VERIFYPROBLEM: &str = "verifyproblem";

const ADD: &str = "read a b; echo $((a + b))";
const ADD_IN_C: &str = r#"
    #include <stdio.h>
    #include "lib/add.h"
    int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }
"#;
/// A validator of testlib's protocol, whose argument is the bound on both numbers.
const VALIDATOR: &str = r#"
    #include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **args) {
        int a, b, most = count > 1 ? atoi(args[1]) : 1000;
        return scanf("%d %d", &a, &b) != 2 || a > most || b > most;
    }
"#;

/// A C program that prints `expression` of the numbers `a` and `b`.
fn printing(expression: &str) -> String {
    let reading = r#"int a, b; scanf("%d %d", &a, &b);"#;
    format!("#include <stdio.h>\nint main(void) {{ {reading} printf(\"%d\\n\", {expression}); }}\n")
}

/// `PATH` with the real Python first. Adapters start it often, and a version manager's is slow.
fn search_path() -> OsString {
    let own = Path::new(python::interpreter()).parent().unwrap().to_owned();
    let usual = env::var_os("PATH").unwrap();
    env::join_paths(iter::once(own).chain(env::split_paths(&usual))).unwrap()
}

/// Runs `judge run LINE`, and keeps its report.
fn run(folder: &TestFolder, line: &str) -> Output {
    let mut command = folder.judge_command(&format!("run {line} --json report.json"));
    let mut output = folder.output(command.env("PATH", search_path()));
    output.report = folder.read_json("report.json");
    output
}

/// Each solution's score, in the order of the names of their files.
fn scores(output: &Output) -> Vec<f64> {
    let mut solutions = output.report["solutions"].as_array().unwrap().clone();
    solutions
        .sort_by_key(|it| it["solution"].as_str().unwrap().rsplit('/').next().map(String::from));
    solutions.iter().map(|solution| solution["score"].as_f64().unwrap()).collect()
}

/// Unpacks `NAME.zip` as the folder `NAME`.
fn unpack(folder: &TestFolder, name: &str) {
    let mut archive =
        ZipArchive::new(File::open(folder.path(format!("{name}.zip"))).unwrap()).unwrap();
    archive.extract(folder.path(name)).unwrap();
}

/// Asserts that verifyproblem finds no error in the package that `line` starts with.
fn verify(folder: &TestFolder, line: &str) -> Output {
    let mut command = folder.command(which::which(VERIFYPROBLEM).unwrap());
    command.args(line.split(' ')).env("PATH", search_path());
    folder.output(&mut command).exits(0).says(" 0 errors")
}

fn plain_problem() -> TestFolder {
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        r#"
        title = 'A & B: 100% "sum"'
        checker = "tokens"
        validator = "validator.c"
        generator = "generator.sh"
        solutions = [{ source = "add.c" }, { source = "wrong one.c", expect = ["WA", "TLE"] }]
        generate = [{ name = "made", size = 7 }]
        "#,
    );
    folder.write_text("p/add.c", ADD_IN_C);
    folder.write("p/lib/add.h", "static int add(int a, int b) { return a + b; }\n");
    folder.write("p/wrong one.c", printing("a * b"));
    folder.write_text("p/validator.c", VALIDATOR);
    folder.write("p/generator.sh", "echo $1 $2\n");
    let statement = "# Sum\n\nAdd $a_1 \\lt 9$ & b_2 ≤ 50%.\n\n| a | b |\n|---|---|\n| `#` | 2 |\n";
    folder.write("p/statement.md", statement);
    folder.write_case("p/sample-1", "2 2\n", "4\n");
    folder.write_case("p/case 9", "0 0\n", "0\n");
    folder.write_case("p/case 10", "1 2\n", "3\n");
    folder
}

#[test]
fn a_plain_problem_keeps_its_cases_and_verdicts_in_every_format() {
    require!(PYTHON, "gcc");
    let folder = plain_problem();
    let files = folder.files_below("p");
    for format in ["2025-09", "2023-07-draft", "legacy"] {
        folder
            .judge(&format!("pack p -o sum.zip --format {format}"))
            .exits(0)
            .omits("warning: left");
        let cases = "sample/sample-1 secret/1-case_9 secret/2-case_10 secret/3-made";
        run(&folder, "sum.zip")
            .exits(0)
            .says("A & B: 100% \"sum\"")
            .has_cases(&format!("{cases} {cases}"))
            .has_verdicts("AC AC AC AC AC AC WA WA");
    }
    assert_eq!(folder.files_below("p"), files);

    let first = fs::read(folder.path("sum.zip")).unwrap();
    folder.write_case("p/case 9", "0 0\n", "0\n");
    folder.judge("pack p -o sum.zip --format legacy").exits(0);
    assert!(fs::read(folder.path("sum.zip")).unwrap() == first, "the same problem, other bytes");

    require!(VERIFYPROBLEM, "lualatex", "tidy");
    unpack(&folder, "sum");
    assert_eq!(folder.read("sum/.timelimit"), "2\n");
    assert!(folder.read("sum/problem.yaml").contains("validator_flags: \"case_sensitive\""));
    verify(&folder, "sum").says("wrong_answer/wrong_one.c (C) OK: WA");
}

/// Three subtasks that share cases, with a checker that gives half for a sum that is one too high.
fn scored_problem() -> TestFolder {
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        r#"
        checker = "checker.c"
        validator = "validator.c"
        groups = [
            { name = "small", points = 20, validator_args = ["5"] },
            { name = "both", points = 30, cases = ["small", "large/1"] },
            { name = "large", points = 50, scoring = "sum", requires = ["small"] },
        ]
        solutions = [
            { source = "a.c" },
            { source = "b.c", score = 72.5 },
            { source = "c.c", expect = "WA" },
            { source = "d.c", expect = "WA" },
        ]
        "#,
    );
    folder.write_text(
        "p/checker.c",
        r#"
        #include <stdio.h>
        int main(int count, char **args) {
            long long found = 0, right = 0;
            if (fscanf(fopen(args[2], "r"), "%lld", &found) != 1) return 2;
            fscanf(fopen(args[3], "r"), "%lld", &right);
            if (found == right + 1) fputs("points 0.5\n", stderr);
            return found == right + 1 ? 7 : found != right;
        }
        "#,
    );
    folder.write_text("p/validator.c", VALIDATOR);
    folder.write("p/a.c", printing("a + b"));
    folder.write("p/b.c", printing("a + b + (a == 10)"));
    folder.write("p/c.c", printing("a + b + (a == 1)"));
    folder.write("p/d.c", printing("-1"));
    folder.write_case("p/small/1", "1 2\n", "3\n");
    folder.write_case("p/large/1", "10 20\n", "30\n");
    folder.write_case("p/large/2", "30 40\n", "70\n");
    folder
}

#[test]
fn a_scored_problem_keeps_its_scores_and_its_validator_arguments() {
    require!(PYTHON, "gcc");
    let folder = scored_problem();
    // b gets 20 + 15 + 37.5. c gets 10 + 15, and nothing for the subtask that requires `small`.
    let expected = [100.0, 72.5, 25.0, 0.0];
    assert_eq!(scores(&run(&folder, "p").exits(0)), expected);
    folder.judge("pack p -o new.zip").exits(0).says("DOMjudge does not read");
    assert_eq!(scores(&run(&folder, "new.zip").exits(0)), expected);
    folder.judge("pack p -o old.zip --format legacy").exits(0);
    assert_eq!(scores(&run(&folder, "old.zip").exits(0)), expected);

    require!(VERIFYPROBLEM);
    unpack(&folder, "old");
    verify(&folder, "old --parts config data submissions")
        .says("partially_accepted/b.c (C) OK: AC (72")
        .says("partially_accepted/c.c (C) OK: AC (25")
        .says("wrong_answer/d.c (C) OK: WA");
    folder.write("old/data/secret/1-small/1.in", "6 2\n");
    let mut command = folder.command(which::which(VERIFYPROBLEM).unwrap());
    command.args(["old", "--parts", "data", "-d", "1-small"]).env("PATH", search_path());
    folder.output(&mut command).exits(1).says("did not accept input");
}

#[test]
fn shared_points_need_no_validator_and_survive_a_second_conversion() {
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        r#"
        checker = "tokens"
        groups = [
            { name = "one", points = 40 },
            { name = "two", points = 60, scoring = "sum", requires = ["one"] },
        ]
        solutions = [
            { source = "a.sh" },
            { source = "b.sh", score = 80 },
            { source = "c.sh", score = 0 },
        ]
        "#,
    );
    folder.write("p/a.sh", ADD);
    folder.write("p/b.sh", "read a b; echo $((a == 3 ? 0 : a + b))");
    folder.write("p/c.sh", "read a b; echo $((a == 5 ? 0 : a + b))");
    folder.write_case("p/one/1", "5 5\n", "10\n");
    folder.write_sum_cases("p/two", 3);
    folder.judge("pack p -o old.zip --format legacy").exits(0);
    folder.judge("pack old.zip -o new.zip").exits(0);
    for package in ["old.zip", "new.zip"] {
        assert_eq!(scores(&folder.run(package).exits(0)), [100.0, 80.0, 0.0], "{package}");
    }
    unpack(&folder, "old");
    assert!(!folder.exists("old/output_validators"));
}

#[test]
fn a_kattis_package_keeps_its_credits_and_an_average_of_groups() {
    let folder = TestFolder::new();
    let manifest = "type: scoring\nauthor: 'Ada: L'\nlicense: cc0\nkeywords: easy\n";
    folder.write("p/problem.yaml", manifest);
    folder.write("p/problem_statement/problem.sv.tex", "\\problemname{Summa}\n\\input{more}\n");
    folder.write("p/problem_statement/more.tex", "Addera.\n");
    folder.write("p/attachments/tool.py", "print(1)\n");
    folder.write("p/input_validators/numbers.ctd", "INT(0, 9) SPACE INT(0, 99) NEWLINE\n");
    folder.write("p/data/secret/testdata.yaml", "on_reject: continue\ngrader_flags: avg\n");
    for (group, points, input, answer) in [("a", 20, "1 1", "2"), ("b", 60, "2 2", "4")] {
        let settings = format!("accept_score: {points}\ngrader_flags: min\n");
        folder.write(format!("p/data/secret/{group}/testdata.yaml"), settings);
        folder.write_case(&format!("p/data/secret/{group}/1"), input, answer);
    }
    folder.write("p/submissions/accepted/add.sh", ADD);
    folder.write("p/submissions/wrong_answer/four.sh", "echo 4");
    folder.judge("pack p -o new.zip -t 1").exits(0).says("left out the key keywords");
    assert_eq!(scores(&folder.run("new.zip").exits(0).says("Summa")), [40.0, 30.0]);
    unpack(&folder, "new");
    let manifest = folder.read("new/problem.yaml");
    assert!(manifest.contains("authors: [\"Ada: L\"]") && manifest.contains("cc0"), "{manifest}");
    for file in ["statement/more.tex", "attachments/tool.py", "input_validators/numbers.ctd"] {
        assert!(folder.exists(format!("new/{file}")), "{file}");
    }
}

#[test]
fn an_interactor_and_the_checker_after_it_become_one_validator() {
    require!(PYTHON, "gcc");
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        r#"
        interactor = "interactor.c"
        checker = "ncmp"
        solutions = [
            { source = "add.c" },
            { source = "crash.c", expect = "RE" },
            { source = "negative.c", expect = "WA" },
            { source = "product.c", expect = "WA" },
        ]
        "#,
    );
    folder.write_text(
        "p/interactor.c",
        r#"
        #include <stdio.h>
        int main(int count, char **args) {
            int a, b, reply;
            fscanf(fopen(args[1], "r"), "%d %d", &a, &b);
            printf("%d %d\n", a, b);
            fflush(stdout);
            if (scanf("%d", &reply) != 1 || reply < 0) return fputs("no sum\n", stderr), 1;
            fprintf(fopen(args[2], "w"), "%d\n", reply);
        }
        "#,
    );
    folder.write("p/add.c", printing("a + b"));
    folder.write("p/crash.c", "int main(void) { return 3; }\n");
    folder.write("p/negative.c", printing("-1"));
    folder.write("p/product.c", printing("a * b"));
    folder.write("p/statement.md", "Reply with $a + b$.\n");
    folder.write_case("p/1", "3 4\n", "7\n");
    run(&folder, "p").exits(0).has_verdicts("AC RE WA WA");
    for format in ["2025-09", "2023-07-draft"] {
        folder.judge(&format!("pack p -o talk.zip --format {format}")).exits(0);
        let output = run(&folder, "talk.zip").exits(0).has_verdicts("AC RE WA WA");
        assert!(output.column("message").contains("no sum"), "{format}");
    }

    require!(VERIFYPROBLEM, "lualatex", "pandoc");
    unpack(&folder, "talk");
    verify(&folder, "talk --parts config statement data submissions")
        .says("run_time_error/crash.c (C) OK: RTE");
}

#[test]
fn each_comparison_gives_the_same_verdicts_after_packing() {
    require!(PYTHON);
    // Each row has a comparison, an answer, an output that it accepts, and some that it rejects.
    let table: [(&str, &str, &[&str]); 12] = [
        ("lines", "a b\nc\n", &["a b \r\nc\n\n", "a  b\nc\n", "a b c\n"]),
        ("white-diff", "a b\nc\n", &[" a \tb\nc", "a b\n\nc\n"]),
        ("exact", "a\n", &["a\n", "a", "A\n"]),
        ("tokens", "a b\n", &["a\nb", "a B\n"]),
        ("float:1e-3", "100 0\n", &["100.09 1e-4", "100.2 0"]),
        ("float:1e-3:exact-integers", "1000 0.5\n", &["1000 0.5004", "1000.1 0.5"]),
        ("wcmp", "a b\n", &["\u{feff}a\nb", "a\x0bb"]),
        ("lcmp", "a b\nc\n", &["a  b\nc\n\n", "a b c\n"]),
        ("fcmp", "a b\n", &["a b\r\n\n", "a b \n"]),
        ("uncmp", "1 2\n", &["2 1", "02 1"]),
        ("rcmp4", "100\n", &["100.009", "100.02", "nan"]),
        ("nyesno", "YES NO\n", &["yes No", "yes"]),
    ];
    for (comparison, answer, outputs) in table {
        let folder = TestFolder::new();
        let settings = format!("checker = '{comparison}'\nsolutions = [{{ source = 'cat.sh' }}]");
        folder.write("p/problem.toml", settings);
        folder.write("p/cat.sh", "cat\n");
        for (number, output) in outputs.iter().enumerate() {
            folder.write_case(&format!("p/{number}"), output, answer);
        }
        folder.judge("pack p -o p.zip").exits(0);
        let expected = format!("AC{}", " WA".repeat(outputs.len() - 1));
        assert_eq!(run(&folder, "p.zip").column("verdict"), expected, "{comparison}");
    }
}

#[test]
fn graders_and_a_cms_checker_with_a_module_come_along() {
    require!(PYTHON, "gcc");
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        r#"
        checker = "checker.py"
        protocol = "cms"
        graders = ["grader.c", "sum.h", "grader.py"]
        solution_module = "sum"
        solutions = [{ source = "add.c" }, { source = "main.py", expect = "WA" }]
        "#,
    );
    folder.write("p/checker.py", "import sys, reading\nprint(int(reading.same(*sys.argv[2:])))\n");
    folder.write("p/reading.py", "def same(a, b): return open(a).read() == open(b).read()\n");
    folder.write("p/sum.h", "int add(int, int);\n");
    folder.write("p/grader.c", format!("#include \"sum.h\"\n{}", printing("add(a, b)")));
    folder.write("p/grader.py", "import sum\nprint(sum.add(*map(int, input().split())))\n");
    folder.write("p/add.c", "#include \"sum.h\"\nint add(int a, int b) { return a + b; }\n");
    folder.write("p/main.py", "def add(a, b): return a * b\n");
    folder.write_case("p/1", "2 2\n", "4\n");
    folder.write_case("p/2", "3 4\n", "7\n");
    folder.judge("pack p -o p.zip").exits(0).says("DOMjudge does not read include/");
    run(&folder, "p.zip").exits(0).has_verdicts("AC AC AC WA");
}

#[test]
fn a_folder_of_cases_is_told_what_was_made_up() {
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 2);
    folder.write("add.sh", ADD);
    folder
        .judge("pack tests -o My-Sum.zip")
        .exits(0)
        .says("needs an input validator")
        .says("needs a statement")
        .says("no samples")
        .says("no accepted submission")
        .says("call it mysum.zip");
    folder.judge("pack tests -o sum.zip --solution add.sh -t 1.5s").exits(0).omits("no accepted");
    folder.run("sum.zip").exits(0).has_verdicts("AC AC").says("1.5 s");
}

#[test]
fn what_the_format_cannot_express_is_named() {
    let table = [
        ("manager = 'a.sh'", "", "a communication task"),
        ("two_steps = true", "", "run twice"),
        ("output_only = true", "", "an output-only task"),
        ("input_file = 'in.txt'", "", "input or output through files"),
        ("scorer = 'a.sh'", "", "ranked by an objective"),
        ("passes = 2\nchecker = 'a.sh'\nprotocol = 'kattis'", "--format legacy", "several passes"),
        ("groups = [{ name = 'g', points = 1.5, cases = '1' }]", "", "g is worth 1.5 points"),
    ];
    for (settings, options, message) in table {
        let folder = TestFolder::new();
        folder.write("p/problem.toml", settings);
        folder.write("p/a.sh", ADD);
        folder.write_sum_cases("p", 1);
        folder.judge(&format!("pack p -o p.zip {options}")).exits(2).says(message);
        assert!(!folder.exists("p.zip"));
    }
}

#[test]
fn a_solution_that_cannot_be_a_submission_is_named() {
    let folder = TestFolder::new();
    folder.write("p/problem.toml", "solutions = [{ source = 'a.sh', args = ['fast'] }]");
    folder.write("p/a.sh", ADD);
    folder.write_sum_cases("p", 1);
    folder.judge("pack p -o p.zip").exits(0).says("left out a: a submission cannot have arguments");
    folder.write("p/2.in", "1 1\n");
    folder.judge("pack p -o p.zip").exits(2).says("there is no answer for 2");
}

#[test]
fn only_a_zip_that_is_no_part_of_the_problem_is_replaced() {
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 1);
    folder.write("notes.zip", "my notes");
    folder.judge("pack tests -o notes.zip").exits(2).says("notes.zip exists and is not a zip");
    assert_eq!(folder.read("notes.zip"), "my notes");
    folder.judge("pack tests -o tests/1.in").exits(2).says("a name that ends in .zip");
    folder.judge("pack tests -o sum.zip").exits(0);
    folder.judge("pack sum.zip -o sum.zip").exits(2).says("one of the problem's own files");
    folder.write("more/readme.txt", "mine");
    folder.zip("more", "tests/more.zip");
    folder.judge("pack tests -o tests/more.zip").exits(2).says("one of the problem's own files");
}

#[test]
fn a_scripts_data_and_partial_scores_come_along_and_a_misfit_is_named() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        r#"
        checker = "checker.py"
        groups = [{ name = "all", points = 100 }]
        solutions = [{ source = "a.sh" }, { source = "b.sh", score = 50 }, { source = "c.sh", score = 100 }]"#,
    );
    folder.write_text(
        "p/checker.py",
        "
        import pathlib, sys
        share = pathlib.Path(__file__).with_name('share.txt').read_text()
        if open(sys.argv[2]).read() != open(sys.argv[3]).read():
            print('\\npoints', share, file=sys.stderr)
            sys.exit(7)",
    );
    folder.write("p/share.txt", "0.5");
    folder.write("p/a.sh", ADD);
    folder.write("p/b.sh", "echo 0");
    folder.write("p/c.sh", "echo 3");
    folder.write_case("p/all/1", "1 2", "3\n");
    folder.write_case("p/sample/1", "2 2\n", "4\n");
    let preamble = "\\documentclass{article}\n\\newcommand{\\N}{\n10}\n";
    folder.write("p/statement.tex", format!("{preamble}\\begin{{document}}\\N\\end{{document}}"));
    let output = folder.judge("pack p -o sum.zip --format legacy").exits(0);
    output.says("it gets all the points but fails a case").says("CRLF or no final newline: all/1");
    assert_eq!(scores(&run(&folder, "sum.zip").exits(0)), [100.0, 50.0]);
    unpack(&folder, "sum");
    assert!(
        folder.read("sum/problem_statement/problem.en.tex").contains("\\newcommand{\\N}{\n10}")
    );
}
