//! Runs a language's `compile` command. `precompile.rs` runs the one for a header, and `retries.rs`
//! tries again where a compiler lacks something.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::builder::{Builder, COMPILER_TIME, CompilerRun};
use super::built::{Compiled, Complaint};
use super::compiler_inputs::{self, compiler_variables};
use super::layout::Layout;
use super::program::{OUTPUT_FOLDER, executable_in, set_stack};
use super::toolchain::Toolchain;
use super::{all_headers, staging};
use crate::digest::Digest;
use crate::language::dependencies::{self, Inputs};
use crate::language::{DependencyFinder, Language, Template, Values};
use crate::model::{Source, TreeCopy};
use crate::process::Access;
use crate::{files, os, text};

/// What `{deps}` stands for, in a build's folder.
const DEP_INFO: &str = "inputs.d";

/// How sources are compiled: in which language, by which toolchain and with which flags.
pub struct BuildRule<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub flags: Vec<OsString>,
    /// A digest of everything but the sources that bears on the result.
    pub digest: Digest,
}

/// A header that has been precompiled.
pub struct PrecompiledHeader {
    /// The folder to put on the include path.
    pub include_folder: PathBuf,
    /// The files that it was made from.
    pub read: Vec<PathBuf>,
}

/// One use of a language's command.
pub struct Step<'a> {
    pub command: &'a Template,
    pub sources: Vec<OsString>,
    pub flags: Vec<OsString>,
    /// Flags that follow the whole command.
    pub last_flags: Vec<OsString>,
    /// Where the command runs.
    pub source_folder: &'a Path,
    /// Where its results go.
    pub build_folder: &'a Path,
    /// What it may reach, beyond the toolchain and `build_folder`.
    pub access: Access,
    /// Whether it lists what it reads on its standard output.
    pub prints_inputs: bool,
    /// A word of `command` that the compiler has refused, and is not given again.
    pub left_out: Option<&'static str>,
}

impl<'a> BuildRule<'a> {
    /// The rule that compiles with `flags`. They are made to name the `tree_copy`, if there is one.
    pub fn new(
        builder: &Builder,
        language: &'a Language,
        toolchain: &'a Toolchain,
        flags: &Template,
        tree_copy: Option<&TreeCopy>,
    ) -> Self {
        let mut flags = flags.words();
        for flag in &mut flags {
            if let Some(relocated) = tree_copy.and_then(|copy| relocate_flag(flag, copy)) {
                *flag = relocated;
            }
        }
        let digest = Digest::of(&(
            language,
            &flags,
            toolchain.digest(),
            builder.launcher.is_sandboxed(),
            compiler_variables(language),
        ));
        Self { language, toolchain, flags, digest }
    }

    /// The values of the placeholders that every command has, for a build in `folder`.
    pub fn values(&self, folder: &Path, sources: &[OsString], flags: &[OsString]) -> Values {
        let mut flags = flags.to_vec();
        let mut libraries = Vec::new();
        // A linker takes from a library only what the files before it need.
        if self.language.compile.has_placeholder("libraries") {
            libraries.extend(flags.extract_if(.., |flag| is_library(flag)));
        }
        vec![
            ("compiler", self.toolchain.compiler.iter().map(OsString::from).collect()),
            ("flags", flags),
            ("libraries", libraries),
            ("source", sources[..1].to_vec()),
            ("sources", sources.to_vec()),
            ("out", vec![folder.join(OUTPUT_FOLDER).into()]),
            ("exe", vec![executable_in(folder).into()]),
            ("deps", vec![folder.join(DEP_INFO).into()]),
        ]
    }

