//! What stepping an entity needs, and what it hands back.
//!
//! An entity writes only to itself. Anything more goes in a [`Report`], and the reports are
//! applied in id order once all entities have moved, so threads and row order cannot show.

use super::hull::HullScratch;
use super::rows::{Moves, Survey};
use crate::pool::{Kick, Nearby, Waters};
use crate::simd::Engine;
use crate::{EventKind, LiquidId, PoolId};

/// The world as it stands while entities move.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub waters: Waters<'a>,
    pub engine: Engine,
    pub tick_rate: u32,
    pub dt: f32,
    pub gravity: f32,
    pub may_sleep: bool,
    /// Whether the level is too large for the cache, so that fetching ahead pays.
    pub is_large: bool,
}

impl Conditions<'_> {
    /// In ticks.
    pub fn half_second(&self) -> u16 {
        self.tick_rate.div_ceil(2) as u16
    }
}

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
        self.0.push(Report { entity, outcome });
    }
}

/// Counts of one tick's work.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub scalar_entities: usize,
    pub floating_hulls: usize,
    pub hull_parts: usize,
    pub wet_parts: usize,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.scalar_entities += other.scalar_entities;
        self.floating_hulls += other.floating_hulls;
        self.hull_parts += other.hull_parts;
        self.wet_parts += other.wet_parts;
    }
}

/// One task's buffers. Aligned so that neighbouring tasks share no cache line.
#[derive(Debug, Clone, Default)]
#[repr(align(128))]
pub(crate) struct Scratch {
    pub nearby: Nearby,
    pub survey: Survey,
    pub moves: Moves,
    pub hulls: HullScratch,
    pub reports: Reports,
    pub tally: Tally,
}
