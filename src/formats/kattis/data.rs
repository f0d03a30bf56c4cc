//! A package's `data/`: its cases, and the tree of groups that they lie in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::compressed::CompressedFiles;
use super::gaps::Gaps;
use super::package::{Package, Version, entries};
use super::scoring::{SAMPLE, SECRET, make_group};
use super::settings::Settings;
use crate::formats::gzip;
use crate::formats::naming::OtherFile;
use crate::model::{
    Case, CaseSettings, Group, MAX_CASES, Member, Problem, SelfTest, Stray, StrayKind, TokenRules,
};
use crate::{files, text};

/// If folders lie deeper than this, a link must be leading in a circle.
const MAX_DEPTH: usize = 32;

/// The folders whose cases test the package's own programs. Drafts of the format had plural names,
/// and early versions of BAPCtools kept invalid inputs in `bad`.
const SELF_TEST_FOLDERS: [&str; 9] = [
    "bad",
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_output",
    "invalid_outputs",
    "valid_output",
    "valid_outputs",
];

/// Adds the cases in `data`, which is the package's `data/` or stands for it.
pub fn add_cases(problem: &mut Problem, package: &Package, data: &Path) -> Result<()> {
    let compressed = CompressedFiles::below(data, MAX_DEPTH, package.reader.cache)?;
    problem.location.compressed_originals = compressed.originals.clone();
    let mut loader = DataLoader { package, problem, compressed, gaps: Gaps::default() };
    let settings = loader.member_settings(&Settings::default(), &loader.settings_file(data))?;
    loader.add_self_tests(data, &settings)?;
    let mut members = Vec::new();
    for name in [SAMPLE, SECRET] {
        members.extend(loader.load_folder(&data.join(name), name, &settings)?);
    }
    loader.gaps.add_to(problem);
    let root =
        make_group(problem, package, "", members, &settings).with_context(|| text::path(data))?;
    check_required_groups(&root)?;
    problem.scoring.root = Some(root);
    warn_of_strays(problem, data);
    Ok(())
}

/// Fails if a group requires another that does not exist.
fn check_required_groups(root: &Group) -> Result<()> {
    let groups = root.with_descendants();
    // The root comes first, and has no name. The samples may be required even if there are none.
    let mut names: BTreeSet<&str> = groups[1..].iter().map(|group| group.name.as_str()).collect();
    names.insert(SAMPLE);
    for group in &groups {
        for required in &group.requires {
            ensure!(
                names.contains(required.as_str()),
                "{} must pass {required:?} first, which is no group; {}",
                group.name,
                text::suggest(required, &Vec::from_iter(names))
            );
        }
    }
    Ok(())
}

/// Warns of each case or folder at the top of `data/` that the format has no place for.
fn warn_of_strays(problem: &mut Problem, data: &Path) {
    let known = [[SAMPLE, SECRET].as_slice(), &SELF_TEST_FOLDERS].concat();
    for entry in entries(data) {
        let name = files::file_name(&entry);
        if !known.contains(&name.as_str()) && (entry.is_dir() || files::extension(&entry) == "in") {
            let advice = "cases belong in data/sample or data/secret";
            problem.warnings.push(format!("data/{name} is not run; {advice}"));
        }
    }
}

/// Walks `data/`, and adds each case that it finds to the problem.
struct DataLoader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Problem,
    compressed: CompressedFiles,
    gaps: Gaps,
}

/// A folder whose members are being loaded.
struct Folder {
    /// The entries are sorted, so that the files of a case are found without asking the system.
    entries: Vec<PathBuf>,
    settings: Settings,
    /// The settings of each case in it that has none of its own.
    case_settings: Arc<CaseSettings>,
}

