//! Finds the modules that a solution reaches.
//!
//! Every import that may run is a *request* for a module. Some modules are only *offered*: a package
//! would load them for the sake of certain names. An offer becomes a request once any module that is
//! reached mentions one of those names. Each request and each name is handled once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::code::Runs;
use super::finder::{Finder, Found};
use super::imports::{Import, absolute_name, top_level};
use super::module::Module;
use super::standard::is_standard;
use super::tokens::{Token, words};

/// What to do with the modules that a package loads only to hand their names on.
#[derive(Clone, Copy, PartialEq)]
pub enum ReExports {
    Keep,
    /// Leave out those that have no effects and whose names nobody mentions.
    Trim,
}

/// An import of a module that is not inlined.
pub struct Outside {
    pub name: String,
    pub importer: Rc<Module>,
    pub line_number: usize,
    /// Whether every run of the solution makes this import.
    pub is_sure: bool,
    pub found: Found,
}

#[derive(Default)]
pub struct Reached {
    /// The modules to inline, by their names.
    pub modules: BTreeMap<String, Rc<Module>>,
    /// The names of those that every run loads.
    pub sure: HashSet<String>,
    pub outside: Vec<Outside>,
    /// The names that may be asked of a package.
    pub wanted: HashSet<String>,
    /// The imports that are left out, each as its module's name and its index there.
    pub trimmed: HashSet<(String, usize)>,
}

#[derive(Clone)]
enum Request {
    /// The import with this index in this module.
    Import(Rc<Module>, usize),
    /// A module that may be loaded in some other way, if it exists.
    Module(String),
    /// A name that may be asked of a package.
    Name(String),
}

struct Search<'a, 'j> {
    finder: &'a mut Finder<'j>,
    re_exports: ReExports,
    reached: Reached,
    /// The last is handled first, so that `sys.path` grows in the order in which Python runs.
    requests: Vec<Request>,
    /// The requests that wait for each name to be wanted.
    offers: HashMap<String, Vec<Request>>,
}

pub fn reach(solution: &Rc<Module>, finder: &mut Finder, re_exports: ReExports) -> Result<Reached> {
    let (reached, requests, offers) = Default::default();
    let mut search = Search { finder, re_exports, reached, requests, offers };
    search.reached.sure.insert(solution.name.clone());
    search.enter(solution)?;
    while let Some(request) = search.requests.pop() {
        match request {
            Request::Import(importer, index) => search.follow(&importer, index)?,
            Request::Module(name) => _ = search.load(&name, false)?,
            Request::Name(name) => search.want(&name),
        }
    }
    drop_empty_folders(&mut search.reached.modules);
    Ok(search.reached)
}

/// Leaves out the packages that are mere folders and hold no module that is reached. In an export
/// they would hide an installed package of the same name, which on disk they do not.
fn drop_empty_folders(modules: &mut BTreeMap<String, Rc<Module>>) {
    let sources = modules.values().filter(|module| module.path.is_file());
    let in_use: HashSet<String> = sources.map(|it| top_level(&it.name).to_owned()).collect();
    modules.retain(|name, _| in_use.contains(top_level(name)));
}

impl Search<'_, '_> {
    fn want(&mut self, name: &str) {
        if self.reached.wanted.insert(name.to_owned()) {
            self.requests.extend(self.offers.remove(name).unwrap_or_default());
        }
    }

    fn offer(&mut self, names: Vec<String>, request: Request) {
        if names.iter().any(|name| self.reached.wanted.contains(name)) {
            self.requests.push(request);
            return;
        }
        for name in names {
            self.offers.entry(name).or_default().push(request.clone());
        }
    }

    /// Takes in the module `name` and the packages above it, if it is one of the user's.
    fn load(&mut self, name: &str, is_sure: bool) -> Result<Found> {
        let found = self.finder.find(name)?;
        if let Some((package, _)) = name.rsplit_once('.') {
            self.load(package, is_sure)?;
        }
        if let Found::Source(module) = &found {
            let is_newly_sure = is_sure && self.reached.sure.insert(name.to_owned());
            let is_new = self.reached.modules.insert(name.to_owned(), module.clone()).is_none();
            if is_new || is_newly_sure {
                self.enter(module)?;
            }
        }
        Ok(found)
    }

    /// Requests or offers all that `module` may import.
    fn enter(&mut self, module: &Rc<Module>) -> Result<()> {
        self.finder.follow_sys_path(module);
        let imports = &module.imports;
        let is_leaf = imports.named.iter().all(|import| is_standard(&import.module));
        if !is_leaf || module.is_package || imports.computed_at.is_some() {
            for name in module.used_names() {
                self.want(name);
            }
        }
        if module.is_lazy() {
            self.offer_lazy_modules(module)?;
        } else if module.walks_modules() {
            self.take_walked_modules(module)?;
        } else if imports.computed_at.is_some() {
            self.take_computed_modules(module)?;
        }
        for (index, import) in imports.named.iter().enumerate().rev() {
            let request = Request::Import(module.clone(), index);
            if self.re_exports == ReExports::Trim
                && module.is_re_export(import)
                && let Some(names) = self.names_handed_on(module, import)?
            {
                self.reached.trimmed.insert((module.name.clone(), index));
                self.offer(names, request);
            } else {
                self.requests.push(request);
            }
        }
        Ok(())
    }

