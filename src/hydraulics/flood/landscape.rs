//! The terrain and the pools, as one liquid meets them. All is in whole shape units.

use crate::base::LiquidId;
use crate::base::math::{EDGE, IRect, UNITS};
use crate::fluid::channel::Channels;
use crate::fluid::liquid::{LiquidDef, Reactions};
use crate::fluid::pool::{Hold, Pools};
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::scratch::Clearances;
use crate::terrain::{Occupant, Slice, Terrain};

/// Free liquid that is shallower than this is no surface to land on, and no wall.
pub(super) const SHALLOW: i32 = UNITS as i32;
/// How far down the first search for a landing goes. Each later one goes twice as far.
const FIRST_REACH: i32 = 256 * UNITS as i32;
/// A floor is followed no more than this far at a time.
const STRIDE: i32 = 1024 * UNITS as i32;
/// A dry channel takes what comes within this of its bed.
const BED_SLACK: i32 = 4 * UNITS as i32;
const MOST_REMEMBERED: usize = 1 << 16;

/// What bounds a room.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Barrier {
    Rock,
    /// One row of a slope.
    Bank,
    /// Another room of the same liquid.
    Room(u32),
    /// A slab of a channel, which is rock to a room.
    Channel(u32),
}

/// How a pool's liquid stands to the one that is moving.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kinship {
    Same,
    Reacts,
    Heavier,
    Lighter,
    /// What runs into it is lost.
    Swallows,
}

/// What liquid that runs along a floor meets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Met {
    /// Both a floor and a wall.
    Ground,
    /// The top of a full pool, which is a floor.
    Brim(u32),
    /// A pool that is a wall; and one that is run into.
    Wall(u32),
    Entry,
}

/// On a tie a pool comes before the ground under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Landing {
    Pool(u32),
    Ground,
}

/// Where running along a floor ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stop {
    /// Of the first cell that is a wall, or has no floor.
    pub x: i32,
    pub is_brink: bool,
    /// The pool that is the wall, and the last that was a floor.
    pub against: Option<u32>,
    pub over: Option<u32>,
}

pub(super) struct Landscape<'a> {
    pub(super) pools: &'a Pools,
    pub(super) terrain: &'a Terrain,
    channels: &'a Channels,
    liquids: &'a [LiquidDef],
    reactions: &'a Reactions,
    clearances: &'a mut Clearances,
    pub(super) liquid: LiquidId,
    pub(super) hold: Hold,
}

impl FluidEditor<'_> {
    pub(super) fn landscape(&mut self, liquid: LiquidId, hold: Hold) -> Landscape<'_> {
        let Self { pools, terrain, channels, liquids, reactions, scratch, .. } = self;
        Landscape {
            pools,
            terrain,
            channels,
            liquids,
            reactions,
            clearances: &mut scratch.clearances,
            liquid,
            hold,
        }
    }

    /// As the liquid of a pool meets it.
    pub(super) fn landscape_of(&mut self, pool: u32) -> Landscape<'_> {
        let pool = &self.pools.table[pool];
        self.landscape(pool.settings.liquid, pool.site.hold)
    }
}

