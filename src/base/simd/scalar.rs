//! One lane: the reference, and the way that scalar code shares a kernel's arithmetic.

use super::{IntLanes, Lanes, Picks};

#[cfg_attr(optimised, inline(always))]
pub(super) fn pair_at(values: &[f32], index: i32) -> [f32; 2] {
    let index = index as u32 as usize;
    values[index..index + 2].try_into().expect("the range is of two")
}

#[rustfmt::skip]
impl Lanes for f32 {
    const COUNT: usize = 1;
    type Mask = bool;
    type Ints = i32;

    #[cfg_attr(optimised, inline(always))] fn splat(self, value: f32) -> Self { value }
    #[cfg_attr(optimised, inline(always))] fn load(self, values: &[f32]) -> Self { values[0] }
    #[cfg_attr(optimised, inline(always))] fn store(self, values: &mut [f32]) { values[0] = self }
    #[cfg_attr(optimised, inline(always))] fn abs(self) -> Self { f32::abs(self) }
    #[cfg_attr(optimised, inline(always))] fn sqrt(self) -> Self { f32::sqrt(self) }
    #[cfg_attr(optimised, inline(always))] fn less(self, other: Self) -> bool { self < other }
    #[cfg_attr(optimised, inline(always))] fn less_eq(self, other: Self) -> bool { self <= other }
    #[cfg_attr(optimised, inline(always))] fn select(mask: bool, yes: Self, no: Self) -> Self { if mask { yes } else { no } }
    #[cfg_attr(optimised, inline(always))] fn bits(mask: bool) -> u32 { mask.into() }
    #[cfg_attr(optimised, inline(always))] fn reversed(self) -> Self { self }
    #[cfg_attr(optimised, inline(always))] fn unzipped(self, next: Self) -> [Self; 2] { [self, next] }
    #[cfg_attr(optimised, inline(always))] fn picked(self, _: &Picks) -> Self { self }
    #[cfg_attr(optimised, inline(always))] fn straddling(self, _: Self) -> [Self; 2] { unreachable!("one lane straddles nothing") }
    #[cfg_attr(optimised, inline(always))] fn middles(self, _: Self) -> Self { unreachable!("one lane has no middle") }
    #[cfg_attr(optimised, inline(always))] fn transposed(self, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] { quad(0) }
    #[cfg_attr(optimised, inline(always))] fn pairs_at(self, values: &[f32], index: &i32) -> [Self; 2] { pair_at(values, *index) }
    #[cfg_attr(optimised, inline(always))] fn bit_pattern(self) -> i32 { self.to_bits() as i32 }
    #[cfg_attr(optimised, inline(always))] fn from_bit_pattern(ints: i32) -> Self { f32::from_bits(ints as u32) }
    #[cfg_attr(optimised, inline(always))] fn splat_int(self, value: i32) -> i32 { value }
    #[cfg_attr(optimised, inline(always))] fn load_ints(self, values: &[i32]) -> i32 { values[0] }
    #[cfg_attr(optimised, inline(always))] fn truncate(self) -> i32 { self as i32 }
    #[cfg_attr(optimised, inline(always))] fn from_ints(ints: i32) -> Self { ints as f32 }
    #[cfg_attr(optimised, inline(always))] fn has_flag(ints: i32, flag: i32) -> bool { ints & flag != 0 }
}

#[rustfmt::skip]
impl IntLanes for i32 {
    #[cfg_attr(optimised, inline(always))] fn store(self, values: &mut [i32]) { values[0] = self }
    #[cfg_attr(optimised, inline(always))] fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
    #[cfg_attr(optimised, inline(always))] fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
    #[cfg_attr(optimised, inline(always))] fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
    #[cfg(feature = "render")]
    #[cfg_attr(optimised, inline(always))] fn shifted_left(self, bits: u32) -> Self { self << bits }
    #[cfg(feature = "render")]
    #[cfg_attr(optimised, inline(always))] fn shifted_right(self, bits: u32) -> Self { self >> bits }
}
