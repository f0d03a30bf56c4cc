//! Interruptions, and machines that do not cooperate.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Desk, JUDGE, SUM, eventually, have, is_running, skip};

#[test]
fn no_solution_survives_the_end_of_the_harness() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let desk = Desk::with_sums();
        let pid = desk.path("pid");
        desk.script(
            "sol",
            &format!(
                "#!/bin/sh\ntrap '' INT TERM\nsleep 100 &\necho $! > {}\nwait\n",
                pid.display()
            ),
        );
        let mut judge = desk.start("run sol --case 1 -t 100");
        eventually("the solution starts", || fs::read(&pid).is_ok_and(|pid| pid.ends_with(b"\n")));
        kill_process(Pid::from_child(&judge.0), signal).unwrap();
        assert_eq!(judge.0.wait().unwrap().signal(), Some(signal.as_raw()));
        let is_clean = || !is_running(&pid) && fs::read_dir(desk.temporary()).unwrap().count() == 0;
        assert!(signal == Signal::KILL || is_clean(), "it ended before it had cleaned up");
        eventually("the supervisor cleans up", is_clean);
        assert!(!desk.read(".log").contains("JE"));
    }
}

#[test]
fn a_solution_that_kills_its_supervisor_costs_only_its_own_case() {
    let desk = Desk::with_sums();
    desk.script(
        "sol",
        "#!/bin/sh\nread a b\n[ $a = 2 ] && kill -9 $PPID && sleep 5\necho $((a + b))\n",
    );
    desk.run("sol -j 1").exits(2).gives("AC JE AC");
}

#[test]
fn being_killed_at_any_moment_loses_nothing() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    let source = |version: usize| {
        format!(
            "// {version}\n#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); for (int i = 0; i < 20000; i++) printf(\"%d\\n\", n); }}\n"
        )
    };
    desk.script("problems/p/gen", "#!/bin/sh\necho $1\n")
        .script("problems/p/wrong", "#!/bin/sh\necho 0\n")
        .write("problems/p/a.c", source(0));
    desk.write("problems/p/problem.toml", "generator = 'gen'\n[[solutions]]\nsource = 'a.c'\n[[generate]]\nname = 'g'\nsize = 1\ncount = 3\n");
    let lines = [
        "gen p",
        "accept p --replace",
        "run p --json r.json --html r.html",
        "stress problems/p/wrong --seed 9",
        "run p",
    ];
    let prepare = |round: usize| {
        match round % 5 {
            0 => _ = fs::remove_dir_all(desk.path("testdata/p")),
            1 => _ = desk.case("testdata/p/old", "4\n", "old\n").write("testdata/p/new.in", "5\n"),
            4 => _ = desk.write("problems/p/a.c", source(round)),
            _ => {}
        };
    };
    // Each command is timed once, so that the kills fall all over its run.
    let time = |round: usize| {
        prepare(round);
        let start = Instant::now();
        desk.judge(lines[round % 5]);
        start.elapsed()
    };
    let durations: Vec<Duration> = (0..10).map(time).skip(5).collect();
    let random = &mut fastrand::Rng::with_seed(1);
    for round in 10..210 {
        prepare(round);
        let judge = desk.start(lines[round % 5]);
        std::thread::sleep(durations[round % 5].mul_f64(1.2 * random.f64()));
        drop(judge);
        for answer in fs::read_dir(desk.path("testdata/p"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            if answer.extension().is_some_and(|extension| extension == "ans") {
                let text = desk.read(&answer);
                assert!(
                    text == "old\n" || text.lines().count() == 20_000,
                    "round {round}: {answer:?} is half-written"
                );
            }
        }
        assert!(
            fs::read(desk.path("r.json"))
                .is_ok_and(|json| serde_json::from_slice::<serde_json::Value>(&json).is_ok())
        );
        assert!(desk.read("r.html").ends_with("</html>"));
        if round % 5 == 4 {
            desk.write("testdata/p/old.ans", "4\n".repeat(20_000)).run("p").exits(0);
        }
    }
}

#[test]
fn two_runs_share_a_workspace_and_a_damaged_cache_is_rebuilt() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("problems/p/a.c", "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }\n");
    desk.write("problems/p/problem.toml", "[[solutions]]\nsource = 'a.c'\n")
        .sums("testdata/p", 20)
        .zip("testdata", "t.zip");
    let runs = [
        "run all",
        "run all --changed",
        "run problems/p/a.c --tests t.zip",
        "run problems/p/a.c --tests t.zip",
    ];
    let all_at_once = || {
        std::thread::scope(|scope| {
            runs.iter().for_each(|line| _ = scope.spawn(|| desk.judge(line).exits(0)))
        })
    };
    all_at_once();
    for damage in ["", "garbage"] {
        let files = walkdir::WalkDir::new(desk.path(".judge"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files
            .filter(|file| {
                damage.is_empty()
                    || !["record", "seal"].contains(&file.file_name().to_str().unwrap())
            })
            .for_each(|file| _ = desk.write(file.path(), damage));
        all_at_once();
    }
}

#[test]
fn a_read_only_workspace_is_judged_with_the_users_cache() {
    let desk = Desk::new().with_own_cache();
    desk.write("problems/p/a.sh", SUM)
        .write("problems/p/problem.toml", "[[solutions]]\nsource = 'a.sh'\n")
        .sums("testdata/p", 1);
    let mode = |path: &std::path::Path, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    };
    let outer = desk.root.parent().unwrap();
    fs::copy(JUDGE, outer.join("judge")).unwrap();
    [outer, &desk.temporary()].into_iter().for_each(|folder| mode(folder, 0o777));
    mode(&desk.root, 0o555);
    let judge = |line: &str| {
        let mut command = desk.other(outer.join("judge"));
        // Root may write anywhere, so it becomes nobody.
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        desk.finish(command.args(line.split(' ')))
    };
    judge("run all").exits(0);
    judge("run all --json r.json").exits(2).says("cannot write r.json");
    assert!(!desk.path(".judge").exists());
    mode(&desk.root, 0o755);
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let desk = Desk::with_sums();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        desk.finish(desk.command("run sum --json r.json").stdout(writer)).exits(0).stderr,
        ""
    );
    assert!(desk.read("r.json").contains("\"AC\""));
    let Ok(full) = fs::File::options().write(true).open("/dev/full") else {
        return skip("there is no /dev/full");
    };
    desk.finish(desk.command("run sum").stdout(Stdio::from(full))).exits(2).says("No space left");
    desk.judge("run sum --json /dev/full").exits(2).says("No space left");
    desk.finish(desk.command("run sum").env("TMPDIR", desk.path("missing")))
        .exits(2)
        .says("check TMPDIR");
}
