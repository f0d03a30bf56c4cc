//! What is particular to Windows. The tests of the other files run there too.

use std::fs;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use crate::support::platform::{self, is_running};
use crate::support::{
    Background, JUDGE, Output, PYTHON, SUM, TestFolder, eventually, fixture, fixture_command,
    literal, python, require, wait_for_pid, with_slashes,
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

/// Arguments that some reader of a command line gives a meaning to.
const AWKWARD_WORDS: [&str; 12] = [
    "",
    "two words",
    "a\"b",
    r"dir\",
    r"my dir\",
    r#"\\"q" \"#,
    "%PATH%",
    "a&b|c",
    "^(x)",
    "$y`z",
    "*",
    "задача 漢",
];

const PRINTS_ARGUMENTS: &str = "import json, sys\nprint(json.dumps(sys.argv[1:]))";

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

/// Runs `judge LINE` with only these `folders` of the test on the search path.
fn judge_with_path(folder: &TestFolder, folders: &[&str], line: &str) -> Output {
    let own = folders.iter().map(|name| folder.path(name));
    let path = std::env::join_paths(own).unwrap();
    folder.output(folder.judge_command(line).env("PATH", path))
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
fn line_ends_of_windows_in_an_output_are_no_fault_and_are_not_saved() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", "print(1)\nprint(2)");
    folder.write_case("tests/1", "", "1\n2\n");
    folder.write_case("tests/2", "", "1\r\n2\r\n");
    folder.write_case("tests/3", "", "1\n2");
    folder.run("a.py --checker exact").has_verdicts("AC AC WA");
    folder.write("tests/4.in", "");
    folder.judge("accept a.py --case 4").exits(0);
    assert_eq!(folder.read("tests/4.ans"), "1\n2\n");
}

#[test]
fn paths_may_have_drives_backslashes_spaces_and_any_letters() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write("my тур 漢/lib dir/sum.h", "#define SUM(a, b) a + b\n");
    let source = "#include <stdio.h>\n#include \"lib dir/sum.h\"\n\
                  int main(void) { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", SUM(a, b)); }";
    folder.write("my тур 漢/задача é.c", source);
    folder.write_sum_cases("my тур 漢/tests/big one", 1);
    let output = folder.run(r"'.\my тур 漢\задача é.c'").exits(0).has_cases("big one/1");
    assert_eq!(output.column("solution"), "my тур 漢/задача é.c");

    folder.write("my тур 漢/lib dir/sum.h", "#define SUM(a, b) a - b\n");
    let in_capitals = folder.path("MY ТУР 漢").join("задача é.c");
    folder.output(folder.judge_command("run").arg(in_capitals)).exits(1).says("WA");
}

#[test]
fn an_executable_may_be_named_without_its_extension_unless_a_source_is() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    for line in ["sum.exe", "sum", r"'.\sum'", r"--command '.\sum'"] {
        folder.run(&format!("{line} --case 1")).exits(0);
    }
    folder.write("sum.py", SUM);
    assert_eq!(folder.run("sum --case 1").column("solution"), "sum.py");
}

#[test]
fn a_script_is_started_by_its_first_line() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    folder.write("one", "#!/usr/bin/env python3\r\nprint(1)\r\n");
    folder.run("one").exits(0);
    folder.write("other", b"\x7fELF\0\0\0\0");
    folder.run("other").exits(2).says("it was built for another system");
}

#[test]
fn a_command_line_may_use_cmd() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("a.py", "print(1)")]);
    folder.run("--command 'echo 2 >NUL && python a.py'").exits(0);
    folder.write("one.bat", "@echo 1\r\n");
    folder.run("one.bat").exits(0);
}

#[test]
fn the_stores_stand_in_is_no_python_and_py_is_one() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("a.py", "print(1)")]);
    for name in ["WindowsApps/python", "WindowsApps/python3"] {
        folder.write_program(name, "import sys\nprint('Python was not found')\nsys.exit(9009)");
    }
    let alone = judge_with_path(&folder, &["WindowsApps"], "run a.py");
    alone.exits(2).says("which is not installed (see https://www.python.org/downloads/)");

    folder.write("launcher/py.bat", format!("@\"{}\" %*\r\n", python::interpreter()));
    judge_with_path(&folder, &["WindowsApps", "launcher"], "run a.py").exits(0);
}

#[test]
fn python_reads_and_prints_utf_8() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", "word = input()\nprint(len(word), word[::-1])");
    folder.write_case("tests/1", "я漢", "2 漢я");
    folder.run("a.py").exits(0);
}

#[test]
fn arguments_reach_a_program_exactly() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", PRINTS_ARGUMENTS);
    let output = folder.output(folder.judge_command("exec a.py --").args(AWKWARD_WORDS)).exits(0);
    assert_eq!(serde_json::from_str::<Vec<String>>(&output.stdout).unwrap(), AWKWARD_WORDS);
}

