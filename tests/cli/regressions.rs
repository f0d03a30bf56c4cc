//! `--against`, `--baseline`, `--failed`, `--changed` and `--watch`.

use std::fs;

use crate::support::{
    PYTHON, SUM, TestFolder, commit_everything, git, kattis, literal, platform, quote, require,
    unindent, wait_for_pid,
};

const EVERY_KIND_OF_CHANGE: &str = "1 newly failing · 1 slower · 1 hungrier · 1 newly fixed";

/// A version of a solution that adds two numbers.
struct Version {
    /// The CPU time that it takes on case 1, the interpreter's start included.
    cpu_ms: u32,
    /// The memory that it fills on case 1.
    memory_mib: u32,
    /// The case that it gets wrong, or 0 for none.
    wrong_case: u32,
}

const ORIGINAL: Version = Version { cpu_ms: 50, memory_mib: 1, wrong_case: 2 };
const WORSE: Version = Version { cpu_ms: 160, memory_mib: 30, wrong_case: 3 };
const BETTER: Version = Version { cpu_ms: 0, memory_mib: 1, wrong_case: 0 };

impl Version {
    fn source(&self) -> String {
        let Self { cpu_ms, memory_mib, wrong_case } = self;
        unindent(&format!(
            "
            import time
            a, b = map(int, input().split())
            if a == 1:
                ballast = b'x' * ({memory_mib} << 20)
                while time.process_time() < {cpu_ms} / 1000:
                    pass
            print(a + b + (a == {wrong_case}))"
        ))
    }
}

/// A folder with the original `src/a.py` and three cases.
fn folder_with_original() -> TestFolder {
    let folder = TestFolder::new();
    // Without its site packages, Python starts in a small part of the original's time.
    folder.write("judge.toml", "[languages.python]\nrun_flags = '-S'\n");
    folder.write("src/a.py", ORIGINAL.source());
    folder.write_sum_cases("src/tests", 3);
    folder
}

#[test]
fn the_old_version_is_built_with_the_flags_of_its_revision() {
    require!("gcc", "git");
    let source = "#include <stdio.h>\nint main(void) { printf(\"%d\", X); }";
    let settings = "[languages.c]\nflags = '-DX=1'";
    let folder = TestFolder::answering_one(&[("a.c", source), ("judge.toml", settings)]);
    commit_everything(&folder);
    folder.run("a.c --against HEAD").exits(0).says("1 unchanged").omits("warning");
    folder.write("judge.toml", settings.replace('1', "2"));
    folder.run("a.c --against HEAD").exits(1).says("1 newly failing");
}

/// Only Unix lets anyone make a link.
#[cfg(unix)]
#[test]
fn an_absolute_link_leads_the_old_version_to_the_old_file() {
    require!(PYTHON, "git");
    let folder = TestFolder::answering_one(&[("lib/real.py", "print(1)")]);
    platform::symlink(folder.path("lib/real.py"), folder.path("a.py")).unwrap();
    commit_everything(&folder);
    folder.write("lib/real.py", "print(2)");
    folder.run("a.py --against HEAD").exits(1).says("1 newly failing");
}

#[test]
fn the_files_whose_old_state_is_unknown_are_named() {
    require!("gcc", "git");
    let folder = TestFolder::answering_one(&[("../outside.h", "#include <stdio.h>")]);
    let header = folder.path("../outside.h");
    folder.write("a.c", format!("#include {header:?}\nint main(void) {{ puts(\"1\"); }}"));
    commit_everything(&folder);
    folder.write("judge.toml", "");
    let output = folder.run("a.c --against HEAD").exits(0).says("1 unchanged");
    output.says("both versions use today's").says("outside.h").says("judge.toml");
}

#[test]
fn a_case_whose_files_have_changed_since_the_baseline_is_not_compared() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.judge("run sum --json base.json").exits(0);
    folder.write_case("tests/2", "3 10\n", "13\n");
    folder.rename("tests", "samples");
    let output = folder.judge("run sum --baseline base.json");
    output.says("the files of 2 have changed since base.json").says("1 not compared");
}

#[test]
fn against_needs_a_repository_a_revision_and_the_file_in_it() {
    require!(PYTHON, "git");
    let folder = folder_with_original();
    folder.run("src/a.py --against HEAD").exits(2).says("git repository");

    commit_everything(&folder);
    folder.run("src/a.py --against nowhere").exits(2).says("no revision \"nowhere\"");

    folder.write("src/b.py", SUM);
    folder.run("src/b.py --against HEAD").exits(2).says("src/b.py is not in HEAD");
}

