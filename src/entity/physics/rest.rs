//! When a body may fall asleep.

use crate::base::limits::RIPPLE_HEIGHT;
use crate::base::math::{Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::context::{Environment, Gathered, Layer, Slab};

/// Slower than this many px/s counts as still.
const STILL: f32 = 0.05;

/// Counts the ticks for which a body has been still, up to `most`.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn count_still<L: Lanes>(ticks: L, velocity: Xy<L>, most: f32) -> L {
    (ticks + 1.0)
        .at_most(ticks.splat(most))
        .only(velocity.dot(velocity).less(ticks.splat(STILL * STILL)))
}

/// Whether no surface that could reach `body` is moving.
pub(crate) fn is_undisturbed(
    body: Rect,
    around: Gathered,
    layers: &[(Slab, Layer)],
    environment: &Environment,
) -> bool {
    let (fluid, area) = (&environment.fluid, around.nearby.origin.cover(body));
    layers.iter().all(|(slab, _)| {
        let pool = around.piece(slab).pool;
        if let Some(channel) = fluid.channels.get(pool) {
            return !slab.bounds.overlaps(body)
                || fluid.channels.is_calm(channel, [area.left, area.right]);
        }
        let swell_reaches = fluid.sea(pool).is_some()
            && slab.is_within_reach(body, fluid.pools.table[pool].crest());
        // Past the ends of the surface, on a bank, a body reads the last column.
        let (fill, span) = (fluid.pools.fill(pool), fluid.pools.surface_span(pool));
        let ripples_reach = slab.is_within_reach(body, RIPPLE_HEIGHT)
            && !fluid.ripples.is_calm(
                &fill.run,
                area.left.min(span.right),
                area.right.max(span.left),
            );
        !swell_reaches && !ripples_reach
    })
}

/// Whether one `layer` is enough to show that [`is_undisturbed`] does not hold.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn is_plainly_disturbed<L: Lanes>(
    body: Rect<L>,
    slab: &Slab<L>,
    layer: &Layer<L>,
) -> L::Mask {
    slab.is_within_reach(body, RIPPLE_HEIGHT - 1.0)
        & (layer.rect.top - slab.level).abs().is_positive()
}
