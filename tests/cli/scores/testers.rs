//! `--tester`: a program that starts the solution itself.

use super::{contest, numbers, scores};
use crate::support::{PYTHON, TestFolder, require};

/// Tells the solution n, and scores the number that comes back. As AtCoder's testers do, it copies
/// what the solution says, and kills one that it rejects.
const TESTER: &str = "
    import subprocess, sys, time
    if not sys.argv[1:]:
        sys.exit('Usage: tester <command> [<args>...]')
    n = input().split()[0]
    solution = subprocess.Popen(sys.argv[1:], stdin=-1, stdout=-1, text=True, bufsize=1)
    WORK
    print(n, file=solution.stdin)
    reply = solution.stdout.readline().strip()
    print(reply)
    if not reply.isdigit():
        solution.stdout.close()
        solution.stdin.close()
        solution.kill()
        sys.stderr.write(f'not a number: {reply}\\nScore = 0\\n')
        sys.exit(0)
    solution.wait()
    sys.stderr.write(f'Score = {reply}\\n')";

const TESTED: &str = "--tests tools/in --tester tools/tester";

/// The tester does this `work` while the solution waits.
fn contest_with_tester(count: usize, work: &str) -> TestFolder {
    let folder = contest(count);
    folder.write_program("tools/tester", &TESTER.replace("WORK", work));
    folder
}

#[test]
fn the_testers_score_counts_and_its_output_is_kept() {
    require!(PYTHON);
    let folder = contest_with_tester(2, "pass");
    folder
        .write_program("a", "import sys\nprint(2 * int(input()))\nsys.stderr.write('Score = 999')");
    let output = folder.run(&format!("a {TESTED} --keep-output out")).exits(0);
    assert_eq!(scores(&output), [20.0, 40.0]);
    assert_eq!(folder.read("out/0001.txt"), "40\n");
}

#[test]
fn the_side_that_failed_first_gets_the_verdict() {
    require!(PYTHON);
    let folder = contest_with_tester(5, "pass");
    let script = "
        import sys, time
        n = int(input())
        if n == 10:
            print('junk', flush=True)
            input()
        if n == 20:
            sys.exit(3)
        if n == 30:
            print(1, flush=True)
            sys.exit(3)
        if n == 40:
            while time.process_time() < 5:
                pass
        if n == 50:
            ballast = b'x' * (200 << 20)
        print(1)";
    folder.write_program("a", script);
    let output = folder.run(&format!("a {TESTED} -t 0.4 -m 100")).exits(1);
    output.has_verdicts("WA RE RE TLE MLE").says("not a number: junk");
}

#[test]
fn the_testers_time_and_memory_are_not_the_solutions() {
    require!(PYTHON);
    let work = "ballast = b'x' * (150 << 20)\n    while time.process_time() < 1.6: pass";
    let folder = contest_with_tester(1, work);
    folder.write_program("a", "print(input())");
    let output = folder.run(&format!("a {TESTED} -t 0.2 -m 100")).exits(0);
    assert!(numbers(&output, "/memory_kib")[0] < 50_000.0);
}

#[test]
fn a_solution_that_does_not_flush_is_told_so() {
    require!(PYTHON);
    let folder = contest_with_tester(1, "pass");
    folder.write_program("a", "import sys\nprint(sys.stdin.readline())\nsys.stdin.readline()");
    folder.run(&format!("a {TESTED} -t 0.1")).has_verdicts("TLE").says("flush the output");
}

#[test]
fn a_tester_may_take_the_inputs_path_and_start_the_solution_twice() {
    require!(PYTHON);
    let folder = contest(1);
    let tester = "
        import subprocess, sys
        if len(sys.argv) < 3:
            sys.exit('Usage: tester <input> <command> [<args>...]')
        text = open(sys.argv[1]).read().split()[0]
        for role in 'double', 'square':
            text = subprocess.check_output([*sys.argv[2:], role], input=text, text=True)
        print('Score =', text)";
    folder.write_program("tools/tester", tester);
    folder.write_program(
        "a",
        "import sys\nn = int(input())\nprint(n * (2 if sys.argv[1] == 'double' else n))",
    );
    assert_eq!(scores(&folder.run(&format!("a {TESTED}")).exits(0)), [400.0]);
}

#[test]
fn a_tester_that_never_starts_the_solution_is_at_fault() {
    require!(PYTHON);
    let folder = contest(1);
    folder.write_program("tools/tester", "print('Score = 5')");
    folder.write_program("a", "pass");
    folder.run(&format!("a {TESTED}")).exits(2).says("the tester did not start the solution");
}

#[test]
fn what_a_tester_copies_counts_toward_the_output_limit() {
    require!(PYTHON);
    let folder = contest_with_tester(1, "pass");
    folder.write_program("a", "print('1' * 3_000_000)");
    folder.run(&format!("a {TESTED} --output-limit 1MiB")).exits(1).has_verdicts("OLE");
}
