//! Liquid on its way between pools. Free liquid takes time, as streams; any other arrives at once.

use std::cmp::Reverse;
use std::mem::take;

use crate::base::math::{IRect, UNITS, to_px};
use crate::base::{Event, EventKind, PoolId};
use crate::fluid::pool::{Hold, Loose};
use crate::fluid::stream::{End, Flowing, Leg, Start, Stream};
use crate::hydraulics::Hydraulics;
use crate::hydraulics::editor::{Fall, FluidEditor, Sheet, Waterfall};
use crate::hydraulics::lineage::Lineage;

/// A stream looks at its way again once in this many ticks, and is kept for as many when it is empty.
const RETRACE_TICKS: u64 = 8;
/// Liquid that arrives at once, and has gone this many legs without reaching a pool, is lost.
const MOST_LEGS: usize = 192;
/// So is what this many sealed pools have passed on, since it may be going round and round.
const MOST_RELAYS: u32 = 32;
/// Liquid that has been buried comes out if there is air within this many px over it.
const DEEPEST_BURIAL: i32 = 16;

impl Hydraulics {
    /// Sends liquid on its way from a pool with this index and hold. The index may be of none.
    pub(in crate::hydraulics) fn let_out(
        &mut self,
        start: Start,
        volume: i64,
        (pool, hold): (u32, Hold),
        editor: &mut FluidEditor,
    ) {
        match hold {
            _ if volume == 0 => {}
            Hold::Free => editor.launch(start, volume, 0),
            _ => self.rush(start, volume, (pool, hold), editor),
        }
    }

    /// Follows liquid to its end at once. It keeps its way along the ground until a wall turns it.
    fn rush(
        &mut self,
        mut start: Start,
        volume: i64,
        (from, hold): (u32, Hold),
        editor: &mut FluidEditor,
    ) {
        // What falls through a hole may start a pool; what runs over a rim may not.
        let (first, may_form) = (start, hold == Hold::Painted && start.way == 0);
        let (mut way, source) = (
            if start.way == 0 { 1 } else { start.way },
            editor.pools.table.has(from).then(|| editor.pools.table.id_at(from)),
        );
        let (mut into, mut foot) = (None, start.x);
        for _ in 0..MOST_LEGS {
            let Leg { to: to @ [x, y], end, .. } =
                editor.landscape(start.liquid, hold).trace(start);
            into = match end {
                End::Pool(pool) => Some(pool.index()).filter(|&pool| pool != from),
                End::Hollow if may_form => self.form_in_hollow(to, first, hold, editor),
                _ => None,
            };
            foot = x;
            if start.way == 0 && y > start.y {
                let fall = Fall { x: to_px(x), top: to_px(start.y), bottom: to_px(y) };
                editor.show_fall(
                    (source.unwrap_or(PoolId::NONE), start.liquid),
                    fall,
                    into,
                    volume,
                );
            }
            start = match end {
                End::Brink => Start::falling(to, start.liquid),
                End::Ground(open) => {
                    way = if open[usize::from(way > 0)] { way } else { -way };
                    Start { y, x, way, ..start }
                }
                _ => break,
            };
        }
        let Some(pool) = into else { return self.ledger.record(-volume) };
        if editor.pools.fill(pool).is_channel {
            return self.land(pool, foot, volume, editor);
        }
        let (shape, total) =
            (&editor.pools.table[pool].shape, editor.pools.fill(pool).volume + volume);
        if shape.is_sealed() || total > shape.most_volume() {
            if editor.scratch.relays == MOST_RELAYS {
                return self.ledger.record(-volume);
            }
            let is_first = editor.scratch.relays == 0;
            editor.scratch.relays += 1;
            self.place_or_lose(pool, volume, editor);
            if is_first {
                editor.scratch.relays = 0;
            }
            return;
        }
        // Full pools pass it on from the top down, so that each does so once. One that is higher waits a tick.
        editor
            .scratch
            .brimming
            .extend((shape.bounds.top >= first.y).then_some(Reverse((shape.bounds.top, pool))));
        self.store_volume(pool, total, editor);
        self.unsettle(pool);
    }

