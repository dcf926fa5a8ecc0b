//! Digging, filling, pouring and scooping, and what liquids do where they meet.

use crate::base::error::{ensure, in_range, in_world};
use crate::base::math::{EDGE, IRect, Origin, VOLUME_UNITS, to_units};
use crate::base::{LiquidId, PoolId, Result};
use crate::fluid::liquid::Reaction;
use crate::hydraulics::LinkDef;
use crate::world::World;
use crate::world::record::recorded;

/// The most px² that one call moves.
const MOST_VOLUME: f32 = 1e12;

/// The cell at a point, and a volume in ledger units.
pub(super) fn checked_amount(point: [f32; 2], volume: f64) -> Result<([i32; 2], i64)> {
    in_world("point", point)?;
    in_range("volume", volume as f32, 0.0, MOST_VOLUME)?;
    Ok((point.map(|px| to_units(px).min(EDGE - 1)), (volume * VOLUME_UNITS).round() as i64))
}

/// What [`World::scoop`] took.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Scoop {
    /// Which liquid.
    pub liquid: LiquidId,
    /// How much, in px².
    pub volume: f64,
}

impl World {
    /// Takes the rectangle with its top left corner at `position` out of every solid that does not move.
    /// Pools that it touches become free, as with [`free_liquid`](crate::WorldDef#structfield.free_liquid).
    ///
    /// One part of each solid keeps its id and name. The rest are its [`offcuts`](Self::offcuts).
    ///
    /// ```
    /// # use millpond::*;
    /// let rows = ["#~~#..#", "#~~#..#", "#######"];
    /// let mut world = World::new(WorldDef::default().free_liquid(true))?;
    /// world.add_region(&RegionDef::new().cells("lake", [0.0, 0.0], 16.0, &rows, PoolSettings::default())?)?;
    ///
    /// world.dig([48.0, 0.0], [16.0, 32.0])?;
    /// (0..600).for_each(|_| world.step());
    /// assert_eq!(world.pools().map(|pool| pool.level().round()).collect::<Vec<_>>(), [19.0]);
    /// # Ok::<(), millpond::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rectangle has no size or lies outside the world, or it could pass one of the [`limits`](crate::limits).
    pub fn dig(&mut self, position: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>) -> Result<()> {
        let position: [f32; 2] = position.into();
        let size: [f32; 2] = size.into();
        recorded!(self.dig(position, size));
        let hole = IRect::checked(position, size)?;
        self.edit_fluid(|hydraulics, editor| hydraulics.dig(hole, editor))
    }

    /// Makes a rectangle solid, and pushes the liquid in it aside. Returns the px² that had nowhere to go,
    /// as in a full pocket, and have left through the ledger. Pools that it touches become free.
    ///
    /// # Errors
    /// As for [`dig`](Self::dig).
    pub fn fill(
        &mut self,
        position: impl Into<[f32; 2]>,
        size: impl Into<[f32; 2]>,
    ) -> Result<f64> {
        let position: [f32; 2] = position.into();
        let size: [f32; 2] = size.into();
        recorded!(self.fill(position, size));
        let area = IRect::checked(position, size)?;
        self.edit_fluid(|hydraulics, editor| hydraulics.fill(area, editor))
            .map(|lost| lost as f64 / VOLUME_UNITS)
    }

    /// Pours `volume` px² of free liquid at a point. Returns how much there was room for, which is nothing
    /// in rock, in a full pocket, or in a compartment that has another liquid.
    ///
    /// # Errors
    /// If a value is out of range, or the liquid is from another world.
    pub fn pour(
        &mut self,
        point: impl Into<[f32; 2]>,
        liquid: LiquidId,
        volume: f64,
    ) -> Result<f64> {
        let point: [f32; 2] = point.into();
        recorded!(self.pour(point, liquid, volume));
        let ((cell, volume), (origin, at)) =
            (self.liquid(liquid).and(checked_amount(point, volume))?, Origin::split(point));
        if let Some(pool) =
            self.fluid().interior_at(origin, at.into()).map(|interior| interior.hollow.pool)
        {
            let takes_it =
                self.state.pools.table[pool].settings.liquid == liquid || self.rinse(pool, liquid);
            let added = self.edit_fluid(|hydraulics, editor| {
                hydraulics.pour_aboard(pool, volume * i64::from(takes_it), editor)
            });
            return Ok(added as f64 / VOLUME_UNITS);
        }
        Ok(self.edit_fluid(|hydraulics, editor| hydraulics.pour(cell, liquid, volume, editor))
            as f64
            / VOLUME_UNITS)
    }

