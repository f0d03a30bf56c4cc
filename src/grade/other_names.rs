//! Further names under which a student's files are copied, so that imports find them as they did on
//! the student's own computer.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::c_sources;
use super::names::without_copy_mark;
use crate::files;

/// Headers may include headers from other folders, up to this many in a row.
const MAX_INCLUDE_DEPTH: usize = 8;

/// Maps each further name to the student's own name for the file.
pub type OtherNames<'a> = BTreeMap<PathBuf, &'a Path>;

/// The further names for `originals`, which has the real path of each file by its own name.
pub fn other_names<'a>(originals: &BTreeMap<&'a Path, &Path>) -> OtherNames<'a> {
    let mut others = names_without_marks(originals);
    let mut unread: Vec<(PathBuf, &Path)> =
        originals.keys().map(|&it| (it.to_owned(), it)).collect();
    for _ in 0..MAX_INCLUDE_DEPTH {
        for (place, name) in std::mem::take(&mut unread) {
            let code = files::read_text(originals[name]).unwrap_or_default();
            for included in c_sources::includes(&code).into_iter().map(Path::new) {
                let wanted = place.with_file_name("").join(included);
                let is_there =
                    originals.contains_key(wanted.as_path()) || others.contains_key(&wanted);
                if !is_there && let Some(header) = header_for(included, &place, originals) {
                    others.insert(wanted.clone(), header);
                    unread.push((wanted, header));
                }
            }
        }
    }
    others
}

/// `util.py` for `util-2.py`, unless the student has that too. Of several copies, the last counts.
fn names_without_marks<'a>(originals: &BTreeMap<&'a Path, &Path>) -> OtherNames<'a> {
    let mut names: Vec<&Path> = originals.keys().copied().collect();
    names.sort_by(|first, second| natord::compare(&files::stem(first), &files::stem(second)));
    let mut others = OtherNames::new();
    for name in names {
        if let Some(stem) = without_copy_mark(&files::stem(name)) {
            let extension = name.extension().unwrap_or_default();
            others.insert(name.with_file_name(stem).with_added_extension(extension), name);
        }
    }
    others.retain(|unmarked, _| !originals.contains_key(unmarked.as_path()));
    others
}

/// The file nearest to `user` whose path ends with `included`, in any letter case. The student's own
/// build may have had a folder such as `include/` on its search path, or have run on Windows.
fn header_for<'a>(
    included: &Path,
    user: &Path,
    originals: &BTreeMap<&'a Path, &Path>,
) -> Option<&'a Path> {
    if !included.components().all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let ending = in_lower_case(included);
    let fitting = originals.keys().copied().filter(|name| in_lower_case(name).ends_with(&ending));
    fitting.max_by_key(|name| name.iter().zip(user).take_while(|(own, other)| own == other).count())
}

fn in_lower_case(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}
