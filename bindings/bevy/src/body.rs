//! Buoyant bodies, and how millpond moves those that no physics engine does.

use bevy::prelude::*;
use millpond::{EntityDef, EntityEdit, EntityId, EntityState, Frame, SwimInput, SwimmerDef};

use crate::hosted::Hosted;
use crate::liquids::{Liquids, Owned};
use crate::messages::{Refused, refuse};
use crate::shape::BodyShape;
use crate::twin::{Twin, Twinned, flat};

/// A body that floats or sinks. millpond moves its `Transform`, which is taken to be in world space, unless it
/// is [`Hosted`].
///
/// With the `avian2d` feature, one that is a `RigidBody` is hosted, has the outline and density of its colliders,
/// and turns unless its `LockedAxes` say otherwise.
///
/// A new density, drag or layers takes effect in place. For any other change it leaves the liquid and Enters anew.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Transform, Motion, Immersion)]
#[non_exhaustive]
pub struct Buoyant {
    /// Its shape.
    pub shape: BodyShape,
    /// Water is 1. By default 0.5.
    pub density: f32,
    /// About how many times a second the liquid brings it to the liquid's own speed. By default 2.
    pub drag: f32,
    /// The same for turning. By default 1.
    pub angular_drag: f32,
    /// Only pools that share one of these bits affect it. By default all are set.
    pub layers: u32,
    /// Whether it turns. By default it does, unless it is a swimmer.
    pub rotates: bool,
    /// Whether it is solid to the bodies that millpond moves, and bears their weight.
    pub platform: bool,
    /// Makes it a character that wades, swims and breathes. Its speeds are in px/s. See [`Steer`].
    pub swimmer: Option<SwimmerDef>,
}

impl Default for Buoyant {
    /// With no outline, for a `RigidBody`.
    fn default() -> Self {
        Self::new(BodyShape::default())
    }
}

impl Buoyant {
    /// Of any shape.
    pub fn new(shape: BodyShape) -> Self {
        let EntityDef { density, drag, angular_drag, layers, .. } =
            EntityDef::circle([0.0; 2], 1.0);
        Self {
            shape,
            density,
            drag,
            angular_drag,
            layers,
            rotates: true,
            platform: false,
            swimmer: None,
        }
    }

    /// A box around its transform.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::new(BodyShape::Rectangle(vec2(width, height)))
    }

    /// A disc around its transform.
    pub fn circle(radius: f32) -> Self {
        Self::new(BodyShape::Circle(radius))
    }

    /// Sets its density.
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets its drag.
    #[must_use]
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Makes it a platform.
    #[must_use]
    pub fn with_platform(self, platform: bool) -> Self {
        Self { platform, ..self }
    }

    /// Makes it a swimmer, who stays upright.
    #[must_use]
    pub fn with_swimmer(self, swimmer: SwimmerDef) -> Self {
        Self { swimmer: Some(swimmer), rotates: false, ..self }
    }

    fn def(&self, place: Isometry2d, motion: Motion, frame: &Frame) -> EntityDef {
        let mut def = EntityDef::circle(frame.to_world(place.translation), 1.0)
            .velocity(frame.to_world(motion.velocity))
            .density(self.density)
            .drag(self.drag)
            .angular_drag(self.angular_drag)
            .layers(self.layers)
            .rotates(self.rotates)
            .platform(self.platform)
            .swimmer(self.swimmer);
        def.shape = self.shape.to_entity_shape(frame);
        if self.rotates {
            def.angle = frame.angle_to_world(place.rotation.as_radians());
            def.spin = frame.angle_to_world(motion.spin);
        }
        def
    }

    /// What turns `old` into this, if edits can.
    fn edits_from(&self, old: &Self) -> Option<Vec<EntityEdit>> {
        let Self { density, drag, angular_drag, layers, .. } = *self;
        let edits = [
            (density != old.density, EntityEdit::Density(density)),
            (drag != old.drag, EntityEdit::Drag(drag)),
            (
                angular_drag != old.angular_drag && self.rotates,
                EntityEdit::AngularDrag(angular_drag),
            ),
            (layers != old.layers, EntityEdit::Layers(layers)),
        ];
        (*self == Self { density, drag, angular_drag, layers, ..old.clone() }).then(|| {
            edits.into_iter().filter_map(|(differs, edit)| differs.then_some(edit)).collect()
        })
    }
}

impl Twinned for Buoyant {
    type Id = EntityId;

    fn remove(id: EntityId, liquids: &mut Liquids) {
        _ = liquids.despawn(id);
        liquids.leaving.push(Owned::Body(id));
    }
}

/// How a body that millpond moves is moving. Set it to push the body.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub struct Motion {
    /// Of its centre of mass.
    pub velocity: Vec2,
    /// Anticlockwise, in radians a second.
    pub spin: f32,
}

/// The share of a body that was in liquid for the last tick, from 0 to 1.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Deref)]
pub struct Immersion(pub f32);

/// What a player asks of a swimmer. It holds until it is changed. For a hosted one it sets
/// [`swim_velocity`](crate::LiquidForce::swim_velocity), which is the game's to apply.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub struct Steer {
    /// Each part from -1 to 1, with y up.
    pub direction: Vec2,
    /// Jumps from the ground, swims up, and leaps out at the surface.
    pub jump: bool,
}

/// What was last written, so that what the game has set since can be told from it.
#[derive(Component, PartialEq)]
pub(crate) struct Written(Vec2, Quat, Motion);

fn edit_all(
    liquids: &mut Liquids,
    id: EntityId,
    edits: impl IntoIterator<Item = EntityEdit>,
) -> millpond::Result<()> {
    liquids.edit_all(&Vec::from_iter(edits.into_iter().map(|edit| (id, edit))))
}

