//! Colours in lanes, and the few curves that shaders are made of.

use std::ops::{Add, Mul};

use crate::base::simd::{IntLanes, Lanes};

/// Each channel runs from 0 to 255, and may stray outside until it is packed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Rgb<L = f32>(pub L, pub L, pub L);

impl Rgb {
    pub const WHITE: Self = Self(255.0, 255.0, 255.0);

    /// From `0xRRGGBB`.
    pub const fn hex(code: u32) -> Self {
        Self((code >> 16) as f32, (code >> 8 & 255) as f32, (code & 255) as f32)
    }

    /// In every lane of the instruction set of `like`.
    #[cfg_attr(optimised, inline(always))]
    pub fn splat<L: Lanes>(self, like: L) -> Rgb<L> {
        Rgb(like.splat(self.0), like.splat(self.1), like.splat(self.2))
    }
}

impl<const N: usize> From<[u8; N]> for Rgb {
    fn from(bytes: [u8; N]) -> Self {
        Self(bytes[0].into(), bytes[1].into(), bytes[2].into())
    }
}

/// Where each of four bytes is once they are read as a word.
const SHIFTS: [u32; 4] =
    if cfg!(target_endian = "little") { [0, 8, 16, 24] } else { [24, 16, 8, 0] };
const OPAQUE: i32 = i32::from_ne_bytes([0, 0, 0, 255]);

impl<L: Lanes> Rgb<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn unpack(zero: L, pixels: L::Ints) -> Self {
        Self(byte(zero, pixels, 0), byte(zero, pixels, 1), byte(zero, pixels, 2))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn pack(self) -> L::Ints {
        #[cfg_attr(optimised, inline(always))]
        fn place<L: Lanes>(channel: L, shift: u32) -> L::Ints {
            (channel + 0.5).within(0.0, 255.0).truncate().shifted_left(shift)
        }
        let color = place(self.0, SHIFTS[0]) | place(self.1, SHIFTS[1]) | place(self.2, SHIFTS[2]);
        color | self.0.splat_int(OPAQUE)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn mix(self, other: Self, share: L) -> Self {
        Self(mix(self.0, other.0, share), mix(self.1, other.1, share), mix(self.2, other.2, share))
    }

    /// Goes `share` of the way to one colour.
    #[cfg_attr(optimised, inline(always))]
    pub fn toward(self, color: Rgb, share: L) -> Self {
        self.mix(color.splat(share), share)
    }

    /// Adds `amount` of a light.
    #[cfg_attr(optimised, inline(always))]
    pub fn lit(self, light: Rgb, amount: L) -> Self {
        self + light.splat(amount) * amount
    }
}

impl<L: Lanes> Add for Rgb<L> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<L: Lanes> Mul<L> for Rgb<L> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn mul(self, by: L) -> Self {
        Self(self.0 * by, self.1 * by, self.2 * by)
    }
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn byte<L: Lanes>(zero: L, words: L::Ints, which: usize) -> L {
    L::from_ints(words.shifted_right(SHIFTS[which]) & zero.splat_int(255))
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn mix<L: Lanes>(from: L, to: L, share: L) -> L {
    from + (to - from) * share
}

/// Limited to 0..=1.
#[cfg_attr(optimised, inline(always))]
pub(super) fn unit<L: Lanes>(value: L) -> L {
    value.within(0.0, 1.0)
}

/// 1 at 0, falling to 0 at 1.
#[cfg_attr(optimised, inline(always))]
pub(super) fn fade<L: Lanes>(value: L) -> L {
    unit(-value + 1.0)
}

/// An S from 0 at 0 to 1 at 1.
#[cfg_attr(optimised, inline(always))]
pub(super) fn smooth<L: Lanes>(value: L) -> L {
    let value = unit(value);
    value * value * (value * -2.0 + 3.0)
}

/// Two parabolas, within 6% of a sine: enough for decoration, at a third of the cost.
#[cfg_attr(optimised, inline(always))]
pub(super) fn sine<L: Lanes>(turns: L) -> L {
    let x = turns - turns.nearest_whole();
    x * (x.abs() * -16.0 + 8.0)
}

/// For values under 2²².
#[cfg_attr(optimised, inline(always))]
pub(super) fn floor<L: Lanes>(value: L) -> L {
    let nearest = value.nearest_whole();
    L::select(value.less(nearest), nearest - 1.0, nearest)
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn fract<L: Lanes>(value: L) -> L {
    value - floor(value)
}

/// Whether any lane is above zero.
#[cfg_attr(optimised, inline(always))]
pub(super) fn any<L: Lanes>(amount: L) -> bool {
    L::any(amount.is_positive())
}

/// A random number from 0 to 1 for each cell of a grid. It repeats after 64 cells each way.
#[cfg_attr(optimised, inline(always))]
pub(super) fn speckle<L: Lanes>(column: L, row: L) -> L {
    let low = column.splat_int(63);
    let cell = (column.truncate() & low) | (row.truncate() & low).shifted_left(6);
    let once = cell.plus(low).times(column.splat_int(0x2c1b_3c6d));
    let twice = once.times(once.shifted_right(13) | column.splat_int(1));
    L::from_ints(twice.shifted_right(20) & column.splat_int(255)) * (1.0 / 255.0)
}
