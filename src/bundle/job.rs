//! One solution that is to be bundled, and the last steps that every bundler takes with it.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};

use super::candidate::Candidate;
use super::export::Export;
use super::fit::Draft;
use super::stage::Project;
use super::style::Style;
use super::{stage, trace};
use crate::compile::Built;
use crate::language::Language;
use crate::model::Source;
use crate::online_judge::Destination;
use crate::run::Session;
use crate::units::show_with_commas;

pub struct Job<'a> {
    pub session: &'a Session<'a>,
    /// The solution's name.
    pub name: &'a str,
    pub source: &'a Source,
    /// The file that the solution starts in.
    pub path: PathBuf,
    pub language: &'a Language,
    pub destination: Destination<'a>,
    /// Whether to drop comments and layout even if the file would fit with them.
    pub minify: bool,
}

/// What a candidate needs, besides its text, to be compiled.
#[derive(Clone, Copy)]
struct Staging<'a> {
    file_name: &'a Path,
    project: Option<&'a Project>,
    /// The files that an error is traced back to.
    inputs: &'a [PathBuf],
}

impl Job<'_> {
    /// Fits a candidate to the size limit, and compiles it alone.
    pub fn finish(&self, candidate: Candidate) -> Result<Export> {
        let Candidate { draft, inputs, mut warnings, mut refusals, file_name, project } = candidate;
        warnings.extend(refusals.iter().cloned());

        let style = if self.minify { Style::Minified } else { Style::Readable };
        let fitted = draft.fit(style, &self.destination);
        warnings.extend(fitted.warning);
        let content = self.source.constants.substitute(&fitted.content);
        refusals.extend(self.refusal_of_size(content.len()));

        let file_name = file_name.unwrap_or(self.path.file_name().unwrap_or_default().into());
        let staging = Staging { file_name: &file_name, project: project.as_ref(), inputs: &inputs };
        let source = match self.compile_alone(&content, &staging) {
            Ok(source) => source,
            Err(error) => {
                return Err(self.readable_error(&draft, &content, &staging).unwrap_or(error));
            }
        };
        Ok(Export {
            solution: self.name.to_owned(),
            content,
            file_name,
            language: self.language.name.clone(),
            judge_name: self.destination.judge_name().to_owned(),
            source,
            inputs,
            warnings,
            refusals,
        })
    }

    /// Stores `content` where no other source is in sight, and returns a source that builds it.
    fn compile_alone(&self, content: &[u8], staging: &Staging) -> Result<Source> {
        let Staging { file_name, project, inputs } = *staging;
        let source = stage::alone(self.session.cache, self.source, file_name, content, project)?;
        match self.session.build_solution(&source)? {
            Built::Ready(_) => Ok(source),
            Built::Unavailable(reason) => bail!(reason),
            Built::Failed { message, .. } => {
                let place = trace::origin_of_error(&message, &source, content, inputs);
                let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
                bail!("{place}this does not compile as one file in an empty folder:\n{message}");
            }
        }
    }

    /// The error that a draft gives with its layout, if the `failed` file lacked some of that. A
    /// minified line can be neither read nor traced to its source.
    fn readable_error(&self, draft: &Draft, failed: &[u8], staging: &Staging) -> Option<Error> {
        let unlimited = Destination { given_limit: Some(usize::MAX), ..self.destination };
        let content = draft.fit(Style::Readable, &unlimited).content;
        let content = self.source.constants.substitute(&content);
        if content == failed {
            return None;
        }
        self.compile_alone(&content, staging).err()
    }

    fn refusal_of_size(&self, bytes: usize) -> Option<String> {
        let limit = self.destination.known_limit()?;
        if bytes <= limit {
            return None;
        }
        let (bytes, limit) = (show_with_commas(bytes), show_with_commas(limit));
        Some(format!("it has {bytes} bytes, and {} {limit}", self.destination.who_allows()))
    }
}
