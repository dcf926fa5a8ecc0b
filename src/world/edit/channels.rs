//! Adding, changing and reading channels.

use crate::base::error::{check_count, ensure, invalid};
use crate::base::{PoolId, Result, limits};
use crate::fluid::channel::{Channel, ChannelColumn, ChannelDef};
use crate::fluid::pool::RegionDef;
use crate::world::World;
use crate::world::record::recorded;

impl World {
    /// Adds a channel. It has the id of a pool, which events, sources, forces and wave makers name it by, and which
    /// [`remove_pool`](Self::remove_pool) takes.
    ///
    /// # Errors
    /// If a value is out of range, its bed or its surface doubles back, or the name is taken.
    pub fn add_channel(&mut self, def: ChannelDef) -> Result<PoolId> {
        recorded!(self.add_channel(def));
        Ok(self.build(RegionDef::new().channel(def).plan(self.state.liquids.len())?)?.channels[0])
    }

    /// A channel's definition. Its bed is as it was given, whatever has been dug since.
    ///
    /// # Errors
    /// If the id is stale, or not that of a channel.
    pub fn channel(&self, id: PoolId) -> Result<ChannelDef> {
        let liquid = self.pool(id)?.settings().liquid;
        Ok(ChannelDef::clone(&self.channel_of(id)?.def).liquid(liquid))
    }

    /// Changes a channel's bed, friction, damping, ends or inflow. On a new bed each column keeps its depth, and
    /// the ground that the channel brought is made anew. [`dig`](Self::dig) and [`fill`](Self::fill) change a bed too.
    ///
    /// # Errors
    /// If the id is not that of a channel, a value would be refused in a new one, or anything else has changed.
    pub fn set_channel(&mut self, id: PoolId, def: ChannelDef) -> Result<()> {
        recorded!(self.set_channel(id, def));
        let old = self.channel(id)?;
        def.check()?;
        let fixed = |def: &ChannelDef| {
            (
                def.name.clone(),
                def.liquid,
                def.ends(),
                def.columns(),
                def.bed.is_empty(),
                def.surface.clone(),
            )
        };
        ensure(
            fixed(&old) == fixed(&def),
            "a channel keeps its name, liquid, length, columns and first surface: remove it and add another",
        )?;
        if old.solids().eq(def.solids()) {
            let weather = self.weather();
            self.state.channels.set_def(id.index(), def, weather);
            self.wake_over_ripples();
            return Ok(());
        }
        check_count(
            "solids",
            self.state.terrain.solid_count() + def.solids().count(),
            limits::SOLIDS,
        )?;
        self.remove_ground_of(id);
        self.edit_fluid(|hydraulics, editor| hydraulics.relay_channel(id.index(), def, editor));
        Ok(())
    }

    /// Replaces the contents of `out` with a channel's columns, from left to right.
    ///
    /// # Errors
    /// If the id is stale, or not that of a channel.
    pub fn channel_columns_into(&self, id: PoolId, out: &mut Vec<ChannelColumn>) -> Result<()> {
        let channel = self.channel_of(id)?;
        out.clear();
        out.extend((0..channel.columns).map(|column| self.state.channels.column(channel, column)));
        Ok(())
    }

    fn channel_of(&self, id: PoolId) -> Result<&Channel> {
        self.state.pools.table.get(id)?;
        self.state.channels.get(id.index()).ok_or_else(|| invalid("that pool is not a channel"))
    }

    /// Removes the solids that a channel brought, and what has been dug off them.
    pub(super) fn remove_ground_of(&mut self, id: PoolId) {
        let own = self.channel_of(id).map(|channel| channel.solids.clone()).unwrap_or_default();
        let offcuts =
            Vec::from_iter(own.iter().flat_map(|&solid| self.state.terrain.offcuts.of(solid)));
        // The game may have removed some of them already.
        own.iter().chain(&offcuts).for_each(|&solid| _ = self.remove_solid(solid));
    }
}
