//! Finds the students in a class's folder, and what each has handed in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::downloads::{DownloadName, Site};
use super::hand_in::HandIn;
use super::names::ProblemNames;
use crate::cache::Cache;
use crate::{files, formats, text};

const MAX_STUDENTS: usize = 100_000;
const MIN_DIGITS_OF_SURE_ID: usize = 3;

pub struct Roster {
    /// They are in the natural order of their names, which all differ.
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
}

pub struct Student {
    pub name: String,
    pub hand_in: HandIn,
}

/// What a roster depends on, besides its folder.
pub struct RosterRules<'a> {
    /// Absolute paths that are the teacher's own, such as those of the problems. What holds one of
    /// them is no student's.
    pub teachers_paths: &'a [PathBuf],
    /// With one problem, a class may be a folder of sources that are named after their students.
    pub has_one_problem: bool,
    pub problem_names: &'a ProblemNames,
    pub is_source: &'a dyn Fn(&Path) -> bool,
    pub cache: &'a Cache,
}

/// A file or a folder that a site has named after its student.
struct Download {
    path: PathBuf,
    site: Site,
    student: String,
    id: String,
    /// The folder or zip that it came in, if the class has several. It may be named after a problem.
    assignment: PathBuf,
    /// The student's own name for it.
    file: String,
}

impl Roster {
    /// Reads the class in the folder or the zip at `place`.
    pub fn read(place: &Path, rules: &RosterRules) -> Result<Self> {
        let mut entries = files::list(&class_folder(place, rules)?);
        entries.retain(|entry| !rules.teachers_paths.iter().any(|path| path.starts_with(entry)));
        let shown = text::path(place);
        ensure!(entries.len() <= MAX_STUDENTS, "{shown} has more than {MAX_STUDENTS} entries");

        let mut hand_ins: BTreeMap<String, HandIn> = BTreeMap::new();
        let mut downloads = Vec::new();
        let mut strays = Vec::new();
        for entry in entries {
            if let Some(download) = Download::at(&entry, Path::new("")) {
                downloads.push(download);
            } else if let Some(assignment) = Assignment::at(&entry, rules) {
                downloads.extend(assignment.downloads);
                strays.extend(assignment.strays);
            } else if let Some(student) = name_of_container(&entry) {
                hand_ins.entry(student).or_default().add_contents(&entry, "".as_ref(), rules.cache);
            } else {
                strays.push(entry);
            }
        }
        let mut warnings = add_downloads(&downloads, &mut hand_ins, rules.cache);
        // A source or two beside the students' folders are more likely the teacher's own.
        let source_count = strays.iter().filter(|file| (rules.is_source)(file)).count();
        let are_students = hand_ins.is_empty() || source_count >= hand_ins.len().max(2);
        if are_students && rules.has_one_problem {
            for source in strays.extract_if(.., |file| (rules.is_source)(file)) {
                let hand_in = hand_ins.entry(files::stem(&source)).or_default();
                hand_in.add_file(&source, files::file_name(&source).as_ref(), rules.cache);
            }
        }
        ensure!(
            !hand_ins.is_empty(),
            "found no students in {shown}; it needs a folder or a zip for each, or the files of a \
             download from Moodle or Canvas"
        );

        if !strays.is_empty() {
            let names = Vec::from_iter(strays.iter().map(|file| text::path(file)));
            warnings.push(format!("these files belong to no student: {}", text::some_of(&names)));
        }
        let mut students: Vec<Student> =
            hand_ins.into_iter().map(|(name, hand_in)| Student { name, hand_in }).collect();
        students.sort_by(|first, second| natord::compare_ignore_case(&first.name, &second.name));
        Ok(Self { students, warnings })
    }
}

/// The folder whose entries are the students'. A zip may wrap them all in one more folder.
fn class_folder(place: &Path, rules: &RosterRules) -> Result<PathBuf> {
    if !formats::is_zip(place) {
        let folder = files::resolve(place)?;
        folder.read_dir().with_context(|| {
            format!("{} is no folder or zip of students' work", text::path(place))
        })?;
        return Ok(folder);
    }
    let folder = formats::unpack_whole(place, rules.cache)?;
    if let [only] = files::list(&folder).as_slice()
        && only.is_dir()
        && Download::at(only, Path::new("")).is_none()
        && (rules.has_one_problem || files::list(only).iter().any(|it| is_named_after_student(it)))
    {
        return Ok(only.clone());
    }
    Ok(folder)
}

