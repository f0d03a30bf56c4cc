//! A partial assignment of the model's variables, with every direct consequence drawn.
//!
//! All the search methods share one `State`. They assume a fact, look at what follows, and take it
//! back. Both steps take time proportional to the segments and clues of the variables that change.
//! A variable is *free* while it has no value.

use super::model::{Model, Variable};

/// A variable with a value.
pub type Fact = (Variable, bool);

/// Why a variable has its value.
#[derive(Clone, Copy)]
pub enum Cause {
    Assumed,
    /// The value of this variable alone.
    Variable(u32),
    /// This segment has at most one cell left.
    Segment(u32),
    /// This clue has all its lamps, or needs all its free cells.
    Clue(u32),
    /// The learned rule that has this number.
    Nogood(u32),
}

/// A broken rule: `cause` demands another value for `variable`, or cannot be met at all.
pub struct Conflict {
    pub cause: Cause,
    pub variable: Option<Variable>,
}

#[derive(Clone)]
pub struct State<'a> {
    pub model: &'a Model,
    values: Vec<Option<bool>>,
    /// For each assigned variable, its cause and its index in `trail`.
    origins: Vec<(Cause, u32)>,
    /// The assigned variables, oldest first.
    trail: Vec<Variable>,
    /// For each segment, how many of its cells hold a lamp or still may.
    candidate_counts: Vec<u8>,
}

impl<'a> State<'a> {
    /// The state with all that the rules alone force. There is none if they contradict each other.
    pub fn new(model: &'a Model) -> Option<Self> {
        let variable_count = model.variable_count();
        let mut state = Self {
            model,
            values: vec![None; variable_count],
            origins: vec![(Cause::Assumed, 0); variable_count],
            trail: Vec::with_capacity(variable_count),
            candidate_counts: (0..variable_count)
                .map(|segment| model.cells_of[segment].len() as u8)
                .collect(),
        };
        for clue in 0..model.clue_numbers.len() {
            state.check_clue(clue).ok()?;
        }
        for segment in model.places.len()..variable_count {
            state.check_segment(segment).ok()?;
        }
        state.propagate(0).ok()?;
        Some(state)
    }

    pub fn value(&self, variable: Variable) -> Option<bool> {
        self.values[variable]
    }

    pub fn is_free(&self, variable: Variable) -> bool {
        self.values[variable].is_none()
    }

