//! Where liquid goes: from a start to the end of one leg, and from the rim of a full pool.

use super::landscape::{Kinship, Landing, Landscape};
use crate::base::math::{EDGE, IRect, UNITS};
use crate::fluid::pool::Hold;
use crate::fluid::stream::{End, Leg, Start, THICKEST};
use crate::hydraulics::editor::FluidEditor;

/// A slope is a stair of rows. One leg goes down this many steps that are no longer and higher than this.
const MOST_STEPS: usize = 32;
const STEP_RUN: i32 = 16 * UNITS as i32;
const STEP_DROP: i32 = 4 * UNITS as i32;
/// Free liquid with nothing under it is seen to fall this far.
const INTO_THE_VOID: i32 = 1024 * UNITS as i32;

/// What becomes of liquid that rises over the top of a pool.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rim {
    /// It runs off, by the starts that were listed.
    Spills,
    /// It lies on this pool alone; or on others too.
    Rises,
    Joins,
    /// It has no way to go, and builds pressure.
    Shut,
}

impl Landscape<'_> {
    /// Lists in `brinks` the ways off a full pool's top.
    pub(super) fn rim(&self, pool: u32, brinks: &mut Vec<Start>) -> Rim {
        let (record, mut joins) = (&self.pools.table[pool], false);
        let (y, mut is_open) = (record.shape.bounds.top, false);
        brinks.clear();
        for &[left, right] in &record.shape.vents {
            if self.is_under_heavier([left, right], y) {
                continue;
            }
            is_open = true;
            for (x, way) in [(left - 1, -1), (right, 1)] {
                let stop = self.run([x, y], way);
                brinks.extend(stop.is_brink.then_some(Start { y, x, way, liquid: self.liquid }));
                // A declared pool cannot rise to meet a deeper one, so it runs into that.
                let is_drowned = self.hold == Hold::Declared && stop.against.is_some();
                brinks.extend(is_drowned.then_some(Start::falling([stop.x, y], self.liquid)));
                joins |= stop.over.is_some_and(|other| other != pool);
            }
        }
        match record.site.hold {
            _ if !brinks.is_empty() => Rim::Spills,
            _ if joins => Rim::Joins,
            Hold::Painted | Hold::Free if is_open => Rim::Rises,
            _ => Rim::Shut,
        }
    }

    pub(super) fn trace(&mut self, start: Start) -> Leg {
        let (to, end) =
            if start.way == 0 { self.fall(start) } else { (self.sheet(start), End::Brink) };
        let clearance = if self.hold == Hold::Free { self.clearance(start, to) } else { [0; 2] };
        Leg { to, end, clearance }
    }

    fn fall(&mut self, Start { x, y, .. }: Start) -> ([i32; 2], End) {
        if let Some((_, heavier)) = self.top_of_heavier(IRect::cell([x, y - 1])) {
            return ([x, y], End::Submerged(self.pools.table.id_at(heavier)));
        }
        let Some((bottom, landing)) = self.landing([x, y]) else {
            let depth = if self.hold == Hold::Free { y + INTO_THE_VOID } else { EDGE };
            return ([x, depth.min(EDGE).max(y)], End::Lost);
        };
        let end = match landing {
            Landing::Pool(pool) => match self.kinship(pool) {
                Kinship::Same => {
                    // The top of a full pool may be the floor of another.
                    let is_full = bottom == self.pools.table[pool].shape.bounds.top;
                    let over = is_full.then(|| self.room_at([x, bottom - 1])).flatten();
                    End::Pool(self.pools.table.id_at(over.unwrap_or(pool)))
                }
                Kinship::Reacts => End::Meets(self.pools.table.id_at(pool)),
                _ => End::Lost,
            },
            Landing::Ground => match [-1, 1].map(|way| self.run([x, bottom], way)) {
                [left, right] if left.is_brink || right.is_brink => {
                    let way = i32::from(right.is_brink) - i32::from(left.is_brink);
                    self.pool_beside([x + way * STEP_DROP, bottom])
                        .filter(|_| way != 0)
                        .unwrap_or(End::Ground([left.is_brink, right.is_brink]))
                }
                [left, right] => {
                    // What cannot start a pool joins one beside it, if that is no higher than where it came from.
                    let beside = left.against.or(right.against).filter(|&pool| {
                        self.hold != Hold::Free && self.pools.fill(pool).level_units() > y
                    });
                    let pool =
                        self.room_at([x, bottom - 1]).or(left.over).or(right.over).or(beside);
                    pool.map_or(End::Hollow, |pool| End::Pool(self.pools.table.id_at(pool)))
                }
            },
        };
        ([x, bottom], end)
    }

    /// A full pool whose top is at a point. What runs down a slope to its shore goes in, and not over it.
    fn pool_beside(&self, point: [i32; 2]) -> Option<End> {
        match self.landing_within(point, 1)? {
            (y, Landing::Pool(pool))
                if y == point[1]
                    && self.hold == Hold::Free
                    && self.kinship(pool) == Kinship::Same =>
            {
                Some(End::Pool(self.pools.table.id_at(pool)))
            }
            _ => None,
        }
    }

    /// The brink that a sheet comes to. One that has been walled in goes nowhere.
    fn sheet(&self, Start { x, y, way, .. }: Start) -> [i32; 2] {
        let brink_from = |point: [i32; 2]| {
            Some(self.run(point, way)).filter(|stop| stop.is_brink).map(|stop| [stop.x, point[1]])
        };
        let Some(mut to) = brink_from([x, y]) else { return [x, y] };
        for _ in 0..if (to[0] - x).abs() > STEP_RUN { 0 } else { MOST_STEPS } {
            let step =
                self.landing_within(to, STEP_DROP + 1).filter(|step| step.1 == Landing::Ground);
            match step.and_then(|(y, _)| brink_from([to[0], y])) {
                Some(next) if (next[0] - to[0]).abs() <= STEP_RUN => to = next,
                _ => break,
            }
        }
        to
    }

    /// See [`Leg::clearance`].
    fn clearance(&self, Start { x, y, way, .. }: Start, to: [i32; 2]) -> [i32; 2] {
        let mut clear = [THICKEST; 2];
        let line = IRect::cell([x, y - 1])
            .union(IRect::cell([to[0], if way == 0 { y.midpoint(to[1]) } else { y - 1 }]));
        let area = match way {
            0 => IRect {
                left: x - THICKEST,
                right: x + THICKEST,
                top: y.min(line.bottom - 1),
                ..line
            },
            _ => IRect { top: y - THICKEST, ..line },
        };
        self.terrain.slices_in(area, |slice| {
            let rock = slice.shape.bounds();
            match way {
                _ if !slice.holds_liquid() => {}
                0 if rock.right <= x => clear[0] = clear[0].min(x - rock.right),
                0 if x < rock.left => clear[1] = clear[1].min(rock.left - x),
                -1 | 1 if rock.bottom < y => clear[0] = clear[0].min(y - rock.bottom),
                _ => {}
            }
        });
        clear
    }
}

impl FluidEditor<'_> {
    pub(in crate::hydraulics) fn has_way_over_rim(&mut self, pool: u32) -> bool {
        let mut brinks = std::mem::take(&mut self.scratch.brinks);
        let rim = self.landscape_of(pool).rim(pool, &mut brinks);
        self.scratch.brinks = brinks;
        rim != Rim::Shut
    }
}
