//! Makes a source runnable by its language's commands: has it compiled, and fills in `run`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_rule::BuildRule;
use super::builder::Builder;
use super::built::{Built, Complaint};
use super::layout::Layout;
use super::main_class::main_class;
use super::program::{Frugality, OUTPUT_FOLDER, Program, SourceFile, under_own_name};
use super::store::{self, Entry, Record};
use super::toolchain::Toolchain;
use super::{folder, node, precompile, staging, warnings};
use crate::digest::Digest;
use crate::language::dependencies::is_system_file;
use crate::language::{Language, Template, Values};
use crate::model::Source;
use crate::process::Access;
use crate::{files, os};

/// Builds `source`, which is the file or folder at `path`.
pub fn build(
    builder: &mut Builder,
    source: &Source,
    path: &Path,
    language: &Language,
    toolchain: &Toolchain,
) -> Result<Built> {
    let starts = folder::entry_points(source, path, language, builder.languages)?;
    if starts.len() > 1 {
        return folder::refuse(source, path, starts);
    }
    let language = language.with_library_folders(&source.library_folders);
    let mut language = language.as_ref();
    let mut options = builder.options.clone();
    options.defines.extend(source.defines.iter().flat_map(|name| name.parse()));
    let mut flags = language.all_flags(&options);
    if let Some(standard) = &source.cpp_standard
        && let Some(own) =
            flags.0.iter_mut().find(|flag| flag.starts_with("-std=") && flag.contains("++"))
    {
        *own = format!("-std={standard}");
    }
    let restricted;
    if let Some(entries) = &source.only_libraries {
        (restricted, flags) = language.with_only_libraries(&flags, entries);
        language = &restricted;
    }
    let rule = BuildRule::new(builder, language, toolchain, &flags, source.tree_copy.as_ref());
    let mut layout =
        Layout::of(source, path, starts.first().map_or(path, PathBuf::as_path), language)?;
    if !path.is_dir() && layout.in_place.is_none() {
        layout.add_jvm_libraries(source, path, language, &flags);
    }
    // A runtime has to list its script's folder, and a sandbox would allow that for all below it too.
    if builder.launcher.is_sandboxed() && language.is_script() {
        layout.prefer_copies();
    }
    let content = staging::digest_of(&layout.files)?;
    let start = (&source.entry, layout.sources[0].as_os_str());
    let digest =
        Digest::of(&(rule.digest, content, &source.constants, start, builder.options.debug));

    let names: Vec<&OsStr> = layout.files.keys().map(|name| name.as_os_str()).collect();
    let key = (digest, path.as_os_str(), names, layout.in_place.is_some());
    let entry = Entry::new(builder.cache, store::PROGRAMS, &key)?;
    let compiled = entry.get_or_build(|folder| {
        let header = precompile::header_for(builder, &layout, language, toolchain)?;
        rule.compile(builder, source, &layout, header, folder)
    })?;
    match compiled {
        Ok(record) => {
            let build = FinishedBuild { rule, layout, record, digest };
            Ok(Built::Ready(build.ready_program(builder, source, path)?))
        }
        Err(Complaint(message)) => {
            let mut files = layout.readable_files();
            let folder = files::folder_of(layout.main_file());
            files.extend(rule.unlisted_inputs(&files, folder).consulted);
            files.retain(|file| !file.is_dir());
            Ok(Built::Failed { message, files })
        }
    }
}

/// A build that has succeeded.
struct FinishedBuild<'a> {
    rule: BuildRule<'a>,
    layout: Layout,
    record: Record,
    /// A digest of all that was known before compiling, except for where the files are.
    digest: Digest,
}

