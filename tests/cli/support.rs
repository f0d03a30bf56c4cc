//! A folder of a user's files, and `judge` run in it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Adds the two numbers of its input.
pub const SUM: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// Whether these programs are installed. If not, the test is skipped in plain sight, or fails in CI.
pub fn have(programs: &[&str]) -> bool {
    let Some(missing) = programs.iter().find(|program| which::which(program).is_err()) else {
        return true;
    };
    skip(&format!("{missing} is not installed"));
    false
}

pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI skips nothing, but {reason}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // The test harness hides what `eprintln!` prints.
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("skipped {test}: {reason}\n").as_bytes(),
    )
    .unwrap();
}

/// Waits for something that has to happen. The patience is only there to end a failing test.
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !has_happened() {
        assert!(Instant::now() < deadline, "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Desk {
    outer: tempfile::TempDir,
    pub root: PathBuf,
    pub cache: PathBuf,
}

impl Desk {
    pub fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        let base = outer.path().canonicalize().unwrap();
        for folder in ["desk", "tmp"] {
            fs::create_dir(base.join(folder)).unwrap();
        }
        // Shared among the tests, so that each compiler is located only once.
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        Self { outer, root: base.join("desk"), cache }
    }

    /// With `sum`, an executable solution, and its cases `tests/1` to `tests/3`.
    pub fn with_sums() -> Self {
        let desk = Self::new();
        desk.script("sum", SUM).sums("tests", 3);
        desk
    }

    pub fn with_own_cache(self) -> Self {
        Self { cache: self.outer.path().join("cache"), ..self }
    }

    /// Where `judge` makes its scratch folders.
    pub fn temporary(&self) -> PathBuf {
        self.outer.path().join("tmp")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn script(&self, name: impl AsRef<Path>, content: &str) -> &Self {
        self.write(&name, content);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("{name}.in"), input).write(format!("{name}.ans"), answer)
    }

    /// Cases from `1` to `count`, where case n asks for n + 10.
    pub fn sums(&self, folder: &str, count: usize) -> &Self {
        (1..=count).fold(self, |desk, n| {
            desk.case(&format!("{folder}/{n}"), format!("{n} 10\n"), format!("{}\n", n + 10))
        })
    }

    /// Another program, in the same folder and environment as `judge` gets.
    pub fn other(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        command
            .env("XDG_CACHE_HOME", &self.cache)
            .env("XDG_CONFIG_HOME", self.outer.path().join("config"));
        command.env("TMPDIR", self.temporary()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// `judge` with the arguments of a line that is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.other(JUDGE);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn finish(&self, command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| {
            String::from_utf8(bytes).unwrap().replace(self.root.to_str().unwrap(), "[DESK]")
        };
        Ran {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
            json: Value::Null,
        }
    }

    pub fn judge(&self, line: &str) -> Ran {
        self.finish(&mut self.command(line))
    }

    /// `judge run`, with its JSON report.
    pub fn run(&self, line: &str) -> Ran {
        let report = self.outer.path().join("report.json");
        _ = fs::remove_file(&report);
        let ran = self.finish(self.command(&format!("run {line}")).arg("--json").arg(&report));
        Ran {
            json: fs::read(report)
                .map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap()),
            ..ran
        }
    }
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    pub json: Value,
}

impl Ran {
    fn all(&self) -> String {
        format!("{}{}exit {}", self.stdout, self.stderr, self.status)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "{text:?} is not in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} is in:\n{}", self.all());
        self
    }

    /// One field of every result, with spaces between.
    pub fn column(&self, field: &str) -> String {
        let results = self.json["results"].as_array().into_iter().flatten();
        results
            .map(|result| result[field].as_str().map_or(result[field].to_string(), str::to_owned))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// A number of the first result.
    pub fn figure(&self, field: &str) -> f64 {
        self.json["results"][0][field].as_f64().unwrap()
    }

    #[track_caller]
    pub fn gives(self, verdicts: &str) -> Self {
        assert_eq!(self.column("verdict"), verdicts, "\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn ran_cases(self, cases: &str) -> Self {
        assert_eq!(self.column("case"), cases, "\n{}", self.all());
        self
    }

    /// What the user saw, without what differs from run to run.
    pub fn screen(&self) -> String {
        const TIME: &str = r"[\d.]+ m?s";
        let measured = [
            (
                format!(r"slowest {TIME} (of {TIME}) \(.*\) · [\d.]+ .iB"),
                "slowest [TIME] $1 ([CASE]) · [MEMORY]",
            ),
            (format!(r"{TIME}, [\d.]+ .iB"), "[TIME], [MEMORY]"),
            (format!(r"(?m) · {TIME}$"), " · [TIME]"),
            (format!(r"(after|used|run \() ?{TIME}"), "$1 [TIME]"),
        ];
        measured.iter().fold(self.all(), |text, (pattern, mask)| {
            regex::Regex::new(pattern).unwrap().replace_all(&text, *mask).into_owned()
        })
    }
}

/// `tests/fixtures/NAME.rs`, compiled.
pub fn fixture(name: &str) -> PathBuf {
    let source = Path::new(REPOSITORY).join(format!("tests/fixtures/{name}.rs"));
    let version = blake3::hash(&fs::read(&source).unwrap()).to_hex();
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", &version[..8]));
    let lock = fs::File::create(program.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !program.exists() {
        let draft = program.with_extension("draft");
        assert!(
            Command::new("rustc")
                .args(["--edition=2024", "-O", "-o"])
                .args([&draft, &source])
                .status()
                .unwrap()
                .success()
        );
        fs::rename(draft, &program).unwrap();
    }
    program
}

/// Whether the process whose id is in this file is still there.
pub fn is_running(pid_file: &Path) -> bool {
    let pid = fs::read_to_string(pid_file).unwrap().trim().parse().unwrap();
    rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid).unwrap()).is_ok()
}

/// A program in the background, which is killed if the test ends before it does.
pub struct Background(pub std::process::Child);

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Desk {
    /// Starts `judge` with its output going to the hidden file `.log`.
    pub fn start(&self, line: &str) -> Background {
        let log = fs::File::create(self.path(".log")).unwrap();
        Background(self.command(line).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    /// Waits until what [`Self::start`] started has said `text` this often.
    pub fn hear(&self, text: &str, times: usize) {
        eventually(&format!("judge says {text:?} {times} times"), || {
            self.read(".log").matches(text).count() >= times
        });
    }

    /// Packs the files below `folder` as `name`.
    pub fn zip(&self, folder: &str, name: &str) -> &Self {
        let mut archive = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        for entry in walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
        {
            let (inside, options) = (
                entry.path().strip_prefix(&self.root).unwrap().to_str().unwrap(),
                zip::write::SimpleFileOptions::default(),
            );
            if let Ok(target) = fs::read_link(entry.path()) {
                archive.add_symlink(inside, target.to_str().unwrap(), options).unwrap();
            } else {
                archive.start_file(inside, options).unwrap();
                std::io::copy(&mut fs::File::open(entry.path()).unwrap(), &mut archive).unwrap();
            }
        }
        archive.finish().unwrap();
        self
    }
}