    /// The free segments that cross `segment`.
    pub fn free_crossings(&self, segment: Variable) -> impl Iterator<Item = Variable> + '_ {
        self.model.crossings(segment).filter(|&crossing| self.is_free(crossing))
    }

    /// Those of `variables` that have `value`. `None` picks the free ones.
    pub fn with_value<'b>(
        &'b self,
        value: Option<bool>,
        variables: &'b [Variable],
    ) -> impl Iterator<Item = Variable> + 'b {
        variables.iter().copied().filter(move |&variable| self.values[variable] == value)
    }

    /// How many cells in the segments of `cell` hold a lamp or still may. It counts itself twice.
    pub fn rival_count(&self, cell: Variable) -> usize {
        let [row, column] = self.model.segments_of[cell];
        usize::from(self.candidate_counts[row]) + usize::from(self.candidate_counts[column])
    }

    /// A *mark* for the present moment, to return to with `undo`. It is the number of assignments.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// What has been assigned since `mark`, oldest first.
    pub fn facts_since(&self, mark: usize) -> impl Iterator<Item = Fact> + '_ {
        self.trail[mark..].iter().map(|&variable| (variable, self.values[variable] == Some(true)))
    }

    /// Why an assigned variable has its value, and the mark just before it got it.
    pub fn origin(&self, variable: Variable) -> (Cause, usize) {
        let (cause, mark) = self.origins[variable];
        (cause, mark as usize)
    }

    /// Takes back all that has been assigned since `mark`.
    pub fn undo(&mut self, mark: usize) {
        for variable in self.trail.drain(mark..) {
            if self.values[variable].take() == Some(false) && self.model.is_cell(variable) {
                for segment in self.model.segments_of[variable] {
                    self.candidate_counts[segment] += 1;
                }
            }
        }
    }

    /// Adds `fact` and its consequences. On a conflict it returns false, and the caller must `undo`.
    #[must_use]
    pub fn assume(&mut self, fact: Fact) -> bool {
        self.imply(fact, Cause::Assumed).is_ok()
    }

    /// Like `assume`, for several facts in turn.
    #[must_use]
    pub fn assume_all(&mut self, facts: Vec<Fact>) -> bool {
        facts.into_iter().all(|fact| self.assume(fact))
    }

    /// Like `assume`, but records the cause and describes the conflict.
    pub fn imply(&mut self, fact: Fact, cause: Cause) -> Result<(), Conflict> {
        let mark = self.mark();
        self.set(fact, cause)?;
        self.propagate(mark)
    }

    /// Gives a variable its value, without drawing the consequences.
    #[inline]
    fn set(&mut self, (variable, value): Fact, cause: Cause) -> Result<(), Conflict> {
        match self.values[variable] {
            Some(old) if old == value => {}
            Some(_) => return Err(Conflict { cause, variable: Some(variable) }),
            None => {
                self.values[variable] = Some(value);
                self.origins[variable] = (cause, self.trail.len() as u32);
                self.trail.push(variable);
                if !value && self.model.is_cell(variable) {
                    for segment in self.model.segments_of[variable] {
                        self.candidate_counts[segment] -= 1;
                    }
                }
            }
        }
        Ok(())
    }

    /// Draws the consequences of the trail from the index `next` on, and then of those consequences.
    fn propagate(&mut self, mut next: usize) -> Result<(), Conflict> {
        while let Some(&variable) = self.trail.get(next) {
            next += 1;
            let value = self.values[variable] == Some(true);
            if self.model.is_cell(variable) {
                self.propagate_cell(variable, value)?;
            } else if value {
                self.check_segment(variable)?;
            } else {
                self.propagate_unused_segment(variable)?;
            }
        }
        Ok(())
    }

    /// A lamp uses both its segments and rules out their other cells. A cell without one leaves them
    /// fewer candidates. Either may settle a clue.
    #[inline]
    fn propagate_cell(&mut self, cell: Variable, has_lamp: bool) -> Result<(), Conflict> {
        let model = self.model;
        let cause = Cause::Variable(cell as u32);
        for segment in model.segments_of[cell] {
            if has_lamp {
                self.set((segment, true), cause)?;
                for &rival in model.cells_of[segment].iter().filter(|&&rival| rival != cell) {
                    self.set((rival, false), cause)?;
                }
            } else {
                self.check_segment(segment)?;
            }
        }
        for &clue in &model.clues_of[cell] {
            self.check_clue(clue)?;
        }
        Ok(())
    }

    /// The cells of an unused segment hold no lamp, so the segments that cross it must light them.
    #[inline]
    fn propagate_unused_segment(&mut self, segment: Variable) -> Result<(), Conflict> {
        let model = self.model;
        let cause = Cause::Variable(segment as u32);
        for &cell in &model.cells_of[segment] {
            self.set((cell, false), cause)?;
            self.set((model.crossing(segment, cell), true), cause)?;
        }
        Ok(())
    }

    /// Sets what follows if at most one cell of `segment` can hold a lamp.
    #[inline]
    fn check_segment(&mut self, segment: Variable) -> Result<(), Conflict> {
        let cause = Cause::Segment(segment as u32);
        if self.candidate_counts[segment] > 1 {
            return Ok(());
        }
        let cells = &self.model.cells_of[segment];
        match cells.iter().find(|&&cell| self.values[cell] != Some(false)) {
            None => self.set((segment, false), cause),
            Some(&last) if self.values[segment] == Some(true) => self.set((last, true), cause),
            // The last cell is lit by a lamp of its own or from the side: either uses the crossing.
            Some(&last) => self.set((self.model.crossing(segment, last), true), cause),
        }
    }

    /// Sets the free cells of `clue` if they must all have the same value.
    fn check_clue(&mut self, clue: usize) -> Result<(), Conflict> {
        let (cells, number) = (&self.model.clue_cells[clue], self.model.clue_numbers[clue]);
        let cause = Cause::Clue(clue as u32);
        let lamps = self.with_value(Some(true), cells).count();
        let free = self.with_value(None, cells).count();
        if lamps > number || lamps + free < number {
            return Err(Conflict { cause, variable: None });
        }
        if free > 0 && (lamps == number || lamps + free == number) {
            for &cell in cells {
                if self.is_free(cell) {
                    self.set((cell, lamps < number), cause)?;
                }
            }
        }
        Ok(())
    }

    /// How many more lamps `clue` needs.
    pub fn missing_lamps(&self, clue: usize) -> usize {
        self.model.clue_numbers[clue]
            - self.with_value(Some(true), &self.model.clue_cells[clue]).count()
    }
}
