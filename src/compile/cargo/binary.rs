//! Builds a binary or an example of a Cargo project.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use super::command::Cargo;
use super::inputs::{self, inputs_of_build};
use super::sharing::Sharing;
use super::target_folder::TargetFolder;
use crate::compile::builder::Builder;
use crate::compile::built::{Built, Compiled, Complaint};
use crate::compile::program::{Program, executable_in, set_stack, under_own_name};
use crate::compile::store::{self, Entry, Record};
use crate::compile::toolchain::Toolchain;
use crate::compile::{staging, warnings};
use crate::digest::Digest;
use crate::language::cargo::{BuildMessages, ProgramTarget, Project, Workspace, settings_above};
use crate::language::dependencies::{self, Inputs};
use crate::language::{BuildOptions, Language};
use crate::process::Access;
use crate::{files, os};

/// Builds `source` if it is a program of a Cargo project, and Cargo is installed.
pub fn build(
    builder: &mut Builder,
    source: &Path,
    language: &Language,
    toolchain: &Toolchain,
) -> Result<Option<Built>> {
    let Some(project) = Project::around(source) else { return Ok(None) };
    let Some(executable) = toolchain.find_tool("cargo") else { return Ok(None) };
    let sandboxed = builder.launcher.is_sandboxed();
    let flags = compiler_flags(language, builder.options);
    let named = inputs::named_files(&flags, project);
    let unnoticed = (inputs::variables(project), inputs::digest_of_named_files(&named));
    let mode = Digest::of(&(toolchain.digest(), unnoticed, builder.options.debug, sandboxed));
    // A project that is not trusted must not get to change what another is built with.
    let owner = sandboxed.then_some(project.root.as_os_str());
    let target = TargetFolder(builder.cache.place("cargo", &(mode, owner))?);
    let cargo = Cargo { executable: &executable, toolchain, project, target_folder: &target.0 };

    let settings: Vec<OsString> =
        project.users_settings().into_iter().map(OsString::from).collect();
    let key = (mode, &flags, source.as_os_str(), settings);
    let entry = Entry::new(builder.cache, store::PROGRAMS, &key)?;
    match entry.get_or_build(|folder| build_into(builder, &cargo, &flags, &target, folder))? {
        Ok(record) if executable_in(record.folder()).is_file() => {
            let mut program = program_of(builder, language, &record, Digest::of(&(mode, flags)));
            program.consulted.extend(named.consulted);
            Ok(Some(Built::Ready(program)))
        }
        Ok(_) => Ok(None),
        Err(Complaint(message)) => {
            let files = [project.sources(), dependencies::used_by(source, language)].concat();
            Ok(Some(Built::Failed { message, files }))
        }
    }
}

/// The flags for the program's own crate. The release profile takes the place of the built-in `flags`
/// and `debug_flags`, but not of the user's. The edition is always the manifest's.
fn compiler_flags(language: &Language, options: &BuildOptions) -> Vec<String> {
    let mut flags = [language.judge_flags.0.as_slice(), &language.system_flags.0].concat();
    if language.is_set_by_user("flags") {
        flags.extend_from_slice(&language.flags.0);
    }
    if options.debug && language.is_set_by_user("debug_flags") {
        flags.extend_from_slice(&language.debug_flags.0);
    }
    let mut flags = language.with_options(flags, options).0;
    while let Some(start) = flags.iter().position(|flag| flag.starts_with("--edition")) {
        let count = if flags[start].contains('=') { 1 } else { 2 };
        flags.drain(start..flags.len().min(start + count));
    }
    flags
}

/// The program that `record` holds. `digest` covers all that was known before the build.
fn program_of(builder: &Builder, language: &Language, record: &Record, digest: Digest) -> Program {
    let mut program = Program {
        executable: executable_in(record.folder()).into(),
        env: builder.run_env(language),
        access: Access { read: vec![record.folder().to_owned()], ..Access::default() },
        files: record.read().map(under_own_name).collect(),
        consulted: record.consulted().map(PathBuf::from).collect(),
        digest: Digest::of(&(digest, record.digest())),
        out_of_memory: language.out_of_memory.clone(),
        compiler_output: warnings::file_in(record.folder()),
        time_factor: language.time_factor,
        ..Program::default()
    };
    let sources = record.read().filter(|file| language.reads(file));
    program.follow(&sources.map(PathBuf::from).collect::<Vec<_>>(), language, builder.languages);
    program
}

/// Builds the project's file into `folder`, and returns what went into it.
///
/// If the file is no program of the project, `folder` stays empty. That is cached like a build, so
/// that Cargo is not asked again.
fn build_into(
    builder: &mut Builder,
    cargo: &Cargo,
    flags: &[String],
    target: &TargetFolder,
    folder: &Path,
) -> Result<Compiled<Inputs>> {
    let source = cargo.project.file;
    (builder.on_compile)(None);
    target.prepare()?;
    let workspace = match cargo.metadata(builder)? {
        Ok(json) => Workspace::parse(&json)?,
        Err(complaint) => return Ok(Err(complaint)),
    };
    let Some(program) = workspace.program(&files::resolve(source)?) else {
        return Ok(Ok(Inputs::of_files(settings_above([source]))));
    };

    // Another run must not replace the executable between Cargo's end and the copy.
    let _lock = os::lock_folder(&target.0)?;
    target.clear_if_doubtful();
    let sharing = Sharing::take_over(target, workspace.root());
    let messages = match run_build(builder, cargo, &program, flags, folder)? {
        Ok(messages) => BuildMessages::parse(&messages),
        Err(complaint) => {
            // Some crates may have been built before one failed.
            target.seal(&cargo.project.sources());
            return Ok(Err(complaint));
        }
    };
    sharing.record(target, &messages);
    let executable = messages.last_executable().context("Cargo made no executable")?;
    copy_executable(executable, folder)?;

    let inputs = inputs_of_build(executable, &messages, cargo);
    target.seal(&[inputs.read.as_slice(), &inputs.consulted].concat());
    Ok(Ok(inputs))
}

/// Has Cargo build `program` with `flags`, and returns its messages. Its warnings go in `folder`.
fn run_build(
    builder: &mut Builder,
    cargo: &Cargo,
    program: &ProgramTarget,
    flags: &[String],
    folder: &Path,
) -> Result<Compiled<Vec<u8>>> {
    let [name, features] = program.build_args();
    let mut args = vec![
        "rustc",
        "--release",
        "--message-format=json-render-diagnostics",
        &name,
        &features,
        "--",
    ];
    args.extend(flags.iter().map(String::as_str));
    cargo.run(builder, &args, program.manifest(), Some(folder))
}

fn copy_executable(executable: &Path, folder: &Path) -> Result<()> {
    let mut original = os::open_plain_file(executable).context("Cargo made no executable")?;
    let copy = executable_in(folder);
    fs::create_dir_all(files::folder_of(&copy))?;
    io::copy(&mut original, &mut files::create(&copy)?)
        .with_context(|| files::cannot_write(folder))?;
    staging::make_all_executable(folder);
    set_stack(folder)
}
