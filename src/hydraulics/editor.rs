//! Changing the pools and the flow, and what that leaves for later stages to see to.

use super::scratch::FloodScratch;
use crate::base::math::{IRect, Origin, VOLUME_UNITS, random, to_px, to_units};
use crate::base::simd::{Engine, Lanes};
use crate::base::{Event, EventKind, LiquidId, PoolId};
use crate::fluid::channel::{Channels, Weather};
use crate::fluid::flow::{Flow, FlowField, FlowHandle};
use crate::fluid::liquid::{LiquidDef, Reactions};
use crate::fluid::pool::{Fill, Pools, RippleImpulse};
use crate::fluid::ripple::{Ripples, SUBSTEP_RATE};
use crate::fluid::stream::fall_width;
use crate::fluid::swell::{Clock, Waves};
use crate::fluid::vessel::{Beat, Vessels};
use crate::terrain::{Slice, Terrain};

/// Liquid falling through the air during the last tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Waterfall {
    /// The pool that it comes from, or that a source is filling. A painted fall, and free
    /// liquid, have the pool that they land in, or else a stale id.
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

/// Free liquid running along the ground during the last tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Sheet {
    /// What runs.
    pub liquid: LiquidId,
    /// The point on the ground where it starts, in px.
    pub from: [f32; 2],
    /// The point that it has reached, in a straight line.
    pub to: [f32; 2],
    /// How deep to draw it, in px.
    pub depth: f32,
    /// In px² a second.
    pub rate: f32,
}

/// One stretch of the way down, in px.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fall {
    pub x: f32,
    pub top: f32,
    pub bottom: f32,
}

/// How far a solution looks ahead.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    pub gravity: f64,
    pub steps_a_second: f64,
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
    pub sheets: Vec<Sheet>,
    /// A solid or a pool has come or gone here, other than by the liquid's own doing.
    pub new_ground: Vec<IRect>,
    /// The indices of the entities whose links have come, gone or changed.
    pub new_doorways: Vec<u32>,
}

