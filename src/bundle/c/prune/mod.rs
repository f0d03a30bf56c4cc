//! Drops the headers that a solution does not use.
//!
//! A header is kept or dropped whole. It is *live*, and so kept, if live code mentions a name that
//! it declares, or if it may have an effect without being named. The solution is live from the
//! start. No types are worked out, so every doubt keeps a header: a file that is too large is
//! better than one that does something else. The time is near linear in the size of the unit.
//!
//! | File | Its job |
//! |---|---|
//! | `conditionals.rs` | Matches each `#if` with its `#endif`. |
//! | `code.rs` | Gathers the tokens outside directives, and matches their brackets. |
//! | `words.rs` | Lists the keywords and standard names that the other files have to know. |
//! | `outline.rs` | Splits the code into namespaces and the declarations in them. |
//! | `head.rs` | Reads what one declaration declares. |
//! | `locals.rs`, `mentions.rs` | Find the names in the code that may refer to another file. |
//! | `directives.rs` | Finds what the directives define, mention and do. |
//! | `pasting.rs` | Tells which names the macros may put together with `##`. |
//! | `effects.rs` | Tells which declarations may act without being named. |
//! | `liveness.rs` | Follows all that from the solution to the live headers. |
//! | `remains.rs` | Chooses the lines of dropped headers that have to stay. |

mod code;
mod conditionals;
mod directives;
mod effects;
mod head;
mod liveness;
mod locals;
mod mentions;
mod outline;
mod pasting;
mod remains;
#[cfg(test)]
mod tests;
mod words;

use self::code::Code;
use self::conditionals::Conditionals;
use self::liveness::Graph;
use self::outline::Outline;
use super::unit::Unit;

/// `unit` without the headers that its solution does not use. There is none if it uses them all.
pub fn without_unused_headers(unit: &Unit) -> Option<Unit> {
    if unit.files.len() == 1 {
        return None;
    }
    let conditionals = Conditionals::of(unit)?;
    let code = Code::of(unit);
    let outline = Outline::of(&code);

    let mut graph = Graph::new(unit.files.len(), &outline);
    directives::add_to(&mut graph, unit, &conditionals, &outline);
    mentions::add_used_namespaces(&mut graph, &code);
    effects::add_to(&mut graph, unit, &code, &outline);
    mentions::add_to(&mut graph, unit, &code, &outline);
    let liveness = graph.follow();
    if liveness.is_live.iter().all(|&is_live| is_live) {
        return None;
    }
    let lines = remains::lines_to_keep(unit, &conditionals, &outline, &liveness);
    Some(Unit { files: unit.files.clone(), lines })
}
