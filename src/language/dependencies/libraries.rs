//! Finds the shared libraries of the user's that an executable may load, from the texts in it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::inputs::is_system_file;
use crate::files;

/// The variables that list folders of libraries, or libraries themselves.
const VARIABLES: [&str; 3] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LD_PRELOAD"];
/// In a path that an executable holds, each of these stands for the executable's folder.
const OWN_FOLDER_MARKS: [&str; 4] = ["$ORIGIN", "${ORIGIN}", "@loader_path", "@executable_path"];
/// The names and the search path of the libraries lie within this much of the start of a file.
const HEADER_BYTES: usize = 256 << 10;

/// The paths outside the system's folders at which `executable` may find a library.
pub fn looked_for_by(executable: &Path) -> Vec<PathBuf> {
    if files::extension(executable) == "exe" {
        // Windows looks first in the executable's own folder.
        let mut beside = files::list(files::folder_of(executable));
        beside.retain(|file| files::extension(file) == "dll");
        return beside;
    }
    let header = fs::File::open(executable).and_then(|file| files::read_start(file, HEADER_BYTES));
    let header = header.unwrap_or_default();
    let texts = header.split(|&byte| byte == 0).filter(|text| text.len() > 3);
    let texts: Vec<&str> = texts.filter_map(|text| str::from_utf8(text).ok()).collect();

    let mut places = Vec::new();
    for list in VARIABLES.iter().filter_map(env::var_os) {
        places.extend(env::split_paths(&list));
    }
    for text in texts.iter().flat_map(|text| text.split(':')) {
        places.push(match OWN_FOLDER_MARKS.iter().find_map(|mark| text.strip_prefix(mark)) {
            Some(rest) => files::folder_of(executable).join(rest.trim_start_matches('/')),
            None => PathBuf::from(text),
        });
    }
    places.retain(|place| place.is_absolute() && !is_system_file(place));

    let names: Vec<String> = texts
        .iter()
        .map(|text| files::file_name(Path::new(text)))
        .filter(|name| is_library(name))
        .collect();
    let mut libraries = Vec::new();
    for place in places {
        if place.is_dir() {
            libraries.extend(names.iter().map(|name| place.join(name)));
        } else if is_library(&files::file_name(&place)) {
            libraries.push(place);
        }
    }
    libraries
}

fn is_library(name: &str) -> bool {
    name.ends_with(".so") || name.contains(".so.") || name.ends_with(".dylib")
}