impl DataLoader<'_> {
    /// This has to come before the real cases are loaded, since it takes all the problem's cases.
    fn add_self_tests(&mut self, data: &Path, settings: &Settings) -> Result<()> {
        for name in SELF_TEST_FOLDERS {
            self.load_folder(&data.join(name), name, settings)?;
            for case in std::mem::take(&mut self.problem.cases) {
                let is_old_invalid_input = name == "bad" && case.answer.is_none();
                let test = if name.starts_with("invalid_input") || is_old_invalid_input {
                    SelfTest::InvalidInput(case)
                } else if name.starts_with("invalid_answer") || name == "bad" {
                    SelfTest::InvalidAnswer(case)
                } else {
                    let input = self.problem.location.original_of(&case.input);
                    let output = gzip::without_extension(input).with_extension("out");
                    SelfTest::Output { case, output, valid: name.starts_with("valid") }
                };
                self.problem.authoring.self_tests.push(test);
            }
        }
        // These cases need no answers.
        self.gaps.without_answer.clear();
        Ok(())
    }

    /// The file that would hold a folder's settings. Drafts of 2025-09 still used the legacy name,
    /// and DOMjudge takes either.
    fn settings_file(&self, folder: &Path) -> PathBuf {
        let current = folder.join("test_group.yaml");
        if (!self.package.is_legacy() || self.package.has_domjudge_scoring) && current.is_file() {
            return current;
        }
        folder.join("testdata.yaml")
    }

    fn member_settings(&mut self, group: &Settings, file: &Path) -> Result<Settings> {
        group.for_member(file, self.package, &mut self.problem.warnings)
    }

    /// Loads the folder at `path`, and returns what it adds to the group around it. That is one
    /// member if the folder is a group itself, and otherwise all its members.
    fn load_folder(&mut self, path: &Path, name: &str, outer: &Settings) -> Result<Vec<Member>> {
        let depth = name.matches('/').count();
        let shown_path = text::path(path);
        ensure!(depth < MAX_DEPTH, "{shown_path} lies too deep; does a link lead in a circle?");
        let settings_file = self.settings_file(path);
        let settings = self.member_settings(outer, &settings_file)?;
        let case_settings = self.case_settings(&settings).context(shown_path.clone())?;
        let entries = self.package.without_ignored(entries(path), &mut self.problem.warnings);
        let entries = self.compressed.by_plain_names(entries);
        let folder = Folder { entries, settings, case_settings: Arc::new(case_settings) };

        let mut members = Vec::new();
        for (own_name, entry) in members_by_name(&folder.entries) {
            let full_name = format!("{name}/{own_name}");
            if is_input(entry) {
                members.extend(self.add_case(entry, full_name, &folder)?);
            } else {
                members.extend(self.load_folder(entry, &full_name, &folder.settings)?);
            }
        }
        self.note_unused_files(path, name, &folder);
        // In 2025-09, a folder below the top ones only sorts files unless it has settings.
        let is_group = self.package.is_legacy() || depth == 0 || settings_file.is_file();
        if !is_group || members.is_empty() {
            return Ok(members);
        }
        let group = make_group(self.problem, self.package, name, members, &folder.settings);
        Ok(vec![Member::from(group.context(shown_path)?)])
    }

    fn note_unused_files(&mut self, path: &Path, name: &str, folder: &Folder) {
        for file in self.compressed.by_plain_names(files::list(path)) {
            // There has been a warning of these, unless their names start with a dash.
            if self.package.ignores(&file) && !files::file_name(&file).starts_with('-') {
                continue;
            }
            let Some(kind) = folder.kind_of_stray(&file) else { continue };
            let is_answer = file.extension().is_some_and(|extension| extension == "ans");
            if is_answer && name.starts_with(SECRET) && !self.package.ignores(&file) {
                self.gaps.without_input.push(format!("{name}/{}", files::stem(&file)));
            } else {
                let name = format!("data/{name}/{}", files::file_name(&file));
                self.problem.strays.push(Stray { name, kind });
            }
        }
    }

    /// The case of `input`, or why one of its files cannot be read.
    fn read_case(&self, input: &Path, name: &str, folder: &Folder) -> Result<Case> {
        let answer = folder.sibling(input, "ans");
        let answer = answer.map(|answer| self.compressed.readable_file(&answer)).transpose()?;
        let case = Case::new(name.to_owned(), self.compressed.readable_file(input)?, answer);
        Ok(Case { settings: folder.case_settings.clone(), ..case })
    }

    /// Adds a case to the problem, unless it cannot be read. It gets its score when its group is made.
    fn add_case(&mut self, input: &Path, name: String, folder: &Folder) -> Result<Option<Member>> {
        let mut case = match self.read_case(input, &name, folder) {
            Ok(case) => case,
            Err(fault) => {
                self.gaps.unreadable.add(name, fault.to_string());
                return Ok(None);
            }
        };
        if case.answer.is_none() && !self.problem.judging.is_interactive() {
            self.gaps.without_answer.push(name);
        }
        if !self.package.is_legacy()
            && let Some(file) = folder.sibling(input, "yaml")
        {
            let own = self.member_settings(&folder.settings, &file)?;
            case.settings = Arc::new(self.case_settings(&own).with_context(|| text::path(&file))?);
        }
        if let Some(attached) = folder.sibling(input, "files") {
            case.settings_mut().files = Some(attached);
        }
        self.note_outputs_to_verify(&mut case, input, folder);
        let index = self.problem.cases.len();
        ensure!(index < MAX_CASES, "the package has more than {MAX_CASES} cases");
        self.problem.cases.push(case);
        Ok(Some(Member::case(index, 0.0)))
    }

    /// A case's `.out` has to be a right output. Its answer has to be one only if contestants see it.
    fn note_outputs_to_verify(&self, case: &mut Case, input: &Path, folder: &Folder) {
        let is_sample = case.name.starts_with(SAMPLE);
        if !is_sample && !case.name.starts_with(SECRET) {
            return;
        }
        let mut is_answer_shown = is_sample;
        if !self.package.is_legacy() {
            let shown_instead = ["out", "ans.statement", "interaction"];
            is_answer_shown &= shown_instead.iter().all(|it| folder.sibling(input, it).is_none());
            if let Some(output) = folder.sibling(input, "out") {
                case.settings_mut().right_output = Some(output);
            }
        }
        if !is_answer_shown {
            case.settings_mut().answer_has_any_form = true;
        }
    }

    fn case_settings(&self, settings: &Settings) -> Result<CaseSettings> {
        let mut checker_args = settings.output_validator_args()?;
        // In DOMjudge, a group's arguments replace those of the manifest.
        if checker_args.is_empty() || !self.package.has_domjudge_scoring {
            checker_args.splice(..0, self.package.checker_args.iter().cloned());
        }
        if self.problem.judging.checker().is_builtin() {
            check_default_validator_args(&checker_args, self.package.version)?;
        }
        Ok(CaseSettings {
            solution_args: settings.words("args")?,
            checker_args,
            validator_args: settings.input_validator_args(),
            ..CaseSettings::default()
        })
    }
}

