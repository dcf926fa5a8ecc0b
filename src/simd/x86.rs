//! Eight and sixteen lanes through `fearless_simd`, which detects them at run time.

use fearless_simd::prelude::*;
use fearless_simd::{
    Avx2, Avx512, Level, f32x8, f32x16, i32x8, i32x16, mask32x8, mask32x16, u8x32, u8x64,
};

use super::{IntLanes, Kernel, Lanes, Picks};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Engine {
    Avx2(Avx2),
    Avx512(Avx512),
    /// Sixteen lanes as pairs of AVX2 vectors.
    #[cfg(test)]
    Doubled(Avx2),
}

impl Engine {
    pub fn find(simd: super::Simd) -> Option<Self> {
        match simd {
            super::Simd::Avx512 => Level::new().as_avx512().map(Self::Avx512),
            _ => Level::new().as_avx2().map(Self::Avx2),
        }
    }

    #[cfg(test)]
    pub fn doubled() -> Option<Self> {
        Level::new().as_avx2().map(Self::Doubled)
    }

    pub fn simd(self) -> super::Simd {
        match self {
            Self::Avx512(_) => super::Simd::Avx512,
            _ => super::Simd::Avx2,
        }
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        macro_rules! run_on {
            ($token:ident, $floats:ident) => {
                $token.vectorize(
                    #[inline(always)]
                    || kernel.run($floats::simd_from($token, 0.0)),
                )
            };
        }
        match self {
            Self::Avx2(token) => run_on!(token, f32x8),
            Self::Avx512(token) => run_on!(token, f32x16),
            #[cfg(test)]
            Self::Doubled(token) => run_on!(token, f32x16),
        }
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    pub fn prefetch(_sse2: Sse2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);

#[rustfmt::skip]
macro_rules! lanes {
    ($count:literal, $floats:ident, $ints:ident, $mask:ident, $bytes:ident) => {
        impl<S: Simd> Lanes for $floats<S> {
            const COUNT: usize = $count;
            type Mask = $mask<S>;
            type Ints = $ints<S>;

            #[inline(always)] fn splat(self, value: f32) -> Self { SimdBase::splat(self.simd, value) }
            #[inline(always)] fn load(self, values: &[f32]) -> Self { Self::from_slice(self.simd, &values[..$count]) }
            #[inline(always)] fn store(self, values: &mut [f32]) { self.store_slice(&mut values[..$count]) }
            #[inline(always)] fn abs(self) -> Self { SimdBase::abs(self) }
            #[inline(always)] fn sqrt(self) -> Self { SimdFloat::sqrt(self) }
            #[inline(always)] fn less(self, other: Self) -> $mask<S> { self.simd_lt(other) }
            #[inline(always)] fn less_eq(self, other: Self) -> $mask<S> { self.simd_le(other) }
            #[inline(always)] fn select(mask: $mask<S>, yes: Self, no: Self) -> Self { mask.select(yes, no) }
            #[inline(always)] fn bits(mask: $mask<S>) -> u32 { mask.to_bitmask() as u32 }
            #[inline(always)] fn reversed(self) -> Self { self.reverse() }
            #[inline(always)] fn unzipped(self, next: Self) -> [Self; 2] { self.deinterleave(next).into() }
            #[inline(always)] fn picked(self, picks: &Picks) -> Self { self.swizzle_dyn($bytes::from_slice(self.simd, &picks.0[..4 * $count])) }
            #[inline(always)] fn straddling(self, next: Self) -> [Self; 4] {
                [self.slide::<1>(next), self.slide::<2>(next), self.slide::<{ $count - 2 }>(next), self.slide::<{ $count - 1 }>(next)]
            }
            #[inline(always)] fn splat_int(self, value: i32) -> $ints<S> { SimdBase::splat(self.simd, value) }
            #[inline(always)] fn load_ints(self, values: &[i32]) -> $ints<S> { $ints::from_slice(self.simd, &values[..$count]) }
            #[inline(always)] fn truncate(self) -> $ints<S> { self.to_int() }
            #[inline(always)] fn from_ints(ints: $ints<S>) -> Self { ints.to_float() }
            #[inline(always)] fn has_flag(ints: $ints<S>, flag: i32) -> $mask<S> { !(ints & flag).simd_eq(0) }
            #[inline(always)] fn at_most(self, limit: Self) -> Self { SimdBase::min(self, limit) }
            #[inline(always)] fn at_least(self, limit: Self) -> Self { SimdBase::max(self, limit) }
        }

        impl<S: Simd> IntLanes for $ints<S> {
            #[inline(always)] fn store(self, values: &mut [i32]) { self.store_slice(&mut values[..$count]) }
            #[inline(always)] fn plus(self, other: Self) -> Self { self + other }
            #[inline(always)] fn times(self, other: Self) -> Self { self * other }
            #[cfg(feature = "render")]
            #[inline(always)] fn shifted_left(self, bits: u32) -> Self { self << bits }
            #[cfg(feature = "render")]
            #[inline(always)] fn shifted_right(self, bits: u32) -> Self { self >> bits }
        }
    };
}

lanes!(8, f32x8, i32x8, mask32x8, u8x32);
lanes!(16, f32x16, i32x16, mask32x16, u8x64);
