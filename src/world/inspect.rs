//! Reading pools, entities and counts.

use std::fmt;

use glam::Vec2;

use super::World;
use super::query::with_nearby;
use crate::entity::{self, Body, Hull, Outline, Swimmer};
use crate::math::{VOLUME_UNITS, to_px};
use crate::pool::{Fill, Pool};
use crate::simd::Lanes;
use crate::{
    EntityId, EntityShape, LiquidId, PartForce, PoolId, PoolSettings, Result, SolidDef, SolidId,
    SwimState, SwimmerDef, limits,
};

/// How much there is in a world, and how much of it the last step worked on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Pools.
    pub pools: usize,
    /// Solids, not counting the walls of basins.
    pub solids: usize,
    /// Ripple columns.
    pub columns: usize,
    /// Physical columns that the next substep will step.
    pub awake_columns: usize,
    /// Entities.
    pub entities: usize,
    /// Entities that the next step will move.
    pub awake_entities: usize,
    /// Upright entities that the last step could not take through its vector path. It serves
    /// the tool, and is not part of the API.
    #[doc(hidden)]
    pub scalar_entities: usize,
    /// Awake hulls and hosted entities with a wet part.
    pub floating_hulls: usize,
    /// The parts of all awake hulls and hosted entities.
    pub hull_parts: usize,
    /// Those of them that are wet.
    pub wet_parts: usize,
}

/// One entity's motion, for reading many at once. See [`World::entity_states_into`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EntityState {
    /// Whose it is.
    pub entity: EntityId,
    /// See [`EntityDef::user_data`](crate::EntityDef#structfield.user_data).
    pub user_data: u64,
    /// Its centre, or the point from which a hull's parts are placed, in px.
    pub position: [f32; 2],
    /// Of its centre of mass, in px/s.
    pub velocity: [f32; 2],
    /// In radians, from -π to π.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// As the last step used it, which is a tick behind [`EntityRef::immersion`].
    pub immersion: f32,
    /// All that it has taken so far.
    pub damage: f32,
    /// Whether it is at rest and costs nothing.
    pub asleep: bool,
}

impl World {
    /// One pool.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn pool(&self, id: PoolId) -> Result<PoolRef<'_>> {
        let pool = self.state.pools.table.get(id)?;
        Ok(PoolRef { world: self, id, pool, fill: self.state.pools.fill(id.index()) })
    }

    /// Every pool, in id order.
    pub fn pools(&self) -> impl Iterator<Item = PoolRef<'_>> {
        self.state.pools.table.iter().filter_map(|(id, _)| self.pool(id).ok())
    }

    /// The pool with this name.
    pub fn find_pool(&self, name: &str) -> Option<PoolId> {
        self.state.pools.names.find(name).map(|index| self.state.pools.table.id_at(index))
    }

    /// Every solid, in id order. The [`walls`](PoolRef::walls) of a basin belong to its pool, and
    /// are not among them.
    pub fn solids(&self) -> impl Iterator<Item = (SolidId, SolidDef)> {
        self.state.terrain.solids().map(|(id, area)| (id, SolidDef::covering(area)))
    }

    /// One entity.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn entity(&self, id: EntityId) -> Result<EntityRef<'_>> {
        self.state.entities.index(id).map(|index| self.entity_at(index))
    }

    pub(crate) fn entity_at(&self, index: u32) -> EntityRef<'_> {
        let actor = self.state.entities.actor(index);
        let (hull, swimmer) = (
            actor.and_then(|actor| actor.hull.as_ref()),
            actor.and_then(|actor| actor.swimmer.as_ref()),
        );
        EntityRef { world: self, body: self.state.entities.body(index), hull, swimmer }
    }

    /// Every entity, in id order.
    pub fn entities(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.state.entities.ids().map(|id| self.entity_at(id.index()))
    }

    /// The entity with this name.
    pub fn find_entity(&self, name: &str) -> Option<EntityId> {
        self.state.entities.names.find(name).map(|index| self.state.entities.id_at(index))
    }

    /// Replaces the contents of `out` with the state of every entity, in id order.
    pub fn entity_states_into(&self, out: &mut Vec<EntityState>) {
        out.clear();
        out.extend(self.entities().map(|entity| EntityState {
            entity: entity.id(),
            user_data: entity.user_data(),
            position: entity.position(),
            velocity: entity.velocity(),
            angle: entity.angle(),
            spin: entity.spin(),
            immersion: entity.body.motion.wet,
            damage: entity.damage(),
            asleep: entity.is_asleep(),
        }));
    }

    /// How much there is, and how much is awake.
    pub fn counts(&self) -> Counts {
        let (state, tally) = (&self.state, self.buffers.tasks.tally);
        Counts {
            pools: state.pools.table.len(),
            solids: state.terrain.solid_count(),
            columns: state.pools.columns,
            awake_columns: self.ripples.awake_columns(),
            entities: state.entities.len(),
            awake_entities: state.entities.awake(),
            scalar_entities: tally.scalar_entities,
            floating_hulls: tally.floating_hulls,
            hull_parts: tally.hull_parts,
            wet_parts: tally.wet_parts,
        }
    }
}

