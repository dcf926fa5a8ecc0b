//! The one surface function, which buoyancy, queries, meshes and pixels all read.

use glam::Vec2;

use super::{Piece, Pools};
use crate::flow::Flow;
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Area, Origin, UNITS};
use crate::ripple::{Moment, Ripples, Run};
use crate::simd::{FETCHED_AT_ONCE, Lanes};
use crate::swell::{Heave, Waves};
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
        let sea = self.pools.table[pool].sea.as_ref().filter(|sea| !sea.is_over(self.tick))?;
        Some(sea.at(self.tick, 0.0))
    }

    pub fn has_waves(&self, pool: u32) -> bool {
        self.pools.table[pool].sea.as_ref().is_some_and(|sea| !sea.is_over(self.tick))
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
        let [x, y] = [origin.x + (point.x * UNITS) as i32, origin.y + (point.y * UNITS) as i32];
        let spot = Area { left: x, top: y, right: x + 1, bottom: y + 1 };
        let flow =
            self.flow.velocity(spot, origin.to_world(point), pool.body, pool.settings.flow.into());
        let Some(sea) = &pool.sea else { return flow };
        // Waves stir the liquid down to about half their length.
        let fade = (1.0 - 2.0 * (point.y - piece.level) / sea.length).within(0.0, 1.0);
        flow + orbit * (fade * fade)
    }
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

    pub fn heave(&self, waves: Option<&Waves>, x: f32) -> Heave<f32> {
        waves.map(|waves| waves.over(self.units(x))).unwrap_or_default()
    }

    /// The y of the surface over `x`, before a floor or ceiling limits it.
    #[inline]
    pub fn y(&self, x: f32, heave: &Heave<f32>) -> f32 {
        self.level + self.ripple(Moment::Now, x) + heave.offset
    }

    /// The flat surface that an upright body feels, and the swell's velocity there.
    pub fn under(&self, waves: Option<&Waves>, x: f32, half_width: f32) -> (f32, Vec2) {
        let xs = Self::sample_points(x, half_width);
        let heights = xs.map(|x| self.ripples.height(self.run, Moment::Now, self.origin_x, x));
        let y = self.level + Self::mean_ripple(heights);
        let Some(waves) = waves else { return (y, Vec2::ZERO) };
        let [left, middle, right] = waves.over_three(xs.map(|x| self.units(x)));
        (y + (left.offset + middle.offset + right.offset) / 3.0, middle.velocity.into())
    }

    /// The middle of each third of a body's width.
    #[inline(always)]
    pub fn sample_points<L: Lanes>(x: L, half_width: L) -> [L; 3] {
        let third = half_width * (2.0 / 3.0);
        [x - third, x, x + third]
    }

    #[inline(always)]
    pub fn mean_ripple<L: Lanes>([left, middle, right]: [L; 3]) -> L {
        ((left + middle + right) * (1.0 / 3.0)).within(-RIPPLE_HEIGHT, RIPPLE_HEIGHT)
    }
}
