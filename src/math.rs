//! Exact geometry, and arithmetic that gives the same bits on every platform.
//!
//! Shapes are [`Area`]s in whole units of 1/256 px. Motion is worked out in floats relative to a
//! nearby [`Origin`], so it is as precise a million pixels out as at the centre.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::error::{in_range, in_world};
use crate::simd::Lanes;
use crate::{Result, limits};

/// Shape units in a pixel.
pub(crate) const UNITS: f32 = 256.0;
/// Ledger units in a square pixel.
pub(crate) const VOLUME_UNITS: f64 = 65_536.0;
/// The world's edge, in shape units.
pub(crate) const EDGE: i32 = (limits::EXTENT * UNITS) as i32;

pub(crate) fn to_units(px: f32) -> i32 {
    (px * UNITS).round() as i32
}

pub(crate) fn to_px(units: i32) -> f32 {
    units as f32 / UNITS
}

/// A rectangle in shape units; `right` and `bottom` are just outside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}
codec!(Area { left, top, right, bottom });

impl Area {
    pub const WORLD: Self = Self { left: -EDGE, top: -EDGE, right: EDGE, bottom: EDGE };

    /// Snaps a caller's rectangle, which must have some size and lie in the world.
    pub fn checked(top_left: [f32; 2], size: [f32; 2]) -> Result<Self> {
        in_world("position", top_left)?;
        let [x, y] = top_left;
        in_range("width", size[0], 1.0 / UNITS, limits::EXTENT - x)?;
        in_range("height", size[1], 1.0 / UNITS, limits::EXTENT - y)?;
        let (left, top) = (to_units(x), to_units(y));
        // Snapping the far edge itself keeps rectangles that abut in floats abutting.
        let far = |near: f32, size: f32, snapped: i32| {
            let edge = ((f64::from(near) + f64::from(size)) * f64::from(UNITS)).round() as i32;
            edge.max(snapped + 1).min(EDGE)
        };
        Ok(Self { left, top, right: far(x, size[0], left), bottom: far(y, size[1], top) })
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn volume(self) -> i64 {
        i64::from(self.width()) * i64::from(self.height())
    }

    pub fn top_left(self) -> [f32; 2] {
        [to_px(self.left), to_px(self.top)]
    }

    pub fn size(self) -> [f32; 2] {
        [to_px(self.width()), to_px(self.height())]
    }

    /// Has some size and lies in the world.
    pub fn is_sound(self) -> bool {
        self.left < self.right && self.top < self.bottom && self.union(Self::WORLD) == Self::WORLD
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.left < other.right)
            & (other.left < self.right)
            & (self.top < other.bottom)
            & (other.top < self.bottom)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn grown(self, units: i32) -> Self {
        Self {
            left: self.left - units,
            top: self.top - units,
            right: self.right + units,
            bottom: self.bottom + units,
        }
    }

    pub fn shifted(self, [x, y]: [i32; 2]) -> Self {
        Self {
            left: self.left + x,
            top: self.top + y,
            right: self.right + x,
            bottom: self.bottom + y,
        }
    }
}

/// A rectangle in px from an [`Origin`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn around(centre: Vec2, half: Vec2) -> Self {
        Self { left: centre.x, top: centre.y, right: centre.x, bottom: centre.y }.grown(half)
    }

    pub fn grown(self, by: Vec2) -> Self {
        Self {
            left: self.left - by.x,
            top: self.top - by.y,
            right: self.right + by.x,
            bottom: self.bottom + by.y,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.at_most(other.left),
            top: self.top.at_most(other.top),
            right: self.right.at_least(other.right),
            bottom: self.bottom.at_least(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.at_least(other.left),
            top: self.top.at_least(other.top),
            right: self.right.at_most(other.right),
            bottom: self.bottom.at_most(other.bottom),
        }
    }

    /// A point on the outline is held.
    pub fn holds(self, point: Vec2) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.top..=self.bottom).contains(&point.y)
    }

    /// Rectangles that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        (self.left < other.right)
            & (other.left < self.right)
            & (self.top < other.bottom)
            & (other.top < self.bottom)
    }

    /// Whether `other` is inside, and nowhere on the outline.
    pub fn encloses(self, other: Self) -> bool {
        (self.left < other.left)
            & (other.right < self.right)
            & (self.top < other.top)
            & (other.bottom < self.bottom)
    }

    /// A point on the outline is not inside.
    pub fn surrounds(self, point: Vec2) -> bool {
        self.overlaps(Self::around(point, Vec2::ZERO))
    }

    pub fn centre(self) -> Vec2 {
        Vec2::new(self.left + self.right, self.top + self.bottom) * 0.5
    }

    pub fn size(self) -> Vec2 {
        Vec2::new(self.right - self.left, self.bottom - self.top)
    }

    /// The larger of the gaps along the two axes; negative when they overlap.
    pub fn gap(self, other: Self) -> f32 {
        let across = (other.left - self.right).at_least(self.left - other.right);
        across.at_least((other.top - self.bottom).at_least(self.top - other.bottom))
    }
}