#[test]
fn a_rerun_line_pastes_into_cmd() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("it's (a) & $b.py", "print(0)");
    folder.write_case("tests/5%OS% é^", "", "1");
    folder.write_case("tests/other", "", "0");
    let output = folder.run(r#""it's (a) & \$b.py""#).exits(1);
    let rerun = output.stdout.lines().find_map(|line| line.trim().strip_prefix("rerun: judge"));
    let judge = platform::real_path(JUDGE.as_ref());
    let mut cmd = folder.command("cmd");
    cmd.raw_arg(format!("/s /c \"\"{}\"{}\"", judge.display(), rerun.unwrap()));
    folder.output(&mut cmd).exits(1).says("0/1 passed").says("WA  5%OS% é^");
}

#[test]
fn exec_passes_on_any_exit_code() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", "raise SystemExit(256)");
    folder.judge("exec a.py").exits(256);
}

#[test]
fn a_source_is_built_again_while_its_last_build_is_running() {
    require!("gcc");
    let folder = TestFolder::answering_one(&[("value.h", "#define VALUE 0")]);
    let source = "#include <stdio.h>\n#include \"value.h\"\n\
                  int main(void) { printf(\"%d\\n\", VALUE); fflush(stdout); getchar(); }";
    folder.write("a.c", source);
    let mut command = folder.judge_command("exec a.c");
    let running = Background::start_logged(command.stdin(Stdio::piped()), folder.path(".log"));
    running.wait_for("0", 1);
    folder.write("value.h", "#define VALUE 1");
    folder.run("a.c").exits(0);
}

#[test]
fn a_data_file_that_is_named_with_its_drive_counts_as_read() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("data.txt", "1")]);
    for spelling in
        [literal(folder.path("data.txt")), literal(with_slashes(folder.path("data.txt")))]
    {
        folder.write("a.py", format!("print(open({spelling}).read())"));
        folder.write("data.txt", "1");
        folder.run("a.py --changed").exits(0);
        folder.write("data.txt", "22");
        folder.run("a.py --changed").exits(1);
    }
}

#[test]
fn a_problem_is_packed_for_a_judge_on_linux() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.judge("new sum --full").exits(0);
    folder.judge("pack sum -o sum.zip").exits(0);
    let mut package =
        zip::ZipArchive::new(fs::File::open(folder.path("sum.zip")).unwrap()).unwrap();
    let mut answers = 0;
    for index in 0..package.len() {
        let entry = package.by_index(index).unwrap();
        let name = entry.name().unwrap().into_owned();
        assert!(!name.contains('\\'), "{name}");
        if name.ends_with("/run") || name.ends_with("/build") {
            assert_eq!(entry.unix_mode().unwrap() & 0o111, 0o111, "{name}");
        }
        answers += usize::from(name.ends_with(".ans"));
        assert!(!std::io::read_to_string(entry).unwrap().contains('\r'), "{name}");
    }
    assert!(answers > 0);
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

#[test]
fn checkers_and_validators_get_the_line_ends_that_an_output_has() {
    require!(PYTHON);
    let folder = TestFolder::new();
    let settings =
        "checker = 'check.py'\nvalidator = 'valid.py'\nsolutions = [{ source = 'a.py' }]";
    folder.write("p/problem.toml", settings);
    folder.write(
        "p/check.py",
        "import sys\nexit(open(sys.argv[2], 'rb').read() != open(sys.argv[3], 'rb').read())",
    );
    folder.write("p/valid.py", "import sys\nexit(sys.stdin.buffer.read() != b'1 2\\n')");
    folder.write("p/a.py", SUM);
    folder.write_case("p/1", "1 2\r\n", "3\r\n");
    folder.run("p").exits(0);
    folder.judge("verify p").exits(0);
}

#[test]
fn wildcards_stand_for_files_but_not_in_the_names_of_cases() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("[x]/a.py", "print(1)"), ("[x]/B.PY", "print(1)")]);
    let output = folder.run(r"'[x]\*.py' --tests tests --case '*'").exits(0);
    assert_eq!(output.column("solution"), "[x]/B.PY [x]/a.py");
}

#[test]
fn a_report_that_another_program_has_open_is_kept_and_the_cause_is_named() {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok");
    let run = format!("run {} --json", fixture_command("broken", "sleep 0"));
    folder.judge(&format!("{run} NUL")).exits(0);
    folder.judge(&format!("{run} open.json")).exits(0);
    let before = folder.read("open.json");
    let _held =
        fs::File::options().read(true).share_mode(1).open(folder.path("open.json")).unwrap();
    folder.judge(&format!("{run} open.json")).exits(2).says("open in another program; close that");
    assert_eq!(folder.read("open.json"), before);
}

#[test]
fn the_name_of_a_device_is_no_id() {
    TestFolder::new().judge("new aux").exits(2).says("try `aux-problem`");
}

#[test]
fn a_compiler_names_a_source_as_the_user_does() {
    require!(PYTHON, "gcc");
    let folder = TestFolder::answering_one(&[]);
    for name in ["é.c", "ошибка.c", "ошибка.py"] {
        folder.write(name, "not a program");
        let message = folder.run(name).has_verdicts("CE").column("message");
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn a_library_beside_an_executable_counts_as_part_of_it() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("helper.dll", "first");
    folder.run("sum --case 1 --changed").has_cases("1");
    folder.run("sum --case 1 --changed").has_cases("");
    folder.write("helper.dll", "second");
    folder.run("sum --case 1 --changed").has_cases("1");
}
