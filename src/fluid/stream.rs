//! Free liquid on its way between pools: falling, or running along the ground.
//!
//! A way is cut into straight legs, and each leg in use is a stream. It holds what has set out and not
//! yet arrived, taken to be spread evenly over the ticks on which it set out. So its state is the same
//! size however long the way is, and its volume is exact.

use glam::Vec2;

use super::swell::Clock;
use crate::base::codec::{Decoder, Encode, Encoder, require};
use crate::base::encoder::Label;
use crate::base::grid::{Entries, Grid};
use crate::base::math::{IRect, Origin, Rect, UNITS, VOLUME_UNITS, Xy, fall_speed, to_px};
use crate::base::simd::Lanes;
use crate::base::table::Table;
use crate::base::{ForceId, LiquidId, PoolId, Result};

/// No fall is wider than this, and no sheet deeper, in shape units.
pub(crate) const THICKEST: i32 = 48 * UNITS as i32;
/// A fall's zone ends on a multiple of this, so that a level which moves seldom changes it.
const ZONE_STEP: i32 = 32 * UNITS as i32;
/// In px/s.
const SLOWEST_SHEET: f32 = 40.0;

/// Where a leg begins: at the foot of the unit cell whose left is `x` and whose bottom is `y`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Start {
    pub y: i32,
    pub x: i32,
    /// -1 runs left and 1 right. 0 falls.
    pub way: i32,
    pub liquid: LiquidId,
}
codec!(Start { y, x, way, liquid });

impl Start {
    pub fn falling([x, y]: [i32; 2], liquid: LiquidId) -> Self {
        Self { y, x, way: 0, liquid }
    }
}

/// What a leg comes to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum End {
    Lost,
    /// A pool of its own liquid, or of one that it reacts with.
    Pool(PoolId),
    Meets(PoolId),
    /// It falls from there.
    Brink,
    /// It runs on to the left, the right or both.
    Ground([bool; 2]),
    /// Ground that is closed on both sides, and is no pool's.
    Hollow,
    /// It starts under a heavier liquid, and rises.
    Submerged(PoolId),
}
codec!(enum End { 0 => Lost, 1 => Pool(pool), 2 => Meets(pool), 3 => Brink, 4 => Ground(ways), 5 => Hollow, 6 => Submerged(pool) });

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Leg {
    pub to: [i32; 2],
    pub end: End,
    /// How far the air reaches to the left and right of a fall, or above a sheet and below it.
    pub clearance: [i32; 2],
}
codec!(Leg { to, end, clearance });

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stream {
    pub start: Start,
    pub leg: Leg,
    /// In ledger units, with the first and last ticks on which they set out.
    pub held: i64,
    pub oldest: u64,
    pub newest: u64,
}
codec!(Stream { start, leg, held, oldest, newest });

/// The part of a leg that has liquid in it, in px.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Flowing {
    /// The middle of a fall, or the bed of a sheet.
    pub tail: Vec2,
    pub head: Vec2,
    pub thickness: f32,
    /// In px² a second.
    pub rate: f32,
    pub has_arrived: bool,
}

/// The px across a fall of this many px² a second.
pub(crate) fn fall_width(rate: f32) -> f32 {
    (0.3 * rate.sqrt()).within(1.0, to_px(THICKEST))
}

/// It grows as the fourth root of the rate, which is near the third root of flow over a weir.
fn sheet_speed(rate: f32, clock: Clock) -> f32 {
    (4.0 * (clock.gravity * rate).sqrt().sqrt()).at_least(SLOWEST_SHEET)
}

impl Stream {
    fn ends(&self) -> [Vec2; 2] {
        [[self.start.x, self.start.y], self.leg.to].map(|point| point.map(to_px).into())
    }

    fn window(&self) -> u64 {
        self.newest + 1 - self.oldest
    }

    fn rate(&self, clock: Clock) -> f32 {
        (self.held as f64 / VOLUME_UNITS / self.window().max(1) as f64) as f32
            * clock.tick_rate as f32
    }

    /// From one end to the other. A fall takes √(2 h / g).
    fn ticks(&self, clock: Clock) -> u64 {
        let [from, to] = self.ends();
        let seconds = match self.start.way {
            0 => (2.0 * (to.y - from.y) / clock.gravity.at_least(1.0)).sqrt(),
            _ => Xy::from(to - from).length() / sheet_speed(self.rate(clock), clock),
        };
        ((seconds * clock.tick_rate as f32) as u64).max(1)
    }

