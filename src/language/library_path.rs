//! The places beyond a source's own folder in which its compiler or runtime looks for libraries.

use std::borrow::Cow;
use std::env;
use std::path::{Path, PathBuf};

use super::definition::{BundlerKind, Language};
use super::template::Template;

const SOURCE_PATH_OPTIONS: [&str; 2] = ["-sourcepath", "--source-path"];
const CLASS_PATH_OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// A word of a JVM compiler's command that names libraries.
struct PathWord<'a> {
    /// An index into the command's words.
    index: usize,
    /// What comes before the paths in the word, such as `--class-path=`.
    prefix: &'a str,
    /// The paths, joined as in `PATH`.
    list: &'a str,
    is_class_path: bool,
}

fn path_words(words: &[String]) -> Vec<PathWord<'_>> {
    let mut found = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let (option, index, prefix, list) = match (word.split_once('='), words.get(index + 1)) {
            (Some((option, list)), _) => (option, index, &word[..=option.len()], list),
            (None, Some(next)) => (word.as_str(), index + 1, "", next.as_str()),
            (None, None) => break,
        };
        let is_class_path = CLASS_PATH_OPTIONS.contains(&option);
        if is_class_path || SOURCE_PATH_OPTIONS.contains(&option) {
            found.push(PathWord { index, prefix, list, is_class_path });
        }
    }
    found
}

impl Language {
    /// The folders and archives in which a JVM compiler with these `flags` is told to look, as
    /// absolute paths. A relative one starts from the current folder.
    pub fn class_path_entries(&self, flags: &Template) -> Vec<PathBuf> {
        let mut entries = self.sources_among(flags);
        for word in path_words(&flags.0).iter().chain(&path_words(&self.compile.0)) {
            let listed = env::split_paths(word.list).filter(|entry| !is_in_build(entry));
            entries.extend(listed.flat_map(std::path::absolute));
        }
        entries.extend(self.search_path("CLASSPATH"));
        entries
    }

    /// The sources and folders of sources that stand among the `flags`, as `kotlinc` allows.
    pub fn sources_among(&self, flags: &Template) -> Vec<PathBuf> {
        let mut sources = Vec::new();
        for (index, word) in flags.0.iter().enumerate() {
            let path = Path::new(word);
            let is_value = index > 0 && takes_folder(&flags.0[index - 1]);
            if path.is_absolute() && !is_value && (path.is_dir() || self.compiles(path)) {
                sources.push(path.to_owned());
            }
        }
        sources
    }

    /// The same language, changed so as to look for libraries in these `folders` too.
    pub fn with_library_folders(&self, folders: &[PathBuf]) -> Cow<'_, Self> {
        if folders.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut language = self.clone();
        if self.bundler() == BundlerKind::C {
            language.flags.0.extend(folders.iter().map(|folder| format!("-I{}", folder.display())));
        } else if self.bundler() == BundlerKind::Java {
            language.flags.0.extend([SOURCE_PATH_OPTIONS[0].to_owned(), path_list(folders)]);
        } else if let Some(name) = self.dependency_finder().rules().module_path_variable {
            let entries = [folders, &self.search_path(name)].concat();
            language.env.insert(name.to_owned(), path_list(&entries));
        }
        Cow::Owned(language)
    }

    /// The same language and `flags`, changed so as to find no libraries but those in `entries`.
    pub fn with_only_libraries(&self, flags: &Template, entries: &[PathBuf]) -> (Self, Template) {
        let (mut language, mut flags) = (self.clone(), flags.clone());
        let list = path_list(entries);
        if self.bundler() == BundlerKind::Python {
            language.env.insert("PYTHONPATH".to_owned(), list);
        } else {
            let sources = self.sources_among(&flags);
            flags.0.retain(|word| !sources.contains(&PathBuf::from(word)));
            flags = with_only_entries(&flags, entries);
            language.compile = with_only_entries(&self.compile, entries);
            language.env.insert("CLASSPATH".to_owned(), list);
        }
        (language, flags)
    }
}

/// Paths joined as in `PATH`.
fn path_list(paths: &[PathBuf]) -> String {
    env::join_paths(paths).unwrap_or_default().to_string_lossy().into_owned()
}

fn takes_folder(option: &str) -> bool {
    SOURCE_PATH_OPTIONS.contains(&option)
        || CLASS_PATH_OPTIONS.contains(&option)
        || ["-home", "-path", "-d", "--system"].iter().any(|end| option.ends_with(end))
}

/// Whether an entry means the build's own files. The compiler runs among copies of the sources.
fn is_in_build(entry: &Path) -> bool {
    entry == Path::new(".") || entry.to_string_lossy().contains('{')
}

/// `command`, with `entries` on its class path in place of the user's, and none on its source path.
fn with_only_entries(command: &Template, entries: &[PathBuf]) -> Template {
    let mut words = command.0.clone();
    for word in path_words(&command.0) {
        let mut kept: Vec<PathBuf> =
            env::split_paths(word.list).filter(|it| is_in_build(it)).collect();
        if word.is_class_path {
            kept.extend_from_slice(entries);
        }
        if kept.is_empty() {
            kept.push(".".into());
        }
        words[word.index] = format!("{}{}", word.prefix, path_list(&kept));
    }
    Template(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_only_its_own_files_and_the_given_entries() {
        let cases = [
            ("javac -sourcepath .:/lib -d {out}", "javac -sourcepath . -d {out}"),
            ("--source-path=/lib -g", "--source-path=. -g"),
            ("-cp /lib:{out}", "-cp {out}:/given"),
            ("-encoding UTF-8 -cp", "-encoding UTF-8 -cp"),
        ];
        for (command, expected) in cases {
            // Windows parts the entries of a list by another sign.
            let separator = path_list(&[PathBuf::new(), PathBuf::new()]);
            let [command, expected] = [command, expected].map(|line| line.replace(':', &separator));
            let command = Template(command.split(' ').map(str::to_owned).collect());
            assert_eq!(with_only_entries(&command, &["/given".into()]).0.join(" "), expected);
        }
    }
}
