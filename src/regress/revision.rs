//! The files of a git revision, copied into the cache. The working tree and the index are not touched.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::old_settings::OldSettings;
use crate::config::Config;
use crate::model::{Origin, Source, TreeCopy};
use crate::{files, os, text};

/// How `git ls-tree` begins the line of a submodule. Its commit, a tab and its path follow.
const SUBMODULE_MARK: &[u8] = b"160000 commit ";
/// While a hook runs, git sets these for the top of the repository. Anywhere else they mislead it.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

pub struct Revision {
    /// The revision as the user has named it.
    pub name: String,
    /// The hash of its files.
    pub tree_id: OsString,
    /// The original is the top of the working tree.
    tree: TreeCopy,
    pub settings: OldSettings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    /// It is as it was at the revision.
    Old,
    /// It is today's version of a file that was different then.
    ChangedSince,
    /// The revision does not have it, as with a library outside the repository.
    Unknown,
}

/// The files of the repository or of one of its submodules, as they were at the revision.
struct Tree {
    /// Its path from the top of the working tree.
    folder: PathBuf,
    /// The hash of the tree, or of its commit.
    id: OsString,
}

impl Revision {
    /// Copies out the revision called `name` of the repository that holds `source`.
    pub fn unpack(name: &str, source: &Source, config: &Config) -> Result<Self> {
        let path = source.path().context("--against needs a source file, not a command")?;
        let original = top_of_working_tree(path)?;
        let tree_id = id_of_tree(&original, name)?;
        let mut trees = Vec::new();
        list_trees(&original, Tree { folder: PathBuf::new(), id: tree_id.clone() }, &mut trees)?;
        let key: Vec<&OsString> = trees.iter().map(|tree| &tree.id).collect();
        let copy = config.cache.folder("revisions", &(key, original.as_os_str()), |copy| {
            trees.iter().try_for_each(|tree| check_out(&original, tree, copy))?;
            redirect_links(&original, copy)
        })?;
        let tree = TreeCopy { original, copy };
        let settings =
            OldSettings::find(&config.current_folder, &tree, |it| is_tracked(&tree.original, it))
                .with_context(|| format!("cannot use the settings of {name}"))?;
        Ok(Self { name: name.to_owned(), tree_id, tree, settings })
    }

    /// `source` as it was at this revision, if it was there.
    pub fn old_version_of(&self, source: &Source) -> Option<Source> {
        let origin = Origin::Path(self.old_path(source.path()?)?);
        let mut old = Source { origin, tree_copy: Some(self.tree.clone()), ..source.clone() };
        for folder in &mut old.library_folders {
            if let Some(old_folder) = self.old_path(folder) {
                *folder = old_folder;
            }
        }
        Some(old)
    }

    /// How old a `file` is that an old version was built with.
    pub fn age_of(&self, file: &Path) -> Age {
        let file = files::resolve(file).unwrap_or_else(|_| file.to_owned());
        if file.starts_with(&self.tree.copy) {
            return Age::Old;
        }
        match self.old_path(&file) {
            Some(old) if fs::read(&old).ok() == fs::read(&file).ok() => Age::Old,
            Some(_) => Age::ChangedSince,
            None => Age::Unknown,
        }
    }

    fn old_path(&self, path: &Path) -> Option<PathBuf> {
        let old = self.tree.copy.join(path.strip_prefix(&self.tree.original).ok()?);
        if old.exists() { Some(old) } else { None }
    }
}

fn top_of_working_tree(path: &Path) -> Result<PathBuf> {
    let top = output_of(git_in(files::folder_of(path)).args(["rev-parse", "--show-toplevel"]))
        .with_context(|| {
            format!("--against needs {} to be in a git repository", text::path(path))
        })?;
    files::resolve(Path::new(&top))
}

/// The hash of the files at a revision. Revisions with the same files share one copy.
fn id_of_tree(repository: &Path, revision: &str) -> Result<OsString> {
    let mut command = git_in(repository);
    command.args(["rev-parse", "--verify", "--quiet", "--end-of-options"]);
    output_of(command.arg(format!("{revision}^{{tree}}"))).ok().with_context(|| {
        format!("the repository has no revision {revision:?}; `git log --oneline` lists them")
    })
}

/// Adds `tree` to `trees`, and then its submodules at any depth. One whose old commit is not on this
/// machine is left out, and a solution that needs it will not build.
fn list_trees(top: &Path, tree: Tree, trees: &mut Vec<Tree>) -> Result<()> {
    let folder = tree.folder.clone();
    let listing =
        output_of(git_in(&top.join(&folder)).args(["ls-tree", "-r", "-z"]).arg(&tree.id))?;
    trees.push(tree);
    for line in listing.as_encoded_bytes().split(|&byte| byte == 0) {
        let Some(rest) = line.strip_prefix(SUBMODULE_MARK) else { continue };
        let mut fields = rest.splitn(2, |&byte| byte == b'\t').map(<[u8]>::to_vec);
        if let Some(commit) = fields.next()
            && let Some(path) = fields.next()
        {
            let folder = folder.join(os::os_string_from_bytes(path));
            _ = list_trees(top, Tree { folder, id: os::os_string_from_bytes(commit) }, trees);
        }
    }
    Ok(())
}

/// Writes a tree's files to their place in `copy`, by way of an index file of our own beside it.
fn check_out(top: &Path, tree: &Tree, copy: &Path) -> Result<()> {
    let repository = top.join(&tree.folder);
    let index = copy.with_file_name("index");
    // Another tree or an interrupted run may have left these behind.
    _ = fs::remove_file(&index);
    _ = fs::remove_file(index.with_extension("lock"));
    output_of(git_in(&repository).env("GIT_INDEX_FILE", &index).arg("read-tree").arg(&tree.id))?;
    let mut command = git_in(&repository);
    command.env("GIT_INDEX_FILE", &index).args(["checkout-index", "--all", "--force", "--prefix"]);
    let prefix = copy.join(&tree.folder).join("");
    // Git tells the folders in a prefix by slashes alone.
    match prefix.to_str() {
        Some(text) => command.arg(&*os::with_slashes(text)),
        None => command.arg(&prefix),
    };
    output_of(&mut command)?;
    Ok(())
}

/// Points into `copy` the links there that lead to today's files by an absolute path.
fn redirect_links(top: &Path, copy: &Path) -> Result<()> {
    for entry in WalkDir::new(copy).into_iter().flatten().filter(|entry| entry.path_is_symlink()) {
        let target = fs::read_link(entry.path())?;
        if target.is_absolute()
            && let Ok(inside) = files::entry_path(&target).strip_prefix(top)
            && copy.join(inside).exists()
        {
            fs::remove_file(entry.path())?;
            os::make_link(&copy.join(inside), entry.path())?;
        }
    }
    Ok(())
}

fn is_tracked(top: &Path, file: &Path) -> bool {
    output_of(git_in(top).args(["ls-files", "--error-unmatch", "--"]).arg(file)).is_ok()
}

/// A git command for which the user's settings cannot leave files out or write into the repository.
fn git_in(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.args(["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]);
    if folder.ancestors().any(|folder| folder.join(".git").exists()) {
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
    }
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// Runs a git command, and returns what it prints without the last line end.
fn output_of(command: &mut Command) -> Result<OsString> {
    let mut output = command.output().context("cannot run git, which --against needs")?;
    ensure!(output.status.success(), "git says: {}", text::head(&output.stderr, 4));
    output.stdout.pop_if(|last| *last == b'\n');
    Ok(os::os_string_from_bytes(output.stdout))
}
