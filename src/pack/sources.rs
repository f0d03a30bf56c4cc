//! Makes a program stand alone, so that it builds without the folders and libraries around it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::code::{mentions, read_code, read_data};
use super::job::Job;
use super::{headers, names};
use crate::compile::has_scripts;
use crate::discover::Target;
use crate::language::entry_points::{entry_points, has_usual_name};
use crate::language::java::Outline;
use crate::language::{BundlerKind, Language, dependencies};
use crate::model::{Problem, Solution, Source};
use crate::{files, text};

/// The headers that checkers are written with.
const LIBRARIES: [&str; 2] = ["testlib.h", "validate.h"];

/// All the files of one program.
pub struct Standalone<'a> {
    /// The files by their paths, which have slashes.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The file that starts it.
    pub main: String,
    /// It has none if it is started by its own `run` script.
    pub language: Option<&'a Language>,
    pub source: Source,
}

impl<'a> Standalone<'a> {
    /// One of the problem's own programs. One in C or C++ keeps its headers as files.
    pub fn of_program(job: &Job<'a>, source: &Source) -> Result<Self> {
        let mut program = Self::of(job, source, None)
            .with_context(|| format!("cannot pack {}", source.label()))?;
        for data in &source.data_files {
            for file in files::walk(data, usize::MAX) {
                let file = file?;
                let name = path_from(files::folder_of(data), &file);
                program.files.insert(name, read_data(&file, &source.constants)?);
            }
        }
        program.add_named_data()?;
        Ok(program)
    }

    /// Adds the files beside a script whose names it quotes, since it may open them by its own path.
    fn add_named_data(&mut self) -> Result<()> {
        let is_script = self.language.is_some_and(Language::is_script);
        let Some(path) = self.source.path().filter(|path| is_script && path.is_file()) else {
            return Ok(());
        };
        if self.source.isolated {
            return Ok(());
        }
        for file in files::list(files::folder_of(path)) {
            let name = files::file_name(&file);
            let is_named = self.mentions_any(&[&format!("{name}\""), &format!("{name}'")]);
            if is_named && file.is_file() && file != path && file.extension().is_some() {
                let content = read_data(&file, &self.source.constants)?;
                self.files.entry(name).or_insert(content);
            }
        }
        Ok(())
    }

    /// A solution, which becomes one file where a bundler can make it so.
    pub fn of_solution(job: &Job<'a>, solution: &Solution) -> Result<Self> {
        Self::of(job, &solution.source, Some(&job.target.problem))
    }

    /// Whether any of its files has one of `words`, apart from the libraries that define them.
    pub fn mentions_any(&self, words: &[&str]) -> bool {
        let mut own_files =
            self.files.iter().filter(|(name, _)| !LIBRARIES.contains(&name.as_str()));
        own_files.any(|(_, code)| words.iter().any(|word| mentions(code, word)))
    }

    /// Gives the file that starts it another `stem`.
    pub fn rename_main(&mut self, stem: &str) {
        let name = format!("{stem}.{}", files::extension(Path::new(&self.main)));
        if !self.files.contains_key(&name)
            && let Some(code) = self.files.remove(&self.main)
        {
            self.files.insert(name.clone(), code);
            self.main = name;
        }
    }

    /// `solved` is the problem that `source` is a solution of, if it is one.
    fn of(job: &Job<'a>, source: &Source, solved: Option<&Arc<Problem>>) -> Result<Self> {
        let path = source.path().context("it is a command; name its source")?;
        let language = language_of(job, source, path)?;
        let mut program = Self {
            files: BTreeMap::new(),
            main: "run".to_owned(),
            language,
            source: source.clone(),
        };
        match language {
            _ if path.is_dir() => program.add_folder(path)?,
            Some(language) => program.add_source(job, path, language, solved)?,
            // A submission may be in a language that only the other judge knows.
            None if solved.is_some() => {
                program.main = names::legal(&files::file_name(path));
                let code = read_code(path, &source.constants)?;
                let is_source = path.extension().is_some() && !code.contains(&0);
                ensure!(is_source, "it is no source file");
                program.files.insert(program.main.clone(), code);
            }
            None => {
                let script = read_code(path, &source.constants)?;
                ensure!(
                    script.starts_with(b"#!"),
                    "it is not in a known language; give its source"
                );
                program.files.insert(program.main.clone(), script);
            }
        }
        Ok(program)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let mut sources = Vec::new();
        for (name, file) in files_of_folder(folder)? {
            let is_code = self.language.is_some_and(|language| language.reads(&file));
            let read = if is_code { read_code } else { read_data };
            self.files.insert(name, read(&file, &self.source.constants)?);
            if self.language.is_some_and(|language| language.compiles(&file)) {
                sources.push(file);
            }
        }
        let Some(language) = self.language else {
            ensure!(has_scripts(folder), "it has no source in a known language; give its source");
            return Ok(());
        };
        let mut starts = entry_points(folder, &sources, language);
        starts.sort_by_key(|file| !has_usual_name(file, folder));
        let main = starts.first().or(sources.first()).context("it has no source; add one")?;
        self.main = path_from(folder, main);
        Ok(())
    }

