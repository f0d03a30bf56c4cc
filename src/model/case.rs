//! Test cases: those that exist, those that are to be generated, and those that test the problem.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::comparison::Comparison;
use super::limits::LimitOverrides;
use super::recipe::{Generation, Recipe};
use super::scoring::ScoreRule;
use crate::files;

/// A problem with more cases than this is refused.
pub const MAX_CASES: usize = 1_000_000;

/// An input, and the answer to it if there is one.
#[derive(Clone, Debug)]
pub struct Case {
    /// The name is unique in its problem, and has a `/` after each group, as in `secret/big/3`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Most cases of a group have the same settings, and share them.
    pub settings: Arc<CaseSettings>,
    /// How its files are made, if the problem says so.
    pub generation: Option<Arc<Generation>>,
    /// Whether one of its files has yet to be made. Until then, it cannot be judged.
    pub is_pending: bool,
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self { name, input, answer, settings: Arc::default(), generation: None, is_pending: false }
    }

    /// A case that has a `recipe`. Its format keeps its files at these places, and those are used if
    /// the input is there. Whatever is lacking is made in the cache when it is first needed.
    pub fn generated(
        name: String,
        input_place: PathBuf,
        answer_place: PathBuf,
        recipe: Recipe,
    ) -> Self {
        let has_answer = recipe.has_answer() || answer_place.is_file();
        let mut case =
            Self::new(name, input_place.clone(), has_answer.then(|| answer_place.clone()));
        case.is_pending = !input_place.is_file() || (has_answer && !answer_place.is_file());
        case.generation = Some(Arc::new(Generation { recipe, input_place, answer_place }));
        case
    }

    pub fn is_sample(&self) -> bool {
        self.settings.is_declared_sample || is_name_of_sample(&self.name)
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        Some(&self.generation.as_ref()?.recipe)
    }

    /// Adds a `+` to any name that an earlier case has taken.
    pub fn make_names_distinct(cases: &mut [Self]) {
        let mut taken = HashSet::new();
        for case in cases {
            while !taken.insert(case.name.clone()) {
                case.name.push('+');
            }
        }
    }

    /// The comparison for this case, in a problem whose own is `usual`.
    pub fn comparison(&self, usual: Comparison) -> Result<Comparison> {
        self.settings.comparison.unwrap_or(usual).with_args(&self.settings.checker_args)
    }

    /// Its settings, to be changed for this case alone.
    pub fn settings_mut(&mut self) -> &mut CaseSettings {
        Arc::make_mut(&mut self.settings)
    }
}

/// Whether the case of this name is one that contestants may see, as `sample/1` and `example_00` are.
/// Where the name leaves any doubt, it is not.
pub fn is_name_of_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|character: char| !character.is_alphabetic());
    words.next().is_some_and(|first| ["sample", "samples", "example", "examples"].contains(&first))
        && !words.any(|word| ["secret", "hidden"].contains(&word))
}

/// What a problem may set for one case, or for a group of them.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    pub limits: LimitOverrides,
    pub solution_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// A comparison that takes the place of the problem's.
    pub comparison: Option<Comparison>,
    /// Files with answers that a comparison accepts as well as the case's own.
    pub other_answers: Vec<PathBuf>,
    /// Whether the answer is only for the checker to read, and need not be a right output itself.
    pub answer_has_any_form: bool,
    /// A file with an output that the checker has to accept.
    pub right_output: Option<PathBuf>,
    pub validator_args: ValidatorArgs,
    /// A folder whose files are copied to where the solution runs.
    pub files: Option<PathBuf>,
    pub score_rule: ScoreRule,
    /// Whether the problem says that the case is a sample, whatever its name.
    pub is_declared_sample: bool,
}

/// The arguments that a case gives to the problem's input validators.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValidatorArgs {
    #[default]
    None,
    /// Every validator runs once with each of these lists. A case has one for each of its subtasks.
    ForAll(Vec<Vec<String>>),
    /// Each key is the name of a validator's file, with or without its extension.
    ByName(BTreeMap<String, Vec<String>>),
    /// Just these runs are made, so a validator that none of them names does not see the case.
    Listed(Vec<ValidatorRun>),
}

/// One run of an input validator.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidatorRun {
    /// The path of the validator's source.
    pub validator: PathBuf,
    pub args: Vec<String>,
    /// Variables that are added to its environment.
    pub variables: Vec<(&'static str, String)>,
}

impl ValidatorRun {
    pub fn new(validator: &Path, args: &[String]) -> Self {
        Self { validator: validator.to_owned(), args: args.to_vec(), variables: Vec::new() }
    }
}

impl ValidatorArgs {
    /// No validator runs at all.
    pub const NOT_VALIDATED: Self = Self::ForAll(Vec::new());

    /// The runs of the validator at `path`.
    pub fn for_validator(&self, path: &Path) -> Vec<ValidatorRun> {
        match self {
            Self::None => vec![ValidatorRun::new(path, &[])],
            Self::ForAll(lists) => lists.iter().map(|args| ValidatorRun::new(path, args)).collect(),
            Self::ByName(by_name) => {
                let by_stem = by_name.get(&files::stem(path));
                let args = by_stem.or(by_name.get(&files::file_name(path)));
                vec![ValidatorRun::new(path, args.map_or(&[], Vec::as_slice))]
            }
            Self::Listed(runs) => {
                runs.iter().filter(|run| run.validator == path).cloned().collect()
            }
        }
    }

    /// Has every validator also run with `args`, unless it does already.
    pub fn add_run(&mut self, args: &[String]) {
        match self {
            Self::ForAll(lists) if lists.iter().any(|list| list == args) => {}
            Self::ForAll(lists) => lists.push(args.to_vec()),
            Self::None | Self::ByName(_) | Self::Listed(_) => {
                *self = Self::ForAll(vec![args.to_vec()])
            }
        }
    }
}

/// A test of the problem's own programs.
#[derive(Clone, Debug)]
pub enum SelfTest {
    /// The validators must reject this case's input.
    InvalidInput(Case),
    /// The validators must accept this case's input.
    ValidInput(Case),
    /// The answer validators must reject this case's answer.
    InvalidAnswer(Case),
    /// The checker must accept this output if it is `valid`, and reject it if it is not.
    Output { case: Case, output: PathBuf, valid: bool },
}

impl SelfTest {
    pub fn case(&self) -> &Case {
        let (Self::InvalidInput(case)
        | Self::ValidInput(case)
        | Self::InvalidAnswer(case)
        | Self::Output { case, .. }) = self;
        case
    }

    /// Its input, and its answer and its output if it has them.
    pub fn files(&self) -> Vec<&Path> {
        let mut files = vec![self.case().input.as_path()];
        files.extend(self.case().answer.as_deref());
        if let Self::Output { output, .. } = self {
            files.push(output);
        }
        files
    }

    pub fn case_mut(&mut self) -> &mut Case {
        let (Self::InvalidInput(case)
        | Self::ValidInput(case)
        | Self::InvalidAnswer(case)
        | Self::Output { case, .. }) = self;
        case
    }
}
