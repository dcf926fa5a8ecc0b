//! How hard a liquid resists.

use crate::base::math::Xy;
use crate::base::simd::Lanes;

/// The mass of liquid that moves with a body, as a share of what it displaces.
pub(crate) const ADDED_MASS: f32 = 0.5;
/// Drag doubles at this many body lengths a second.
const DOUBLES_AT: f32 = 4.0;

/// The factor by which drag grows with a body's `slip` through the liquid, along its own axes
/// and times `scale`.
///
/// Form drag goes by frontal area, which for each px² of the body is one over its length along the
/// way that it moves. So a spear goes farther point first.
///
/// ```text
/// growth = 1 + |(slip.x / width, slip.y / height)| / 4
/// ```
#[cfg_attr(optimised, inline(always))]
pub(super) fn drag_growth<L: Lanes>(slip: Xy<L>, per_size: Xy<L>, scale: L) -> L {
    slip.times(per_size).length() * (scale * (1.0 / DOUBLES_AT)) + 1.0
}
