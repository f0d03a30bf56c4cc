//! The table of languages: the built-in one, with the user's changes.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use toml::{Table, Value};

use super::definition::Language;
use crate::{files, text};

const BUILT_IN: &str = include_str!("languages.toml");
const CHANGES_BY_SYSTEM: &str = include_str!("systems.toml");
/// The system for which the built-in table holds as it is.
const BASE_SYSTEM: &str = "linux";

/// Every language.
pub struct Languages {
    /// They are in the order in which they claim an extension: the user's own before the built-in
    /// ones, and among each of those, the ones that need a `#!` line last.
    rows: Vec<Language>,
    users_changes: Table,
    /// What [`Self::portable`] gives on another system than the base one, once it has been asked.
    portable: OnceLock<Option<Box<Self>>>,
}

impl Languages {
    /// The built-in languages, changed key by key by the `[languages]` table of `judge.toml`.
    pub fn new(changes: &Table) -> Result<Self> {
        Self::for_system(env::consts::OS, changes)
    }

    /// The table as it would be on one fixed system, and so the same on every machine.
    pub fn portable(&self) -> &Self {
        if env::consts::OS == BASE_SYSTEM {
            return self;
        }
        let portable = self
            .portable
            .get_or_init(|| Self::for_system(BASE_SYSTEM, &self.users_changes).ok().map(Box::new));
        portable.as_deref().unwrap_or(self)
    }

    pub(super) fn for_system(system: &str, changes: &Table) -> Result<Self> {
        let built_in = built_in_rows(system)?;
        let mut rows = built_in.clone();
        change_rows(&mut rows, changes)?;

        let mut languages = Vec::new();
        for (name, row) in &rows {
            let mut language =
                read_row(name, row, &built_in).with_context(|| format!("[languages.{name}]"))?;
            language.users_keys = keys_of(name, changes);
            languages.push(language);
        }
        languages.sort_by_key(|language| {
            (built_in.contains_key(&language.name), language.shebang.is_some())
        });
        Ok(Self { rows: languages, users_changes: changes.clone(), portable: OnceLock::new() })
    }

    /// The language that has this name, or else the first that has it as an alias.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let exact = self.rows.iter().find(|language| language.name.eq_ignore_ascii_case(name));
        let found = exact.or_else(|| self.rows.iter().find(|language| language.is_called(name)));
        found.with_context(|| {
            let names: Vec<&str> =
                self.rows.iter().map(|language| language.name.as_str()).collect();
            format!("no language is called {name:?}; {}", text::suggest(name, &names))
        })
    }

    /// The language of a file with this name, going by its extension alone.
    pub fn of_path(&self, path: &Path) -> Option<&Language> {
        self.rows.iter().find(|language| language.compiles(path))
    }

    /// Whether a file with this name is a source or a header in any language.
    pub fn is_read_by_any(&self, path: &Path) -> bool {
        self.rows.iter().any(|language| language.reads(path))
    }

    /// The language whose scripts the program called `name`, such as `python3.12`, runs.
    pub fn of_interpreter(&self, name: &str) -> Option<&Language> {
        let name = name.strip_suffix(".exe").unwrap_or(name);
        let unversioned = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        let language = self.named(name).or_else(|_| self.named(unversioned)).ok()?;
        language.is_script().then_some(language)
    }

    /// The language that the `#!` line of `text` asks for, among those with the file's extension.
    pub fn of_shebang(&self, path: &Path, text: &str) -> Option<&Language> {
        let line = text.strip_prefix("#!")?.lines().next()?;
        self.rows.iter().find(|language| {
            let is_asked_for = language.shebang.as_ref().is_some_and(|word| line.contains(word));
            is_asked_for && language.compiles(path)
        })
    }

    /// The language of the program at `path`, which is a file or a folder. It is the one that a
    /// `#!` line asks for, or else that of most of the files.
    pub fn of_program(&self, path: &Path) -> Result<Option<&Language>> {
        let mut file_counts: BTreeMap<&str, usize> = BTreeMap::new();
        for file in files::walk(path, usize::MAX) {
            let file = file?;
            let Some(language) = self.of_path(&file) else { continue };
            if let Some(asked_for) = self.of_shebang(&file, &files::read_text(&file)?) {
                return Ok(Some(asked_for));
            }
            *file_counts.entry(&language.name).or_default() += 1;
        }
        let commonest = file_counts.into_iter().max_by_key(|(_, count)| *count);
        commonest.map(|(name, _)| self.named(name)).transpose()
    }
}

