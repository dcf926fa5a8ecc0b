//! Defining, changing and finding liquids.

use std::sync::Arc;

use super::{World, environment};
use crate::error::at_most;
use crate::{Error, LiquidDef, LiquidId, Result, limits};

impl World {
    /// Defines a liquid.
    ///
    /// # Errors
    /// If a value is out of range, the name is taken, or there are already [`limits::LIQUIDS`].
    pub fn add_liquid(&mut self, def: LiquidDef) -> Result<LiquidId> {
        def.check()?;
        at_most("liquids", self.state.liquids.len() + 1, limits::LIQUIDS)?;
        if self.find_liquid(&def.name).is_some() {
            return Err(Error::NameTaken { kind: "liquid", name: def.name });
        }
        Arc::make_mut(&mut self.state.liquids).push(def);
        Ok(LiquidId { index: self.state.liquids.len() as u8 - 1 })
    }

    /// Changes a liquid, built in or not, in every pool that holds it. What is in it stays in it,
    /// and feels the change from the next step.
    ///
    /// # Errors
    /// If the id is from another world, a value is out of range, or the name is another liquid's.
    pub fn set_liquid(&mut self, id: LiquidId, def: LiquidDef) -> Result<()> {
        let old = self.liquid(id)?;
        def.check()?;
        if self.find_liquid(&def.name).is_some_and(|named| named != id) {
            return Err(Error::NameTaken { kind: "liquid", name: def.name });
        }
        let is_felt = (old.density, old.drag, old.damage) != (def.density, def.drag, def.damage);
        Arc::make_mut(&mut self.state.liquids)[usize::from(id.index)] = def;
        if is_felt {
            self.note_pools_of(id);
            self.state.entities.note_all_burning(&environment!(self).waters);
        }
        Ok(())
    }

    /// A liquid's definition.
    ///
    /// # Errors
    /// If the id is from another world.
    pub fn liquid(&self, id: LiquidId) -> Result<&LiquidDef> {
        self.state
            .liquids
            .get(usize::from(id.index))
            .ok_or(Error::Stale { kind: "liquid", index: id.index() })
    }

    /// Every liquid, the built-in ones first.
    pub fn liquids(&self) -> impl Iterator<Item = (LiquidId, &LiquidDef)> {
        self.state.liquids.iter().zip(0..).map(|(def, index)| (LiquidId { index }, def))
    }

    /// The liquid with this name, in any letter case.
    pub fn find_liquid(&self, name: &str) -> Option<LiquidId> {
        self.liquids().find(|(_, def)| def.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    pub(super) fn check_alike(&self, from: LiquidId, to: LiquidId) -> Result<()> {
        let name = |liquid| self.waters().liquid(liquid).name.clone();
        if from == to {
            Ok(())
        } else {
            Err(Error::UnlikeLiquids { from: name(from), to: name(to) })
        }
    }

    /// Wakes what is in a liquid, and has it read the liquid afresh.
    fn note_pools_of(&mut self, liquid: LiquidId) {
        let holders = self.pools().filter(|pool| pool.settings().liquid == liquid);
        let holders: Vec<_> = holders.map(|pool| pool.id().index()).collect();
        self.with_works(|_, _, works| holders.into_iter().for_each(|pool| works.note_pool(pool)));
    }
}
