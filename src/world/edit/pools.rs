//! Adding, changing and removing pools and liquids.

use std::sync::Arc;

use crate::base::error::{check_count, ensure, in_range, in_world, invalid};
use crate::base::math::{IRect, Origin, UNITS, to_px, to_units};
use crate::base::{Error, Event, EventKind, LiquidId, PoolId, Result, limits};
use crate::fluid::liquid::LiquidDef;

use crate::fluid::pool::{
    Pool, PoolDef, PoolPlan, PoolSettings, Region, RegionPlan, RippleImpulse,
};
use crate::fluid::query::SurfacePoint;
use crate::world::record::recorded;
use crate::world::{World, environment};

impl World {
    /// Adds a rectangular pool. Solids that stand in it only block entities; to cut them out of
    /// the liquid, add both as a [`RegionDef`](crate::RegionDef).
    ///
    /// # Errors
    /// If a value is out of range, the ripples are unstable, or the name is taken.
    pub fn add_pool(&mut self, def: PoolDef) -> Result<PoolId> {
        recorded!(self.add_pool(def));
        let draft = PoolPlan::from_def(&def, self.state.liquids.len())?;
        Ok(self.build(RegionPlan::of_pools(vec![draft]))?.pools[0])
    }

    /// Removes a pool or a channel, with its links, sources, forces and wave makers. What was in it Exits.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove_pool(&mut self, id: PoolId) -> Result<()> {
        recorded!(self.remove_pool(id));
        self.check_ashore(id)?;
        self.remove_ground_of(id);
        self.edit_fluid(|hydraulics, editor| hydraulics.remove_pools(&[id], editor));
        Ok(())
    }

    /// Moves a pool, with its liquid, ripples and basin, so that its
    /// [`position`](crate::PoolRef::position) is `position`. Its openings to the rest of its
    /// region close for good; other links stay where they are.
    ///
    /// # Errors
    /// If the id is stale, or the pool would leave the world.
    pub fn move_pool(&mut self, id: PoolId, position: impl Into<[f32; 2]>) -> Result<()> {
        let position: [f32; 2] = position.into();
        recorded!(self.move_pool(id, position));
        self.check_plain(id)?;
        let (pool, [x, y]) = (self.state.pools.table.get(id)?, position);
        in_world("position", [x, y])?;
        let offset = [to_units(x) - pool.shape.bounds.left, to_units(y) - pool.shape.rest];
        let shape = pool
            .shape
            .shifted(offset)
            .ok_or_else(|| invalid("that moves the pool out of the world"))?;
        let volume = self.state.pools.fill(id.index()).volume.min(shape.most_volume());
        self.edit_fluid(|hydraulics, editor| {
            hydraulics.set_shape(id.index(), shape, (volume, offset[0]), editor);
        });
        Ok(())
    }

    /// Gives a rectangular pool a new width and depth. Its left edge and its level stay.
    ///
    /// # Errors
    /// If the id is stale, the pool is not a rectangle, or the size is out of range.
    pub fn resize_pool(&mut self, id: PoolId, size: impl Into<[f32; 2]>) -> Result<()> {
        let size: [f32; 2] = size.into();
        recorded!(self.resize_pool(id, size));
        self.check_plain(id)?;
        let Pool { shape: old, settings, .. } = self.state.pools.table.get(id)?;
        let shape = old.resized(size)?;
        self.state.pools.check_columns(old.columns(settings), shape.columns(settings))?;
        let volume = shape.volume_below(self.state.pools.fill(id.index()).level * f64::from(UNITS));
        self.edit_fluid(|hydraulics, editor| {
            hydraulics.set_shape(id.index(), shape, (volume, 0), editor);
        });
        Ok(())
    }

    /// Changes a pool's liquid, ripples, swell, flow or switches. Ripples keep their shape through
    /// a change of columns, and swell fades in over a second.
    ///
    /// # Errors
    /// If the id is stale, a setting is refused, or it is linked to pools of its old liquid.
    pub fn set_pool_settings(&mut self, id: PoolId, settings: PoolSettings) -> Result<()> {
        recorded!(self.set_pool_settings(id, settings));
        let (pool, index) = (self.state.pools.table.get(id)?, id.index());
        settings.check(self.state.liquids.len())?;
        ensure(
            pool.site.is_plain() || settings.swell.is_none() && settings.flow == [0.0; 2],
            "a compartment or a channel has no swell or flow",
        )?;
        ensure(
            !pool.site.is_channel || settings.ripples == pool.settings.ripples,
            "a channel has no ripples to tune",
        )?;
        self.state
            .pools
            .check_columns(pool.shape.columns(&pool.settings), pool.shape.columns(&settings))?;
        if self.state.hydraulics.links.all_of(index).next().is_some() {
            self.check_alike(pool.settings.liquid, settings.liquid)?;
        }
        let (old, clock, tick) = (pool.settings, self.state.def.clock(), self.state.tick);
        let change = |pool: &mut Pool| pool.set_settings(settings, tick, clock);
        let columns =
            |settings: PoolSettings| (settings.ripples.columns, settings.ripples.cosmetic);
        self.edit_fluid(|hydraulics, editor| {
            if old.swell != settings.swell && hydraulics.links.of(index).next().is_some() {
                hydraulics.unsettle(index);
            }
            if columns(old) != columns(settings) {
                hydraulics.reshape(index, (editor.pools.fill(index).volume, 0), editor, change);
            } else if old != settings {
                editor.note_pool(index);
                editor.pools.retune(index, editor.terrain, editor.ripples, change);
                editor.note_pool(index);
            }
        });
        Ok(())
    }

    /// Moves a pool's level to `y` at a steady pace over `seconds`, or at once if that is 0. The
    /// change goes through the ledger.
    ///
    /// # Errors
    /// If the id is stale, or `y` is below the pool's floor or above its ceiling or rim. The error
    /// gives both heights.
    pub fn set_level(&mut self, id: PoolId, y: f32, seconds: f32) -> Result<()> {
        recorded!(self.set_level(id, y, seconds));
        self.check_plain(id)?;
        let IRect { top, bottom, .. } = self.state.pools.table.get(id)?.shape.bounds;
        // Shapes are rounded, so the height that one was given may lie just outside it.
        if !(y.is_finite() && (top..=bottom).contains(&to_units(y))) {
            in_range("level", y, to_px(top), to_px(bottom))?;
        }
        in_range("seconds", seconds, 0.0, 1e6)?;
        let ticks = (seconds * self.state.def.tick_rate as f32).round() as u32;
        self.edit_fluid(|hydraulics, editor| hydraulics.move_level(id.index(), y, ticks, editor));
        Ok(())
    }

    /// Splashes the surface at or below `point` as something heavy, `width` px wide and falling at
    /// `speed` px/s would. Returns whether there was an open surface to splash.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn splash(&mut self, point: impl Into<[f32; 2]>, width: f32, speed: f32) -> Result<bool> {
        let point: [f32; 2] = point.into();
        recorded!(self.splash(point, width, speed));
        in_world("point", point)?;
        in_range("width", width, 0.01, limits::ENTITY_SIZE)?;
        in_range("speed", speed, -limits::SPEED, limits::SPEED)?;
        let Some(surface) = self.surface_at(point).filter(|surface| surface.open) else {
            return Ok(false);
        };
        let (SurfacePoint { pool, liquid, y, .. }, tick) = (surface, self.state.tick + 1);
        let ((origin, at), kind) =
            (Origin::split([point[0], y]), EventKind::Splash { speed: speed.abs(), width });
        let position = origin.to_world(at);
        self.state.pending.push(Event { tick, kind, entity: None, pool, liquid, position });
        let (pools, x) =
            (&self.state.pools, self.fluid().surface(pool.index(), origin).units(at.x));
        let impulse = RippleImpulse::splash(pools, pool.index(), x, [width, speed]);
        self.buffers.changes.impulses.push(impulse);
        self.land_splashes(self.cosmetics.shows(tick));
        Ok(true)
    }

    /// Defines a liquid.
    ///
    /// # Errors
    /// If a value is out of range, the name is taken, or there are already [`limits::LIQUIDS`].
    pub fn add_liquid(&mut self, def: LiquidDef) -> Result<LiquidId> {
        recorded!(self.add_liquid(def));
        def.check()?;
        check_count("liquids", self.state.liquids.len() + 1, limits::LIQUIDS)?;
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
        recorded!(self.set_liquid(id, def));
        let old = self.liquid(id)?;
        def.check()?;
        if self.find_liquid(&def.name).is_some_and(|named| named != id) {
            return Err(Error::NameTaken { kind: "liquid", name: def.name });
        }
        let is_felt = (old.density, old.drag, old.damage) != (def.density, def.drag, def.damage);
        Arc::make_mut(&mut self.state.liquids)[usize::from(id.index)] = def;
        if is_felt {
            let holders = self
                .pools()
                .chain(self.compartments())
                .chain(self.channels())
                .filter(|pool| pool.settings().liquid == id);
            let holders = Vec::from_iter(holders.map(|pool| pool.id().index()));
            self.edit_fluid(|_, editor| {
                holders.into_iter().for_each(|pool| editor.note_pool(pool))
            });
            self.state.entities.note_all_burning(&environment!(self).fluid);
            self.look_at_all_rooms_again();
        }
        Ok(())
    }

    pub(super) fn check_alike(&self, from: LiquidId, to: LiquidId) -> Result<()> {
        let name = |liquid| self.fluid().liquid(liquid).name.clone();
        if from == to {
            Ok(())
        } else {
            Err(Error::UnlikeLiquids { from: name(from), to: name(to) })
        }
    }

    pub(super) fn build(&mut self, plan: RegionPlan) -> Result<Region> {
        let clock = self.state.def.clock();
        self.edit_fluid(|hydraulics, editor| hydraulics.add_region(plan, clock, editor))
    }
}
