//! When a hull that cuts the surface makes a wake.

use super::displacement::Displacement;
use super::rigid::Twist;
use crate::base::simd::Lanes;
use crate::entity::context::Environment;
use crate::entity::state::Hull;

const WAKES_A_SECOND: u32 = 10;

#[inline]
pub(crate) fn is_wake_due(environment: &Environment) -> bool {
    environment.fluid.tick.is_multiple_of(environment.tick_rate.div_ceil(WAKES_A_SECOND).into())
}

/// Its speed through the liquid if that makes a wake, and else zero. Only sideways speed does: a
/// wake driven by bobbing would keep the hull going for ever.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn wake_speed<L: Lanes>(hull: &Hull<L>, rates: Twist<L>, liquid: &Displacement<L>) -> L {
    let speed = rates.linear.x - liquid.flow().x;
    speed.only(liquid.mass.area.is_positive() & hull.wake_speed.less(speed.abs()))
}