/// The built-in rows, with what the `system` of this name changes in them.
fn built_in_rows(system: &str) -> Result<Table> {
    let mut rows = BUILT_IN.parse()?;
    if system != BASE_SYSTEM {
        let by_system: Table = CHANGES_BY_SYSTEM.parse()?;
        let changes = by_system.get(system).and_then(Value::as_table);
        change_rows(&mut rows, changes.context("this system has no table of languages")?)?;
    }
    Ok(rows)
}

fn change_rows(rows: &mut Table, changes: &Table) -> Result<()> {
    for (name, change) in changes {
        let change =
            change.as_table().with_context(|| format!("[languages.{name}] must be a table"))?;
        let row = rows.entry(name.to_lowercase()).or_insert(Table::new().into());
        overwrite(row.as_table_mut().context("a language is a table")?, change.clone());
    }
    Ok(())
}

/// The keys that `changes` has for the language called `name`.
fn keys_of(name: &str, changes: &Table) -> Vec<String> {
    let rows = changes.iter().filter(|(written, _)| written.eq_ignore_ascii_case(name));
    rows.filter_map(|(_, row)| row.as_table()).flat_map(Table::keys).cloned().collect()
}

/// Replaces keys of `row` with those of `changes`.
fn overwrite(row: &mut Table, changes: Table) {
    // The default finder follows `named_by_class`, so a change of that key brings the default back.
    if changes.contains_key("named_by_class") {
        row.remove("dependency_finder");
    }
    // These three belong to the `compile` command that they came with.
    if changes.contains_key("compile") {
        row.remove("system_flags");
        row.remove("prints_inputs");
        row.remove("list_inputs");
    }
    row.extend(changes);
}

/// The keys of `row`, together with those that it inherits through `like`.
fn with_inherited_keys(mut row: Table, built_in: &Table) -> Result<Table> {
    while let Some(like) = row.remove("like") {
        let base = like.as_str().and_then(|name| built_in.get(name)?.as_table());
        let mut base = base
            .with_context(|| format!("`like` must name a built-in language, not {like}"))?
            .clone();
        overwrite(&mut base, row);
        row = base;
    }
    Ok(row)
}

