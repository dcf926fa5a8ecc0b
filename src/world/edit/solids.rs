//! Adding, moving and removing solids.

use crate::base::{Result, SolidId};
use crate::fluid::pool::RegionPlan;
use crate::terrain::{SolidDef, SolidPlan};
use crate::world::World;
use crate::world::record::recorded;

impl World {
    /// Adds a solid. It blocks entities, and displaces no liquid: for that, add it in a
    /// [`RegionDef`](crate::RegionDef).
    ///
    /// # Errors
    /// If it has no size, lies outside the world or is not convex, or a value is out of range.
    pub fn add_solid(&mut self, def: SolidDef) -> Result<SolidId> {
        recorded!(self.add_solid(def));
        Ok(self.build(RegionPlan::of_solid(SolidPlan::new(&def, None)?))?.solids[0])
    }

    /// Puts another solid in the place of one, with its id and name. It carries nothing there.
    ///
    /// # Errors
    /// If the id is stale, or the definition would not be accepted as new.
    pub fn set_solid(&mut self, id: SolidId, def: SolidDef) -> Result<()> {
        recorded!(self.set_solid(id, def));
        self.replace_solid(id, SolidPlan::new(&def, None)?)
    }

    /// Starts, turns or stops a solid. It is cheap enough for every tick. One that goes to and fro
    /// counts its [`travel`](SolidDef#structfield.travel) from here.
    ///
    /// # Errors
    /// If the id is stale, or the velocity is out of range.
    pub fn set_solid_velocity(&mut self, id: SolidId, velocity: impl Into<[f32; 2]>) -> Result<()> {
        let velocity: [f32; 2] = velocity.into();
        recorded!(self.set_solid_velocity(id, velocity));
        let as_mover = self.state.terrain.set_velocity(id, velocity)?;
        as_mover.map_or(Ok(()), |plan| self.replace_solid(id, plan))
    }

    /// Names a solid, in place of any name that it had.
    ///
    /// # Errors
    /// If the id is stale, or another solid has the name.
    pub fn set_solid_name(&mut self, id: SolidId, name: impl Into<String>) -> Result<()> {
        let name: String = name.into();
        recorded!(self.set_solid_name(id, name));
        self.solid_name(id)?;
        self.state.terrain.names.rename("solid", id.index(), name)
    }

    /// Removes a solid.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_solid(&mut self, id: SolidId) -> Result<()> {
        recorded!(self.remove_solid(id));
        self.edit_fluid(|_, editor| {
            editor.note_solid(id).and_then(|()| editor.terrain.remove_solid(id))
        })
    }

    fn replace_solid(&mut self, id: SolidId, plan: SolidPlan) -> Result<()> {
        self.edit_fluid(|_, editor| {
            editor.note_solid(id)?;
            editor.terrain.replace_solid(id, plan)?;
            editor.note_solid(id)
        })
    }
}
