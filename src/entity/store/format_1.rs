//! An entity as format 1 saved it. These records are released, and never change: only what they
//! are turned into does.

use std::sync::Arc;

use super::saved::Saved;
use crate::base::codec::{Decode, Decoder};
use crate::base::math::{Origin, Xy};
use crate::base::{PoolId, Result};
use crate::entity::context::Environment;
use crate::entity::def::Part;
use crate::entity::state::{
    Body, Coupling, Entity, Hosting, Hull, HullShape, Lift, Motion, Swimmer, Tags, Turning,
};

struct OldBody {
    position: Xy,
    velocity: Xy,
    wet: f32,
    calm: f32,
    half: Xy,
    index: u32,
    origin: Origin,
    density: f32,
    drag: f32,
    buoyancy: f32,
    layers: u32,
    inside: u32,
    pool: PoolId,
    clear: u16,
    round: bool,
    takes_damage: bool,
}
codec! {OldBody {
    position, velocity, wet, calm, half, index, origin, density, drag, buoyancy, layers, inside,
    pool, clear, round, takes_damage,
}}

struct OldHull {
    parts: Vec<Part>,
    density: f32,
    angle: f32,
    spin: f32,
    rotates: bool,
    angular_drag: f32,
    wake_speed: f32,
    splash_speed: f32,
    hosting: Option<OldHosting>,
}
codec! {OldHull {
    parts, density, angle, spin, rotates, angular_drag, wake_speed, splash_speed, hosting,
}}

#[derive(Clone, Copy)]
struct OldHosting {
    swept: Xy,
    force: Xy,
    torque: f32,
    flow: Xy,
    immersion: f32,
}
codec!(OldHosting { swept, force, torque, flow, immersion });

pub(super) fn entity(input: &mut Decoder, environment: &Environment) -> Result<Saved> {
    let (old, old_hull) = <(OldBody, Option<OldHull>)>::decode(input)?;
    let (tick_rate, liquids) = (environment.tick_rate, environment.fluid.liquids.len());
    let swimmer =
        bool::decode(input)?.then(|| Swimmer::decode(input, tick_rate, liquids)).transpose()?;
    let (is_asleep, (damage, user_data)) = Decode::decode(input)?;

    let hull = old_hull.as_ref().map(|old| Hull {
        turning: Turning { angle: old.angle, spin: old.spin },
        rotates: old.rotates.into(),
        angular_drag: old.angular_drag,
        wake_speed: old.wake_speed,
        splash_speed: old.splash_speed,
    });
    let hosting = old_hull.as_ref().and_then(|old| old.hosting).map(|old| {
        let OldHosting { swept, force, torque, flow, immersion } = old;
        Hosting { swept, lift: Lift { force, torque, flow, immersion } }
    });
    let shape =
        old_hull.map(|old| HullShape::new(old.parts, old.density).map(Arc::new)).transpose()?;
    let OldBody { position, velocity, wet, origin, density, drag, buoyancy, .. } = old;
    let (still_ticks, clear_ticks) = (old.calm, old.clear.into());
    let motion = Motion { position, velocity, wet, still_ticks, clear_ticks };
    // A shape's radius is now rounded differently.
    let half = shape.as_ref().map_or(old.half, |shape| Xy::both(shape.radius));
    let (body, coupling) = (Body { motion, half, origin, density }, Coupling { drag, buoyancy });
    let OldBody { index, layers, inside, pool, round, takes_damage, .. } = old;
    let tags = Tags {
        index,
        layers,
        inside,
        pool,
        round,
        takes_damage,
        drops: false,
        restraints: Default::default(),
    };
    // An entity that slept within 2 px of a liquid which it had not left is now due its Exit.
    let is_asleep = is_asleep && old.clear == 0;
    let entity = Entity { body, coupling, tags, hull, hosting, swimmer, load: None };
    Ok(Saved { entity, shape, is_asleep, damage, user_data })
}
