//! Graders, CMS's protocol, and communication, two-step and output-only tasks.

use crate::support::{PYTHON, SUM, TestFolder, require};

/// The problem `p` with these settings, and one case in which 3 and 4 make 7.
fn problem(settings: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("p/problem.toml", settings);
    folder.write_case("p/1", "3 4\n", "7\n");
    folder
}

#[test]
fn a_solution_is_built_with_the_grader_of_its_language() {
    require!(PYTHON, "gcc", "javac", "bash");
    let folder = problem(
        "graders = ['grader.c', 'sum.h', 'grader.py', 'grader.java']\nsolution_module = 'sum'",
    );
    folder.write("p/sum.h", "int add(int, int);\n");
    folder.write(
        "p/grader.c",
        "#include <stdio.h>\n#include \"sum.h\"\nint main() { printf(\"%d\\n\", add(3, 4)); }",
    );
    folder.write("p/grader.py", "import sum\nprint(sum.add(*map(int, input().split())))");
    folder.write(
        "p/grader.java",
        "class grader { public static void main(String[] a) { System.out.println(sum.add(3, 4)); } }",
    );
    folder.write("grader.c", "#include \"sum.h\"\nint add(int a, int b) { return a + b; }");
    folder.write("my-try.py", "def add(a, b): return a + b");
    folder
        .write("mine.java", "public class sum { static int add(int a, int b) { return a + b; } }");
    folder.run("grader.c my-try.py mine.java --tests p").has_verdicts("AC AC AC");

    folder.write("p/grader.py", "import sum\nprint(sum.add(1, 1))");
    folder.run("my-try.py --tests p").has_verdicts("WA");
    folder.write("alone.sh", "echo 7");
    folder.run("alone.sh --tests p").has_verdicts("AC").says("has no grader in Bash");
}

#[test]
fn a_cms_checker_prints_a_share_of_the_score() {
    require!(PYTHON, "bash");
    let folder =
        problem("checker = 'check.py'\nprotocol = 'cms'\n[[groups]]\nname = '1'\npoints = 40");
    folder.write_text(
        "p/check.py",
        "
        import sys
        assert open(sys.argv[2]).read() == '7\\n'
        print(open(sys.argv[3]).read())
        print('translate:partial', file=sys.stderr)
        ",
    );
    for (printed, verdict, says) in [
        ("1.0", "AC", "40/40"),
        ("0.25", "WA", "10/40"),
        ("0", "WA", "partly correct"),
        ("2", "JE", "not a share"),
        ("fine", "JE", "printed no score"),
    ] {
        folder.write("a.sh", format!("echo {printed}"));
        folder.run("a.sh --tests p").has_verdicts(verdict).says(says);
    }
}

/// Sends the input to the first process, and its reply to the second, which must reply 14.
const RELAYING_MANAGER: &str = r#"
    read -r message < input.txt
    while [ $# -gt 0 ]; do
        echo "$message" > "$2"
        read -r message < "$1" || exit 9
        case $message in
            quit) echo 0; exit ;;
            break) exit 5 ;;
        esac
        shift 2
    done
    if [ "$message" = 14 ]; then echo 1; else echo 0; fi
"#;

fn communication(settings: &str) -> TestFolder {
    let folder = problem(&format!("manager = 'manager.sh'\nprocesses = 2\n{settings}"));
    folder.write_text("p/manager.sh", RELAYING_MANAGER);
    folder
}

#[test]
fn the_side_of_a_communication_that_fails_first_is_blamed() {
    require!("bash");
    let folder = communication("time_limit = 0.2");
    let right = "read a b; echo $(( $1 == 0 ? a + b : 2 * a ))";
    for (script, verdict, says) in [
        (right, "AC", ""),
        ("read a; echo 5", "WA", ""),
        ("read a; [ $1 = 1 ] && exit 3; echo 7", "RE", "process 1: exited with status 3"),
        (&format!("{right}; exit $1"), "RE", "process 1: exited with status 1"),
        ("read a; echo quit; exit 3", "WA", ""),
        ("read a; echo break; exit 3", "JE", "the manager exited with status 5"),
        ("exit 0", "WA", "ended while the manager was waiting for more"),
        ("sleep 20", "TLE", "flush the output"),
    ] {
        folder.write("a.sh", script);
        folder.run("a.sh --tests p").has_verdicts(verdict).says(says);
    }
}