    /// Compiles a program into `build_folder`, and returns what went into it.
    pub fn compile(
        &self,
        builder: &mut Builder,
        source: &Source,
        layout: &Layout,
        header: Option<PrecompiledHeader>,
        build_folder: &Path,
    ) -> Result<Compiled<Inputs>> {
        let source_folder = layout.source_folder(build_folder);
        if layout.in_place.is_none() {
            staging::stage(&layout.files, source, Some(self.language), &source_folder)?;
        }
        // These are in the key already. Listing them catches one that is saved during the build.
        let mut inputs = Inputs::of_files(layout.files.values().cloned());
        if self.language.compile.is_empty() {
            return Ok(Ok(inputs));
        }

        let mut step = Step {
            command: &self.language.compile,
            sources: layout
                .arguments()
                .iter()
                .map(|name| self.argument(name, &source_folder))
                .collect(),
            flags: self.flags.clone(),
            last_flags: Vec::new(),
            source_folder: &source_folder,
            build_folder,
            access: layout.access_in_place(),
            prints_inputs: self.language.prints_inputs,
            left_out: None,
        };
        let own_headers = self.offer_all_headers(builder, &mut step)?;
        (builder.on_compile)(None);
        match self.run_with_header(builder, &mut step, header)? {
            Ok(listed) => inputs.add(listed),
            Err(complaint) => return Ok(Err(with_own_names(complaint, &step, layout))),
        }
        if self.language.native_stack {
            set_stack(build_folder)?;
        }
        if self.needs_second_listing(&step) {
            inputs.add(self.list_inputs(builder, step)?);
        }
        if let Some(folder) = own_headers {
            inputs.read.retain(|file| !file.starts_with(&folder));
        }
        inputs.add(self.unlisted_inputs(&inputs.read, &source_folder));
        Ok(Ok(inputs))
    }

    /// The file `name` as an argument for the compiler, which runs in `folder`.
    fn argument(&self, name: &Path, folder: &Path) -> OsString {
        if self.is_like_gcc() {
            return as_argument(&os::argument_for_c_program(folder, name));
        }
        as_argument(name)
    }

    fn is_like_gcc(&self) -> bool {
        self.language.dependency_finder() == DependencyFinder::C
    }

    /// Adds to `step` the folder of judge's own `<bits/stdc++.h>`, if the language has a use for that.
    fn offer_all_headers(&self, builder: &Builder, step: &mut Step) -> Result<Option<PathBuf>> {
        let precompiled = self.language.precompile.as_ref().map(|it| it.header.as_str());
        // Another compiler may not know the option.
        if precompiled != Some(all_headers::NAME)
            || !step.command.0.iter().any(|it| it == "-idirafter")
        {
            return Ok(None);
        }
        let folder = all_headers::include_folder(builder.cache)?;
        // A header of that name beside the source goes before this one.
        step.last_flags.extend(["-idirafter".into(), folder.clone().into()]);
        step.access.read.push(folder.clone());
        Ok(Some(folder))
    }

    /// Whether `list_inputs` has to be run. GCC lists in `{deps}` the headers of its last source alone.
    fn needs_second_listing(&self, step: &Step) -> bool {
        let has_one_source =
            step.sources.len() == 1 && !step.flags.iter().any(|it| may_add_source(it));
        let has_listed_all =
            self.is_like_gcc() && step.command.has_placeholder("deps") && has_one_source;
        !self.language.list_inputs.is_empty() && !has_listed_all
    }

    /// What a compiler that has `read` some files, and has run in `folder`, depends on besides.
    pub fn unlisted_inputs(&self, read: &[PathBuf], folder: &Path) -> Inputs {
        let words = self.language.compile.fill(&vec![("flags", self.flags.clone())]);
        compiler_inputs::unlisted(self.language, &words, read, folder)
    }

    /// Asks the compiler what it has read in `step`.
    fn list_inputs(&self, builder: &mut Builder, step: Step) -> Result<Inputs> {
        let mut step = Step { command: &self.language.list_inputs, prints_inputs: true, ..step };
        Ok(match self.run(builder, &mut step)? {
            Ok(listed) => compiler_inputs::with_content_of_folders(listed, self.language),
            Err(_) => Inputs { is_incomplete: true, ..Inputs::default() },
        })
    }

