//! The one surface function, which buoyancy, queries, meshes and pixels all read.

use glam::Vec2;

use super::{Piece, Pools};
use crate::flow::Flow;
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Area, Origin, UNITS, Xy};
use crate::ripple::{Moment, Ripples, Run};
use crate::simd::{FETCHED_AT_ONCE, Lanes};
use crate::swell::{Heave, Orbit, Sea, Waves};
use crate::terrain::Terrain;
use crate::{LiquidDef, LiquidId};

/// All that decides where liquid is and how it moves, at one tick.
#[derive(Clone, Copy)]
pub(crate) struct Waters<'a> {
    pub liquids: &'a [LiquidDef],
    pub pools: &'a Pools,
    pub ripples: &'a Ripples,
    pub terrain: &'a Terrain,
    pub flow: &'a Flow,
    pub tick: u64,
}

impl<'a> Waters<'a> {
    pub fn liquid(&self, liquid: LiquidId) -> &'a LiquidDef {
        &self.liquids[usize::from(liquid.index)]
    }

    /// Brings into cache the grid and the pools in `areas`, and the columns in the middle of each.
    pub fn fetch(&self, areas: &[Area; FETCHED_AT_ONCE], count: usize) {
        let mut pools = [None; FETCHED_AT_ONCE];
        self.terrain.fetch(&areas[..count], |asker, pool| {
            if pools[asker].replace(pool) != Some(pool) {
                self.pools.fetch(pool);
            }
        });
        for (area, pool) in areas.iter().zip(pools) {
            if let Some(pool) = pool {
                self.ripples
                    .fetch_height(&self.pools.fill(pool).run, area.left.midpoint(area.right));
            }
        }
    }

    /// A pool's waves, unless it is flat now and from now on.
    pub fn waves(&self, pool: u32) -> Option<Waves> {
        self.sea(pool).map(|sea| sea.at(self.tick, 0.0))
    }

    /// Unless the pool is flat from now on.
    pub fn sea(&self, pool: u32) -> Option<&Sea> {
        self.pools.table[pool].sea.as_deref().filter(|sea| !sea.is_over(self.tick))
    }

    /// A pool's surface, measured from `origin`.
    #[inline]
    pub fn surface(&self, pool: u32, origin: Origin) -> Surface<'a> {
        let fill = self.pools.fill(pool);
        let level = origin.level(fill.level);
        Surface { ripples: self.ripples, run: &fill.run, origin_x: origin.x, level }
    }

    /// The liquid's velocity at a point of `piece`, where the swell's at the surface is `orbit`.
    #[inline]
    pub fn velocity(&self, piece: &Piece, origin: Origin, point: Vec2, orbit: Vec2) -> Vec2 {
        let pool = &self.pools.table[piece.pool];
        let (world, own) = (origin.to_world(point).into(), pool.settings.flow.into());
        let mut flow = self.flow.velocity(world, pool.body, own);
        if piece.free {
            let rise = self.pools.fill(piece.pool).level_speed();
            flow.y += rise * share_of_rise(point.y, piece.level, piece.rect.bottom);
        }
        let per_depth = pool.sea.as_ref().map_or(0.0, |sea| sea.per_depth());
        let share = Orbit { per_depth, ..Orbit::default() }.share_at(point.y - piece.level);
        (flow + Xy::from(orbit) * share).into()
    }
}

/// The share of the level's own speed that the liquid at `y` has: all of it in the upper half, and
/// none at the floor.
#[inline(always)]
pub(crate) fn share_of_rise<L: Lanes>(y: L, level: L, floor: L) -> L {
    ((floor - y) * 2.0 / (floor - level)).within(0.0, 1.0)
}

/// A pool's level and ripples, measured from an origin. Its swell adds to this.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub ripples: &'a Ripples,
    pub run: &'a Run,
    pub origin_x: i32,
    pub level: f32,
}

impl Surface<'_> {
    /// The ripples' offset from the level.
    #[inline]
    pub fn ripple(&self, moment: Moment, x: f32) -> f32 {
        self.ripples
            .height(self.run, moment, self.origin_x, x)
            .within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT)
    }

    /// `x` as the swell takes it.
    #[inline]
    pub fn units(&self, x: f32) -> i32 {
        self.origin_x + (x * UNITS) as i32
    }

    pub fn heave(&self, waves: Option<&Waves>, x: f32) -> Heave {
        waves.map(|waves| waves.over(self.units(x))).unwrap_or_default()
    }

    /// The y of the surface over `x`, before a floor or ceiling limits it.
    #[inline]
    pub fn y(&self, x: f32, heave: &Heave) -> f32 {
        self.level + self.ripple(Moment::Now, x) + heave.offset
    }
}