#[test]
fn against_a_revision_finds_each_kind_of_change_and_touches_nothing() {
    require!(PYTHON, "git");
    let folder = folder_with_original();
    commit_everything(&folder);
    folder.run("src/a.py --against HEAD --case 1").exits(0).says("1 unchanged");

    folder.write("src/a.py", WORSE.source());
    let index = fs::read(folder.path(".git/index")).unwrap();
    let status = git(&folder, "status --porcelain");
    folder.run("src/a.py --against HEAD").exits(1).says(EVERY_KIND_OF_CHANGE);
    let output = folder.run("src/a.py --against HEAD --case 1");
    output.has_verdicts("AC").exits(1).says("Regressed on 1 case");
    folder.run("src/a.py --against HEAD --case 1 --budget 1ms").says("could not tell");
    assert_eq!(fs::read(folder.path(".git/index")).unwrap(), index);
    assert_eq!(git(&folder, "status --porcelain"), status);

    folder.write("src/a.py", BETTER.source());
    folder.run("src/a.py --against HEAD").exits(0).says("1 faster");
}

#[test]
fn against_sees_the_old_files_of_a_submodule_even_from_within_a_hook() {
    require!(PYTHON, "git");
    let folder = TestFolder::new();
    folder.write("src/a.py", "from lib.add import add\nprint(add(*map(int, input().split())))");
    folder.write("src/lib/add.py", "add = int.__add__");
    folder.write_sum_cases("src/tests", 1);
    for line in ["init -q", "add .", "commit -qm first"] {
        git(&folder, &format!("-C src/lib {line}"));
    }
    commit_everything(&folder);
    folder.write("src/lib/add.py", "add = int.__mul__");
    git(&folder, "-C src/lib commit -qam second");

    let mut hook = folder.judge_command("run src/a.py --against HEAD");
    hook.env("GIT_DIR", folder.path(".git")).env("GIT_INDEX_FILE", ".git/index");
    folder.output(&mut hook).exits(1).says("1 newly failing").omits("warning");
}

#[test]
fn only_what_was_really_compared_is_called_unchanged() {
    require!(PYTHON, "git");
    let folder = TestFolder::new();
    folder.write("broken.py", "print(");
    folder.write("crash.py", "raise SystemExit(1)");
    folder.write_sum_cases("tests", 1);
    commit_everything(&folder);
    for source in ["broken.py", "crash.py", "new.py"] {
        folder.write(source, "print(0)");
    }
    let output = folder.run("broken.py crash.py new.py --against HEAD");
    output.says("2 not compared · 1 failing in another way").omits("unchanged");
}

#[test]
fn a_baseline_compares_verdicts_memory_and_clearly_different_times() {
    require!(PYTHON);
    let folder = folder_with_original();
    folder.judge("run src/a.py --json base.json").exits(1);
    folder.run("src/a.py --baseline base.json --case 1").exits(0).omits("warning");

    folder.write("src/a.py", WORSE.source());
    folder.run("src/a.py --baseline base.json").exits(1).says(EVERY_KIND_OF_CHANGE);
}

#[test]
fn a_baseline_from_another_machine_or_of_another_format_is_named() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.judge("run sum --json base.json").exits(0);
    let mut baseline = folder.read_json("base.json");
    baseline["machine"]["host"] = "far-away".into();
    folder.write("other.json", baseline.to_string());
    folder.run("sum --baseline other.json").says("another machine");

    folder.rename("tests/3.in", "tests/4.in");
    folder.rename("tests/3.ans", "tests/4.ans");
    folder.run("sum --baseline base.json").says("cases that are gone: 3").says("1 not compared");

    folder.write("bad.json", r#"{"format": 2, "results": 5}"#);
    folder.run("sum --baseline bad.json").exits(2).says("format 2");
}

#[test]
fn failed_reruns_last_times_failures() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.run("sum --failed").exits(2).says("no earlier run");

    folder.write("tests/2.ans", "0\n");
    folder.run("sum").exits(1);
    // A run of other cases does not make it forget the failure.
    folder.run("sum --case 1").exits(0);
    folder.run("sum --failed").exits(1).has_cases("2");

    folder.write("tests/2.ans", "12\n");
    folder.run("sum --failed").exits(0).has_cases("2");
    folder.run("sum --failed").exits(0).says("Nothing failed last time");
}

#[test]
fn changed_skips_only_what_nothing_has_touched() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.run("sum").exits(0);
    folder.run("sum --changed").exits(0).has_cases("").says("3 skipped as unchanged");

    // A case runs when its files change, and goes on running while it fails.
    folder.write("tests/2.ans", "13\n");
    folder.run("sum --changed").exits(1).has_cases("2");
    folder.run("sum --changed").exits(1).has_cases("2");
    folder.write("tests/2.in", "3 10\n");
    folder.run("sum --changed").exits(0).has_cases("2");

    // Every case runs when the limits, the checker or the solution change.
    folder.run("sum --changed -t 1").has_cases("1 2 3");
    folder.run("sum --changed -t 1 --checker exact").has_cases("1 2 3");
    folder.write_program("sum", &format!("{SUM}# Edited."));
    folder.run("sum --changed -t 1 --checker exact").has_cases("1 2 3");
}

