//! Walks the groups of `generators.yaml`, and names their cases as BAPCtools does.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use super::rule::{CaseFiles, Inherited, RuleReader, count_values, is_case};
use crate::formats::fields::stays_inside;
use crate::formats::kattis::package::{Package, scalar_text};
use crate::model::MAX_CASES;
use crate::text;

/// A group's settings are written to the file that their key names. The second is the older name.
const SETTINGS_KEYS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// How a key that is null is read.
const NULL_KEYS: [&str; 2] = ["~", "null"];

/// All that `generators.yaml` puts into `data/`. Names are paths from there.
#[derive(Default)]
pub struct Plan {
    pub cases: Vec<PlannedCase>,
    /// The name of each file of group settings, with its content.
    pub settings: Vec<(String, Value)>,
}

pub struct PlannedCase {
    pub name: String,
    /// Its files, or else why they cannot be made. A case that is included shares them.
    pub files: Rc<Result<CaseFiles>>,
}

struct Planner<'a> {
    rules: RuleReader<'a>,
    plan: Plan,
    names: HashSet<String>,
    /// For each key so far, the stretches of the plan's cases that go by it.
    by_key: HashMap<String, Vec<Range<usize>>>,
    /// Cases in lists are numbered through the whole file.
    case_numbers: Numbers,
}

/// Hands out 1, 2, 3 and so on, each as wide as the last will be.
struct Numbers {
    next: usize,
    width: usize,
}

impl Numbers {
    fn up_to(count: usize) -> Self {
        Self { next: 1, width: count.to_string().len() }
    }

    fn name_for(&mut self, key: &str) -> String {
        let number = format!("{:01$}", self.next, self.width);
        self.next += 1;
        if key.is_empty() { number } else { format!("{number}-{key}") }
    }
}

impl Plan {
    pub fn read(path: &Path, package: &Package) -> Result<Self> {
        let options = serde_saphyr::options! { strict_booleans: true, null_as_string: true };
        let root: Value = serde_saphyr::from_str_with_options(&package.reader.text(path)?, options)
            .map_err(|error| anyhow!("{}: {error}", text::path(path)))?;
        Self::of(&root, package).with_context(|| text::path(path))
    }

    fn of(root: &Value, package: &Package) -> Result<Self> {
        let empty = Map::new();
        let root = match root {
            Value::Object(root) => root,
            Value::Null => &empty,
            _ => bail!("it must be a map, with the groups under `data`"),
        };
        let mut planner = Planner {
            rules: RuleReader::new(package, root.get("generators")),
            plan: Self::default(),
            names: HashSet::new(),
            by_key: HashMap::new(),
            case_numbers: Numbers::up_to(count_numbered_cases(root)?),
        };
        planner.add_group("", root, &Inherited::default())?;
        Ok(planner.plan)
    }
}

/// The entries of a group's `data`, in their order. Those of one map are sorted by their keys.
fn members_of(group: &Map<String, Value>) -> Result<Vec<(&str, &Value)>> {
    let maps = match group.get("data") {
        None | Some(Value::Null) => &[],
        Some(Value::Array(list)) => list.as_slice(),
        Some(map) => std::slice::from_ref(map),
    };
    let mut members = Vec::new();
    for map in maps {
        let map = map.as_object().context("`data` must be a map, or a list of maps")?;
        let mut own: Vec<(&str, &Value)> = Vec::new();
        for (key, value) in map {
            own.push((if NULL_KEYS.contains(&key.as_str()) { "" } else { key }, value));
        }
        own.sort_by_key(|(key, _)| *key);
        members.extend(own);
    }
    Ok(members)
}

fn is_numbered(group: &Map<String, Value>) -> bool {
    group.get("data").is_some_and(Value::is_array)
}

/// The group that `member` is, unless it is a case.
fn as_group(member: &Value) -> Option<&Map<String, Value>> {
    if is_case(member) { None } else { member.as_object() }
}

