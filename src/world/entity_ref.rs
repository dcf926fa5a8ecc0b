//! What can be read of one entity.

use std::fmt;

use glam::Vec2;

use super::World;
use super::query::with_nearby;
use crate::entity::{self, Body, Hull, Outline, Swimmer};
use crate::{EntityId, EntityShape, LiquidId, PartForce, PoolId, SwimState, SwimmerDef};

/// A view of one entity. See [`World::entity`].
#[derive(Clone, Copy)]
pub struct EntityRef<'w> {
    pub(super) world: &'w World,
    pub(crate) body: Body,
    pub(crate) hull: Option<&'w Hull>,
    pub(crate) swimmer: Option<&'w Swimmer>,
}

impl fmt::Debug for EntityRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EntityRef")
            .field("id", &self.id())
            .field("position", &self.position())
            .field("velocity", &self.velocity())
            .finish_non_exhaustive()
    }
}

impl<'w> EntityRef<'w> {
    fn index(&self) -> u32 {
        self.body.traits.index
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
        match self.hull {
            Some(hull) => EntityShape::Hull { parts: hull.shape.parts.clone() },
            None if self.body.traits.round => EntityShape::Circle { radius: self.body.half.x },
            None => EntityShape::Rect { size: (self.body.half * 2.0).into() },
        }
    }

    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub fn position(&self) -> [f32; 2] {
        self.body
            .traits
            .origin
            .to_world(self.body.motion.position - self.hull.map_or(Vec2::ZERO, Hull::centre_offset))
    }

    /// Of its centre of mass, in px/s.
    pub fn velocity(&self) -> [f32; 2] {
        self.body.motion.velocity.into()
    }

    /// In radians, from -π to π.
    pub fn angle(&self) -> f32 {
        self.hull.map_or(0.0, |hull| hull.angle)
    }

    /// In radians a second.
    pub fn spin(&self) -> f32 {
        self.hull.map_or(0.0, |hull| hull.spin)
    }

    /// Water is 1.
    pub fn density(&self) -> f32 {
        self.body.traits.density
    }

    /// Its area in px² times its density: a px² of water has a mass of 1.
    pub fn mass(&self) -> f32 {
        self.body.mass(self.hull)
    }

    /// The share of it that is in liquid, from 0 to 1.
    pub fn immersion(&self) -> f32 {
        with_nearby(|nearby| {
            entity::immersion(&self.body, self.hull, &self.world.conditions(), nearby)
        })
    }

    /// Whether it has Entered this liquid and not Exited.
    pub fn is_in(&self, liquid: LiquidId) -> bool {
        self.body.traits.inside & liquid.bit() != 0
    }

    /// The liquid's push on each wet part, for a debug draw.
    pub fn part_forces(&self) -> Vec<PartForce> {
        entity::part_forces(&self.body, self.hull, &self.world.conditions())
    }

    /// All the damage that it has taken.
    pub fn damage(&self) -> f32 {
        self.world.state.entities.harm.total(self.index()) as f32
    }

    /// How it swims, if it is a swimmer.
    pub fn swimmer(&self) -> Option<SwimmerDef> {
        self.swimmer.map(|swimmer| swimmer.def)
    }

    /// `None` unless it is a swimmer.
    pub fn swim_state(&self) -> Option<SwimState> {
        self.swimmer.map(|swimmer| swimmer.state)
    }

    /// Whether a swimmer that the world moves stands on a solid. `None` for any other entity.
    pub fn is_grounded(&self) -> Option<bool> {
        self.swimmer.filter(|_| !self.is_hosted()).map(|swimmer| swimmer.grounded)
    }

    /// A swimmer's air, in seconds.
    pub fn air(&self) -> Option<f32> {
        self.swimmer.map(|swimmer| swimmer.air as f32 / self.world.state.def.tick_rate as f32)
    }

    /// Whether it is at rest and costs nothing.
    pub fn is_asleep(&self) -> bool {
        self.world.state.entities.is_asleep(self.index())
    }

    /// Whether the game's own physics moves it.
    pub fn is_hosted(&self) -> bool {
        self.hull.is_some_and(|hull| hull.hosting.is_some())
    }

    /// See [`EntityDef::user_data`](crate::EntityDef#structfield.user_data).
    pub fn user_data(&self) -> u64 {
        self.world.state.entities.user_data(self.index())
    }

    pub(super) fn touches(&self, pool: PoolId) -> bool {
        let (body, waters) =
            (self.hull.map_or(self.body, |hull| hull.upright_box(&self.body)), self.world.waters());
        with_nearby(|nearby| {
            nearby.gather(&waters, body.traits.origin, body.rect(), body.traits.layers);
            nearby.flatten(&waters, body.motion.position.x, body.half.x);
            nearby.pieces.iter().any(|piece| {
                piece.pool == pool.index()
                    && Outline::of(&body, body.motion.position).touches(piece)
            })
        })
    }
}
