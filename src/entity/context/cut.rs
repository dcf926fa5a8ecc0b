//! Cutting a context's box back from what a body is not near.

use super::obstacle::{Obstacle, Plane};
use crate::base::math::{Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::state::Motion;

/// A box is made to last this long.
pub(super) const LOOK_AHEAD_SECONDS: f32 = 2.0;
const USEFUL_WIDTH: f32 = 8.0;
/// What is within this many px to the side, or above or below, will soon be met.
pub(super) const SOON: Xy = Xy { x: 2.0, y: 8.0 };
/// Keeps a box clear of an edge by more than rounding.
pub(super) const INSET: f32 = 1.0 / 16.0;

/// The part of `bounds` to one side of `obstacle` in which a body will stay longest, if it is in any.
#[inline]
pub(super) fn cut(bounds: Rect, obstacle: Rect, motion: &Motion) -> Option<Rect> {
    if !obstacle.overlaps(bounds) {
        return Some(bounds);
    }
    let Xy { x, y } = motion.position;
    let upright = match (y <= obstacle.top, obstacle.bottom <= y) {
        (true, _) => Some(Rect { bottom: obstacle.top, ..bounds }),
        (_, is_below) => is_below.then_some(Rect { top: obstacle.bottom, ..bounds }),
    };
    let sideways = match (x <= obstacle.left, obstacle.right <= x) {
        (true, _) => Some(Rect { right: obstacle.left, ..bounds }),
        (_, is_right) => is_right.then_some(Rect { left: obstacle.right, ..bounds }),
    };
    match (upright, sideways) {
        (Some(upright), Some(sideways)) => Some(better(upright, sideways, motion)),
        _ => upright.or(sideways),
    }
}

/// The same, for an obstacle that the box must keep clear of.
pub(super) fn cut_clear(bounds: Rect, obstacle: &Obstacle, motion: &Motion) -> Option<Rect> {
    if obstacle.gap(bounds) >= INSET {
        return Some(bounds);
    }
    let beside = cut(bounds, obstacle.bounds.grown(Xy::both(INSET)), motion);
    let parts = [obstacle.upper, obstacle.lower].map(|plane| cut_aslant(bounds, plane, motion));
    parts.into_iter().chain([beside]).flatten().reduce(|a, b| better(a, b, motion))
}

/// Brings in the corner of `bounds` that is behind `plane`, unless the body is behind it too.
fn cut_aslant(bounds: Rect, plane: Plane, motion: &Motion) -> Option<Rect> {
    let (centre, slant) = (motion.position, plane.normal.abs());
    let gap = Some(plane.gap(centre) - 2.0 * INSET).filter(|&gap| gap > 0.0)?;
    let reach = (bounds.nearest(centre - plane.normal * 1e9) - centre).abs();
    let across = reach.x.at_most(useful_width(motion)).at_most(0.5 * gap / slant.x);
    let down = reach.y.at_most((gap - across * slant.x) / slant.y);
    let across = reach.x.at_most((gap - down * slant.y) / slant.x);
    let corner = centre - Xy::new(across.copysign(plane.normal.x), down.copysign(plane.normal.y));
    Some(Rect::spanning(corner, bounds.nearest(centre + plane.normal * 1e9)))
}

/// Most bodies go up and down, so width soon stops helping.
#[inline]
fn useful_width(motion: &Motion) -> f32 {
    USEFUL_WIDTH + motion.velocity.x.abs() * LOOK_AHEAD_SECONDS
}

#[inline]
fn better(a: Rect, b: Rect, motion: &Motion) -> Rect {
    let worth =
        |part: Rect| (part.size().x.at_most(useful_width(motion)) + 1.0) * (part.size().y + 1.0);
    if worth(a) <= worth(b) { b } else { a }
}
