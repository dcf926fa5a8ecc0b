//! The one surface function, which buoyancy, queries, meshes and pixels all read.

use super::channel::{ChannelView, Channels};
use super::flow::Flow;
use super::liquid::LiquidDef;
use super::pool::Pools;
use super::ripple::{Moment, Ripples, Run};
use super::swell::{Heave, Orbit, Sea, Waves};
use super::vessel::{Beat, Interior, Vessels};
use crate::base::LiquidId;
use crate::base::limits::RIPPLE_HEIGHT;
use crate::base::math::{IRect, Origin, Rect, UNITS, Xy};
use crate::base::simd::{FETCHED_AT_ONCE, Lanes};
use crate::terrain::Terrain;

/// All that decides where liquid is and how it moves, at one tick.
#[derive(Clone, Copy)]
pub(crate) struct Fluid<'a> {
    pub liquids: &'a [LiquidDef],
    pub pools: &'a Pools,
    pub ripples: &'a Ripples,
    pub terrain: &'a Terrain,
    pub flow: &'a Flow,
    pub vessels: &'a Vessels,
    pub channels: &'a Channels,
    /// The compartment that all of this is seen from, if any. It hides the liquid outside.
    pub inside: Option<u32>,
    pub tick: u64,
    pub tick_rate: u32,
}

impl<'a> Fluid<'a> {
    pub fn liquid(&self, liquid: LiquidId) -> &'a LiquidDef {
        &self.liquids[usize::from(liquid.index)]
    }

    /// Brings into cache the grid and the pools in `areas`, and the columns in the middle of each.
    pub fn fetch(&self, areas: &[IRect; FETCHED_AT_ONCE], count: usize) {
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
        let (origin_x, level) = match self.interior(pool, origin) {
            Some(interior) => {
                (interior.columns_origin(self.pools.table[pool].shape.bounds), interior.level)
            }
            None => (origin.x, origin.level(fill.level)),
        };
        Surface {
            ripples: self.ripples,
            run: &fill.run,
            origin_x,
            level,
            channel: self.channels.view(pool),
        }
    }

    /// Where a pool is now, if it is a compartment.
    #[inline]
    pub fn interior(&self, pool: u32, origin: Origin) -> Option<Interior> {
        let vessel = self.vessels.with_pool(pool, self.pools)?;
        Some(vessel.interior(
            vessel.hollow(pool)?,
            origin,
            (self.pools, Beat::at(self.tick, self.tick_rate)),
        ))
    }

    /// Visits the compartments whose boxes overlap or touch `rect`, in no set order.
    pub fn visit_interiors(&self, origin: Origin, rect: Rect, mut visit: impl FnMut(Interior)) {
        self.vessels.visit_in(origin.cover(rect), |_, vessel| {
            let now = (self.pools, Beat::at(self.tick, self.tick_rate));
            let interiors =
                vessel.build.hollows.iter().map(|&hollow| vessel.interior(hollow, origin, now));
            interiors.filter(|interior| interior.bounds.gap(rect) <= 0.0).for_each(&mut visit);
        });
    }

    /// The compartment that has a point. Of two, it is the first pool.
    pub fn interior_at(&self, origin: Origin, point: Xy) -> Option<Interior> {
        let mut found = None::<Interior>;
        self.visit_interiors(origin, Rect::at(point), |interior| {
            if interior.holds(point)
                && found.is_none_or(|other| interior.hollow.pool < other.hollow.pool)
            {
                found = Some(interior);
            }
        });
        found
    }

    /// All of this as a body in `rect` feels it, from within any vessel that `counts`.
    pub fn felt_in(self, origin: Origin, rect: Rect, counts: impl Fn(u32) -> bool) -> Self {
        let mut inside = None;
        self.vessels.visit_in(origin.cover(rect), |index, vessel| {
            let hollow = vessel
                .hollow_around(vessel.stance.seen_from(origin), rect)
                .filter(|_| counts(index));
            inside = inside.max(hollow.map(|hollow| (vessel.rank(index), hollow.pool)));
        });
        Self { inside: inside.map(|(_, pool)| pool), ..self }
    }
}

/// The liquid's velocity and acceleration at height `y`, where its own `flow` is as given, its
/// `level` moves at `rise`, and its surface moves by `orbit`.
///
/// ```text
/// u = flow + (0, rise) clamp(2 (floor − y) / (floor − level), 0, 1) + orbit share(y − level)
/// ```
#[cfg_attr(optimised, inline(always))]
pub(crate) fn motion_at<L: Lanes>(
    y: L,
    [level, floor]: [L; 2],
    (mut flow, rise): (Xy<L>, L),
    orbit: Option<&Orbit<L>>,
) -> [Xy<L>; 2] {
    if L::any(rise.abs().is_positive()) {
        flow.y = flow.y + rise * ((floor - y) * 2.0 / (floor - level)).within(0.0, 1.0);
    }
    let Some(orbit) = orbit else { return [flow, Xy::both(y.splat(0.0))] };
    let share = orbit.share_at(y - level);
    [flow + orbit.velocity * share, orbit.acceleration * share]
}

/// A pool's level and ripples, measured from an origin. Its swell adds to this.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub ripples: &'a Ripples,
    pub run: &'a Run,
    pub origin_x: i32,
    pub level: f32,
    /// A channel's columns take the place of a swell.
    pub channel: Option<ChannelView<'a>>,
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
        let channel = self.channel.map(|channel| channel.heave(self.units(x)));
        channel.or_else(|| waves.map(|waves| waves.over(self.units(x)))).unwrap_or_default()
    }

    /// The y of the surface over `x`, before a floor or ceiling limits it.
    #[inline]
    pub fn y(&self, x: f32, heave: &Heave) -> f32 {
        self.level + self.ripple(Moment::Now, x) + heave.offset
    }
}
