//! A test folder as a git repository.

use super::TestFolder;

/// Runs git, which must succeed, and returns what it prints.
pub fn git(folder: &TestFolder, line: &str) -> String {
    let mut command = folder.command("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    // Without this, `git status` itself may rewrite the index.
    command.env("GIT_OPTIONAL_LOCKS", "0");
    folder.output(command.args(line.split(' '))).exits(0).stdout
}

pub fn commit_everything(folder: &TestFolder) {
    for line in ["init -q", "add .", "commit -qm first"] {
        git(folder, line);
    }
}