#[test]
fn the_processes_of_a_communication_share_the_time_limit() {
    require!(PYTHON, "bash");
    let folder = communication("time_limit = 0.4\nchannel = 'fifo'");
    let script = "import sys, time\n\
        numbers = [int(word) for word in open(sys.argv[1]).read().split()]\n\
        while time.process_time() < BUSY: pass\n\
        print(sum(numbers) * (1 + int(sys.argv[3])), file=open(sys.argv[2], 'w'))";
    folder.write("quick.py", script.replace("BUSY", "0"));
    folder.write("slow.py", script.replace("BUSY", "0.25"));
    folder.run("quick.py slow.py --tests p").has_verdicts("AC TLE").says("processes together");
}

#[test]
fn a_checker_can_judge_what_a_manager_prints() {
    require!("bash");
    let folder = problem("manager = 'manager.sh'\nchecker = 'tokens'");
    folder.write("p/manager.sh", "cat > \"$2\"; cat \"$1\"");
    folder.write("right.sh", "read a b; echo $((a + b))");
    folder.write("wrong.sh", "echo 1");
    folder.run("right.sh wrong.sh --tests p").has_verdicts("AC WA");
}

#[test]
fn only_the_message_passes_from_the_first_step_to_the_second() {
    require!("bash");
    let folder = problem("two_steps = true");
    for (first, second, verdict) in [
        ("cat > \"$2\"", "read a b < \"$2\"; echo $((a + b))", "AC"),
        ("cat > note", "cat note - | wc -c | sed s/4/7/", "WA"),
        ("exit 1", "echo 7", "RE"),
    ] {
        folder.write("a.sh", format!("if [ $1 = 0 ]; then {first}; else {second}; fi"));
        folder.run("a.sh --tests p").has_verdicts(verdict);
    }
}

#[test]
fn a_checker_can_ask_for_another_pass() {
    require!("bash");
    let folder = problem("passes = 2\nchecker = 'check.sh'\nprotocol = 'kattis'");
    folder.write(
        "p/check.sh",
        "read n; case $n in 7) echo 7 1 > \"$3/nextpass.in\";; 8) ;; *) exit 43;; esac; exit 42",
    );
    folder.write("right.sh", "read a b; echo $((a + b))");
    folder.write("wrong.sh", "read a b; echo $((a + 4))");
    folder.run("right.sh wrong.sh --tests p").has_verdicts("AC WA");
}

#[test]
fn outputs_are_judged_from_a_file_a_folder_or_a_zip() {
    require!(PYTHON);
    let folder = problem("output_only = true");
    folder.write("any.txt", "7\n");
    folder.run("any.txt --tests p").has_verdicts("AC");

    folder.write_case("p/2", "1 1\n", "2\n");
    folder.write("mine/1.out", "7\n");
    folder.write("mine/output_002.txt", "3\n");
    folder.write("mine/9.out", "");
    folder.run("mine --tests p").has_verdicts("AC WA").says("no case has the name of 9.out");
    folder.write("mine/output_002.txt", "2\n");
    folder.zip("mine", "mine.zip");
    folder.run("mine.zip --tests p").has_verdicts("AC AC");
    folder
        .run("mine/1.out --tests p")
        .has_verdicts("AC WA")
        .says("there is no output for this case");
    folder.write("sum.py", SUM);
    folder.run("sum.py --tests p").has_verdicts("AC AC");

    // An input of several tests would have a program run again, to find the first that is wrong.
    folder.write_case("p/2", "3\n1\n2\n3\n", "1\n4\n9\n");
    folder.write("p/outs/output_01.txt", "7\n");
    folder.write("p/outs/output_02.txt", "1\n5\n9\n");
    folder.write("p/problem.toml", "output_only = true\nsolutions = [{ source = 'outs' }]");
    folder.run("p").exits(1).has_verdicts("AC WA").omits("warning");
}

#[test]
fn the_submissions_of_a_submit_answer_package_are_outputs() {
    let folder = TestFolder::new();
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer\n");
    folder.write_case("p/data/secret/1", "3 4\n", "7\n");
    folder.write("p/submissions/accepted/all/1.ans", "7\n");
    folder.write("p/submissions/wrong_answer/guess.txt", "8\n");
    folder.run("p").exits(0).has_verdicts("AC WA");
}

#[test]
fn keys_that_cannot_take_effect_are_errors() {
    for (settings, fault) in [
        ("two_steps = true\noutput_only = true", "cannot go with each other"),
        ("processes = 2", "need a `manager`"),
        ("manager = '1.in'\nprocesses = 0", "1 to 64 processes"),
        ("passes = 2", "needs a checker program"),
        ("graders = ['none.cpp']", "is not a file"),
    ] {
        problem(settings).run("p").exits(2).says(fault);
    }
}
