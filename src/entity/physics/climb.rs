//! A swimmer at the surface gets out onto a low bank, with a leap that just clears it.

use super::slide::is_walkable;
use super::swim::FLOATING_DEPTH;
use super::trace::{Path, Tracer};
use crate::base::SwimState::Swimming;
use crate::base::math::{Xy, fall_speed};
use crate::base::simd::Lanes;
use crate::entity::context::{Drift, Environment, Obstacle};
use crate::entity::state::{Body, Swimmer};

/// How often one that swims against a wall looks for its top.
const TRIES_A_SECOND: u32 = 10;
/// It looks this many px past the wall's face, and leaps this many higher than its top.
pub(crate) const HANDHOLD: f32 = 1.0;
const CLEARANCE: f32 = 3.0;
/// Slower than this many px/s, against the bank or a deck, it has been stopped.
const STOPPED: f32 = 0.01;

#[inline]
pub(crate) fn is_climb_due(environment: &Environment) -> bool {
    environment.fluid.tick.is_multiple_of(environment.tick_rate.div_ceil(TRIES_A_SECOND).into())
}

impl<L: Lanes> Swimmer<L> {
    /// Whether it is at the surface, and something has stopped it from going where it is steered.
    #[cfg_attr(optimised, inline(always))]
    pub fn wants_to_climb(&self, body: &Body<L>) -> L::Mask {
        let (half, zero) = (self.jump.splat(0.5), self.jump.splat(0.0));
        let headway = (body.motion.velocity.x - self.gait.ground_velocity.x) * self.direction.x;
        self.gait.is(Swimming)
            & !self.gait.leaping.is_positive()
            & self.ability.climb_height.is_positive()
            & half.less(self.direction.x.abs())
            & self.direction.y.less(half)
            & headway.less(zero + STOPPED)
    }

    /// The most that a climb lifts it.
    #[cfg_attr(optimised, inline(always))]
    pub fn highest_climb(&self, body: &Body<L>) -> L {
        body.half.y * (2.0 * FLOATING_DEPTH) + self.ability.climb_height + HANDHOLD
    }
}

impl Swimmer {
    /// Leaps, if what stops it has a top that it can stand on.
    pub fn climb(
        &mut self,
        body: &mut Body,
        tracer: Tracer,
        obstacles: &[(Obstacle, Drift)],
        gravity: f32,
    ) {
        let hit = |from, to, floors_only| {
            tracer.first_hit(obstacles, &Path { from, to, early: [0.0; 2] }, floors_only).0
        };
        let (start, ahead) =
            (body.motion.position, Xy::new(HANDHOLD.copysign(self.direction.x), 0.0));
        let up = Xy::new(0.0, -self.highest_climb(body));
        let top = start + up * hit(start, start + up, false).time.at_most(1.0);
        let landing = hit(top + ahead, start + ahead, true);
        if hit(start, start + ahead, false).is_some()
            && !hit(top, top + ahead, false).is_some()
            && landing.is_some()
            && is_walkable(landing.plane.normal)
        {
            let rise = (start.y - top.y) * (1.0 - landing.time) + CLEARANCE;
            (body.motion.velocity.y, self.gait.leaping) = (-fall_speed(gravity, rise), 1.0);
        }
    }
}
