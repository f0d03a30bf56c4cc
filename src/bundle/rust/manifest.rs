//! Finds a solution's crates, and their features, in Cargo's manifests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use super::cfg::Features;
use crate::files;

/// What a lone file is compiled as.
pub const USUAL_EDITION: &str = "2021";

pub struct Package {
    pub folder: PathBuf,
    pub features: Features,
    /// By the name that the manifest gives them.
    pub dependencies: BTreeMap<String, Dependency>,
    manifest: Table,
    /// The `[workspace]` table that it inherits from, and that table's folder.
    workspace: (Table, PathBuf),
}

#[derive(Clone)]
pub enum Dependency {
    /// The index of a package.
    Local(usize),
    /// Its entry in the manifest, which may also name a git repository.
    Registry(Table),
}

/// The solution's package, and then those that it depends on by path.
#[derive(Default)]
pub struct Packages(pub Vec<Package>);

fn get<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    keys[1..].iter().try_fold(table.get(keys[0])?, |value, key| value.get(key))
}

fn strings(list: Option<&Value>) -> Vec<String> {
    let list = list.and_then(Value::as_array).into_iter().flatten();
    list.filter_map(|value| Some(value.as_str()?.to_owned())).collect()
}

/// A dependency's entry, with a bare version spelled out.
fn entry_of(value: &Value) -> Table {
    let version = || Table::from_iter([("version".to_owned(), value.clone())]);
    value.as_table().cloned().unwrap_or_else(version)
}

impl Package {
    fn read(folder: &Path) -> Result<Self> {
        let manifest: Table = files::read_toml(&folder.join("Cargo.toml"))?;
        let named = get(&manifest, &["package", "workspace"]).and_then(Value::as_str);
        let start = folder.join(named.unwrap_or_default());
        let workspace = start.ancestors().find_map(|folder| {
            let outer: Table = files::read_toml(&folder.join("Cargo.toml")).ok()?;
            Some((outer.get("workspace")?.as_table()?.clone(), folder.to_owned()))
        });
        Ok(Self {
            folder: folder.to_owned(),
            features: Features::new(),
            dependencies: BTreeMap::new(),
            workspace: workspace.unwrap_or_else(|| (Table::new(), folder.to_owned())),
            manifest,
        })
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        get(&self.manifest, keys)?.as_str()
    }

    pub fn name(&self) -> &str {
        self.text(&["package", "name"]).unwrap_or_default()
    }

    pub fn library_name(&self) -> String {
        self.text(&["lib", "name"]).unwrap_or(self.name()).replace('-', "_")
    }

    pub fn library_root(&self) -> PathBuf {
        self.folder.join(self.text(&["lib", "path"]).unwrap_or("src/lib.rs"))
    }

    pub fn edition(&self) -> &str {
        let keys = ["package", "edition"];
        let inherited = || get(&self.workspace.0, &keys)?.as_str();
        get(&self.manifest, &keys).and_then(|own| own.as_str().or_else(inherited)).unwrap_or("2015")
    }

    pub fn is_procedural(&self) -> bool {
        get(&self.manifest, &["lib", "proc-macro"]).and_then(Value::as_bool) == Some(true)
    }

    pub fn has_build_script(&self) -> bool {
        let usual = || self.folder.join("build.rs").is_file();
        get(&self.manifest, &["package", "build"])
            .map_or_else(usual, |it| it.as_bool() != Some(false))
    }

    pub fn lock_file(&self) -> Option<PathBuf> {
        Some(self.workspace.1.join("Cargo.lock")).filter(|file| file.is_file())
    }

    /// If `source` is one of its programs: whether it is an example, and the features it requires.
    fn program(&self, source: &Path) -> Option<(bool, Vec<String>)> {
        [("bin", "src/bin"), ("example", "examples")].into_iter().find_map(|(kind, usual)| {
            let usual = self.folder.join(usual);
            let holder = if source.ends_with("main.rs") { source.parent()? } else { source };
            let found_as = match source.parent() == Some(&usual) || holder.parent() == Some(&usual)
            {
                true => Some(files::stem(holder)),
                false => (kind == "bin" && source == self.folder.join("src/main.rs"))
                    .then(|| self.name().to_owned()),
            };
            let is_it = |target: &&Value| match target.get("path").and_then(Value::as_str) {
                Some(path) => self.folder.join(path).canonicalize().is_ok_and(|it| it == source),
                None => target.get("name").and_then(Value::as_str) == found_as.as_deref(),
            };
            let listed =
                self.manifest.get(kind).and_then(Value::as_array).into_iter().flatten().find(is_it);
            let required = strings(listed.and_then(|target| target.get("required-features")));
            (listed.is_some() || found_as.is_some()).then_some((kind == "example", required))
        })
    }

