//! A partial assignment of the model's variables, with every direct consequence drawn.
//!
//! All the search methods share one `State`: they assume something, look, and take it back. Both
//! directions cost time proportional to the segments and clues of the variables that change.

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
    Clue(u32),
    /// A rule that the caller knows by this number.
    Nogood(u32),
}

/// A broken rule: `cause` demands another value for `variable`, or cannot be met at all.
pub struct Conflict {
    pub cause: Cause,
    pub variable: Option<Variable>,
}

pub struct State<'a> {
    pub model: &'a Model,
    values: Vec<Option<bool>>,
    /// For each assigned variable, its cause and its index in `trail`.
    origins: Vec<(Cause, u32)>,
    /// The assigned variables, oldest first.
    trail: Vec<Variable>,
    /// For each segment, how many of its cells hold a lamp or still may.
    room: Vec<u8>,
}

impl<'a> State<'a> {
    /// What the rules alone force; none if they contradict each other.
    pub fn new(model: &'a Model) -> Option<Self> {
        let variables = model.variables();
        let mut state = Self {
            model,
            values: vec![None; variables],
            origins: vec![(Cause::Assumed, 0); variables],
            trail: Vec::with_capacity(variables),
            room: (0..variables)
                .map(|segment| model.cells_of[segment].len() as u8)
                .collect(),
        };
        for clue in 0..model.clue_numbers.len() {
            state.check_clue(clue).ok()?;
        }
        for segment in model.places.len()..variables {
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

    /// Those of `variables` that have `value`.
    pub fn having<'b>(
        &'b self,
        value: Option<bool>,
        variables: &'b [Variable],
    ) -> impl Iterator<Item = Variable> + 'b {
        variables
            .iter()
            .copied()
            .filter(move |&variable| self.values[variable] == value)
    }

    /// How many possible lamps share a segment with `cell`, itself counted twice.
    pub fn reach(&self, cell: Variable) -> usize {
        let [row, column] = self.model.segments_of[cell];
        usize::from(self.room[row]) + usize::from(self.room[column])
    }

    /// The present moment, to return to with `undo`.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// What has been assigned since `mark`, oldest first.
    pub fn since(&self, mark: usize) -> impl Iterator<Item = Fact> + '_ {
        self.trail[mark..]
            .iter()
            .map(|&variable| (variable, self.values[variable] == Some(true)))
    }

    /// Why an assigned variable has its value, and the mark just before it got it.
    pub fn origin(&self, variable: Variable) -> (Cause, usize) {
        let (cause, mark) = self.origins[variable];
        (cause, mark as usize)
    }

    pub fn undo(&mut self, mark: usize) {
        for variable in self.trail.drain(mark..) {
            if self.values[variable].take() == Some(false) && self.model.is_cell(variable) {
                for segment in self.model.segments_of[variable] {
                    self.room[segment] += 1;
                }
            }
        }
    }

    /// Adds `fact` and its consequences. False on a conflict, after which the caller must `undo`.
    #[must_use]
    pub fn assume(&mut self, fact: Fact) -> bool {
        self.imply(fact, Cause::Assumed).is_ok()
    }

    /// Like `assume`, but records the cause and describes the conflict.
    pub fn imply(&mut self, fact: Fact, cause: Cause) -> Result<(), Conflict> {
        let mark = self.mark();
        self.set(fact, cause)?;
        self.propagate(mark)
    }

    #[inline]
    fn set(&mut self, (variable, value): Fact, cause: Cause) -> Result<(), Conflict> {
        match self.values[variable] {
            Some(old) if old == value => {}
            Some(_) => {
                return Err(Conflict {
                    cause,
                    variable: Some(variable),
                })
            }
            None => {
                self.values[variable] = Some(value);
                self.origins[variable] = (cause, self.trail.len() as u32);
                self.trail.push(variable);
                if !value && self.model.is_cell(variable) {
                    for segment in self.model.segments_of[variable] {
                        self.room[segment] -= 1;
                    }
                }
            }
        }
        Ok(())
    }

    fn propagate(&mut self, mut next: usize) -> Result<(), Conflict> {
        let model = self.model;
        while let Some(&variable) = self.trail.get(next) {
            next += 1;
            let (value, cause) = (
                self.values[variable] == Some(true),
                Cause::Variable(variable as u32),
            );
            if model.is_cell(variable) {
                for segment in model.segments_of[variable] {
                    if value {
                        self.set((segment, true), cause)?;
                        for &cell in model.cells_of[segment]
                            .iter()
                            .filter(|&&cell| cell != variable)
                        {
                            self.set((cell, false), cause)?;
                        }
                    } else {
                        self.check_segment(segment)?;
                    }
                }
                for &clue in &model.clues_of[variable] {
                    self.check_clue(clue)?;
                }
            } else if value {
                self.check_segment(variable)?;
            } else {
                for &cell in &model.cells_of[variable] {
                    self.set((cell, false), cause)?;
                    self.set((model.crossing(variable, cell), true), cause)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn check_segment(&mut self, segment: Variable) -> Result<(), Conflict> {
        let cause = Cause::Segment(segment as u32);
        if self.room[segment] > 1 {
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

    fn check_clue(&mut self, clue: usize) -> Result<(), Conflict> {
        let (cells, number) = (&self.model.clue_cells[clue], self.model.clue_numbers[clue]);
        let cause = Cause::Clue(clue as u32);
        let lamps = self.having(Some(true), cells).count();
        let free = self.having(None, cells).count();
        if lamps > number || lamps + free < number {
            return Err(Conflict {
                cause,
                variable: None,
            });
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
    pub fn missing(&self, clue: usize) -> usize {
        self.model.clue_numbers[clue]
            - self
                .having(Some(true), &self.model.clue_cells[clue])
                .count()
    }
}
