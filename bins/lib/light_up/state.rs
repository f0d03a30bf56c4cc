//! A partial assignment of the model's variables, with every direct consequence drawn.
//!
//! All the search methods share one `State`: they assume something, look, and take it back. Both
//! directions cost time proportional to the segments and clues of the variables that change.

use super::*;

/// A variable with a value.
pub type Fact = (Var, bool);

/// Why a variable has its value.
#[derive(Clone, Copy)]
pub enum Cause {
    Assumed,
    /// The value of this variable alone.
    Var(u32),
    /// This segment has at most one cell left.
    Segment(u32),
    Clue(u32),
    /// A rule that the caller knows by this number.
    Nogood(u32),
}

/// A broken rule: `cause` demands another value for `var`, or cannot be met at all.
pub struct Conflict {
    pub cause: Cause,
    pub var: Option<Var>,
}

pub struct State<'a> {
    pub model: &'a Model,
    values: Vec<Option<bool>>,
    /// For each assigned variable, its cause and its index in `trail`.
    origins: Vec<(Cause, u32)>,
    /// The assigned variables, oldest first.
    trail: Vec<Var>,
    /// For each segment, how many of its cells hold a lamp or still may.
    room: Vec<u8>,
}

impl<'a> State<'a> {
    /// What the rules alone force; none if they contradict each other.
    pub fn new(model: &'a Model) -> Option<Self> {
        let vars = model.vars();
        let mut state = Self {
            model,
            values: vec![None; vars],
            origins: vec![(Cause::Assumed, 0); vars],
            trail: Vec::with_capacity(vars),
            room: (0..vars).map(|seg| model.cells_of[seg].len() as u8).collect(),
        };
        for clue in 0..model.clue_numbers.len() {
            state.check_clue(clue).ok()?;
        }
        for seg in model.places.len()..vars {
            state.check_seg(seg).ok()?;
        }
        state.propagate(0).ok()?;
        Some(state)
    }

    pub fn value(&self, var: Var) -> Option<bool> {
        self.values[var]
    }

    pub fn is_free(&self, var: Var) -> bool {
        self.values[var].is_none()
    }

    /// Those of `vars` that have `value`.
    pub fn having<'b>(
        &'b self,
        value: Option<bool>,
        vars: &'b [Var],
    ) -> impl Iterator<Item = Var> + 'b {
        vars.iter().copied().filter(move |&var| self.values[var] == value)
    }

    /// How many possible lamps share a segment with `cell`, itself counted twice.
    pub fn reach(&self, cell: Var) -> usize {
        let [row, column] = self.model.segs_of[cell];
        usize::from(self.room[row]) + usize::from(self.room[column])
    }

    /// The present moment, to return to with `undo`.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// What has been assigned since `mark`, oldest first.
    pub fn since(&self, mark: usize) -> impl Iterator<Item = Fact> + '_ {
        self.trail[mark..].iter().map(|&var| (var, self.values[var] == Some(true)))
    }

    /// Why an assigned variable has its value, and the mark just before it got it.
    pub fn origin(&self, var: Var) -> (Cause, usize) {
        let (cause, mark) = self.origins[var];
        (cause, mark as usize)
    }

    pub fn undo(&mut self, mark: usize) {
        for var in self.trail.drain(mark..) {
            if self.values[var].take() == Some(false) && self.model.is_cell(var) {
                for seg in self.model.segs_of[var] {
                    self.room[seg] += 1;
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
    fn set(&mut self, (var, value): Fact, cause: Cause) -> Result<(), Conflict> {
        match self.values[var] {
            Some(old) if old == value => {}
            Some(_) => return Err(Conflict { cause, var: Some(var) }),
            None => {
                self.values[var] = Some(value);
                self.origins[var] = (cause, self.trail.len() as u32);
                self.trail.push(var);
                if !value && self.model.is_cell(var) {
                    for seg in self.model.segs_of[var] {
                        self.room[seg] -= 1;
                    }
                }
            }
        }
        Ok(())
    }

    fn propagate(&mut self, mut next: usize) -> Result<(), Conflict> {
        let model = self.model;
        while let Some(&var) = self.trail.get(next) {
            next += 1;
            let (value, cause) = (self.values[var] == Some(true), Cause::Var(var as u32));
            if model.is_cell(var) {
                for seg in model.segs_of[var] {
                    if value {
                        self.set((seg, true), cause)?;
                        for &cell in model.cells_of[seg].iter().filter(|&&cell| cell != var) {
                            self.set((cell, false), cause)?;
                        }
                    } else {
                        self.check_seg(seg)?;
                    }
                }
                for &clue in &model.clues_of[var] {
                    self.check_clue(clue)?;
                }
            } else if value {
                self.check_seg(var)?;
            } else {
                for &cell in &model.cells_of[var] {
                    self.set((cell, false), cause)?;
                    self.set((model.crossing(var, cell), true), cause)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn check_seg(&mut self, seg: Var) -> Result<(), Conflict> {
        let cause = Cause::Segment(seg as u32);
        if self.room[seg] > 1 {
            return Ok(());
        }
        let cells = &self.model.cells_of[seg];
        match cells.iter().find(|&&cell| self.values[cell] != Some(false)) {
            None => self.set((seg, false), cause),
            Some(&last) if self.values[seg] == Some(true) => self.set((last, true), cause),
            // The last cell is lit by a lamp of its own or from the side: either uses the crossing.
            Some(&last) => self.set((self.model.crossing(seg, last), true), cause),
        }
    }

    fn check_clue(&mut self, clue: usize) -> Result<(), Conflict> {
        let (cells, number) = (&self.model.clue_cells[clue], self.model.clue_numbers[clue]);
        let cause = Cause::Clue(clue as u32);
        let lamps = self.having(Some(true), cells).count();
        let free = self.having(None, cells).count();
        if lamps > number || lamps + free < number {
            return Err(Conflict { cause, var: None });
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
            - self.having(Some(true), &self.model.clue_cells[clue]).count()
    }
}