/// A whole-pixel point, in shape units, from which nearby things are measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub x: i32,
    pub y: i32,
}
codec!(Origin { x, y });

impl Origin {
    /// Splits a point into the nearest origin and the rest, exactly.
    pub fn split(point: impl Into<Vec2>) -> (Self, Vec2) {
        Self::default().nearest(point.into())
    }

    /// The origin nearest to a point measured from this one, and the point measured from that.
    pub fn nearest(self, point: Vec2) -> (Self, Vec2) {
        let whole = Vec2::new(point.x.round(), point.y.round());
        (Self { x: self.x + to_units(whole.x), y: self.y + to_units(whole.y) }, point - whole)
    }

    pub fn to_world(self, point: Vec2) -> [f32; 2] {
        [to_px(self.x) + point.x, to_px(self.y) + point.y]
    }

    /// A pool's level, measured from here.
    pub fn level(self, level: f64) -> f32 {
        (level - f64::from(self.y) / f64::from(UNITS)) as f32
    }

    pub fn rect(self, area: Area) -> Rect {
        Rect {
            left: to_px(area.left - self.x),
            top: to_px(area.top - self.y),
            right: to_px(area.right - self.x),
            bottom: to_px(area.bottom - self.y),
        }
    }

    /// An area that covers `rect` with a little to spare.
    #[inline]
    pub fn cover(self, rect: Rect) -> Area {
        let edges = wide::f32x4::from_array([rect.left, rect.top, rect.right, rect.bottom]);
        let [left, top, right, bottom] = (edges * UNITS).trunc_int().to_array();
        Area { left, top, right, bottom }.shifted([self.x, self.y]).grown(4)
    }
}

/// Sine and cosine of an angle in turns, within 4e-7, for angles of up to a million turns.
#[inline(always)]
pub(crate) fn sin_cos<L: Lanes>(turns: L) -> (L, L) {
    let (sine, to_crossing) = sine_and_crossing(turns);
    (sine, quarter_sine(to_crossing))
}

/// The same with a cosine that is only within 0.005, as is enough for a derivative.
#[inline(always)]
pub(crate) fn sin_rough_cos<L: Lanes>(turns: L) -> (L, L) {
    let (sine, to_crossing) = sine_and_crossing(turns);
    (sine, (to_crossing * to_crossing * -35.363_71 + 6.192_265) * to_crossing)
}

/// The sine, and the angle of up to a quarter turn whose sine is the cosine.
#[inline(always)]
fn sine_and_crossing<L: Lanes>(turns: L) -> (L, L) {
    let x = turns - turns.nearest_whole();
    let folded = x.at_least(x.splat(-0.5) - x).at_most(x.splat(0.5) - x);
    (quarter_sine(folded), x.splat(0.25) - x.abs())
}

/// The sine of up to a quarter turn either way: a minimax polynomial.
#[inline(always)]
fn quarter_sine<L: Lanes>(turns: L) -> L {
    let square = turns * turns;
    let high = (square * 39.536_705 - 76.549_78) * square + 81.601_006;
    ((high * square - 41.341_656) * square + TAU) * turns
}

/// The unit vector at `radians` from +x towards +y.
pub(crate) fn direction(radians: f32) -> Vec2 {
    let (sin, cos) = sin_cos(radians / TAU);
    Vec2::new(cos, sin)
}

/// The share of a disc that lies below a chord, given the share of its diameter that does.
#[inline(always)]
pub(crate) fn disc_share<L: Lanes>(depth: L) -> L {
    let (half, rest) = (depth.splat(0.5), depth.splat(1.0) - depth);
    let cap = depth.at_most(rest);
    // The series for a circular segment, with its last terms fitted to give 1/2 at 1/2.
    let series = ((cap * 0.053_332 + 0.0885) * cap + 0.509_296) * cap;
    let share = cap * cap.sqrt() * (depth.splat(1.697_653) - series);
    L::select(depth.less(half), share, depth.splat(1.0) - share)
}

/// A counter-based random number in `0..1`: the same `seed` and `counter` always give the same.
pub(crate) fn random(seed: u64, counter: u64) -> f32 {
    let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&counter.to_le_bytes(), seed);
    (bits >> 40) as f32 / (1 << 24) as f32
}

#[cfg(test)]
#[allow(clippy::disallowed_methods)]
mod tests {
    use super::*;

    #[test]
    fn sin_cos_matches_the_platform() {
        for step in -5000..5000 {
            let turns = step as f32 / 1777.0;
            let (sin, cos) = sin_cos(turns);
            let exact = (f64::from(turns) * std::f64::consts::TAU).sin_cos();
            assert!((f64::from(sin) - exact.0).abs() < 4e-7, "sin of {turns}");
            assert!((f64::from(cos) - exact.1).abs() < 4e-7, "cos of {turns}");
        }
    }

    #[test]
    fn disc_share_matches_the_segment_formula() {
        for step in 0..=100 {
            let depth = step as f32 / 100.0;
            let angle = 2.0 * (1.0 - 2.0 * depth).acos();
            assert!((disc_share(depth) - (angle - angle.sin()) / TAU).abs() < 2e-4, "at {depth}");
        }
    }
}
