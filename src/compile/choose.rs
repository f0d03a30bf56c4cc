//! The way in: chooses a source's language and toolchain, and the way to build it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::build_rule::BuildRule;
use super::builder::Builder;
use super::built::Built;
use super::toolchain::{Missing, Toolchain};
use super::{by_commands, cargo, layout, outputs, prebuilt, scripted};
use crate::digest::Digest;
use crate::language::{Language, environment};
use crate::model::{Origin, Source};
use crate::{files, os};

impl<'a> Builder<'a> {
    /// Builds `source`, or finds it in the cache. An error is never the fault of the source's code.
    pub fn build(&mut self, source: &Source) -> Result<Built> {
        let began_ns = os::now_ns();
        let mut built = match &source.origin {
            Origin::Command(words) => prebuilt::command(self, words)?,
            Origin::Path(path) => self.build_path(source, path)?,
        };
        if let Built::Ready(program) = &mut built {
            program.built_ns = began_ns;
            program.args.extend(source.args.iter().map(OsString::from));
            program.data_files.clone_from(&source.data_files);
            for data in &source.data_files {
                program.consulted.extend(files::walk(data, usize::MAX).flatten());
            }
            let variables = self.options.variables().into_iter();
            program.env.extend(variables.map(|(name, value)| (name, value.into())));
            // A running program may read any variable.
            program.digest =
                Digest::of(&(program.digest, &source.args, self.options, environment::all()));
        }
        Ok(built)
    }

    /// A digest of the settings and the toolchain that a source in `language` at `path` is built and
    /// run with. There is none if that toolchain is not installed.
    pub fn digest_of_language(&self, language: &Language, path: &Path) -> Option<Digest> {
        let toolchain = self.toolchain(language, path).ok()?;
        let flags = language.all_flags(self.options);
        let rule = BuildRule::new(self, language, &toolchain, &flags, None);
        Some(Digest::of(&(rule.digest, language.time_factor.0)))
    }

    /// Builds a source that is a file or a folder.
    fn build_path(&mut self, source: &Source, path: &Path) -> Result<Built> {
        let has_flags = !self.options.flags.is_empty();
        if scripted::has_scripts(path) {
            return if has_flags {
                Ok(no_place_for_flags())
            } else {
                scripted::build(self, source, path)
            };
        }
        if source.may_be_outputs
            && source.language.is_none()
            && let Some(outputs) = outputs::at(self, path)?
        {
            return Ok(Built::Ready(outputs));
        }
        let language = match &source.language {
            Some(name) => match self.languages.named(name) {
                Ok(language) => language,
                Err(unknown) => return Ok(Built::Unavailable(unknown.to_string())),
            },
            None => match self.languages.of_program(path)? {
                Some(language) => language,
                None if has_flags => return Ok(no_place_for_flags()),
                None => return prebuilt::executable(self, path),
            },
        };
        if has_flags && !language.takes_flags() {
            return Ok(no_place_for_flags());
        }
        if let Some(preferred) = self.preferred_language(source, language)
            && let Ok(toolchain) = self.toolchain(preferred, path)
        {
            return self.build_with(source, path, preferred, &toolchain);
        }
        match self.toolchain(language, path) {
            Ok(toolchain) => self.build_with(source, path, language, &toolchain),
            Err(missing) => Ok(Built::Unavailable(advice_on_missing(&missing, language))),
        }
    }

    /// The language that `source` prefers to `usual`, as a package may prefer PyPy to Python. It has
    /// to read the same files, and it never replaces a language that a `#!` line can ask for.
    fn preferred_language(&self, source: &Source, usual: &Language) -> Option<&'a Language> {
        let preferred = self.languages.named(source.preferred_language?).ok()?;
        let can_replace = preferred.extensions == usual.extensions && usual.shebang.is_none();
        can_replace.then_some(preferred)
    }

    /// Builds with Cargo if that applies, and otherwise by the language's own commands.
    fn build_with(
        &mut self,
        source: &Source,
        path: &Path,
        language: &Language,
        toolchain: &Toolchain,
    ) -> Result<Built> {
        let has_grader = layout::has_grader(source, language);
        let may_use_cargo = language.cargo && !source.isolated && !has_grader;
        let by_cargo =
            if may_use_cargo { cargo::build(self, path, language, toolchain)? } else { None };
        let mut built = match by_cargo {
            Some(built) => built,
            None => by_commands::build(self, source, path, language, toolchain)?,
        };
        if let Built::Failed { message, .. } = &built
            && is_from_stub(message, language)
        {
            let missing = Missing { program: language.compiler.clone() };
            return Ok(Built::Unavailable(advice_on_missing(&missing, language)));
        }
        if let Built::Ready(program) = &mut built
            && toolchain.is_stand_in
        {
            let title = &language.title;
            let warning = format!(
                "the version of {title} that its folder asks for is not installed, so the default one was used"
            );
            program.toolchain_warning = Some(warning);
        }
        if let Built::Ready(program) = &mut built
            && !has_grader
            && source.graders.files.iter().any(|file| self.languages.of_path(file).is_some())
        {
            let warning =
                format!("the problem has no grader in {}, so it runs alone", language.title);
            program.toolchain_warning.get_or_insert(warning);
        }
        Ok(built)
    }
}

/// Whether a `complaint` is not a compiler's, but that of a stub such as the `javac` of a new Mac.
fn is_from_stub(complaint: &str, language: &Language) -> bool {
    let first_line = complaint.lines().next().unwrap_or_default();
    language.stub_signs.iter().any(|sign| first_line.contains(sign))
}

fn no_place_for_flags() -> Built {
    Built::Unavailable("there is no compiler or interpreter to give --flags to".to_owned())
}

/// Says which program `language` lacks, and how to get it.
fn advice_on_missing(missing: &Missing, language: &Language) -> String {
    let fault = format!("{} needs {}, which is not installed", language.title, missing.program);
    if language.install.is_empty() { fault } else { format!("{fault} ({})", language.install) }
}
