//! Pools: their shapes, their volumes and their levels.

mod banks;
mod def;
mod disturb;
mod drawing;
mod plan;
mod reading;
mod region;
mod save;
mod shape;
mod site;
mod split;
mod volumes;

use std::sync::Arc;

pub(crate) use banks::Banks;
pub use def::{PoolDef, PoolSettings};
pub(crate) use disturb::{CosmeticRipples, RippleImpulse, RippleWriter};
pub(crate) use drawing::Drawing;
pub(crate) use plan::{ChannelPlan, PoolPlan, RegionPlan};
pub(crate) use reading::{PoolMotion, PoolReading, Readings};
pub(crate) use region::Region;
pub use region::RegionDef;
pub(crate) use shape::{FILM, Shape};
pub(crate) use site::{Hold, Outlet, Site, Way};
pub(crate) use split::{Opening, bodies, split_room};
pub use volumes::RegionVolumes;
pub(crate) use volumes::{Held, Loose};

use super::ripple::{Extent, Ripples, Run};
use super::swell::{Clock, Sea};
use crate::base::math::{EDGE, IRect, UNITS, to_px, to_units};

use crate::base::error::check_count;
use crate::base::grid::Entries;
use crate::base::names::Names;
use crate::base::simd::{Lanes, prefetch};
use crate::base::table::Table;
use crate::base::tracked::Tracked;
use crate::base::{PoolId, Result, limits};
use crate::terrain::{NO_SOLID, Occupant, Terrain};

/// A pool has this much room to rise in the grid, in shape units; then this much more each time it
/// outgrows that.
const FIRST_SLACK: i32 = 32 * UNITS as i32;
const INDEX_SLACK: i32 = 512 * UNITS as i32;

/// A high-water mark is set this many px above the level, and again once that is above it or too far
/// below.
const HIGH_WATER_SLACK: f64 = 16.0;
pub(crate) const HIGH_WATER_RANGE: f64 = 48.0;

/// A level that moves faster than this many px/s is as good as jumping, and drags nothing faster.
const FASTEST_LEVEL: f32 = 1000.0;

/// What a pool is. Snapshots and clones share it.
#[derive(Debug, Clone)]
pub(crate) struct Pool {
    pub settings: PoolSettings,
    pub sea: Option<Box<Sea>>,
    /// Pools that were cut from one connected liquid share the id of the first.
    pub body: PoolId,
    pub shape: Shape,
    pub site: Site,
    entries: Entries,
    /// The grid holds the pool from this y down, which is above any crest at its level.
    indexed_top: i32,
}

impl Pool {
    fn new(
        settings: PoolSettings,
        sea: Option<Box<Sea>>,
        body: PoolId,
        shape: Shape,
        site: Site,
    ) -> Self {
        Self { settings, sea, body, shape, site, entries: Entries::default(), indexed_top: 0 }
    }

    /// A change of swell begins to fade in at `tick`.
    pub fn set_settings(&mut self, settings: PoolSettings, tick: u64, clock: Clock) {
        if settings.swell != self.settings.swell {
            let sea = self.sea.take().map_or(Sea::steady(None, clock), |sea| *sea);
            self.sea = Some(Box::new(sea.changed(settings.swell, tick, clock)));
        }
        self.settings = settings;
    }

    /// The farthest that its surface can be from its level, in px.
    pub fn crest(&self) -> f32 {
        limits::RIPPLE_HEIGHT + self.sea.as_ref().map_or(0.0, |sea| sea.crest)
    }

    /// A y that no crest reaches, in shape units.
    fn above_crests(&self, level: f64) -> i32 {
        (level * f64::from(UNITS)) as i32 - to_units(self.crest() + 1.0)
    }

    pub fn column_px(&self) -> f32 {
        self.settings.ripples.columns.px(self.shape.widest)
    }

    pub fn extent(&self, span: u32) -> Extent {
        self.shape.extent(span as usize)
    }

    fn add_run(&self, index: u32, span: u32, ripples: &mut Ripples) -> Run {
        match self.settings.ripples.cosmetic || self.site.is_channel {
            true => Run::default(),
            false => ripples.add(index, self.extent(span), &self.settings.ripples),
        }
    }
}

