//! One solution that is to be bundled, and the last steps that every bundler takes with it.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::candidate::Candidate;
use super::export::Export;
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

impl Job<'_> {
    /// Fits a candidate to the size limit, and compiles it alone.
    pub fn finish(&self, candidate: Candidate) -> Result<Export> {
        let Candidate { draft, inputs, mut warnings, mut refusals, file_name, project } = candidate;
        refusals.extend(self.refusal_of_language());
        warnings.extend(refusals.iter().cloned());

        let style = if self.minify { Style::Minified } else { Style::Readable };
        let fitted = draft.fit(style, &self.destination);
        warnings.extend(fitted.warning);
        let content = self.source.constants.substitute(&fitted.content);
        refusals.extend(self.refusal_of_size(content.len()));

        let file_name = file_name.unwrap_or(self.path.file_name().unwrap_or_default().into());
        let cache = self.session.cache;
        let source = stage::alone(cache, self.source, &file_name, &content, project.as_ref())?;
        match self.session.build_solution(&source)? {
            Built::Ready(_) => {}
            Built::Unavailable(reason) => bail!(reason),
            Built::Failed { message, .. } => {
                let place = trace::origin_of_error(&message, &source, &content, &inputs);
                let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
                bail!("{place}this does not compile as one file in an empty folder:\n{message}");
            }
        }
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

    fn refusal_of_language(&self) -> Option<String> {
        let judge = self.destination.judge?;
        if !judge.refuses_language(&self.language.name) {
            return None;
        }
        Some(format!("{} does not take {}", judge.title, self.language.title))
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
