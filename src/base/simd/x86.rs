//! Eight and sixteen lanes through `fearless_simd`, which detects them at run time.

use std::arch::x86_64::{
    __m128, __m256, __m512, _mm_castpd_ps, _mm_setr_pd, _mm256_max_ps, _mm256_min_ps,
    _mm256_permutevar8x32_ps, _mm256_set_m128, _mm256_shuffle_ps, _mm256_unpackhi_ps,
    _mm256_unpacklo_ps, _mm512_max_ps, _mm512_min_ps, _mm512_permutexvar_ps,
};

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Level, f32x8, f32x16, i32x8, i32x16, mask32x8, mask32x16};

use super::scalar::pair_at;
use super::{IntLanes, Kernel, Lanes, Picks};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Engine {
    Avx2(Avx2),
    Avx512(Avx512),
    /// Sixteen lanes as pairs of AVX2 vectors, which is no faster than eight.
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

    /// What `fearless_simd` asks for before it runs `simd`, and this CPU does not report.
    pub fn lacking(simd: super::Simd) -> Vec<&'static str> {
        macro_rules! absent {
            ($($name:tt)*) => {
                [$(($name, is_x86_feature_detected!($name))),*].iter().filter(|it| !it.1).map(|it| it.0).collect()
            };
        }
        match simd {
            super::Simd::Avx512 if !is_x86_feature_detected!("avx512f") => vec!["avx512f"],
            super::Simd::Avx512 => absent! {
                "adx" "aes" "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512ifma" "avx512vbmi"
                "avx512vbmi2" "avx512vl" "avx512vnni" "avx512vpopcntdq" "bmi1" "bmi2" "cmpxchg16b" "fma"
                "fxsr" "gfni" "lzcnt" "movbe" "pclmulqdq" "popcnt" "rdrand" "rdseed" "sha" "vaes"
                "vpclmulqdq" "xsave" "xsavec" "xsaveopt" "xsaves"
            },
            _ => absent! {
                "avx2" "bmi1" "bmi2" "cmpxchg16b" "f16c" "fma" "fxsr" "lzcnt" "movbe" "popcnt" "xsave"
            },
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
                    #[cfg_attr(optimised, inline(always))]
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
    #[cfg_attr(optimised, inline(always))]
    pub fn prefetch(_sse2: Sse2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn transpose(_avx2: Avx2, quads: [__m128; 8]) -> [__m256; 4] {
        let (a, b) = (_mm256_set_m128(quads[4], quads[0]), _mm256_set_m128(quads[5], quads[1]));
        let (c, d) = (_mm256_set_m128(quads[6], quads[2]), _mm256_set_m128(quads[7], quads[3]));
        let low = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let high = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(low.0, low.1),
            _mm256_shuffle_ps::<0xee>(low.0, low.1),
            _mm256_shuffle_ps::<0x44>(high.0, high.1),
            _mm256_shuffle_ps::<0xee>(high.0, high.1),
        ]
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn join(_avx2: Avx2, first: f64, second: f64) -> __m128 {
        _mm_castpd_ps(_mm_setr_pd(first, second))
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn unzip(_avx2: Avx2, a: __m128, b: __m128, c: __m128, d: __m128) -> [__m256; 2] {
        let (low, high) = (_mm256_set_m128(c, a), _mm256_set_m128(d, b));
        [_mm256_shuffle_ps::<0x88>(low, high), _mm256_shuffle_ps::<0xdd>(low, high)]
    }
);

// Intel defines these instructions to give the second operand when the two compare equal, which
// is what `Lanes` asks for. A comparison and a blend would cost a tick 5%.
fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn min_and_max_of_8(_avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
        [_mm256_min_ps(a, b), _mm256_max_ps(a, b)]
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn min_and_max_of_16(_avx512: Avx512, a: __m512, b: __m512) -> [__m512; 2] {
        [_mm512_min_ps(a, b), _mm512_max_ps(a, b)]
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn picks_of_8(_avx2: Avx2, values: __m256, picks: &Picks) -> __m256 {
        _mm256_permutevar8x32_ps(values, cast::<_, [_; 2]>(picks.0)[0])
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn picks_of_16(_avx512: Avx512, values: __m512, picks: &Picks) -> __m512 {
        _mm512_permutexvar_ps(cast(picks.0), values)
    }
);

fearless_simd::kernel!(
    #[cfg_attr(optimised, inline(always))]
    fn middles_of_8(_avx2: Avx2, a: __m256, b: __m256) -> __m256 {
        _mm256_shuffle_ps::<0x99>(a, b)
    }
);

/// What is written in intrinsics. The loads, which take each lane from a place of its own, go eight
/// lanes at a time. Gather instructions are no faster.
trait Intrinsic<S: Simd>: Sized {
    fn min_and_max(self, other: Self) -> [Self; 2];
    fn permuted(self, picks: &Picks) -> Self;
    fn inner_pairs(self, other: Self) -> Self;
    fn quads(simd: S, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    fn pairs(simd: S, values: &[f32], indices: &[i32]) -> [Self; 2];
}

#[cfg_attr(optimised, inline(always))]
fn avx2_of(simd: impl Simd) -> Avx2 {
    simd.level().as_avx2().expect("both engines have it")
}

macro_rules! eight {
    ($lane:ident => $value:expr) => {
        eight!($lane => $value; 0 1 2 3 4 5 6 7)
    };
    ($lane:ident => $value:expr; $($number:literal)*) => {
        [$({ let $lane = $number; $value }),*]
    };
}

impl<S: Simd> Intrinsic<S> for f32x8<S> {
    #[cfg_attr(optimised, inline(always))]
    fn inner_pairs(self, other: Self) -> Self {
        middles_of_8(avx2_of(self.simd), self.into(), other.into()).simd_into(self.simd)
    }

    #[cfg_attr(optimised, inline(always))]
    fn permuted(self, picks: &Picks) -> Self {
        picks_of_8(avx2_of(self.simd), self.into(), picks).simd_into(self.simd)
    }

    #[cfg_attr(optimised, inline(always))]
    fn min_and_max(self, other: Self) -> [Self; 2] {
        let [min, max] = min_and_max_of_8(avx2_of(self.simd), self.into(), other.into());
        [min.simd_into(self.simd), max.simd_into(self.simd)]
    }

    #[cfg_attr(optimised, inline(always))]
    fn quads(simd: S, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let [a, b, c, d] = transpose(avx2_of(simd), eight!(lane => cast(quad(lane))));
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
    }

    #[cfg_attr(optimised, inline(always))]
    fn pairs(simd: S, values: &[f32], indices: &[i32]) -> [Self; 2] {
        let avx2 = avx2_of(simd);
        macro_rules! from {
            ($lane:literal) => {
                join(
                    avx2,
                    cast(pair_at(values, indices[$lane])),
                    cast(pair_at(values, indices[$lane + 1])),
                )
            };
        }
        let [a, b] = unzip(avx2, from!(0), from!(2), from!(4), from!(6));
        [a.simd_into(simd), b.simd_into(simd)]
    }
}

impl<S: Simd> Intrinsic<S> for f32x16<S> {
    #[cfg_attr(optimised, inline(always))]
    fn inner_pairs(self, other: Self) -> Self {
        let (own, others) = (self.split(), other.split());
        own.0.inner_pairs(others.0).combine(own.1.inner_pairs(others.1))
    }

    #[cfg_attr(optimised, inline(always))]
    fn permuted(self, picks: &Picks) -> Self {
        match self.simd.level().as_avx512() {
            Some(avx512) => picks_of_16(avx512, self.into(), picks).simd_into(self.simd),
            None => picks.0.map(|lane| self[lane as usize]).simd_into(self.simd),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn min_and_max(self, other: Self) -> [Self; 2] {
        if let Some(avx512) = self.simd.level().as_avx512() {
            let [min, max] = min_and_max_of_16(avx512, self.into(), other.into());
            return [min.simd_into(self.simd), max.simd_into(self.simd)];
        }
        let (own, others) = (self.split(), other.split());
        let (low, high) = (own.0.min_and_max(others.0), own.1.min_and_max(others.1));
        [low[0].combine(high[0]), low[1].combine(high[1])]
    }

    #[cfg_attr(optimised, inline(always))]
    fn quads(simd: S, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let [a, b, c, d] = f32x8::quads(simd, &quad);
        let [e, f, g, h] = f32x8::quads(simd, |lane| quad(8 + lane));
        [a.combine(e), b.combine(f), c.combine(g), d.combine(h)]
    }

    #[cfg_attr(optimised, inline(always))]
    fn pairs(simd: S, values: &[f32], indices: &[i32]) -> [Self; 2] {
        let [a, b] = f32x8::pairs(simd, values, indices);
        let [c, d] = f32x8::pairs(simd, values, &indices[8..]);
        [a.combine(c), b.combine(d)]
    }
}

#[rustfmt::skip]
macro_rules! lanes {
    ($count:literal, $floats:ident, $ints:ident, $mask:ident) => {
        impl<S: Simd> Lanes for $floats<S> {
            const COUNT: usize = $count;
            type Mask = $mask<S>;
            type Ints = $ints<S>;

            #[cfg_attr(optimised, inline(always))] fn splat(self, value: f32) -> Self { SimdBase::splat(self.simd, value) }
            #[cfg_attr(optimised, inline(always))] fn load(self, values: &[f32]) -> Self { Self::from_slice(self.simd, &values[..$count]) }
            #[cfg_attr(optimised, inline(always))] fn store(self, values: &mut [f32]) { self.store_slice(&mut values[..$count]) }
            #[cfg_attr(optimised, inline(always))] fn abs(self) -> Self { SimdBase::abs(self) }
            #[cfg_attr(optimised, inline(always))] fn sqrt(self) -> Self { SimdFloat::sqrt(self) }
            #[cfg_attr(optimised, inline(always))] fn at_most(self, limit: Self) -> Self { self.min_and_max(limit)[0] }
            #[cfg_attr(optimised, inline(always))] fn at_least(self, limit: Self) -> Self { self.min_and_max(limit)[1] }
            #[cfg_attr(optimised, inline(always))] fn less(self, other: Self) -> $mask<S> { self.simd_lt(other) }
            #[cfg_attr(optimised, inline(always))] fn less_eq(self, other: Self) -> $mask<S> { self.simd_le(other) }
            #[cfg_attr(optimised, inline(always))] fn select(mask: $mask<S>, yes: Self, no: Self) -> Self { mask.select(yes, no) }
            #[cfg_attr(optimised, inline(always))] fn bits(mask: $mask<S>) -> u32 { mask.to_bitmask() as u32 }
            #[cfg_attr(optimised, inline(always))] fn reversed(self) -> Self { self.reverse() }
            #[cfg_attr(optimised, inline(always))] fn unzipped(self, next: Self) -> [Self; 2] { self.deinterleave(next).into() }
            #[cfg_attr(optimised, inline(always))] fn picked(self, picks: &Picks) -> Self { self.permuted(picks) }
            #[cfg_attr(optimised, inline(always))] fn straddling(self, next: Self) -> [Self; 2] { [self.slide::<2>(next), self.slide::<{ $count - 2 }>(next)] }
            #[cfg_attr(optimised, inline(always))] fn middles(self, other: Self) -> Self { self.inner_pairs(other) }
            #[cfg_attr(optimised, inline(always))] fn transposed(self, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] { Self::quads(self.simd, quad) }
            #[cfg_attr(optimised, inline(always))] fn pairs_at(self, values: &[f32], indices: &$ints<S>) -> [Self; 2] { Self::pairs(self.simd, values, indices.as_slice()) }
            #[cfg_attr(optimised, inline(always))] fn bit_pattern(self) -> $ints<S> { self.bitcast() }
            #[cfg_attr(optimised, inline(always))] fn from_bit_pattern(ints: $ints<S>) -> Self { ints.bitcast() }
            #[cfg_attr(optimised, inline(always))] fn splat_int(self, value: i32) -> $ints<S> { SimdBase::splat(self.simd, value) }
            #[cfg_attr(optimised, inline(always))] fn load_ints(self, values: &[i32]) -> $ints<S> { $ints::from_slice(self.simd, &values[..$count]) }
            #[cfg_attr(optimised, inline(always))] fn truncate(self) -> $ints<S> { self.to_int() }
            #[cfg_attr(optimised, inline(always))] fn from_ints(ints: $ints<S>) -> Self { ints.to_float() }
            #[cfg_attr(optimised, inline(always))] fn has_flag(ints: $ints<S>, flag: i32) -> $mask<S> { !(ints & flag).simd_eq(0) }
            #[cfg_attr(optimised, inline(always))] fn only(self, mask: $mask<S>) -> Self { (self.bit_pattern() & mask.to_vector()).bitcast() }
        }

        impl<S: Simd> IntLanes for $ints<S> {
            #[cfg_attr(optimised, inline(always))] fn store(self, values: &mut [i32]) { self.store_slice(&mut values[..$count]) }
            #[cfg_attr(optimised, inline(always))] fn plus(self, other: Self) -> Self { self + other }
            #[cfg_attr(optimised, inline(always))] fn minus(self, other: Self) -> Self { self - other }
            #[cfg_attr(optimised, inline(always))] fn times(self, other: Self) -> Self { self * other }
            #[cfg(feature = "render")]
            #[cfg_attr(optimised, inline(always))] fn shifted_left(self, bits: u32) -> Self { self << bits }
            #[cfg(feature = "render")]
            #[cfg_attr(optimised, inline(always))] fn shifted_right(self, bits: u32) -> Self { self >> bits }
        }
    };
}

lanes!(8, f32x8, i32x8, mask32x8);
lanes!(16, f32x16, i32x16, mask32x16);
