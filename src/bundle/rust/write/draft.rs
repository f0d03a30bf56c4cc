//! Cuts a bundle into its modules, so that each can be written in a style of its own.

use super::writer::Writer;
use crate::bundle::fit::{Draft, Owner};
use crate::bundle::rust::outline::{Outline, ROOT};
use crate::bundle::rust::syntax::Tokens;

/// The bundle in every style, with a piece for each run of tokens that belong to one module. All
/// the code from the solution's own file counts as one module, which is called `solution_name`.
pub fn write_draft(tokens: &Tokens, outline: &Outline, solution_name: &str) -> Draft {
    let writer = Writer::new(tokens);
    let mut draft = Draft::default();
    let mut start = 0;
    for run in module_of_each_token(tokens, outline).chunk_by(PartialEq::eq) {
        let (name, owner) = match run[0] {
            ROOT => (solution_name, Owner::Solution),
            module => (outline.modules[module].path.as_str(), Owner::Library),
        };
        let end = start + run.len();
        draft.push(name, owner, |style| writer.write(start..end, style).into_bytes());
        start = end;
    }
    draft
}

/// For each token, the innermost library module that it belongs to, or else the root.
pub fn module_of_each_token(tokens: &Tokens, outline: &Outline) -> Vec<usize> {
    let mut modules = vec![ROOT; tokens.len()];
    // An inner module comes after its parent, and so takes its tokens over.
    for (index, module) in outline.modules.iter().enumerate() {
        if let Some(declaration) = module.declaration
            && !module.is_own
            && outline.nodes[declaration.node].maker.is_none()
        {
            modules[outline.nodes[declaration.node].tokens.clone()].fill(index);
        }
    }
    modules
}
