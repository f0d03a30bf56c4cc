//! Puts a C or C++ source and the headers that it includes side by side.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::code::read_code;
use super::names;
use crate::files;
use crate::model::Source;

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*#\s*include\s*(["<])([^">]+)[">]"#).expect("the pattern is valid")
});

/// The file `main` of `source` under `name`, its companions, and all that those include of the
/// `available` files. Each `#include` of those is changed to the header's new name.
pub fn side_by_side(
    source: &Source,
    main: &Path,
    name: &str,
    available: &[PathBuf],
) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut gathering = Gathering {
        source,
        available,
        names: HashMap::from([(main.to_owned(), name.to_owned())]),
        taken: HashSet::from([name.to_lowercase()]),
        unread: vec![main.to_owned()],
    };
    for companion in &source.companions {
        gathering.name_of(companion.clone());
    }
    let mut gathered = BTreeMap::new();
    while let Some(file) = gathering.unread.pop() {
        let mut code = Vec::new();
        for line in read_code(&file, &source.constants)?.split_inclusive(|&byte| byte == b'\n') {
            code.extend(gathering.rewritten(line, &file).as_deref().unwrap_or(line));
        }
        gathered.insert(gathering.names[&file].clone(), code);
    }
    Ok(gathered)
}

struct Gathering<'a> {
    source: &'a Source,
    available: &'a [PathBuf],
    /// The new name of each file that has been met.
    names: HashMap<PathBuf, String>,
    taken: HashSet<String>,
    unread: Vec<PathBuf>,
}

impl Gathering<'_> {
    /// What a line of `file` becomes, if it includes a header that is not the system's.
    fn rewritten(&mut self, line: &[u8], file: &Path) -> Option<Vec<u8>> {
        let line = String::from_utf8_lossy(line);
        let found = INCLUDE.captures(&line)?;
        let header = self.find(&found[2], &found[1] == "\"", file)?;
        let rest = &line[found[0].len()..];
        Some(format!("#include \"{}\"{rest}", self.name_of(header)).into_bytes())
    }

    fn find(&self, written: &str, is_quoted: bool, from: &Path) -> Option<PathBuf> {
        let beside = files::resolve(&files::folder_of(from).join(written)).ok();
        let beside = beside.filter(|file| is_quoted && file.is_file());
        let ending = written.rsplit("./").next()?;
        let listed = self.available.iter().find(|file| file.ends_with(ending)).cloned();
        // A resource from elsewhere, such as a generated header, hides a file of its name.
        let root = self.source.resource_root.as_ref();
        let is_in_place = match (&listed, root) {
            (Some(listed), Some(root)) => listed.starts_with(root),
            _ => self.source.resources.is_empty(),
        };
        let header = if is_in_place { beside.or(listed) } else { listed.or(beside) }?;
        Some(files::resolve(&header).unwrap_or(header))
    }

    fn name_of(&mut self, file: PathBuf) -> String {
        if let Some(name) = self.names.get(&file) {
            return name.clone();
        }
        let mut name = files::file_name(&file);
        // A source that is included must not be compiled on its own as well.
        let is_header = ["h", "hpp", "hh", "inc"].contains(&files::extension(&file).as_str());
        if !is_header && !self.source.companions.contains(&file) {
            name += ".h";
        }
        let name = names::unused(&name, &mut self.taken);
        self.names.insert(file.clone(), name.clone());
        self.unread.push(file);
        name
    }
}
