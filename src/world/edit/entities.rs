//! Spawning, changing and despawning entities.

use crate::base::simd::FETCHED_AT_ONCE;
use crate::base::{EntityId, Error, Event, EventKind, LiquidId, Result};
use crate::entity::def::{EntityDef, EntityEdit};
use crate::entity::state::Entity;
use crate::world::{State, World, environment};

impl World {
    /// Adds an entity. If it is in liquid it Enters on the next step, and if it is in a solid it
    /// is moved out.
    ///
    /// # Errors
    /// If a value is out of range, a polygon is not convex, or the name is taken.
    pub fn spawn(&mut self, def: EntityDef) -> Result<EntityId> {
        self.state.entities.spawn(def, &environment!(self))
    }

    /// Removes an entity. The next step delivers an Exit for each liquid that it was in.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn despawn(&mut self, id: EntityId) -> Result<()> {
        let Entity { body, tags, .. } = self.state.entities.despawn(id)?;
        let (tick, pool, position) = (self.state.tick + 1, tags.pool, body.centre());
        let (kind, entity) = (EventKind::Exit, Some(id));
        let exit = |liquid| Event { tick, kind, entity, pool, liquid, position };
        self.state.pending.extend(LiquidId::each_in(tags.inside).map(exit));
        Ok(())
    }

    /// Changes one entity.
    ///
    /// # Errors
    /// If the id is stale, a value is out of range, or the edit is for another kind of entity.
    pub fn edit(&mut self, id: EntityId, edit: EntityEdit) -> Result<()> {
        self.state.entities.check_edit(id, edit)?;
        self.state.entities.edit(id.index(), edit, self.state.def.tick_rate);
        Ok(())
    }

    /// Changes many entities in order, or none.
    ///
    /// # Errors
    /// [`Error::Entity`], naming the first whose edit would be refused.
    pub fn edit_all(&mut self, edits: &[(EntityId, EntityEdit)]) -> Result<()> {
        edits.iter().try_for_each(|&(id, edit)| {
            self.state.entities.check_edit(id, edit).map_err(|cause| self.blame(id, cause))
        })?;
        let State { entities, pools, def, .. } = &mut self.state;
        for edits in edits.chunks(FETCHED_AT_ONCE) {
            if pools.is_large() {
                edits.iter().for_each(|(id, _)| entities.fetch(id.index()));
            }
            edits.iter().for_each(|&(id, edit)| entities.edit(id.index(), edit, def.tick_rate));
        }
        Ok(())
    }

    pub(in crate::world) fn blame(&self, entity: EntityId, cause: Error) -> Error {
        let name = self.entity(entity).ok().and_then(|entity| entity.name()).map(str::to_owned);
        Error::Entity { entity, name, cause: Box::new(cause) }
    }
}
