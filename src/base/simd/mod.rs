//! Runs a kernel, written once over [`Lanes`], on the instruction set chosen at run time.

mod lanes;
mod portable;
mod record;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::str::FromStr;

pub(crate) use lanes::{IntLanes, Lanes, MAX_LANES, Picks};
pub(crate) use record::{Quads, Record, Sink, Source, Strided, gather, to_quads, zeroed};

use super::error::invalid;
use super::{Error, Result};

/// An instruction set for the hot loops. All of them give the same bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// One value at a time: the reference.
    Scalar,
    /// Four lanes, on whatever the build targets: SSE2, NEON or wasm SIMD.
    Portable,
    /// Eight lanes.
    Avx2,
    /// Sixteen lanes, on a CPU with all that Ice Lake and Zen 4 have.
    Avx512,
}

impl Simd {
    const ALL: [Self; 4] = [Self::Scalar, Self::Portable, Self::Avx2, Self::Avx512];

    /// The widest that this CPU has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// All that this CPU has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&simd| Engine::find(simd).is_some())
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// Reads what [`Display`](fmt::Display) writes, or `auto` for [`Simd::best`].
impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::ALL.into_iter().find(|simd| simd.to_string().eq_ignore_ascii_case(name));
        named.or_else(|| name.eq_ignore_ascii_case("auto").then(Self::best)).ok_or_else(|| {
            invalid(format!("{name:?} is not one of auto, scalar, portable, avx2 and avx512"))
        })
    }
}

/// Four-byte values in a cache line.
pub(crate) const WORDS_A_LINE: usize = 16;

/// Enough scattered things to keep memory busy, and few enough to stay in cache until their turn.
pub(crate) const FETCHED_AT_ONCE: usize = 16;

/// Asks for `items[index]` to be brought into cache. The index may be out of bounds.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        let item = items.as_ptr().wrapping_add(index).cast::<i8>();
        // Every line that it lies on, however it is aligned.
        for line in 0..(size_of::<T>() + 64 - align_of::<T>().min(64)).div_ceil(64) {
            x86::prefetch(sse2, item.wrapping_add((64 * line).min(size_of::<T>() - 1)));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}

/// Work that is generic over the lane width.
///
/// `run`, and all that it calls with lanes, must be `#[cfg_attr(optimised, inline(always))]`, closures included: only
/// inlined code is compiled for the wider instruction sets.
pub(crate) trait Kernel {
    type Output;
    /// `zero` is the proof that the CPU has `L`; every other vector is made from it.
    fn run<L: Lanes>(self, zero: L) -> Self::Output;
}

/// An instruction set that this CPU is known to have.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Engine {
    Scalar,
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Engine),
}

impl Default for Engine {
    fn default() -> Self {
        Self::find(Simd::best()).unwrap_or(Self::Portable)
    }
}

impl Engine {
    pub fn new(simd: Simd) -> Result<Self> {
        Self::find(simd).ok_or_else(|| {
            #[cfg(target_arch = "x86_64")]
            let cause =
                format!("this CPU does not report {}", x86::Engine::lacking(simd).join(", "));
            #[cfg(not(target_arch = "x86_64"))]
            let cause = "this is not an x86-64 build";
            invalid(format!("cannot use {simd}, since {cause}: the best here is {}", Simd::best()))
        })
    }

    fn find(simd: Simd) -> Option<Self> {
        match simd {
            Simd::Scalar => Some(Self::Scalar),
            Simd::Portable => Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            wider => x86::Engine::find(wider).map(Self::X86),
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }

    /// Every level of this CPU, and sixteen lanes even where it lacks AVX-512.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let engines = Simd::available().filter_map(Self::find);
        #[cfg(target_arch = "x86_64")]
        let engines = engines.chain(x86::Engine::doubled().map(Self::X86));
        engines.collect()
    }

    pub fn simd(self) -> Simd {
        match self {
            Self::Scalar => Simd::Scalar,
            Self::Portable => Simd::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::X86(engine) => engine.simd(),
        }
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            // A download is spared a second copy of every kernel, which would give the same bits.
            Self::Scalar if cfg!(target_feature = "simd128") => Self::Portable.run(kernel),
            Self::Scalar => kernel.run(0.0),
            Self::Portable => kernel.run(wide::f32x4::ZERO),
            #[cfg(target_arch = "x86_64")]
            Self::X86(engine) => engine.run(kernel),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    struct Extremes([f32; 2]);

    impl Kernel for Extremes {
        type Output = [u32; 2];

        #[cfg_attr(optimised, inline(always))]
        fn run<L: Lanes>(self, zero: L) -> [u32; 2] {
            let (value, limit) = (zero.splat(self.0[0]), zero.splat(self.0[1]));
            let mut found = [[1.0; MAX_LANES]; 2];
            value.at_most(limit).store(&mut found[0]);
            value.at_least(limit).store(&mut found[1]);
            found.map(|lanes| lanes[L::COUNT - 1].to_bits())
        }
    }

    #[test]
    fn of_two_zeros_every_engine_picks_the_limit() {
        for engine in Engine::all() {
            for pair in [[0.0_f32, -0.0], [-0.0, 0.0]] {
                assert_eq!(
                    engine.run(Extremes(black_box(pair))),
                    [pair[1].to_bits(); 2],
                    "{engine:?}"
                );
            }
        }
    }
}
