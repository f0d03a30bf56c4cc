//! Writes `include/`, whose files a judge builds with every submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::code::{mentions, read_code};
use super::job::Job;
use super::names;
use super::package::Package;
use super::sources::files_of_folder;
use super::version::Version;
use crate::language::{BundlerKind, Language};
use crate::model::Constants;
use crate::{files, text};

const START_GRADER: &str = include_str!("scripts/start_grader.py");
/// The format's codes for the languages whose graders can be converted.
const LANGUAGE_CODES: [&str; 4] = ["c", "cpp", "java", "python3"];

type Files = BTreeMap<String, Vec<u8>>;

pub fn add(package: &mut Package, job: &Job) -> Result<()> {
    let interface = &job.problem().interface;
    for (code, folder) in &interface.includes {
        ensure!(
            code != "default" || job.version != Version::Legacy,
            "the legacy format cannot express include/default; use --format 2025-09"
        );
        for (name, file) in files_of_folder(folder)? {
            package.copy(format!("include/{code}/{name}"), &file);
        }
    }
    let graders = &interface.graders.files;
    let mut unused: Vec<&PathBuf> = graders.iter().collect();
    for code in LANGUAGE_CODES {
        let language = job.session().languages.named(code)?;
        if let Some(main) = graders.iter().find(|file| language.compiles(file)) {
            package.write_all(&format!("include/{code}"), &files_for(job, language, main)?);
            unused.retain(|file| !language.reads(file));
        }
    }
    let names = Vec::from_iter(unused.iter().map(|file| text::path(file)));
    let has_sources = unused.iter().any(|file| !files::extension(file).starts_with('h'));
    if unused.len() == graders.len() && !has_sources {
        return add_lone_headers(package, graders);
    }
    ensure!(
        unused.len() < graders.len(),
        "judge cannot convert the grader {}; write one in C, C++, Java or Python",
        text::some_of(&names)
    );
    package.leave_out(&names, "only graders in C, C++, Java and Python are converted");
    Ok(())
}

/// Adds headers that solutions include, in a problem that has no grader to go with them.
fn add_lone_headers(package: &mut Package, headers: &[PathBuf]) -> Result<()> {
    for header in headers {
        for code in ["c", "cpp"] {
            package.copy(format!("include/{code}/{}", legal_name(header)?), header);
        }
    }
    Ok(())
}

/// Whether a solution that starts in the file `main` needs a grader that the package lacks.
pub fn is_left_out(job: &Job, main: &Path) -> bool {
    let language = job.session().languages.of_path(main);
    let is_converted =
        language.is_some_and(|it| LANGUAGE_CODES.iter().any(|code| it.is_called(code)));
    let graders = &job.problem().interface.graders.files;
    !is_converted && graders.iter().any(|file| file.extension() == main.extension())
}

/// Whether a file that goes with the graders may take the place of a submission's file of this `name`.
pub fn would_replace(job: &Job, name: &str) -> bool {
    let graders = &job.problem().interface.graders.files;
    !graders.is_empty() && (name == "main.py" || graders.iter().any(|file| file.ends_with(name)))
}

/// The graders in `language`, of which `main` starts the program. The format starts a file of a
/// fixed name, so one is added that hands over to `main`.
fn files_for(job: &Job, language: &Language, main: &Path) -> Result<Files> {
    let interface = &job.problem().interface;
    let mut included = Files::new();
    for file in interface.graders.files.iter().filter(|file| language.reads(file)) {
        let code = read_code(file, &Constants::default())?;
        included.insert(legal_name(file)?, with_defines(code, language, &interface.defines));
    }
    let class = files::stem(main);
    if language.named_by_class && class != "Main" {
        let start = format!(
            "public class Main {{\n    public static void main(String[] args) throws Throwable {{\n        \
             {class}.main(args);\n    }}\n}}\n"
        );
        included.insert("Main.java".to_owned(), start.into_bytes());
    } else if language.is_script() {
        let name = format!("grader_{}", files::file_name(main));
        let grader = included.remove(&files::file_name(main)).unwrap_or_default();
        let own_files = Vec::from_iter([&name].into_iter().chain(included.keys()));
        let settings = json!({ "files": own_files, "modules": interface.graders.module_names });
        let start = if job.version == Version::Current { "__main__.py" } else { "main.py" };
        included.insert("grader.json".to_owned(), format!("{settings:#}\n").into_bytes());
        included.insert(start.to_owned(), START_GRADER.into());
        included.insert(name, grader);
    }
    Ok(included)
}

fn legal_name(file: &Path) -> Result<String> {
    let name = files::file_name(file);
    ensure!(
        names::is_legal_path(&name),
        "the format does not allow the name of {}; use only letters, digits, `_`, `.` and `-`",
        text::path(file)
    );
    Ok(name)
}

/// A package cannot give flags to a compiler, so C and C++ get the `defines` that they use as lines.
pub fn with_defines(code: Vec<u8>, language: &Language, defines: &[String]) -> Vec<u8> {
    if language.bundler() != BundlerKind::C {
        return code;
    }
    let used = defines.iter().filter(|name| mentions(&code, name));
    let lines: String = used.map(|name| format!("#define {name} 1\n")).collect();
    [lines.into_bytes(), code].concat()
}
