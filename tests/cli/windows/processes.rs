//! Limits, crashes, pipes and clean-up.

use std::fs;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use crate::support::platform::is_running;
use crate::support::{
    Output, PYTHON, SUM, TestFolder, eventually, fixture, fixture_command, literal, platform,
    require, wait_for_pid,
};

/// Crashes in the way that its input names.
const CRASHING: &str = "
    #include <assert.h>
    #include <stdio.h>
    int main(void) {
        volatile int zero = 0, way;
        scanf(\"%d\", (int *)&way);
        if (way == 1) return *(volatile int *)(size_t)zero;
        if (way == 2) return way / zero;
        assert(way == 3);
        return -1;
    }";

/// Recurses to a depth of about as many KiB as its input says.
const RECURSING: &str = "
    #include <stdio.h>
    int descend(int depth) {
        volatile char frame[1000];
        frame[0] = 0;
        return depth ? descend(depth - 1) + frame[0] : 1;
    }
    int main(void) { int depth; scanf(\"%d\", &depth); printf(\"%d\\n\", descend(depth)); }";

/// A solution that starts a child, writes the child's id to `pid_file`, and then runs `last_line`.
fn parent_of_sleeper(pid_file: &Path, last_line: &str) -> String {
    format!(
        "import subprocess, time\n\
         child = subprocess.Popen([{}, 'sleep', '20000'], creationflags=subprocess.DETACHED_PROCESS)\n\
         with open({}, 'w') as file: print(child.pid, file=file)\n\
         {last_line}\n",
        literal(fixture("broken")),
        literal(pid_file),
    )
}

#[test]
fn crashes_are_named() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write_text("a.c", CRASHING);
    for way in ["1", "2", "3", "4"] {
        folder.write_case(&format!("tests/{way}"), way, "");
    }
    let output = folder.run("a.c").exits(1).has_verdicts("RE RE RE RE");
    assert_eq!(
        output.column("message"),
        "crashed with an access violation (invalid memory access) \
         crashed with an integer division by zero exited with status -1 \
         exited with status 3, as abort() does (failed assertion or uncaught exception)"
    );
}

#[test]
fn the_stack_of_a_build_may_take_the_whole_memory_limit() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write_text("a.c", RECURSING);
    folder.write_case("tests/1", "200000", "1");
    folder.write_case("tests/2", "1500000", "1");
    folder.run("a.c --memory-limit 256 --time-limit 20").has_verdicts("AC MLE");
}

#[test]
fn so_may_that_of_an_executable_which_is_left_as_it_is() {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok");
    let before = fs::read(fixture("broken")).unwrap();
    let recurse = |mib| fixture_command("broken", &format!("recurse {mib}")) + " --time-limit 20";
    folder.run(&recurse(64)).exits(0);
    let too_deep = folder.run(&format!("{} --memory-limit 64", recurse(1024)));
    too_deep.has_verdicts("RE").says("crashed with a stack overflow");
    assert!(fs::read(fixture("broken")).unwrap() == before);
}

#[test]
fn the_sandbox_is_refused_with_the_reason() {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok");
    let output = folder.run(&format!("{} --sandbox", fixture_command("broken", "sleep 0")));
    output.exits(2).says("which Windows does not have; nothing was run");
}

#[test]
fn a_report_says_if_wall_time_has_stood_for_cpu_time() {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok");
    let output = folder.run(&fixture_command("broken", "sleep 500")).exits(0);
    let says_so = output.report["warnings"].to_string().contains("wall time stands for it");
    assert_eq!(output.number("cpu_ms") >= 400.0, says_so, "{}", output.report);
}

#[test]
fn a_child_that_has_detached_itself_ends_with_its_case() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    folder.write("a.py", parent_of_sleeper(&folder.path("pid"), "print(1)"));
    folder.run("a.py --time-limit 10").exits(0);
    assert!(!is_running(wait_for_pid(&folder.path("pid"))));
}

