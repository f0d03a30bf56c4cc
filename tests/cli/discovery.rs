//! Test folders as people have them.

use crate::support::{PYTHON, SUM, TestFolder, require, utf16};

#[test]
fn every_naming_convention_is_found_beside_the_source() {
    require!(PYTHON);
    let conventions = [
        ("test/sample-1.in", "test/sample-1.out"),
        ("1.in", "1.out"),
        ("Tests/Deep/Er/X.IN", "Tests/Deep/Er/x.Ans"),
        ("I.1", "O.1"),
        ("in/in01.txt", "out/in01.txt"),
        ("samples/IN/x.txt", "samples/OUT/x.txt"),
        ("tests/01", "tests/01.a"),
        ("input/input0.txt", "output/output0.txt"),
        ("data/game1.in", "data/game1.ans"),
        ("input000.txt", "output000.txt"),
        ("in/random_00.in", "out/random_00.out"),
        ("examples/1.in.txt", "examples/1.out.txt"),
        ("whatever/sample_input_1.txt", "whatever/sample_output_1.txt"),
        ("input.txt", "expected_output.txt"),
    ];
    for (input, answer) in conventions {
        let folder = TestFolder::new();
        folder.write("sol.py", SUM);
        folder.write(input, "1 2\n");
        folder.write(answer, "3\n");
        folder.write("notes.txt", "");
        let output = folder.run("sol.py").says("Using the tests in").omits("warning");
        assert_eq!(output.column("verdict"), "AC", "{input}");
    }
}

#[test]
fn each_source_gets_its_own_cases() {
    require!(PYTHON);
    for layout in ["{}/1", "tests/{}/1", "{}1", "tests/{}-1", "{}_tests/1", "samples-{}/1"] {
        let folder = TestFolder::new();
        folder.write("a.py", "print('a')\n");
        folder.write("B.py", "print('b')\n");
        folder.write("c.py", "");
        for task in ["a", "b", "c"] {
            folder.write_case(&layout.replace("{}", task), "", task);
        }
        folder.run("a.py").has_verdicts("AC");
        folder.run("B.py").has_verdicts("AC");
    }
}

#[test]
fn a_shared_folder_serves_a_brute_force_too_but_a_tie_is_not_guessed() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", SUM);
    folder.write("brute.py", SUM);
    folder.write_sum_cases("tests", 2);
    folder.run("a.py brute.py").has_verdicts("AC AC AC AC").says("Using the tests in tests/");

    folder.write_sum_cases("samples", 1);
    folder.run("a.py").exits(2).says("several places hold tests for a.py: samples, tests");
}

#[test]
fn files_with_a_byte_order_mark_give_the_result_of_clean_ones() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("sum", SUM);
    folder.write_case("tests/1", "\u{feff}1 2\n", "\u{feff}3\r\n");
    folder.write_case("tests/2", utf16("1 2\n"), utf16("3\r\n"));
    folder.run("sum").has_verdicts("AC AC");

    let checker_that_wants_clean_files = r"
        import sys
        both = open(sys.argv[1], 'rb').read() + open(sys.argv[3], 'rb').read()
        sys.exit(0 if both.translate(None, b'\r\n') == b'1 23' else 1)";
    folder.write_program("same", checker_that_wants_clean_files);
    folder.run("sum --checker ./same").has_verdicts("AC AC");
}

#[test]
fn crlf_in_the_input_of_a_failure_is_named() {
    require!(PYTHON);
    let line_length = r"import sys; print(len(sys.stdin.buffer.readline().rstrip(b'\n')))";
    let folder = TestFolder::new();
    folder.write_program("length", line_length);
    folder.write_case("tests/1", "1 2\r\n", "3\r\n");
    folder.run("length").exits(1).says("CRLF");
}

/// Only Unix allows these characters in a name, and the printed command is quoted for its shell.
#[cfg(unix)]
#[test]
fn any_character_may_be_in_a_path() {
    use crate::support::{JUDGE, platform, quote};

    require!(PYTHON, "bash");
    let folder = TestFolder::new();
    let odd_folder = platform::path_from_bytes(b"-a b:'\"$(x)\n\x1b[1m\xc3\xa9\xff{exe}");
    let source = odd_folder.join("-s $x.py");
    folder.write(&source, SUM);
    folder.write(odd_folder.join("tests/\x1b*\n.in"), "1 2\n");
    folder.write(odd_folder.join("tests/\x1b*\n.ans"), "4\n");
    let output = folder.output(folder.judge_command("run --").arg(source));
    let output = output.exits(1).says("found \"3\"").omits("\x1b");

    // The printed command really runs that case again.
    let mut lines = output.stdout.lines();
    let arguments = lines.find_map(|line| line.trim().strip_prefix("rerun: judge")).unwrap();
    let mut shell = folder.command("bash");
    shell.args(["-c", &format!("{} {arguments}", quote(JUDGE))]);
    folder.output(&mut shell).exits(1).says("Failed 1 of 1");
}

#[test]
fn the_limits_of_a_cms_task_are_used() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("cms/sol/a.py", SUM);
    folder.write("cms/input/input0.txt", "1 2\n");
    folder.write("cms/output/output0.txt", "3\n");
    let task = "name: x\ntime_limit: 0.5\nmemory_limit: 32\nn_input: 1\ninfile: ''\noutfile: ''\n";
    folder.write("cms/task.yaml", task);
    let output = folder.run("cms/sol/a.py").has_verdicts("AC");
    assert_eq!(output.number("time_limit_ms"), 500.0);
}

