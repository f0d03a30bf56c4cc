//! The names that Moodle and Canvas give to students' files, when a teacher downloads them all.

use std::sync::LazyLock;

use regex_lite::Regex;

/// `Name_ID_assignsubmission_file_a.py`, or a folder that is named so without the file. A group
/// without a number has no ID.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$"));
/// `name_ID_FILEID_a.py`, with `LATE` before the ID if it was late, and no name if it is anonymous.
/// What was typed in place of a file is `name_ID_text.html` or `name_ID_link.html`.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?:(.+?)_)??(?:(?i:late)_)?(\d+)_(?:\d+_(.+)|((?:text|link)\.html))$")
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Site {
    /// Its IDs differ from one assignment to the next.
    Moodle,
    Canvas,
}

/// What the name of a downloaded file or folder says.
#[derive(Debug, PartialEq)]
pub struct DownloadName<'a> {
    pub site: Site,
    pub student: &'a str,
    /// The number that tells namesakes apart.
    pub id: &'a str,
    /// The name that the student gave to the file. It is empty for a folder.
    pub file: &'a str,
}

impl<'a> DownloadName<'a> {
    pub fn of_folder(name: &'a str) -> Option<Self> {
        Self::from_moodle(name)
    }

    pub fn of_file(name: &'a str) -> Option<Self> {
        Self::from_moodle(name).or_else(|| Self::from_canvas(name))
    }

    fn from_moodle(name: &'a str) -> Option<Self> {
        let parts = MOODLE.captures(name)?;
        Some(Self {
            site: Site::Moodle,
            student: parts.get(1)?.as_str(),
            id: parts.get(2).map_or("", |id| id.as_str()),
            file: parts.get(3)?.as_str(),
        })
    }

    fn from_canvas(name: &'a str) -> Option<Self> {
        let parts = CANVAS.captures(name)?;
        let id = parts.get(2)?.as_str();
        Some(Self {
            site: Site::Canvas,
            student: parts.get(1).map_or(id, |student| student.as_str()),
            id,
            file: parts.get(3).or(parts.get(4))?.as_str(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_student_the_id_and_the_students_own_name_for_the_file() {
        let table = [
            ("Zoë Ng_17_assignsubmission_file_my_sum.py", Some(["Zoë Ng", "17", "my_sum.py"])),
            ("Ann_17_assignsubmission_file_", Some(["Ann", "17", ""])),
            ("Ann_17_assignsubmission_file", Some(["Ann", "17", ""])),
            ("Default group_assignsubmission_file_a.c", Some(["Default group", "", "a.c"])),
            ("ngzoe_340934_208490284_hw_1_2_b.py", Some(["ngzoe", "340934", "hw_1_2_b.py"])),
            ("ngzoe_LATE_34_20_a-1.py", Some(["ngzoe", "34", "a-1.py"])),
            ("ngzoe_late_34_text.html", Some(["ngzoe", "34", "text.html"])),
            ("34_20_1_b.py", Some(["34", "34", "1_b.py"])),
            ("late_34_20_b.py", Some(["34", "34", "b.py"])),
            ("ann_sum.py", None),
            ("ann_2024_hw.zip", None),
        ];
        for (name, expected) in table {
            let read = DownloadName::of_file(name).map(|it| [it.student, it.id, it.file]);
            assert_eq!(read, expected, "{name}");
        }
    }
}
