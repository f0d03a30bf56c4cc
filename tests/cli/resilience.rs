//! Interruptions, and machines that do not cooperate.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::support::platform::TEMPORARY_FOLDER_VARIABLE;
use crate::support::{PYTHON, TestFolder, require};

/// The commands that are killed, in the order in which they take turns.
#[derive(Clone, Copy)]
enum Step {
    Generate,
    Accept,
    Report,
    Stress,
    Compile,
}

/// How many lines `a.c` prints. An answer is long so that a kill can fall while it is written.
const ANSWER_LINES: usize = 20_000;

impl Step {
    const ALL: [Self; 5] =
        [Self::Generate, Self::Accept, Self::Report, Self::Stress, Self::Compile];

    fn line(self) -> &'static str {
        match self {
            Self::Generate => "gen p",
            Self::Accept => "accept p --replace",
            Self::Report => "run p --json r.json --html r.html",
            Self::Stress => "stress problems/p/wrong --seed 9 --no-shrink",
            Self::Compile => "run p",
        }
    }

    /// Gives the command some files to write.
    fn prepare(self, folder: &TestFolder, round: usize) {
        match self {
            Self::Generate => _ = fs::remove_dir_all(folder.path("testdata/p")),
            Self::Accept => {
                folder.write_case("testdata/p/old", "4\n", "old\n");
                folder.write("testdata/p/new.in", "5\n");
            }
            Self::Compile => write_repeater(folder, round),
            Self::Report | Self::Stress => {}
        }
    }
}

/// Writes `a.c`, which repeats its input on many lines. Each `version` has to be compiled anew.
fn write_repeater(folder: &TestFolder, version: usize) {
    let source = format!(
        r#"
        // Version {version}
        #include <stdio.h>
        int main(void) {{
            int n;
            scanf("%d", &n);
            for (int i = 0; i < {ANSWER_LINES}; i++) printf("%d\n", n);
        }}"#
    );
    folder.write_text("problems/p/a.c", &source);
}

fn workspace_to_interrupt() -> TestFolder {
    let manifest = "
        generator = 'gen'
        [[solutions]]
        source = 'a.c'
        [[generate]]
        name = 'g'
        size = 1
        count = 3";
    let folder = TestFolder::new();
    folder.write_text("problems/p/problem.toml", manifest);
    folder.write_program("problems/p/gen", "import sys; print(sys.argv[1])");
    folder.write_program("problems/p/wrong", "print(0)");
    write_repeater(&folder, 0);
    folder
}

/// Runs each step to its end, and returns how long each took.
fn time_steps(folder: &TestFolder, round: usize) -> [Duration; 5] {
    Step::ALL.map(|step| {
        step.prepare(folder, round);
        let start = Instant::now();
        folder.judge(step.line());
        start.elapsed()
    })
}

/// Asserts that every answer and report is either the old one or the new one, in full.
fn assert_files_are_whole(folder: &TestFolder, round: usize) {
    for file in folder.files_below("testdata/p") {
        if file.extension().is_some_and(|extension| extension == "ans") {
            let answer = folder.read(&file);
            let is_whole = answer == "old\n" || answer.lines().count() == ANSWER_LINES;
            assert!(is_whole, "round {round}: {file:?} is half-written");
        }
    }
    assert!(folder.read_json("r.json").is_object());
    assert!(folder.read("r.html").ends_with("</html>"));
}

#[test]
fn being_killed_at_any_moment_loses_nothing() {
    require!(PYTHON, "gcc");
    let folder = workspace_to_interrupt();
    // Each step is timed, once the cache is warm, so that the kills fall all over its run.
    time_steps(&folder, 1);
    let durations = time_steps(&folder, 2);

    let mut random = fastrand::Rng::with_seed(1);
    for round in 3..23 {
        for (step, duration) in Step::ALL.into_iter().zip(durations) {
            step.prepare(&folder, round);
            let judge = folder.start(step.line());
            thread::sleep(duration.mul_f64(1.2 * random.f64()));
            drop(judge);
            assert_files_are_whole(&folder, round);
        }
        // Whatever the kills left in the cache, the next run must work.
        folder.write("testdata/p/old.ans", "4\n".repeat(ANSWER_LINES));
        folder.run("p --case old").exits(0);
    }
}

