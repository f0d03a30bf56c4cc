//! `judge grade`

use insta::assert_snapshot;

use crate::support::{Output, PYTHON, SUM, SUM_OF_SMALL, TestFolder, can_sandbox, kattis, require};

const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";

/// A workspace with the problems `sum`, of three cases, and `product`, of two subtasks.
fn course() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("problems/sum/problem.toml", "time_limit = '300ms'");
    folder.write_sum_cases("testdata/sum", 3);
    folder.write_text(
        "problems/product/problem.toml",
        "
        groups = [{ name = 'small', points = 30 }, { name = 'large', points = 70 }]",
    );
    folder.write_case("testdata/product/small/1", "2 2\n", "4\n");
    folder.write_case("testdata/product/large/1", "20 30\n", "600\n");
    folder
}

/// Grades without the sandbox, and gives the rows of the spreadsheet after its heading.
fn grade(folder: &TestFolder, line: &str) -> (Output, Vec<String>) {
    let output = folder.judge(&format!("grade {line} --no-sandbox --csv grades.csv"));
    (output, folder.read("grades.csv").lines().skip(1).map(str::to_owned).collect())
}

#[test]
fn each_mishap_affects_one_cell_and_is_explained() {
    require!(PYTHON);
    let folder = course();
    folder.write("judge.toml", "[languages.go]\ncompiler = 'no-such-go'");
    folder.write("class/notes.txt", "");
    folder.write("class/ann/sum.py", SUM);
    folder.write("class/ann/Product/main.py", PRODUCT);
    folder.write("class/ann/report.pdf", "");
    folder.write("class/bob/bob_SUM_final.py", SUM_OF_SMALL);
    folder.write("class/bob/product.py", SUM);
    folder.write("class/bob/scratch.py", "print(");
    folder.write("class/cy/sum.py", "import time\nwhile time.process_time() < 9: pass");
    folder.write("class/cy/product.py", "print(");
    folder.write("class/di/sum.py", SUM);
    folder.write("class/di/old/sum.py", SUM_OF_SMALL);
    folder.write("class/di/product.py", PRODUCT);
    folder.write("class/ed/sum.go", "package main\nfunc main() {}");
    folder.write("class/flo/product.hs", "main = pure ()");
    folder.write("class/flo/sum.py", SUM);
    folder.write("class/flo/sum_old.py", "print(0)");
    folder.write("class/gus.zip", "no zip");

    let (output, _) = grade(&folder, "class --html grades.html");
    assert_snapshot!(output.screen());
    let expected = "\u{feff}student,product,sum,total\r\nann,100,100,200\r\nbob,30,66.67,96.67\r\n\
                    cy,0,0,0\r\ndi,100,,100\r\ned,,,0\r\nflo,,100,100\r\ngus,,,0\r\n";
    assert_eq!(folder.read("grades.csv"), expected);
    assert!(folder.read("grades.html").contains("WA large/1: "));
}

#[test]
fn zips_and_the_downloads_of_moodle_and_canvas_are_sorted_by_student() {
    require!(PYTHON);
    let folder = course();
    folder.write("sum/main.py", SUM);
    folder.write("product.py", PRODUCT);
    folder.write("zips/.keep", "");
    folder.zip("sum", "zips/ann.zip");
    assert_eq!(grade(&folder, "zips").1, ["ann,,100,100"]);

    folder.write("moodle/Zoë Ng_17_assignsubmission_file_sum.py", SUM);
    folder.write("moodle/Zoë Ng_17_assignsubmission_file_product.py", PRODUCT);
    folder.write("moodle/Li Wei_4_assignsubmission_file_/sum.py", SUM);
    folder.write("moodle/Li Wei_5_assignsubmission_file/sum.py", SUM_OF_SMALL);
    let expected = ["Li Wei (4),,100,100", "Li Wei (5),,66.67,66.67", "Zoë Ng,100,100,200"];
    assert_eq!(grade(&folder, "moodle").1, expected);
    folder.zip("moodle", "moodle.zip");
    assert_eq!(grade(&folder, "moodle.zip").1, expected);

    folder.write("canvas/ngzoe_LATE_34_901_sum-1.py", "import adding");
    folder.write("canvas/ngzoe_LATE_34_902_adding-2.py", SUM);
    folder.zip("sum", "canvas/liwei_35_903_work.zip");
    let (output, rows) = grade(&folder, "canvas");
    output.exits(0).omits("warning");
    assert_eq!(rows, ["liwei,,100,100", "ngzoe,,100,100"]);

    folder.write("term/sum/Ann_1_assignsubmission_file_main.py", SUM);
    folder.write("term/product/Ann_8_assignsubmission_file_main.py", PRODUCT);
    assert_eq!(grade(&folder, "term").1, ["Ann,100,100,200"]);
}

