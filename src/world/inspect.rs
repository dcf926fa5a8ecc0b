//! Finding, listing and counting what is in a world.

use super::{EntityRef, PoolRef, World};
use crate::{EntityId, PoolId, Result, SolidDef, SolidId};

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
    /// Entities that the last step took one at a time, for some stage or all. It serves the tool,
    /// and is not part of the API.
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
        let entities = &self.state.entities;
        EntityRef { world: self, entity: entities.entity(index), shape: entities.shapes.get(index) }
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
            immersion: entity.entity.body.motion.wet,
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
