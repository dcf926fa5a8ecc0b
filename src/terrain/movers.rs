//! Solids that move. They change on every tick, so they are state, and not in the shared grid.
//!
//! Each is filed under a zone that holds its way ahead. Contexts rely on that alone, and last until
//! it leaves the zone.

use crate::base::buffer::IndexSet;
use crate::base::error::{each_within, in_range};
use crate::base::grid::{Entries, Grid};
use crate::base::limits::{EXTENT, SPEED};
use crate::base::math::{IRect, UNITS, Xy, to_px};
use crate::base::simd::Lanes;
use crate::base::table::Table;
use crate::base::{Result, SolidId};

/// A zone holds this many seconds of the way, or all of a short way to and fro.
const ZONE_SECONDS: f64 = 2.0;
const SHORT_TRAVEL: f32 = 1024.0;

/// How a solid is moving.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Course {
    pub velocity: [f32; 2],
    pub travel: Option<f32>,
    /// The px that it has gone since it last turned.
    gone: f64,
    /// From its solid's area, in px.
    offset: [f64; 2],
}
codec!(Course { velocity, travel, gone, offset });

impl Course {
    pub fn checked(velocity: [f32; 2], travel: Option<f32>) -> Result<Self> {
        each_within("velocity", velocity, SPEED)?;
        travel.map_or(Ok(()), |px| in_range("travel", px, 1.0, 2.0 * EXTENT))?;
        Ok(Self { velocity, travel, ..Self::default() })
    }

    /// Whether one that was read from bytes could be that of a solid over `area`.
    pub fn is_sound(&self, area: IRect) -> bool {
        Self::checked(self.velocity, self.travel).is_ok()
            && (0.0..=self.travel.unwrap_or(0.0).into()).contains(&self.gone)
            && self.offset.iter().all(|px| px.abs() <= f64::from(2.0 * EXTENT))
            && area.shifted(self.shift()).is_sound()
    }

    pub fn shift(&self) -> [i32; 2] {
        self.offset.map(|px| (px * f64::from(UNITS)).round() as i32)
    }

    fn speed(&self) -> f64 {
        Xy::from(self.velocity).length().into()
    }

    /// Where it is in `seconds`, if it does not turn.
    fn straight_on(&self, seconds: f64) -> Self {
        let offset =
            [0, 1].map(|axis| self.offset[axis] + f64::from(self.velocity[axis]) * seconds);
        Self { offset, ..*self }
    }

    fn after(&self, seconds: f64) -> Self {
        let (Some(travel), true) = (self.travel.map(f64::from), self.speed() > 0.0) else {
            return self.straight_on(seconds);
        };
        let along = (self.gone + self.speed() * seconds) % (2.0 * travel);
        let has_turned = along > travel;
        let reached = if has_turned { 2.0 * travel - along } else { along };
        Self {
            velocity: self.velocity.map(|speed| if has_turned { 0.0 - speed } else { speed }),
            gone: if has_turned { along - travel } else { along },
            ..self.straight_on((reached - self.gone) / self.speed())
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Mover {
    solid: u32,
    /// Its solid's area, and the same where it is now.
    home: IRect,
    pub area: IRect,
    pub course: Course,
    /// How far it went on the last tick.
    pub moved: [i32; 2],
    pub zone: IRect,
    entries: Entries,
}

impl Mover {
    fn way_ahead(&self) -> IRect {
        let Course { travel, gone, .. } = self.course;
        let seconds = match (travel, self.course.speed()) {
            (Some(px), speed) if px <= SHORT_TRAVEL && speed > 0.0 => {
                [-gone / speed, (f64::from(px) - gone) / speed]
            }
            _ => [0.0, ZONE_SECONDS],
        };
        let [from, to] =
            seconds.map(|seconds| self.home.shifted(self.course.straight_on(seconds).shift()));
        from.union(to).grown(2).intersection(IRect::WORLD)
    }
}

/// What a tick did to a mover.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Move {
    solid: u32,
    pub before: IRect,
    pub after: IRect,
    /// Its old zone and its new one, if it has left the first.
    pub zones: Option<IRect>,
}

/// Each has a slot, whose number never shows in a result.
#[derive(Debug, Default)]
pub(crate) struct Movers {
    pub(super) slots: Table<SolidId, Mover>,
    /// The slots of those that have a velocity, or moved on the last tick.
    moving: IndexSet,
    pub(super) zones: Grid,
}
reusing_clone!(Movers { slots, moving, zones });

impl Movers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.zones.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        self.moving.is_untouched()
    }

    /// The bits of a mover's top left corner in shape units, and then its last tick's way in px.
    /// Zeros for an empty slot.
    #[inline]
    pub fn reading(&self, slot: u32) -> [f32; 4] {
        if !self.slots.has(slot) {
            return [0.0; 4];
        }
        let Mover { area, moved, .. } = self.slots[slot];
        [
            f32::from_bit_pattern(area.left),
            f32::from_bit_pattern(area.top),
            to_px(moved[0]),
            to_px(moved[1]),
        ]
    }

    /// Returns its slot.
    pub(super) fn insert(&mut self, solid: u32, home: IRect, course: Course) -> u32 {
        let ((zone, entries), area) = (Default::default(), home.shifted(course.shift()));
        let mut mover = Mover { solid, home, area, course, moved: [0; 2], zone, entries };
        mover.zone = mover.way_ahead().union(area);
        self.zones.insert(mover.zone, solid, &mut mover.entries);
        let slot = self.slots.insert(mover).index();
        self.moving.insert(slot);
        slot
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.zones.remove(&mut self.slots[slot].entries);
        self.slots.remove(self.slots.id_at(slot)).ok();
        self.moving.remove(slot);
    }

    pub(super) fn set_velocity(&mut self, slot: u32, velocity: [f32; 2]) {
        let course = &mut self.slots[slot].course;
        (course.velocity, course.gone) = (velocity, 0.0);
        self.moving.insert(slot);
    }

    /// Takes each that is moving through `dt` seconds, and lists their `moves` in id order. One that
    /// would leave the world stops.
    pub fn step(&mut self, dt: f64, moves: &mut Vec<Move>) {
        self.moving.retain(|slot| {
            let mover = &mut self.slots[slot];
            let (before, next) = (mover.area, mover.course.after(dt));
            mover.course = match mover.home.shifted(next.shift()).is_sound() {
                true => next,
                false => Course { velocity: [0.0; 2], ..mover.course },
            };
            let (after, old_zone) = (mover.home.shifted(mover.course.shift()), mover.zone);
            (mover.area, mover.moved) = (after, [after.left - before.left, after.top - before.top]);
            let has_left = old_zone.union(after) != old_zone;
            if has_left {
                mover.zone = mover.way_ahead().union(before).union(after);
                self.zones.remove(&mut mover.entries);
                self.zones.insert(mover.zone, mover.solid, &mut mover.entries);
            }
            let zones = has_left.then(|| old_zone.union(mover.zone));
            moves.extend((after != before).then_some(Move {
                solid: mover.solid,
                before,
                after,
                zones,
            }));
            mover.course.velocity != [0.0; 2] || after != before
        });
        moves.sort_unstable_by_key(|step| step.solid);
    }
}
