//! The folder that holds a project's scores, and the place of each problem in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::Config;
use crate::digest::Digest;
use crate::model::{Objective, Problem, Source};
use crate::{files, text};

pub const FOLDER_NAME: &str = ".judge-scores";

/// A name that is made from a path or a case has at most this many characters of it.
const MAX_NAME_CHARACTERS: usize = 60;
const HEX_DIGITS: usize = 8;

#[derive(Clone, PartialEq)]
pub struct ScoreFolder {
    /// The folder that it lies in. The paths that it records start from here, so the project may move.
    pub project: PathBuf,
}

/// The place of one problem's best scores.
pub struct Board {
    pub folder: ScoreFolder,
    pub name: String,
}

impl ScoreFolder {
    /// The nearest one at or above `folder`. Failing that, it is one that a run from a subfolder such
    /// as `tools` has made.
    pub fn around(folder: &Path) -> Option<Self> {
        let mut projects = folder.ancestors().map(Path::to_owned).chain(files::list(folder));
        Some(Self { project: projects.find(|it| it.join(FOLDER_NAME).is_dir())? })
    }

    pub fn path(&self) -> PathBuf {
        self.project.join(FOLDER_NAME)
    }

    /// The folder that has a folder for each board.
    pub fn boards(&self) -> PathBuf {
        self.path().join("best")
    }

    /// Makes it, unless it is there. Only a new one is hidden from git, so that the user may undo that.
    pub fn create(&self) -> Result<()> {
        let path = self.path();
        if !path.is_dir() {
            fs::create_dir_all(&path).with_context(|| files::cannot_write(&path))?;
            files::write_new(&path.join(".gitignore"), "*\n".as_bytes())?;
        }
        Ok(())
    }

    /// `path` from the project's folder if it lies there, with `/` between its parts on every system.
    pub fn name_of(&self, path: &Path) -> String {
        let Ok(relative) = path.strip_prefix(&self.project) else { return text::name(path) };
        Vec::from_iter(relative.iter().map(text::name)).join("/")
    }
}

impl Board {
    /// The board that `problem` already has, around itself or around the current folder. Failing that,
    /// it is a new one in the workspace or in the current folder.
    pub fn of(problem: &Problem, config: &Config) -> Self {
        let projects = problem.location.home.ancestors().chain(config.current_folder.ancestors());
        let mut boards = projects.map(|project| Self::in_project(problem, project));
        let existing = boards.find(|board| board.path().is_dir());
        existing.unwrap_or_else(|| Self::in_project(problem, &config.workspace_or_new().root))
    }

    /// A problem goes by the program that gives its scores, so that all its folders of inputs share
    /// one board. If there is no such program, it goes by its own folder.
    fn in_project(problem: &Problem, project: &Path) -> Self {
        let folder = ScoreFolder { project: project.to_owned() };
        let path = match problem.judging.sources().find_map(Source::path) {
            Some(program) if !problem.location.is_unpacked => program,
            _ => &problem.location.home,
        };
        let path = folder.name_of(path);
        let objective = problem.scoring.objective.unwrap_or_default().name();
        let digest = &Digest::of(&path).hex()[..HEX_DIGITS];
        Self { folder, name: format!("{}-{digest}-{objective}", plain_name(&path)) }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.boards().join(&self.name)
    }

    pub fn create(&self) -> Result<()> {
        self.folder.create()?;
        fs::create_dir_all(self.path()).with_context(|| files::cannot_write(&self.path()))
    }
}

/// The objective of the board in this `folder`, which the end of its name gives.
pub fn objective_of_board(folder: &Path) -> Objective {
    if files::file_name(folder).ends_with(Objective::Min.name()) {
        Objective::Min
    } else {
        Objective::Max
    }
}

/// The end of `text`, as a name that any file system takes.
pub fn plain_name(text: &str) -> String {
    let skipped = text.chars().count().saturating_sub(MAX_NAME_CHARACTERS);
    let kept = text.chars().skip(skipped);
    let name: String = kept.map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect();
    let name = name.trim_matches('-');
    if name.is_empty() { "here".to_owned() } else { name.to_owned() }
}

/// Whether a `name` from a stored file can lead only to an entry of the folder that it is joined to.
pub fn is_plain_file_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last_part| last_part == name)
}
