//! Four lanes through `wide`, which picks its instructions at build time.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::scalar::pair_at;
use super::{IntLanes, Lanes, Picks};

#[cfg_attr(optimised, inline(always))]
fn first_four<T: Copy>(values: &[T]) -> [T; 4] {
    *values.first_chunk().expect("buffers are padded to whole vectors")
}

#[rustfmt::skip]
impl Lanes for f32x4 {
    const COUNT: usize = 4;
    type Mask = Self;
    type Ints = i32x4;

    #[cfg_attr(optimised, inline(always))] fn splat(self, value: f32) -> Self { f32x4::splat(value) }
    #[cfg_attr(optimised, inline(always))] fn load(self, values: &[f32]) -> Self { f32x4::from_array(first_four(values)) }
    #[cfg_attr(optimised, inline(always))] fn store(self, values: &mut [f32]) { values[..4].copy_from_slice(self.as_array()) }
    #[cfg_attr(optimised, inline(always))] fn abs(self) -> Self { f32x4::abs(self) }
    #[cfg_attr(optimised, inline(always))] fn sqrt(self) -> Self { f32x4::sqrt(self) }
    #[cfg_attr(optimised, inline(always))] fn less(self, other: Self) -> Self { self.simd_lt(other) }
    #[cfg_attr(optimised, inline(always))] fn less_eq(self, other: Self) -> Self { self.simd_le(other) }
    #[cfg_attr(optimised, inline(always))] fn select(mask: Self, yes: Self, no: Self) -> Self { mask.select(yes, no) }
    #[cfg_attr(optimised, inline(always))] fn bits(mask: Self) -> u32 { mask.to_bitmask() }
    #[cfg_attr(optimised, inline(always))] fn reversed(self) -> Self { let [a, b, c, d] = self.to_array(); f32x4::from_array([d, c, b, a]) }
    #[cfg_attr(optimised, inline(always))] fn unzipped(self, next: Self) -> [Self; 2] {
        let ([a, b, c, d], [e, f, g, h]) = (self.to_array(), next.to_array());
        [f32x4::from_array([a, c, e, g]), f32x4::from_array([b, d, f, h])]
    }
    #[cfg_attr(optimised, inline(always))] fn picked(self, picks: &Picks) -> Self { f32x4::from_array([0, 1, 2, 3].map(|lane| self.as_array()[picks.0[lane] as usize % 4])) }
    #[cfg_attr(optimised, inline(always))] fn middles(self, other: Self) -> Self {
        let ([_, a, b, _], [_, c, d, _]) = (self.to_array(), other.to_array());
        f32x4::from_array([a, b, c, d])
    }
    #[cfg_attr(optimised, inline(always))] fn straddling(self, next: Self) -> [Self; 2] {
        let ([.., a, b], [c, d, ..]) = (self.to_array(), next.to_array());
        [f32x4::from_array([a, b, c, d]); 2]
    }
    #[cfg_attr(optimised, inline(always))] fn transposed(self, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        f32x4::transpose([quad(0).into(), quad(1).into(), quad(2).into(), quad(3).into()])
    }
    #[cfg_attr(optimised, inline(always))] fn pairs_at(self, values: &[f32], indices: &i32x4) -> [Self; 2] {
        let [a, b, c, d] = indices.to_array();
        let [low, high]: [Self; 2] = cast([pair_at(values, a), pair_at(values, b), pair_at(values, c), pair_at(values, d)]);
        low.unzipped(high)
    }
    #[cfg_attr(optimised, inline(always))] fn bit_pattern(self) -> i32x4 { cast(self) }
    #[cfg_attr(optimised, inline(always))] fn from_bit_pattern(ints: i32x4) -> Self { cast(ints) }
    #[cfg_attr(optimised, inline(always))] fn splat_int(self, value: i32) -> i32x4 { i32x4::splat(value) }
    #[cfg_attr(optimised, inline(always))] fn load_ints(self, values: &[i32]) -> i32x4 { i32x4::from_array(first_four(values)) }
    #[cfg_attr(optimised, inline(always))] fn truncate(self) -> i32x4 { self.fast_trunc_int() }
    #[cfg_attr(optimised, inline(always))] fn from_ints(ints: i32x4) -> Self { f32x4::from_i32x4(ints) }
    #[cfg_attr(optimised, inline(always))] fn has_flag(ints: i32x4, flag: i32) -> Self { cast(!(ints & i32x4::splat(flag)).simd_eq(i32x4::ZERO)) }

    #[cfg_attr(optimised, inline(always))] fn only(self, mask: Self) -> Self { self & mask }
}

#[rustfmt::skip]
impl IntLanes for i32x4 {
    #[cfg_attr(optimised, inline(always))] fn store(self, values: &mut [i32]) { values[..4].copy_from_slice(self.as_array()) }
    #[cfg_attr(optimised, inline(always))] fn plus(self, other: Self) -> Self { self + other }
    #[cfg_attr(optimised, inline(always))] fn minus(self, other: Self) -> Self { self - other }
    #[cfg_attr(optimised, inline(always))] fn times(self, other: Self) -> Self { self * other }
    #[cfg(feature = "render")]
    #[cfg_attr(optimised, inline(always))] fn shifted_left(self, bits: u32) -> Self { self << bits }
    #[cfg(feature = "render")]
    #[cfg_attr(optimised, inline(always))] fn shifted_right(self, bits: u32) -> Self { self >> bits }
}
