//! Floats avian2d's bodies: each is [`Hosted`], with the outline and the density of its colliders.

use std::f32::consts::TAU;

use avian2d::parry::shape::{Shape, TypedShape};
use avian2d::prelude::*;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::body::Buoyant;
use crate::hosted::{Hosted, LiquidForce};
use crate::liquids::Liquids;
use crate::messages::{Refused, refuse};
use crate::shape::BodyShape;

/// A curve that is not a circle becomes a polygon of this many corners.
const CURVE_CORNERS: usize = 40;
/// A body that is this many px from where its speed could take it was teleported.
const JUMP: f32 = 64.0;

pub(crate) fn gravity(gravity: Option<&Gravity>) -> Option<f32> {
    gravity.map(|gravity| -gravity.0.y)
}

/// Forces would pile up while avian is paused. It takes one more step first, while its delta is not yet zero.
pub(crate) fn is_running(time: Option<Res<Time<Physics>>>) -> bool {
    time.is_none_or(|time| !time.is_paused() || !time.delta().is_zero())
}

fn outline(shape: &dyn Shape) -> Option<BodyShape> {
    Some(match shape.as_typed_shape() {
        TypedShape::Ball(ball) => BodyShape::Circle(ball.radius),
        TypedShape::Cuboid(cuboid) => BodyShape::Rectangle(2.0 * cuboid.half_extents),
        TypedShape::Triangle(triangle) => BodyShape::Polygon(triangle.vertices().into()),
        TypedShape::ConvexPolygon(polygon) => BodyShape::Polygon(polygon.points().into()),
        TypedShape::Compound(compound) => {
            let parts = compound.shapes().iter().map(|(pose, part)| {
                let place = Isometry2d::new(pose.translation, Rot2::radians(pose.rotation.angle()));
                Some((place, outline(part.as_ref())?))
            });
            BodyShape::Compound(parts.collect::<Option<_>>()?)
        }
        _ => {
            let convex = shape.as_support_map()?;
            // Half a step round, so that no direction is square to a flat side; and spread evenly on an ellipse.
            let turns = (0..CURVE_CORNERS).map(|step| (step as f32 + 0.5) / CURVE_CORNERS as f32);
            let size = shape.compute_local_aabb().extents();
            let directions = turns.map(|turn| Vec2::from_angle(TAU * turn) * size.yx());
            let mut corners = Vec::from_iter(directions.map(|it| convex.local_support_point(it)));
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            if corners.len() < 3 {
                return None;
            }
            BodyShape::Polygon(corners)
        }
    })
}

/// The centre of a body's outline, where its twin's forces act. Its own centre of mass may be elsewhere.
#[derive(Component)]
pub(crate) struct Centroid(Vec2);

type Colliders<'w, 's> =
    Query<'w, 's, (Entity, &'static Collider, &'static ColliderTransform), Without<Sensor>>;

/// `None` if it has no collider that floats.
fn whole_outline(
    body: Entity,
    own: &RigidBodyColliders,
    colliders: &Colliders,
    refusals: &mut MessageWriter<Refused>,
) -> Option<BodyShape> {
    let mut parts = Vec::new();
    for (part, collider, transform) in colliders.iter_many(own.iter()) {
        let place = match part == body {
            true => Isometry2d::IDENTITY,
            false => Isometry2d::new(transform.translation, transform.rotation.into()),
        };
        let shape = collider.shape_scaled();
        match outline(shape.as_ref()) {
            Some(outline) => parts.push((place, outline)),
            None => {
                let kind = shape.shape_type();
                refuse(
                    refusals,
                    body,
                    format!("a {kind:?} collider does not float: use convex ones"),
                );
            }
        }
    }
    match &parts[..] {
        [] => None,
        [(Isometry2d::IDENTITY, only)] => Some(only.clone()),
        _ => Some(BodyShape::Compound(parts)),
    }
}

pub(crate) fn copy_shapes(
    mut bodies: Query<
        (
            Entity,
            &mut Buoyant,
            Option<Ref<RigidBodyColliders>>,
            Ref<ComputedMass>,
            Option<Ref<LockedAxes>>,
            Has<Centroid>,
        ),
        With<RigidBody>,
    >,
    reshaped: Query<&ColliderOf, Changed<Collider>>,
    colliders: Colliders,
    mut commands: Commands,
    mut refusals: MessageWriter<Refused>,
) {
    let reshaped = EntityHashSet::from_iter(reshaped.iter().map(|collider| collider.body));
    for (entity, mut body, own, mass, locks, is_known) in &mut bodies {
        let changes = [
            body.is_changed(),
            mass.is_changed(),
            own.as_ref().is_some_and(Ref::is_changed),
            locks.as_ref().is_some_and(Ref::is_changed),
        ];
        if is_known && !changes.contains(&true) && !reshaped.contains(&entity) {
            continue;
        }
        let mut next = body.clone();
        let outline = own.and_then(|own| whole_outline(entity, &own, &colliders, &mut refusals));
        next.shape = outline.unwrap_or(next.shape);
        next.rotates = next.swimmer.is_none() && !locks.is_some_and(|it| it.is_rotation_locked());
        let (area, moment) = next.shape.area_and_moment();
        // A static or kinematic body may have no mass, and still splashes.
        next.density =
            Some(mass.value() / area).filter(|it| it.is_normal()).unwrap_or(next.density);
        body.set_if_neq(next);
        let centroid = Centroid(if area > 0.0 { moment / area } else { Vec2::ZERO });
        commands.entity(entity).insert(centroid).insert_if_new(Hosted::default());
    }
}

pub(crate) fn copy_poses(
    mut bodies: Query<
        (&mut Hosted, &Position, &Rotation, &LinearVelocity, &AngularVelocity),
        With<Centroid>,
    >,
    (liquids, own): (Res<Liquids>, Option<Res<Gravity>>),
    time: Res<Time<Fixed>>,
) {
    if let Some(own) = gravity(own.as_deref())
        && (liquids.frame().length_to_world(own) - liquids.def().gravity).abs() > 0.01
    {
        warn_once!(
            "the liquid's gravity is not avian's, so bodies float wrongly: set Gravity before the app runs"
        );
    }
    for (mut hosted, position, rotation, velocity, spin) in &mut bodies {
        let reach = hosted.velocity.length().max(velocity.length()) * time.timestep().as_secs_f32();
        hosted.teleport |=
            hosted.position.distance(position.0) > reach + liquids.frame().length_to_host(JUMP);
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

/// Stops hosting a body that has lost its `RigidBody` or its `Buoyant`.
pub(crate) fn release<C: Component>(
    removal: On<Remove, C>,
    hosted: Query<(), (With<Centroid>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if hosted.contains(removal.entity) {
        commands.entity(removal.entity).try_remove::<(Hosted, Centroid)>();
    }
}
