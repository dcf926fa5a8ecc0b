//! What can be read of one entity.

use crate::base::{EntityId, LiquidId, PoolId, SwimState};
use crate::entity::context::Gathered;
use crate::entity::context::{Environment, may_carry};
use crate::entity::def::{EntityShape, PartForce, SwimmerDef};
use crate::entity::physics::probe;
use crate::entity::state::{Entity, HullShape};
use crate::fluid::nearby::with_nearby;
use crate::world::World;

/// A view of one entity. See [`World::entity`].
#[derive(Clone, Copy)]
pub struct EntityRef<'w> {
    pub(super) world: &'w World,
    pub(crate) entity: Entity,
    pub(crate) shape: Option<&'w HullShape>,
}

brief_debug!(EntityRef<'_>, |it| { id: it.id(), position: it.position(), velocity: it.velocity() });

impl<'w> EntityRef<'w> {
    fn index(&self) -> u32 {
        self.entity.tags.index
    }

    /// The world, from within any compartment that it is in.
    fn environment(&self) -> Environment<'w> {
        let (environment, vessels) = (self.world.environment(), &self.world.state.vessels);
        let counts = |index| {
            vessels
                .all
                .get(index)
                .is_some_and(|vessel| may_carry((index, vessel), &self.entity, vessels))
        };
        let fluid = environment.fluid.felt_in(
            self.entity.body.origin,
            self.entity.bounds(self.shape),
            counts,
        );
        Environment { fluid, ..environment }
    }

    /// Its id.
    pub fn id(&self) -> EntityId {
        self.world.state.entities.id_at(self.index())
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&'w str> {
        self.world.state.entities.names.name(self.index())
    }

    /// Its outline. One that rotates or is hosted is a hull, even of one part.
    pub fn shape(&self) -> EntityShape {
        match self.shape {
            Some(shape) => EntityShape::Hull { parts: shape.parts.clone() },
            None if self.entity.tags.round => {
                EntityShape::Circle { radius: self.entity.body.half.x }
            }
            None => EntityShape::Rect { size: (self.entity.body.half * 2.0).into() },
        }
    }

    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub fn position(&self) -> [f32; 2] {
        self.entity
            .body
            .origin
            .to_world(self.entity.body.motion.position - self.entity.centre_offset(self.shape))
    }

    /// Of its centre of mass, in px/s.
    pub fn velocity(&self) -> [f32; 2] {
        self.entity.body.motion.velocity.into()
    }

    /// In radians, from -π to π.
    pub fn angle(&self) -> f32 {
        self.entity.turning().angle
    }

    /// In radians a second.
    pub fn spin(&self) -> f32 {
        self.entity.turning().spin
    }

    /// Water is 1.
    pub fn density(&self) -> f32 {
        self.entity.body.density
    }

    /// Its area in px² times its density: a px² of water has a mass of 1.
    pub fn mass(&self) -> f32 {
        self.entity.mass(self.shape)
    }

    /// The share of it that is in liquid, from 0 to 1.
    pub fn immersion(&self) -> f32 {
        probe::immersion(&self.entity, self.shape, &self.environment())
    }

    /// Whether it has Entered this liquid and not Exited.
    pub fn is_in(&self, liquid: LiquidId) -> bool {
        self.entity.tags.inside & liquid.bit() != 0
    }

    /// The liquid's push on each wet part, for a debug draw.
    pub fn part_forces(&self) -> Vec<PartForce> {
        probe::part_forces(&self.entity, self.shape, &self.environment())
    }

    /// All the damage that it has taken.
    pub fn damage(&self) -> f32 {
        self.world.state.entities.damage.value(self.index()) as f32
    }

    /// How it swims, if it is a swimmer.
    pub fn swimmer(&self) -> Option<SwimmerDef> {
        self.entity.swimmer.map(|swimmer| swimmer.def())
    }

    /// `None` unless it is a swimmer.
    pub fn swim_state(&self) -> Option<SwimState> {
        self.entity.swimmer.map(|swimmer| swimmer.state())
    }

    /// Whether a swimmer that the world moves stands on a solid. `None` for any other entity.
    pub fn is_grounded(&self) -> Option<bool> {
        self.entity.swimmer.filter(|_| !self.is_hosted()).map(|swimmer| swimmer.gait.grounded > 0.0)
    }

    /// A swimmer's air, in seconds.
    pub fn air(&self) -> Option<f32> {
        self.entity.swimmer.map(|swimmer| swimmer.air_seconds(self.world.state.def.tick_rate))
    }

    /// Whether it is at rest and costs nothing.
    pub fn is_asleep(&self) -> bool {
        self.world.state.entities.is_asleep(self.index())
    }

    /// Whether the game's own physics moves it.
    pub fn is_hosted(&self) -> bool {
        self.entity.hosting.is_some()
    }

    /// Whether it is solid to other entities.
    pub fn is_platform(&self) -> bool {
        self.world
            .state
            .vessels
            .all
            .get(self.index())
            .is_some_and(|vessel| vessel.build.is_platform)
    }

    /// Its compartments, in the order in which they were given.
    pub fn compartments(&self) -> impl Iterator<Item = PoolId> + use<'w> {
        let (pools, vessel) =
            (&self.world.state.pools.table, self.world.state.vessels.all.get(self.index()));
        vessel
            .into_iter()
            .flat_map(|vessel| &vessel.build.hollows)
            .map(|hollow| pools.id_at(hollow.pool))
    }

    /// The compartment that it is in.
    pub fn compartment(&self) -> Option<PoolId> {
        self.environment().fluid.inside.map(|pool| self.world.state.pools.table.id_at(pool))
    }

    /// The platform or hull that held it up in its last tick.
    pub fn standing_on(&self) -> Option<EntityId> {
        self.world.state.entities.standing_on(self.index())
    }

    /// See [`World::attach`].
    pub fn attached_to(&self) -> Option<EntityId> {
        self.world.state.entities.attached_to(self.index())
    }

    /// See [`EntityDef::user_data`](crate::EntityDef#structfield.user_data).
    pub fn user_data(&self) -> u64 {
        self.world.state.entities.user_data.value(self.index())
    }

    pub(super) fn touches(&self, pool: PoolId) -> bool {
        let (Entity { body, tags, .. }, fluid) = (&self.entity, self.environment().fluid);
        let outline = self.entity.outline(self.shape);
        with_nearby(|nearby| {
            let around = Gathered::new(&fluid, nearby, body.origin, outline.rect(), tags.layers);
            let mut layers = around.layers(outline.centre.x, outline.half.x);
            layers.any(|(room, layer)| {
                around.piece(&room).pool == pool.index() && outline.touches(layer.rect)
            })
        })
    }
}