    /// The entries of one section, for any target, with what they inherit and with absolute paths.
    fn entries(&self, section: &str) -> Vec<(String, Table)> {
        let targets = self.manifest.get("target").and_then(Value::as_table).into_iter().flatten();
        let sections =
            targets.filter_map(|(_, target)| target.get(section)).chain(self.manifest.get(section));
        let complete = |(name, value): (&String, &Value)| {
            let (mut entry, mut base) = (entry_of(value), &self.folder);
            if entry.remove("workspace").is_some() {
                let shared = get(&self.workspace.0, &["dependencies", name])
                    .map(entry_of)
                    .unwrap_or_default();
                let features = [strings(shared.get("features")), strings(entry.get("features"))];
                entry.extend(shared);
                entry.insert("features".to_owned(), features.concat().into());
                base = &self.workspace.1;
            }
            if let Some(Value::String(path)) = entry.get_mut("path") {
                *path = base.join(&path).to_string_lossy().into_owned();
            }
            (name.clone(), entry)
        };
        sections.filter_map(Value::as_table).flatten().map(complete).collect()
    }
}

impl Packages {
    /// There are none unless `source` is a program of a Cargo project.
    pub fn around(source: &Path) -> Result<Self> {
        let mut packages = Self::default();
        let folder = source.ancestors().skip(1).find(|folder| folder.join("Cargo.toml").is_file());
        let Some(package) = folder.map(Package::read).transpose()? else { return Ok(packages) };
        let Some((is_example, required)) = package.program(&files::resolve(source)?) else {
            return Ok(packages);
        };
        packages.add(package, is_example)?;
        for feature in required.iter().map(String::as_str).chain(["default"]) {
            packages.enable(0, feature)?;
        }
        // `name?/feature` waits for something else to bring in `name`.
        let count = |packages: &Self| packages.0.iter().map(|it| it.features.len()).sum::<usize>();
        loop {
            let before = count(&packages);
            for index in 0..packages.0.len() {
                for feature in packages.0[index].features.clone() {
                    packages.enable_implied(index, &feature)?;
                }
            }
            if count(&packages) == before {
                return Ok(packages);
            }
        }
    }

    fn add(&mut self, package: Package, with_development: bool) -> Result<usize> {
        let mut entries = package.entries("dependencies");
        entries
            .extend(package.entries("dev-dependencies").into_iter().filter(|_| with_development));
        self.0.push(package);
        let index = self.0.len() - 1;
        for (name, entry) in entries {
            if entry.get("optional").and_then(Value::as_bool) != Some(true) {
                self.depend(index, name, entry)?;
            }
        }
        Ok(index)
    }

    fn depend(&mut self, user: usize, name: String, mut entry: Table) -> Result<()> {
        let Some(path) = entry.get("path").and_then(Value::as_str) else {
            entry.remove("optional");
            self.0[user].dependencies.entry(name).or_insert(Dependency::Registry(entry));
            return Ok(());
        };
        let folder = files::resolve(Path::new(path))?;
        let index = match self.0.iter().position(|package| package.folder == folder) {
            Some(index) => index,
            None => self.add(Package::read(&folder)?, false)?,
        };
        self.0[user].dependencies.insert(name, Dependency::Local(index));
        let defaults = entry.get("default-features").or(entry.get("default_features"));
        let mut features = strings(entry.get("features"));
        features
            .extend((defaults.and_then(Value::as_bool) != Some(false)).then(|| "default".into()));
        features.iter().try_for_each(|feature| self.enable(index, feature))
    }

    /// Turns on an entry of a feature list: `feature`, `dep:name`, `name/feature` or `name?/feature`.
    fn enable(&mut self, index: usize, feature: &str) -> Result<()> {
        if let Some((name, inner)) = feature.split_once('/') {
            if !name.ends_with('?') {
                self.enable(index, name)?;
            }
            match self.0[index].dependencies.get_mut(name.trim_end_matches('?')) {
                Some(&mut Dependency::Local(other)) => self.enable(other, inner)?,
                Some(Dependency::Registry(entry)) => {
                    let mut features = Features::from_iter(strings(entry.get("features")));
                    features.insert(inner.to_owned());
                    entry.insert("features".to_owned(), Vec::from_iter(features).into());
                }
                None => {}
            }
        } else if self.0[index].features.insert(feature.to_owned()) {
            self.enable_implied(index, feature)?;
        }
        Ok(())
    }

    fn enable_implied(&mut self, index: usize, feature: &str) -> Result<()> {
        let package = &self.0[index];
        if let Some(implied) = get(&package.manifest, &["features", feature]) {
            return strings(Some(implied)).iter().try_for_each(|other| self.enable(index, other));
        }
        let name = feature.strip_prefix("dep:").unwrap_or(feature);
        let entry = package.entries("dependencies").into_iter().find(|(known, _)| known == name);
        entry.map_or(Ok(()), |(name, entry)| self.depend(index, name, entry))
    }

    /// What a package's code calls a dependency.
    pub fn crate_name(&self, key: &str, dependency: &Dependency) -> String {
        match dependency {
            &Dependency::Local(index) if self.0[index].name() == key => {
                self.0[index].library_name()
            }
            _ => key.replace('-', "_"),
        }
    }
}
