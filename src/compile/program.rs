//! A program that is ready to run.

use std::collections::BTreeMap;
use std::env;
use std::env::consts::{EXE_EXTENSION, EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::heap::{self, FrugalHeap};
use super::{stack, stamp};
use crate::cache::Cache;
use crate::digest::Digest;
use crate::language::{Language, Template, Values, fill_inside};
use crate::model::TimeFactor;
use crate::process::{Access, Command, Limits};
use crate::{files, os};

/// What `{out}` stands for, in a build's folder.
pub const OUTPUT_FOLDER: &str = "out";

/// What `{exe}` stands for, in the `folder` of a build.
pub fn executable_in(folder: &Path) -> PathBuf {
    folder.join(OUTPUT_FOLDER).join(format!("main{EXE_SUFFIX}"))
}

/// Gives a large stack to any executable of the build in `folder`, where that is done after linking.
pub fn set_stack(folder: &Path) -> Result<()> {
    let executable = executable_in(folder);
    if executable.is_file() {
        stack::widen(&executable).with_context(|| files::cannot_write(&executable))?;
    }
    Ok(())
}

/// A program that is ready to run.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The file to start: the program itself, or its runtime.
    pub(super) executable: OsString,
    /// The first arguments. They are filled in for each run, as they may hold the memory limit.
    pub(super) template: Template,
    /// What the other placeholders of `template` stand for.
    pub(super) values: Values,
    /// The arguments that follow those of `template`.
    pub(super) args: Vec<OsString>,
    pub(super) env: BTreeMap<String, OsString>,
    /// What a frugal run adds. It is empty unless the runtime has a collector.
    pub(super) frugality: Frugality,
    /// There is one only in a frugal run.
    pub(super) frugal_heap: Option<FrugalHeap>,
    /// What it needs to reach in a sandbox.
    pub access: Access,
    /// The user's files that it was made from.
    pub files: Vec<SourceFile>,
    /// The other paths that bear on it, such as its data, and the places where its compiler looked for
    /// a header.
    pub(super) consulted: Vec<PathBuf>,
    /// When its files were first looked at, in nanoseconds since 1970.
    pub(super) built_ns: i64,
    /// This changes whenever its behaviour may have, but not when its files are merely moved.
    pub digest: Digest,
    /// What its runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
    /// Its own folder and its package's, whose files the program expects to find where it runs.
    pub included: Vec<PathBuf>,
    /// Single files and folders that it expects to find there too, under their own names.
    pub data_files: Vec<PathBuf>,
    /// A file with all that the compiler said, if it said anything.
    pub compiler_output: Option<PathBuf>,
    /// What the user should know about the compiler that has built it.
    pub toolchain_warning: Option<String>,
    /// The factor of its language.
    pub time_factor: TimeFactor,
    /// If this is set, there is nothing to run. These files, each by its path within the solution, are
    /// its outputs.
    pub outputs: Option<BTreeMap<PathBuf, PathBuf>>,
}

/// The language's `frugal_flags` and `frugal_env`, with their placeholders still in them.
#[derive(Clone, Debug, Default)]
pub struct Frugality {
    flags: Template,
    env: BTreeMap<String, String>,
}

impl Frugality {
    pub fn of(language: &Language) -> Self {
        Self { flags: language.frugal_flags.clone(), env: language.frugal_env.clone() }
    }
}

impl Program {
    /// The same program with a frugal `heap`. There is none if its runtime has no collector.
    pub fn frugal(&self, heap: FrugalHeap) -> Option<Self> {
        if self.frugality.flags.is_empty() && self.frugality.env.is_empty() {
            return None;
        }
        Some(Self { frugal_heap: Some(heap), ..self.clone() })
    }

    /// The same program, started through a link that is made at `link`. There is none unless it is a
    /// compiler's executable, since a script may look for its files beside its own path.
    pub fn through_link(&self, link: &Path) -> Option<Self> {
        let link = link.with_extension(EXE_EXTENSION);
        if !self.is_compiled() || os::make_link(self.executable.as_ref(), &link).is_err() {
            return None;
        }
        Some(Self { executable: link.into(), ..self.clone() })
    }

