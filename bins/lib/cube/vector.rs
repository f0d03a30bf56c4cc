//! A cube in one vector register: AVX2 where the processor has it, and plain bytes elsewhere.

use super::moves::Move;
use super::pieces::{Cube, CORNERS, EDGES};

/// The 32 bytes of a `Cube`, and what the searches do with them.
pub trait Lanes: Copy {
    fn load(cube: &Cube) -> Self;
    fn store(self) -> Cube;
    /// As `Cube`'s product.
    fn then(self, next: Self) -> Self;
    /// The pieces rearranged, each slot taking from the one that `order` names. Unlike `then`, it
    /// ignores the orientations in `order`.
    fn reorder(self, order: Self) -> Self;
    /// Bit `7 - SHIFT` of every byte.
    fn bits<const SHIFT: i32>(self) -> usize;
}

/// Work written once for any `Lanes`. Mark `run`, and whatever it calls with lanes,
/// `#[inline(always)]`: only inlined code is compiled for AVX2.
pub trait Job {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

/// Runs `job` on the best lanes that this processor has.
#[inline]
pub fn dispatch<J: Job>(job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        // SAFETY: the processor has these features.
        return unsafe { avx2::run(job) };
    }
    job.run::<Cube>()
}

/// `cube.after(moves)`, faster.
#[inline]
pub fn after(cube: &Cube, moves: &[Move]) -> Cube {
    struct After<'a>(&'a Cube, &'a [Move]);
    impl Job for After<'_> {
        type Output = Cube;
        #[inline(always)]
        fn run<V: Lanes>(self) -> Cube {
            let (mut cube, turns) = (V::load(self.0), Cube::turns());
            for turn in self.1 {
                cube = cube.then(V::load(&turns[turn.index()]));
            }
            cube.store()
        }
    }
    dispatch(After(cube, moves))
}

/// Starts fetching `items[index]` from memory.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, harmless at any address, and part of every x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<3>(_address.cast());
    }
}

impl Lanes for Cube {
    #[inline]
    fn load(cube: &Cube) -> Self {
        *cube
    }

    #[inline]
    fn store(self) -> Cube {
        self
    }

    #[inline]
    fn then(self, next: Self) -> Self {
        self * next
    }

    #[inline]
    fn reorder(self, order: Self) -> Self {
        let mut result = self;
        for slots in [EDGES, CORNERS] {
            for slot in slots {
                result.0[slot] = self.0[order.piece(slot)];
            }
        }
        result
    }

    #[inline]
    fn bits<const SHIFT: i32>(self) -> usize {
        // The product gathers the low bits of eight bytes into the top byte.
        let gather = |word: usize| {
            let bytes = u64::from_le_bytes(std::array::from_fn(|index| self.0[8 * word + index]));
            let low_bits = bytes >> (7 - SHIFT) & 0x0101_0101_0101_0101;
            (low_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * word)) as usize
        };
        (0..4).map(gather).sum()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm256_add_epi8, _mm256_and_si256, _mm256_min_epu8, _mm256_movemask_epi8,
        _mm256_set1_epi8, _mm256_set_m128i, _mm256_shuffle_epi8, _mm256_slli_epi16,
        _mm256_sub_epi8, _mm_set1_epi8,
    };
    use std::mem::transmute;

    use super::{Cube, Job, Lanes};

    /// Private, and named only in `run`: no code reaches its methods without AVX2.
    #[derive(Clone, Copy)]
    struct Register(__m256i);

    /// # Safety
    /// The processor must have the features enabled here.
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub unsafe fn run<J: Job>(job: J) -> J::Output {
        job.run::<Register>()
    }

    impl Lanes for Register {
        #[inline(always)]
        fn load(cube: &Cube) -> Self {
            // SAFETY: both types are 32 plain bytes.
            unsafe { transmute(*cube) }
        }

        #[inline(always)]
        fn store(self) -> Cube {
            // SAFETY: both types are 32 plain bytes.
            unsafe { transmute(self) }
        }

        #[inline(always)]
        fn then(self, next: Self) -> Self {
            // SAFETY: AVX2 is there; see `Register`.
            unsafe {
                let turned = _mm256_and_si256(next.0, _mm256_set1_epi8(0x30));
                let sum = _mm256_add_epi8(self.reorder(next).0, turned);
                let full_turn = _mm256_set_m128i(_mm_set1_epi8(0x30), _mm_set1_epi8(0x20));
                Self(_mm256_min_epu8(sum, _mm256_sub_epi8(sum, full_turn)))
            }
        }

        #[inline(always)]
        fn reorder(self, order: Self) -> Self {
            // SAFETY: AVX2 is there; see `Register`.
            Self(unsafe { _mm256_shuffle_epi8(self.0, order.0) })
        }

        #[inline(always)]
        fn bits<const SHIFT: i32>(self) -> usize {
            // SAFETY: AVX2 is there; see `Register`.
            unsafe { _mm256_movemask_epi8(_mm256_slli_epi16::<SHIFT>(self.0)) as u32 as usize }
        }
    }
}