    /// Runs `step` as it is, and returns what its command lists as read.
    pub(super) fn run_once(&self, builder: &mut Builder, step: &Step) -> Result<Compiled<Inputs>> {
        let output_folder = step.build_folder.join(OUTPUT_FOLDER);
        fs::create_dir_all(&output_folder)?;

        let mut argv =
            step.command.fill(&self.values(step.build_folder, &step.sources, &step.flags));
        argv.extend_from_slice(&step.last_flags);
        argv.retain(|word| step.left_out.is_none_or(|left_out| word != left_out));
        if let Some(build_tool) = &self.toolchain.build_tool
            && let Some(program) = argv.first_mut()
        {
            *program = build_tool.into();
        }
        let mut env = Vec::new();
        if builder.launcher.is_sandboxed() {
            env.push(("PATH".to_owned(), self.toolchain.search_path()));
        }
        if let Some(class_path) = self.language.env.get("CLASSPATH") {
            env.push(("CLASSPATH".to_owned(), class_path.into()));
        }
        if self.language.go_modules {
            env.push(compiler_inputs::fresh_cgo_flags());
        }
        let mut access = step.access.clone();
        access.read.extend(self.toolchain.installations());
        access.write.push(step.build_folder.to_owned());

        let folder = step.source_folder;
        let run = CompilerRun {
            argv,
            env,
            folder,
            access,
            time_limit: COMPILER_TIME,
            prints_data: step.prints_inputs,
            warnings_folder: Some(step.build_folder),
        };
        let compiled = builder.run_compiler(run)?;
        staging::make_all_executable(&output_folder);
        Ok(compiled.map(|stdout| {
            let mut listed = dependencies::read_dep_info(&step.build_folder.join(DEP_INFO), folder);
            if step.prints_inputs {
                listed.add(dependencies::parse_dep_info(&stdout, folder));
            }
            listed
        }))
    }
}

/// `complaint`, with the user's name for each source that the compiler was given by another path.
fn with_own_names(Complaint(mut message): Complaint, step: &Step, layout: &Layout) -> Complaint {
    for (given, name) in step.sources.iter().zip(layout.arguments()) {
        if *given != as_argument(name) {
            message = message.replace(&*given.to_string_lossy(), &text::path(name));
        }
    }
    Complaint(message)
}

/// Whether `flag` names a library, as `-lgmp` does.
fn is_library(flag: &OsStr) -> bool {
    flag.len() > 2 && flag.as_encoded_bytes().starts_with(b"-l")
}

/// Whether `flag` is a source in C or C++, or a file of further flags.
fn may_add_source(flag: &OsStr) -> bool {
    let is_source = ["c", "cc", "cpp", "cxx", "c++"].contains(&&*files::extension(flag.as_ref()));
    is_source || flag.as_encoded_bytes().starts_with(b"@")
}

/// A file's name as an argument that no compiler takes for an option.
fn as_argument(name: &Path) -> OsString {
    match name.as_os_str().as_encoded_bytes().first() {
        None | Some(b'-' | b'@' | b'+') => Path::new(".").join(name).into(),
        Some(_) => name.into(),
    }
}

/// A flag such as `-I/project/lib`, pointed at a copy of the project. There is none if the flag names
/// nothing that the copy has.
fn relocate_flag(flag: &OsStr, tree_copy: &TreeCopy) -> Option<OsString> {
    let TreeCopy { original: project, copy } = tree_copy;
    let flag = flag.to_str()?;
    let (option, path) = flag.split_at(files::start_of_absolute_path(flag)?);
    let in_copy = copy.join(Path::new(path).strip_prefix(project).ok()?);
    if !in_copy.is_file() && files::list(&in_copy).is_empty() {
        return None;
    }
    let mut relocated = OsString::from(option);
    relocated.push(in_copy);
    Some(relocated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_looks_like_an_option_gets_a_folder() {
        for (name, expected) in [("a-b.c", "a-b.c"), ("-o.c", "./-o.c"), ("@a.c", "./@a.c")] {
            assert_eq!(Path::new(&as_argument(Path::new(name))), Path::new(expected));
        }
    }
}
