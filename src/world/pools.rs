//! Adding, changing and removing pools, solids and regions.

use std::sync::Arc;

use super::{Region, World};
use crate::error::{at_most, ensure, in_range, in_world, invalid};
use crate::math::{EDGE, UNITS, to_px, to_units};
use crate::pool::{Draft, Linked, Plan, Pool, Shape};
use crate::swell::Sea;
use crate::{
    Error, LinkDef, PoolDef, PoolId, PoolSettings, RegionDef, RegionId, RegionVolumes, Result,
    SolidDef, SolidId, limits,
};

impl World {
    /// Adds a rectangular pool. Solids that stand in it only block entities; to cut them out of
    /// the liquid, add both as a [`RegionDef`].
    ///
    /// # Errors
    /// If a value is out of range, the ripples are unstable, or the name is taken.
    pub fn add_pool(&mut self, def: PoolDef) -> Result<PoolId> {
        let drafts = vec![Draft::from_def(&def, self.state.liquids.len())?];
        Ok(self.build(Plan { drafts, ..Plan::default() })?.pools[0])
    }

    /// Adds solids and liquid of any shape, all or nothing.
    ///
    /// # Errors
    /// As for [`add_pool`](Self::add_pool), or if it would pass one of the [`limits`].
    pub fn add_region(&mut self, def: &RegionDef) -> Result<RegionId> {
        let region = self.build(def.plan(self.state.liquids.len())?)?;
        Ok(Arc::make_mut(&mut self.state.regions).insert(region))
    }

