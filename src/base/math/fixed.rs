//! Exact geometry: shapes are [`IRect`]s in whole units of 1/256 px.

use crate::base::codec::{Decode, Decoder, Encode, Encoder};
use crate::base::error::{in_range, in_world};
use crate::base::{Result, limits};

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

/// A rectangle in whole shape units; `right` and `bottom` are just outside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IRect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Encode for IRect {
    #[inline]
    fn encode(&self, out: &mut impl Encoder) {
        let Self { left, top, right, bottom } = *self;
        for (name, side) in [("left", left), ("top", top), ("right", right), ("bottom", bottom)] {
            out.scaled(name, side, UNITS.into());
        }
    }
}

impl Decode for IRect {
    fn decode(input: &mut Decoder) -> Result<Self> {
        Decode::decode(input).map(|[left, top, right, bottom]: [i32; 4]| Self {
            left,
            top,
            right,
            bottom,
        })
    }
}

impl IRect {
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

    /// The one unit that has its top left corner at a point.
    pub fn cell([left, top]: [i32; 2]) -> Self {
        Self { left, top, right: left + 1, bottom: top + 1 }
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

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// Has some size and lies in the world.
    pub fn is_sound(self) -> bool {
        !self.is_empty() && self.union(Self::WORLD) == Self::WORLD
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
