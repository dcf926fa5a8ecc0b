//! The room that liquid can fill over a floor: a stack of rectangles, for as long as it has one at each height.

use super::landscape::{Barrier, Kinship, Landscape, Met, Stop, walk};
use crate::base::math::{EDGE, IRect, UNITS};
use crate::fluid::pool::{Banks, Shape};
use crate::terrain::Slice;

/// Room is taken this much at a time.
const RISE: i32 = 64 * UNITS as i32;
/// A room on a heavier liquid reaches this far into it, so that it outlasts a small fall in that.
const UNDERCUT: i32 = 16 * UNITS as i32;
const LEAST_REACH: i32 = 8 * UNITS as i32;

/// Left and right, or top and bottom.
pub(super) type Stretch = [i32; 2];

/// What is left of `whole` without the stretches that are `taken`, in order.
pub(super) fn without([mut from, to]: Stretch, taken: &mut [Stretch]) -> Vec<Stretch> {
    taken.sort_unstable();
    let mut left = Vec::new();
    for &[start, end] in taken.iter().chain(&[[to, to]]) {
        left.extend((from < start.min(to)).then_some([from, start.min(to)]));
        from = from.max(end);
    }
    left
}

impl Landscape<'_> {
    /// The parts of the row of cells over `y` that no barrier is in.
    fn bare(&self, [left, right]: Stretch, y: i32) -> Vec<Stretch> {
        let mut taken = Vec::new();
        self.barriers(IRect { left, top: y - 1, right, bottom: y }, |found, _| {
            taken.push([found.left, found.right])
        });
        without([left, right], &mut taken)
    }

    /// The row that liquid covers, on a floor that is closed on both sides of a point.
    pub(super) fn closed_row(&self, [x, y]: [i32; 2]) -> Option<Stretch> {
        let [left, right] = [-1, 1].map(|way| match self.run([x, y], way).x {
            // Another liquid is in the way, and a room of no width is more than the solver can level.
            stop if stop == x => x + way * LEAST_REACH,
            stop => stop,
        });
        let mut bare = self.bare([left + 1, right], y).into_iter();
        bare.find(|&[left, right]| left <= x && x < right)
    }

    /// From the top down, over a `row` that is bare.
    pub(super) fn room_over(&self, mut row: Stretch, floor: i32) -> Vec<IRect> {
        let (mut areas, mut y, goal) = (Vec::<IRect>::new(), floor, (floor - RISE).max(1 - EDGE));
        while y > goal {
            let mut top = goal;
            for x in [row[0] - 1, row[1]] {
                let mut wall_top = None;
                self.barriers(IRect::cell([x, y - 1]), |wall, _| {
                    wall_top = wall_top.into_iter().chain([wall.top]).min()
                });
                top = top.max(wall_top.unwrap_or(goal));
            }
            self.barriers(IRect { left: row[0], top, right: row[1], bottom: y }, |roof, _| {
                top = top.max(roof.bottom)
            });
            if top >= y {
                break;
            }
            stack_on(&mut areas, IRect { left: row[0], top, right: row[1], bottom: y });
            let Some(next) = self.row_over(row, top) else { break };
            (row, y) = (next, top);
        }
        areas.reverse();
        areas
    }

    /// The one row over another whose top is `y`, if it has a floor and walls.
    fn row_over(&self, under: Stretch, y: i32) -> Option<Stretch> {
        let [[left, right]] = self.bare(under, y)[..] else { return None };
        let ends = [(left - 1, -1), (right, 1)].map(|(x, way)| {
            walk([x, y], way, |area, visit| {
                self.barriers(area, |found, barrier| {
                    // The top of another room is no floor, but a step in its roof is.
                    let met = match barrier {
                        Barrier::Room(pool)
                            if found.top == self.pools.table[pool].shape.bounds.top =>
                        {
                            Met::Wall(pool)
                        }
                        _ => Met::Ground,
                    };
                    visit(found, met)
                });
            })
        });
        // A side that is open already stays so, or a stair would get a room on each step.
        let holds = |end: Stop, beside: i32| !end.is_brink || end.x == beside;
        (holds(ends[0], under[0] - 1) && holds(ends[1], under[1]))
            .then_some([ends[0].x + 1, ends[1].x])
    }

    /// Takes a room down into the heavier liquid that it lies on, if it does.
    pub(super) fn undercut(&self, areas: &mut Vec<IRect>) {
        let Some(&floor) = areas.last() else { return };
        let under = IRect { top: floor.bottom, bottom: floor.bottom + 1, ..floor };
        if self
            .terrain
            .pools_in(under)
            .into_iter()
            .all(|pool| self.kinship(pool) != Kinship::Heavier)
        {
            return;
        }
        let (mut last, goal) = (floor, (floor.bottom + UNDERCUT).min(EDGE));
        while last.bottom < goal
            && let [[left, right]] = self.bare([last.left, last.right], last.bottom + 1)[..]
        {
            last = IRect { left, top: last.bottom, right, bottom: goal };
            self.barriers(last, |found, _| last.bottom = last.bottom.min(found.top));
            stack_on(areas, last);
        }
    }

    /// A shape of these `areas`, with no vents until it is surveyed.
    pub(super) fn shape(&self, areas: Vec<IRect>, rest: i32) -> Shape {
        let (bounds, mut slopes) =
            (areas.iter().copied().reduce(IRect::union).unwrap_or_default(), Vec::new());
        self.terrain.slices_in(bounds.grown(1), |slice| {
            slopes.extend(Some(slice).filter(|it| it.holds_liquid() && !it.shape.is_rect()))
        });
        slopes.sort_unstable_by_key(Slice::order);
        let banks = Banks::new(slopes.iter().map(|slice| slice.shape)).unwrap_or_default();
        let (rooms, rest) = (banks.rooms(&areas), rest.clamp(bounds.top, bounds.bottom - 1));
        Shape::new(areas, Vec::new(), rest).with_rooms(rooms)
    }
}

/// Adds a rectangle that lies on or under the last.
pub(super) fn stack_on(areas: &mut Vec<IRect>, area: IRect) {
    match areas.last_mut() {
        Some(last) if (last.left, last.right) == (area.left, area.right) => {
            *last = last.union(area)
        }
        _ => areas.push(area),
    }
}
