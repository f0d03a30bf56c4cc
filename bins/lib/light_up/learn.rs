//! Finds some solution of a part, or proves that it has none, by conflict-driven learning.
//!
//! Bounds on the lamp count are no help in finding a local contradiction on a large board, and plain
//! backtracking meets it again under every choice made elsewhere. So each conflict is traced to a
//! *nogood*, a few facts that cannot all hold, and the search jumps back to where that applies.
//! The time is exponential at worst, but close to linear where the conflicts are few and local.

use std::collections::{BTreeMap, HashMap};

use super::deadline::Deadline;
use super::model::Variable;
use super::outcome::{Outcome, UNSOLVABLE};
use super::part::Part;
use super::state::{Cause, Conflict, Fact, State};

/// The clock is read once for this many conflicts.
const CONFLICTS_PER_CLOCK_READING: usize = 256;

/// Facts that hold now, each under the mark just before it was set.
type FactsByMark = BTreeMap<usize, Fact>;

/// What has been learned from one conflict.
struct Analysis {
    /// The fact that is to be reversed, and then the older ones that rule it out, newest first.
    nogood: Vec<Fact>,
    /// How many decisions those older facts rest on.
    decisions_kept: usize,
    /// The facts that were replaced by their causes on the way.
    resolved: Vec<Fact>,
}

struct Learner<'a, 'b> {
    state: &'a mut State<'b>,
    /// The state's mark before each decision in force.
    decisions: Vec<usize>,
    nogoods: Vec<Vec<Fact>>,
    /// The nogoods that each fact is in.
    nogoods_with: HashMap<Fact, Vec<usize>>,
    /// The mark up to which nogoods have been checked.
    checked_until: usize,
    /// Decisions to make, last first. Variables in conflicts are pushed again.
    agenda: Vec<Fact>,
    /// The decisions taken off the agenda, each with the mark at that time.
    taken: Vec<(Fact, usize)>,
}

/// Finds a solution, which need not be the best. Leaves the state as it was.
///
/// `preferences` lists all the part's free cells. The later a cell comes, the sooner it gets a lamp.
pub fn any_solution(
    state: &mut State,
    part: &Part,
    preferences: &[Variable],
    deadline: Deadline,
) -> Outcome {
    let start = state.mark();
    let mut learner = Learner {
        state,
        decisions: Vec::new(),
        nogoods: Vec::new(),
        nogoods_with: HashMap::new(),
        checked_until: start,
        agenda: preferences.iter().map(|&cell| (cell, true)).collect(),
        taken: Vec::new(),
    };
    let outcome = match learner.search(deadline) {
        Some(true) => Outcome { lower: 0, lamps: Some(part.lamps(state)) },
        Some(false) => Outcome::at_least(UNSOLVABLE),
        None => Outcome::at_least(0),
    };
    state.undo(start);
    outcome
}

impl Learner<'_, '_> {
    /// Whether there is a solution, which is then left in the state. It is unknown if time runs out.
    fn search(&mut self, deadline: Deadline) -> Option<bool> {
        while let Some(fact @ (variable, _)) = self.agenda.pop() {
            self.taken.push((fact, self.state.mark()));
            if !self.state.is_free(variable) {
                continue;
            }
            self.decisions.push(self.state.mark());
            let mut step = self.imply(fact, Cause::Assumed);
            while let Err(conflict) = step {
                if self.decisions.is_empty() {
                    return Some(false);
                }
                let is_time_to_look = (self.nogoods.len() + 1) % CONFLICTS_PER_CLOCK_READING == 0;
                if is_time_to_look && deadline.has_passed() {
                    return None;
                }
                step = self.learn(conflict);
            }
        }
        Some(true)
    }

    /// Sets `fact`, and propagates both the rules and the nogoods.
    fn imply(&mut self, fact: Fact, cause: Cause) -> Result<(), Conflict> {
        self.state.imply(fact, cause)?;
        loop {
            let Some(fact) = self.state.facts_since(self.checked_until).next() else {
                return Ok(());
            };
            self.checked_until += 1;
            for &index in self.nogoods_with.get(&fact).into_iter().flatten() {
                // If all its facts but one hold, that one must not. If all do, this is a conflict.
                let facts = self.nogoods[index].iter();
                let mut open =
                    facts.filter(|&&(variable, value)| self.state.value(variable) != Some(value));
                if let (last, None) = (open.next(), open.next()) {
                    let (variable, value) = *last.unwrap_or(&fact);
                    self.state.imply((variable, !value), Cause::Nogood(index as u32))?;
                }
            }
        }
    }