#[test]
fn with_one_problem_any_name_will_do() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 4);
    folder.write("ann/homework.py", SUM);
    folder.write("=1+1/x.py", SUM_OF_SMALL);
    folder.write("007/x.py", SUM);
    folder.judge("grade .").exits(2).says("name the cases with --tests");
    for _ in 0..2 {
        let (output, rows) = grade(&folder, ". --tests tests --feedback pages");
        output.exits(0).omits("warning");
        assert_eq!(rows, ["'007,100,100", "'=1+1,50,50", "ann,100,100"]);
    }
    assert_eq!(grade(&folder, "ann --tests tests").1, ["homework,100,100"]);
    folder.judge("grade . --tests tests --csv ann/homework.py").exits(2).says("not be overwritten");
    folder.judge("grade tests --tests tests").exits(2).says("found no students");
}

#[test]
fn a_second_run_judges_only_what_has_changed() {
    require!(PYTHON);
    let folder = course();
    let log = folder.path("log");
    for student in ["ann", "bob"] {
        let logging = format!("open({log:?}, 'a').write('{student} ')\n");
        folder.write(format!("class/{student}/sum.py"), format!("{logging}import adding"));
        folder.write(format!("class/{student}/adding.py"), SUM_OF_SMALL);
    }
    let runs = |options: &str| {
        folder.write("log", "");
        let (output, rows) = grade(&folder, &format!("class -j 1 {options}"));
        output.exits(0);
        (folder.read("log"), rows.join(" "))
    };
    let first_rows = "ann,,66.67,66.67 bob,,66.67,66.67".to_owned();
    assert_eq!(runs(""), ("ann ann ann bob bob bob ".into(), first_rows.clone()));
    assert_eq!(runs(""), (String::new(), first_rows));

    folder.write("class/bob/adding.py", SUM);
    folder.write("class/ann/product.py", PRODUCT);
    assert_eq!(runs(""), ("bob bob bob ".into(), "ann,100,66.67,166.67 bob,,100,100".into()));
    folder.write_case("testdata/sum/4", "1 1\n", "2\n");
    assert_eq!(runs(""), ("ann bob ".into(), "ann,100,75,175 bob,,100,100".into()));
    assert_eq!(runs("--rejudge").0.len(), "ann ".len() * 8);
    assert_eq!(runs("--checker tokens").0.len(), "ann ".len() * 8);
}

#[test]
fn feedback_shows_samples_and_nothing_of_a_secret_case() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_case("tests/sample/1", "1111\n", "2222\n");
    folder.write_case("tests/secret/overflow", "7373\n", "9494\n");
    let leaking = "import sys\nx = input()\nprint('<b>', x)\nprint(x, file=sys.stderr)";
    folder.write("class/ann/a.py", leaking);
    folder.write("class/bob/a.py", "print(");
    folder.write("pages/bob.html", "my notes");
    let (output, _) = grade(&folder, "class --tests tests --feedback pages");
    output.exits(2).says("other files are in its place: pages/bob.html");
    assert_eq!(folder.read("pages/bob.html"), "my notes");

    let page = folder.read("pages/ann.html");
    for shown in ["1111", "2222", "&lt;b&gt;", "1 secret case: 1 WA"] {
        assert!(page.contains(shown), "{shown}");
    }
    for hidden in ["7373", "9494", "secret/overflow", "bob"] {
        assert!(!page.contains(hidden), "{hidden}");
    }
}

#[test]
fn a_program_is_built_from_the_files_that_it_uses_and_reaches_no_others() {
    require!("gcc", "javac");
    if !can_sandbox() {
        return;
    }
    let folder = course();
    let main = "#include <stdio.h>\n#include \"../lib/add.h\"\n\
                int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    folder.write("class/ann/src/sum.c", main);
    folder.write("class/ann/lib/add.h", "int add(int, int);");
    folder.write(
        "class/ann/lib/add.c",
        "#include \"add.h\"\nint add(int a, int b) { return a + b; }",
    );
    folder.write("class/ann/src/product.c", "#include \"../lib/add.h\"\nunfinished");
    let honest = folder.path("class/ann/src/sum.c");
    folder.write(
        "class/bob/sum.c",
        format!("#include {honest:?}\nint add(int a, int b) {{ return a + b; }}"),
    );
    let answer = folder.path("testdata/product/small/1.ans");
    let reading =
        format!("#include <stdio.h>\nint main() {{ putchar(getc(fopen({answer:?}, \"r\"))); }}");
    folder.write("class/bob/product.c", reading);
    folder.write_text(
        "class/cy/sum-1.java",
        "
        public class Main { public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println(Adder.add(in.nextInt(), in.nextInt()));
        } }",
    );
    folder.write(
        "class/cy/Adder.java",
        "class Adder { static int add(int a, int b) { return a + b; } }",
    );
    let output = folder.judge("grade class --csv - -t 2s").exits(0);
    let rows: Vec<&str> = output.stdout.lines().skip(1).collect();
    assert_eq!(rows, ["ann,0,100,100", "bob,0,0,0", "cy,,100,100"]);
}

