//! Spawning, changing and despawning entities.

use crate::base::simd::FETCHED_AT_ONCE;
use crate::base::{EntityId, Error, Event, EventKind, LiquidId, Result};
use crate::entity::def::{EntityDef, EntityEdit};
use crate::entity::state::Entity;
use crate::world::record::recorded;
use crate::world::{World, environment};

impl World {
    /// Adds an entity. If it is in liquid it Enters on the next step, and if it is in a solid it
    /// is moved out.
    ///
    /// # Errors
    /// If a value is out of range, a polygon is not convex, a name is taken, or a compartment lies outside the hull or
    /// over another.
    pub fn spawn(&mut self, def: EntityDef) -> Result<EntityId> {
        recorded!(self.spawn(def));
        match self.state.entities.check_new(&def)? {
            Some(shape) if def.is_vessel() => self.spawn_vessel(def, shape),
            shape => Ok(self.state.entities.spawn(def, shape, &environment!(self))),
        }
    }

    /// Removes an entity. The next step delivers an Exit for each liquid that it was in. What it carried is let go, and
    /// the liquid in its compartments leaves through the ledger.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn despawn(&mut self, id: EntityId) -> Result<()> {
        recorded!(self.despawn(id));
        let Entity { body, tags, .. } = self.state.entities.despawn(id)?;
        self.remove_vessel(id.index());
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
        recorded!(self.edit(id, edit));
        self.state.entities.check_edit(id, edit)?;
        self.make_edit(id.index(), edit);
        Ok(())
    }

    /// Changes many entities in order, or none.
    ///
    /// # Errors
    /// [`Error::Entity`], naming the first whose edit would be refused.
    pub fn edit_all(&mut self, edits: &[(EntityId, EntityEdit)]) -> Result<()> {
        recorded!(self.edit_all(edits));
        edits.iter().try_for_each(|&(id, edit)| {
            self.state.entities.check_edit(id, edit).map_err(|cause| self.blame(id, cause))
        })?;
        for edits in edits.chunks(FETCHED_AT_ONCE) {
            if self.state.pools.is_large() {
                edits.iter().for_each(|(id, _)| self.state.entities.fetch(id.index()));
            }
            edits.iter().for_each(|&(id, edit)| self.make_edit(id.index(), edit));
        }
        Ok(())
    }

    #[inline]
    fn make_edit(&mut self, index: u32, edit: EntityEdit) {
        self.state.entities.edit(index, edit, self.state.def.tick_rate);
        if self.state.vessels.all.get(index).is_some() {
            self.follow_edit(index, edit);
        }
    }

    /// Fixes `cargo` to `carrier` as the two now lie, in place of anything that it was attached to. The carrier then bears its
    /// weight and its buoyancy. It keeps its own events, and passes through solids.
    ///
    /// ```
    /// # use millpond::*;
    /// # let mut world = World::new(WorldDef::default())?;
    /// world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 300.0]).basin(true))?;
    /// let buoy = world.spawn(EntityDef::circle([300.0, 100.0], 10.0).density(0.3))?;
    /// let anchor = world.spawn(EntityDef::rect([300.0, 120.0], [10.0, 10.0]).density(8.0))?;
    /// world.attach(anchor, buoy)?;
    /// (0..120).for_each(|_| world.step());
    /// assert_eq!(world.entity(buoy)?.immersion(), 1.0);
    ///
    /// world.detach(anchor)?;
    /// (0..600).for_each(|_| world.step());
    /// assert!(world.entity(buoy)?.immersion() < 0.4);
    /// # Ok::<(), millpond::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an id is stale, the cargo is hosted or fixed, or the carrier is itself attached to the cargo, however remotely.
    pub fn attach(&mut self, cargo: EntityId, carrier: EntityId) -> Result<()> {
        recorded!(self.attach(cargo, carrier));
        self.state.entities.check_attachment(cargo, carrier)?;
        self.state.entities.attach(cargo.index(), carrier);
        Ok(())
    }

    /// Lets an entity go from whatever it is attached to, at the speed that it has.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn detach(&mut self, cargo: EntityId) -> Result<()> {
        recorded!(self.detach(cargo));
        let index = self.state.entities.index(cargo)?;
        if self.state.entities.attached_to(index).is_some() {
            self.state.entities.let_go(index);
        }
        Ok(())
    }

    pub(in crate::world) fn blame(&self, entity: EntityId, cause: Error) -> Error {
        let name = self.entity(entity).ok().and_then(|entity| entity.name()).map(str::to_owned);
        Error::Entity { entity, name, cause: Box::new(cause) }
    }
}