    /// Adds `volume`, which sets out on these `ticks`.
    pub fn add(&mut self, volume: i64, [first, last]: [u64; 2]) {
        (self.oldest, self.newest) = match self.held {
            0 => (first, last),
            _ => (self.oldest.min(first), self.newest.max(last)),
        };
        self.held += volume;
    }

    /// Takes out what has arrived by `tick`.
    pub fn take_due(&mut self, tick: u64, clock: Clock) -> i64 {
        let arrived = (tick + 1).saturating_sub(self.oldest + self.ticks(clock)).min(self.window());
        let due =
            (i128::from(self.held) * i128::from(arrived) / i128::from(self.window().max(1))) as i64;
        (self.held, self.oldest) = (self.held - due, self.oldest + arrived);
        due
    }

    pub fn flowing(&self, tick: u64, clock: Clock) -> Option<Flowing> {
        let ([mut from, mut to], ticks, rate) = (self.ends(), self.ticks(clock), self.rate(clock));
        (self.held > 0 && from != to).then_some(())?;
        let ages = [tick.saturating_sub(self.newest), (tick + 1).saturating_sub(self.oldest)];
        let (mut gone, [before, after]) =
            (ages.map(|age| age.min(ticks) as f32 / ticks as f32), self.leg.clearance.map(to_px));
        // A sheet is thinner on a slope.
        let thinning = (to.x - from.x).abs() / (to - from).abs().element_sum();
        let mut thickness =
            (thinning * rate / sheet_speed(rate, clock)).at_least(0.5).at_most(before);
        if self.start.way == 0 {
            (gone, thickness) =
                (gone.map(|share| share * share), fall_width(rate).at_most(before + after));
            from.x += 0.0.between(0.5 * thickness - before, after - 0.5 * thickness);
            to.x = from.x;
        }
        let [tail, head] = gone.map(|share| from + (to - from) * share);
        Some(Flowing { tail, head, thickness, rate, has_arrived: ages[1] >= ticks })
    }

    /// All that it can wet.
    fn zone(&self) -> IRect {
        let (Start { x, y, way, .. }, Leg { to, clearance: [before, after], .. }) =
            (self.start, self.leg);
        let line = IRect::cell([x, y]).union(IRect::cell(to));
        match way {
            0 => IRect {
                left: x - before,
                right: x + after + 1,
                bottom: (line.bottom.div_euclid(ZONE_STEP) + 1) * ZONE_STEP,
                ..line
            },
            _ => IRect { top: y - before, ..line },
        }
    }

    /// The share of it that strikes `body`, and its velocity there.
    fn strike(&self, flowing: Flowing, body: Rect, clock: Clock) -> Option<(f32, Vec2)> {
        let Flowing { tail, head, thickness, rate, .. } = flowing;
        let x = body.middle().x.between(tail.x.at_most(head.x), tail.x.at_least(head.x));
        if self.start.way == 0 {
            let wet = Rect {
                left: x - 0.5 * thickness,
                top: tail.y,
                right: x + 0.5 * thickness,
                bottom: head.y,
            };
            let speed = fall_speed(clock.gravity, (body.top - to_px(self.start.y)).at_least(0.0));
            return wet
                .overlaps(body)
                .then(|| (wet.intersection(body).size().x / thickness, Vec2::Y * speed));
        }
        let bed = tail.y
            + (head.y - tail.y) * (x - tail.x).abs() / (head.x - tail.x).abs().at_least(1e-3);
        let wet = Rect { left: x, top: bed - thickness, right: x, bottom: bed };
        let speed = self.start.way as f32 * sheet_speed(rate, clock);
        wet.overlaps(body).then(|| (wet.intersection(body).size().y / thickness, Vec2::X * speed))
    }
}

/// What the streams do to one body.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Soaking {
    /// Whether it is in a zone, and so may be struck soon.
    pub is_near: bool,
    /// A bit for each liquid that strikes it.
    pub liquids: u32,
    /// Of the stream that strikes it most: the px² a second that do, where it starts, and its velocity.
    pub hardest: Option<(f32, Start, Vec2)>,
}