    /// Adds to `facts` the ones before `mark` by which `cause` acted.
    fn explain(&self, cause: Cause, mark: usize, facts: &mut FactsByMark) {
        let model = self.state.model;
        match cause {
            Cause::Assumed => {}
            Cause::Variable(variable) => self.add_fact(variable as usize, mark, facts),
            Cause::Segment(segment) => {
                self.add_fact(segment as usize, mark, facts);
                for &cell in &model.cells_of[segment as usize] {
                    self.add_fact(cell, mark, facts);
                }
            }
            Cause::Clue(clue) => {
                for &cell in &model.clue_cells[clue as usize] {
                    self.add_fact(cell, mark, facts);
                }
            }
            Cause::Nogood(index) => {
                for &(variable, _) in &self.nogoods[index as usize] {
                    self.add_fact(variable, mark, facts);
                }
            }
        }
    }

    /// Adds the value of `variable` to `facts`, if it got one before `mark`. A value from before the
    /// first decision always holds, and is left out.
    fn add_fact(&self, variable: Variable, mark: usize, facts: &mut FactsByMark) {
        if let Some(value) = self.state.value(variable) {
            let (_, own_mark) = self.state.origin(variable);
            if (self.decisions[0]..mark).contains(&own_mark) {
                facts.insert(own_mark, (variable, value));
            }
        }
    }

    /// How many decisions a fact that was set at `mark` may rest on.
    fn level(&self, mark: usize) -> usize {
        self.decisions.partition_point(|&decision| decision <= mark)
    }

    /// Learns a nogood from `conflict`, jumps back as far as the nogood allows, and applies it. If
    /// the conflict rests on no decision, it is returned with no decision left in force.
    fn learn(&mut self, conflict: Conflict) -> Result<(), Conflict> {
        let Some(Analysis { nogood, decisions_kept, mut resolved }) = self.analyse(&conflict)
        else {
            self.decisions.clear();
            return Err(conflict);
        };
        self.jump_back(decisions_kept);
        resolved.extend(&nogood);
        self.decide_next(&resolved);

        let index = self.nogoods.len();
        for &fact in &nogood {
            self.nogoods_with.entry(fact).or_default().push(index);
        }
        let (variable, value) = nogood[0];
        self.nogoods.push(nogood);
        self.imply((variable, !value), Cause::Nogood(index as u32))
    }

    /// Replaces the conflict's newest fact by its causes, until only one fact dates from the latest
    /// decision involved. That fact is known as the first unique implication point.
    fn analyse(&self, conflict: &Conflict) -> Option<Analysis> {
        let mut facts = FactsByMark::new();
        self.explain(conflict.cause, usize::MAX, &mut facts);
        if let Some(variable) = conflict.variable {
            self.add_fact(variable, usize::MAX, &mut facts);
        }
        let mut resolved = Vec::new();
        loop {
            let (mark, newest @ (variable, _)) = facts.pop_last()?;
            let decisions_kept = facts.last_key_value().map_or(0, |(&mark, _)| self.level(mark));
            if decisions_kept < self.level(mark) {
                let nogood = std::iter::once(newest).chain(facts.into_values().rev()).collect();
                return Some(Analysis { nogood, decisions_kept, resolved });
            }
            resolved.push(newest);
            let (cause, _) = self.state.origin(variable);
            self.explain(cause, mark, &mut facts);
        }
    }

    /// Takes back all but the first `decisions_kept` decisions. They return to the agenda with the
    /// values that they had, so that other regions of the board need not be solved anew.
    fn jump_back(&mut self, decisions_kept: usize) {
        let mark = self.decisions[decisions_kept];
        self.decisions.truncate(decisions_kept);
        while let Some(&((variable, value), taken_at)) = self.taken.last() {
            if taken_at < mark {
                break;
            }
            self.taken.pop();
            self.agenda.push((variable, self.state.value(variable).unwrap_or(value)));
        }
        self.state.undo(mark);
        self.checked_until = mark;
    }

    /// Moves `facts` to the top of the agenda, so that the search stays where the conflict was.
    fn decide_next(&mut self, facts: &[Fact]) {
        let mut moved: Vec<Variable> = facts.iter().map(|&(variable, _)| variable).collect();
        moved.sort_unstable();
        self.agenda.retain(|(variable, _)| moved.binary_search(variable).is_err());
        self.agenda.extend(facts.iter().rev());
    }
}
