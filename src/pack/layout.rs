//! Lays a problem's cases out in the folders of `data/`.
//!
//! A case lies in the folder of each of its subtasks. The format has links, but DOMjudge does not
//! follow them, so each is a copy.

use std::collections::{HashMap, HashSet};
use std::mem;

use anyhow::{Result, ensure};

use super::arguments::{self, Stake, is_one_word};
use super::job::Job;
use super::names;
use super::subtasks::{Kind, Prerequisite, Subtask, rounded, subtasks_of};
use super::validators::Validators;
use super::version::Version;
use crate::model::{Problem, ValidatorRun, is_name_of_sample};

pub const SAMPLE: &str = "sample";
pub const SECRET: &str = "secret";

pub struct Layout {
    /// It may have no cases.
    pub sample: Folder,
    pub secret: Folder,
    /// Whether a checker's partial scores count.
    pub has_partial_scores: bool,
    /// The output validator's arguments for a legacy `problem.yaml`, where all cases have the same.
    /// The cases then have none of their own.
    pub common_output_args: Vec<String>,
}

/// A folder that has either cases or other folders in it.
#[derive(Default)]
pub struct Folder {
    pub name: String,
    /// The name of the problem's group that it stands for, if there is one.
    pub group: String,
    /// What it is worth and how that is earned, if the problem has scores.
    pub score: Option<(f64, Kind)>,
    /// Whether its score is the sum of its folders' own points, and not made of shares of its own.
    pub is_total: bool,
    /// The paths of the folders that a solution must pass first. Only 2025-09 has this.
    pub required: Vec<String>,
    pub cases: Vec<PackedCase>,
    pub folders: Vec<Folder>,
}

pub struct PackedCase {
    /// Its index in the problem.
    pub index: usize,
    pub name: String,
    /// The runs of input validators that this copy of the case gets.
    pub runs: Vec<ValidatorRun>,
    pub output_args: Vec<String>,
    pub takes_partial_score: bool,
}

impl Layout {
    pub fn of(job: &Job, validators: &Validators, warnings: &mut Vec<String>) -> Result<Self> {
        let problem = job.problem();
        let root = problem.scoring.root.as_ref();
        let mut subtasks = match root {
            Some(root) if problem.scoring.has_scores => {
                subtasks_of(problem, root, validators.may_score)?
            }
            _ => Vec::new(),
        };
        let is_scored = !subtasks.is_empty();
        let samples = samples_of(problem, &subtasks);
        let planner = Planner { job, validators, is_scored, samples: &samples };
        let mut sample = planner.pass_fail(SAMPLE, &samples, 0.0)?;
        sample.name = SAMPLE.to_owned();
        drop_worthless_samples(&mut subtasks, &samples);
        let mut secret = if subtasks.is_empty() {
            planner.unscored(warnings)?
        } else {
            planner.scored(subtasks)?
        };
        secret.name = SECRET.to_owned();

        let has_partial_scores = is_scored && validators.may_score;
        let mut layout =
            Self { sample, secret, has_partial_scores, common_output_args: Vec::new() };
        layout.share_out_validator_runs();
        if job.version.has_legacy_grading() {
            layout.secret.split_for_legacy(has_partial_scores);
        }
        if job.version == Version::Legacy {
            layout.take_common_output_args();
        }
        Ok(layout)
    }

    /// What a solution gets for all the cases, if the problem has scores.
    pub fn total(&self) -> Option<f64> {
        self.secret.score.map(|(points, _)| points)
    }

    /// Every folder that has cases, with its path from `data/`.
    pub fn leaves(&self) -> Vec<(String, &Folder)> {
        let mut leaves = Vec::new();
        let mut unread = vec![(SECRET.to_owned(), &self.secret), (SAMPLE.to_owned(), &self.sample)];
        while let Some((path, folder)) = unread.pop() {
            let inner = folder.folders.iter().rev();
            unread.extend(inner.map(|inner| (format!("{path}/{}", inner.name), inner)));
            if !folder.cases.is_empty() {
                leaves.push((path, folder));
            }
        }
        leaves
    }

    /// The cases of each folder that has any, with the samples last.
    fn cases_by_folder(&mut self) -> Vec<&mut Vec<PackedCase>> {
        let mut leaves = Vec::new();
        self.secret.collect_leaves(&mut leaves);
        self.sample.collect_leaves(&mut leaves);
        leaves
    }

    fn take_common_output_args(&mut self) {
        let cases = Vec::from_iter(self.cases_by_folder().into_iter().flatten());
        let args = cases[0].output_args.clone();
        if args.iter().all(|arg| is_one_word(arg)) && cases.iter().all(|it| it.output_args == args)
        {
            for case in cases {
                case.output_args.clear();
            }
            self.common_output_args = args;
        }
    }

