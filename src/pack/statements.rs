//! Writes the statements with their images, and the other files that contestants see.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex_lite::Regex;

use super::code::with_unix_line_ends;
use super::job::Job;
use super::package::Package;
use super::sources::path_from;
use super::version::Version;
use super::{latex, markdown, names};
use crate::model::{Markup, Publication, Statement};
use crate::{files, text};

/// The kinds of image that every statement may have.
const IMAGE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];
/// The further kinds of file that a statement in LaTeX may use.
const LATEX_EXTENSIONS: [&str; 5] = ["pdf", "tex", "txt", "sty", "eps"];
/// What a statement in LaTeX uses lies at most this deep in its folder.
const MAX_DEPTH: usize = 3;

/// The problem's title by the code of each language that has a statement.
pub type Titles = BTreeMap<String, String>;

pub fn add(package: &mut Package, job: &Job, publication: &Publication) -> Result<Titles> {
    let mut writer = Writer { package, job, images: BTreeMap::new(), taken: HashSet::new() };
    let mut statements = publication.statements.clone();
    // A text is better than a PDF in the same language.
    statements.sort_by_key(|statement| matches!(statement.markup, Markup::Pdf(_)));
    if statements.is_empty() {
        let warning = "the package needs a statement, so it has one with just the title; write \
                       statement.md beside the problem's settings";
        writer.package.warnings.push(warning.to_owned());
        statements.push(Statement {
            language: "en".to_owned(),
            title: None,
            markup: Markup::Markdown(writer.placeholder()),
            folder: PathBuf::new(),
        });
    }
    let mut titles = Titles::new();
    for statement in &statements {
        if !titles.contains_key(&statement.language) {
            titles.insert(statement.language.clone(), writer.add_statement(statement)?);
        } else if !matches!(statement.markup, Markup::Pdf(_)) {
            let name = format!("a statement in {}", text::path(&statement.folder));
            writer.package.leave_out(&[name], "another has the same language");
        }
    }
    writer.add_downloads(publication);
    Ok(titles)
}

struct Writer<'a> {
    package: &'a mut Package,
    job: &'a Job<'a>,
    /// The names in the package of the images that statements in Markdown show.
    images: BTreeMap<PathBuf, String>,
    taken: HashSet<String>,
}

impl Writer<'_> {
    fn placeholder(&self) -> String {
        let mut text = "The statement of this problem is kept elsewhere.\n".to_owned();
        text.extend(self.job.problem().url.iter().map(|url| format!("\n    {}\n", one_line(url))));
        text
    }

    fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.job.version.statement_folder())
    }

    /// Adds a statement, and returns its title.
    fn add_statement(&mut self, statement: &Statement) -> Result<String> {
        let problem = self.job.problem();
        let known_title = statement.title.as_deref().or(problem.title.as_deref());
        let base = self.path_of(&format!("problem.{}", names::legal(&statement.language)));
        let title;
        let latex = match &statement.markup {
            Markup::Markdown(text) => {
                let text = self.with_constants(text)?;
                let (heading, body) = markdown::split_title(&text);
                title = one_line(known_title.or(heading).unwrap_or(&problem.id));
                let body = markdown::with_images(body, |it| self.add_image(&statement.folder, it));
                if self.takes_markdown(&title) {
                    self.package.write(format!("{base}.md"), with_unix_line_ends(&body));
                    return Ok(title);
                }
                latex::of_markdown(&body)
            }
            Markup::Latex(text) => {
                let text = self.with_constants(text)?;
                title = one_line(known_title.or(title_in(&text)).unwrap_or(&problem.id));
                self.add_files_named_in(body_of(&text), &statement.folder)?;
                definitions_of(&text) + body_of(&text)
            }
            Markup::Pdf(file) => {
                title = one_line(known_title.unwrap_or(&problem.id));
                if self.job.version == Version::Current {
                    self.package.copy(format!("{base}.pdf"), file);
                    return Ok(title);
                }
                self.add_pdf_for_domjudge(file);
                latex::of_markdown(&self.placeholder())
            }
        };
        self.warn_of_missing_letters(&latex);
        self.package.write(format!("{base}.tex"), with_unix_line_ends(&with_title(&latex, &title)));
        Ok(title)
    }

    fn warn_of_missing_letters(&mut self, latex: &str) {
        /// Greek comes first after the Latin letters.
        const FIRST_OTHER_LETTER: char = '\u{370}';
        if let Some(letter) =
            latex.chars().find(|&it| it.is_alphabetic() && it >= FIRST_OTHER_LETTER)
        {
            self.package.warnings.push(format!(
                "the statement has letters such as {letter}, which problemtools leaves out of its PDF"
            ));
        }
    }

    /// problemtools puts the title of a statement in Markdown into LaTeX as it is.
    fn takes_markdown(&self, title: &str) -> bool {
        match self.job.version {
            Version::Current => true,
            Version::Draft => latex::escaped(title) == title,
            Version::Legacy => false,
        }
    }

    fn add_pdf_for_domjudge(&mut self, file: &Path) {
        self.package.copy("problem.pdf", file);
        self.package.warnings.push(format!(
            "DOMjudge will show {}, but problemtools takes no PDF and gets just the title; write \
             statement.md for Kattis",
            text::path(file)
        ));
    }

    fn with_constants(&self, text: &str) -> Result<String> {
        let constants = self.job.constants();
        if constants.is_empty() {
            return Ok(text.to_owned());
        }
        let text = Regex::new(r"\\constant\{([\w.]+)\}")?.replace_all(text, "{{${1}}}");
        Ok(String::from_utf8(constants.substitute(text.as_bytes()))?)
    }

    /// Adds the image at `address`, and returns its name in the package.
    fn add_image(&mut self, folder: &Path, address: &str) -> Option<String> {
        let file = folder.join(address.replace("%20", " "));
        let extension = files::extension(&file);
        let is_allowed = IMAGE_EXTENSIONS.contains(&extension.as_str())
            || (extension == "svg" && self.job.version == Version::Current);
        if !is_allowed || !file.is_file() {
            let name = format!("the image {}", text::visible(address));
            self.package.leave_out(&[name], "it has to be a PNG or JPEG file of the problem");
            return None;
        }
        if !self.images.contains_key(&file) {
            let name =
                names::unused(&format!("{}.{extension}", files::stem(&file)), &mut self.taken);
            self.package.copy(self.path_of(&name), &file);
            self.images.insert(file.clone(), name);
        }
        self.images.get(&file).cloned()
    }

    /// Adds the files of `folder` that `latex` names, and those that these name in turn.
    fn add_files_named_in(&mut self, latex: &str, folder: &Path) -> Result<()> {
        let mut candidates: Vec<PathBuf> = files::walk(folder, MAX_DEPTH).flatten().collect();
        candidates.sort();
        let mut unread = vec![latex.to_owned()];
        while let Some(text) = unread.pop() {
            for file in candidates.extract_if(.., |file| is_named_in(&text, folder, file)) {
                let name = path_from(folder, &file);
                if !names::is_legal_path(&name) {
                    self.package
                        .leave_out(&[text::path(&file)], "the format does not allow its name");
                    continue;
                }
                self.package.copy(self.path_of(&name), &file);
                if files::extension(&file) == "tex" {
                    unread.push(files::read_text(&file)?);
                }
            }
        }
        Ok(())
    }

    fn add_downloads(&mut self, publication: &Publication) {
        let mut taken = HashSet::new();
        for file in &publication.attachments {
            let name = names::unused(&files::file_name(file), &mut taken);
            self.package.copy(format!("attachments/{name}"), file);
        }
        let mut left_out = Vec::new();
        for file in &publication.sample_displays {
            let name = files::file_name(file);
            let is_known = self.job.version == Version::Current || name.ends_with(".interaction");
            if is_known && names::is_legal_path(&name) {
                self.package.copy(format!("data/sample/{name}"), file);
            } else {
                left_out.push(name);
            }
        }
        self.package.leave_out(&left_out, "only 2025-09 shows such a file in place of a sample");
        self.package.leave_out(&publication.others, "judge does not convert that");
    }
}

