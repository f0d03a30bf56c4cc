//! A program of a Kattis package that is a folder with its own `build` and `run` scripts.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::builder::{Builder, COMPILER_TIME, CompilerRun};
use super::built::{Built, Compiled, Complaint};
use super::program::{Program, under_own_name};
use super::stamp::input_digest;
use super::store::{self, Entry};
use super::{node, staging, wrapper};
use crate::digest::Digest;
use crate::language::dependencies::{self, Inputs};
use crate::language::environment;
use crate::model::Source;
use crate::process::Access;
use crate::{files, os, text};

const SCRIPTS: [&str; 2] = ["build", "run"];

/// Whether `path` is a folder with either script.
pub fn has_scripts(path: &Path) -> bool {
    SCRIPTS.iter().any(|script| path.join(script).is_file())
}

/// Builds a copy of the folder at `path`.
pub fn build(builder: &mut Builder, source: &Source, path: &Path) -> Result<Built> {
    let own_files = staging::named_files_below(path)?;
    let content = staging::digest_of(&own_files)?;
    let digest = Digest::of(&(
        content,
        tools_digest(path),
        &source.constants,
        builder.launcher.is_sandboxed(),
    ));

    let entry = Entry::new(builder.cache, store::PROGRAMS, &(digest, path.as_os_str()))?;
    let compiled = entry.get_or_build(|folder| {
        staging::stage(&own_files, source, None, folder)?;
        // These are in the key already. Listing them catches one that is saved during the build.
        let inputs = Inputs::of_files(own_files.values().cloned());
        Ok(run_build_script(builder, folder)?.map(|()| inputs))
    })?;
    let record = match compiled {
        Ok(record) => record,
        Err(Complaint(message)) => {
            return Ok(Built::Failed { message, files: own_files.into_values().collect() });
        }
    };
    let mut argv = command_line(record.folder().join("run"))?;
    let mut program = Program {
        executable: argv.remove(0),
        args: argv,
        access: Access { read: vec![record.folder().to_owned()], ..Access::default() },
        files: own_files.values().map(|file| under_own_name(file)).collect(),
        digest,
        ..Program::default()
    };
    if node::may_be_started_by(&program) {
        node::add_preload(&mut program, builder)?;
    }
    Ok(Built::Ready(program))
}

/// A digest of what the scripts in `folder` use beyond it: the programs and the files that they name,
/// and the environment, which they hand on to any compiler.
fn tools_digest(folder: &Path) -> Digest {
    let mut tools = Vec::new();
    for script in SCRIPTS {
        let text = files::read_text(&folder.join(script)).unwrap_or_default();
        let words: Vec<String> =
            text.split([' ', '\t', '\n', ';', '"', '\'']).map(String::from).collect();
        tools.extend(words.iter().filter(|word| !word.contains('/')).flat_map(which::which));
        let named = dependencies::named_paths(&words, Path::new("")).into_iter();
        tools.extend(named.filter(|path| path.is_absolute() && path.is_file()));
    }
    let digests: Vec<Option<Digest>> = tools.iter().map(|tool| input_digest(tool)).collect();
    Digest::of(&(digests, environment::all()))
}

/// Runs the `build` script of `folder` if there is one, after which there has to be a `run` file.
fn run_build_script(builder: &mut Builder, folder: &Path) -> Result<Compiled<()>> {
    let script = folder.join("build");
    if script.is_file() {
        (builder.on_compile)(None);
        let run = CompilerRun {
            argv: command_line(script)?,
            env: Vec::new(),
            folder,
            access: Access { write: vec![folder.to_owned()], ..Access::default() },
            time_limit: COMPILER_TIME,
            prints_data: false,
            warnings_folder: None,
        };
        if let Err(complaint) = builder.run_compiler(run)? {
            return Ok(Err(complaint));
        }
        staging::make_all_executable(folder);
    }
    if !os::program_file(&folder.join("run")).is_file() {
        return Ok(Err(Complaint("`build` made no `run` file".to_owned())));
    }
    Ok(Ok(()))
}

/// The command line that starts `script`.
fn command_line(script: PathBuf) -> Result<Vec<OsString>> {
    let script = os::program_file(&script);
    let mut start = [0; 2];
    if let Ok(mut file) = files::open(&script) {
        _ = file.read(&mut start);
    }
    if needs_shell(start) {
        return Ok(vec![
            os::shell::posix_shell().with_context(|| missing_interpreter("sh"))?.into(),
            script.into(),
        ]);
    }
    if !os::READS_SHEBANG
        && let Some(name) = wrapper::interpreter_name(&script)
    {
        ensure!(wrapper::find_interpreter(&name).is_some(), missing_interpreter(&name));
    }
    Ok(wrapper::starting_words(&script))
}

fn missing_interpreter(name: &str) -> String {
    let name = text::visible(name);
    format!("a program's script needs {name}, which is not installed; sh and bash come with Git")
}

/// Whether a file that starts with these bytes is text without a `#!` line. The specification has
/// the scripts as shell scripts, which need no such line.
fn needs_shell(start: [u8; 2]) -> bool {
    let is_text = start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    is_text && ![b"#!", b"MZ"].contains(&&start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_without_a_shebang_needs_a_shell() {
        for (start, expected) in [(b"g+", true), (b"# ", true), (b"#!", false), (b"\x7fE", false)] {
            assert_eq!(needs_shell(*start), expected, "{start:?}");
        }
    }
}
