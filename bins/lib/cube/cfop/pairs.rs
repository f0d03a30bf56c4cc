//! The first two layers: ways to insert each corner and edge pair, found by where its pieces are.

use super::algorithm::Algorithm;
use super::cases::F2L;
use crate::cube::pieces::Cube;

pub const SLOT_NAMES: [&str; 4] = ["FR", "FL", "BL", "BR"];

/// The short sequences that take one pair out of its slot, or put one in, and keep the cross.
const TRIGGERS: [&str; 5] = ["R U R'", "R U2 R'", "R U' R'", "R' F R F'", "F R' F' R"];

/// Insertions this much longer than a pattern's shortest are not worth trying.
const SLACK: usize = 2;

/// A slot, and where that slot's corner and edge are and how they are turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    slot: usize,
    corner: u8,
    edge: u8,
}

impl Pattern {
    const COUNT: usize = 4 * 48 * 32;

    /// `places` is the inverse of the position: it lists the slot of each piece.
    pub fn of(places: &Cube, slot: usize) -> Self {
        let (corner, edge) = (places.0[20 + slot], places.0[8 + slot]);
        Self { slot, corner, edge }
    }

    fn index(self) -> usize {
        (self.slot * 48 + self.corner as usize) * 32 + self.edge as usize
    }

    fn numbered(index: usize) -> Self {
        let (slot, corner, edge) = (index / 32 / 48, (index / 32 % 48) as u8, index as u8 % 32);
        Self { slot, corner, edge }
    }

    /// The pair's own slot and those that hold one of its pieces, as a bit set.
    fn slots_involved(self) -> u8 {
        let corner = (1u16 << (self.corner & 15)) >> 4;
        let edge = (1u16 << (self.edge & 15)) >> 8;
        (corner | edge) as u8 | 1 << self.slot
    }
}

/// The slots that do not hold their own pair, as a bit set. A position and its inverse agree.
pub fn open_slots(cube: &Cube) -> u8 {
    let open = |slot: &usize| Pattern::of(cube, *slot) != Pattern::of(&Cube::SOLVED, *slot);
    (0..4).filter(open).map(|slot| 1 << slot).sum()
}

pub struct Insertion {
    pub algorithm: Algorithm,
    /// The slots it disturbs, which must still be open.
    uses: u8,
}

pub struct Pairs {
    /// For each pattern, shortest first.
    insertions: Vec<Vec<Insertion>>,
    case_numbers: Vec<Option<u8>>,
}

impl Pairs {
    /// Collects the 41 textbook algorithms, every run of one or two triggers (these often save
    /// moves by using an open slot), and ways to free pieces trapped in other slots.
    pub fn new() -> Self {
        let mut pairs = Self {
            insertions: (0..Pattern::COUNT).map(|_| Vec::new()).collect(),
            case_numbers: vec![None; Pattern::COUNT],
        };
        let adjusted = |algorithm: Algorithm| {
            let sides = algorithm.on_every_side();
            sides.flat_map(|side| Algorithm::adjustments().map(|first| first.then(&side)))
        };
        for (number, text) in (1..).zip(F2L) {
            for algorithm in adjusted(Algorithm::written(text)) {
                let slot = open_slots(&algorithm.effect).trailing_zeros() as usize;
                let pattern = Pattern::of(&algorithm.effect, slot);
                pairs.case_numbers[pattern.index()] = Some(number);
                pairs.add(&algorithm, slot);
            }
        }
        let right_handed = TRIGGERS.map(Algorithm::written);
        let both_hands =
            right_handed.iter().flat_map(|algorithm| [algorithm.clone(), algorithm.mirrored()]);
        let triggers: Vec<Algorithm> = both_hands.flat_map(adjusted).collect();
        for last in &triggers {
            let slot = open_slots(&last.effect).trailing_zeros() as usize;
            pairs.add(last, slot);
            for first in &triggers {
                pairs.add(&first.then(last), slot);
            }
        }
        // A pair's two pieces can be trapped in two slots.
        pairs.free_from_one_more_slot(&triggers);
        pairs.free_from_one_more_slot(&triggers);
        pairs
    }

    /// Covers the patterns that a trigger turns into a covered one, disturbing no slot except the
    /// pair's own and those that hold its pieces.
    fn free_from_one_more_slot(&mut self, triggers: &[Algorithm]) {
        let patterns = (0..Pattern::COUNT).map(Pattern::numbered);
        let shortest = |pattern: Pattern| Some((pattern.slot, self.tidiest(pattern)?.clone()));
        for (slot, rest) in patterns.filter_map(shortest).collect::<Vec<_>>() {
            for first in triggers {
                let effect = first.effect * rest.effect;
                let pattern = Pattern::of(&effect, slot);
                let length = first.moves.len() + rest.moves.len();
                let beaten =
                    self.tidiest(pattern).is_some_and(|tidiest| tidiest.moves.len() <= length);
                if !beaten && open_slots(&effect) == pattern.slots_involved() {
                    self.add(&first.then(&rest), slot);
                }
            }
        }
    }

    fn tidiest(&self, pattern: Pattern) -> Option<&Algorithm> {
        self.ways(pattern, pattern.slots_involved()).next()
    }

    /// Files `algorithm` under the pattern that it solves in `slot`, unless it is redundant.
    fn add(&mut self, algorithm: &Algorithm, slot: usize) {
        let uses = open_slots(&algorithm.effect);
        let known = &mut self.insertions[Pattern::of(&algorithm.effect, slot).index()];
        let place =
            known.partition_point(|other| other.algorithm.moves.len() <= algorithm.moves.len());
        if known[..place].iter().all(|other| other.algorithm.effect != algorithm.effect) {
            let algorithm = algorithm.clone();
            known.insert(place, Insertion { algorithm, uses });
        }
    }

    /// The short insertions of `pattern` that disturb only `open` slots, shortest first. There
    /// is always one if the cross is solved and the pattern's own slot is open.
    pub fn ways(&self, pattern: Pattern, open: u8) -> impl Iterator<Item = &Algorithm> {
        let known = self.insertions[pattern.index()].iter();
        let usable = known.filter(move |insertion| insertion.uses & !open == 0);
        let mut shortest = None;
        usable.map(|insertion| &insertion.algorithm).take_while(move |algorithm| {
            algorithm.moves.len() <= *shortest.get_or_insert(algorithm.moves.len()) + SLACK
        })
    }

    /// The usual number of the case, unless a piece is trapped in another slot.
    pub fn case_number(&self, pattern: Pattern) -> Option<u8> {
        self.case_numbers[pattern.index()]
    }
}
