//! Finds a problem's statements, credits and attachments, wherever its layout keeps them.
//!
//! Each file reads one layout, and finds nothing in any other.

mod kattis;
mod library_checker;
mod loose;
mod polygon;

use std::path::Path;

use anyhow::Result;

use crate::model::{Problem, Publication, Statement};

type StatementFinder = fn(&Path) -> Result<Vec<Statement>>;

/// The first of these that finds any statements gives them all.
const FINDERS: [StatementFinder; 4] =
    [kattis::statements, polygon::statements, library_checker::statements, loose::statements];

pub fn read_publication(problem: &Problem) -> Result<Publication> {
    let root = &problem.location.root;
    let mut publication = Publication::default();
    if !root.is_dir() {
        return Ok(publication);
    }
    for find in FINDERS {
        if publication.statements.is_empty() {
            publication.statements = find(root)?;
        }
    }
    kattis::add_details(&mut publication, root)?;
    Ok(publication)
}
