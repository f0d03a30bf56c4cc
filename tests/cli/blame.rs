//! Which side of an interactive problem gets the blame, with interactors as people write them.

use crate::support::{Output, PYTHON, TestFolder, fixture_command, require};

/// Says 1, 2 and 3, and wants each back doubled. `READ` stands for its way of reading a number.
const DOUBLING: &str = "
    import sys, time
    def spin_at_end():
        for _ in range(10**8):
            if line := sys.stdin.readline():
                return int(line)
    for number in 1, 2, 3:
        print(number, flush=True)
        if READ != 2 * number:
            sys.exit(1)";

/// Answers every query with `no`, after some work, and sets no limit on their number.
const TIRELESS: &str = "
    import sys
    for line in sys.stdin:
        sum(range(20000))
        print('no', flush=True)";

fn problem_with(interactor: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("tests/1.in", "");
    folder.write_program("interactor", interactor);
    folder
}

/// Judges `tests/fixtures/talker.rs`, which takes these `steps`.
fn run_talker(interactor: &str, steps: &str, options: &str) -> Output {
    let solution = fixture_command("talker", steps);
    let line = format!("{solution} --tests tests --interactor interactor -t 100ms {options}");
    problem_with(interactor).run(&line)
}

fn run_script(interactor: &str, solution: &str, options: &str) -> Output {
    let folder = problem_with(interactor);
    folder.write_program("sol", solution);
    folder.run(&format!("sol --interactor interactor -t 300ms {options}"))
}

#[test]
fn a_solution_that_leaves_is_to_blame_however_the_interactor_takes_it() {
    require!(PYTHON);
    for read in [
        "int(input())",
        "int(sys.stdin.readline())",
        "int(sys.stdin.readline() or 0)",
        "spin_at_end()",
    ] {
        let interactor = DOUBLING.replace("READ", read);
        run_talker(&interactor, "read say=2 abort", "").exits(1).has_verdicts("RE");
        let output = run_talker(&interactor, "read say=2 exit=0", "").exits(1).has_verdicts("WA");
        output.says("ended while the interactor was waiting for more");
    }
    let interactor = DOUBLING.replace("READ", "int(input())");
    run_talker(&interactor, "exit=0", "--protocol kattis").has_verdicts("WA");
    let late = format!("\n    import time; time.sleep(1.2){interactor}");
    run_talker(&late, "exit=0", "").has_verdicts("WA");
}

#[test]
fn an_early_exit_is_wrong_however_slow_the_interactor_is() {
    require!(PYTHON);
    for (interactor, steps) in [
        ("input(); time.sleep(1.2); print(2, flush=True); input()", "say=1"),
        ("input(); time.sleep(1.2); input()", "say=1"),
        ("time.sleep(5.5); input()", "exit=0"),
    ] {
        run_talker(&format!("import time; {interactor}"), steps, "").has_verdicts("WA");
    }
}

/// On Windows, Python's `select` takes no pipe.
#[cfg(unix)]
#[test]
fn an_interactor_that_is_never_seen_waiting_gets_the_end_of_its_input() {
    require!(PYTHON);
    let polling = "
        import os, time
        os.set_blocking(0, False)
        for _ in range(1000):
            try:
                if not os.read(0, 99):
                    break
            except BlockingIOError:
                time.sleep(0.05)";
    run_talker(polling, "say=1", "").has_verdicts("AC");
}

#[test]
fn an_interactor_that_fails_by_itself_is_to_blame_whatever_the_solution_does() {
    require!(PYTHON);
    for steps in ["say=1", "say=1 abort", "say=1 read-or-abort", "say=1 sleep"] {
        run_talker("input(); 1 / 0", steps, "").exits(2).has_verdicts("JE");
    }
    run_talker("import time; input(); time.sleep(1.2); 1 / 0", "say=1", "").has_verdicts("JE");
    let after_reply = "import time; print(1, flush=True); time.sleep(1.2); 1 / 0";
    run_talker(after_reply, "read", "").has_verdicts("JE");
    run_talker("import sys; sys.stdin.read(); sys.exit(3)", "say=1", "").has_verdicts("JE");
}

