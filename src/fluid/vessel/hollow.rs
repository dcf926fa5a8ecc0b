//! A compartment: a rectangle that turns with its hull, while its liquid stays level.

use super::stance::Stance;
use crate::base::math::IRect;
use crate::base::math::{Line, Moments, Origin, Rect, Xy, polygon_under};
use crate::base::simd::Lanes;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hollow {
    pub pool: u32,
    /// In its hull's own axes.
    pub rect: Rect,
    /// In ledger units.
    pub capacity: i64,
}

/// How a tilted rectangle fills. From its lowest corner it widens over a `taper`, keeps its `width`,
/// and narrows again to its `height`. So under a depth d it holds
///
/// ```text
/// width d² / 2 taper,   then width (d − taper / 2),   then area − width (height − d)² / 2 taper
/// ```
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tilted<L = f32> {
    pub height: L,
    pub width: L,
    taper: L,
    area: L,
}

impl<L: Lanes> Tilted<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(half: Xy<L>, axis: Xy<L>) -> Self {
        let (along, across) = (half.x * axis.y.abs() * 2.0, half.y * axis.x.abs() * 2.0);
        let area = half.x * half.y * 4.0;
        Self {
            height: along + across,
            width: area / along.at_least(across),
            taper: along.at_most(across),
            area,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn depth_of(&self, volume: L) -> L {
        let volume = volume.at_most(self.area);
        // It empties from the top as it fills from the bottom.
        let even = volume.at_most(self.area - volume) / self.width;
        let half_taper = self.taper * 0.5;
        let depth =
            L::select(even.less(half_taper), (even * self.taper * 2.0).sqrt(), even + half_taper);
        L::select((volume + volume).less(self.area), depth, self.height - depth)
    }
}

impl Tilted {
    /// What it holds under a `depth`, and its width there.
    pub fn held_under(&self, depth: f32) -> [f32; 2] {
        let near = depth.at_most(self.height - depth).at_least(0.0);
        let (held, width) = match near < self.taper {
            true => (0.5 * self.width * near * near / self.taper, self.width * near / self.taper),
            false => (self.width * (near - 0.5 * self.taper), self.width),
        };
        [if depth + depth < self.height { held } else { self.area - held }, width]
    }
}

/// The moments of a `volume` of liquid in a rectangle of a hull, about that hull's centre of mass.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn liquid_moments<L: Lanes>(own: Rect<L>, axis: Xy<L>, volume: L) -> Moments<L> {
    let (half, zero) = (own.half(), volume.splat(0.0));
    let tilted = Tilted::new(half, axis);
    let (near, far) = (axis.rotate(half), axis.rotate(Xy::new(half.x, -half.y)));
    let level = Xy::new(zero, tilted.height * 0.5 - tilted.depth_of(volume));
    let line = Line { point: level, slope: zero, left: zero - 1e9, right: zero + 1e9 };
    let under = polygon_under(&[near.scaled(-1.0), far, near, far.scaled(-1.0)], line).moments;
    // Its own volume is exact, where the polygon's is rounded.
    let (centroid, spread) = (under.centroid(), under.polar / under.area.at_least(zero + 1e-20));
    let spread = (spread - centroid.dot(centroid)).at_least(zero);
    Moments::patch(volume, centroid + axis.rotate(own.middle()), spread)
}

/// A compartment where it is now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Interior {
    pub hollow: Hollow,
    pub stance: Stance,
    /// The upright box around it.
    pub bounds: Rect,
    pub level: f32,
    pub level_speed: f32,
    /// Of the hull, at its middle.
    pub velocity: Xy,
}

impl Interior {
    pub fn holds(&self, point: Xy) -> bool {
        self.hollow.rect.holds(self.stance.own(point))
    }

    pub fn corners(&self) -> [Xy; 4] {
        self.hollow.rect.corners().map(|corner| self.stance.place(corner))
    }

    /// Its ceiling and its floor at `x`, or at its nearer end.
    pub fn span_at(&self, x: f32) -> [f32; 2] {
        let (middle, half, axis) =
            (self.bounds.middle(), self.hollow.rect.half(), self.stance.axis);
        let aside = x.between(self.bounds.left, self.bounds.right) - middle.x;
        let [mut top, mut bottom] = [self.bounds.top, self.bounds.bottom];
        for (normal, reach) in [(axis, half.x), (axis.perp(), half.y)] {
            // A side that is all but upright is its box's.
            if normal.y.abs() > 1e-3 {
                let (y, half_height) =
                    (middle.y - aside * normal.x / normal.y, reach / normal.y.abs());
                (top, bottom) = (top.at_least(y - half_height), bottom.at_most(y + half_height));
            }
        }
        [top, bottom.at_least(top)]
    }

    /// The x to read its columns from, in place of its origin's. They stay in its pool's `shape`.
    pub fn columns_origin(&self, shape: IRect) -> i32 {
        shape.left.midpoint(shape.right) - Origin::default().x_units(self.bounds.middle().x)
    }
}