    /// Starts a pool on the closed floor at a point, for liquid from `start`.
    fn form_in_hollow(
        &mut self,
        [x, y]: [i32; 2],
        start: Start,
        hold: Hold,
        editor: &mut FluidEditor,
    ) -> Option<u32> {
        let landscape = editor.landscape(start.liquid, hold);
        let mut areas = landscape.room_over(landscape.closed_row([x, y])?, y);
        landscape.undercut(&mut areas);
        let has_room = !areas.is_empty();
        let Some(pool) =
            has_room.then(|| self.form(areas, Lineage::fresh(start.liquid, hold), editor))?
        else {
            let (tick, position) = (editor.tick, [x, y].map(to_px));
            let event = Event {
                tick,
                kind: EventKind::PoolLimit,
                entity: None,
                pool: PoolId::NONE,
                liquid: start.liquid,
                position,
            };
            editor.events.extend(tick.is_multiple_of(editor.tick_rate.into()).then_some(event));
            return None;
        };
        self.survey_around(editor.pools.table[pool].shape.bounds, editor);
        Some(pool)
    }

    /// Takes out of the world all the liquid that has set out from within `bounds`.
    pub fn take_streams(&mut self, bounds: IRect, editor: &mut FluidEditor) -> Vec<Loose> {
        let mut taken = Vec::new();
        for slot in Vec::from_iter(editor.flow.streams.slots()) {
            let Stream { start: Start { x, y, liquid, .. }, held, .. } =
                editor.flow.streams.get_mut(slot);
            let cell = [*x, *y - 1];
            if *held > 0 && bounds.overlaps(IRect::cell(cell)) {
                self.ledger.record(-*held);
                taken.push(Loose { cell, liquid: *liquid, volume: take(held) });
            }
        }
        // Slots are a cache, whose order no result may follow.
        taken.sort_by_key(|loose| (loose.cell, loose.liquid, loose.volume));
        taken
    }

    /// Delivers what has come to the end of each stream.
    pub(in crate::hydraulics) fn move_streams(&mut self, editor: &mut FluidEditor) {
        let (mut slots, tick, clock) =
            (take(&mut editor.scratch.slots), editor.tick, editor.clock());
        slots.extend(editor.flow.streams.slots());
        for slot in slots.drain(..) {
            let stream = editor.flow.streams.get_mut(slot);
            if stream.held == 0 && tick > stream.newest + RETRACE_TICKS {
                editor.flow.streams.remove(slot);
                continue;
            }
            let turn = tick.wrapping_add(
                (stream.start.x ^ stream.start.y).unsigned_abs() as u64 / UNITS as u64 / 3,
            );
            // Only a fall into a pool has an end that moves all the time.
            let patience =
                if matches!(stream.leg.end, End::Brink | End::Ground(_)) { 4 } else { 1 };
            if turn.is_multiple_of(patience * RETRACE_TICKS) {
                editor.retrace(slot);
            }
            let due = editor.flow.streams.get_mut(slot).take_due(tick, clock);
            if due > 0 {
                self.deliver(slot, due, editor);
            }
        }
        editor.scratch.slots = slots;
    }

    fn deliver(&mut self, slot: u32, volume: i64, editor: &mut FluidEditor) {
        let Stream { start, leg, .. } = *editor.flow.streams.get_mut(slot);
        let holds = |pool: PoolId| {
            editor.pools.table.get(pool).is_ok_and(|pool| pool.settings.liquid == start.liquid)
        };
        let is_sure = match leg.end {
            End::Pool(pool) => holds(pool),
            End::Meets(_) | End::Hollow | End::Submerged(_) => false,
            _ => true,
        };
        let Leg { to: to @ [x, y], end, .. } = if is_sure { leg } else { editor.retrace(slot) };
        match end {
            End::Lost => self.ledger.record(-volume),
            End::Pool(pool) => self.land(pool.index(), x, volume, editor),
            End::Meets(pool) => self.react(to, (start.liquid, volume), pool.index(), editor),
            End::Submerged(pool) => self.float_up(start, volume, pool.index(), editor),
            End::Brink => editor.launch(Start::falling(to, start.liquid), volume, 0),
            End::Ground([left, right]) => {
                let leftward =
                    if right { editor.share_of(volume, 2) * i64::from(left) } else { volume };
                editor.launch(Start { y, x, way: -1, ..start }, leftward, 0);
                editor.launch(Start { y, x, way: 1, ..start }, volume - leftward, 0);
            }
            End::Hollow => {
                let formed = self.form_in_hollow(to, start, Hold::Free, editor);
                let landscape = editor.landscape(start.liquid, Hold::Free);
                let mut over = (0..=DEEPEST_BURIAL).map(|px| y - px * UNITS as i32);
                match (formed, over.find(|y| !landscape.is_rock([x, y - 1])).filter(|&air| air < y))
                {
                    (Some(pool), _) => _ = self.place_or_lose(pool, volume, editor),
                    (None, Some(air)) => {
                        editor.launch(Start::falling([x, air], start.liquid), volume, 0)
                    }
                    (None, None) => self.ledger.record(-volume),
                }
            }
        }
    }
}

