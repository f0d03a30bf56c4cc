//! What every way of building shares: the settings, and the running of a compiler.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::built::{Compiled, Complaint};
use super::toolchain::{Missing, Toolchain};
use super::warnings;
use crate::cache::{self, Cache};
use crate::language::{BuildOptions, Language, Languages};
use crate::process::{Access, Cancel, Command, End, Launcher, Limits, Stop};
use crate::units::{GIB, MIB};
use crate::{files, os, text};

/// How long a compiler other than Cargo may take.
pub const COMPILER_TIME: Duration = Duration::from_secs(120);
const COMPILER_MEMORY_BYTES: u64 = 8 * GIB;
const COMPILER_OUTPUT_BYTES: u64 = 64 * MIB;
/// How much of a compiler's complaint is kept.
const COMPLAINT_LINES: usize = 60;
const FULL_DISK_SIGNS: [&str; 3] =
    ["No space left on device", "not enough space on the disk", "Disk quota exceeded"];

/// All that one build needs.
pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub cache: &'a Cache,
    /// Compilers run under this, and so are sandboxed if it is.
    pub launcher: &'a mut Launcher,
    pub cancel: &'a Cancel<'a>,
    pub options: &'a BuildOptions,
    /// Whether a compiler's complaint is given whole, if it is of ordinary size.
    pub is_verbose: bool,
    pub precompiling: Precompiling<'a>,
    /// This is called when a compiler is about to run, and so not for a cached build. If the
    /// compiler is to precompile a header, the argument is that header.
    pub on_compile: &'a dyn Fn(Option<&str>),
}

/// What to do if a source could use a precompiled header that is not there yet. Making one takes as
/// long as about four builds.
#[derive(Clone, Copy)]
pub enum Precompiling<'a> {
    /// Make it first, since many sources are waiting to be built.
    Now,
    /// Do without it, and ask for it to be made when nobody is waiting.
    Later(&'a dyn Fn(PrecompileJob)),
}

/// All that another process needs to know to precompile a header.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PrecompileJob {
    pub language: String,
    /// The source's folder, by which a version manager may choose the compiler.
    pub folder: OsString,
    pub options: BuildOptions,
}

/// One run of a compiler.
pub struct CompilerRun<'a> {
    pub argv: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Where the compiler runs.
    pub folder: &'a Path,
    pub access: Access,
    pub time_limit: Duration,
    /// Whether its standard output is for judge to read, and so is no part of a complaint.
    pub prints_data: bool,
    /// The folder of the build, if any warnings are to be kept there.
    pub warnings_folder: Option<&'a Path>,
}

impl Builder<'_> {
    /// The toolchain of `language` for the source at `path`.
    pub(super) fn toolchain(&self, language: &Language, path: &Path) -> Result<Toolchain, Missing> {
        // A version manager takes orders from files beside the source, which the sandbox distrusts.
        let folder =
            if self.launcher.is_sandboxed() { Path::new("/") } else { files::folder_of(path) };
        Toolchain::find(language, folder, self.cache)
    }

    /// The environment variables that programs of `language` run with.
    pub(super) fn run_env(&self, language: &Language) -> BTreeMap<String, OsString> {
        let env = language.run_env(self.options);
        env.into_iter().map(|(name, value)| (name, value.into())).collect()
    }

    /// Runs a compiler, and returns its standard output if it succeeds.
    pub(super) fn run_compiler(&mut self, run: CompilerRun) -> Result<Compiled<Vec<u8>>> {
        let command = Command {
            argv: run.argv,
            env: run.env,
            folder: Some(run.folder.to_owned()),
            limits: Limits {
                cpu: run.time_limit,
                wall: run.time_limit,
                memory_bytes: COMPILER_MEMORY_BYTES,
                output_bytes: COMPILER_OUTPUT_BYTES,
            },
            file_bytes: None,
            access: run.access,
        };
        let mut stdout = Vec::new();
        let finished = self.launcher.run(&command, None, &mut stdout, self.cancel)?;
        let mut printed = Vec::new();
        finished.whole_stderr.reader()?.read_to_end(&mut printed)?;
        if !run.prints_data {
            printed.append(&mut stdout);
        }
        let printed = with_names_in_utf8(&printed);
        if !finished.succeeded() {
            let Complaint(message) = complaint_of(finished.end, &printed)?;
            return Ok(Err(Complaint(self.completed(message, &printed))));
        }
        if let Some(folder) = run.warnings_folder {
            warnings::keep(&printed, folder)?;
        }
        Ok(Ok(stdout))
    }

    /// If a complaint's `message` lacks some of what was `printed`, this gives all of that instead, or
    /// adds the path of a file that has it.
    fn completed(&self, message: String, printed: &[u8]) -> String {
        let whole = text::visible_lines(printed);
        if message.ends_with(&whole) {
            return message;
        }
        if self.is_verbose && text::is_of_ordinary_size(printed) {
            return whole;
        }
        let Ok(folder) = self.cache.text_folder(&whole) else { return message };
        let path = folder.join("compiler.txt");
        match cache::write(&path, printed) {
            Ok(()) => format!(
                "{message}
whole text: {}",
                text::path(&path)
            ),
            Err(_) => message,
        }
    }
}

/// What a compiler has `printed`. On Windows it names files in the system's code page, but quotes the
/// lines of a source as they are.
fn with_names_in_utf8(printed: &[u8]) -> Vec<u8> {
    let lines = printed.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| os::os_string_from_bytes(line.to_vec()).into_encoded_bytes()).collect()
}

/// The complaint of a compiler that failed. A failure that says nothing about the source is an error.
fn complaint_of(end: End, printed: &[u8]) -> Result<Complaint> {
    if matches!(end, End::Stopped(Stop::Cancelled)) {
        bail!("the build was cancelled");
    }
    let whole_text = String::from_utf8_lossy(printed);
    if FULL_DISK_SIGNS.iter().any(|sign| whole_text.contains(sign)) {
        bail!("the disk is full; free some space, and run again:\n{}", text::head(printed, 4));
    }
    let message = text::head(printed, COMPLAINT_LINES);
    if matches!(end, End::Exited(_)) && !printed.is_empty() {
        return Ok(Complaint(message));
    }
    Ok(Complaint(format!("the compiler {end}\n{message}").trim_end().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_speaks_for_itself_unless_it_is_silent() {
        assert_eq!(complaint_of(End::Exited(1), b"a.c:1: oops").unwrap().0, "a.c:1: oops");
        assert!(complaint_of(End::Exited(1), b"").unwrap().0.starts_with("the compiler "));
    }

    #[test]
    fn a_cancelled_build_or_a_full_disk_is_no_complaint() {
        assert!(complaint_of(End::Stopped(Stop::Cancelled), b"oops").is_err());
        assert!(complaint_of(End::Exited(1), b"ld: No space left on device").is_err());
    }
}