    fn follow(&mut self, importer: &Rc<Module>, index: usize) -> Result<()> {
        self.reached.trimmed.remove(&(importer.name.clone(), index));
        let import = &importer.imports.named[index];
        let is_sure = import.runs == Runs::Always && self.reached.sure.contains(&importer.name);
        let mut name = importer.target_of(import).unwrap_or_else(|| import.module.clone());
        let mut found = self.load(&name, is_sure)?;
        if let (Found::Source(module), Some(member)) = (found.clone(), &import.member) {
            if member == "*" {
                self.take_listed_names(&module);
                return Ok(());
            }
            self.want(member);
            let submodule = format!("{name}.{member}");
            if let compiled @ Found::Compiled(_) = self.load(&submodule, is_sure)? {
                (name, found) = (submodule, compiled);
            }
        }
        if matches!(found, Found::Source(_)) {
            return Ok(());
        }
        // A package can make up modules below it, by putting them in `sys.modules`.
        for (end, _) in name.match_indices('.') {
            if self.finder.source(&name[..end])?.is_some_and(|it| it.code.mentions(&["modules"])) {
                return Ok(());
            }
        }
        let (importer, line_number) = (importer.clone(), import.line_number);
        self.reached.outside.push(Outside { name, importer, line_number, is_sure, found });
        Ok(())
    }

    /// A star import asks a package for every name in its `__all__`, any of which may be a module.
    fn take_listed_names(&mut self, package: &Module) {
        if !package.is_package || !package.code.mentions(&["__all__"]) {
            return;
        }
        for name in package.code.strings() {
            if self.re_exports == ReExports::Keep {
                self.want(name);
            }
            self.offer(vec![name.to_owned()], Request::Module(format!("{}.{name}", package.name)));
        }
    }

    /// The names for whose sake `package` has this re-export. There are none if it has to stay anyway.
    fn names_handed_on(
        &mut self,
        package: &Module,
        import: &Import,
    ) -> Result<Option<Vec<String>>> {
        let target = package.target_of(import).unwrap_or_default();
        let member = import.member.as_deref().unwrap_or_default();
        let submodule = self.finder.source(&format!("{target}.{member}"))?;
        let Some(module) = submodule.or(self.finder.source(&target)?) else { return Ok(None) };
        if self.has_effects(&module)? {
            return Ok(None);
        }
        let mut names = vec![import.bound_name().to_owned()];
        if member == "*" {
            names = self.names_of(&module)?;
            // Which names a standard module gives to a star import is not known.
            let mut imports = module.imports.named.iter();
            if imports.any(|it| it.bound_name() == "*" && is_standard(&it.module)) {
                return Ok(None);
            }
        }
        // Importing a module also makes it an attribute of its package.
        let below = target.strip_prefix(&package.name).unwrap_or_default();
        names.extend(words(below).map(str::to_owned));
        Ok(Some(names))
    }

    fn has_effects(&mut self, module: &Rc<Module>) -> Result<bool> {
        let loaded = self.finder.closure(module.clone(), |import| import.runs <= Runs::Maybe)?;
        Ok(loaded.iter().any(|module| module.has_effects()))
    }

    /// The names that a star import of `module` may give values to.
    fn names_of(&mut self, module: &Rc<Module>) -> Result<Vec<String>> {
        let mut names = Vec::new();
        let starred = self.finder.closure(module.clone(), |import| import.bound_name() == "*")?;
        let mut sources = starred.clone();
        for package in starred {
            if package.imports.computed_at.is_some() || package.code.mentions(&["__all__"]) {
                sources.extend(self.finder.descendants(&package.name)?);
            }
        }
        for source in sources {
            names.extend(source.defined_names());
            names.extend(source.name.rsplit('.').next().map(str::to_owned));
        }
        Ok(names)
    }

    /// Offers each module below a lazy package for its own name and for those that it defines.
    fn offer_lazy_modules(&mut self, package: &Module) -> Result<()> {
        for module in self.finder.descendants(&package.name)? {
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
    fn take_walked_modules(&mut self, walker: &Module) -> Result<()> {
        if !walker.package().is_empty() {
            return self.take_descendants(walker.package());
        }
        for package in walker.imports.named.iter().filter_map(|import| walker.target_of(import)) {
            self.take_descendants(&package)?;
        }
        self.take_computed_modules(walker)
    }

    /// A computed name is taken to come from the strings of the same file, as in `f"graphs.{name}"`.
    /// If those name no module, it may be any in the file's package.
    fn take_computed_modules(&mut self, importer: &Module) -> Result<()> {
        let mut names_any = false;
        for text in importer.code.strings() {
            let start = text.split(['{', '%']).next().unwrap_or_default().trim_end_matches('.');
            let relative =
                if start.starts_with('.') { start.to_owned() } else { format!(".{start}") };
            let in_package = absolute_name(&relative, importer.package());
            for name in in_package.into_iter().chain([start.to_owned()]) {
                if !start.is_empty() && self.finder.source(&name)?.is_some() {
                    names_any = true;
                    self.take_descendants(&name)?;
                    self.requests.push(Request::Module(name));
                }
            }
        }
        if names_any { Ok(()) } else { self.take_descendants(importer.package()) }
    }

    fn take_descendants(&mut self, package: &str) -> Result<()> {
        for module in self.finder.descendants(package)? {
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
