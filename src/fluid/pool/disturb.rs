//! Disturbing a pool's surface, whether its ripples are physical or cosmetic.

use std::collections::BTreeMap;

use super::Pools;
use crate::base::math::{IRect, UNITS, to_units};
use crate::base::parallel::Workers;
use crate::base::simd::{FETCHED_AT_ONCE, Lanes};
use crate::base::{PoolId, limits};
use crate::fluid::channel::{Channels, Weather};
use crate::fluid::ripple::{Extent, RippleDef, Ripples, Run, SUBSTEP_RATE, Woken};

/// The hardest push on a column, in px a substep. It raises a wave about five times as high.
const HARDEST_IMPULSE: f32 = 10.0;

/// A push on the columns that falls off linearly from `x`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RippleImpulse {
    pub pool: u32,
    /// In shape units.
    pub x: i32,
    pub radius: f32,
    /// Downwards, in px a substep.
    pub speed: f32,
    /// Of a hull in a channel: the px/s at which it goes through the liquid, and its draught.
    pub plough: [f32; 2],
}

impl RippleImpulse {
    /// That of something `width` px wide that drives the surface down at `speed` px/s:
    /// 1.5 speed min(1, width / R), over a radius R of half its width and three columns.
    pub fn splash(pools: &Pools, pool: u32, x: i32, [width, speed]: [f32; 2]) -> Self {
        let radius = 0.5 * width + 3.0 * pools.table[pool].column_px();
        let speed = 1.5 * speed / SUBSTEP_RATE as f32 * (width / radius).at_most(1.0);
        Self {
            pool,
            x,
            radius,
            speed: speed.within(-HARDEST_IMPULSE, HARDEST_IMPULSE),
            plough: [0.0; 2],
        }
    }
}

impl Pools {
    /// All that columns which have just woken can touch.
    pub fn reach_of(&self, Woken { owner, left, right }: Woken) -> IRect {
        let fill = self.fill(owner);
        // Heights are blended from one column to the next, so a block reaches a column farther.
        let column = (UNITS / fill.run.per_px).clamp(1.0, UNITS * limits::EXTENT) as i32;
        let (y, height) = ((fill.level * f64::from(UNITS)) as i32, to_units(limits::RIPPLE_HEIGHT));
        let (span, shape) = (self.surface_span(owner), &self.table[owner].shape);
        let left = if shape.rooms.is_some() && left <= span.left { shape.outer.left } else { left };
        let right =
            if shape.rooms.is_some() && span.right <= right { shape.outer.right } else { right };
        IRect { left: left - column, top: y - height, right: right + column, bottom: y + height }
            .intersection(IRect::WORLD.grown(height))
    }
}

/// The columns of pools whose ripples are only drawn.
///
/// A restore changes the pools behind their back, so each run is made on first use and is good
/// only while its pool still matches.
#[derive(Debug, Clone)]
pub(crate) struct CosmeticRipples {
    pub ripples: Ripples,
    runs: BTreeMap<u32, ((PoolId, Extent, RippleDef), Run)>,
}

impl Default for CosmeticRipples {
    fn default() -> Self {
        Self { ripples: Ripples::new(true), runs: BTreeMap::new() }
    }
}

fn made_for(pools: &Pools, index: u32) -> (PoolId, Extent, RippleDef) {
    let pool = &pools.table[index];
    (pools.table.id_at(index), pool.extent(pools.fill(index).span), pool.settings.ripples)
}

impl CosmeticRipples {
    /// `None` while the pool is flat.
    pub fn run(&self, pools: &Pools, index: u32) -> Option<&Run> {
        self.runs.get(&index).filter(|(key, _)| *key == made_for(pools, index)).map(|(_, run)| run)
    }

    fn run_or_add(&mut self, pools: &Pools, index: u32) -> Run {
        if let Some(run) = self.run(pools, index) {
            return *run;
        }
        if self.ripples.is_wasteful() {
            *self = Self::default();
        }
        let key = made_for(pools, index);
        let run = self.ripples.add(index, key.1, &key.2);
        if let Some((_, old)) = self.runs.insert(index, (key, run)) {
            self.ripples.remove(old);
        }
        run
    }

    pub fn step(&mut self, workers: &Workers) {
        self.ripples.step(workers);
        self.ripples.woken.clear();
    }
}

/// Changes the columns of any pool, physical or cosmetic.
pub(crate) struct RippleWriter<'a> {
    pub pools: &'a Pools,
    pub physical: &'a mut Ripples,
    pub channels: &'a mut Channels,
    pub weather: Weather,
    /// Absent on a server, and on a tick that has been shown before.
    pub cosmetic: Option<&'a mut CosmeticRipples>,
}

impl RippleWriter<'_> {
    /// See [`Ripples::disturb`]. A pool that is empty, or full to a sealed top, stays flat.
    pub fn disturb(
        &mut self,
        pool: u32,
        x: i32,
        radius: f32,
        edit: impl FnMut(f32, [f32; 2]) -> [f32; 2],
    ) {
        if !self.pools.has_surface(pool) || self.pools.fill(pool).is_channel {
            return;
        }
        if !self.pools.table[pool].settings.ripples.cosmetic {
            self.physical.disturb(&self.pools.fill(pool).run, x, radius, edit);
        } else if let Some(cosmetic) = &mut self.cosmetic {
            let run = cosmetic.run_or_add(self.pools, pool);
            cosmetic.ripples.disturb(&run, x, radius, edit);
        }
    }

    pub fn apply_all(&mut self, impulses: &[RippleImpulse]) {
        for impulses in impulses.chunks(4 * FETCHED_AT_ONCE) {
            if self.pools.is_large() {
                impulses.iter().for_each(|impulse| self.pools.fetch(impulse.pool));
                for impulse in impulses {
                    self.physical.fetch(&self.pools.fill(impulse.pool).run, impulse.x);
                }
            }
            impulses.iter().for_each(|&impulse| self.apply(impulse));
        }
    }

    fn apply(
        &mut self,
        RippleImpulse { pool, x, radius, speed, plough: [across, draught] }: RippleImpulse,
    ) {
        if self.pools.fill(pool).is_channel {
            return self.channels.strike(
                pool,
                (x, radius),
                ([speed * SUBSTEP_RATE as f32, across], draught),
                self.weather,
            );
        }
        self.disturb(pool, x, radius, |offset, [now, before]| {
            [now, before - speed * (1.0 - offset.abs() / radius)]
        });
    }
}