fn count_numbered_cases(group: &Map<String, Value>) -> Result<usize> {
    let mut count = 0;
    for (key, member) in members_of(group)? {
        match as_group(member) {
            Some(inner) => count += count_numbered_cases(inner)?,
            None if is_numbered(group) => {
                count +=
                    count_values(member).with_context(|| key.to_owned())?.map_or(1, |it| it.len());
            }
            None => {}
        }
    }
    Ok(count)
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

impl Planner<'_> {
    fn add_group(
        &mut self,
        folder: &str,
        group: &Map<String, Value>,
        outer: &Inherited,
    ) -> Result<()> {
        let inherited = outer.with(group);
        for key in SETTINGS_KEYS {
            self.plan.settings.extend(group.get(key).map(|it| (join(folder, key), it.clone())));
        }
        let included = self.included_cases(group).with_context(|| format!("in data/{folder}"))?;
        let mut members = members_of(group)?;
        if folder.is_empty() {
            // The samples and the secret cases take the first numbers.
            members.sort_by_key(|(key, _)| rank_of_top_folder(key));
        }
        let group_count = members.iter().filter(|(_, member)| as_group(member).is_some()).count();
        let mut group_numbers = Numbers::up_to(group_count);
        for (key, member) in members {
            let first = self.plan.cases.len();
            if let Some(inner) = as_group(member) {
                let name =
                    if is_numbered(group) { group_numbers.name_for(key) } else { key.to_owned() };
                ensure!(stays_inside(&name), "the group {name:?} must lie inside data/{folder}");
                self.add_group(&join(folder, &name), inner, &inherited)?;
            } else {
                self.add_cases(folder, key, member, &inherited, is_numbered(group))?;
            }
            self.by_key.entry(key.to_owned()).or_default().push(first..self.plan.cases.len());
        }
        for index in included {
            let PlannedCase { name, files } = &self.plan.cases[index];
            let name = join(folder, name.rsplit('/').next().unwrap_or(name));
            // Two included groups may well have a case in common.
            if !self.names.contains(&name) {
                self.add_case(PlannedCase { name, files: files.clone() })?;
            }
        }
        Ok(())
    }

    /// The indices of the earlier cases that `group` includes.
    fn included_cases(&self, group: &Map<String, Value>) -> Result<Vec<usize>> {
        let keys = match group.get("include") {
            None | Some(Value::Null) => &[],
            Some(Value::Array(keys)) => keys.as_slice(),
            Some(key) => std::slice::from_ref(key),
        };
        let mut included = Vec::new();
        for key in keys.iter().map(scalar_text) {
            match self.by_key.get(&key).map(Vec::as_slice) {
                Some([cases]) => included.extend(cases.clone()),
                Some(_) => {
                    bail!("{key:?} cannot be included, since several cases or groups have that key")
                }
                None => {
                    bail!("{key:?} cannot be included, since no earlier case or group has that key")
                }
            }
        }
        Ok(included)
    }

    /// Adds the case under `key`, or all of them if it has a `count`.
    fn add_cases(
        &mut self,
        folder: &str,
        key: &str,
        rule: &Value,
        inherited: &Inherited,
        is_numbered: bool,
    ) -> Result<()> {
        let counts = count_values(rule).with_context(|| join(folder, key))?;
        let width = counts.as_deref().map_or(0, width_of_counts);
        for count in counts.map_or(vec![None], |counts| counts.into_iter().map(Some).collect()) {
            let mut name =
                if is_numbered { self.case_numbers.name_for(key) } else { key.to_owned() };
            if let Some(count) = count {
                name += &format!("-{count:0width$}");
            }
            let name = name.strip_suffix(".in").unwrap_or(&name);
            ensure!(stays_inside(name), "the case {name:?} needs a name inside data/{folder}");
            let files = Rc::new(self.rules.files_of(folder, rule, inherited, count));
            self.add_case(PlannedCase { name: join(folder, name), files })?;
        }
        Ok(())
    }

    fn add_case(&mut self, case: PlannedCase) -> Result<()> {
        ensure!(self.names.insert(case.name.clone()), "{} is listed twice", case.name);
        ensure!(self.plan.cases.len() < MAX_CASES, "it lists more than {MAX_CASES} cases");
        self.plan.cases.push(case);
        Ok(())
    }
}

fn rank_of_top_folder(name: &str) -> usize {
    let order =
        ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];
    order.iter().position(|known| name.starts_with(known)).unwrap_or(order.len())
}

/// Counts that follow one another are padded with zeros to one width. Others are not.
fn width_of_counts(counts: &[i64]) -> usize {
    let least = counts.iter().copied().min().unwrap_or(0);
    let greatest = counts.iter().copied().max().unwrap_or(0);
    if greatest.abs_diff(least) != counts.len() as u64 - 1 {
        return 0;
    }
    least.to_string().len().max(greatest.to_string().len())
}
