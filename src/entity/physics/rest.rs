//! When a body may fall asleep.

use crate::entity::context::{Environment, Gathered, Layer, Room};
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Rect, Xy};
use crate::simd::Lanes;

/// Slower than this many px/s counts as still.
const STILL: f32 = 0.05;

/// Counts the ticks for which a body has been still, up to `most`.
#[inline(always)]
pub(crate) fn count_still<L: Lanes>(ticks: L, velocity: Xy<L>, most: f32) -> L {
    (ticks + 1.0)
        .at_most(ticks.splat(most))
        .only(velocity.dot(velocity).less(ticks.splat(STILL * STILL)))
}

/// Whether no surface that could reach `body` is moving.
pub(crate) fn is_undisturbed(
    body: Rect,
    around: Gathered<'_>,
    layers: &[(Room, Layer)],
    environment: &Environment<'_>,
) -> bool {
    let (waters, area) = (&environment.waters, around.nearby.origin.cover(body));
    layers.iter().all(|(room, _)| {
        let pool = around.piece(room).pool;
        let swell_reaches = waters.sea(pool).is_some()
            && room.is_within_reach(body, waters.pools.table[pool].crest());
        let ripples_reach = room.is_within_reach(body, RIPPLE_HEIGHT)
            && !waters.ripples.is_calm(&waters.pools.fill(pool).run, area.left, area.right);
        !swell_reaches && !ripples_reach
    })
}

/// Whether one `layer` is enough to show that [`is_undisturbed`] does not hold.
#[inline(always)]
pub(crate) fn is_plainly_disturbed<L: Lanes>(
    body: Rect<L>,
    room: &Room<L>,
    layer: &Layer<L>,
) -> L::Mask {
    room.is_within_reach(body, RIPPLE_HEIGHT - 1.0)
        & (layer.rect.top - room.level).abs().is_positive()
}
