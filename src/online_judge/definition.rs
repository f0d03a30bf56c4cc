//! One row of the table of online judges.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use serde::Deserialize;

/// The editions of Rust that an export can be written in.
const RUST_EDITIONS: [&str; 3] = ["2018", "2021", "2024"];

/// The keys of `[judges.NAME]`. Users store these, so none may be removed or change its meaning.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OnlineJudge {
    /// The name of its row.
    #[serde(skip)]
    pub name: String,
    /// What messages call it.
    pub title: String,
    /// Other names that `--judge` takes for it.
    pub aliases: Vec<String>,
    /// The hosts of its problems' pages. Each also stands for its subdomains.
    pub hosts: Vec<String>,
    /// The most bytes that a source may have, if that is known.
    pub limit: Option<NonZeroUsize>,

    /// The Rust crates that it provides, by their names in the registry.
    pub crates: Vec<String>,
    /// The editions that it compiles Rust in. If there are none, it is taken to have them all.
    pub rust_editions: Vec<String>,
    /// The C and C++ headers that it provides beyond the standard ones. A name that ends in `/`
    /// stands for a whole folder.
    pub headers: Vec<String>,
    /// The top-level Python packages that it provides beyond the standard library.
    pub python_packages: Vec<String>,
    /// The Java packages that it provides beyond the standard ones, each with its subpackages.
    pub java_packages: Vec<String>,
    /// What the class that starts a Java program must be called, if it may not have any name.
    pub java_class: Option<String>,
    /// What a Java file must be called, if it is not named after its class.
    pub java_file: Option<String>,
}

impl OnlineJudge {
    /// Fails if a key has a value that no export could meet.
    pub(super) fn validate(&self) -> Result<()> {
        for edition in &self.rust_editions {
            ensure!(
                RUST_EDITIONS.contains(&edition.as_str()),
                "`rust_editions` has {edition:?}; the editions are {}",
                RUST_EDITIONS.join(", ")
            );
        }
        if let Some(class) = &self.java_class {
            ensure!(is_java_name(class), "`java_class` is {class:?}; give a name such as \"Main\"");
        }
        if let Some(file) = &self.java_file {
            ensure!(
                file.strip_suffix(".java").is_some_and(is_java_name),
                "`java_file` is {file:?}; give a name such as \"Main.java\""
            );
        }
        Ok(())
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name))
    }

    /// The length of the longest of its hosts that `host` is or lies under.
    pub(super) fn length_of_match(&self, host: &str) -> Option<usize> {
        let dotted_host = format!(".{}", host.to_lowercase());
        let mut longest = None;
        for own in &self.hosts {
            if dotted_host.ends_with(&format!(".{}", own.to_lowercase())) {
                longest = longest.max(Some(own.len()));
            }
        }
        longest
    }

    /// As in the registry, `-` and `_` are the same in a crate's name.
    pub fn provides_crate(&self, package: &str) -> bool {
        let package = package.replace('-', "_");
        self.crates.iter().any(|provided| provided.replace('-', "_") == package)
    }

    /// `name` is what stands between the brackets or quotes of an `#include`.
    pub fn provides_header(&self, name: &str) -> bool {
        self.headers.iter().any(|provided| {
            provided == name || (provided.ends_with('/') && name.starts_with(provided))
        })
    }

    /// `module` is a dotted name, such as `atcoder.dsu`.
    pub fn provides_python_module(&self, module: &str) -> bool {
        is_in_any_package(module, &self.python_packages)
    }

    /// `name` is the dotted name of a package or a class.
    pub fn provides_java_name(&self, name: &str) -> bool {
        is_in_any_package(name, &self.java_packages)
    }
}

/// Whether a dotted name is one of `packages` or lies inside one.
fn is_in_any_package(name: &str, packages: &[String]) -> bool {
    let name = format!("{name}.");
    packages.iter().any(|package| name.starts_with(&format!("{package}.")))
}

fn is_java_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_' || letter == '$')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_provided_with_all_that_lies_inside_it() {
        let keys = "crates = ['a-b']\nheaders = ['acl/', 'gmp.h']\npython_packages = ['acl']";
        let judge: OnlineJudge = toml::from_str(keys).unwrap();
        assert!(judge.provides_crate("a_b") && !judge.provides_crate("a"));
        assert!(judge.provides_header("acl/all") && !judge.provides_header("acl.h"));
        assert!(judge.provides_header("gmp.h") && !judge.provides_header("gmp.hpp"));
        assert!(judge.provides_python_module("acl") && judge.provides_python_module("acl.dsu"));
        assert!(!judge.provides_python_module("acl2") && !judge.provides_java_name("acl"));
    }
}