impl Folder {
    /// The entry that has the name of `input` with another extension, if there is one.
    fn sibling(&self, input: &Path, extension: &str) -> Option<PathBuf> {
        let path = input.with_extension(extension);
        self.entries.binary_search(&path).ok()?;
        Some(path)
    }

    /// What one of the folder's files is, if it may be meant as a case and belongs to none.
    fn kind_of_stray(&self, file: &Path) -> Option<StrayKind> {
        let extension = file.extension().unwrap_or_default();
        if ["in", "ans", "out"].iter().any(|known| extension == *known) {
            let has_input = self.sibling(file, "in").is_some();
            return if has_input { None } else { Some(StrayKind::Unknown) };
        }
        match OtherFile::called(&files::file_name(file)) {
            OtherFile::LikeACase | OtherFile::Unknown if !file.is_dir() => Some(StrayKind::Unknown),
            OtherFile::Archive => Some(StrayKind::Archive),
            _ => None,
        }
    }
}

/// Finds bad arguments while the package is loaded, and not in the middle of a run.
fn check_default_validator_args(args: &[String], version: Version) -> Result<()> {
    match version {
        Version::Legacy => TokenRules::default().with_flags(args)?,
        Version::Current => TokenRules::from_strict_flags(args)?,
    };
    Ok(())
}

fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "in")
}

/// The inputs and the folders among `entries`, in the order of their names without any extension.
fn members_by_name(entries: &[PathBuf]) -> Vec<(String, &PathBuf)> {
    let mut members = Vec::new();
    for entry in entries {
        let belongs_to_a_case = ["ans", "files"].contains(&files::extension(entry).as_str());
        if is_input(entry) {
            members.push((files::stem(entry), entry));
        } else if !belongs_to_a_case && entry.is_dir() {
            members.push((files::file_name(entry), entry));
        }
    }
    members.sort();
    members
}