/// Asserts that `--changed` judges `target` again when `lib/add.py`, which `source` imports,
/// changes. The source is saved as `a.py`.
#[track_caller]
fn assert_import_is_followed(source: &str, target: &str) {
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 3);
    folder.write("a.py", source);
    folder.write("lib/add.py", "add = int.__add__\n");
    folder.run(target).exits(0);

    // Python's own cache of bytecode goes by a file's size and by whole seconds.
    let padding = if target.starts_with("--command") { " " } else { "" };
    folder.write("lib/add.py", format!("add = int.__sub__{padding}\n"));
    folder.run(&format!("{target} --changed")).has_verdicts("WA WA WA");
}

#[test]
fn changed_follows_the_imports_of_python() {
    require!(PYTHON);
    let on_one_line = "from lib.add import add\nprint(add(*map(int, input().split())))\n";
    assert_import_is_followed(on_one_line, "a.py");

    let in_brackets = "from lib import (\n    add,\n)\nprint(add.add(*map(int, input().split())))";
    assert_import_is_followed(in_brackets, "a.py");
    let command = quote(format!("{PYTHON} a.py"));
    assert_import_is_followed(in_brackets, &format!("--command {command} --tests tests"));
}

/// Saves `a.py` in one step, as editors do. It adds its case's number to the file `.order`, and
/// then runs `last_line` with the numbers `a` and `b`.
fn save_watched_solution(folder: &TestFolder, last_line: &str) {
    // The path is given in two parts, since a file that a source names would count as its input.
    let path = folder.path(".order").display().to_string();
    let order_file = format!("{} + {}", literal(&path[..1]), literal(&path[1..]));
    let source = format!(
        "
        import os, pathlib, time
        a, b = map(int, input().split())
        with open({order_file}, 'a') as order:
            order.write(str(a))
        {last_line}"
    );
    folder.write_text(".a.py.new", &source);
    folder.rename(".a.py.new", "a.py");
}

#[test]
fn watch_reruns_what_a_save_affects_failures_first_and_cancels_a_run() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_sum_cases("tests", 3);

    // The first run takes the cases 1, 2 and 3, and fails on the last.
    save_watched_solution(&folder, "print(a + b + (a == 3))");
    let judge = folder.start("run a.py --watch -j 1 -t 30 --json tests/report.json");
    judge.wait_for("Watching", 1);

    // The second starts with case 3, and hangs there.
    let pid_file = literal(folder.path(".pid"));
    let write_pid = format!(r"pathlib.Path({pid_file}).write_text('%d\n' % os.getpid())");
    save_watched_solution(&folder, &format!("{write_pid}; time.sleep(100)"));
    let sleeper = wait_for_pid(&folder.path(".pid"));

    // The third cancels the second, and takes the cases 3, 1 and 2.
    save_watched_solution(&folder, "print(a + b)");
    judge.wait_for("Passed 3 cases", 1);
    assert!(!platform::is_running(sleeper));
    judge.wait_for("Watching", 2);

    // The fourth takes only the new case. Its answer comes first, so that it is never unchecked.
    folder.write("tests/4.ans", "14\n");
    folder.write("tests/4.in", "4 10\n");
    judge.wait_for("Passed 1 case · 3 skipped as unchanged", 1);
    assert_eq!(folder.read(".order"), ["123", "3", "312", "4"].concat());
}

#[test]
fn watch_follows_the_settings_of_a_package_even_while_they_are_broken() {
    require!(PYTHON);
    let folder = kattis::package("name: [");
    folder.write("p/data/sample/1.ans", "11.5\n");
    let judge = folder.start("run p --watch -t 5");
    judge.wait_for("Watching", 1);
    folder.write("p/problem.yaml", "name: Sum");
    judge.wait_for("Failed 1 of 1", 1);
    folder.write("p/data/testdata.yaml", "output_validator_flags: float_absolute_tolerance 0.6");
    judge.wait_for("Passed 1 case", 1);
}

#[test]
fn a_checkout_with_other_line_ends_has_the_same_cases_and_sources() {
    require!(PYTHON);
    let folder = TestFolder::new();
    let write_files = |line_end: &str| {
        folder.write("a.py", SUM.replace('\n', line_end));
        folder.write_case("tests/1", format!("1 2{line_end}"), format!("3{line_end}"));
        folder.write_case("tests/2", format!("2 2{line_end}").repeat(20_000), "4");
    };
    write_files("\n");
    folder.judge("run a.py --json base.json").exits(0);
    folder.judge("run a.py --shard 1/2 --json first.json").exits(0);
    write_files("\r\n");
    folder.judge("run a.py --shard 2/2 --json second.json").exits(0);
    folder.judge("report first.json second.json").exits(0);
    folder.write("a.py", "print(0)");
    folder.judge("run a.py --baseline base.json").exits(1).says("2 newly failing");
}
