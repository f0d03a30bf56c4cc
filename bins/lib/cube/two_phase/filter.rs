//! Sets of keys that may admit a few keys too many, and a way to ask about many keys at once.

use crate::cube::table::memory::{mix, word};
use crate::cube::vector::prefetch;

/// How a filter is laid out. A large enough one has a bit for every possible key. Any other is a
/// Bloom filter, in which a key stands for three bits of one word, all chosen by its hash.
#[derive(Clone, Copy)]
pub struct Layout {
    words: usize,
    is_exact: bool,
}

impl Layout {
    /// A filter of up to about this many `bits`, for keys that are below `limit`.
    pub fn new(bits: usize, limit: u64) -> Self {
        // The smallest filters are the most used, so each gets 4 KiB, and hardly ever errs.
        let bits = limit.min(bits.max(1 << 15) as u64);
        Self { words: bits.div_ceil(64) as usize, is_exact: bits == limit }
    }

    pub fn bytes(self) -> usize {
        8 * self.words
    }

    /// The offset of the word that stands for `key`, and its bits in that word.
    fn locate(self, key: u64) -> (usize, u64) {
        if self.is_exact {
            return (8 * (key / 64) as usize, 1 << (key % 64));
        }
        let hash = mix(key, 0);
        let number = ((hash >> 32) * self.words as u64) >> 32;
        let bits = 1 << (hash >> 26 & 63) | 1 << (hash >> 20 & 63) | 1 << (hash >> 14 & 63);
        (8 * number as usize, bits)
    }

    /// Makes the filter in `bytes` admit `keys`.
    pub fn insert(self, bytes: &mut [u8], keys: &[u64]) {
        // The words of a whole block are prefetched before any is changed.
        let mut places = [(0, 0); 128];
        for block in keys.chunks(places.len()) {
            for (place, &key) in places.iter_mut().zip(block) {
                *place = self.locate(key);
                prefetch(bytes, place.0);
            }
            for &(offset, bits) in &places[..block.len()] {
                let old = &mut bytes[offset..offset + 8];
                old.copy_from_slice(&(word(old) | bits).to_le_bytes());
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub layout: Layout,
    pub bytes: &'a [u8],
}

impl Filter<'_> {
    /// True for every key that was inserted, and for a small share of the others.
    pub fn admits(self, key: u64) -> bool {
        let (offset, bits) = self.layout.locate(key);
        word(&self.bytes[offset..]) & bits == bits
    }
}

/// The most questions that a sieve takes at a time.
pub const CAPACITY: usize = 256;

/// Asks filters about many keys before it reads any answer, so that the waits for memory overlap.
pub struct Sieve<'a> {
    /// Only the first `count` are in use.
    questions: [Question<'a>; CAPACITY],
    count: usize,
    admitted: [u16; CAPACITY],
}

#[derive(Clone, Copy)]
struct Question<'a> {
    word: &'a [u8; 8],
    bits: u64,
    label: u16,
}

impl<'a> Sieve<'a> {
    pub fn new() -> Self {
        let unused = Question { word: &[0; 8], bits: 0, label: 0 };
        Self { questions: [unused; CAPACITY], count: 0, admitted: [0; CAPACITY] }
    }

    /// The number of questions that wait for an answer.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Asks whether `filter` admits some keys, each of which comes after a label of the caller's
    /// choice. Panics past `CAPACITY`.
    #[inline(always)]
    pub fn ask(&mut self, filter: Filter<'a>, keys: impl IntoIterator<Item = (u16, u64)>) {
        let mut count = self.count;
        for (label, key) in keys {
            let (offset, bits) = filter.layout.locate(key);
            prefetch(filter.bytes, offset);
            let word = filter.bytes[offset..offset + 8].try_into().expect("a word has eight bytes");
            self.questions[count] = Question { word, bits, label };
            count += 1;
        }
        self.count = count;
    }

    /// Answers all the questions, by giving the labels of the keys that are admitted.
    #[inline(always)]
    pub fn admitted(&mut self) -> &[u16] {
        let questions = &mut self.questions[..self.count];
        // Each question keeps the bits that its word lacks. The reads have a loop of their own,
        // because a store to an address not yet known can hold up the loads behind it.
        for question in questions.iter_mut() {
            question.bits &= !word(question.word);
        }
        // Writing every label, and counting only some, avoids a branch that cannot be predicted.
        let mut kept = 0;
        for question in questions {
            self.admitted[kept % CAPACITY] = question.label;
            kept += usize::from(question.bits == 0);
        }
        self.count = 0;
        &self.admitted[..kept]
    }
}