#[test]
fn an_interactor_may_read_to_the_end_before_it_decides() {
    require!(PYTHON);
    let interactor = "
        import sys, time
        said = sys.stdin.read()
        time.sleep(1.2)
        sys.exit(said != '1\\n')";
    run_talker(interactor, "say=1", "").has_verdicts("AC");
}

#[test]
fn only_a_solution_that_may_be_holding_a_message_back_is_told_to_flush() {
    require!(PYTHON);
    let interactor = DOUBLING.replace("READ", "int(input())");
    let forgetful = "
        import sys
        for line in sys.stdin:
            print(2 * int(line))";
    run_script(&interactor, forgetful, "").exits(1).has_verdicts("TLE").says("flush");
    let greedy = "import sys; sys.stdin.read()";
    run_script(&interactor, greedy, "").has_verdicts("TLE").says("or for the end of the input");
    let unfinished = "print(2 * int(input()), end='', flush=True); input()";
    run_script(&interactor, unfinished, "").has_verdicts("TLE").says("line break").omits("flush");
    let output = run_talker("input(); input()", "say=1 read", "");
    output.has_verdicts("TLE").says("no reply").omits("flush");
    if cfg!(target_os = "linux") {
        run_talker(&interactor, "read say=2 sleep", "").has_verdicts("TLE").omits("flush");
    }
}

#[test]
fn endless_queries_are_the_solutions_fault() {
    require!(PYTHON);
    let flood = "for _ in range(10**8): print(1, flush=True)";
    let output = run_script(TIRELESS, flood, "").exits(1).has_verdicts("TLE");
    output.says("never stops asking").omits("flush");
    let torrent = "for _ in range(1000): print('1\\n' * 10**4)";
    run_script(TIRELESS, torrent, "--output-limit 4").has_verdicts("OLE");
    let stuck = "for _ in range(10**6): print(1, flush=True); input()";
    let quick = TIRELESS.replace("sum(range(20000))", "pass");
    run_script(&quick, stuck, "").has_verdicts("TLE").omits("flush");
}

/// Each interactor takes longer than the solution's wall-clock limit. macOS does not tell a sleep
/// from a wait for input.
#[cfg(target_os = "linux")]
#[test]
fn a_slow_interactor_costs_the_solution_nothing() {
    require!(PYTHON);
    let napping = DOUBLING.replace("READ", "(time.sleep(0.5) or int(input()))");
    run_talker(&napping, "double-all", "").has_verdicts("AC");
    let working = "
        import time
        while time.process_time() < 1.5:
            pass
        print(1)";
    run_talker(working, "read", "").has_verdicts("AC");
    let slow_to_listen = "
        import sys, time
        time.sleep(2)
        sys.exit(input() != 'x' * 5_000_000)";
    run_script(slow_to_listen, "print('x' * 5_000_000)", "").has_verdicts("AC");
}

/// Answers each query after 5 ms, until the solution says `!`.
#[cfg(unix)]
const SLOW: &str = "
    import time
    while input() != '!':
        time.sleep(0.005)
        print(0, flush=True)";

#[cfg(target_os = "linux")]
#[test]
fn equal_queries_to_a_slow_interactor_are_no_fault() {
    require!(PYTHON);
    let patient = "
        for _ in range(700): print('?', flush=True); input()
        print('!')";
    run_script(SLOW, patient, "").has_verdicts("AC");
}

#[cfg(target_os = "linux")]
#[test]
fn a_slow_interactor_that_runs_out_of_time_is_the_problems_fault() {
    require!(PYTHON);
    let folder = problem_with(SLOW);
    let long = "
        for number in range(10**4): print(number, flush=True); input()
        print('!')";
    folder.write_program("sol", long);
    let output = folder.run("sol --interactor interactor -t 1").exits(2).has_verdicts("JE");
    output.says("still answering when its own time ran out").omits("hung");
}
