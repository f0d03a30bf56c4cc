//! Tasks of TPS, and the archives that it exports for CMS.

use serde_json::json;

use crate::support::{PYTHON, TestFolder, require};

const DATA: &str = "
    @subtask samples
    manual one.in

    @testset tiny
    gen 2

    @subtask small
    @include tiny
    gen 3

    @subtask full
    @include small
    gen 50
";
const SUBTASKS: &str = r#"{
    "subtask_sensitive_validators": ["validator.py {subtask}"],
    "subtasks": {
        "samples": {"index": 0, "score": 0, "validators": []},
        "small": {"index": 1, "score": 30, "validators": []},
        "full": {"index": 2, "score": 70, "validators": []}
    }
}"#;
/// Only the grader reads the header, which stands for the secret that real ones check.
const GRADER: &str = "import double\nassert input() == 'secret'\nprint(double.solve(int(input())))";
/// It gives half of the score for an output that is 1 too large.
const CHECKER: &str = "
    import sys
    answer, output = (int(open(path).read()) for path in sys.argv[2:4])
    print({0: 1, 1: 0.5}.get(output - answer, 0))
";

/// The task `t`, in which a function doubles a number. Its cases are 1, 2, 3 and 50.
fn task() -> TestFolder {
    let folder = TestFolder::new().with_private_cache();
    let settings = r#"{"name": "double", "type": "Batch", "time_limit": 5, "memory_limit": 64}"#;
    folder.write("t/problem.json", settings);
    folder.write("t/subtasks.json", SUBTASKS);
    folder.write_text("t/gen/data", DATA);
    folder.write("t/gen/gen.sh", "echo $1");
    folder.write("t/gen/input.header", "secret\n");
    folder.write("t/gen/manual/one.in", "\u{feff}1\r\n");
    folder.write("t/grader/py/grader.py", GRADER);
    folder.write_text("t/checker/checker.py", CHECKER);
    let validator = "import sys\ninput()\nassert int(input()) < 9 or sys.argv[1] == 'full'";
    folder.write("t/validator/validator.py", validator);
    folder.write("t/solution/model.py", "def solve(n): return 2 * n");
    folder.write("t/solutions.json", r#"{"model.py": {"verdict": "model_solution"}}"#);
    folder
}

/// Lists `other.py`, which returns `result`, beside the model solution.
fn declare(folder: &TestFolder, result: &str, entry: serde_json::Value) {
    folder.write("t/solution/other.py", format!("def solve(n): return {result}"));
    let solutions = json!({"model.py": {"verdict": "model_solution"}, "other.py": entry});
    folder.write("t/solutions.json", solutions.to_string());
}

#[test]
fn a_fresh_task_is_generated_once_and_scored_by_subtask() {
    require!(PYTHON, "bash");
    let folder = task();
    let entry = json!({"verdict": "correct", "except": {"full": "partially_correct"}});
    declare(&folder, "2 * n + (n > 9)", entry);
    let before = folder.files_below("t");
    insta::assert_snapshot!(folder.judge("run t").exits(0).screen());
    assert_eq!(folder.files_below("t"), before);

    folder.write("mine.py", "def solve(n): return 2 * n if n != 2 else 0");
    let output = folder.run("mine.py --tests t").exits(1).omits("generated");
    output.has_cases("0-01 1-01 2-01 tiny-01").has_verdicts("AC AC AC WA").says("score 0/100");

    folder.judge("gen t").exits(0);
    assert_eq!(folder.read("t/tests/0-01.in"), "secret\n1\n");
    assert_eq!(folder.read("t/tests/2-01.out"), "100\n");
}

#[test]
fn a_solution_is_held_to_its_verdict_and_to_each_exception() {
    require!(PYTHON, "bash");
    let folder = task();
    let table = [
        (json!({"verdict": "incorrect", "except": {"small": "correct"}}), 0, "as expected"),
        (json!({"verdict": "failed"}), 0, "as expected"),
        (json!({"verdict": "time_limit"}), 1, "expected TLE on some case"),
        (
            json!({"verdict": "failed", "except": {"full": "correct"}}),
            1,
            "did not expect WA on 2-01",
        ),
        (
            json!({"verdict": "correct", "except": {"full": "partially_correct"}}),
            1,
            "expected a partial score on the worst case of the subtask full",
        ),
        (json!({"verdict": "incorect"}), 2, "its verdict \"incorect\" is unknown"),
    ];
    for (entry, status, message) in table {
        declare(&folder, "2 * n if n < 9 else 0", entry);
        folder.run("t --solution other.py").exits(status).says(message);
    }
}

#[test]
fn an_input_is_validated_for_each_of_its_subtasks() {
    require!(PYTHON, "bash");
    let folder = task();
    folder.write_text("t/gen/data", &DATA.replace("gen 2", "gen 20"));
    folder.judge("verify t").exits(1).says("the validator rejects: tiny-01 (with small: ");
}

#[test]
fn a_script_may_print_the_list_and_a_generator_may_read_its_folder() {
    require!(PYTHON, "bash");
    let folder = task();
    std::fs::remove_file(folder.path("t/gen/data")).unwrap();
    let script = "for name in 'samples', 'small', 'full': print(f'@subtask {name}\\nshow')";
    folder.write("t/gen/data.py", script);
    folder.write("t/gen/show.sh", "cat manual/one.in");
    declare(&folder, "0", json!({"verdict": "incorrect"}));
    folder.run("t").exits(0).has_verdicts("AC AC AC WA WA WA");

    folder.write("t/gen/data.py", "exit(3)");
    folder.run("t").exits(2).says("cannot list the cases: t/gen/data.py");
}

#[test]
fn what_a_task_lacks_is_named() {
    require!(PYTHON, "bash");
    let folder = task();
    folder.write("t/solution/forgotten.py", "");
    folder.write_text("t/gen/data", &DATA.replace("gen 50", "big 50"));
    let output = folder.run("t").exits(2).says("does not list are not run: forgotten.py");
    output.says("cannot run 2-01: there is no generator gen/big.cpp");

    folder.write("t/gen/data", "@subtask full\n@include smal\n");
    folder.judge("run t").exits(2).says("t/gen/data: line 2: \"smal\" is no earlier testset");
}

/// The communication task `t` with no stub, and a right solution of it.
fn communication_task() -> TestFolder {
    let folder = TestFolder::new();
    let settings = json!({"name": "double", "type": "Communication", "time_limit": 5});
    folder.write("t/problem.json", settings.to_string());
    folder.write("t/tests/1.in", "4\n");
    folder.write("mine.py", "def solve(n): return 2 * n");
    folder.write_text(
        "t/grader/manager.py",
        "
        import sys
        down, up = open(sys.argv[2], 'w'), open(sys.argv[1])
        print(input(), file=down, flush=True)
        print(int(up.readline() == '8\\n'))
        ",
    );
    folder
}

/// Writes a stub that talks over these `pipes`, of which it reads the first.
fn write_stub(folder: &TestFolder, pipes: &str) {
    let body = "print(double.solve(int(down.readline())), file=up, flush=True)";
    folder.write("t/grader/py/stub.py", format!("import double, sys\ndown, up = {pipes}\n{body}"));
}

#[test]
fn a_stub_gets_the_kind_of_pipes_that_it_reads() {
    require!(PYTHON, "bash");
    let folder = communication_task();
    folder.write("t/grader/testlib.h", "void init(char **argv) { fopen(argv[2], \"r\"); }");
    for pipes in ["sys.stdin, sys.stdout", "open(sys.argv[1]), open(sys.argv[2], 'w')"] {
        write_stub(&folder, pipes);
        folder.run("mine.py --tests t").exits(0).has_verdicts("AC");
    }
}

#[test]
fn a_checker_follows_the_manager_unless_a_newer_tps_would_leave_it_out() {
    require!(PYTHON, "bash");
    let folder = communication_task();
    write_stub(&folder, "sys.stdin, sys.stdout");
    folder.write("t/tests/1.out", "1\n");
    folder.write("t/checker/checker.sh", "echo 0.25");
    folder.run("mine.py --tests t").says("score 25/100");
    folder.write("t/scripts/internal/problem_data.sh", "HAS_CHECKER=$(setting has_checker)");
    folder.run("mine.py --tests t").says("score 100/100");
}

#[test]
fn an_export_is_judged_from_its_zip() {
    require!("g++", "bash");
    let folder = TestFolder::new();
    let settings = json!({
        "code": "double", "name": "Double", "time_limit": 1.5, "memory_limit": 64 << 20,
        "task_type": "Batch",
        "task_type_params": r#"{"task_type_parameters_Batch_compilation": "grader"}"#,
    });
    folder.write("e/double/problem.json", settings.to_string());
    folder.write("e/double/graders/double.h", "int solve(int);\n");
    folder.write(
        "e/double/graders/grader.cpp",
        "#include <stdio.h>\n#include \"double.h\"\n\
         int main() { int n; if (scanf(\"%d\", &n) == 1) printf(\" %d\\n\", solve(n)); }",
    );
    for (number, points) in [(1, 30), (2, 70)] {
        folder.write(format!("e/double/tests/{number}-01.in"), number.to_string());
        folder.write(format!("e/double/tests/{number}-01.out"), (2 * number).to_string());
        let subtask = json!({"score": points, "testcases": [format!("{number}-01")]});
        folder.write(format!("e/double/subtasks/0{number}-n{number}.json"), subtask.to_string());
    }
    // The export has lost the exception that this solution had.
    let first_only = "#ifdef EVAL\nint solve(int) { return 2; }\n#endif\n";
    folder.write("e/double/solutions/correct/first.cpp", first_only);
    folder.zip("e", "double.zip");
    let output = folder.run("double.zip").exits(0).has_verdicts("AC WA").says("score 30/100");
    output.says("1.5 s · 64 MiB");
}