/// The pools and the flow, lent out to be changed. It notes each change as it is made.
pub(crate) struct FluidEditor<'a> {
    pub pools: &'a mut Pools,
    pub terrain: &'a mut Terrain,
    pub ripples: &'a mut Ripples,
    pub flow: &'a mut Flow,
    pub vessels: &'a Vessels,
    pub channels: &'a mut Channels,
    pub engine: Engine,
    pub changes: &'a mut Changes,
    pub liquids: &'a [LiquidDef],
    pub reactions: &'a Reactions,
    pub scratch: &'a mut FloodScratch,
    /// See `WorldDef::free_liquid`.
    pub is_free: bool,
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

    pub fn clock(&self) -> Clock {
        Clock { tick_rate: self.tick_rate, gravity: self.gravity }
    }

    pub fn weather(&self) -> Weather {
        Weather { engine: self.engine, gravity: self.gravity, tick_rate: self.tick_rate }
    }

    /// Adds to a channel around an x, or takes from it, and returns how much.
    pub(super) fn add_to_channel(&mut self, pool: u32, x: i32, volume: i64) -> i64 {
        let added = self.channels.add_at(pool, x, volume, self.weather());
        self.pools.fills[pool as usize].volume += added;
        added
    }

    /// That of a tick.
    pub(super) fn pace(&self) -> Pace {
        Pace { gravity: self.gravity.into(), steps_a_second: self.tick_rate.into() }
    }

    /// A pool's waves as the tick begins, unless it is flat.
    pub(super) fn waves(&self, pool: u32) -> Option<Waves> {
        let sea = self.pools.table[pool].sea.as_deref()?;
        (!sea.is_over(self.tick - 1)).then(|| sea.at(self.tick - 1, 0.0))
    }

    /// Wakes the vessel that has a pool, and all aboard. Returns false if the pool is no compartment.
    fn note_compartment(&mut self, pool: u32) -> bool {
        self.changes
            .disturbed
            .extend(self.vessels.with_pool(pool, self.pools).map(|vessel| vessel.reach));
        self.pools.fill(pool).hull.is_some()
    }

    /// Notes all that a pool touches. Call it before a change to the pool, and after.
    pub fn note_pool(&mut self, index: u32) {
        self.note_room(index);
        self.changes.new_ground.extend(
            (self.pools.has_surveyed && self.pools.fill(index).hull.is_none())
                .then(|| self.pools.reach(index).union(self.pools.table[index].shape.floor())),
        );
    }

    /// The same, for a change after which the rooms around it are surveyed at once.
    pub(super) fn note_room(&mut self, index: u32) {
        if !self.note_compartment(index) {
            self.changes.disturbed.push(self.pools.reach(index));
            self.changes.new_areas.push(self.pools.indexed(index));
        }
        self.changes.new_pools.push(index);
    }

    /// Notes that something other than a pool has come or changed in `area`.
    pub(super) fn note_area(&mut self, area: IRect) {
        self.changes.disturbed.push(area);
        self.changes.new_areas.push(area);
    }

    /// Lets `work` move levels in a way that no liquid does, and so drags nothing.
    pub(super) fn without_speed(&mut self, work: impl FnOnce(&mut Self)) {
        let is_step = std::mem::take(&mut self.is_step);
        work(self);
        self.is_step = is_step;
    }

    pub(super) fn set_displaced(&mut self, pool: u32, displaced: i64) {
        if displaced != self.pools.fill(pool).displaced {
            self.pools.fills[pool as usize].displaced = displaced;
            self.without_speed(|editor| editor.set_volume(pool, editor.pools.fill(pool).volume));
        }
    }

    /// Gives a pool the ripples that another has in the same place.
    pub(super) fn carry_ripples(&mut self, from: u32, to: u32) {
        let to = self.pools.fill(to).run;
        self.ripples.carry(self.pools.fill(from).run, |_| to);
    }

    /// Closes the gaps among the columns, if pools that have gone left enough of them.
    pub(super) fn compact_columns(&mut self) {
        if self.pools.compact(self.ripples) {
            self.changes.new_pools.extend(0..self.pools.table.slots() as u32);
        }
    }

    pub(super) fn set_volume(&mut self, pool: u32, volume: i64) {
        if self.note_compartment(pool) {
            let level = self.pools.fill(pool).level;
            self.pools.set_volume(pool, volume, self.terrain, self.ripples);
            return self.note_level_speed(pool, self.pools.fill(pool).level - level);
        }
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
            self.note_level_speed(pool, moved);
        }
    }

    fn note_level_speed(&mut self, pool: u32, moved: f64) {
        if self.is_step && moved != 0.0 {
            self.pools.add_level_speed(pool, moved as f32 * self.tick_rate as f32);
        }
    }

    pub(super) fn announce(&mut self, pool: u32, kind: EventKind) {
        let (record, fill) = (&self.pools.table[pool], self.pools.fill(pool));
        let span = self.pools.surface_span(pool);
        let mut position = [span.top_left()[0] + 0.5 * span.size()[0], fill.level as f32];
        if let Some((vessel, hollow)) = self
            .vessels
            .with_pool(pool, self.pools)
            .and_then(|vessel| Some((vessel, vessel.hollow(pool)?)))
        {
            let interior = vessel.interior(
                hollow,
                vessel.stance.origin,
                (self.pools, Beat::at(self.tick, self.tick_rate)),
            );
            position = vessel.stance.origin.to_world([interior.bounds.middle().x, interior.level]);
        }
        let (pool, liquid) = (self.pools.table.id_at(pool), record.settings.liquid);
        self.events.push(Event { tick: self.tick, kind, entity: None, pool, liquid, position });
    }

    pub(super) fn note_removal(&mut self, pool: u32, change: i64) {
        if change < 0 {
            let share = -change as f32 / self.pools.fill(pool).volume.max(1) as f32;
            self.changes.drained.push((pool, share.at_most(1.0)));
        }
    }

    /// Shows `units` of the liquid of `from` falling from `spout` towards `into`, as far as the first rock.
    pub(super) fn pour_from(&mut self, from: u32, [x, top]: [f32; 2], into: u32, units: i64) {
        let surface = self.channels.span_at(into, to_units(x)).map(|[surface, _]| to_px(surface));
        let (level, mut bottom) = (surface.unwrap_or(self.pools.fill(into).level as f32), f32::MAX);
        if level <= top + 1.0 || self.pools.fill(into).hull.is_some() {
            return;
        }
        let way =
            IRect { bottom: to_units(level), ..IRect::cell([to_units(x), to_units(top + 1.0)]) };
        self.terrain.slices_in(way, |slice| {
            if Slice::holds_liquid(&slice) && slice.shape.overlaps(way) {
                bottom = bottom.at_most(Origin::default().span_of(slice.shape, x)[0]);
            }
        });
        // A spout in a wall is drawn down its face.
        let bottom = if bottom <= top + 1.0 && !self.is_rock_on_both_sides(way) {
            level
        } else {
            bottom.at_most(level)
        };
        let source = (self.pools.table.id_at(from), self.pools.table[from].settings.liquid);
        if bottom > top + 1.0 {
            self.show_fall(
                source,
                Fall { x, top, bottom },
                (bottom == level).then_some(into),
                units,
            );
        }
    }

    fn is_rock_on_both_sides(&self, line: IRect) -> bool {
        [-2, 2]
            .iter()
            .all(|&aside| self.terrain.is_solid_in(line.shifted([aside, 0]), Slice::holds_liquid))
    }

    pub(super) fn show_fall(
        &mut self,
        (pool, liquid): (PoolId, LiquidId),
        Fall { x, top, bottom }: Fall,
        into: Option<u32>,
        units: i64,
    ) {
        let rate = (units as f64 / VOLUME_UNITS) as f32 * self.tick_rate as f32;
        let width = fall_width(rate);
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
            self.changes.impulses.push(RippleImpulse { pool, x, radius, speed, plough: [0.0; 2] });
        }
    }
}
