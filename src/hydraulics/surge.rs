//! What swell does to the head at a link.

use crate::base::math::{Origin, UNITS, Xy};
use crate::base::simd::Lanes;
use crate::fluid::pool::Pools;
use crate::fluid::swell::Waves;

/// The px that a pool's `waves` add to its head at a link with these `ends`, or `None` if they never reach it.
///
/// Under the surface it fades as the waves' motion does. A long link goes by the end that is deeper in liquid.
pub(super) fn lift(
    (pool, waves): (u32, &Waves),
    origin: Origin,
    ends: [Xy; 2],
    pools: &Pools,
) -> Option<f64> {
    let (level, sill) = (origin.level(pools.fill(pool).level), ends[0].y.at_least(ends[1].y));
    let crest = pools.table[pool].sea.as_ref()?.crest;
    let heaves = waves.over_few(ends.map(|end| origin.x + (end.x * UNITS) as i32));
    let shares = [0, 1].map(|end| heaves[end].orbit.share_at(ends[end].y - level));
    let [one, other] = [0, 1].map(|end| ends[end].y - sill - heaves[end].offset * shares[end]);
    (sill > level - crest && shares != [0.0; 2] && !pools.is_dry(pool))
        .then_some(one.at_least(other).into())
}