    /// A case that is in several subtasks is validated for each. Its copies share those runs out, so
    /// that the cases of one folder mostly have the same.
    fn share_out_validator_runs(&mut self) {
        let mut leaves = self.cases_by_folder();
        let mut left: HashMap<usize, Vec<ValidatorRun>> = HashMap::new();
        for cases in &mut leaves {
            let mut common = cases[0].runs.clone();
            common.retain(|run| cases.iter().all(|case| case.runs.contains(run)));
            for case in cases.iter_mut() {
                let all = mem::replace(&mut case.runs, common.clone());
                left.entry(case.index).or_insert(all).retain(|run| !common.contains(run));
            }
        }
        for case in leaves.into_iter().flatten() {
            case.runs.extend(left.remove(&case.index).unwrap_or_default());
        }
    }
}

impl Folder {
    fn collect_leaves<'a>(&'a mut self, leaves: &mut Vec<&'a mut Vec<PackedCase>>) {
        if !self.cases.is_empty() {
            leaves.push(&mut self.cases);
        }
        for folder in &mut self.folders {
            folder.collect_leaves(leaves);
        }
    }

    /// The legacy format has settings only for folders, so cases that differ get folders of their own.
    /// So do cases that share points, unless the validator scores them: DOMjudge gives a folder's
    /// `accept_score` only once.
    fn split_for_legacy(&mut self, has_written_scores: bool) {
        for folder in &mut self.folders {
            folder.split_for_legacy(has_written_scores);
        }
        let is_uniform = self.cases.iter().all(|case| case.has_settings_of(&self.cases[0]));
        let is_shared = matches!(self.score, Some((_, Kind::Sum))) && self.cases.len() > 1;
        if is_uniform && (!is_shared || has_written_scores) {
            return;
        }
        for case in mem::take(&mut self.cases) {
            match self.folders.last_mut() {
                Some(last) if !is_shared && case.has_settings_of(&last.cases[0]) => {
                    last.cases.push(case);
                }
                _ => self.folders.push(Self {
                    group: case.name.clone(),
                    score: self.score.map(|(points, _)| (points, Kind::Least)),
                    cases: vec![case],
                    ..Self::default()
                }),
            }
        }
        name_in_order(&mut self.folders);
    }
}

impl PackedCase {
    pub fn has_settings_of(&self, other: &Self) -> bool {
        self.runs == other.runs && self.output_args == other.output_args
    }
}

/// The samples, which include the cases of a subtask that is named like `samples`.
fn samples_of(problem: &Problem, subtasks: &[Subtask]) -> Vec<usize> {
    let named = subtasks.iter().filter(|it| it.points == 0.0 && is_name_of_sample(&it.name));
    let listed: HashSet<&usize> = named.flat_map(|subtask| &subtask.cases).collect();
    let indices = 0..problem.cases.len();
    indices.filter(|index| listed.contains(index) || problem.cases[*index].is_sample()).collect()
}

/// A sample that earns nothing need not be among the secret cases too.
fn drop_worthless_samples(subtasks: &mut Vec<Subtask>, samples: &[usize]) {
    for subtask in subtasks.iter_mut().filter(|subtask| subtask.points == 0.0) {
        subtask.cases.retain(|index| samples.binary_search(index).is_err());
    }
    subtasks.retain(|subtask| !subtask.cases.is_empty());
}

/// Names folders after their groups, so that they sort as they stand.
fn name_in_order(folders: &mut [Folder]) {
    let wanted: Vec<String> =
        folders.iter().map(|folder| without_top_folder(&folder.group).replace('.', "_")).collect();
    let names = names::in_order(&Vec::from_iter(wanted.iter().map(String::as_str)));
    for (folder, name) in folders.iter_mut().zip(names) {
        folder.name = name;
    }
}

fn without_top_folder(name: &str) -> &str {
    name.strip_prefix("secret/").unwrap_or(name)
}

struct Planner<'a> {
    job: &'a Job<'a>,
    validators: &'a Validators<'a>,
    is_scored: bool,
    /// They are in ascending order.
    samples: &'a [usize],
}

