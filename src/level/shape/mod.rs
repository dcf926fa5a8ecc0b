//! Everything that an editor draws, as upright rectangles.

mod area;
mod outline;
mod runs;

use super::error::{LevelError, Result};
pub use area::union_area;
pub use outline::Outline;
pub use runs::{Run, stack};

/// Shapes snap to this many units a pixel, as the world's do.
pub const UNITS_PER_PX: f64 = crate::math::UNITS as f64;
/// How far from the origin the world reaches, in px.
const REACH: f64 = crate::limits::EXTENT as f64;

/// A top left corner and a size, in px.
pub type Placed = ([f32; 2], [f32; 2]);

/// An upright rectangle, in units of 1/256 px.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rect {
    pub top: i32,
    pub left: i32,
    pub bottom: i32,
    pub right: i32,
}

impl Rect {
    /// From its top left and bottom right corners, in px.
    pub fn snapped([left, top]: [f64; 2], [right, bottom]: [f64; 2]) -> Result<Self> {
        Ok(Self { top: snap(top)?, left: snap(left)?, bottom: snap(bottom)?, right: snap(right)? })
    }

    /// As much of a rectangle as is within the world's reach.
    pub fn clamped(min: [f64; 2], max: [f64; 2]) -> Self {
        let clamp = |corner: [f64; 2]| corner.map(|px| px.clamp(-REACH, REACH));
        Self::snapped(clamp(min), clamp(max)).unwrap_or_default()
    }

    pub fn from_placed(&(corner, size): &Placed) -> Self {
        let corner = corner.map(f64::from);
        Self::clamped(corner, [0, 1].map(|axis| corner[axis] + f64::from(size[axis])))
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// The smallest rectangle that holds both.
    pub fn including(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                top: self.top.min(other.top),
                left: self.left.min(other.left),
                bottom: self.bottom.max(other.bottom),
                right: self.right.max(other.right),
            },
        }
    }

    pub fn placed(self) -> Placed {
        ([self.left, self.top].map(px), [self.right - self.left, self.bottom - self.top].map(px))
    }
}

/// The nearest whole number of units that an `f32` can hand to the world.
fn round(units: f64) -> i32 {
    units.round() as f32 as i32
}

fn px(units: i32) -> f32 {
    (f64::from(units) / UNITS_PER_PX) as f32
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
