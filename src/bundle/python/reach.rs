//! Finds the modules that a solution reaches.
//!
//! Every import that may run is a *request* for a module. Some modules are only *offered*: a package
//! would load them for the sake of certain names. An offer becomes a request once any module that is
//! reached mentions one of those names. Each request and each name is handled once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::finder::{Finder, Found};
use super::guards::is_guarded;
use super::imports::{Import, top_level};
use super::module::Module;
use super::standard::is_standard;
use super::statements::Runs;
use super::tokens::words;

/// What to do with the modules that a package loads only to hand their names on.
#[derive(Clone, Copy, PartialEq)]
pub enum ReExports {
    Keep,
    /// Leave out those that have no effects and whose names nobody mentions.
    Trim,
}

/// How much the solution depends on an import, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It is guarded by a condition or a handler, or its module is only guessed.
    Optional,
    /// Nothing guards it, but it may never run, as in a function.
    Unguarded,
    /// Every run makes it.
    Sure,
}

/// An import of a module that is not inlined.
pub struct Outside {
    pub name: String,
    pub importer: Rc<Module>,
    pub line_number: usize,
    pub need: Need,
    pub found: Found,
}

impl Outside {
    pub fn location(&self) -> String {
        self.importer.location(self.line_number)
    }
}

#[derive(Default)]
pub struct Reached {
    /// The modules to inline, by their names.
    pub modules: BTreeMap<String, Rc<Module>>,
    /// How much each of those, and the solution, is needed.
    needs: HashMap<String, Need>,
    pub outside: Vec<Outside>,
    /// The names that may be asked of a package.
    pub wanted: HashSet<String>,
    /// The imports that are left out, each as its module's name and its index there.
    pub trimmed: HashSet<(String, usize)>,
    /// The locations of the changes of `sys.path` that could not be followed.
    pub unclear_path_changes: Vec<String>,
}

impl Reached {
    pub fn need_of(&self, module: &Module) -> Need {
        self.needs.get(&module.name).copied().unwrap_or(Need::Optional)
    }
}

#[derive(Clone)]
pub(super) enum Request {
    /// The import with this index in this module.
    Import(Rc<Module>, usize),
    /// A module that may be loaded in some other way, if it exists.
    Module(String),
    /// A name that may be asked of a package.
    Name(String),
}

pub(super) struct Search<'a, 'j> {
    pub finder: &'a mut Finder<'j>,
    pub re_exports: ReExports,
    reached: Reached,
    /// The last is handled first, so that `sys.path` grows in the order in which Python runs.
    pub requests: Vec<Request>,
    /// The requests that wait for each name to be wanted.
    offers: HashMap<String, Vec<Request>>,
    /// Whether loading each module has effects, as far as that has been asked.
    effects: HashMap<String, bool>,
}

pub fn reach(solution: &Rc<Module>, finder: &mut Finder, re_exports: ReExports) -> Result<Reached> {
    let (reached, requests, offers, effects) = Default::default();
    let mut search = Search { finder, re_exports, reached, requests, offers, effects };
    search.reached.needs.insert(solution.name.clone(), Need::Sure);
    search.enter(solution)?;
    while let Some(request) = search.requests.pop() {
        match request {
            Request::Import(importer, index) => search.follow(&importer, index)?,
            Request::Module(name) => _ = search.load(&name, Need::Optional)?,
            Request::Name(name) => search.want(&name),
        }
    }
    drop_empty_folders(&mut search.reached.modules);
    Ok(search.reached)
}

/// How much `importer` itself depends on one of its imports.
fn need_within(importer: &Module, import: &Import) -> Need {
    if import.runs == Runs::Always {
        Need::Sure
    } else if is_guarded(&importer.code, import.statement) {
        Need::Optional
    } else {
        Need::Unguarded
    }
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
        if !self.reached.wanted.contains(name) {
            self.reached.wanted.insert(name.to_owned());
            self.requests.extend(self.offers.remove(name).unwrap_or_default());
        }
    }

    pub(super) fn offer(&mut self, names: Vec<String>, request: Request) {
        if names.iter().any(|name| self.reached.wanted.contains(name)) {
            self.requests.push(request);
            return;
        }
        for name in names {
            self.offers.entry(name).or_default().push(request.clone());
        }
    }

    /// Takes in the module `name` and the packages above it, if it is one of the user's.
    fn load(&mut self, name: &str, need: Need) -> Result<Found> {
        let found = self.finder.find(name)?;
        if let Some((package, _)) = name.rsplit_once('.') {
            self.load(package, need)?;
        }
        if let Found::Source(module) = &found {
            let is_new = self.reached.modules.insert(name.to_owned(), module.clone()).is_none();
            if is_new || need > self.reached.need_of(module) {
                self.reached.needs.insert(name.to_owned(), need);
                self.enter(module)?;
            }
        }
        Ok(found)
    }

    /// Requests or offers all that `module` may import.
    fn enter(&mut self, module: &Rc<Module>) -> Result<()> {
        for line_number in self.finder.follow_sys_path(module) {
            self.reached.unclear_path_changes.push(module.location(line_number));
        }
        let imports = &module.imports;
        if self.may_use_local_names(module)? {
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

    /// Whether `module` may use names that a package of the user's hands on. A module that imports
    /// only standard ones cannot, so its words are no reason to keep a re-export.
    fn may_use_local_names(&mut self, module: &Module) -> Result<bool> {
        if module.is_package || module.imports.computed_at.is_some() {
            return Ok(true);
        }
        for import in &module.imports.named {
            if !is_standard(&import.module) || self.finder.source(&import.module)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn follow(&mut self, importer: &Rc<Module>, index: usize) -> Result<()> {
        self.reached.trimmed.remove(&(importer.name.clone(), index));
        let import = &importer.imports.named[index];
        let need = need_within(importer, import).min(self.reached.need_of(importer));
        let mut name = importer.target_of(import).unwrap_or_else(|| import.module.clone());
        let mut found = self.load(&name, need)?;
        if let (Found::Source(module), Some(member)) = (found.clone(), &import.member) {
            if member == "*" {
                self.take_listed_names(&module);
                return Ok(());
            }
            self.want(member);
            let submodule = format!("{name}.{member}");
            if let compiled @ Found::Compiled(_) = self.load(&submodule, need)? {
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
        self.reached.outside.push(Outside { name, importer, line_number, need, found });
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
        if import.member.is_none() && import.alias.is_none() {
            // `import a.b` binds `a`, which says nothing about whether `b` is used.
            names.clear();
        } else if member == "*" {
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

    pub(super) fn has_effects(&mut self, module: &Rc<Module>) -> Result<bool> {
        if let Some(&known) = self.effects.get(&module.name) {
            return Ok(known);
        }
        let loaded = self.finder.closure(module.clone(), |import| import.runs <= Runs::Maybe)?;
        let has_effects = loaded.iter().any(|module| module.has_effects());
        self.effects.insert(module.name.clone(), has_effects);
        Ok(has_effects)
    }

    /// The names that a star import of `module` may give values to.
    pub(super) fn names_of(&mut self, module: &Rc<Module>) -> Result<Vec<String>> {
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
}
