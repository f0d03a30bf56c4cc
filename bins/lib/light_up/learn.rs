//! Finds some solution of a part, or proves that it has none, by conflict-driven learning.
//!
//! Bounds on the lamp count are no help in finding a local contradiction on a large board, and plain
//! backtracking meets it again under every choice made elsewhere. So each conflict is traced to a
//! *nogood*, a few facts that cannot all hold, and the search jumps back to where that applies.

use std::collections::{BTreeMap, HashMap};

use super::*;

struct Learner<'a, 'b> {
    state: &'a mut State<'b>,
    /// The state's mark before each decision in force.
    decisions: Vec<usize>,
    nogoods: Vec<Vec<Fact>>,
    /// The nogoods that each fact is in.
    mentions: HashMap<Fact, Vec<usize>>,
    /// The mark up to which nogoods have been checked.
    told: usize,
    /// Decisions to make, last first. Variables in conflicts are pushed again.
    agenda: Vec<Fact>,
    /// The decisions taken off the agenda, each with the mark at that time.
    taken: Vec<(Fact, usize)>,
}

/// A solution that tends to have lamps on the cells late in `wishes`, which lists all the part's.
pub fn any_solution(state: &mut State, part: &Part, wishes: &[Var], deadline: Deadline) -> Outcome {
    let start = state.mark();
    let mut learner = Learner {
        state,
        decisions: Vec::new(),
        nogoods: Vec::new(),
        mentions: HashMap::new(),
        told: start,
        agenda: wishes.iter().map(|&cell| (cell, true)).collect(),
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
    /// Whether there is a solution, which is then left in the state; none if time runs out.
    fn search(&mut self, deadline: Deadline) -> Option<bool> {
        while let Some(fact) = self.agenda.pop() {
            self.taken.push((fact, self.state.mark()));
            if !self.state.is_free(fact.0) {
                continue;
            }
            self.decisions.push(self.state.mark());
            let mut step = self.imply(fact, Cause::Assumed);
            while let Err(conflict) = step {
                if self.decisions.is_empty() {
                    return Some(false);
                }
                if self.nogoods.len() % 256 == 255 && deadline.passed() {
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
            let Some(fact) = self.state.since(self.told).next() else {
                return Ok(());
            };
            self.told += 1;
            for &index in self.mentions.get(&fact).into_iter().flatten() {
                let mut open = self.nogoods[index]
                    .iter()
                    .filter(|fact| self.state.value(fact.0) != Some(fact.1));
                if let (last, None) = (open.next(), open.next()) {
                    let (var, value) = *last.unwrap_or(&fact);
                    self.state.imply((var, !value), Cause::Nogood(index as u32))?;
                }
            }
        }
    }

    /// Adds to `facts` those before `mark` by which `cause` acted, each under its own mark.
    /// Facts from before the first decision always hold, and are left out.
    fn explain(&self, cause: Cause, mark: usize, facts: &mut BTreeMap<usize, Fact>) {
        let model = self.state.model;
        let mut add = |var: Var| {
            let when = self.state.origin(var).1;
            match self.state.value(var) {
                Some(value) if (self.decisions[0]..mark).contains(&when) => {
                    facts.insert(when, (var, value))
                }
                _ => None,
            };
        };
        match cause {
            Cause::Assumed => {}
            Cause::Var(var) => add(var as usize),
            Cause::Segment(seg) => {
                add(seg as usize);
                model.cells_of[seg as usize].iter().for_each(|&cell| add(cell));
            }
            Cause::Clue(clue) => model.clue_cells[clue as usize].iter().for_each(|&cell| add(cell)),
            Cause::Nogood(index) => {
                self.nogoods[index as usize].iter().for_each(|fact| add(fact.0))
            }
        }
    }

    /// Replaces the conflict's newest fact by its causes until only one dates from the latest
    /// decision involved. Then jumps back as far as the others allow, and sets that one's opposite.
    fn learn(&mut self, conflict: Conflict) -> Result<(), Conflict> {
        let mut facts = BTreeMap::new();
        self.explain(conflict.cause, usize::MAX, &mut facts);
        if let Some(var) = conflict.var {
            self.explain(Cause::Var(var as u32), usize::MAX, &mut facts);
        }
        let level = |mark: usize| self.decisions.partition_point(|&decision| decision <= mark);
        let mut involved = Vec::new();
        let (culprit, target) = loop {
            let Some((mark, newest)) = facts.pop_last() else {
                self.decisions.clear();
                return Err(conflict);
            };
            let below = facts.last_key_value().map_or(0, |(&mark, _)| level(mark));
            if below < level(mark) {
                break (newest, below);
            }
            involved.push(newest);
            self.explain(self.state.origin(newest.0).0, mark, &mut facts);
        };

        self.told = self.decisions[target];
        self.decisions.truncate(target);
        // Earlier choices elsewhere on the board are repeated, so that they are not solved anew.
        while let Some(&(fact, _)) = self.taken.last().filter(|taken| taken.1 >= self.told) {
            self.taken.pop();
            self.agenda.push((fact.0, self.state.value(fact.0).unwrap_or(fact.1)));
        }
        self.state.undo(self.told);
        let nogood: Vec<Fact> = std::iter::once(culprit).chain(facts.into_values().rev()).collect();
        involved.extend(&nogood);
        let mut moved: Vec<Var> = involved.iter().map(|fact| fact.0).collect();
        moved.sort_unstable();
        self.agenda.retain(|fact| moved.binary_search(&fact.0).is_err());
        self.agenda.extend(involved.iter().rev());

        let index = self.nogoods.len();
        for &fact in &nogood {
            self.mentions.entry(fact).or_default().push(index);
        }
        self.nogoods.push(nogood);
        self.imply((culprit.0, !culprit.1), Cause::Nogood(index as u32))
    }
}
