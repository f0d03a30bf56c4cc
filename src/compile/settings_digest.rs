//! A digest of how a source is built and run, by which shards are told apart.

use std::ffi::OsStr;
use std::path::Path;

use crate::digest::Digest;
use crate::language::{BuildOptions, Language, Languages, Template, environment};
use crate::model::{Origin, Source};
use crate::{files, text};

/// The environment variables that hold flags.
const FLAG_VARIABLES: [&str; 7] = [
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_PROFILE_*",
    "GOFLAGS",
    "JAVA_TOOL_OPTIONS",
    "NODE_OPTIONS",
    "PYTHONOPTIMIZE",
];

/// A digest of the commands, flags and arguments of `source`. It is the same on every machine with
/// the same settings, whatever its system, wherever its files lie and whichever versions of compilers
/// it has.
pub fn settings_digest(source: &Source, languages: &Languages, options: &BuildOptions) -> Digest {
    let languages = languages.portable();
    let commands = match &source.origin {
        Origin::Command(words) => vec![words.iter().map(portable).collect()],
        Origin::Path(path) => match language_of(source, path, languages) {
            Some(language) => commands_of(language, options),
            None => Vec::new(),
        },
    };
    let variables: Vec<_> = environment::matching(&FLAG_VARIABLES)
        .into_iter()
        .map(|(name, value)| (name, portable(value)))
        .collect();
    Digest::of(&(
        commands,
        variables,
        &source.args,
        &source.entry,
        &source.cpp_standard,
        &source.constants,
        options.debug,
        options.variables(),
    ))
}

fn language_of<'a>(source: &Source, path: &Path, languages: &'a Languages) -> Option<&'a Language> {
    match &source.language {
        Some(name) => languages.named(name).ok(),
        None => languages.of_program(path).ok()?,
    }
}

/// The words of each of the language's settings that bears on a build or a run.
fn commands_of(language: &Language, options: &BuildOptions) -> Vec<Vec<String>> {
    let env = language.run_env(options).into_iter().map(|(name, value)| format!("{name}={value}"));
    let settings = [
        Template(vec![language.compiler.clone()]),
        language.compile.clone(),
        language.all_flags(options),
        language.optional_flags.clone(),
        language.run.clone(),
        language.run_entry.clone().unwrap_or_default(),
        language.all_run_flags(options),
        Template(env.collect()),
    ];
    settings.iter().map(|setting| setting.0.iter().map(portable).collect()).collect()
}

/// `text`, with each absolute path in it cut down to its last name.
fn portable(text: impl AsRef<OsStr>) -> String {
    let mut result = String::new();
    for piece in without_drives(&text::name(text)).split_inclusive([' ', ':', ',', '=']) {
        let (before, path) = piece.split_at(piece.find('/').unwrap_or(piece.len()));
        let is_absolute = before.starts_with('-') || ["", "@", "'"].contains(&before);
        if is_absolute {
            result += before;
            result += &files::file_name(Path::new(path));
        } else {
            result += piece;
        }
    }
    result
}

/// `text` without the `C:` of any path in it that has a drive.
fn without_drives(text: &str) -> String {
    let mut result = String::new();
    for word in text.split_inclusive([' ', ';', ',', '=']) {
        match (files::start_of_absolute_path(word), word.find('/')) {
            (Some(start), Some(slash)) => result.extend([&word[..start], &word[slash..]]),
            _ => result += word,
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folders_of_absolute_paths_are_left_out() {
        let cases = [
            ("-O2", "-O2"),
            ("-I/home/ann/acl", "-Iacl"),
            ("/usr/bin/g++", "g++"),
            ("lib/grader.c", "lib/grader.c"),
            ("-DHALF=1/2", "-DHALF=1/2"),
            ("python3 /home/ann/a.py | cat", "python3 a.py | cat"),
            ("PATH=/a/b:/c/d", "PATH=b:d"),
        ];
        for (text, expected) in cases {
            assert_eq!(portable(text), expected);
        }
    }
}
