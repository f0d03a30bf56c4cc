//! Broken solutions: each gets its verdict, is stopped, and is measured truly.

use std::process::Command;
use std::thread;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{
    Background, CAT, Output, PYTHON, TestFolder, fixture, fixture_command, literal, platform,
    require, wait_for_pid,
};

/// Judges `tests/fixtures/broken.rs` with this `behaviour` on one case, under these `options`.
fn run_broken(behaviour: &str, options: &str) -> Output {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok\n");
    let solution = fixture_command("broken", behaviour);
    folder.run(&format!("{solution} --tests tests {options}"))
}

#[test]
fn an_endless_loop_is_stopped_near_a_limit_of_part_of_a_second() {
    let output = run_broken("burn 20000", "-t 300ms").exits(1).has_verdicts("TLE");
    let cpu_ms = output.number("cpu_ms");
    assert!((300.0..900.0).contains(&cpu_ms), "{cpu_ms}");
}

#[test]
fn a_near_miss_is_too_slow_and_a_near_hit_gets_a_warning() {
    run_broken("burn 440", "-t 400ms").has_verdicts("TLE");
    run_broken("burn 400", "-t 500ms").has_verdicts("AC").says("close to the time limit");
    run_broken("allocate 56", "-m 64").has_verdicts("AC").says("close to the memory limit");
}

#[test]
fn a_sleeper_is_idle_but_a_short_nap_costs_nothing() {
    run_broken("sleep 20000", "-t 100ms").has_verdicts("TLE").says("idle");
    run_broken("sleep 300", "-t 100ms").has_verdicts("AC");
}

#[test]
fn endless_output_is_stopped_at_the_limit_but_endless_debugging_is_free() {
    run_broken("flood 2048", "--output-limit 4MiB").has_verdicts("OLE");
    run_broken("flood-stderr 64", "--output-limit 1MiB").has_verdicts("AC");
}

#[test]
fn a_glutton_is_stopped_near_the_memory_limit() {
    let output = run_broken("allocate 2048", "-m 64 -t 10").has_verdicts("MLE");
    let memory_kib = output.number("memory_kib");
    assert!((65_536.0..600_000.0).contains(&memory_kib), "{memory_kib}");
    // This run ends before its memory is first sampled.
    run_broken("allocate 6", "-m 5").has_verdicts("MLE");
}

#[test]
fn the_stack_may_take_all_the_memory_and_no_more() {
    run_broken("recurse 78", "-m 256").has_verdicts("AC");
    // Windows can tell that it was the stack which ran out.
    run_broken("recurse 1024", "-m 64").has_verdicts(if cfg!(windows) { "RE" } else { "MLE" });
}

#[test]
fn an_abort_is_a_crash_with_the_name_of_its_signal() {
    let output = run_broken("abort", "").has_verdicts("RE");
    if cfg!(unix) {
        output.says("SIGABRT");
    }
}

#[test]
fn a_crash_is_named() {
    require!(PYTHON);
    let right_but_failing = "
        import sys
        print(11)
        for line in range(1, 31):
            print(line, file=sys.stderr)
        sys.exit(3)";
    let folder = TestFolder::with_sum();
    folder.write_program("fails", right_but_failing);
    assert_snapshot!(folder.run("fails --case 1").has_verdicts("RE").screen());
}

#[test]
fn threads_and_children_count() {
    run_broken("threads 200", "-t 500ms").has_verdicts("TLE");
    run_broken("burning-children 350", "-t 500ms").has_verdicts("TLE");
    run_broken("holding-children 40", "-m 64").has_verdicts("MLE");
}

