//! Broken solutions: each gets its verdict, is stopped, and is measured truly.

use crate::support::{Background, Desk, Ran, fixture, have, is_running};

fn broken(behaviour: &str, options: &str) -> Ran {
    let desk = Desk::new();
    desk.case("tests/1", "", "ok\n").run(&format!(
        "--command '{} {behaviour}' --tests tests {options}",
        fixture("broken").display()
    ))
}

#[test]
fn an_endless_loop_is_stopped_near_a_limit_of_part_of_a_second() {
    let cpu_ms = broken("burn 20000", "-t 300ms").exits(1).gives("TLE").figure("cpu_ms");
    assert!((300.0..900.0).contains(&cpu_ms), "{cpu_ms}");
}

#[test]
fn a_near_miss_is_too_slow_and_a_near_hit_gets_a_warning() {
    broken("burn 440", "-t 400ms").gives("TLE");
    broken("burn 400", "-t 500ms").gives("AC").says("close to the time limit");
    broken("allocate 56", "-m 64").gives("AC").says("close to the memory limit");
}

#[test]
fn a_sleeper_is_idle_but_a_short_nap_costs_nothing() {
    broken("sleep 20000", "-t 100ms").gives("TLE").says("idle");
    broken("sleep 300", "-t 100ms").gives("AC");
}

#[test]
fn endless_output_is_stopped_at_the_limit_but_endless_debugging_is_free() {
    broken("flood 2048", "--output-limit 4MiB").gives("OLE");
    broken("grumble 64", "--output-limit 1MiB").gives("AC");
}

#[test]
fn a_glutton_is_stopped_near_the_memory_limit() {
    let memory_kib = broken("allocate 2048", "-m 64 -t 10").gives("MLE").figure("memory_kib");
    assert!((65_536.0..600_000.0).contains(&memory_kib), "{memory_kib}");
    // This one is over before the first sample.
    broken("allocate 6", "-m 5").gives("MLE");
}

#[test]
fn the_stack_may_take_all_the_memory_and_no_more() {
    broken("recurse 78", "-m 256").gives("AC");
    broken("recurse 1024", "-m 64").gives("MLE");
}

#[test]
fn a_crash_is_named() {
    broken("abort", "").gives("RE").says("SIGABRT");
    let desk = Desk::with_sums();
    desk.script("fails", "#!/bin/sh\necho 11\nseq 30 >&2\nexit 3\n");
    insta::assert_snapshot!(desk.run("fails --case 1").gives("RE").screen());
}

#[test]
fn threads_and_children_count() {
    broken("threads 200", "-t 500ms").gives("TLE");
    broken("burning-children 350", "-t 500ms").gives("TLE");
    broken("holding-children 40", "-m 64").gives("MLE");
}

#[test]
fn no_descendant_outlives_its_case() {
    if !have(&["setsid"]) {
        return;
    }
    let desk = Desk::new();
    let pid = desk.path("pid");
    let escape = format!(
        "#!/bin/sh\n(setsid sh -c 'echo $$ > {0}; exec sleep 30' &)\nuntil [ -s {0} ]; do sleep 0.01; done\n",
        pid.display()
    );
    desk.case("tests/1", "", "ok\n");
    for (ending, verdict) in [("echo ok", "AC"), ("sleep 30", "TLE")] {
        desk.write("pid", "").script("sol", &format!("{escape}{ending}\n"));
        let wall_ms = desk.run("sol -t 500ms").gives(verdict).figure("wall_ms");
        assert!(wall_ms < 25_000.0 && !is_running(&pid), "it was waited for, or left running");
    }
}

#[test]
fn a_large_input_is_echoed_without_filling_any_pipe() {
    let (desk, text) = (Desk::new(), "a line of some length\n".repeat(100_000));
    desk.case("tests/1", &text, &text).run("--command cat --tests tests").gives("AC");
}

#[test]
fn memory_is_the_solutions_own_as_gnu_time_measures_it() {
    if !have(&["/usr/bin/time"]) {
        return;
    }
    for mib in ["8", "100"] {
        let timed = std::process::Command::new("/usr/bin/time")
            .args(["-f", "%M"])
            .arg(fixture("broken"))
            .args(["allocate", mib])
            .output()
            .unwrap();
        let theirs: f64 = String::from_utf8(timed.stderr).unwrap().trim().parse().unwrap();
        let ours = broken(&format!("allocate {mib}"), "").figure("memory_kib");
        assert!((ours - theirs).abs() <= (theirs * 0.05).max(2048.0), "{ours} against {theirs}");
    }
}

#[test]
fn the_harnesss_own_memory_is_not_charged_to_a_solution() {
    let desk = Desk::with_sums();
    // Reading this baseline makes the harness hold 40 MB before any solution starts.
    let result = r#"{"problem":"tests","solution":"sum","case":"1","verdict":"AC","cpu_ms":900,"wall_ms":900,"memory_kib":90000"#;
    desk.write(
        "big.json",
        format!(r#"{{"format":1,"results":[{result},"message":"{}"}}]}}"#, "x".repeat(20 << 20)),
    );
    desk.run("sum -m 16 --baseline big.json").gives("AC AC AC");
}

#[test]
fn waiting_for_a_core_is_neither_slow_nor_idle() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let _load: Vec<_> = (0..2 * cores)
        .map(|_| {
            Background(
                std::process::Command::new(fixture("broken"))
                    .args(["burn", "20000"])
                    .spawn()
                    .unwrap(),
            )
        })
        .collect();
    let desk = Desk::new();
    (0..24).for_each(|case| _ = desk.case(&format!("tests/{case}"), "", "ok\n"));
    // With all at once, each waits for far longer than its wall-clock limit of 1.2 s.
    desk.run(&format!(
        "--command '{} burn 50' --tests tests -t 100ms -j 24",
        fixture("broken").display()
    ))
    .exits(0);
    broken("sleep 20000", "-t 100ms").gives("TLE");
}
