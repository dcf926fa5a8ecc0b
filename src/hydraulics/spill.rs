//! Where liquid goes when it runs over a rim.

use std::collections::HashMap;

use super::FluidEditor;
use super::editor::Fall;
use crate::base::math::{EDGE, IRect, Trapezoid, UNITS, to_px};
use crate::base::tracked::Tracked;
use crate::terrain::{Occupant, Slice};

/// Liquid that has run along this many solids without reaching a pool is lost.
const MOST_HOPS: usize = 64;
/// How far down the first search for a landing goes, in shape units. Each later one goes twice as far.
const FIRST_REACH: i32 = 256 * UNITS as i32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum End {
    /// A wall stands at the rim on this side.
    Walled,
    Pool(u32),
    Lost,
}

/// On a tie a pool comes before the floor under it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Landing {
    Pool(u32),
    Ground(Trapezoid),
}

/// The way from one end of a rim.
pub(super) struct Route {
    pub end: End,
    /// The first few are kept, with the last.
    falls: [Fall; 8],
    pub count: usize,
}

impl Route {
    pub fn falls(&self) -> &[Fall] {
        &self.falls[..self.count]
    }
}

/// Follows spills. It remembers long falls, since searching empty space is slow.
#[derive(Debug, Clone, Default)]
pub(super) struct Tracer {
    /// For a point and a pool, the y down to which there is nothing else under that point.
    clear_to: HashMap<([i32; 2], u32), i32>,
    /// The [`Terrain::additions`] that this is true of.
    additions: Tracked<()>,
}

impl Tracer {
    pub fn has_way_out(&mut self, pool: u32, editor: &FluidEditor) -> bool {
        [-1, 1].into_iter().any(|side| self.trace(pool, side, editor).end != End::Walled)
    }

    /// Follows liquid over the left (-1) or right (1) end of a pool's rim: along the tops of solids,
    /// down slopes, and down from their edges. A wall turns it back once.
    pub fn trace(&mut self, pool: u32, mut side: i32, editor: &FluidEditor) -> Route {
        let rim = editor.pools.table[pool].shape.top();
        let beyond = |area: IRect, side: i32| if side < 0 { area.left - 1 } else { area.right };
        let (mut x, mut y, mut turned) = (beyond(rim, side), rim.top, false);
        let mut route = Route { end: End::Lost, falls: Default::default(), count: 0 };
        if wall_between(x, x, y, editor) {
            return Route { end: End::Walled, ..route };
        }
        for _ in 0..MOST_HOPS {
            let landing = self.first_below([x, y], pool, editor);
            let bottom = landing.map_or(EDGE, |(bottom, ..)| bottom);
            if bottom > y {
                route.count = route.falls.len().min(route.count + 1);
                route.falls[route.count - 1] =
                    Fall { x: to_px(x), top: to_px(y), bottom: to_px(bottom) };
                (y, turned) = (bottom, false);
            }
            match landing {
                None => break,
                Some((_, Landing::Pool(below))) => return Route { end: End::Pool(below), ..route },
                Some((_, Landing::Ground(slope))) if slope.top[0] != slope.top[1] => {
                    side = (slope.top[1] - slope.top[0]).signum();
                    let [foot, low] = slope.corners()[usize::from(side > 0)];
                    let (end, way) =
                        (foot + side.min(0), IRect { top: y, bottom: low, ..slope.bounds() });
                    if let Some(below) = pool_on(way, pool, editor) {
                        return Route { end: End::Pool(below), ..route };
                    }
                    if wall_between(end, end, low - UNITS as i32, editor) {
                        break;
                    }
                    (x, y) = (end, low);
                }
                Some((_, Landing::Ground(solid)))
                    if !wall_between(x, beyond(solid.bounds(), side), y, editor) =>
                {
                    x = beyond(solid.bounds(), side)
                }
                Some(_) if y == rim.top => return Route { end: End::Walled, ..route },
                Some(_) if turned => break,
                Some(_) => (side, turned) = (-side, true),
            }
        }
        route
    }

    /// The y at which liquid that falls from a point lands, and on what. It passes through `own`.
    fn first_below(
        &mut self,
        [x, y]: [i32; 2],
        own: u32,
        editor: &FluidEditor,
    ) -> Option<(i32, Landing)> {
        if !self.additions.matches(&editor.terrain.additions) {
            self.additions.clone_from(&editor.terrain.additions);
            self.clear_to.clear();
        }
        let from = self.clear_to.get(&([x, y], own)).copied().unwrap_or(y);
        let (mut reach, mut first_met) = (FIRST_REACH, EDGE);
        loop {
            let ray =
                IRect { left: x, top: from - 1, right: x + 1, bottom: EDGE.min(from + reach) };
            let mut landing = None;
            let mut offer = |area: IRect, found: (i32, Landing)| {
                first_met = first_met.min(area.top.max(from));
                if found.0 <= ray.bottom && landing.is_none_or(|best| found < best) {
                    landing = Some(found);
                }
            };
            editor.terrain.query(ray, |area, occupant| match occupant {
                Occupant::Block(_) => offer(area, (area.top.max(y), Landing::Ground(area.into()))),
                Occupant::Detailed(solid) => editor.terrain.slices_near(solid, ray, &mut |slice| {
                    let [top, bottom] = slice.shape.span_at(x.into()).map(|y| y as i32);
                    if slice.holds_liquid() && bottom >= y {
                        offer(area, (top.max(y), Landing::Ground(slice.shape)));
                    }
                }),
                Occupant::Pool(pool) if pool == own => {}
                Occupant::Pool(pool) => {
                    offer(
                        area,
                        (
                            level_of(pool, editor).clamp(area.top, area.bottom).max(y),
                            Landing::Pool(pool),
                        ),
                    );
                }
            });
            if landing.is_some() || ray.bottom >= editor.terrain.deepest {
                if first_met > from + FIRST_REACH / 2 {
                    self.clear_to.insert(([x, y], own), first_met);
                }
                return landing;
            }
            reach *= 2;
        }
    }
}

fn level_of(pool: u32, editor: &FluidEditor) -> i32 {
    (editor.pools.fill(pool).level * f64::from(UNITS)) as i32
}

/// The highest pool but `own` that reaches into the box around a `way` down a slope.
fn pool_on(way: IRect, own: u32, editor: &FluidEditor) -> Option<u32> {
    let mut best: Option<(i32, u32)> = None;
    editor.terrain.query(way, |_, occupant| {
        if let Occupant::Pool(pool) = occupant
            && pool != own
            && level_of(pool, editor) <= way.bottom
        {
            best = best.into_iter().chain([(level_of(pool, editor), pool)]).min();
        }
    });
    best.map(|(_, pool)| pool)
}

fn wall_between(from: i32, to: i32, y: i32, editor: &FluidEditor) -> bool {
    let way = IRect { left: from.min(to), top: y - 1, right: from.max(to) + 1, bottom: y };
    editor.terrain.is_solid_in(way, Slice::holds_liquid)
}
