//! The operations that kernels may use: only those that every instruction set rounds alike.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The widest vector. Buffers are padded to a multiple of it.
pub(crate) const MAX_LANES: usize = 16;

/// For each lane of a result, the lane that it is taken from.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Picks(pub [u32; MAX_LANES]);

/// A vector of `f32`, or a plain `f32`.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    const COUNT: usize;
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;
    type Ints: IntLanes;

    /// `value` in every lane. Here and in the loads, `self` only names the instruction set.
    fn splat(self, value: f32) -> Self;
    /// The first `COUNT` of `values`.
    fn load(self, values: &[f32]) -> Self;
    fn store(self, values: &mut [f32]);
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn less_eq(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One bit a lane, the first lane lowest.
    fn bits(mask: Self::Mask) -> u32;

    fn reversed(self) -> Self;
    /// The even lanes of this and `next`, and the odd ones.
    fn unzipped(self, next: Self) -> [Self; 2];
    fn picked(self, picks: &Picks) -> Self;
    /// The vectors that lie across the join of this one and `next`, starting two lanes into this
    /// one, and two short of `next`. Not for a single lane.
    fn straddling(self, next: Self) -> [Self; 2];
    /// In each four lanes, the middle two of this one and then those of `other`. Not for a single lane.
    fn middles(self, other: Self) -> Self;

    /// The first, second, third and fourth value of each lane's `quad`.
    fn transposed(self, quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    /// The value at each lane's index, and the one after it.
    fn pairs_at(self, values: &[f32], indices: &Self::Ints) -> [Self; 2];

    fn splat_int(self, value: i32) -> Self::Ints;
    fn load_ints(self, values: &[i32]) -> Self::Ints;
    /// Rounds towards zero. The value must fit an `i32`.
    fn truncate(self) -> Self::Ints;
    fn from_ints(ints: Self::Ints) -> Self;
    fn bit_pattern(self) -> Self::Ints;
    fn from_bit_pattern(ints: Self::Ints) -> Self;
    /// Lanes that have any of the bits of `flag` set.
    fn has_flag(ints: Self::Ints, flag: i32) -> Self::Mask;

    /// The lesser; `limit` when they compare equal, as zeros of either sign do. No crate's `min`
    /// promises that, so this is a comparison.
    #[cfg_attr(optimised, inline(always))]
    fn at_most(self, limit: Self) -> Self {
        Self::select(self.less(limit), self, limit)
    }

    /// The greater; `limit` when they compare equal.
    #[cfg_attr(optimised, inline(always))]
    fn at_least(self, limit: Self) -> Self {
        Self::select(limit.less(self), self, limit)
    }

    #[cfg_attr(optimised, inline(always))]
    fn within(self, min: f32, max: f32) -> Self {
        self.at_least(self.splat(min)).at_most(self.splat(max))
    }

    #[cfg_attr(optimised, inline(always))]
    fn between(self, min: Self, max: Self) -> Self {
        self.at_least(min).at_most(max)
    }

    /// Zero in the other lanes.
    #[cfg_attr(optimised, inline(always))]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.splat(0.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn is_positive(self) -> Self::Mask {
        self.splat(0.0).less(self)
    }

    /// 1 where `mask` is set and else 0, which is how a record keeps a flag.
    #[cfg_attr(optimised, inline(always))]
    fn flag(self, mask: Self::Mask) -> Self {
        self.splat(1.0).only(mask)
    }

    /// `value` in every lane of a mask.
    #[cfg_attr(optimised, inline(always))]
    fn mask(self, value: bool) -> Self::Mask {
        self.splat(f32::from(value)).is_positive()
    }

    #[cfg_attr(optimised, inline(always))]
    fn any(mask: Self::Mask) -> bool {
        Self::bits(mask) != 0
    }

    #[cfg_attr(optimised, inline(always))]
    fn all(mask: Self::Mask) -> bool {
        Self::bits(mask) == (1 << Self::COUNT) - 1
    }

    #[cfg_attr(optimised, inline(always))]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }

    /// The nearest whole number, for values under 2²².
    #[cfg_attr(optimised, inline(always))]
    fn nearest_whole(self) -> Self {
        const NO_FRACTION: f32 = 12_582_912.0;
        (self + NO_FRACTION) - NO_FRACTION
    }

    /// 0, 1, 2 and so on.
    #[cfg_attr(optimised, inline(always))]
    fn lane_numbers(self) -> Self {
        const NUMBERS: [f32; MAX_LANES] =
            [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
        self.load(&NUMBERS)
    }
}

/// A vector of `i32` with wrapping arithmetic.
pub(crate) trait IntLanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn store(self, values: &mut [i32]);
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    #[cfg(feature = "render")]
    fn shifted_left(self, bits: u32) -> Self;
    /// Copies the sign bit.
    #[cfg(feature = "render")]
    fn shifted_right(self, bits: u32) -> Self;
}
