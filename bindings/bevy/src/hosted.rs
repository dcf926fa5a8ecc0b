//! Bodies that a physics engine moves: poses in, forces out.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use millpond::{Error, Frame, HostedForce, Pose, SwimState, limits};

use crate::body::{Buoyant, Immersion, Motion};
use crate::liquids::Liquids;
use crate::messages::{Refused, refuse};
use crate::twin::Twin;

/// Marks a [`Buoyant`] body that a physics engine moves, and says where that has it. Write it in
/// [`LiquidSystems::First`](crate::LiquidSystems::First), and apply its [`LiquidForce`] in `Last`.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
#[require(LiquidForce)]
pub struct Hosted {
    /// Of the origin of its outline, in world space.
    pub position: Vec2,
    /// Anticlockwise, in radians.
    pub angle: f32,
    /// Of its centre of mass.
    pub velocity: Vec2,
    /// In radians a second.
    pub spin: f32,
    /// Set it for a respawn, or the body is swept from where it was through all between. A tick clears it.
    pub teleport: bool,
}

impl Hosted {
    /// A body that is too fast for the world floats as one at its limit.
    pub(crate) fn motion(&self, frame: &Frame) -> Motion {
        let most = 0.999 * frame.length_to_host(limits::SPEED);
        let velocity = self.velocity.map(|part| part.clamp(-most, most));
        Motion { velocity, spin: self.spin.clamp(-limits::SPIN, limits::SPIN) }
    }
}

/// What the liquid did to a [`Hosted`] body in the last tick. A square unit of water has a mass of 1.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct LiquidForce {
    /// Buoyancy and drag, to apply at its centre of mass for one tick.
    pub force: Vec2,
    /// About that centre.
    pub torque: f32,
    /// The mean over what is wet.
    pub liquid_velocity: Vec2,
    /// The velocity that a swimmer is making for, for a character controller.
    pub swim_velocity: Vec2,
    /// `Dry` for all but swimmers.
    pub swim_state: SwimState,
    /// A swimmer's air, in seconds.
    pub air: Option<f32>,
}

/// Bodies whose poses the world will not take, as when they have fallen out of it.
#[derive(Resource, Default)]
pub(crate) struct Astray(EntityHashSet);

pub(crate) fn send_poses(
    mut bodies: Query<(Entity, &mut Hosted, &Twin<Buoyant>)>,
    mut liquids: ResMut<Liquids>,
    mut astray: ResMut<Astray>,
    mut refusals: MessageWriter<Refused>,
    (mut poses, mut owners): (Local<Vec<Pose>>, Local<Vec<Entity>>),
) {
    let (frame, were_astray) = (liquids.frame(), std::mem::take(&mut astray.0));
    poses.clear();
    owners.clear();
    for (entity, mut hosted, twin) in &mut bodies {
        let Motion { velocity, spin } = hosted.motion(&frame);
        let pose = Pose::new(twin.id, hosted.position, velocity);
        let pose = if twin.taken.rotates { pose.angle(hosted.angle).spin(spin) } else { pose };
        poses.push(pose.teleport(hosted.teleport || were_astray.contains(&entity)));
        owners.push(entity);
        if hosted.teleport {
            hosted.teleport = false;
        }
    }
    // One bad pose refuses a whole call, so those on either side of it go apart.
    let (mut start, mut end) = (0, poses.len());
    while start < poses.len() {
        match liquids.set_poses(&frame, &poses[start..end]) {
            Err(Error::Entity { entity, cause, .. }) => {
                end = (start..end).find(|&index| poses[index].entity == entity).unwrap_or(start);
                if astray.0.insert(owners[end]) && !were_astray.contains(&owners[end]) {
                    refuse(&mut refusals, owners[end], cause);
                }
            }
            _ => (start, end) = (end + 1, poses.len()),
        }
    }
}

pub(crate) fn write_back(
    mut bodies: Query<(&mut LiquidForce, &mut Immersion, &Twin<Buoyant>)>,
    liquids: Res<Liquids>,
    astray: Res<Astray>,
    mut forces: Local<Vec<HostedForce>>,
) -> Result {
    liquids.hosted_forces_into(&liquids.frame(), &mut forces)?;
    for lift in &forces {
        if let Some(entity) = Entity::try_from_bits(lift.user_data)
            && let Ok((mut force, mut immersion, twin)) = bodies.get_mut(entity)
            && twin.id == lift.entity
        {
            immersion.set_if_neq(Immersion(lift.immersion));
            *force = LiquidForce {
                force: lift.force.into(),
                torque: lift.torque,
                liquid_velocity: lift.liquid_velocity.into(),
                swim_velocity: lift.swim_velocity.into(),
                swim_state: lift.swim_state,
                air: lift.air,
            };
        }
    }
    // Their twins are where they last were.
    for &entity in &astray.0 {
        if let Ok((mut force, mut immersion, _)) = bodies.get_mut(entity) {
            (*force, *immersion) = default();
        }
    }
    Ok(())
}

/// No force outlasts its twin.
pub(crate) fn dry(
    removal: On<Remove, Twin<Buoyant>>,
    mut bodies: Query<(&mut Immersion, Option<&mut LiquidForce>)>,
) {
    if let Ok((mut immersion, force)) = bodies.get_mut(removal.entity) {
        *immersion = default();
        force.into_iter().for_each(|mut force| *force = default());
    }
}

/// Hands a body back to millpond.
pub(crate) fn release(
    removal: On<Remove, Hosted>,
    mut bodies: Query<(&mut Buoyant, &mut Motion, &Hosted), Allow<Disabled>>,
) {
    if let Ok((mut body, mut motion, hosted)) = bodies.get_mut(removal.entity) {
        body.set_changed();
        *motion = Motion { velocity: hosted.velocity, spin: hosted.spin };
    }
}
