//! Floats avian2d's bodies: each is [`Hosted`], with the outline and the density of its colliders.

use std::f32::consts::TAU;

use avian2d::parry::shape::{Shape, TypedShape};
use avian2d::prelude::*;
use bevy::prelude::*;

use crate::body::Buoyant;
use crate::hosted::{Hosted, LiquidForce};
use crate::liquids::Liquids;
use crate::messages::{Refused, refuse};
use crate::shape::Outline;

/// A curve that is not a circle becomes a polygon of this many corners, which loses under 1% of its area.
const CURVE_CORNERS: usize = 32;

pub(crate) fn gravity(gravity: Option<&Gravity>) -> Option<f32> {
    gravity.map(|gravity| -gravity.0.y)
}

/// Forces would pile up while avian is paused. It takes one more step first, while its delta is not yet zero.
pub(crate) fn is_running(time: Option<Res<Time<Physics>>>) -> bool {
    time.is_none_or(|time| !time.is_paused() || !time.delta().is_zero())
}

fn outline(shape: &dyn Shape) -> Option<Outline> {
    Some(match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Outline::Circle(ball.radius),
        TypedShape::Cuboid(cuboid) => Outline::Rectangle(2.0 * cuboid.half_extents),
        TypedShape::Triangle(triangle) => Outline::Polygon(triangle.vertices().into()),
        TypedShape::ConvexPolygon(polygon) => Outline::Polygon(polygon.points().into()),
        TypedShape::Compound(compound) => {
            let parts = compound.shapes().iter().map(|(pose, part)| {
                let place = Isometry2d::new(pose.translation, Rot2::radians(pose.rotation.angle()));
                Some((place, outline(part.as_ref())?))
            });
            Outline::Compound(parts.collect::<Option<_>>()?)
        }
        _ => {
            let convex = shape.as_support_map()?;
            // Half a step round, so that no direction is square to a flat side.
            let turns = (0..CURVE_CORNERS).map(|step| (step as f32 + 0.5) / CURVE_CORNERS as f32);
            let mut corners = Vec::from_iter(
                turns.map(|turn| convex.local_support_point(Vec2::from_angle(TAU * turn))),
            );
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            Outline::Polygon(corners)
        }
    })
}

/// The centre of a body's outline, where its twin's forces act. Its own centre of mass may be elsewhere.
#[derive(Component)]
pub(crate) struct Centroid(Vec2);

pub(crate) fn copy_shapes(
    mut bodies: Query<(Entity, &mut Buoyant, &RigidBodyColliders, &ComputedMass, Has<Hosted>)>,
    changed: Query<
        Entity,
        (With<Buoyant>, Or<(Changed<ComputedMass>, Changed<RigidBodyColliders>, Without<Hosted>)>),
    >,
    reshaped: Query<&ColliderOf, Changed<Collider>>,
    colliders: Query<(Entity, &Collider, &ColliderTransform), Without<Sensor>>,
    mut commands: Commands,
    mut refusals: MessageWriter<Refused>,
) {
    for entity in changed.iter().chain(reshaped.iter().map(|collider| collider.body)) {
        let Ok((entity, mut body, own, mass, is_hosted)) = bodies.get_mut(entity) else { continue };
        if !is_hosted {
            commands.entity(entity).insert(Hosted::default());
        }
        let (mut parts, mut area, mut moment) = (Vec::new(), 0.0, Vec2::ZERO);
        for (part, collider, transform) in colliders.iter_many(own.iter()) {
            let place = match part == entity {
                true => Isometry2d::IDENTITY,
                false => Isometry2d::new(transform.translation, transform.rotation.into()),
            };
            let shape = collider.shape_scaled();
            let properties = shape.mass_properties(1.0);
            match outline(shape.as_ref()).filter(|_| properties.mass() > 0.0) {
                Some(outline) => parts.push((place, outline)),
                None => {
                    let reason = format!(
                        "a {:?} collider does not float: use convex ones",
                        shape.shape_type()
                    );
                    refuse(&mut refusals, entity, reason);
                    continue;
                }
            }
            area += properties.mass();
            moment += properties.mass() * (place * properties.local_com);
        }
        let mut next = body.clone();
        next.outline = match &parts[..] {
            [(Isometry2d::IDENTITY, only)] => only.clone(),
            _ => Outline::Compound(parts),
        };
        // A static or kinematic body has no mass to speak of, and still splashes.
        next.density =
            Some(mass.value() / area).filter(|it| it.is_normal()).unwrap_or(next.density);
        body.set_if_neq(next);
        commands.entity(entity).insert(Centroid(moment / area));
    }
}

pub(crate) fn copy_poses(
    mut bodies: Query<
        (&mut Hosted, &Position, &Rotation, &LinearVelocity, &AngularVelocity),
        With<Centroid>,
    >,
    (liquids, own): (Res<Liquids>, Option<Res<Gravity>>),
) {
    if let Some(own) = gravity(own.as_deref())
        && (liquids.frame().length_to_world(own) - liquids.def().gravity).abs() > 0.01
    {
        warn_once!(
            "the liquid's gravity is not avian's, so bodies float wrongly: set Gravity before PreStartup"
        );
    }
    for (mut hosted, position, rotation, velocity, spin) in &mut bodies {
        (hosted.position, hosted.angle) = (position.0, rotation.as_radians());
        (hosted.velocity, hosted.spin) = (velocity.0, spin.0);
    }
}

pub(crate) fn apply_forces(mut bodies: Query<(Forces, &RigidBody, &LiquidForce, &Centroid)>) {
    for (mut body, kind, lift, centroid) in &mut bodies {
        if kind.is_dynamic() && (lift.force, lift.torque) != (Vec2::ZERO, 0.0) {
            let point = body.position().0 + *body.rotation() * centroid.0;
            body.apply_force_at_point(lift.force, point);
            body.apply_torque(lift.torque);
        }
    }
}

/// Hands a body that is no longer avian's back to millpond.
pub(crate) fn release(
    removal: On<Remove, RigidBody>,
    hosted: Query<(), With<Centroid>>,
    mut commands: Commands,
) {
    if hosted.contains(removal.entity) {
        commands.entity(removal.entity).try_remove::<(Hosted, Centroid)>();
    }
}