#[test]
fn no_descendant_outlives_its_case() {
    require!(PYTHON);
    for (ending, verdict) in [("print('ok')", "AC"), ("time.sleep(30)", "TLE")] {
        let folder = TestFolder::new();
        let pid_file = literal(folder.path("pid"));
        // The sleeper is as hard to find as can be: its parent ends, and it has its own session.
        let solution = format!(
            "
            import subprocess, sys, time
            START_SLEEPER = '''
            import subprocess, sys
            sleep = [sys.executable, '-ISc', 'import time; time.sleep(30)']
            sleeper = subprocess.Popen(sleep, start_new_session=True)
            with open(sys.argv[1], 'w') as file:
                print(sleeper.pid, file=file)
            '''
            subprocess.run([sys.executable, '-ISc', START_SLEEPER, {pid_file}], check=True)
            {ending}"
        );
        folder.write_program("sol", &solution);
        folder.write_case("tests/1", "", "ok\n");
        let output = folder.run("sol -t 1").has_verdicts(verdict);
        assert!(output.number("wall_ms") < 25_000.0, "the sleeper was waited for");
        let sleeper = wait_for_pid(&folder.path("pid"));
        assert!(!platform::is_running(sleeper), "the sleeper was left running");
    }
}

#[test]
fn a_large_input_is_echoed_without_filling_any_pipe() {
    require!(PYTHON);
    let text = "a line of some length\n".repeat(100_000);
    let folder = TestFolder::new();
    folder.write_program("cat", CAT);
    folder.write_case("tests/1", &text, &text);
    folder.run("--command ./cat --tests tests").has_verdicts("AC");
}

/// GNU time is a Unix program.
#[cfg(unix)]
#[test]
fn memory_is_the_solutions_own_as_gnu_time_measures_it() {
    require!("/usr/bin/time");
    let folder = TestFolder::new();
    for mib in ["8", "100"] {
        let mut time = folder.command("/usr/bin/time");
        time.args(["-f", "%M"]).arg(fixture("broken")).args(["allocate", mib]);
        let expected_kib: f64 = folder.output(&mut time).stderr.trim().parse().unwrap();

        let found_kib = run_broken(&format!("allocate {mib}"), "").number("memory_kib");
        let tolerance = (expected_kib * 0.05).max(2048.0);
        assert!((found_kib - expected_kib).abs() <= tolerance, "{found_kib} for {expected_kib}");
    }
}

#[test]
fn the_harnesss_own_memory_is_not_charged_to_a_solution() {
    let folder = TestFolder::new();
    for case in 1..=3 {
        folder.write_case(&format!("tests/{case}"), "", "ok\n");
    }
    // Reading this baseline makes the harness hold 40 MB before any solution starts.
    let result = json!({
        "problem": "tests", "solution": "other", "case": "1", "verdict": "AC",
        "cpu_ms": 900, "wall_ms": 900, "memory_kib": 90000, "message": "PADDING",
    });
    let baseline = json!({"format": 1, "results": [result]}).to_string();
    folder.write("big.json", baseline.replace("PADDING", &"x".repeat(20 << 20)));

    let solution = fixture_command("broken", "sleep 0");
    let output = folder.run(&format!("{solution} --tests tests -m 16 --baseline big.json"));
    output.has_verdicts("AC AC AC");
}

/// Keeps every core busy twice over, until the result is dropped or 20 s have passed.
fn overload_the_machine() -> Vec<Background> {
    let cores = thread::available_parallelism().unwrap().get();
    let mut burn = Command::new(fixture("broken"));
    burn.args(["burn", "20000"]);
    (0..2 * cores).map(|_| Background::start(&mut burn)).collect()
}

#[test]
fn waiting_for_a_core_is_neither_slow_nor_idle() {
    let _load = overload_the_machine();
    let folder = TestFolder::new();
    for case in 0..24 {
        folder.write_case(&format!("tests/{case}"), "", "ok\n");
    }
    // With all at once, each waits for far longer than its wall-clock limit of 1.2 s.
    let solution = fixture_command("broken", "burn 50");
    folder.run(&format!("{solution} --tests tests -t 100ms -j 24")).exits(0);
    run_broken("sleep 20000", "-t 100ms").has_verdicts("TLE");
}

#[cfg(unix)]
#[test]
fn a_crash_under_a_capped_stack_comes_with_a_hint() {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok\n");
    let solution = fixture_command("broken", "recurse 78");
    let line = format!("ulimit -s 8192; exec \"$0\" run {solution} --tests tests");
    let output = folder.output(folder.command("sh").args(["-c", &line, crate::support::JUDGE]));
    output.exits(1).says("the stack is capped at 8 MiB");
    run_broken("abort", "").omits("stack");
}