/// Whether `latex` names a `file` below `folder`, with its extension or without.
fn is_named_in(latex: &str, folder: &Path, file: &Path) -> bool {
    let extension = files::extension(file);
    let may_lack_extension =
        [&IMAGE_EXTENSIONS[..], &LATEX_EXTENSIONS].concat().contains(&&*extension);
    let mut spellings = vec![path_from(folder, file)];
    if may_lack_extension {
        spellings.push(path_from(folder, &file.with_extension("")));
    }
    spellings
        .iter()
        .any(|it| latex.contains(&format!("{{{it}}}")) || latex.contains(&format!("{{./{it}}}")))
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The title that a statement in LaTeX gives itself.
fn title_in(latex: &str) -> Option<&str> {
    if let Some((_, rest)) = latex.split_once("plainproblemname:") {
        return rest.lines().next();
    }
    let line = latex.split_once("\\problemname{")?.1.lines().next()?;
    Some(line.rsplit_once('}')?.0).filter(|title| !title.is_empty())
}

/// The text of a whole document, or else all of `latex`.
fn body_of(latex: &str) -> &str {
    let Some((_, rest)) = latex.split_once("\\begin{document}") else { return latex };
    rest.split("\\end{document}").next().unwrap_or(rest)
}

/// The lines in the preamble of a whole document that define commands.
fn definitions_of(latex: &str) -> String {
    let Some((preamble, _)) = latex.split_once("\\begin{document}") else { return String::new() };
    let mut definitions = String::new();
    let mut open_braces = 0;
    for line in preamble.lines() {
        let starts = ["\\newcommand", "\\renewcommand", "\\providecommand", "\\def\\"];
        if open_braces > 0 || starts.iter().any(|start| line.trim_start().starts_with(start)) {
            definitions.extend([line, "\n"]);
            open_braces += line.matches('{').count() as isize - line.matches('}').count() as isize;
        }
    }
    definitions
}

/// `latex` with the lines by which problemtools finds the title, where it lacks them.
fn with_title(latex: &str, title: &str) -> String {
    let command = format!("\\problemname{{{}}}", latex::escaped(title));
    // BAPCtools has both of these ways to ask for the title in `problem.yaml`.
    let mut titled = latex
        .replace("\\problemname{}", &command)
        .replace("\\problemyamlname", &latex::escaped(title));
    if !titled.contains("\\problemname") {
        titled = format!("{command}\n\n{}", titled.trim());
    }
    if !titled.contains("plainproblemname:") {
        titled = format!("%% plainproblemname: {title}\n{titled}");
    }
    titled
}
