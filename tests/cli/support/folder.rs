//! A temporary folder of a user's files, and `judge` run in it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::background::Background;
use super::output::Output;
use super::text::unindent;
use super::{platform, python};

/// The binary under test.
pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Tests for two systems may share one target folder.
const CACHE_NAME: &str = if cfg!(windows) { "windows-cache" } else { "cache" };

/// The folder that a test's commands run in. It is deleted when this value is dropped.
///
/// Every `name` below is a path from that folder, and folders are made as they are needed.
pub struct TestFolder {
    /// Holds `root`, and beside it what `judge` must not find there, such as its scratch folders.
    outer: TempDir,
    pub root: PathBuf,
    /// The user's cache folder.
    cache: PathBuf,
}

/// Making a folder.
impl TestFolder {
    /// An empty folder. It shares the user's cache with other tests, so that each compiler is
    /// located only once.
    pub fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = platform::real_path(outer.path()).join("work");
        let cache = platform::real_path(env!("CARGO_TARGET_TMPDIR").as_ref()).join(CACHE_NAME);
        let folder = Self { outer, root, cache };
        fs::create_dir(&folder.root).unwrap();
        fs::create_dir(folder.scratch()).unwrap();
        folder
    }

    /// A folder with the program `sum`, and its cases `tests/1` to `tests/3`. It needs Python.
    pub fn with_sum() -> Self {
        let folder = Self::new();
        folder.write_program("sum", python::SUM);
        folder.write_sum_cases("tests", 3);
        folder
    }

    /// A folder with these files, which may be indented, and one case whose answer is 1.
    pub fn answering_one(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        folder.write_case("tests/1", "", "1");
        for (name, content) in files {
            folder.write_text(name, content);
        }
        folder
    }

    /// The same folder with an empty cache, at `cache` beside the root.
    pub fn with_private_cache(self) -> Self {
        Self { cache: self.outer.path().join("cache"), ..self }
    }
}

/// Reading and writing files.
impl TestFolder {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// The system's temporary folder as `judge` sees it, where it makes its scratch folders.
    pub fn scratch(&self) -> PathBuf {
        self.outer.path().join("tmp")
    }

    /// Whether `judge` has removed all its scratch folders.
    pub fn is_scratch_empty(&self) -> bool {
        fs::read_dir(self.scratch()).unwrap().next().is_none()
    }

    pub fn exists(&self, name: impl AsRef<Path>) -> bool {
        self.path(name).exists()
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, name: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Writes exactly `content`.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes `text` without the indentation that it has in the test.
    pub fn write_text(&self, name: impl AsRef<Path>, text: &str) {
        self.write(name, unindent(text));
    }

    /// Writes a program that runs this Python `script`, which may be indented. The module
    /// [`python`] tells what file that makes on each system.
    pub fn write_program(&self, name: &str, script: &str) {
        self.write_executable(name, python::executable(&unindent(script)));
    }

    /// Writes exactly `content` as the program `name`.
    pub fn write_executable(&self, name: &str, content: impl AsRef<[u8]>) {
        let file_name = python::file_name(name);
        self.write(&file_name, content);
        platform::make_executable(&self.path(file_name));
    }

    /// Writes `NAME.in` and `NAME.ans`.
    pub fn write_case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(format!("{name}.in"), input);
        self.write(format!("{name}.ans"), answer);
    }

    /// Writes the cases `1` to `count` in `folder`. Case n asks for the sum of n and 10.
    pub fn write_sum_cases(&self, folder: &str, count: usize) {
        for number in 1..=count {
            let input = format!("{number} 10\n");
            let answer = format!("{}\n", number + 10);
            self.write_case(&format!("{folder}/{number}"), input, answer);
        }
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove_folder(&self, name: &str) {
        fs::remove_dir_all(self.path(name)).unwrap();
    }

    /// The paths of the files and links below `folder`, at any depth.
    pub fn files_below(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let entries = WalkDir::new(self.path(folder)).into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.into_path()).collect()
    }

    /// Copies what is below `source`, a folder anywhere, into this folder.
    pub fn copy_from(&self, source: &Path) {
        let source = &platform::real_path(source);
        for file in self.files_below(source) {
            self.write(file.strip_prefix(source).unwrap(), fs::read(&file).unwrap());
        }
    }

    /// Packs `folder` itself, with its files and links, as the archive `name`.
    pub fn zip(&self, folder: &str, name: &str) {
        let mut archive = ZipWriter::new(File::create(self.path(name)).unwrap());
        let options = SimpleFileOptions::default();
        for file in self.files_below(folder) {
            let entry = file.strip_prefix(&self.root).unwrap();
            if let Ok(target) = fs::read_link(&file) {
                archive.add_symlink_from_path(entry, target, options).unwrap();
            } else {
                archive.start_file_from_path(entry, options).unwrap();
                io::copy(&mut File::open(&file).unwrap(), &mut archive).unwrap();
            }
        }
        archive.finish().unwrap();
    }
}

/// Running commands. Each `line` holds arguments, which are split as a POSIX shell would.
impl TestFolder {
    /// Runs `judge LINE`.
    pub fn judge(&self, line: &str) -> Output {
        self.output(&mut self.judge_command(line))
    }

    /// Runs `judge run LINE`, and keeps its JSON report in the output.
    pub fn run(&self, line: &str) -> Output {
        let report_file = self.outer.path().join("report.json");
        _ = fs::remove_file(&report_file);
        let mut command = self.judge_command(&format!("run {line}"));
        let mut output = self.output(command.arg("--json").arg(&report_file));
        if let Ok(json) = fs::read(report_file) {
            output.report = serde_json::from_slice(&json).unwrap();
        }
        output
    }

    /// Starts `judge LINE` in the background, with its output going to the hidden file `.log`.
    pub fn start(&self, line: &str) -> Background {
        Background::start_logged(&mut self.judge_command(line), self.path(".log"))
    }

    /// `judge LINE`, for a test to adjust and then pass to [`Self::output`].
    pub fn judge_command(&self, line: &str) -> Command {
        let mut command = self.command(JUDGE);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// Any program, set to run in this folder and apart from the real user's settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", &self.cache);
        command.env("XDG_CONFIG_HOME", self.outer.path().join("config"));
        command.env(platform::TEMPORARY_FOLDER_VARIABLE, self.scratch());
        // Kotlin's compiler runs too briefly here to repay the JVM's optimiser.
        command.env("JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs `command` to its end.
    pub fn output(&self, command: &mut Command) -> Output {
        Output::new(command.output().unwrap(), &self.root)
    }
}
