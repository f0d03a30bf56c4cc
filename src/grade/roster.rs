//! Finds the students in a class's folder, and what each has handed in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::downloads::{DownloadName, Site};
use super::hand_in::HandIn;
use crate::cache::Cache;
use crate::{files, formats, text};

const MAX_STUDENTS: usize = 100_000;

pub struct Roster {
    /// They are in the natural order of their names, which all differ.
    pub students: Vec<Student>,
    /// The files that belong to no student.
    pub strays: Vec<PathBuf>,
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
        let mut entries = files::list(&class_folder(place, rules.cache)?);
        entries.retain(|entry| !rules.teachers_paths.iter().any(|path| path.starts_with(entry)));
        let shown = text::path(place);
        ensure!(entries.len() <= MAX_STUDENTS, "{shown} has more than {MAX_STUDENTS} entries");

        let mut hand_ins: BTreeMap<String, HandIn> = BTreeMap::new();
        let mut downloads = Vec::new();
        let mut strays = Vec::new();
        for entry in entries {
            if let Some(download) = Download::at(&entry, Path::new("")) {
                downloads.push(download);
            } else if let Some(assignment) = downloads_in(&entry, rules.cache) {
                downloads.extend(assignment);
            } else if let Some(student) = name_of_container(&entry) {
                hand_ins.entry(student).or_default().add_contents(&entry, "".as_ref(), rules.cache);
            } else {
                strays.push(entry);
            }
        }
        add_downloads(&downloads, &mut hand_ins, rules.cache);
        if hand_ins.is_empty() && rules.has_one_problem {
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

        let mut students: Vec<Student> =
            hand_ins.into_iter().map(|(name, hand_in)| Student { name, hand_in }).collect();
        students.sort_by(|first, second| natord::compare_ignore_case(&first.name, &second.name));
        Ok(Self { students, strays })
    }
}

/// The folder whose entries are the students'. A zip may wrap them all in one more folder.
fn class_folder(place: &Path, cache: &Cache) -> Result<PathBuf> {
    if !formats::is_zip(place) {
        let folder = files::resolve(place)?;
        folder.read_dir().with_context(|| {
            format!("{} is no folder or zip of students' work", text::path(place))
        })?;
        return Ok(folder);
    }
    let folder = formats::unpack_whole(place, cache)?;
    if let [only] = files::list(&folder).as_slice()
        && Download::at(only, Path::new("")).is_none()
        && files::list(only).iter().any(|inner| name_of_container(inner).is_some())
    {
        return Ok(only.clone());
    }
    Ok(folder)
}

/// The name of a folder, or of an archive without its extensions.
fn name_of_container(path: &Path) -> Option<String> {
    let name = files::file_name(path);
    if path.is_dir() { Some(name) } else { formats::archive_stem(&name).map(str::to_owned) }
}

/// What is in a folder or a zip, if that is a site's download of one assignment.
fn downloads_in(container: &Path, cache: &Cache) -> Option<Vec<Download>> {
    let assignment = PathBuf::from(name_of_container(container)?);
    let mut folder = container.to_owned();
    if !container.is_dir() {
        folder = formats::unpack_whole(container, cache).ok()?;
    }
    let entries = files::list(&folder);
    let downloads: Vec<Download> =
        entries.iter().map(|entry| Download::at(entry, &assignment)).collect::<Option<_>>()?;
    // One student's own `sum_2024_10_final.py` looks like a name from Canvas.
    let first = downloads.first()?;
    let is_certain = first.site == Site::Moodle || downloads.iter().any(|it| it.id != first.id);
    is_certain.then_some(downloads)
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

/// Gives each download to its student. Namesakes get their IDs after their names.
fn add_downloads(downloads: &[Download], hand_ins: &mut BTreeMap<String, HandIn>, cache: &Cache) {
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
}