impl Shape {
    pub fn extent(&self, span: usize) -> Extent {
        Extent { span: self.spans[span].area, widest: self.widest, endless: self.endless }
    }

    /// The columns that a pool of this shape needs.
    pub fn columns(&self, settings: &PoolSettings) -> usize {
        self.extent(0).capacity(&settings.ripples) as usize
    }
}

/// How full a pool is.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Fill {
    /// The y of the rest surface in px, which follows from the volume.
    pub level: f64,
    /// A y somewhat above that, which seldom moves. Only caches depend on it.
    pub high_water: f64,
    pub run: Run,
    /// The span that holds the surface.
    pub span: u32,
    /// In ledger units. A sealed pool under pressure holds a little more than its capacity.
    pub volume: i64,
    /// The part of its shape that heavier liquids fill, and that its own lies on.
    pub displaced: i64,
    /// How far the level moved in the last step, in px with y down, times the tick rate.
    speed: f32,
    /// See `Site::hull`. Its level is then as if the hull were upright at the origin.
    pub hull: Option<u32>,
    /// What a compartment gained through its links on the last beat, in ledger units.
    pub arrived: i64,
    /// See `Site::is_channel`.
    pub is_channel: bool,
}

impl Fill {
    /// The span that holds its surface in `shape`, and the y of that in px.
    fn surface_in(&self, shape: &Shape) -> (u32, f64) {
        shape.level_of(if self.volume == 0 { 0 } else { self.volume + self.displaced })
    }

    /// The y of its level, in shape units.
    pub fn level_units(&self) -> i32 {
        (self.level * f64::from(UNITS)) as i32
    }

