//! When a body crosses the surface too fast for one step.

use super::rigid::Travel;
use crate::base::math::Xy;
use crate::base::simd::Lanes;
use crate::entity::state::{Body, MassProperties};

pub(crate) const MOST_SUBSTEPS: usize = 16;
/// An upright body that enters, or crosses the surface by more than its half height in a tick, does
/// so in substeps of this share of that. So does a hull, by its narrower side.
pub(crate) const STRIDE: f32 = 0.25;
/// A hull that is already wet may go this share.
const WET_STRIDE: f32 = 0.5;

/// Whether a dry upright body may go this `way` into liquid of this `density` (times its buoyancy) in one step: by less
/// than it would sink at rest, and by a small part of itself.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn is_soft_entry<L: Lanes>(body: &Body<L>, density: L, way: Xy<L>) -> L::Mask {
    let is_small = way.y.less(body.half.y * WET_STRIDE) & way.x.less(body.half.x);
    is_small & (way.y * density).less(body.half.y * body.density)
}

/// How many strides the fastest point of a hull goes up or down in `dt`.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn plunge_strides<L: Lanes>(
    (body, properties): (&Body<L>, &MassProperties<L>),
    travel: Travel<L>,
    dt: f32,
) -> L {
    let (wet, thickness) = (body.motion.wet, properties.size.x.at_most(properties.size.y));
    let stride = L::select(wet.is_positive(), wet.splat(WET_STRIDE), wet.splat(STRIDE));
    travel.fastest(body.half.x).y * dt / (stride * thickness)
}

pub(crate) fn substeps(strides: f32) -> usize {
    (strides as usize).min(MOST_SUBSTEPS - 1) + 1
}
