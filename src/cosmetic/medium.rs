//! What a particle is in, and how that moves.

use glam::Vec2;

use crate::base::limits;
use crate::base::math::{IRect, Origin, to_units};
use crate::base::simd::Lanes;
use crate::fluid::surface::Fluid;
use crate::fluid::vessel::Interior;
use crate::terrain::Occupant;

/// What fills a point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Air,
    Solid,
    Liquid { pool: u32 },
}

impl Medium {
    /// Cheaper than a query, as it does not settle which of two overlapping pools has the point.
    pub(super) fn at(fluid: &Fluid, point: Vec2) -> Self {
        let (origin, at) =
            Origin::split(point.map(|at| at.within(-limits::EXTENT, limits::EXTENT)));
        if let Some(Interior { hollow, level, .. }) = fluid.interior_at(origin, at.into()) {
            return if at.y > level { Self::Liquid { pool: hollow.pool } } else { Self::Air };
        }
        let mut found = Self::Air;
        fluid.terrain.query(spot(point), |room, occupant| match occupant {
            Occupant::Block(_) => found = Self::Solid,
            Occupant::Detailed(solid) => {
                if fluid
                    .terrain
                    .slices_of(solid)
                    .any(|it| !it.one_way && it.shape.overlaps(spot(point)))
                {
                    found = Self::Solid;
                }
            }
            Occupant::Pool(pool) if found == Self::Air => {
                let level = fluid.pools.fill(pool).level as f32;
                let is_deep = point.y > level + fluid.pools.table[pool].crest();
                let is_roofed = room.top_left()[1] >= level;
                if is_deep || is_roofed || point.y > surface_y(fluid, pool, point.x) {
                    found = Self::Liquid { pool };
                }
            }
            Occupant::Channel(pool)
                if found == Self::Air && point.y > surface_y(fluid, pool, point.x) =>
            {
                found = Self::Liquid { pool }
            }
            Occupant::Pool(_) | Occupant::Channel(_) => {}
        });
        found
    }
}

/// The one-unit area that holds a point, or the nearest in the world.
pub(super) fn spot(point: Vec2) -> IRect {
    let limit = limits::EXTENT;
    let [left, top] = [point.x, point.y].map(|at| to_units(at.within(-limit, limit)));
    IRect { left, top, right: left + 1, bottom: top + 1 }
}

pub(super) fn surface_y(fluid: &Fluid, pool: u32, x: f32) -> f32 {
    let (origin, at) = Origin::split([x, 0.0]);
    let surface = fluid.surface(pool, origin);
    surface.y(at.x, &surface.heave(fluid.waves(pool).as_ref(), at.x))
}

/// The current at a point of a pool, without the swell's to and fro.
pub(super) fn current(fluid: &Fluid, pool: u32, point: Vec2) -> Vec2 {
    if let Some(channel) = fluid.channels.view(pool) {
        return channel.heave(spot(point).left).orbit.velocity.into();
    }
    let pool = &fluid.pools.table[pool];
    let point = point.map(|at| at.within(-limits::EXTENT, limits::EXTENT));
    fluid.flow.velocity(point.into(), pool.body, pool.settings.flow.into()).into()
}