impl Planner<'_> {
    fn unscored(&self, warnings: &mut Vec<String>) -> Result<Folder> {
        let mut cases = Vec::from_iter(0..self.job.problem().cases.len());
        if cases.len() == self.samples.len() {
            let warning = "all cases are samples, so they also serve as the secret cases";
            warnings.push(warning.to_owned());
        } else {
            cases.retain(|index| self.samples.binary_search(index).is_err());
        }
        self.pass_fail(SECRET, &cases, 0.0)
    }

    fn scored(&self, subtasks: Vec<Subtask>) -> Result<Folder> {
        let total = rounded(subtasks.iter().map(|subtask| subtask.points).sum());
        let mut folders = Vec::new();
        if self.job.version.has_legacy_grading() {
            for subtask in &subtasks {
                folders.push(self.behind_required_cases(subtask)?);
            }
            name_in_order(&mut folders);
        } else {
            folders = self.with_required_folders(&subtasks)?;
        }
        let score = Some((total, Kind::Sum));
        Ok(Folder { score, is_total: true, folders, ..Folder::default() })
    }

    /// The legacy format has no prerequisites. So the subtask gets the lesser of two scores: its own,
    /// and that of a folder with copies of the required cases.
    fn behind_required_cases(&self, subtask: &Subtask) -> Result<Folder> {
        let mut required = Vec::from_iter(subtask.required.iter().flat_map(|it| it.cases.clone()));
        required.sort_unstable();
        required.dedup();
        if subtask.kind == Kind::AllOrNothing {
            required.retain(|index| !subtask.cases.contains(index));
            required.extend(&subtask.cases);
            return self.pass_fail(&subtask.name, &required, subtask.points);
        }
        let own = self.of_subtask(subtask)?;
        if required.is_empty() {
            return Ok(own);
        }
        let gate = self.pass_fail("required", &required, subtask.points)?;
        let mut folders = vec![gate, Folder { group: "scored".to_owned(), ..own }];
        name_in_order(&mut folders);
        let score = Some((subtask.points, Kind::Least));
        Ok(Folder { group: subtask.name.clone(), score, folders, ..Folder::default() })
    }

    /// The folders of 2025-09, in which only a pass-fail group can be required. Any other gets a copy
    /// that is pass-fail and worth nothing.
    fn with_required_folders(&self, subtasks: &[Subtask]) -> Result<Vec<Folder>> {
        let mut folders = Vec::new();
        // Each is the position of a folder, and of one that it requires or else of none for the samples.
        let mut links = Vec::new();
        for subtask in subtasks {
            ensure!(
                subtask.points.fract() == 0.0,
                "the 2025-09 format cannot express that {} is worth {} points; give it a whole \
                 number, or use --format legacy",
                subtask.name,
                subtask.points
            );
            let mut required = Vec::new();
            for prerequisite in &subtask.required {
                required.push(self.position_of(prerequisite, &mut folders)?);
            }
            links.extend(required.into_iter().map(|position| (folders.len(), position)));
            folders.push(self.of_subtask(subtask)?);
        }
        name_in_order(&mut folders);
        for (position, required) in links {
            let path = required.map(|required| format!("{SECRET}/{}", folders[required].name));
            folders[position].required.push(path.unwrap_or(SAMPLE.to_owned()));
        }
        Ok(folders)
    }

    /// Finds or adds the pass-fail folder with just the required cases. There is none if those are
    /// the samples.
    fn position_of(
        &self,
        required: &Prerequisite,
        folders: &mut Vec<Folder>,
    ) -> Result<Option<usize>> {
        if required.cases == self.samples {
            return Ok(None);
        }
        for (position, folder) in folders.iter().enumerate() {
            let has_them = folder.cases.iter().map(|case| &case.index).eq(&required.cases);
            if has_them && matches!(folder.score, Some((_, Kind::AllOrNothing))) {
                return Ok(Some(position));
            }
        }
        let copy = self.pass_fail(&required.name, &required.cases, 0.0)?;
        folders.push(Folder { group: format!("{}-passed", required.name), ..copy });
        Ok(Some(folders.len() - 1))
    }

    fn of_subtask(&self, subtask: &Subtask) -> Result<Folder> {
        self.leaf(&subtask.name, &subtask.cases, subtask.points, subtask.kind)
    }

    fn pass_fail(&self, group: &str, cases: &[usize], points: f64) -> Result<Folder> {
        self.leaf(group, cases, points, Kind::AllOrNothing)
    }

    fn leaf(&self, group: &str, indices: &[usize], points: f64, kind: Kind) -> Result<Folder> {
        let all_cases = &self.job.problem().cases;
        let writes_score = self.is_scored && self.job.version.has_legacy_grading();
        let stake = Stake {
            is_partial: kind != Kind::AllOrNothing,
            worth: if kind == Kind::Sum { points / indices.len() as f64 } else { points },
            written_score: writes_score.then_some(points),
        };
        let prefix = format!("{}/", without_top_folder(group));
        let mut wanted = Vec::new();
        for &index in indices {
            let name = without_top_folder(&all_cases[index].name);
            wanted.push(name.strip_prefix(&prefix).unwrap_or(name));
        }
        let mut cases = Vec::new();
        for (&index, name) in indices.iter().zip(names::in_order(&wanted)) {
            cases.push(PackedCase {
                index,
                name,
                runs: arguments::runs_on(self.validators, &all_cases[index]),
                output_args: arguments::for_output(self.validators, &all_cases[index], stake)?,
                takes_partial_score: stake.is_partial,
            });
        }
        let score = self.is_scored.then_some((points, kind));
        Ok(Folder { group: group.to_owned(), score, cases, ..Folder::default() })
    }
}