/// A view of one pool.
#[derive(Clone, Copy)]
pub struct PoolRef<'w> {
    world: &'w World,
    id: PoolId,
    pool: &'w Pool,
    fill: &'w Fill,
}

impl fmt::Debug for PoolRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolRef")
            .field("id", &self.id)
            .field("name", &self.name())
            .field("level", &self.level())
            .finish_non_exhaustive()
    }
}

impl<'w> PoolRef<'w> {
    /// Its id.
    pub fn id(&self) -> PoolId {
        self.id
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&'w str> {
        self.world.state.pools.names.name(self.id.index())
    }

    /// Its liquid, ripples, waves and current.
    pub fn settings(&self) -> PoolSettings {
        self.pool.settings
    }

    /// Its leftmost x, and the y of its rest surface as it was drawn, in px.
    pub fn position(&self) -> [f32; 2] {
        [to_px(self.pool.shape.bounds.left), to_px(self.pool.shape.rest)]
    }

    /// Its greatest width, and its depth below [`position`](Self::position), in px.
    pub fn size(&self) -> [f32; 2] {
        [
            to_px(self.pool.shape.bounds.width()),
            to_px(self.pool.shape.bounds.bottom - self.pool.shape.rest),
        ]
    }

    /// The y of its surface without ripples or swell, in px. When it is dry, that of its floor.
    pub fn level(&self) -> f32 {
        self.fill.level as f32
    }

    /// The left and right ends of its surface, in px. Parts of it may lie under a ceiling.
    pub fn surface_span(&self) -> [f32; 2] {
        let span = self.pool.shape.spans[self.fill.span as usize].area;
        [to_px(span.left), to_px(span.right)]
    }

    /// In px². It is a whole number of [`Ledger::UNITS`](crate::Ledger::UNITS).
    pub fn volume(&self) -> f64 {
        self.fill.volume as f64 / VOLUME_UNITS
    }

    /// The px² that it holds up to its ceiling or rim.
    pub fn capacity(&self) -> f64 {
        self.pool.shape.capacity() as f64 / VOLUME_UNITS
    }

    /// Whether it has a ceiling all along its top, and no rim.
    pub fn is_sealed(&self) -> bool {
        self.pool.shape.is_sealed()
    }

    /// The floor, walls and lid of its [`basin`](crate::PoolDef#structfield.basin), if it has one.
    pub fn walls(&self) -> impl Iterator<Item = SolidDef> + use<> {
        self.pool.shape.walls().map(SolidDef::covering)
    }

    /// The ripple columns that it has room for.
    pub fn columns(&self) -> usize {
        self.pool.shape.columns(&self.pool.settings)
    }

    /// Whether its physical ripples or its level are on the move.
    pub fn is_awake(&self) -> bool {
        self.world.ripples.is_awake(&self.fill.run)
            || self.world.state.hydraulics.is_unsettled(self.id.index())
    }

    /// The farthest that its physical ripples are from its level, in px.
    pub fn max_ripple(&self) -> f32 {
        self.world.ripples.tallest(&self.fill.run).at_most(limits::RIPPLE_HEIGHT)
    }
}

/// A view of one entity.
#[derive(Clone, Copy)]
pub struct EntityRef<'w> {
    world: &'w World,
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

    /// Its area in px² times its density.
    pub fn mass(&self) -> f32 {
        self.hull.map_or(self.body.face() * self.density(), |hull| hull.shape.mass)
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