    /// The same program, started from a copy of its executable in `folder` that has a large stack.
    /// There is none unless the executable itself says that its stack is small.
    pub fn with_wide_stack(&self, folder: &Path) -> Option<Self> {
        let has_copy = stack::copy_widened(self.executable.as_ref(), folder).unwrap_or(false);
        if has_copy { self.started_from(folder) } else { None }
    }

    /// Like [`Self::with_wide_stack`], with a copy that is made once and kept in the `cache`.
    pub(super) fn with_cached_wide_stack(&self, cache: &Cache) -> Result<Option<Self>> {
        let original = Path::new(&self.executable);
        let key = (&self.executable, os::file_identity(original));
        let folder = cache.folder("runtimes", &key, |folder| {
            stack::copy_widened(original, folder).with_context(|| files::cannot_write(folder))?;
            Ok(())
        })?;
        Ok(self.started_from(&folder))
    }

    /// The same program, started from the copy of its executable in `folder`, if there is one.
    fn started_from(&self, folder: &Path) -> Option<Self> {
        let original = Path::new(&self.executable);
        let copy = Some(folder.join(original.file_name()?)).filter(|copy| copy.is_file())?;
        // The copy has to find the libraries that lie beside the original.
        let mut search_path = vec![files::folder_of(original).to_owned()];
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        let mut program = Self { executable: copy.into(), ..self.clone() };
        program.env.insert("PATH".to_owned(), env::join_paths(search_path).ok()?);
        Some(program)
    }

    /// The size of its stack, if that was set as judge built it.
    pub fn linked_stack_bytes(&self) -> Option<u64> {
        if self.is_compiled() { os::LINKED_STACK_BYTES } else { None }
    }

    /// Whether it is an executable that judge has had a compiler make.
    fn is_compiled(&self) -> bool {
        Path::new(&self.executable).ends_with(executable_in(Path::new("")))
    }

    /// The user's files that it was made from.
    pub fn source_files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Every path at which a change may change the program.
    pub fn watched_paths(&self) -> impl Iterator<Item = &Path> {
        self.source_files().chain(self.consulted.iter().map(PathBuf::as_path))
    }

    /// Whether one of its files has been saved since its build began, so that [`Self::digest`] may
    /// not describe what has run.
    pub fn is_outdated(&self) -> bool {
        self.watched_paths().any(|path| stamp::was_saved_since(path, self.built_ns))
    }

    /// The command that runs it under `limits`, with `args` after its own arguments.
    pub fn command<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
        limits: Limits,
    ) -> Command {
        let mut argv = vec![self.executable.clone()];
        let mut env = self.env.clone();
        if !self.template.is_empty() || self.frugal_heap.is_some() {
            let mut values = self.values.clone();
            let frugal_heap = self.frugal_heap.unwrap_or(FrugalHeap::LARGEST);
            values.extend(heap::memory_values(limits.memory_bytes, frugal_heap));
            let mut frugal_flags = Vec::new();
            if self.frugal_heap.is_some() {
                frugal_flags = self.frugality.flags.fill(&values);
                for (name, value) in &self.frugality.env {
                    env.insert(name.clone(), fill_inside(value, &values));
                }
            }
            values.push(("frugal_flags", frugal_flags));
            argv.extend(self.template.fill(&values));
        }
        argv.extend_from_slice(&self.args);
        argv.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        Command {
            argv,
            env: env.into_iter().collect(),
            folder: None,
            limits,
            file_bytes: None,
            access: self.access.clone(),
        }
    }
}

/// One of the user's files that a program was made from.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The name that the compiler saw, which is the one that a crash report has.
    pub name: String,
    pub path: PathBuf,
}

/// A file that the compiler saw under its own name.
pub fn under_own_name(file: &Path) -> SourceFile {
    SourceFile { name: files::file_name(file), path: file.to_owned() }
}