#[test]
fn a_problem_that_cannot_be_judged_whole_gives_no_grades() {
    require!(PYTHON);
    let folder = course();
    folder.write("testdata/sum/4.in", "1 1\n");
    folder.write("class/ann/sum.py", SUM);
    folder.write("class/ann/product.py", PRODUCT);
    let (output, rows) = grade(&folder, "class");
    output.exits(2).says("sum: some cases have no answer: 4");
    assert_eq!(rows, ["ann,100,,100"]);
}

#[test]
fn helpers_tests_and_tools_are_not_taken_for_the_program() {
    require!(PYTHON);
    let folder = course();
    let module = "def add(a, b): return a + b\nif __name__ == '__main__': print(add(1, 1))";
    folder.write("class/ann/sum/sum.py", module);
    folder.write(
        "class/ann/sum/main.py",
        "from sum import add\nprint(add(*map(int, input().split())))",
    );
    folder.write("class/ann/sum/env/pyvenv.cfg", "");
    folder.write("class/ann/sum/env/bin/sum.py", "print(0)");
    folder.write("class/bob/calc.py", module);
    folder.write("class/bob/test_sum.py", "import calc\nprint(calc.add(1, 1))");
    folder.write("class/bob/product.py", PRODUCT);
    folder.write("class/bob/report.rar", "");
    folder.write("class/cy/01_01_sum.py", SUM);
    folder.write("class/cy/02_01_product.py", PRODUCT);
    folder.write("class/di/sum.py", SUM_OF_SMALL);
    folder.write("class/di/sum-1.py", SUM);
    folder.write("class/product/ed_7_8_main.py", PRODUCT);
    folder.write("class/product/Thumbs.db", "");
    let (output, rows) = grade(&folder, "class");
    output.says("test_sum.py is taken for a test").says("could be the solution: sum-1.py, sum.py");
    assert_eq!(rows, ["ann,,100,100", "bob,100,,100", "cy,100,100,200", "di,,,0", "ed,100,,100"]);

    folder.write("class/ann/index.html", "my report");
    folder.judge("grade class --html class/ann/index.html").exits(2).says("not be overwritten");
}

#[test]
fn a_c_project_is_built_as_on_the_students_own_computer() {
    require!("gcc");
    let folder = course();
    let main = "#include <stdio.h>\n\
                int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    let add = "int add(int a, int b) { return a + b; }";
    folder.write("class/ann/sum/src/main.c", format!("#include \"add.h\"\n{main}"));
    folder.write("class/ann/sum/src/impl.c", format!("#include \"add.h\"\n{add}"));
    folder.write("class/ann/sum/include/Add.h", "int add(int, int);");
    folder.write("class/bob/sum.c", format!("int add(int, int);\n{main}"));
    folder.write("class/bob/helpers.c", add);
    folder.write("class/bob/scratch.c", "unfinished");
    assert_eq!(grade(&folder, "class").1, ["ann,,100,100", "bob,,100,100"]);
}

#[test]
fn results_do_not_outlive_a_derived_time_limit() {
    require!(PYTHON);
    let folder =
        kattis::package("problem_format_version: 2025-09\nlimits: { time_resolution: 0.2 }");
    let spinning =
        |seconds| format!("import time\n{SUM}while time.process_time() < {seconds}: pass");
    folder.write("p/submissions/accepted/sum.py", spinning("0.4 * (a == 9)"));
    folder.write("class/ann/a.py", spinning("0.7"));
    assert_eq!(grade(&folder, "class --tests p").1, ["ann,0,0"]);
    folder.write_case("p/data/secret/heavy", "9 1\n", "10\n");
    assert_eq!(grade(&folder, "class --tests p").1, ["ann,100,100"]);
}
