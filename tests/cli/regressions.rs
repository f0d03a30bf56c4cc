//! `--against`, `--baseline`, `--failed`, `--changed` and `--watch`.

use crate::support::{Desk, SUM, eventually, fixture, have, is_running};

fn git(desk: &Desk, line: &str) -> String {
    let mut command = desk.other("git");
    command
        .args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"])
        .args(line.split(' '));
    desk.finish(command.env("GIT_OPTIONAL_LOCKS", "0")).exits(0).stdout
}

/// Burns and allocates as told on case 1, and is wrong on the case `wrong`.
fn solution(ms: u32, mib: u32, wrong: u32) -> String {
    let broken = fixture("broken").display().to_string();
    format!(
        "read a b\n[ $a = 1 ] && {{ {broken} burn {ms}; {broken} allocate {mib}; }} >/dev/null\necho $((a + b + (a == {wrong})))\n"
    )
}

#[test]
fn against_a_revision_finds_each_kind_of_change_and_touches_nothing() {
    if !have(&["git"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("src/a.sh", solution(40, 1, 2)).sums("src/tests", 3);
    desk.run("src/a.sh --against HEAD").exits(2).says("git repository");
    for line in ["init -q", "add .", "commit -qm first"] {
        git(&desk, line);
    }
    desk.run("src/a.sh --against nowhere").exits(2).says("no revision \"nowhere\"");
    desk.run("src/a.sh --against HEAD --case 1").exits(0).says("1 unchanged");

    desk.write("src/a.sh", solution(120, 30, 3));
    let before =
        (std::fs::read(desk.path(".git/index")).unwrap(), git(&desk, "status --porcelain"));
    desk.run("src/a.sh --against HEAD")
        .exits(1)
        .says("1 newly failing · 1 slower · 1 hungrier · 1 newly fixed");
    desk.run("src/a.sh --against HEAD --case 1").gives("AC").exits(1).says("Regressed on 1 case");
    desk.run("src/a.sh --against HEAD --case 1 --budget 1ms").says("could not tell");
    assert_eq!(
        before,
        (std::fs::read(desk.path(".git/index")).unwrap(), git(&desk, "status --porcelain"))
    );
    desk.write("src/a.sh", solution(5, 1, 0))
        .run("src/a.sh --against HEAD")
        .exits(0)
        .says("1 faster");
    desk.write("src/b.sh", SUM)
        .run("src/b.sh --against HEAD")
        .exits(2)
        .says("src/b.sh is not in HEAD");
}

#[test]
fn a_baseline_compares_verdicts_memory_and_clearly_different_times() {
    let desk = Desk::new();
    desk.write("a.sh", solution(20, 1, 2))
        .sums("tests", 3)
        .judge("run a.sh --json base.json")
        .exits(1);
    desk.run("a.sh --baseline base.json --case 1").exits(0).omits("warning");
    desk.write("a.sh", solution(200, 30, 3))
        .run("a.sh --baseline base.json")
        .exits(1)
        .says("1 newly failing · 1 slower · 1 hungrier · 1 newly fixed");
    desk.write("other.json", desk.read("base.json").replace("\"host\": \"", "\"host\": \"far-"));
    desk.run("a.sh --baseline other.json").says("another machine");
    desk.write("bad.json", "{\"format\": 2, \"results\": 5}")
        .run("a.sh --baseline bad.json")
        .exits(2)
        .says("format 2");
}

#[test]
fn failed_reruns_last_times_failures() {
    let desk = Desk::with_sums();
    desk.run("sum --failed").exits(2).says("no earlier run");
    desk.write("tests/2.ans", "0\n").run("sum").exits(1);
    desk.run("sum --case 1").exits(0);
    desk.run("sum --failed").exits(1).ran_cases("2");
    desk.write("tests/2.ans", "12\n").run("sum --failed").exits(0).ran_cases("2");
    desk.run("sum --failed").exits(0).says("Nothing failed last time");
}

#[test]
fn changed_skips_only_what_nothing_has_touched() {
    let desk = Desk::with_sums();
    desk.run("sum").exits(0);
    desk.run("sum --changed").exits(0).ran_cases("").says("3 skipped as unchanged");
    desk.write("tests/2.ans", "13\n").run("sum --changed").exits(1).ran_cases("2");
    desk.run("sum --changed").exits(1).ran_cases("2");
    desk.write("tests/2.in", "3 10\n").run("sum --changed").exits(0).ran_cases("2");
    desk.run("sum --changed -t 1").ran_cases("1 2 3");
    desk.run("sum --changed -t 1 --checker exact").ran_cases("1 2 3");
    desk.script("sum", &format!("{SUM}\n"))
        .run("sum --changed -t 1 --checker exact")
        .ran_cases("1 2 3");
    if have(&["python3"]) {
        desk.write("a.py", "from lib.add import add\nprint(add(*map(int, input().split())))\n")
            .write("lib/add.py", "add = int.__add__\n");
        desk.run("a.py").exits(0);
        desk.write("lib/add.py", "add = int.__sub__\n").run("a.py --changed").gives("WA WA WA");
        let main = "from lib import (\n    add,\n)\nprint(add.add(*map(int, input().split())))\n";
        for target in ["a.py", "--command 'python3 a.py' --tests tests"] {
            desk.write("a.py", main)
                .write("lib/add.py", "add = int.__add__\n")
                .run(target)
                .exits(0);
            desk.write("lib/add.py", "add = int.__sub__ \n")
                .run(&format!("{target} --changed"))
                .gives("WA WA WA");
        }
    }
}

#[test]
fn watch_reruns_what_a_save_affects_failures_first_and_cancels_a_run() {
    let desk = Desk::new();
    let (order, pid) = (desk.path(".order"), desk.path(".pid"));
    let save = |body: &str| {
        desk.write(".a.sh.new", format!("read a b\nprintf $a >> {}\n{body}\n", order.display()));
        std::fs::rename(desk.path(".a.sh.new"), desk.path("a.sh")).unwrap();
    };
    desk.sums("tests", 3);
    save("echo $((a + b + (a == 3)))");
    let _watcher = desk.start("run a.sh --watch -j 1 -t 30 --json tests/report.json");
    desk.hear("Watching", 1);
    save(&format!("echo $$ > {}; exec sleep 100", pid.display()));
    eventually("the sleeper starts", || std::fs::read(&pid).is_ok_and(|pid| pid.ends_with(b"\n")));
    save("echo $((a + b))");
    desk.hear("Passed 3 cases", 1);
    assert!(!is_running(&pid));
    desk.hear("Watching", 2);
    desk.write("tests/4.ans", "14\n").write("tests/4.in", "4 10\n");
    desk.hear("Passed 1 case · 3 skipped as unchanged", 1);
    assert_eq!(desk.read(".order"), "12333124");
}