/// Runs four commands that use the same cache at once. Each must succeed.
fn run_at_once(folder: &TestFolder) {
    let lines = [
        "run all",
        "run all --changed",
        "run problems/p/a.c --tests t.zip",
        "run problems/p/a.c --tests t.zip",
    ];
    thread::scope(|scope| {
        for line in lines {
            scope.spawn(move || folder.judge(line).exits(0));
        }
    });
}

/// Whether this file of the cache describes other files, as opposed to being a cached one.
fn is_bookkeeping(file: &Path) -> bool {
    file.ends_with("record") || file.ends_with("seal")
}

#[test]
fn two_runs_share_a_workspace_and_a_damaged_cache_is_rebuilt() {
    require!("gcc");
    let source = r#"
        #include <stdio.h>
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }"#;
    let folder = TestFolder::new();
    folder.write_text("problems/p/a.c", source);
    folder.write("problems/p/problem.toml", "[[solutions]]\nsource = 'a.c'\n");
    folder.write_sum_cases("testdata/p", 20);
    folder.zip("testdata", "t.zip");
    run_at_once(&folder);

    for file in folder.files_below(".judge") {
        folder.write(file, "");
    }
    run_at_once(&folder);

    for file in folder.files_below(".judge") {
        if !is_bookkeeping(&file) {
            folder.write(file, "garbage");
        }
    }
    run_at_once(&folder);
}

/// This test needs Unix modes and users. Its solution is in Bash, because Python may be installed
/// in a home folder that the user `nobody` cannot read.
#[cfg(unix)]
#[test]
fn a_read_only_workspace_is_judged_with_the_users_cache() {
    use crate::support::JUDGE;
    use crate::support::platform::{drop_privileges, set_mode};

    require!("bash");
    let folder = TestFolder::new().with_private_cache();
    folder.write("problems/p/a.sh", "read a b\necho $((a + b))\n");
    folder.write("problems/p/problem.toml", "[[solutions]]\nsource = 'a.sh'\n");
    folder.write_sum_cases("testdata/p", 1);

    // Any user may run this copy of `judge`, and write everywhere but in the workspace.
    let outer = folder.root.parent().unwrap();
    let judge = outer.join("judge");
    fs::copy(JUDGE, &judge).unwrap();
    set_mode(outer, 0o777);
    set_mode(&folder.scratch(), 0o777);
    set_mode(&folder.root, 0o555);

    let mut command = folder.command(judge);
    drop_privileges(&mut command);
    folder.output(command.args(["run", "all"])).exits(0);
    folder.output(command.args(["--json", "r.json"])).exits(2).says("cannot write r.json");
    assert!(!folder.exists(".judge"));
    set_mode(&folder.root, 0o755);
}

#[test]
fn a_closed_pipe_is_no_error() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = folder.judge_command("run sum --json r.json");
    let output = folder.output(command.stdout(writer)).exits(0);
    assert_eq!(output.stderr, "");
    assert!(folder.read("r.json").contains("\"AC\""));
}

/// `/dev/full` is a Unix device.
#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error() {
    require!(PYTHON);
    let Ok(full) = fs::File::options().write(true).open("/dev/full") else {
        return crate::support::skip("there is no /dev/full");
    };
    let folder = TestFolder::with_sum();
    let mut command = folder.judge_command("run sum");
    folder.output(command.stdout(full)).exits(2).says("No space left");
    folder.judge("run sum --json /dev/full").exits(2).says("No space left");
}

#[test]
fn a_missing_temporary_folder_is_an_error_that_names_its_variable() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    let mut command = folder.judge_command("run sum");
    command.env(TEMPORARY_FOLDER_VARIABLE, folder.path("missing"));
    folder.output(&mut command).exits(2).says(&format!("check {TEMPORARY_FOLDER_VARIABLE}"));
}