pub(crate) fn mirror(
    mut changed: Query<
        (Entity, &Buoyant, &Transform, &Motion, Option<&Hosted>, Option<&mut Twin<Buoyant>>),
        Or<(Changed<Buoyant>, Added<Hosted>)>,
    >,
    mut liquids: ResMut<Liquids>,
    mut commands: Commands,
    mut refusals: MessageWriter<Refused>,
) {
    for (entity, wanted, transform, &motion, hosted, mut twin) in &mut changed {
        if let Some(twin) = &mut twin
            && liquids.entity(twin.id).is_ok_and(|it| it.is_hosted() == hosted.is_some())
            && let Some(edits) = wanted.edits_from(&twin.taken)
        {
            match edit_all(&mut liquids, twin.id, edits) {
                Ok(()) => twin.taken = wanted.clone(),
                Err(error) => refuse(&mut refusals, entity, error),
            }
            continue;
        }
        // avian2d has yet to make its colliders.
        if hosted.is_some() && wanted.shape == BodyShape::default() {
            continue;
        }
        let frame = liquids.frame();
        let (place, motion) = hosted.map_or((flat(*transform), motion), |hosted| {
            (Isometry2d::new(hosted.position, Rot2::radians(hosted.angle)), hosted.motion(&frame))
        });
        let def = wanted.def(place, motion, &frame);
        match liquids.spawn(def.hosted(hosted.is_some()).user_data(entity.to_bits())) {
            Ok(id) => {
                twin.inspect(|twin| Buoyant::remove(twin.id, &mut liquids));
                liquids.owners.insert(Owned::Body(id), entity);
                let written = Written(transform.translation.xy(), transform.rotation, motion);
                commands
                    .entity(entity)
                    .insert((Twin { id, taken: wanted.clone(), place }, written));
            }
            Err(error) => refuse(&mut refusals, entity, error),
        }
    }
}

pub(crate) fn steer(
    changed: Query<(Entity, &Steer, &Twin<Buoyant>), Or<(Changed<Steer>, Changed<Twin<Buoyant>>)>>,
    mut liquids: ResMut<Liquids>,
    mut refusals: MessageWriter<Refused>,
) {
    for (entity, steer, twin) in &changed {
        let input = SwimInput::toward([steer.direction.x, -steer.direction.y]).jump(steer.jump);
        let outcome = liquids.edit(twin.id, EntityEdit::Steer(input));
        outcome.unwrap_or_else(|error| refuse(&mut refusals, entity, error));
    }
}

pub(crate) fn stop_steering(
    removal: On<Remove, Steer>,
    twins: Query<&Twin<Buoyant>>,
    liquids: Option<ResMut<Liquids>>,
) {
    if let (Ok(twin), Some(mut liquids)) = (twins.get(removal.entity), liquids) {
        _ = liquids.edit(twin.id, EntityEdit::Steer(SwimInput::default()));
    }
}

/// Passes on what the game has done to transforms and motions.
pub(crate) fn push(
    changed: Query<
        (Entity, &Transform, &Motion, &Written, &Twin<Buoyant>),
        (Without<Hosted>, Or<(Changed<Transform>, Changed<Motion>)>),
    >,
    mut liquids: ResMut<Liquids>,
    mut refusals: MessageWriter<Refused>,
) {
    let frame = liquids.frame();
    for (entity, transform, motion, Written(position, rotation, old), twin) in &changed {
        let at = transform.translation.xy();
        let is_turned =
            twin.taken.rotates && (transform.rotation, motion.spin) != (*rotation, old.spin);
        let edits = [
            (at != *position).then(|| EntityEdit::Teleport(frame.to_world(at))),
            (at != *position || motion.velocity != old.velocity)
                .then(|| EntityEdit::Velocity(frame.to_world(motion.velocity))),
            is_turned.then(|| EntityEdit::Turn {
                angle: frame.angle_to_world(flat(*transform).rotation.as_radians()),
                spin: frame.angle_to_world(motion.spin),
            }),
        ];
        if edits.iter().any(Option::is_some) {
            let outcome = edit_all(&mut liquids, twin.id, edits.into_iter().flatten());
            outcome.unwrap_or_else(|error| refuse(&mut refusals, entity, error));
        }
    }
}

pub(crate) fn write_back(
    mut bodies: Query<
        (&mut Transform, &mut Motion, &mut Immersion, &mut Written, &Twin<Buoyant>),
        Without<Hosted>,
    >,
    liquids: Res<Liquids>,
    mut states: Local<Vec<EntityState>>,
) {
    if bodies.is_empty() {
        return;
    }
    liquids.entity_states_into(&mut states);
    let frame = liquids.frame();
    for state in &states {
        let body = Entity::try_from_bits(state.user_data).and_then(|it| bodies.get_mut(it).ok());
        let Some((mut transform, mut motion, mut immersion, mut written, twin)) =
            body.filter(|(.., twin)| twin.id == state.entity)
        else {
            continue;
        };
        let (position, mut next) = (liquids.to_bevy(state.position), *transform);
        next.translation = position.extend(next.translation.z);
        if twin.taken.rotates {
            next.rotation = Quat::from_rotation_z(frame.angle_to_host(state.angle));
        }
        let velocity = liquids.to_bevy(state.velocity);
        transform.set_if_neq(next);
        motion.set_if_neq(Motion { velocity, spin: frame.angle_to_host(state.spin) });
        immersion.set_if_neq(Immersion(state.immersion));
        *written = Written(position, next.rotation, *motion);
    }
}