    fn add_source(
        &mut self,
        job: &Job,
        path: &Path,
        language: &Language,
        solved: Option<&Arc<Problem>>,
    ) -> Result<()> {
        let source = self.source.clone();
        self.main = file_name_of(path, language);
        let bundler = language.bundler();
        let mut used = Vec::new();
        if !source.isolated {
            used = dependencies::used_by(
                path,
                &language.with_library_folders(&source.library_folders),
            );
        }
        if bundler == BundlerKind::C && (source.isolated || solved.is_none()) {
            let available = available_headers(job, &source)?;
            self.files = headers::side_by_side(&source, path, &self.main, &available)?;
            return Ok(());
        }
        let graders = &job.problem().interface.graders.files;
        if bundler == BundlerKind::C && !graders.is_empty() {
            self.files = headers::side_by_side(&source, path, &self.main, &used)?;
            // The judge adds the graders' headers.
            let is_added = |name: &String| graders.iter().any(|file| file.ends_with(name));
            self.files.retain(|name, _| *name == self.main || !is_added(name));
            return Ok(());
        }
        self.files.insert(self.main.clone(), read_code(path, &source.constants)?);
        if source.isolated || bundler == BundlerKind::None {
            return self.add_modules(path, language, &used);
        }
        self.bundle(job, path, language, solved, &used)
    }

    /// Puts its export in place of its source, if it uses other files.
    fn bundle(
        &mut self,
        job: &Job,
        path: &Path,
        language: &Language,
        solved: Option<&Arc<Problem>>,
        used: &[PathBuf],
    ) -> Result<()> {
        let solutions = vec![Solution::new(files::stem(path), self.source.clone())];
        let problem = solved.cloned().unwrap_or_default();
        match job.exporter.export(&Target { problem, solutions, ..job.target.clone() }) {
            Ok(export) if export.inputs.len() > 1 => {
                if language.named_by_class {
                    self.main = files::file_name(&export.file_name);
                }
                self.files = BTreeMap::from([(self.main.clone(), export.content)]);
            }
            Ok(_) => {}
            // A lone file needs no bundler, and so no compiler on this machine.
            Err(_) if used.is_empty() && !language.cargo => {}
            Err(_) if solved.is_none() && !language.cargo => {
                self.add_modules(path, language, used)?
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Adds the `used` files, and those of its resources that it names.
    fn add_modules(&mut self, main: &Path, language: &Language, used: &[PathBuf]) -> Result<()> {
        let folder = files::folder_of(main);
        for file in used {
            ensure!(
                file.starts_with(folder),
                "it uses {}, which lies outside its folder; move that beside it",
                text::path(file)
            );
            self.files.insert(path_from(folder, file), read_code(file, &self.source.constants)?);
        }
        for file in self.source.resources.iter().filter(|file| language.compiles(file)) {
            if mentions(&self.files[&self.main], &files::stem(file)) {
                self.files
                    .entry(files::file_name(file))
                    .or_insert(read_code(file, &self.source.constants)?);
            }
        }
        Ok(())
    }
}

fn language_of<'a>(job: &Job<'a>, source: &Source, path: &Path) -> Result<Option<&'a Language>> {
    let languages = job.session().languages;
    match &source.language {
        _ if has_scripts(path) => Ok(None),
        // A package may name a language that judge lacks, and its files can still be copied.
        Some(name) if languages.named(name).is_ok() => languages.named(name).map(Some),
        _ => languages.of_program(path),
    }
}

/// The files that a source in C or C++ may include, other than the system's.
fn available_headers(job: &Job, source: &Source) -> Result<Vec<PathBuf>> {
    if source.isolated {
        return Ok(source.resources.clone());
    }
    let program = job.session().build_required("program", source)?;
    let read = program.files.into_iter().map(|file| file.path);
    Ok(source.resources.iter().cloned().chain(read).collect())
}

/// A legal name for the source at `path`, by which other judges know its language and its class.
fn file_name_of(path: &Path, language: &Language) -> String {
    let mut stem = files::stem(path);
    if language.named_by_class {
        let Outline { public_class, classes, .. } = Outline::of_file(path);
        let only_class = if let [only] = &classes[..] { Some(only.clone()) } else { None };
        stem = public_class.or(only_class).unwrap_or(stem);
    }
    let own = path.extension().unwrap_or_default().to_string_lossy();
    let known = language.extensions.iter().find(|extension| **extension == own);
    format!("{}.{}", names::legal(&stem), known.unwrap_or(&language.extensions[0]))
}

/// The files below `folder` by their paths from it, which have to be legal.
pub fn files_of_folder(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut named = BTreeMap::new();
    for file in files::walk(folder, usize::MAX) {
        let file = file?;
        let name = path_from(folder, &file);
        ensure!(
            names::is_legal_path(&name),
            "the format does not allow the name of {}; use only letters, digits, `_`, `.` and `-`",
            text::path(&file)
        );
        named.insert(name, file);
    }
    Ok(named)
}

/// The path of `file` from `folder`, with slashes.
pub fn path_from(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter();
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}
