//! Streaming regions in and out.

use std::mem::take;
use std::sync::Arc;

use crate::base::error::check_count;
use crate::base::math::IRect;
use crate::base::{PoolId, RegionId, Result, SolidId, limits};
use crate::fluid::pool::{Held, Loose, Region, RegionDef, RegionVolumes};
use crate::world::record::recorded;
use crate::world::{State, World};

impl World {
    /// Adds solids and liquid of any shape, all or nothing.
    ///
    /// # Errors
    /// As for [`add_pool`](Self::add_pool), or if it would pass one of the [`limits`].
    pub fn add_region(&mut self, def: &RegionDef) -> Result<RegionId> {
        recorded!(self.add_region(def));
        let mut plan = def.plan(self.state.liquids.len())?;
        let (falls, loose) = (take(&mut plan.falls), take(&mut plan.loose));
        check_count(
            "painted falls",
            self.state.hydraulics.painted_falls.len() + falls.len(),
            limits::FEATURES,
        )?;
        let region = self.build(plan)?;
        let id = Arc::make_mut(&mut self.state.regions).insert(region);
        falls.into_iter().for_each(|fall| self.state.hydraulics.painted_falls.add(id, fall));
        for Loose { cell, liquid, volume } in loose {
            self.edit_fluid(|hydraulics, editor| hydraulics.pour(cell, liquid, volume, editor));
        }
        Ok(id)
    }

    /// Removes a region's pools and solids, and returns the liquid that it held. That includes pools that liquid has
    /// made within it, and liquid on its way there, but not its channels'.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_region(&mut self, id: RegionId) -> Result<RegionVolumes> {
        recorded!(self.remove_region(id));
        self.state.regions.get(id)?;
        let region = Arc::make_mut(&mut self.state.regions).remove(id)?;
        self.state.hydraulics.painted_falls.remove_those_of(id);
        let State { pools, hydraulics, .. } = &self.state;
        let held = |&id: &PoolId| {
            pools.table.get(id).map_or(Held::default(), |pool| Held {
                volume: pools.fill(id.index()).volume,
                capacity: pool.shape.capacity(),
                may_grow: pool.site.is_room(),

                unsettled: hydraulics.is_unsettled(id.index()),
            })
        };
        let held = region.pools.iter().map(held).collect();
        // The game may have removed some of them already.
        region.channels.iter().for_each(|&channel| _ = self.remove_pool(channel));
        let Region { mut solids, mut pools, fingerprint, offset, .. } = region;
        solids.extend(Vec::from_iter(solids.iter().flat_map(|&solid| self.offcuts(solid))));

        let mut loose = Vec::new();
        if let Some(bounds) = self.bounds_of(&solids, &pools) {
            let born = self.born_within(bounds);
            loose.extend(born.iter().map(|id| {
                let (pool, fill) =
                    (&self.state.pools.table[id.index()], self.state.pools.fill(id.index()));
                Loose::on(pool.shape.floor(), pool.settings.liquid, fill.volume)
            }));
            loose.extend(
                self.edit_fluid(|hydraulics, editor| hydraulics.take_streams(bounds, editor)),
            );
            pools.extend(born);
        }
        solids.into_iter().for_each(|solid| _ = self.remove_solid(solid));
        self.edit_fluid(|hydraulics, editor| hydraulics.remove_pools(&pools, editor));
        let loose =
            loose.into_iter().map(|it| it.shifted(offset.map(i32::saturating_neg))).collect();
        Ok(RegionVolumes { fingerprint, pools: held, loose })
    }

    /// The box around some solids, and the floors of some pools.
    fn bounds_of(&self, solids: &[SolidId], pools: &[PoolId]) -> Option<IRect> {
        let (terrain, table) = (&self.state.terrain, &self.state.pools.table);
        let areas = solids.iter().filter_map(|&solid| Some(terrain.area_and_zone(solid).ok()?[0]));
        let floors = pools.iter().filter_map(|&pool| Some(table.get(pool).ok()?.shape.floor()));
        areas.chain(floors).reduce(IRect::union)
    }

    /// The pools that liquid has made on ground within `bounds`, in id order.
    fn born_within(&self, bounds: IRect) -> Vec<PoolId> {
        let pools = &self.state.pools;
        if !pools.has_surveyed {
            return Vec::new();
        }
        let is_within = |&pool: &u32| {
            let floor = pools.table[pool].shape.floor();
            pools.table[pool].site.is_born
                && bounds.overlaps(IRect::cell([floor.left.midpoint(floor.right), floor.bottom]))
        };
        let near = self.state.terrain.pools_in(bounds.grown(1));
        near.into_iter().filter(is_within).map(|pool| pools.table.id_at(pool)).collect()
    }
}