/// Each has a slot, whose number never shows in a result.
#[derive(Debug, Default)]
pub(crate) struct Streams {
    slots: Table<ForceId, (Stream, Entries)>,
    /// Each one's start and slot, from the top down.
    order: Vec<(Start, u32)>,
    pub zones: Grid,
}
reusing_clone!(Streams { slots, order, zones });

impl Streams {
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// From the top down.
    pub fn iter(&self) -> impl Iterator<Item = &Stream> {
        self.slots().map(|slot| &self.slots[slot].0)
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.order.iter().map(|&(_, slot)| slot)
    }

    pub fn get_mut(&mut self, slot: u32) -> &mut Stream {
        &mut self.slots[slot].0
    }

    pub fn volume(&self) -> i128 {
        self.iter().map(|stream| i128::from(stream.held)).sum()
    }

    fn place(&self, start: Start) -> Result<usize, usize> {
        self.order.binary_search_by_key(&start, |entry| entry.0)
    }

    pub fn find(&self, start: Start) -> Option<u32> {
        self.place(start).ok().map(|at| self.order[at].1)
    }

    /// Adds one whose start no other has. Returns its slot and its zone.
    pub fn insert(&mut self, stream: Stream) -> (u32, IRect) {
        let (slot, mut entries) = (self.slots.next_id().index(), Entries::default());
        self.zones.insert(stream.zone(), slot, &mut entries);
        self.slots.insert((stream, entries));
        self.order.insert(self.place(stream.start).unwrap_or_else(|at| at), (stream.start, slot));
        (slot, stream.zone())
    }

    /// Returns its zone, if that has changed.
    pub fn set_leg(&mut self, slot: u32, leg: Leg) -> Option<IRect> {
        let (stream, entries) = &mut self.slots[slot];
        let before = stream.zone();
        stream.leg = leg;
        (stream.zone() != before).then(|| {
            self.zones.remove(entries);
            self.zones.insert(stream.zone(), slot, entries);
            stream.zone()
        })
    }

    pub fn remove(&mut self, slot: u32) {
        if let Ok((stream, mut entries)) = self.slots.remove(self.slots.id_at(slot)) {
            self.zones.remove(&mut entries);
            self.order.remove(self.place(stream.start).unwrap_or_else(|at| at));
        }
    }

    pub fn soaking(&self, origin: Origin, body: Rect, tick: u64, clock: Clock) -> Soaking {
        let mut found = Soaking::default();
        self.zones.query(origin.cover(body), |_, slot| {
            let (stream, body) = (&self.slots[slot].0, body.shifted(origin.px()));
            found.is_near = true;
            let Some(flowing) = stream.flowing(tick, clock) else { return };
            let Some((share, velocity)) = stream.strike(flowing, body, clock) else { return };
            found.liquids |= stream.start.liquid.bit();
            let rate = share * flowing.rate;
            if found.hardest.is_none_or(|(most, start, _)| (rate, stream.start) > (most, start)) {
                found.hardest = Some((rate, stream.start, velocity));
            }
        });
        found
    }

    pub fn encode(&self, out: &mut impl Encoder) {
        out.count(self.order.len());
        out.nest(Label::Field("streams"), |out| out.entries(self.iter(), Stream::encode));
    }

    pub fn decode(input: &mut Decoder, liquids: usize) -> Result<Self> {
        let mut streams = Self::default();
        for stream @ Stream { start, leg, held, oldest, newest } in input.since::<Vec<Stream>>(2)? {
            let is_near = |at: &i32| at.unsigned_abs() < 3 << 27;
            let is_sound = [start.x, start.y, leg.to[0], leg.to[1]].iter().all(is_near)
                && (-1..=1).contains(&start.way)
                && start.y <= leg.to[1]
                && usize::from(start.liquid.index) < liquids
                && leg.clearance.iter().all(|units| (0..=THICKEST).contains(units))
                && (0..1 << 60).contains(&held)
                && newest < 1 << 49
                && oldest <= newest + u64::from(held == 0)
                && streams.order.last().is_none_or(|last| last.0 < start);
            require(is_sound, "an impossible stream")?;
            streams.insert(stream);
        }
        Ok(streams)
    }
}
