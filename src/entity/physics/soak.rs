//! A body in a fall, or in a sheet that runs along the ground.

use crate::base::limits::SPEED;
use crate::base::math::{Origin, Rect, Xy};
use crate::base::simd::Lanes;
use crate::entity::context::Environment;
use crate::entity::state::{Entity, HullShape};
use crate::fluid::stream::Soaking;
use crate::fluid::swell::Clock;

/// What the streams do to a body in `rect`. One that is on no layer is in no liquid.
pub(crate) fn soaking(
    origin: Origin,
    rect: Rect,
    layers: u32,
    environment: &Environment,
) -> Soaking {
    let (fluid, clock) = (
        &environment.fluid,
        Clock { tick_rate: environment.tick_rate, gravity: environment.step.gravity },
    );
    match layers == 0 || fluid.flow.streams.is_empty() {
        true => Soaking::default(),
        false => fluid.flow.streams.soaking(origin, rect, fluid.tick, clock),
    }
}

/// The mass m of liquid that strikes it in a tick takes its speed: Δv = (u − v) m / (m + M).
pub(crate) fn push(
    entity: &mut Entity,
    shape: Option<&HullShape>,
    found: &Soaking,
    environment: &Environment,
) {
    if let Some((rate, start, velocity)) = found.hardest {
        let (dt, mass) = (environment.step.dt, entity.mass(shape));
        let struck =
            rate * dt * environment.fluid.liquid(start.liquid).density * entity.coupling.buoyancy;
        let velocity = Xy::new(velocity.x.within(-SPEED, SPEED), velocity.y.at_most(SPEED));
        let change = (velocity - entity.body.motion.velocity) * (struck / (struck + mass));
        match &mut entity.hosting {
            Some(hosting) => hosting.lift.force = hosting.lift.force + change * (mass / dt),
            None => entity.body.motion.velocity = entity.body.motion.velocity + change,
        }
    }
}
