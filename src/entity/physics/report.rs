//! What an entity's tick does beyond itself.
//!
//! An entity writes only to itself. Anything more goes in a [`Report`], and the reports are
//! applied in id order once all entities have moved, so threads and row order cannot show.

use crate::base::buffer::push_gently;
use crate::base::{EventKind, LiquidId, PoolId};
use crate::fluid::pool::RippleImpulse;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Outcome {
    Event {
        kind: EventKind,
        pool: PoolId,
        liquid: LiquidId,
        position: [f32; 2],
    },
    Impulse(RippleImpulse),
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
