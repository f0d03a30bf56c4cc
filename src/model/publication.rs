//! What a problem shows to people: its statements, its credits and its attachments.

use std::path::PathBuf;

/// None of this bears on a verdict, so it is read only for a command that asks for it.
#[derive(Clone, Debug, Default)]
pub struct Publication {
    pub statements: Vec<Statement>,
    pub uuid: Option<String>,
    pub authors: Vec<String>,
    /// The contest or the course that the problem comes from.
    pub source: Option<String>,
    pub license: Option<String>,
    pub rights_owner: Option<String>,
    /// Files that contestants may download.
    pub attachments: Vec<PathBuf>,
    /// Files that are shown in place of a sample, such as `1.interaction`.
    pub sample_displays: Vec<PathBuf>,
    /// The names of further files and settings, for which there is no field here.
    pub others: Vec<String>,
}

/// A problem's statement in one language.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The language's code, such as `en`.
    pub language: String,
    /// The problem's title in that language, if the statement's source gives one.
    pub title: Option<String>,
    pub markup: Markup,
    /// The folder from which it names its images.
    pub folder: PathBuf,
}

#[derive(Clone, Debug)]
pub enum Markup {
    Markdown(String),
    Latex(String),
    Pdf(PathBuf),
}