impl Landscape<'_> {
    pub(super) fn kinship(&self, pool: u32) -> Kinship {
        let (pool, own) = (&self.pools.table[pool], self.liquid);
        let other = pool.settings.liquid;
        let weight = |liquid: LiquidId| {
            (self.liquids[usize::from(liquid.index)].density, std::cmp::Reverse(liquid))
        };
        match self.hold {
            _ if other == own => Kinship::Same,
            Hold::Declared | Hold::Painted => Kinship::Swallows,
            _ if pool.site.is_channel => Kinship::Swallows,
            _ if self.reactions.get([own, other]).is_some() => Kinship::Reacts,
            _ if !pool.site.is_room() => Kinship::Swallows,
            _ if weight(other) > weight(own) => Kinship::Heavier,
            _ => Kinship::Lighter,
        }
    }

    /// Visits each rectangle of rock that overlaps `area`, or else a slab of a pool that does.
    fn visit(&self, area: IRect, mut visit: impl FnMut(IRect, Barrier)) {
        self.terrain.query(area, |found, occupant| match occupant {
            Occupant::Block(_) => visit(found, Barrier::Rock),
            Occupant::Pool(pool) => visit(found, Barrier::Room(pool)),
            Occupant::Channel(pool) => visit(found, Barrier::Channel(pool)),
            Occupant::Detailed(solid) => self.terrain.slices_near(solid, area, &mut |slice| {
                if slice.holds_liquid() {
                    let kind = if slice.shape.is_rect() { Barrier::Rock } else { Barrier::Bank };
                    rows_near(slice, area)
                        .filter(|row| row.overlaps(area))
                        .for_each(|row| visit(row, kind));
                }
            }),
        });
    }

    /// Visits all that overlaps `area` and bounds a room, in no set order, and perhaps more than once.
    pub(super) fn barriers(&self, area: IRect, mut visit: impl FnMut(IRect, Barrier)) {
        self.visit(area, |found, barrier| {
            let pool = match barrier {
                Barrier::Room(pool) => pool,
                Barrier::Channel(_) => return visit(found, Barrier::Rock),
                _ => return visit(found, barrier),
            };
            let barrier = match self.kinship(pool) {
                _ if !self.pools.table[pool].site.is_room() => return,
                Kinship::Same => barrier,
                Kinship::Swallows => Barrier::Rock,
                _ => return,
            };
            self.pools.table[pool]
                .shape
                .areas_in(area.intersection(found))
                .for_each(|span| visit(span, barrier));
        });
    }

    /// Whether a cell is in a channel's liquid, or in the air just over that.
    pub(super) fn is_over_channel(&self, cell: [i32; 2]) -> bool {
        let mut found = false;
        self.visit(IRect::cell(cell), |_, barrier| found |= matches!(barrier, Barrier::Channel(_)));
        found
    }

    pub(super) fn is_rock(&self, cell: [i32; 2]) -> bool {
        let mut found = false;
        self.visit(IRect::cell(cell), |_, barrier| {
            found |= matches!(barrier, Barrier::Rock | Barrier::Bank)
        });
        found
    }

    /// The pool of this liquid whose room has a cell.
    pub(super) fn room_at(&self, cell: [i32; 2]) -> Option<u32> {
        let mut found = None;
        self.barriers(IRect::cell(cell), |_, barrier| {
            if let Barrier::Room(pool) = barrier {
                found = found.max(Some(pool));
            }
        });
        found
    }

    /// The y at which a `slab` of a pool stops what falls, if it does.
    fn surface_in(&self, pool: u32, slab: IRect) -> Option<i32> {
        let (record, level) = (&self.pools.table[pool], self.pools.fill(pool).level_units());
        let stops = match self.kinship(pool) {
            Kinship::Lighter => false,
            Kinship::Same if record.site.hold == Hold::Free => level <= slab.bottom - SHALLOW,
            Kinship::Same | Kinship::Swallows => {
                level < slab.bottom || slab.bottom == record.shape.bounds.bottom
            }
            Kinship::Reacts | Kinship::Heavier => level < slab.bottom,
        };
        stops.then_some(level.clamp(slab.top, slab.bottom))
    }

    /// The y at which liquid that falls from the foot of a cell lands, and on what, if that is within `reach`.
    pub(super) fn landing_within(&self, [x, y]: [i32; 2], reach: i32) -> Option<(i32, Landing)> {
        self.sound(IRect { left: x, top: y - 1, right: x + 1, bottom: y + reach }, y).0
    }

    /// The first landing in a `ray`, for what falls from `y`; and the top of the first thing of any kind.
    fn sound(&self, ray: IRect, y: i32) -> (Option<(i32, Landing)>, i32) {
        let (mut landing, mut first_met) = (None, EDGE);
        self.visit(ray, |found, barrier| {
            first_met = first_met.min(found.top);
            let met = match barrier {
                Barrier::Room(pool) if self.kinship(pool) == Kinship::Heavier => {
                    self.surface_in(pool, found).map(|top| (top, Landing::Ground))
                }
                Barrier::Room(pool) => {
                    self.surface_in(pool, found).map(|top| (top, Landing::Pool(pool)))
                }
                Barrier::Channel(pool) => {
                    // Its bed is only roughly the ground, and must be met first.
                    let span = self
                        .channels
                        .span_at(pool, ray.left)
                        .filter(|&[_, bed]| y <= bed + SHALLOW);
                    span.map(|[surface, bed]| (surface.min(bed - BED_SLACK), Landing::Pool(pool)))
                }
                _ => Some((found.top, Landing::Ground)),
            };
            let met = met.map(|(top, what)| (top.max(y), what)).filter(|met| met.0 < ray.bottom);
            // A slab reaches into the slope beside its pool.
            let met = met.filter(|&(at, _)| match barrier {
                Barrier::Room(pool) => {
                    let near = IRect { top: at - 1, bottom: at + 1, ..ray };
                    let shape = &self.pools.table[pool].shape;
                    shape.rooms.is_none() || shape.areas_in(near).next().is_some()
                }
                _ => true,
            });
            landing = landing.into_iter().chain(met).min();
        });
        (landing, first_met)
    }

    /// The same at any distance.
    pub(super) fn landing(&mut self, point @ [x, y]: [i32; 2]) -> Option<(i32, Landing)> {
        let Clearances { clear_to, additions } = self.clearances;
        if !additions.matches(&self.terrain.additions) || clear_to.len() > MOST_REMEMBERED {
            additions.clone_from(&self.terrain.additions);
            clear_to.clear();
        }
        let (from, mut reach) = (clear_to.get(&point).copied().unwrap_or(y), FIRST_REACH);
        loop {
            let ray = IRect {
                left: x,
                top: from - 1,
                right: x + 1,
                bottom: (EDGE + 1).min(from + reach),
            };
            let (landing, first_met) = self.sound(ray, y);
            if landing.is_some() || ray.bottom > self.terrain.deepest.min(EDGE) {
                if first_met > from + FIRST_REACH / 2 {
                    self.clearances.clear_to.insert(point, first_met);
                }
                return landing;
            }
            reach *= 2;
        }
    }

    /// What a `slab` of a channel is to liquid that runs from a point. It runs in, unless it is under the surface.
    fn meet_channel(&self, pool: u32, slab: IRect, [x, y]: [i32; 2]) -> Option<(IRect, Met)> {
        let [surface, bed] = self.channels.span_at(pool, x.clamp(slab.left, slab.right - 1))?;
        let is_within = (slab.left..slab.right).contains(&x);
        let met =
            if surface + SHALLOW < y.min(bed) && !is_within { Met::Ground } else { Met::Entry };
        (y <= bed + SHALLOW)
            .then_some((IRect { top: surface.min(bed - BED_SLACK) - 1, ..slab }, met))
    }

    /// Follows liquid along a floor, from the foot of a cell, to the left (-1) or the right (1).
    pub(super) fn run(&self, point: [i32; 2], way: i32) -> Stop {
        walk(point, way, |area, visit| {
            self.visit(IRect { bottom: point[1] + 1, ..area }, |found, barrier| {
                if let Barrier::Channel(pool) = barrier {
                    return self
                        .meet_channel(pool, found, point)
                        .into_iter()
                        .for_each(|(area, met)| visit(area, met));
                }
                let Barrier::Room(pool) = barrier else { return visit(found, Met::Ground) };
                let (record, kinship) = (&self.pools.table[pool], self.kinship(pool));
                let (y, shape) = (point[1], &record.shape);
                if kinship == Kinship::Same && shape.bounds.top == y && self.pools.room(pool) <= 0 {
                    visit(shape.top().intersection(found), Met::Brim(pool));
                    // Where it is covered, what lies on it is in the way, however shallow.
                    let ends = shape.vents.iter().flatten().copied();
                    let mut ends =
                        [shape.top().left].into_iter().chain(ends).chain([shape.top().right]);
                    while record.site.is_room()
                        && let (Some(left), Some(right)) = (ends.next(), ends.next())
                    {
                        visit(IRect { left, top: y - 1, right, bottom: y }, Met::Wall(pool));
                    }
                    return;
                }
                if kinship == Kinship::Same
                    && record.site.is_room()
                    && self.pools.fill(pool).level_units() < y
                {
                    for span in shape.areas_in(IRect { top: y, bottom: y + 1, ..found }) {
                        visit(IRect { top: y - 1, bottom: y, ..span }, Met::Wall(pool));
                    }
                }
                let Some(top) = self.surface_in(pool, found) else { return };
                // A slab reaches into the slope beside its pool.
                let near = IRect { top: y - 1, bottom: y + 1, ..found };
                let Some(span) = shape.areas_in(near).next() else { return };
                let found = IRect { left: span.left, right: span.right, ..found };
                // Open sides that ran into each other would do so for ever.
                match kinship {
                    Kinship::Heavier => visit(IRect { top, ..found }, Met::Ground),
                    Kinship::Same if record.site.is_room() && top < found.bottom => {
                        visit(IRect { top, ..found }, Met::Wall(pool))
                    }
                    _ => visit(IRect { top: top - 1, ..found }, Met::Entry),
                }
            })
        })
    }
}

