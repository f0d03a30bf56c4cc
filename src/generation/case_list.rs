//! Runs the program that lists a problem's cases. A loader runs nothing, so it leaves that to be done
//! here, where any sandbox applies.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::discover::Target;
use crate::model::{CaseLister, Omission, Problem};
use crate::run::{self, Session};
use crate::{cache, files, formats};

/// Lists the cases of each target that has yet to learn them. Targets that shared a problem still do.
pub fn list_cases_of_targets(session: &Session, targets: &mut [Target]) {
    for sharing in targets.chunk_by_mut(|first, next| Arc::ptr_eq(&first.problem, &next.problem)) {
        if sharing[0].problem.authoring.case_lister.is_none() {
            continue;
        }
        let mut problem = Problem::clone(&sharing[0].problem);
        list_cases(session, &mut problem);
        let problem = Arc::new(problem);
        for target in sharing {
            for solution in &mut target.solutions {
                if let Some(listed) =
                    problem.solutions.iter().find(|it| it.source == solution.source)
                {
                    solution.expectation = listed.expectation.clone();
                }
            }
            target.problem = problem.clone();
        }
    }
}

/// If `problem` has yet to learn its cases, this gives it those, and all else that depends on them.
/// A failure becomes an omission.
pub(super) fn list_cases(session: &Session, problem: &mut Problem) {
    let Some(lister) = problem.authoring.case_lister.take() else { return };
    match run_lister(session, &lister).and_then(|()| load_again(session, problem)) {
        Ok(listed) => {
            problem.cases = listed.cases;
            problem.scoring.root = listed.scoring.root;
            problem.scoring.has_scores = listed.scoring.has_scores;
            problem.solutions = listed.solutions;
            problem.authoring = listed.authoring;
            problem.omissions.extend(listed.omissions);
            problem.warnings.retain(|warning| !listed.warnings.contains(warning));
            problem.warnings.extend(listed.warnings);
        }
        Err(error) => {
            let reason = format!("cannot list the cases: {error:#}");
            problem.omissions.push(Omission::of_problem(reason));
        }
    }
}

fn run_lister(session: &Session, lister: &CaseLister) -> Result<()> {
    let program = session.build_required("generator", &lister.program)?;
    session.workers.with_one(|worker| {
        let list = worker.launcher.fresh_path("generated");
        run::generate(&mut worker.launcher, &program, &[], &list, session.cancel)
            .with_context(|| lister.program.label())?;
        cache::make_folder(files::folder_of(&lister.place))?;
        cache::write(&lister.place, files::open(&list)?)
            .with_context(|| files::cannot_write(&lister.place))
    })
}

/// An archive may hold several problems, so `problem` is told from the others by its id.
fn load_again(session: &Session, problem: &Problem) -> Result<Problem> {
    let mut problems = formats::load(&problem.location.home, session.cache).complete()?;
    if problems.len() > 1 {
        problems.retain(|other| other.id == problem.id);
    }
    problems.pop().context("the problem is gone")
}