#[test]
fn the_limits_and_scores_of_luogu_data_are_used() {
    require!(PYTHON);
    let config = "
        1.in:
          timeLimit: 700
          memoryLimit: 65536
          score: 30
        2.in:
          score: 70
          subtaskId: 1";
    let folder = TestFolder::new();
    folder.write("luogu/a.py", SUM);
    folder.write_sum_cases("luogu/data", 2);
    folder.write("luogu/data/2.ans", "0\n");
    folder.write_text("luogu/data/config.yml", config);
    let output = folder.run("luogu/a.py").says("score 30/100");
    assert_eq!(output.number("memory_limit_kib"), 65536.0);
}

#[test]
fn the_cases_and_limits_that_cph_saved_are_used() {
    require!(PYTHON);
    let saved = r#"{"name": "A. Sum", "url": "", "timeLimit": 3000, "memoryLimit": 256,
                    "tests": [{"id": 1, "input": "1 2\n", "output": "3\n"}]}"#;
    let folder = TestFolder::new();
    folder.write("cph/a.py", SUM);
    folder.write("cph/.cph/.a.py_0123456789abcdef.prob", saved);
    let output = folder.run("cph/a.py").has_verdicts("AC");
    assert_eq!(output.number("time_limit_ms"), 3000.0);
}

#[test]
fn the_custom_checker_that_cph_saved_is_used() {
    require!(PYTHON);
    let saved = r#"{"name": "A", "customCheckerPath": "C:\\work\\check.py ",
                    "tests": [{"input": "1 2", "output": "0"}, {"input": "2 2", "output": ""}]}"#;
    let folder = TestFolder::new();
    folder.write("a.py", SUM);
    folder.write(".cph/.a.py_0123456789abcdef.prob", saved);
    folder.run("a.py").says("check.py is missing").has_verdicts("WA");

    let checker = "import sys\n_, _, output = sys.argv\nassert int(open(output).read()) == 3";
    folder.write("check.py", checker);
    folder.run("a.py").has_verdicts("AC WA");
}

#[test]
fn the_limit_and_checker_of_a_library_checker_problem_are_used() {
    require!(PYTHON, "g++");
    let folder = TestFolder::new();
    folder.write("lc/sol/mine.py", SUM);
    folder.write("lc/info.toml", "timelimit = 5.0\n");
    folder.write("lc/checker.cpp", "int main() {}\n");
    folder.write("lc/in/example_00.in", "1 2\n");
    folder.write("lc/out/example_00.out", "anything\n");
    folder.write("lc/gen/example_00.in", "1 2\n");
    let output = folder.run("lc/sol/mine.py").has_verdicts("AC").omits("unchecked");
    assert_eq!(output.number("time_limit_ms"), 5000.0);
}

#[test]
fn a_problem_may_use_files_for_input_and_output() {
    require!(PYTHON);
    let solution = "
        a, b = map(int, open('cow.in').read().split())
        with open('cow.out', 'w') as output:
            print(a + b, file=output)";
    let folder = TestFolder::with_sum();
    folder.write_program("cow", solution);
    folder.run("cow --input-file cow.in --output-file cow.out").has_verdicts("AC AC AC");
    folder.run("cow --input-file cow.in").exits(1).says("it wrote the file cow.out");
}

#[test]
fn names_that_match_by_chance_hide_no_case() {
    require!(PYTHON);
    let folder = TestFolder::new();
    for source in ["1.py", "2.py", "gen.py", "test.py"] {
        folder.write(source, SUM);
    }
    folder.write_sum_cases("tests", 3);
    folder.write_case("tests/gen_1", "1 1", "2");
    folder.write_case("tests/test1", "1 1", "2");
    folder.run("1.py").has_cases("1 2 3 gen_1 test1");
}

#[test]
fn cases_are_left_to_another_task_only_if_its_source_exists() {
    require!(PYTHON);
    let folder = TestFolder::new();
    for source in ["a.py", "brute.py", "a_slow.py"] {
        folder.write(source, SUM);
    }
    folder.write_case("tests/a1", "1 1", "2");
    folder.write_case("tests/b1", "1 1", "0");
    folder.run("a.py").has_cases("a1 b1").says("Running b1 too");

    folder.write("b.py", SUM);
    folder.run("a.py").has_cases("a1").says("Leaving b1 to other tasks");
    folder.run("a_slow.py").has_cases("a1");

    folder.write_sum_cases("C", 1);
    folder.write("d.py", SUM);
    folder.run("d.py").exits(2).says("no cases found");
}

#[test]
fn a_case_that_bears_the_sources_name_hides_no_other() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("main.py", SUM);
    folder.write("other.py", SUM);
    for group in ["main", "other", "sample", "secret"] {
        folder.write_sum_cases(&format!("tests/{group}"), 1);
    }
    folder.run("main.py").has_cases("main/1 sample/1 secret/1");
}

#[test]
fn scratch_files_do_not_hide_the_tests() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", SUM);
    folder.write_sum_cases("tests", 2);
    folder.write("a.in", "1 1");
    folder.write("a.out", b"\x7fELF\xff");
    folder.write("task.yaml", "version: 3");
    folder.write("a.zip", "broken");
    folder.run("a.py").has_cases("1 2").says("cannot unpack a.zip");

    // As text, `a.out` is no compiled program but the answer to `a.in`.
    folder.write("a.out", "2");
    folder.run("a.py").exits(2).says("several places");
}
