//! What an entity's tick does beyond itself.
//!
//! An entity writes only to itself. Anything more goes in a [`Report`], and the reports are
//! applied in id order once all entities have moved, so threads and row order cannot show.

use crate::buffer::push_gently;
use crate::math::{Origin, Xy};
use crate::pool::{Kick, Waters};
use crate::ripple::SUBSTEP_RATE;
use crate::simd::Lanes;
use crate::{EventKind, LiquidId, PoolId};

/// The hardest push on a column, in px a substep. It raises a wave about five times as high.
const HARDEST_KICK: f32 = 10.0;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Outcome {
    Event {
        kind: EventKind,
        pool: PoolId,
        liquid: LiquidId,
        position: [f32; 2],
    },
    Kick(Kick),
    /// It has entered or left a liquid that harms it.
    Burn,
    Sleep,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Report {
    pub entity: u32,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Reports(pub Vec<Report>);

impl Reports {
    pub fn add(&mut self, entity: u32, outcome: Outcome) {
        push_gently(&mut self.0, Report { entity, outcome });
    }
}

/// The event, and the push on the columns, of something `width` px wide that drives the surface
/// down at `speed` px/s.
pub(crate) fn disturbance(
    kind: EventKind,
    waters: &Waters<'_>,
    pool: u32,
    (origin, point): (Origin, Xy),
    [width, speed]: [f32; 2],
) -> [Outcome; 2] {
    let record = &waters.pools.table[pool];
    let radius = 0.5 * width + 3.0 * record.column_px();
    let speed = 1.5 * speed / SUBSTEP_RATE as f32 * (width / radius).at_most(1.0);
    let (x, speed) = (origin.x_units(point.x), speed.within(-HARDEST_KICK, HARDEST_KICK));
    let (id, liquid) = (waters.pools.table.id_at(pool), record.settings.liquid);
    [
        Outcome::Event { kind, pool: id, liquid, position: origin.to_world(point) },
        Outcome::Kick(Kick { pool, x, radius, speed }),
    ]
}
