//! Changing the pools and the flow, and what that leaves for later stages to see to.

use crate::base::math::{IRect, VOLUME_UNITS, random, to_units};
use crate::base::simd::Lanes;
use crate::base::{Event, EventKind, LiquidId, PoolId};
use crate::fluid::flow::{Flow, FlowField, FlowHandle};
use crate::fluid::pool::{Fill, Pools, RippleImpulse};
use crate::fluid::ripple::{Ripples, SUBSTEP_RATE};
use crate::terrain::Terrain;

/// Liquid falling through the air during the last tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Waterfall {
    /// The pool that it comes from, or that a source is filling. A painted fall has the pool that it
    /// lands in, or else a stale id.
    pub pool: PoolId,
    /// What falls.
    pub liquid: LiquidId,
    /// Of its middle, in px.
    pub x: f32,
    /// Where it starts, in px.
    pub top: f32,
    /// Where it lands, in px.
    pub bottom: f32,
    /// How wide to draw it, in px.
    pub width: f32,
    /// In px² a second. A painted fall carries nothing.
    pub rate: f32,
}

/// One stretch of the way down, in px.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fall {
    pub x: f32,
    pub top: f32,
    pub bottom: f32,
}

/// The effects of a change to the pools or the flow.
#[derive(Debug, Clone, Default)]
pub(crate) struct Changes {
    /// Whatever sleeps here must wake.
    pub disturbed: Vec<IRect>,
    /// A pool, a solid or a flow field has come, gone or changed here.
    pub new_areas: Vec<IRect>,
    /// The indices of the pools that now read differently.
    pub new_pools: Vec<u32>,
    /// Those of them whose high-water marks have moved.
    pub new_marks: Vec<u32>,
    pub impulses: Vec<RippleImpulse>,
    /// Pools that lost this share of their liquid to a drain, which takes their foam with it.
    pub drained: Vec<(u32, f32)>,
    pub waterfalls: Vec<Waterfall>,
}

/// The pools and the flow, lent out to be changed. It notes each change as it is made.
pub(crate) struct FluidEditor<'a> {
    pub pools: &'a mut Pools,
    pub terrain: &'a mut Terrain,
    pub ripples: &'a mut Ripples,
    pub flow: &'a mut Flow,
    pub changes: &'a mut Changes,
    pub events: &'a mut Vec<Event>,
    /// The tick that events belong to.
    pub tick: u64,
    pub tick_rate: u32,
    pub gravity: f32,
    /// Whether this is a step, in which a level that moves has a speed. In an edit it jumps.
    pub is_step: bool,
}

impl FluidEditor<'_> {
    pub fn set_flow_field(&mut self, handle: &mut FlowHandle, flow_field: Option<FlowField>) {
        self.flow.set(handle, flow_field, |area, is_new| {
            self.changes.disturbed.push(area);
            self.changes.new_areas.extend(is_new.then_some(area));
        });
    }

    /// Notes all that a pool touches. Call it before a change to the pool, and after.
    pub fn note_pool(&mut self, index: u32) {
        self.changes.disturbed.push(self.pools.reach(index));
        self.changes.new_areas.push(self.pools.indexed(index));
        self.changes.new_pools.push(index);
    }

    /// Closes the gaps among the columns, if pools that have gone left enough of them.
    pub(super) fn compact_columns(&mut self) {
        if self.pools.compact(self.ripples) {
            self.changes.new_pools.extend(0..self.pools.table.slots() as u32);
        }
    }

    pub(super) fn set_volume(&mut self, pool: u32, volume: i64) {
        let (before, &Fill { level, high_water, span, .. }) =
            (self.pools.reach(pool), self.pools.fill(pool));
        if self.pools.set_volume(pool, volume, self.terrain, self.ripples) {
            self.changes.new_areas.push(self.pools.indexed(pool));
        }
        let fill = self.pools.fill(pool);
        let moved = fill.level - level;
        self.changes.new_pools.extend((moved != 0.0 || fill.span != span).then_some(pool));
        self.changes.new_marks.extend((fill.high_water != high_water).then_some(pool));
        if moved != 0.0 {
            let top = before.top.min(self.pools.crest_line(pool));
            self.changes.disturbed.push(IRect { top, ..before });
            if self.is_step {
                self.pools.add_level_speed(pool, moved as f32 * self.tick_rate as f32);
            }
        }
    }

    pub(super) fn announce(&mut self, pool: u32, kind: EventKind) {
        let (record, fill) = (&self.pools.table[pool], self.pools.fill(pool));
        let span = self.pools.surface_span(pool);
        let position = [span.top_left()[0] + 0.5 * span.size()[0], fill.level as f32];
        let (pool, liquid) = (self.pools.table.id_at(pool), record.settings.liquid);
        self.events.push(Event { tick: self.tick, kind, entity: None, pool, liquid, position });
    }

    pub(super) fn note_removal(&mut self, pool: u32, change: i64) {
        if change < 0 {
            let share = -change as f32 / self.pools.fill(pool).volume.max(1) as f32;
            self.changes.drained.push((pool, share.at_most(1.0)));
        }
    }

    /// Shows `units` of the liquid of `from` falling from `spout` into `into`, if that is lower.
    pub(super) fn pour_from(&mut self, from: u32, spout: [f32; 2], into: u32, units: i64) {
        let fall = Fall { x: spout[0], top: spout[1], bottom: self.pools.fill(into).level as f32 };
        if fall.bottom > fall.top + 1.0 {
            self.show_fall(from, fall, Some(into), units);
        }
    }

    pub(super) fn show_fall(
        &mut self,
        from: u32,
        Fall { x, top, bottom }: Fall,
        into: Option<u32>,
        units: i64,
    ) {
        let rate = (units as f64 / VOLUME_UNITS) as f32 * self.tick_rate as f32;
        let width = (0.3 * rate.sqrt()).within(1.0, 48.0);
        let (pool, liquid) = (self.pools.table.id_at(from), self.pools.table[from].settings.liquid);
        self.add_waterfall(Waterfall { pool, liquid, x, top, bottom, width, rate }, into);
    }

    pub(super) fn add_waterfall(
        &mut self,
        fall @ Waterfall { x, top, bottom, width, .. }: Waterfall,
        into: Option<u32>,
    ) {
        self.changes.waterfalls.push(fall);
        if let Some(pool) = into {
            // It churns the surface without pushing it either way on average.
            let churn = (0.01 * width * (bottom - top).sqrt()).at_most(1.0)
                * (SUBSTEP_RATE as f32 / self.tick_rate as f32).sqrt();
            let speed = churn * (random(pool.into(), self.tick) - 0.5);
            let (x, radius) = (to_units(x), width + 8.0);
            self.changes.impulses.push(RippleImpulse { pool, x, radius, speed });
        }
    }
}