impl FinishedBuild<'_> {
    /// The program that runs this build, with all that it needs and reads at run time.
    fn ready_program(&self, builder: &Builder, source: &Source, path: &Path) -> Result<Program> {
        let language = self.rule.language;
        let mut program = self.program(builder, source, path);
        // A runtime finds a script's other files, but a compiler has put them all in the program.
        let mut sources = vec![self.layout.main_file().to_owned()];
        if !language.is_script() {
            sources
                .extend(program.source_files().filter(|it| language.reads(it)).map(PathBuf::from));
        }
        program.follow(&sources, language, builder.languages);
        if builder.launcher.is_sandboxed() {
            self.open_module_path(&mut program);
        }
        if language.is_script() && node::may_be_started_by(&program) {
            node::add_preload(&mut program, builder)?;
        }
        if language.is_script()
            && language.native_stack
            && let Some(widened) = program.with_cached_wide_stack(builder.cache)?
        {
            return Ok(widened);
        }
        Ok(program)
    }

    /// Lets a sandboxed `program` find the modules that it imports through a variable such as
    /// `PYTHONPATH`. It can list the folders that hold them, but read no other file there.
    fn open_module_path(&self, program: &mut Program) {
        let language = self.rule.language;
        let Some(name) = language.dependency_finder().rules().module_path_variable else { return };
        let mut used = Vec::new();
        for folder in language.search_path(name).iter().flat_map(|it| os::real_path(it)) {
            let mut modules: Vec<PathBuf> = self.layout.files.values().cloned().collect();
            modules.retain(|file| file.starts_with(&folder) && file != self.layout.main_file());
            if !modules.is_empty() {
                program.access.read.extend(modules);
                used.push(folder);
            }
        }
        if !used.is_empty()
            && let Ok(list) = env::join_paths(&used)
        {
            program.env.entry(name.to_owned()).or_insert(list);
            program.access.list.extend(used);
        }
    }

    /// The program as the build has left it.
    fn program(&self, builder: &Builder, source: &Source, path: &Path) -> Program {
        let language = self.rule.language;
        let run = match &language.run_entry {
            Some(run_entry) if source.entry.is_some() || self.layout.start_class.is_some() => {
                run_entry
            }
            _ => &language.run,
        };
        let (first_word, arguments) = run.0.split_at(1);
        let values = self.run_values(builder, source);
        let executable = match &self.rule.toolchain.runtime {
            Some(runtime) => runtime.into(),
            None => Template(first_word.to_vec()).fill(&values).pop().unwrap_or_default(),
        };

        let installations = self.rule.toolchain.installations();
        let files = self.users_files(&installations);
        // A native executable has no need of its sources, but a runtime may read them.
        let is_native = first_word == ["{exe}"];
        let mut access = if is_native { Access::default() } else { self.layout.access_in_place() };
        access.read.extend(installations);
        access.read.push(self.record.folder().to_owned());

        let mut included = Vec::new();
        if path.is_dir() {
            included.push(path.to_owned());
        }
        included.extend(self.layout.included.clone());
        // Only the copies have the constants filled in.
        if path.is_dir() && !source.constants.is_empty() {
            included = vec![self.layout.source_folder(self.record.folder())];
        }

        Program {
            executable,
            template: Template(arguments.to_vec()),
            values,
            env: builder.run_env(language),
            frugality: Frugality::of(language),
            access,
            files,
            consulted: self.record.consulted().map(PathBuf::from).collect(),
            digest: Digest::of(&(self.digest, self.record.digest())),
            out_of_memory: language.out_of_memory.clone(),
            included,
            compiler_output: warnings::file_in(self.record.folder()),
            time_factor: language.time_factor,
            ..Program::default()
        }
    }

    /// The values of the placeholders of `run`, except for those of the memory limit.
    fn run_values(&self, builder: &Builder, source: &Source) -> Values {
        let source_folder = self.layout.source_folder(self.record.folder());
        let sources: Vec<OsString> =
            self.layout.sources.iter().map(|name| source_folder.join(name).into()).collect();

        let mut values = self.rule.values(self.record.folder(), &sources, &self.rule.flags);
        values.push(("run_flags", self.rule.language.all_run_flags(builder.options).words()));
        values.push(("class", vec![self.class_to_start(source, sources[0].as_ref()).into()]));
        values.push(("class_path", vec![self.class_path(builder)]));
        values
    }

    /// The build's classes, and then those of `CLASSPATH` that the compiler has seen too. It runs
    /// among copies, where a relative entry leads nowhere, and a sandbox hides the variable from it.
    fn class_path(&self, builder: &Builder) -> OsString {
        let own = self.record.folder().join(OUTPUT_FOLDER);
        let mut entries = vec![own.clone()];
        if let Some(list) = self.rule.language.variable("CLASSPATH")
            && !builder.launcher.is_sandboxed()
        {
            entries.extend(env::split_paths(&list).filter(|entry| entry.is_absolute()));
        }
        env::join_paths(entries).unwrap_or(own.into())
    }

    /// What `{class}` stands for, if the compiler has seen the program's first source at `main`.
    fn class_to_start(&self, source: &Source, main: &Path) -> String {
        match source.entry.as_ref().or(self.layout.start_class.as_ref()) {
            Some(entry) => entry.clone(),
            None if self.rule.language.named_by_class => {
                main_class(main, &self.record.folder().join(OUTPUT_FOLDER))
            }
            None => files::stem(main),
        }
    }

    /// The files that the compiler was given, and the others that it read, apart from the system's
    /// and the toolchain's.
    fn users_files(&self, installations: &[PathBuf]) -> Vec<SourceFile> {
        let mut users_files = Vec::new();
        for (name, file) in &self.layout.files {
            users_files.push(SourceFile { name: files::file_name(name), path: file.clone() });
        }
        for input in self.record.read() {
            let is_installed = is_system_file(input)
                || installations.iter().any(|installation| input.starts_with(installation));
            if !is_installed && !self.layout.files.values().any(|given| given == input) {
                users_files.push(under_own_name(input));
            }
        }
        users_files
    }
}
