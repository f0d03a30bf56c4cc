//! Turns a `<source>` into a program that is built as Polygon builds it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;

use super::xml::{Element, all, first, path_in_package};
use crate::files;
use crate::formats::programs::source_at;
use crate::formats::reader::Reader;
use crate::model::{Origin, Source};

/// How a source's `type` starts, and the language that this means. The first match counts.
const LANGUAGES: [(&str, &str); 12] = [
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.", "python"),
    ("javascript", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("rust", "rust"),
    ("go", "go"),
    ("js.", "javascript"),
    ("nodejs", "javascript"),
];

/// How the `type` of a C++ source ends, and its standard. GCC 10 knows the later ones only as drafts.
const CPP_STANDARDS: [(&str, &str); 8] = [
    ("g++", "gnu++98"),
    ("g++0x", "gnu++11"),
    ("g++11", "gnu++11"),
    ("g++14", "gnu++14"),
    ("g++17", "gnu++17"),
    ("g++20", "gnu++2a"),
    (".ms", "gnu++11"),
    (".ms2017", "gnu++17"),
];

/// Windows's name for a 64-bit integer in `printf` and `scanf`. Linux reads it as a padded `int`.
const WINDOWS_FORMAT: &str = "%I64";
const STANDARD_FORMAT: &str = "%ll";

/// What is needed to read any of a package's programs.
pub struct Sources<'a> {
    pub home: &'a Path,
    pub reader: &'a Reader<'a>,
    /// The files that any program may use, such as `testlib.h`.
    pub resources: Vec<PathBuf>,
}

impl<'a> Sources<'a> {
    pub fn of(home: &'a Path, root: Element, reader: &'a Reader) -> Self {
        let mut resources = Vec::new();
        for file in all(root, "files/resources/file") {
            if let Ok(path) = path_of(home, file)
                && path.is_file()
            {
                resources.push(path);
            }
        }
        Self { home, reader, resources }
    }

    /// The program in the `<source>` of `asset`, which is a checker, a solution or the like.
    pub fn read(&self, asset: Element) -> Result<Source> {
        let element = first(asset, "source").context("a program has no <source>")?;
        let path = path_of(self.home, element)?;
        let kind = element.attribute("type").unwrap_or_default();
        let mut source = source_at(&path)?;
        source.isolated = true;
        source.resources.clone_from(&self.resources);
        source.language = language_of(kind).map(str::to_owned);
        source.cpp_standard = cpp_standard_of(kind).map(str::to_owned);
        if kind.contains("pypy3") {
            source.preferred_language = Some("pypy");
        }
        if matches!(language_of(kind), Some("c" | "cpp"))
            && let Some(copy) = self.copy_with_standard_formats(&path)?
        {
            source.origin = Origin::Path(copy);
        }
        Ok(source)
    }

    /// A copy in the cache of the C or C++ source at `path`, if that has Windows's formats.
    fn copy_with_standard_formats(&self, path: &Path) -> Result<Option<PathBuf>> {
        if memmem::find(&files::read_bytes(path)?, WINDOWS_FORMAT.as_bytes()).is_none() {
            return Ok(None);
        }
        let code = with_standard_formats(&self.reader.bytes(path)?);
        let name = files::file_name(path);
        let folder = self.reader.cache.folder("polygon-sources", &(&name, &code), |folder| {
            Ok(fs::write(folder.join(&name), &code)?)
        })?;
        Ok(Some(folder.join(name)))
    }
}

/// The file that an element's `path` names.
pub fn path_of(home: &Path, element: Element) -> Result<PathBuf> {
    let tag = element.tag_name().name();
    let path = element.attribute("path").with_context(|| format!("a <{tag}> has no path"))?;
    path_in_package(home, path)
}

/// The language of a source's `type`. Where that is unknown, the file's extension decides.
fn language_of(kind: &str) -> Option<&'static str> {
    LANGUAGES.iter().find(|(start, _)| kind.starts_with(start)).map(|&(_, language)| language)
}

/// The standard that a source's `type` names, unless it is the latest.
fn cpp_standard_of(kind: &str) -> Option<&'static str> {
    if language_of(kind) != Some("cpp") {
        return None;
    }
    CPP_STANDARDS.iter().find(|(end, _)| kind.ends_with(end)).map(|&(_, standard)| standard)
}

fn with_standard_formats(code: &[u8]) -> Vec<u8> {
    let mut result = Vec::new();
    let mut copied = 0;
    for start in memmem::find_iter(code, WINDOWS_FORMAT) {
        result.extend(&code[copied..start]);
        result.extend(STANDARD_FORMAT.as_bytes());
        copied = start + WINDOWS_FORMAT.len();
    }
    result.extend(&code[copied..]);
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_gives_the_language_and_its_standard() {
        let table = [
            ("cpp.g++", Some("cpp"), Some("gnu++98")),
            ("cpp.g++17", Some("cpp"), Some("gnu++17")),
            ("cpp.msys2-mingw64-9-g++17", Some("cpp"), Some("gnu++17")),
            ("cpp.gcc11-64-winlibs-g++20", Some("cpp"), Some("gnu++2a")),
            ("cpp.gcc14-64-msys2-g++23", Some("cpp"), None),
            ("cpp.ms2017", Some("cpp"), Some("gnu++17")),
            ("c.gcc", Some("c"), None),
            ("python.pypy2", Some("python2"), None),
            ("python.pypy3-64", Some("python"), None),
            ("java21", Some("java"), None),
            ("csharp.mono", None, None),
            ("", None, None),
        ];
        for (kind, language, standard) in table {
            assert_eq!((language_of(kind), cpp_standard_of(kind)), (language, standard), "{kind}");
        }
    }
}