impl FluidEditor<'_> {
    /// One of equal `parts`. It rounds up or down in no rhythm, so that a last unit cannot circle for ever.
    pub(super) fn share_of(&self, volume: i64, parts: i64) -> i64 {
        (volume + i64::from(self.tick.count_ones()) % parts) / parts
    }

    /// Adds to the stream from `start`, on this tick and as many `more`.
    pub(super) fn launch(&mut self, start: Start, volume: i64, more: u64) {
        if volume == 0 {
            return;
        }
        let slot = self.flow.streams.find(start).unwrap_or_else(|| {
            let leg = self.landscape(start.liquid, Hold::Free).trace(start);
            let (slot, zone) = self.flow.streams.insert(Stream {
                start,
                leg,
                held: 0,
                oldest: self.tick,
                newest: self.tick,
            });
            self.note_area(zone);
            slot
        });
        self.flow.streams.get_mut(slot).add(volume, [self.tick, self.tick + more]);
    }

    pub(super) fn retrace(&mut self, slot: u32) -> Leg {
        let Stream { start, leg: old, .. } = *self.flow.streams.get_mut(slot);
        let mut landscape = self.landscape(start.liquid, Hold::Free);
        // What has set out is not lost when its start is filled in.
        let is_cut_off = old.to != [start.x, start.y] && landscape.is_rock([start.x, start.y - 1]);
        let leg = if is_cut_off { Leg { end: End::Brink, ..old } } else { landscape.trace(start) };
        self.flow.streams.set_leg(slot, leg).into_iter().for_each(|zone| self.note_area(zone));
        leg
    }

    /// Has each stream that passes through `area` look at its way again.
    pub(super) fn retrace_in(&mut self, area: IRect) {
        let mut slots = Vec::new();
        self.flow.streams.zones.query(area.grown(1), |_, slot| slots.push(slot));
        slots.into_iter().for_each(|slot| _ = self.retrace(slot));
    }

    /// Lists the streams as waterfalls and sheets, and lets those that have arrived churn their pools.
    pub(in crate::hydraulics) fn show_streams(&mut self) {
        let mut slots = take(&mut self.scratch.slots);
        slots.extend(self.flow.streams.slots());
        for slot in slots.drain(..) {
            let stream = *self.flow.streams.get_mut(slot);
            let Some(Flowing { tail, head, thickness, rate, has_arrived }) =
                stream.flowing(self.tick, self.clock())
            else {
                continue;
            };
            let (liquid, pool) = (
                stream.start.liquid,
                if let End::Pool(pool) = stream.leg.end { pool } else { PoolId::NONE },
            );
            if stream.start.way == 0 {
                let into =
                    (has_arrived && self.pools.table.get(pool).is_ok()).then_some(pool.index());
                self.add_waterfall(
                    Waterfall {
                        pool,
                        liquid,
                        x: tail.x,
                        top: tail.y,
                        bottom: head.y,
                        width: thickness,
                        rate,
                    },
                    into,
                );
            } else {
                self.changes.sheets.push(Sheet {
                    liquid,
                    from: tail.into(),
                    to: head.into(),
                    depth: thickness,
                    rate,
                });
            }
        }
        self.scratch.slots = slots;
    }
}