/// The language that the row called `name` defines.
fn read_row(name: &str, row: &Value, built_in: &Table) -> Result<Language> {
    let keys = with_inherited_keys(row.as_table().cloned().unwrap_or_default(), built_in)?;
    let mut language: Language = keys.try_into().map_err(|fault| anyhow!("{fault}"))?;
    ensure!(
        !language.extensions.is_empty() && !language.run.is_empty(),
        "a language needs `extensions` and `run`"
    );
    for extension in &mut language.extensions {
        *extension = extension.trim_start_matches('.').to_owned();
    }
    language.name = name.to_owned();
    if language.title.is_empty() {
        language.title = name.to_owned();
    }
    Ok(language)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::BuildOptions;
    use crate::language::definition::BundlerKind;
    use crate::language::definition::DependencyFinder::{C, Classes, Imports, Python};

    fn table_with(changes: &str) -> Result<Languages> {
        Languages::new(&changes.parse().unwrap())
    }

    #[test]
    fn a_row_names_inherits_or_defaults_its_bundler_finder_and_use_of_cargo() {
        let cases = [
            ("like = 'rust', extensions = ['x']", BundlerKind::Rust, Imports, true),
            ("like = 'rust', bundler = 'none', cargo = false", BundlerKind::None, Imports, false),
            ("like = 'cpp', extensions = ['x']", BundlerKind::C, C, false),
            ("like = 'pypy', extensions = ['x']", BundlerKind::None, Python, false),
            ("like = 'java'", BundlerKind::Java, Classes, false),
            ("like = 'java', named_by_class = false", BundlerKind::Java, Imports, false),
            ("like = 'java', extensions = ['scala']", BundlerKind::None, Classes, false),
            ("like = 'kotlin'", BundlerKind::Kotlin, Imports, false),
            ("like = 'kotlin', named_by_class = true", BundlerKind::Kotlin, Classes, false),
            ("like = 'go', dependency_finder = 'classes'", BundlerKind::None, Classes, false),
            ("run = 'x', extensions = ['.rs']", BundlerKind::Rust, Imports, false),
            ("run = 'x', extensions = ['cc', 'cpp']", BundlerKind::C, C, false),
            ("run = 'x', extensions = ['py']", BundlerKind::Python, Python, false),
            ("run = 'x', extensions = ['hs']", BundlerKind::None, Imports, false),
        ];
        for (keys, bundler, finder, cargo) in cases {
            let languages = table_with(&format!("mine = {{ {keys} }}")).unwrap();
            let language = languages.named("mine").unwrap();
            assert_eq!(language.bundler(), bundler, "{keys}");
            assert_eq!(language.dependency_finder(), finder, "{keys}");
            assert_eq!(language.cargo, cargo, "{keys}");
        }
    }

    #[test]
    fn a_file_belongs_to_the_first_language_with_its_extension() {
        let languages = table_with("mine = { like = 'go' }").unwrap();
        let cases = [
            ("a.c", Some("c")),
            ("a.C", Some("cpp")),
            ("a.CPP", Some("cpp")),
            ("a.py", Some("python")),
            ("a.go", Some("mine")),
            ("a.h", None),
            ("a", None),
        ];
        for (file, expected) in cases {
            let language = languages.of_path(Path::new(file));
            assert_eq!(language.map(|language| language.name.as_str()), expected, "{file}");
        }
    }

    #[test]
    fn a_shebang_chooses_among_the_languages_of_an_extension() {
        let languages = table_with("").unwrap();
        let cases = [
            ("a.py", "#!/usr/bin/env pypy3\n", Some("pypy")),
            ("a.py", "#!/usr/bin/python2", Some("python2")),
            ("a.py", "#!/usr/bin/python3\n# pypy", None),
            ("a.sh", "#!/usr/bin/env pypy3\n", None),
        ];
        for (file, text, expected) in cases {
            let language = languages.of_shebang(Path::new(file), text);
            assert_eq!(language.map(|language| language.name.as_str()), expected, "{text}");
        }
    }

    #[test]
    fn on_macos_the_linker_sets_the_stack_whatever_flags_the_user_has() {
        let changes = "cpp.flags = '-O3'".parse().unwrap();
        let languages = Languages::for_system("macos", &changes).unwrap();
        for name in ["c", "cpp", "rust"] {
            let language = languages.named(name).unwrap();
            let flags = language.all_flags(&BuildOptions::default()).0.join(" ");
            assert!(flags.contains("-Wl,-stack_size,0x20000000"), "{flags}");
            assert!(language.optional_flags.is_empty());
        }
    }

    #[test]
    fn a_name_wins_over_an_alias() {
        let languages = table_with("mine = { like = 'go', aliases = ['java'] }").unwrap();
        for (name, expected) in [("JAVA", "java"), ("C++", "cpp"), ("python3", "python")] {
            assert_eq!(languages.named(name).unwrap().name, expected);
        }
    }

    #[test]
    fn a_faulty_row_is_named_with_its_fault() {
        let cases = [
            ("mine = 1", "[languages.mine] must be a table"),
            ("mine.like = 'cobol'", "[languages.mine]: `like` must name a built-in language"),
            ("mine.run = 'x'", "[languages.mine]: a language needs `extensions` and `run`"),
            ("c.bundler = 'zip'", "[languages.c]: unknown variant `zip`"),
        ];
        for (changes, expected) in cases {
            let message = format!("{:#}", table_with(changes).err().unwrap());
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
