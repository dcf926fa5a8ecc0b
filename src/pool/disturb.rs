//! Disturbing a pool's surface, whether its ripples are physical or cosmetic.

use std::collections::BTreeMap;

use super::Pools;
use crate::parallel::Workers;
use crate::ripple::{Extent, Ripples, Run};
use crate::simd::FETCHED_AT_ONCE;
use crate::{PoolId, RippleDef};

/// A push on the columns that falls off linearly from `x`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kick {
    pub pool: u32,
    /// In shape units.
    pub x: i32,
    pub radius: f32,
    /// Downwards, in px a substep.
    pub speed: f32,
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

pub(crate) struct Disturber<'a> {
    pub pools: &'a Pools,
    pub physical: &'a mut Ripples,
    /// Absent on a server, and on a tick that has been shown before.
    pub cosmetic: Option<&'a mut CosmeticRipples>,
}

impl Disturber<'_> {
    /// See [`Ripples::disturb`]. A pool that is empty, or full to a sealed top, stays flat.
    pub fn disturb(
        &mut self,
        pool: u32,
        x: i32,
        radius: f32,
        edit: impl FnMut(f32, [f32; 2]) -> [f32; 2],
    ) {
        if !self.pools.has_surface(pool) {
            return;
        }
        if !self.pools.table[pool].settings.ripples.cosmetic {
            self.physical.disturb(&self.pools.fill(pool).run, x, radius, edit);
        } else if let Some(cosmetic) = &mut self.cosmetic {
            let run = cosmetic.run_or_add(self.pools, pool);
            cosmetic.ripples.disturb(&run, x, radius, edit);
        }
    }

    pub fn kick_all(&mut self, kicks: &[Kick]) {
        for kicks in kicks.chunks(4 * FETCHED_AT_ONCE) {
            if self.pools.is_large() {
                kicks.iter().for_each(|kick| self.pools.fetch(kick.pool));
                for kick in kicks {
                    self.physical.fetch(&self.pools.fill(kick.pool).run, kick.x);
                }
            }
            kicks.iter().for_each(|&kick| self.kick(kick));
        }
    }

    fn kick(&mut self, Kick { pool, x, radius, speed }: Kick) {
        self.disturb(pool, x, radius, |offset, [now, before]| {
            [now, before - speed * (1.0 - offset.abs() / radius)]
        });
    }
}
