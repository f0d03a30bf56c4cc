//! Guesses which modules a file loads by names that it computes or finds when it runs.

use std::rc::Rc;

use anyhow::Result;

use super::imports::absolute_name;
use super::module::Module;
use super::reach::{ReExports, Request, Search};
use super::tokens::{Token, words};

/// What the packages that hold a library's tests are called.
const TEST_PACKAGES: [&str; 2] = ["test", "tests"];

impl Search<'_, '_> {
    /// Offers each module below a lazy package for its own name and for those that it defines.
    pub(super) fn offer_lazy_modules(&mut self, package: &Module) -> Result<()> {
        for module in self.descendants_without_tests(&package.name)? {
            let names = self.names_of(&module)?;
            self.offer(names, Request::Module(module.name.clone()));
        }
        // A table such as `{"power": ("algebra", "fast_pow")}` may give them other names.
        for (key, name) in table_entries(&package.code.tokens) {
            self.offer(vec![key.to_owned()], Request::Name(name.to_owned()));
        }
        Ok(())
    }

    /// A module walks its own package, or else the packages that it imports.
    pub(super) fn take_walked_modules(&mut self, walker: &Module) -> Result<()> {
        if !walker.package().is_empty() {
            let modules = self.finder.descendants(walker.package())?;
            return self.take_modules(modules);
        }
        for package in walker.imports.named.iter().filter_map(|import| walker.target_of(import)) {
            let modules = self.finder.descendants(&package)?;
            self.take_modules(modules)?;
        }
        self.take_computed_modules(walker)
    }

    /// A computed name is taken to come from the strings of the same file, as in `f"graphs.{name}"`.
    /// If those name no module, it may be any in the file's package.
    pub(super) fn take_computed_modules(&mut self, importer: &Module) -> Result<()> {
        let mut names_any = false;
        for text in importer.code.strings() {
            let start = text.split(['{', '%']).next().unwrap_or_default().trim_end_matches('.');
            let relative =
                if start.starts_with('.') { start.to_owned() } else { format!(".{start}") };
            let in_package = absolute_name(&relative, importer.package());
            for name in in_package.into_iter().chain([start.to_owned()]) {
                if !start.is_empty() && self.finder.source(&name)?.is_some() {
                    names_any = true;
                    self.take_guessed_modules(&name)?;
                    self.requests.push(Request::Module(name));
                }
            }
        }
        if names_any { Ok(()) } else { self.take_guessed_modules(importer.package()) }
    }

    /// Takes the modules below `package` that a computed name may mean.
    fn take_guessed_modules(&mut self, package: &str) -> Result<()> {
        let modules = self.descendants_without_tests(package)?;
        self.take_modules(modules)
    }

    fn descendants_without_tests(&mut self, package: &str) -> Result<Vec<Rc<Module>>> {
        let mut modules = self.finder.descendants(package)?;
        modules.retain(|module| !is_among_tests(module.package(), package));
        Ok(modules)
    }

    /// Requests `modules`, or only offers those that may be trimmed.
    fn take_modules(&mut self, modules: Vec<Rc<Module>>) -> Result<()> {
        for module in modules {
            let request = Request::Module(module.name.clone());
            if self.re_exports == ReExports::Keep || self.has_effects(&module)? {
                self.requests.push(request);
            } else {
                let names = self.names_of(&module)?;
                self.offer(names, request);
            }
        }
        Ok(())
    }
}

/// Whether the way down from the package `top` to `package` enters a package of tests.
fn is_among_tests(package: &str, top: &str) -> bool {
    let below = package.strip_prefix(top).unwrap_or_default();
    below.split('.').any(|part| TEST_PACKAGES.contains(&part))
}

/// Each string that is a key of a dictionary, with each word of the strings in its value.
fn table_entries(tokens: &[Token]) -> Vec<(&str, &str)> {
    let mut entries = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.nesting > 0) {
        let (Some(key), [colon, rest @ ..]) = (token.content(), &tokens[index + 1..]) else {
            continue;
        };
        if colon.is(":") {
            let value = rest.iter().take_while(|it| {
                it.nesting > token.nesting || (it.nesting == token.nesting && !it.is(","))
            });
            entries
                .extend(value.filter_map(Token::content).flat_map(words).map(|word| (key, word)));
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tests_below_the_guessed_package_are_skipped() {
        let cases = [
            ("lib.tests", "lib", true),
            ("lib.graphs.test.data", "lib", true),
            ("lib.contests", "lib", false),
            ("lib.tests", "lib.tests", false),
        ];
        for (package, top, expected) in cases {
            assert_eq!(is_among_tests(package, top), expected, "{package} below {top}");
        }
    }
}
