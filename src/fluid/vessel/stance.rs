//! Where a hull is, and points that go with it.

use crate::base::limits::ENTITY_SIZE;
use crate::base::math::EDGE;
use crate::base::math::{IRect, Origin, Rect, Xy};
use crate::base::simd::Lanes;

/// A hull's own axes, about its centre of mass.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Stance {
    pub origin: Origin,
    pub centre: Xy,
    pub axis: Xy,
}
codec!(Stance { origin, centre, axis });

impl Stance {
    /// Whether one that was read from bytes could be.
    pub fn is_sound(self) -> bool {
        let is_near = [self.origin.x, self.origin.y]
            .iter()
            .all(|units| units.unsigned_abs() < (EDGE + EDGE / 8) as u32);
        let is_within = |point: Xy, most: f32| point.x.abs() <= most && point.y.abs() <= most;
        is_near && is_within(self.centre, 4.0 * ENTITY_SIZE) && is_within(self.axis, 1.01)
    }

    /// The same, measured from another origin.
    #[inline]
    pub fn seen_from(self, origin: Origin) -> Self {
        Self { origin, centre: self.centre + origin.offset_of(self.origin), axis: self.axis }
    }

    /// Where a point of the hull is.
    #[inline]
    pub fn place(self, own: Xy) -> Xy {
        self.centre + self.axis.rotate(own)
    }

    /// Which point of the hull is at a place.
    #[inline]
    pub fn own(self, point: Xy) -> Xy {
        self.axis.unrotate(point - self.centre)
    }

    /// The upright box around a rectangle of the hull.
    #[inline]
    pub fn around(self, own: Rect) -> Rect {
        let (axis, half) = (self.axis.abs(), own.half());
        Rect::around(
            self.place(own.middle()),
            Xy::new(axis.dot(half), axis.y * half.x + axis.x * half.y),
        )
    }

    #[inline]
    pub fn cover(self, own: Rect) -> IRect {
        self.origin.cover(self.around(own))
    }

    /// How far its axis has turned since it was `before`, in radians if that is little.
    pub fn turn_since(self, before: Self) -> f32 {
        before.axis.cross(self.axis).within(-1.0, 1.0)
    }
}