    /// Every region, in id order.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> {
        self.state.regions.iter().map(|(id, _)| id)
    }

    /// The pools that a region was added with, less any that have been removed.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn region_pools(&self, id: RegionId) -> Result<impl Iterator<Item = PoolId>> {
        Ok(self
            .state
            .regions
            .get(id)?
            .pools
            .iter()
            .copied()
            .filter(|&pool| self.state.pools.table.get(pool).is_ok()))
    }

    /// Removes a region's pools and solids, and returns what the pools held.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_region(&mut self, id: RegionId) -> Result<RegionVolumes> {
        self.state.regions.get(id)?;
        let region = Arc::make_mut(&mut self.state.regions).remove(id)?;
        let held = |&pool: &PoolId| match self.state.pools.table.get(pool) {
            Ok(_) => (
                self.state.pools.fill(pool.index()).volume,
                self.state.hydraulics.is_unsettled(pool.index()),
            ),
            Err(_) => (0, false),
        };
        let volumes = RegionVolumes { pools: region.pools.iter().map(held).collect() };
        // The game may have removed some of them already.
        for solid in region.solids {
            self.remove_solid(solid).ok();
        }
        for pool in region.pools {
            self.strike_pool(pool).ok();
        }
        self.tidy_up();
        Ok(volumes)
    }

    /// Removes a pool, with its links, sources, forces and wave makers. What was in it Exits.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_pool(&mut self, id: PoolId) -> Result<()> {
        self.strike_pool(id)?;
        self.tidy_up();
        Ok(())
    }

    /// Adds a solid. It blocks entities, and displaces no liquid.
    ///
    /// # Errors
    /// If it has no size or lies outside the world.
    pub fn add_solid(&mut self, def: SolidDef) -> Result<SolidId> {
        Ok(self.build(Plan { solids: vec![def.area()?], ..Plan::default() })?.solids[0])
    }

    /// Removes a solid.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_solid(&mut self, id: SolidId) -> Result<()> {
        let area = self.state.terrain.remove_solid(id)?;
        self.with_works(|_, _, works| works.note_area(area));
        Ok(())
    }

    /// Moves a pool, with its liquid, ripples and basin, so that its
    /// [`position`](super::PoolRef::position) is `position`. Its openings to the rest of its
    /// region close for good; other links stay where they are.
    ///
    /// # Errors
    /// If the id is stale, or the pool would leave the world.
    pub fn move_pool(&mut self, id: PoolId, position: impl Into<[f32; 2]>) -> Result<()> {
        let (pool, [x, y]) = (self.state.pools.table.get(id)?, position.into());
        in_world("position", [x, y])?;
        let offset = [to_units(x) - pool.shape.bounds.left, to_units(y) - pool.shape.rest];
        let shape = pool
            .shape
            .shifted(offset)
            .ok_or_else(|| invalid("that moves the pool out of the world"))?;
        let volume = self.state.pools.fill(id.index()).volume.min(shape.most_volume());
        let (links, pools) = (&self.state.hydraulics.links, &self.state.pools.table);
        let openings = links.of(id.index()).filter(|&link| {
            links.table[link].def.pools().iter().all(|&end| pools[end].body == pool.body)
        });
        for link in openings.map(|link| links.table.id_at(link)).collect::<Vec<_>>() {
            self.with_works(|hydraulics, _, works| hydraulics.remove_link(link, works))?;
        }
        self.rebuild(id.index(), volume, offset[0], |pool| pool.shape = shape);
        Ok(())
    }

    /// Gives a rectangular pool a new width and depth. Its left edge and its level stay.
    ///
    /// # Errors
    /// If the id is stale, the pool is not a rectangle, or the size is out of range.
    pub fn resize_pool(&mut self, id: PoolId, size: impl Into<[f32; 2]>) -> Result<()> {
        let Pool { shape: old, settings, .. } = self.state.pools.table.get(id)?;
        let is_whole = old.vents.iter().all(|vent| *vent == [old.bounds.left, old.bounds.right]);
        ensure(old.spans.len() == 1 && is_whole, "only a rectangular pool can be resized")?;
        let (top, rest) = (to_px(old.bounds.top), to_px(old.rest));
        let mut def = PoolDef::rect([to_px(old.bounds.left), rest], size).basin(old.basin);
        (def.endless, def.ceiling) = (old.endless, old.is_sealed().then_some(top));
        def.rim = (!old.is_sealed() && old.bounds.top > -EDGE).then_some(top);
        let (shape, _) = def.shape()?;
        self.check_columns(old.columns(settings), shape.columns(settings))?;
        let volume = shape.volume_below(self.state.pools.fill(id.index()).level * f64::from(UNITS));
        self.rebuild(id.index(), volume, 0, |pool| pool.shape = shape);
        Ok(())
    }

    /// Changes a pool's liquid, ripples, swell, flow or switches. Ripples keep their shape through
    /// a change of columns, and swell fades in over a second.
    ///
    /// # Errors
    /// If the id is stale, a setting is refused, or it is linked to pools of its old liquid.
    pub fn set_pool_settings(&mut self, id: PoolId, settings: PoolSettings) -> Result<()> {
        let (pool, index) = (self.state.pools.table.get(id)?, id.index());
        settings.check(self.state.liquids.len())?;
        self.check_columns(pool.shape.columns(&pool.settings), pool.shape.columns(&settings))?;
        if self.state.hydraulics.links.of(index).next().is_some() {
            self.check_alike(pool.settings.liquid, settings.liquid)?;
        }
        let (old, clock, tick) = (pool.settings, self.state.def.clock(), self.state.tick);
        let change = |pool: &mut Pool| {
            if settings.swell != old.swell {
                let sea = pool.sea.take().map_or(Sea::steady(None, clock), |sea| *sea);
                pool.sea = Some(Box::new(sea.changed(settings.swell, tick, clock)));
            }
            pool.settings = settings;
        };
        if (old.ripples.columns, old.ripples.cosmetic)
            != (settings.ripples.columns, settings.ripples.cosmetic)
        {
            self.rebuild(index, self.state.pools.fill(index).volume, 0, change);
        } else if old != settings {
            self.with_works(|_, _, works| {
                works.note_pool(index);
                works.pools.retune(
                    index,
                    Linked { terrain: works.terrain, ripples: works.ripples },
                    change,
                );
                works.note_pool(index);
            });
        }
        Ok(())
    }

    /// Moves a pool's level to `y` at a steady pace over `seconds`, or at once if that is 0. The
    /// level stops at the floor and at the ceiling or rim, and the change goes through the ledger.
    ///
    /// # Errors
    /// If the id is stale, or a value is out of range.
    pub fn set_level(&mut self, id: PoolId, y: f32, seconds: f32) -> Result<()> {
        self.state.pools.table.get(id)?;
        in_range("level", y, -limits::EXTENT, limits::EXTENT)?;
        in_range("seconds", seconds, 0.0, 1e6)?;
        let ticks = (seconds * self.state.def.tick_rate as f32).round() as u32;
        self.with_works(|hydraulics, _, works| hydraulics.move_level(id.index(), y, ticks, works));
        Ok(())
    }

    fn check_columns(&self, removed: usize, added: usize) -> Result<()> {
        at_most(
            "columns",
            (self.state.pools.columns - removed) as u64 + added as u64,
            limits::COLUMNS,
        )
    }

    fn check_plan(&self, plan: &Plan) -> Result<()> {
        let state = &self.state;
        at_most("pools", state.pools.table.len() + plan.drafts.len(), limits::POOLS)?;
        at_most("solids", state.terrain.solid_count() + plan.solids.len(), limits::SOLIDS)?;
        at_most(
            "links",
            state.hydraulics.links.table.len() + plan.openings.len(),
            limits::FEATURES,
        )?;
        self.check_columns(
            0,
            plan.drafts
                .iter()
                .fold(0, |sum, draft| draft.shape.columns(&draft.settings).saturating_add(sum))
                .min(u32::MAX as usize),
        )?;
        let mut names: Vec<_> =
            plan.drafts.iter().filter_map(|draft| draft.name.as_deref()).collect();
        names.iter().try_for_each(|&name| state.pools.names.check_unused("pool", Some(name)))?;
        names.sort_unstable();
        let twice = names.windows(2).find(|pair| pair[0] == pair[1]);
        twice
            .map_or(Ok(()), |pair| Err(Error::NameTaken { kind: "pool", name: pair[0].to_owned() }))
    }

    fn build(&mut self, plan: Plan) -> Result<Region> {
        self.check_plan(&plan)?;
        let (clock, bodies) = (self.state.def.clock(), plan.bodies());
        Ok(self.with_works(|hydraulics, _, works| {
            let mut region = Region {
                pools: Vec::with_capacity(plan.drafts.len()),
                solids: Vec::with_capacity(plan.solids.len()),
            };
            for area in plan.solids {
                region.solids.push(works.terrain.add_solid(area));
                works.note_area(area);
            }
            for (draft, body) in plan.drafts.into_iter().zip(bodies) {
                let body =
                    region.pools.get(body as usize).copied().unwrap_or(works.pools.table.next_id());
                let (volume, unsettled) = (draft.volume, draft.unsettled);
                let id = works.pools.insert(
                    draft,
                    body,
                    clock,
                    Linked { terrain: works.terrain, ripples: works.ripples },
                );
                hydraulics.register(id.index(), volume, works.pools);
                if unsettled {
                    hydraulics.unsettle(id.index());
                }
                works.note_pool(id.index());
                region.pools.push(id);
            }
            for opening in plan.openings {
                hydraulics.links.add(LinkDef::across(
                    opening.pools.map(|pool| region.pools[pool as usize]),
                    opening.gap,
                ));
            }
            region
        }))
    }

    fn strike_pool(&mut self, id: PoolId) -> Result<()> {
        self.state.pools.table.get(id)?;
        self.with_works(|hydraulics, _, works| {
            works.note_pool(id.index());
            hydraulics.unregister(id.index(), works);
            works.pools.remove(id, Linked { terrain: works.terrain, ripples: works.ripples })
        })
    }

    fn rebuild(&mut self, index: u32, volume: i64, shift: i32, edit: impl FnOnce(&mut Pool)) {
        self.with_works(|hydraulics, _, works| {
            let (before, shape): (i64, Shape) =
                (works.pools.fill(index).volume, works.pools.table[index].shape.clone());
            works.note_pool(index);
            works.pools.rebuild(
                index,
                (volume, shift),
                Linked { terrain: works.terrain, ripples: works.ripples },
                edit,
            );
            works.note_pool(index);
            if shape != works.pools.table[index].shape {
                hydraulics.register(index, volume - before, works.pools);
                hydraulics.unsettle(index);
            }
        });
        self.tidy_up();
    }

    /// After pools have gone: drops what acted on them, and closes the gaps among the columns.
    fn tidy_up(&mut self) {
        self.with_works(|hydraulics, _, works| {
            hydraulics.remove_orphans(works);
            if works.pools.compact(works.ripples) {
                works.changes.new_pools.extend(0..works.pools.table.slots() as u32);
            }
        });
    }
}
