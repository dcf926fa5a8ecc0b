//! Foam: a fixed number of patches that ride a surface, drift with its current and fade.

use glam::Vec2;

use super::medium::current;
use crate::base::PoolId;
use crate::base::simd::Lanes;
use crate::fluid::surface::Fluid;

const CAPACITY: usize = 128;
/// The share of its strength that a patch loses in a second, and the px that it spreads.
const FADE: f32 = 0.7;
const SPREAD: f32 = 4.0;
const FAINTEST: f32 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(crate) struct FoamPatch {
    pub pool: PoolId,
    pub x: f32,
    pub radius: f32,
    /// At its middle, from 0 to 1.
    pub strength: f32,
}

impl FoamPatch {
    pub fn at(&self, x: f32) -> f32 {
        let offset = (x - self.x) / self.radius;
        self.strength * (1.0 - offset * offset).at_least(0.0)
    }
}

/// It allocates once, for its first patch.
#[derive(Debug, Default)]
pub(crate) struct Foam {
    patches: Vec<FoamPatch>,
}

impl Clone for Foam {
    /// Keeps the room, so that a clone's steps do not allocate either.
    fn clone(&self) -> Self {
        let mut patches = Vec::with_capacity(self.patches.capacity());
        patches.extend_from_slice(&self.patches);
        Self { patches }
    }
}

impl Foam {
    pub fn patches(&self) -> &[FoamPatch] {
        &self.patches
    }

    /// While there is no room, nothing is added.
    pub fn add(&mut self, pool: PoolId, x: f32, radius: f32, strength: f32) {
        if self.patches.len() < CAPACITY {
            self.patches.reserve_exact(CAPACITY - self.patches.len());
            self.patches.push(FoamPatch { pool, x, radius, strength: strength.at_most(1.0) });
        }
    }

    /// `drained` is the share of its liquid that each of some pools has just lost to a drain.
    pub fn step(&mut self, fluid: &Fluid, drained: &[(u32, f32)], dt: f32) {
        self.patches.retain_mut(|patch| {
            let pool = patch.pool.index();
            if fluid.pools.table.get(patch.pool).is_err() || !fluid.pools.has_surface(pool) {
                return false;
            }
            let just_under = Vec2::new(patch.x, fluid.pools.fill(pool).level as f32 + 1.0);
            patch.x += current(fluid, pool, just_under).x * dt;
            patch.radius += SPREAD * dt;
            let drains = drained.iter().filter(|drain| drain.0 == pool);
            patch.strength *= drains.fold(1.0 - FADE * dt, |kept, drain| kept * (1.0 - drain.1));
            patch.strength > FAINTEST
        });
    }
}
