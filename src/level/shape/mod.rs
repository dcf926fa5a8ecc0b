//! Everything that an editor draws, as upright rectangles and slices.

mod area;
mod outline;
mod placing;
mod runs;

use super::error::{LevelError, Result};
use crate::base::limits::EXTENT;
use crate::base::math::{IRect, UNITS};
pub use area::union_area;
pub use outline::Outline;
pub use placing::Placing;
pub use runs::{Run, stack};

/// How far from the origin the world reaches, in px.
const REACH: f64 = EXTENT as f64;
const UNITS_PER_PX: f64 = UNITS as f64;

/// A top left corner and a size, in px.
pub type Placed = ([f32; 2], [f32; 2]);

impl IRect {
    /// From its top left and bottom right corners, in px.
    pub(super) fn snapped([left, top]: [f64; 2], [right, bottom]: [f64; 2]) -> Result<Self> {
        Ok(Self { top: snap(top)?, left: snap(left)?, bottom: snap(bottom)?, right: snap(right)? })
    }

    /// As much of a rectangle as is within the world's reach.
    pub(super) fn clamped(min: [f64; 2], max: [f64; 2]) -> Self {
        let clamp = |corner: [f64; 2]| corner.map(|px| px.clamp(-REACH, REACH));
        Self::snapped(clamp(min), clamp(max)).unwrap_or_default()
    }

    pub(super) fn from_placed(&(corner, size): &Placed) -> Self {
        let corner = corner.map(f64::from);
        Self::clamped(corner, [0, 1].map(|axis| corner[axis] + f64::from(size[axis])))
    }

    /// The [`union`](Self::union), where either may be empty.
    pub(super) fn including(self, other: Self) -> Self {
        let parts = [self, other].into_iter().filter(|rect| !rect.is_empty());
        parts.reduce(Self::union).unwrap_or(other)
    }

    pub(super) fn placed(self) -> Placed {
        (self.top_left(), self.size())
    }

    /// From the top down, as a person would list them.
    pub(super) fn reading_order(&self) -> [i32; 4] {
        [self.top, self.left, self.bottom, self.right]
    }
}

/// The nearest whole number of units that an `f32` can hand to the world.
fn round(units: f64) -> i32 {
    units.round() as f32 as i32
}

pub fn snap(px: f64) -> Result<i32> {
    if px.abs() <= REACH {
        return Ok(round(px * UNITS_PER_PX));
    }
    Err(LevelError::new(
        format!("a shape reaches {:?} px, over the limit of {REACH} px from the origin", px as f32),
        "move it nearer, or make it smaller",
    ))
}