    /// Takes up to `volume` px² from the liquid at `point`, and all that is one liquid with it, from the top
    /// down. Returns what that was and how much, or `None` if the point is dry.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn scoop(&mut self, point: impl Into<[f32; 2]>, volume: f64) -> Result<Option<Scoop>> {
        let point: [f32; 2] = point.into();
        recorded!(self.scoop(point, volume));
        let ([x, _], volume) = checked_amount(point, volume)?;
        let found = self.liquid_at(point).filter(|_| !self.is_solid_at(point));
        Ok(found.map(|found| {
            let taken = self.edit_fluid(|hydraulics, editor| {
                match editor.pools.fill(found.pool.index()).is_channel {
                    true => hydraulics.scoop_channel(found.pool.index(), x, volume, editor),
                    false => hydraulics.scoop(found.pool.index(), volume, editor),
                }
            });
            Scoop { liquid: found.liquid, volume: taken as f64 / VOLUME_UNITS }
        }))
    }

    /// Sets what two liquids make when one runs into the other, if that is free. With `None`, which is how
    /// every pair starts, the lighter lies on the heavier.
    ///
    /// # Errors
    /// If the two are the same, or a liquid is from another world.
    pub fn set_reaction(
        &mut self,
        liquids: [LiquidId; 2],
        reaction: Option<Reaction>,
    ) -> Result<()> {
        recorded!(self.set_reaction(liquids, reaction));
        self.state.reactions.set(liquids, reaction, self.state.liquids.len())?;
        self.look_at_all_rooms_again();
        Ok(())
    }

    /// See [`set_reaction`](Self::set_reaction).
    pub fn reaction(&self, liquids: [LiquidId; 2]) -> Option<Reaction> {
        self.state.reactions.get(liquids)
    }

    /// Turns on [`free_liquid`](crate::WorldDef#structfield.free_liquid), for good.
    pub fn enable_free_liquid(&mut self) {
        recorded!(self.enable_free_liquid());
        if !std::mem::replace(&mut self.state.def.free_liquid, true) {
            for pool in Vec::from_iter(self.pools().map(|pool| pool.id())) {
                self.edit_fluid(|hydraulics, editor| {
                    if editor.pools.table.get(pool).is_ok() {
                        hydraulics.free_if_grounded(pool.index(), editor);
                    }
                });
            }
        }
    }

    /// Changes the liquid of a pool and of all its [`connected_pools`](Self::connected_pools).
    ///
    /// # Errors
    /// If the id is stale, the liquid is from another world, or a link that the game made joins one of them
    /// to any other pool.
    pub fn set_connected_liquid(&mut self, id: PoolId, liquid: LiquidId) -> Result<()> {
        recorded!(self.set_connected_liquid(id, liquid));
        let (pools, links) = (
            Vec::from_iter(self.connected_pools(id)?.map(PoolId::index)),
            &self.state.hydraulics.links,
        );
        if self.liquid(liquid).map(|_| liquid)?
            == self.state.pools.table[id.index()].settings.liquid
        {
            return Ok(());
        }
        let is_inside =
            |def: &LinkDef| def.pools().iter().all(|end| pools.binary_search(end).is_ok());
        let is_alone = pools
            .iter()
            .flat_map(|&pool| links.all_of(pool))
            .map(|link| &links.table[link])
            .all(|link| link.opening.is_some() || is_inside(&link.def));
        ensure(
            is_alone,
            "a link joins it to a pool that would keep its liquid: remove the link first",
        )?;
        self.edit_fluid(|hydraulics, editor| {
            for &pool in &pools {
                hydraulics.remove_links_of(pool, |link| !is_inside(&link.def), editor);
                editor.pools.retune(pool, editor.terrain, editor.ripples, |pool| {
                    pool.settings.liquid = liquid
                });
                editor.note_pool(pool);
            }
        });
        Ok(())
    }

    /// After a change to how liquids meet.
    pub(super) fn look_at_all_rooms_again(&mut self) {
        self.edit_fluid(|_, editor| {
            editor.changes.new_ground.extend(editor.pools.has_surveyed.then_some(IRect::WORLD))
        });
    }
}
