//! All the tables that a search reads.

use std::path::Path;

use super::endgame::EndgameTable;
use super::endings::Endings;
use super::phase1::Phase1;
use super::phase2::Phase2;
use crate::io::Failure;

/// How many moves from its goal each table reaches. Farther is faster, but takes longer to build.
#[derive(Clone, Copy)]
pub struct Horizons {
    pub phase1: u8,
    pub phase2: u8,
    /// At most `phase1`.
    pub endings: u8,
}

impl Horizons {
    pub const fn new(phase1: u8, phase2: u8, endings: u8) -> Self {
        Self { phase1, phase2, endings }
    }

    /// The size of the tables.
    pub fn bytes(self) -> u64 {
        let phase1 = EndgameTable::bytes::<Phase1>(self.phase1) + Endings::bytes(self.endings);
        (phase1 + EndgameTable::bytes::<Phase2>(self.phase2)) as u64
    }
}

pub struct Tables {
    pub phase1: Phase1,
    pub phase2: Phase2,
    pub phase1_endgame: EndgameTable,
    pub phase2_endgame: EndgameTable,
    pub endings: Endings,
}

impl Tables {
    /// Builds the tables. With a `folder`, it keeps the endgame tables there.
    pub fn new(horizons: Horizons, folder: Option<&Path>) -> Result<Self, Failure> {
        let (phase1, phase2) = (Phase1::new(), Phase2::new());
        Ok(Self {
            phase1_endgame: EndgameTable::new(&phase1, horizons.phase1, folder)?,
            phase2_endgame: EndgameTable::new(&phase2, horizons.phase2, folder)?,
            endings: Endings::new(&phase1, horizons.endings),
            phase1,
            phase2,
        })
    }

    /// Builds anew each table whose horizon is nearer than the one given.
    pub fn extend(&mut self, horizons: Horizons) -> Result<(), Failure> {
        if self.phase1_endgame.horizon() < horizons.phase1 {
            self.phase1_endgame = EndgameTable::new(&self.phase1, horizons.phase1, None)?;
        }
        if self.phase2_endgame.horizon() < horizons.phase2 {
            self.phase2_endgame = EndgameTable::new(&self.phase2, horizons.phase2, None)?;
        }
        if self.endings.length < horizons.endings {
            self.endings = Endings::new(&self.phase1, horizons.endings);
        }
        Ok(())
    }
}