/// The rows of a slice that may be in `area`. Most of a tall slope is far from a narrow one.
fn rows_near(Slice { shape, .. }: Slice, area: IRect) -> impl Iterator<Item = IRect> {
    let [[top, bottom], [other_top, other_bottom]] =
        [area.left, area.right].map(|x| shape.span_at(x.into()).map(|y| y as i32));
    let bounds = shape.bounds();
    let band = |y: i32| shape.band_at(y.clamp(bounds.top, bounds.bottom - 1));
    let (first, last) =
        (band(top.min(other_top) - 1).top - 1, band(bottom.max(other_bottom) + 1).bottom + 1);
    shape.rows_between(area.top.max(first), area.bottom.min(last))
}

/// Goes along a floor from the foot of a cell. `look` shows what there is in an area.
pub(super) fn walk(
    [mut x, y]: [i32; 2],
    way: i32,
    look: impl Fn(IRect, &mut dyn FnMut(IRect, Met)),
) -> Stop {
    let (mut over, far_end) =
        (None, |area: IRect| if way < 0 { area.left } else { area.right - 1 });
    loop {
        // Times `way`, farther is always more.
        let (under, mut floor) = (IRect::cell([x, y]), None);
        look(under, &mut |found, met| {
            let pool = match met {
                Met::Ground => None,
                Met::Brim(pool) => Some(pool),
                _ => return,
            };
            floor = floor.max(found.overlaps(under).then_some((way * far_end(found), pool)));
        });
        let last = floor.map_or(x, |(reach, _)| way * reach.min(way * x + STRIDE));
        let (row, mut wall) = (IRect::cell([x, y - 1]).union(IRect::cell([last, y - 1])), None);
        look(row, &mut |found, met| {
            let near = if way < 0 { x.min(found.right - 1) } else { x.max(found.left) };
            let stop = (
                way * near,
                met == Met::Entry,
                if let Met::Wall(pool) = met { Some(pool) } else { None },
            );
            wall = wall
                .into_iter()
                .chain((found.overlaps(row) && !found.is_empty()).then_some(stop))
                .min();
        });
        over = floor
            .and_then(|floor| floor.1)
            .filter(|_| wall.is_none_or(|wall| wall.0 != way * x))
            .or(over);
        match (wall, floor) {
            (Some((near, is_brink, against)), _) => {
                return Stop { x: way * near, is_brink, against, over };
            }
            (None, None) => return Stop { x, is_brink: true, against: None, over },
            _ => x = last + way,
        }
    }
}