#[test]
fn nothing_outlives_a_judge_that_is_killed_and_the_next_one_tidies_up() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("b.py", "print(1)")]);
    folder.write("a.py", parent_of_sleeper(&folder.path("pid"), "time.sleep(20)"));
    let judge = folder.start("run a.py --time-limit 30");
    let pid = wait_for_pid(&folder.path("pid"));
    assert!(is_running(pid));
    drop(judge);
    let killed_at = Instant::now();
    eventually("the child has ended", || !is_running(pid));
    assert!(killed_at.elapsed().as_secs() < 15, "the child ended by itself");
    folder.run("b.py").exits(0);
    assert!(folder.is_scratch_empty());
}

#[test]
fn ctrl_c_ends_everything_and_gives_no_verdict() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    folder.write("a.py", parent_of_sleeper(&folder.path("pid"), "time.sleep(20)"));
    let mut command = folder.judge_command("run a.py --time-limit 30");
    command
        .creation_flags(platform::OWN_HIDDEN_CONSOLE)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let judge = command.spawn().unwrap();
    let pid = wait_for_pid(&folder.path("pid"));
    platform::press_ctrl_c(judge.id());
    let output = Output::new(judge.wait_with_output().unwrap(), &folder.root);
    output.exits(0xC000_013A_u32 as i32).omits("RE");
    assert!(!is_running(pid) && folder.is_scratch_empty());
}

#[test]
fn exec_passes_on_any_exit_code() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", "raise SystemExit(256)");
    folder.judge("exec a.py").exits(256);
}

/// Sends the input to its one process, and gives full marks if the reply is 7.
const MANAGER: &str = "
    import sys
    with open(sys.argv[2], 'w') as to_solution:
        to_solution.write(open('input.txt').read())
    print(int(open(sys.argv[1]).read() == '7\\n'))";

#[test]
fn a_manager_talks_with_a_solution_over_named_pipes() {
    require!(PYTHON);
    let by_paths = "import sys\n\
        print(sum(map(int, open(sys.argv[1]).read().split())), file=open(sys.argv[2], 'w'))";
    for (channel, right) in [("stdio", SUM), ("fifo", by_paths)] {
        let folder = TestFolder::new();
        let settings = format!("manager = 'manager.py'\nchannel = '{channel}'\ntime_limit = 10");
        folder.write("p/problem.toml", settings);
        folder.write_text("p/manager.py", MANAGER);
        folder.write_case("p/1", "3 4\n", "");
        folder.write("right.py", right);
        folder.write("silent.py", "");
        folder.write("failing.py", "exit(3)");
        folder.run("right.py silent.py failing.py --tests p").has_verdicts("AC WA RE");
    }
}

#[test]
fn a_file_of_output_cannot_grow_without_end() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    let flood =
        "import time\nfile = open('x.out', 'wb', 0)\nfile.write(bytes(3 << 20))\ntime.sleep(20)";
    folder.write("a.py", flood);
    let output = folder.run("a.py --output-file x.out --output-limit 1 --time-limit 30");
    assert!(output.has_verdicts("OLE").number("wall_ms") < 15_000.0, "it ended by itself");
}

#[test]
fn only_a_language_that_asks_for_it_has_its_stack_enlarged() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("a.go", "package main")]);
    let copy = "import shutil, sys; shutil.copy(sys.argv[1], sys.argv[2])";
    folder.write_program("compiler", copy);
    let (compiler, executable) = (literal(folder.path("compiler")), literal(fixture("broken")));
    let row = format!(
        "extensions = ['go']\nrun = '{{exe}}'\ncompile = [{compiler}, {executable}, '{{exe}}']"
    );
    // Go's runtime refuses to start on a large stack.
    for (key, is_enlarged) in [("", false), ("native_stack = true", true)] {
        folder.write("judge.toml", format!("[languages.mine]\n{row}\n{key}"));
        assert_eq!(folder.judge("exec a.go -- recurse 16").status == 0, is_enlarged, "{key}");
    }
}