/// Whether `path` may be one student's among others, in a class with several problems.
fn is_named_after_student(path: &Path) -> bool {
    name_of_container(path).is_some() || Download::at(path, Path::new("")).is_some()
}

/// The name of a folder, or of an archive without its extensions.
fn name_of_container(path: &Path) -> Option<String> {
    let name = files::file_name(path);
    if path.is_dir() { Some(name) } else { formats::archive_stem(&name).map(str::to_owned) }
}

/// A site's download of one assignment, in a class that has several.
struct Assignment {
    downloads: Vec<Download>,
    strays: Vec<PathBuf>,
}

impl Assignment {
    /// What is in the folder or the zip at `container`, unless that is more likely one student's.
    fn at(container: &Path, rules: &RosterRules) -> Option<Self> {
        let name = name_of_container(container)?;
        let mut folder = container.to_owned();
        if !container.is_dir() {
            folder = formats::unpack_whole(container, rules.cache).ok()?;
        }
        let mut assignment = Self { downloads: Vec::new(), strays: Vec::new() };
        for entry in files::list(&folder) {
            match Download::at(&entry, Path::new(&name)) {
                Some(download) => assignment.downloads.push(download),
                None => assignment.strays.push(entry),
            }
        }
        // One student's own `01_02_sum.py` looks like a name from Canvas, but for its short numbers.
        let downloads = &assignment.downloads;
        let first = downloads.first()?;
        let is_for_problem = !rules.problem_names.named_in(&name).is_empty();
        let has_several_students = downloads.iter().any(|it| it.id != first.id)
            && downloads.iter().all(|it| it.id.len() >= MIN_DIGITS_OF_SURE_ID);
        let is_certain = first.site == Site::Moodle || is_for_problem || has_several_students;
        is_certain.then_some(assignment)
    }
}

impl Download {
    fn at(path: &Path, assignment: &Path) -> Option<Self> {
        let name = files::file_name(path);
        let read = if path.is_dir() { DownloadName::of_folder } else { DownloadName::of_file };
        let DownloadName { site, student, id, file } = read(&name)?;
        Some(Self {
            path: path.to_owned(),
            site,
            student: student.to_owned(),
            id: id.to_owned(),
            assignment: assignment.to_owned(),
            file: file.to_owned(),
        })
    }

    /// The assignment within which its ID stands for one student, unless it does so everywhere.
    fn scope_of_id(&self) -> Option<&Path> {
        (self.site == Site::Moodle).then_some(&self.assignment)
    }
}

/// Gives each download to its student. Namesakes get their IDs after their names. It returns a warning
/// for those who cannot be followed from one assignment to the next.
fn add_downloads(
    downloads: &[Download],
    hand_ins: &mut BTreeMap<String, HandIn>,
    cache: &Cache,
) -> Vec<String> {
    let mut ids: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for download in downloads {
        ids.entry((&download.student, download.scope_of_id())).or_default().insert(&download.id);
    }
    for download in downloads {
        let Download { path, student, id, assignment, file, .. } = download;
        let has_namesake = ids[&(student, download.scope_of_id())].len() > 1;
        let name = if has_namesake { format!("{student} ({id})") } else { student.clone() };
        let hand_in = hand_ins.entry(name).or_default();
        if path.is_dir() && !path.is_symlink() {
            hand_in.add_contents(path, assignment, cache);
        } else if !files::is_litter(file) {
            hand_in.add_file(path, &assignment.join(file), cache);
        }
    }
    let mut warnings = Vec::new();
    for (&(student, scope), own_ids) in &ids {
        if own_ids.len() > 1 && scope.is_some_and(|it| !it.as_os_str().is_empty()) {
            warnings.push(format!(
                "several students are called {student}, and Moodle numbers them anew in each \
                 assignment; add up their rows by hand"
            ));
        }
    }
    warnings.dedup();
    warnings
}