    /// The speed that the level gives the liquid.
    #[inline]
    pub fn level_speed(&self) -> f32 {
        self.speed.within(-FASTEST_LEVEL, FASTEST_LEVEL)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Pools {
    pub table: Arc<Table<PoolId, Pool>>,
    pub names: Arc<Names>,
    /// By index.
    pub fills: Tracked<Vec<Fill>>,
    /// Cosmetic ones included.
    pub columns: usize,
    pub readings: Tracked<Readings>,
    /// The indices of all whose levels have a speed.
    pub moving: Vec<u32>,
    /// False only if no pool has been surveyed.
    pub has_surveyed: bool,
}
reusing_clone!(Pools { table, names, fills, columns, readings, moving, has_surveyed });

impl Pools {
    pub fn fill(&self, index: u32) -> &Fill {
        &self.fills[index as usize]
    }

    /// The span that holds the pool's surface.
    pub fn surface_span(&self, index: u32) -> IRect {
        self.table[index].shape.spans[self.fill(index).span as usize].area
    }

    /// Whether the pools and their columns outgrow a core's cache.
    pub fn is_large(&self) -> bool {
        self.columns > if cfg!(test) { 8000 } else { 100_000 }
    }

    /// Asks for a pool's records to be brought into cache.
    pub fn fetch(&self, index: u32) {
        self.table.fetch(index);
        prefetch(&self.fills, index as usize);
        prefetch(&self.readings.pools, index as usize + 1);
        prefetch(&self.readings.motions, index as usize + 1);
    }

    /// In id order.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.table.iter().map(|(id, _)| &self.fill(id.index()).run)
    }

    pub fn check_columns(&self, removed: usize, added: usize) -> Result<()> {
        check_count("columns", (self.columns - removed) as u64 + added as u64, limits::COLUMNS)
    }

    pub fn is_dry(&self, index: u32) -> bool {
        self.fill(index).level * f64::from(UNITS) >= self.table[index].shape.bounds.bottom.into()
    }

    pub fn has_surface(&self, index: u32) -> bool {
        !self.is_dry(index) && (!self.table[index].shape.is_sealed() || self.room(index) > 0)
    }

    /// How much more it can hold. It is negative under pressure.
    pub fn room(&self, index: u32) -> i64 {
        self.table[index].shape.capacity() - self.fill(index).displaced - self.fill(index).volume
    }

    pub fn site_mut(&mut self, index: u32) -> &mut Site {
        &mut Arc::make_mut(&mut self.table)[index].site
    }

    pub fn set_vents(&mut self, index: u32, vents: Vec<[i32; 2]>, terrain: &mut Terrain) {
        Arc::make_mut(&mut self.table)[index].shape.vents = vents;
        self.index(index, FIRST_SLACK, terrain);
    }

    /// A y that none of the pool's crests reaches, in shape units.
    pub fn crest_line(&self, index: u32) -> i32 {
        self.table[index].above_crests(self.fill(index).level)
    }

    /// All that the pool's liquid and walls can touch at its present level.
    pub fn reach(&self, index: u32) -> IRect {
        let pool = &self.table[index];
        let wet = IRect {
            top: if pool.site.is_channel { -EDGE } else { self.crest_line(index) },
            ..pool.shape.outer
        };
        pool.shape.walls().fold(wet, IRect::union)
    }

    /// All that the grid holds for the pool.
    pub fn indexed(&self, index: u32) -> IRect {
        let reach = self.reach(index);
        IRect { top: reach.top.min(self.table[index].indexed_top), ..reach }
    }

    pub fn insert(
        &mut self,
        draft: PoolPlan,
        body: PoolId,
        clock: Clock,
        terrain: &mut Terrain,
        ripples: &mut Ripples,
    ) -> PoolId {
        let PoolPlan { name, settings, shape, volume, site, .. } = draft;
        let sea = settings.swell.map(|swell| Box::new(Sea::steady(Some(swell), clock)));
        let pool = Pool::new(settings, sea, body, shape, site);
        let id = Arc::make_mut(&mut self.table).insert(pool);
        if let Some(name) = name {
            Arc::make_mut(&mut self.names).insert(id.index(), name);
        }
        self.install(id.index(), volume, terrain, ripples);
        id
    }

    /// Gives a pool that is in the table its level, its columns and its place in the grid.
    fn install(&mut self, index: u32, volume: i64, terrain: &mut Terrain, ripples: &mut Ripples) {
        let pool = &self.table[index];
        let is_channel = pool.site.is_channel;
        let (span, level) = if is_channel {
            (0, to_px(pool.shape.rest).into())
        } else {
            pool.shape.level_of(volume)
        };
        let run = pool.add_run(index, span, ripples);
        self.columns += pool.shape.columns(&pool.settings);
        self.fills.resize(self.table.slots(), Fill::default());
        let high_water =
            if is_channel { -4.0 * f64::from(limits::EXTENT) } else { level - HIGH_WATER_SLACK };
        self.fills[index as usize] = Fill {
            level,
            high_water,
            run,
            span,
            volume,
            displaced: 0,
            speed: 0.0,
            hull: pool.site.hull,
            arrived: 0,
            is_channel,
        };
        self.index(index, FIRST_SLACK, terrain);
    }

    fn index(&mut self, index: u32, slack: i32, terrain: &mut Terrain) {
        if !self.table[index].site.is_plain() {
            return;
        }
        let pool = &mut Arc::make_mut(&mut self.table)[index];
        terrain.vacate(&mut pool.entries);
        let headroom = to_units(pool.crest() + 1.0);
        let (needed, all) =
            (pool.above_crests(self.fills[index as usize].level), pool.shape.top().top - headroom);
        // Only a tall top span is held in part, so no floor or ledge is ever left out.
        let needed = needed.min(pool.shape.top().bottom - 1);
        let top =
            if needed - all < INDEX_SLACK || pool.site.is_room() { all } else { needed - slack };
        pool.indexed_top = top;
        pool.shape.slabs(headroom, |slab| {
            if slab.bottom > top {
                let slab = IRect { top: slab.top.max(top), ..slab };
                terrain.occupy(slab, Occupant::Pool(index), &mut pool.entries);
            }
        });
        pool.shape
            .walls()
            .for_each(|wall| terrain.occupy(wall, Occupant::Block(NO_SOLID), &mut pool.entries));
    }

    pub fn remove(
        &mut self,
        id: PoolId,
        terrain: &mut Terrain,
        ripples: &mut Ripples,
    ) -> Result<()> {
        let mut pool = Arc::make_mut(&mut self.table).remove(id)?;
        self.names.forget(id.index());
        terrain.vacate(&mut pool.entries);
        ripples.remove(std::mem::take(&mut self.fills[id.index() as usize]).run);
        self.columns -= pool.shape.columns(&pool.settings);
        Ok(())
    }

    /// Gives a pool a new shape or new columns, keeping its ripples, which move by `shift`.
    pub fn rebuild(
        &mut self,
        index: u32,
        (volume, shift): (i64, i32),
        terrain: &mut Terrain,
        ripples: &mut Ripples,
        edit: impl FnOnce(&mut Pool),
    ) {
        let pool = &mut Arc::make_mut(&mut self.table)[index];
        self.columns -= pool.shape.columns(&pool.settings);
        edit(pool);
        let old = self.fill(index).run;
        self.install(index, volume, terrain, ripples);
        ripples.resample(&old, &self.fill(index).run, shift);
        ripples.remove(old);
    }

    /// Changes settings that leave the columns where they are.
    pub fn retune(
        &mut self,
        index: u32,
        terrain: &mut Terrain,
        ripples: &mut Ripples,
        edit: impl FnOnce(&mut Pool),
    ) {
        let pool = &mut Arc::make_mut(&mut self.table)[index];
        let before = (pool.crest(), pool.settings.ripples);
        edit(pool);
        if before.1 != pool.settings.ripples {
            ripples.retune(self.fills[index as usize].run, &pool.settings.ripples);
        }
        if before.0 != pool.crest() {
            self.index(index, FIRST_SLACK, terrain);
        }
    }

    /// Sets a pool's volume. Returns whether it took more room in the grid.
    pub fn set_volume(
        &mut self,
        index: u32,
        volume: i64,
        terrain: &mut Terrain,
        ripples: &mut Ripples,
    ) -> bool {
        let (pool, fill) = (&self.table[index], &mut self.fills[index as usize]);
        fill.volume = volume;
        let (span, level) = fill.surface_in(&pool.shape);
        fill.level = level;
        if !(0.0..HIGH_WATER_RANGE).contains(&(level - fill.high_water)) {
            fill.high_water = level - HIGH_WATER_SLACK;
        }
        if std::mem::replace(&mut fill.span, span) != span && fill.run.columns > 0 {
            ripples.carry(fill.run, |ripples| {
                ripples.place(&mut fill.run, pool.extent(span), &pool.settings.ripples);
                fill.run
            });
        }
        let outgrown = fill.hull.is_none() && pool.above_crests(fill.level) < pool.indexed_top;
        if outgrown {
            self.index(index, INDEX_SLACK, terrain);
        }
        outgrown
    }

    pub fn add_level_speed(&mut self, index: u32, speed: f32) {
        let fill = &mut self.fills[index as usize];
        if fill.speed == 0.0 {
            self.moving.push(index);
        }
        fill.speed += speed;
    }

    /// Takes the speed from every level, and adds the pools that had one to `changed`.
    pub fn stop_levels(&mut self, changed: &mut Vec<u32>) {
        self.moving.iter().for_each(|&index| self.fills[index as usize].speed = 0.0);
        // Lanes never read a compartment.
        changed.extend(
            self.moving.drain(..).filter(|&index| self.fills[index as usize].hull.is_none()),
        );
    }

    /// Moves the columns together, if removed pools have left enough gaps. Returns whether it did.
    pub fn compact(&mut self, ripples: &mut Ripples) -> bool {
        let wasteful = ripples.is_wasteful();
        if wasteful {
            // When this happens depends on history, so it must wake nothing.
            let (woken, old) = (std::mem::take(&mut ripples.woken), ripples.take_all());
            for (id, pool) in self.table.iter() {
                let fill = &mut self.fills[id.index() as usize];
                let run = pool.add_run(id.index(), fill.span, ripples);
                ripples.copy_run(&old, &fill.run, &run);
                fill.run = run;
            }
            ripples.woken = woken;
        }
        wasteful
    }
}
