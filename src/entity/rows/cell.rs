//! Finds a body's cell: a rectangle in which its centre can move and meet nothing new.
//!
//! In its cell a body touches no solid but those that bound it, no stir, and no liquid but one
//! plain pool that spans it and reaches below it. A cell is only a cache. Results are the same
//! without it, so it is never saved or hashed.

use glam::Vec2;

use crate::entity::body::{Body, ROAM};
use crate::limits::RIPPLE_HEIGHT;
use crate::math::{Area, Rect};
use crate::pool::{Nearby, Waters};
use crate::ripple::Ruler;
use crate::simd::Lanes;
use crate::terrain::Occupant;

/// A cell extends this many px all round, farther down, and on to where the body will be in a
/// second or two. A larger one lasts longer, but costs more to find.
const MARGIN: f32 = 48.0;
const DROP: f32 = 128.0;
const LOOK_AHEAD_SECONDS: f32 = 2.0;
const FARTHEST_AHEAD: f32 = 256.0;
/// Keeps a cell strictly alongside the solid that bounds it.
const INSET: f32 = 1.0 / 128.0;
/// A level that is always above a body, or, negated, always below it.
const FAR_ABOVE: f32 = -1e7;

/// The pool whose liquid is in a cell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Home {
    pub pool: Option<u32>,
    pub level: f32,
    pub ruler: Ruler,
    /// If not, the body only hangs over it, and the cell serves while the body is dry.
    pub spans: bool,
}

const NOWHERE: Home = Home { pool: None, level: -FAR_ABOVE, ruler: Ruler::FLAT, spans: false };

#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub bounds: Rect,
    /// Whether the left side, the right side and the bottom are solid all along.
    pub solid: [bool; 3],
    pub home: Home,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Thing {
    Solid,
    Room(u32),
    Stir,
}

/// What is around the body.
#[derive(Debug, Clone, Default)]
pub(crate) struct Survey(Vec<(Rect, Thing)>);

impl Survey {
    pub(super) fn find_cell(&mut self, body: &Body, waters: &Waters<'_>) -> Option<Cell> {
        let (origin, centre) = (body.traits.origin, body.motion.position);
        let mut bounds = widest_cell(body);
        self.look(body, bounds, waters);
        for limit in [origin.rect(Area::WORLD), Rect::around(Vec2::ZERO, Vec2::splat(ROAM))] {
            bounds = bounds.intersection(limit);
        }
        let spanning = self.take_home(body, waters, &mut bounds);
        let home =
            spanning.or_else(|| self.take_overhung(body, waters, &mut bounds)).unwrap_or(NOWHERE);

        let obstacles = self.0.iter().map(|&(mut rect, thing)| {
            // Another pool at the home's level flattens the surface there, at any depth. So does one
            // between the body and the surface, where a trough would reach it.
            if matches!(thing, Thing::Room(pool) if Some(pool) != home.pool)
                && rect.top <= centre.y.within(home.level, home.level + RIPPLE_HEIGHT)
                && home.level <= rect.bottom
            {
                (rect.top, rect.bottom) = (FAR_ABOVE, -FAR_ABOVE);
            }
            rect.grown(body.half)
        });
        // Those in line with the body come first: they must cut, and often hide the rest.
        let in_line = |rect: &Rect| {
            rect.left < centre.x && centre.x < rect.right
                || rect.top < centre.y && centre.y < rect.bottom
        };
        for obstacle in obstacles.clone().filter(in_line).chain(obstacles) {
            if obstacle.overlaps(bounds) {
                bounds = cut(bounds, obstacle, centre)?;
            }
        }
        let solid = self.solid_sides(body, &mut bounds);
        bounds.holds(centre).then_some(Cell { bounds, solid, home })
    }

    fn look(&mut self, body: &Body, bounds: Rect, waters: &Waters<'_>) {
        let origin = body.traits.origin;
        let area = searched(body, bounds);
        self.0.clear();
        waters.flow.query(area, |stir| self.0.push((origin.rect(stir), Thing::Stir)));
        waters.terrain.query(area, |area, occupant| match occupant {
            Occupant::Solid => self.0.push((origin.rect(area), Thing::Solid)),
            Occupant::Pool(pool) => self.0.push((origin.rect(area), Thing::Room(pool))),
        });
    }

    /// Finds the pool that the body is in or over, narrows `bounds` to the slabs of it that span
    /// the body, and takes those out of the survey.
    fn take_home(&mut self, body: &Body, waters: &Waters<'_>, bounds: &mut Rect) -> Option<Home> {
        let (origin, centre, half) = (body.traits.origin, body.motion.position, body.half);
        let deep_enough = |rect: &Rect| centre.y <= rect.bottom - half.y;
        let under = self.0.iter().filter(|(rect, thing)| {
            matches!(thing, Thing::Room(_))
                && rect.left <= centre.x
                && centre.x < rect.right
                && deep_enough(rect)
        });
        let &(first, thing @ Thing::Room(pool)) =
            under.min_by(|a, b| a.0.top.total_cmp(&b.0.top))?
        else {
            return None;
        };
        let (settings, fill) = (&waters.pools.table[pool].settings, waters.pools.fill(pool));
        let plain = settings.buoyancy && settings.triggers && settings.flow[1] == 0.0;
        if !plain
            || settings.layers & body.traits.layers == 0
            || body.traits.buoyancy == 0.0
            || waters.has_waves(pool)
        {
            return None;
        }
        let level = origin.level(fill.level);
        let free = first.top < level;
        let home = match free {
            true => Home { pool: Some(pool), level, ruler: fill.run.ruler(origin.x)?, spans: true },
            false => Home { pool: Some(pool), level: FAR_ABOVE, ruler: Ruler::FLAT, spans: true },
        };
        // A slab's top matters only if liquid can reach it.
        let top_of =
            |rect: &Rect| if rect.top < level - RIPPLE_HEIGHT { FAR_ABOVE } else { rect.top };
        let fits = |rect: &Rect| {
            (rect.top < level) == free
                && level < rect.bottom
                && top_of(rect) + half.y <= centre.y
                && deep_enough(rect)
        };
        let mut room = Some(Rect { top: top_of(&first), ..first }).filter(|_| fits(&first))?;
        while let Some((rect, _)) = self.0.iter().find(|(rect, other)| {
            *other == thing && (rect.left == room.right || rect.right == room.left) && fits(rect)
        }) {
            let (top, bottom) = (room.top.at_least(top_of(rect)), room.bottom.at_most(rect.bottom));
            room = Rect { top, bottom, ..room.union(*rect) };
        }
        let inside = room.grown(-half);
        if !inside.holds(centre) {
            return None;
        }
        *bounds = bounds.intersection(inside);
        self.0.retain(|(rect, other)| {
            !(*other == thing && fits(rect) && room.left <= rect.left && rect.right <= room.right)
        });
        Some(home)
    }

    /// The same for a pool whose crests could reach a body that is above its level, as on a bank.
    fn take_overhung(
        &mut self,
        body: &Body,
        waters: &Waters<'_>,
        bounds: &mut Rect,
    ) -> Option<Home> {
        let (origin, centre) = (body.traits.origin, body.motion.position);
        let (pool, level) = self.0.iter().find_map(|&(rect, thing)| {
            let Thing::Room(pool) = thing else { return None };
            let level = origin.level(waters.pools.fill(pool).level);
            let is_above = rect.top < level && centre.y <= level - body.half.y;
            (is_above && rect.grown(body.half).surrounds(centre) && !waters.has_waves(pool))
                .then_some((pool, level))
        })?;
        let ruler = waters.pools.fill(pool).run.ruler(origin.x)?;
        bounds.bottom = bounds.bottom.at_most(level - body.half.y);
        self.0.retain(|&(rect, thing)| !(thing == Thing::Room(pool) && rect.top < level));
        Some(Home { pool: Some(pool), level, ruler, spans: false })
    }

    /// Finds which sides lie on a solid beside the body, and narrows the cell to that solid.
    fn solid_sides(&self, body: &Body, bounds: &mut Rect) -> [bool; 3] {
        let (centre, mut sides) = (body.motion.position, [false; 3]);
        for (solid, _) in self.0.iter().filter(|(_, thing)| *thing == Thing::Solid) {
            let solid = solid.grown(body.half);
            let along = solid.grown(Vec2::splat(-INSET));
            let level = along.top <= centre.y && centre.y <= along.bottom;
            if level && (solid.right == bounds.left || solid.left == bounds.right) {
                sides[usize::from(solid.left == bounds.right)] = true;
                *bounds =
                    bounds.intersection(Rect { top: along.top, bottom: along.bottom, ..*bounds });
            }
        }
        let mut floors = self
            .0
            .iter()
            .filter(|(_, thing)| *thing == Thing::Solid)
            .map(|(solid, _)| solid.grown(body.half));
        let floor = floors.find(|solid| {
            solid.top == bounds.bottom
                && solid.left + INSET <= centre.x
                && centre.x <= solid.right - INSET
        });
        if let Some(floor) = floor {
            let (left, right) = (floor.left + INSET, floor.right - INSET);
            sides = [sides[0] && left <= bounds.left, sides[1] && bounds.right <= right, true];
            *bounds = bounds.intersection(Rect { left, right, ..*bounds });
        }
        sides
    }
}

/// A body's cell if nothing were near.
pub(super) fn widest_cell(body: &Body) -> Rect {
    let ahead = (body.motion.velocity * LOOK_AHEAD_SECONDS)
        .map(|px| px.within(-FARTHEST_AHEAD, FARTHEST_AHEAD));
    let around = |offset: Vec2| Rect::around(body.motion.position + offset, Vec2::splat(MARGIN));
    around(Vec2::ZERO).union(around(ahead)).union(around(Vec2::Y * DROP))
}

/// Where the things lie that can matter to a body whose centre stays in `bounds`.
pub(super) fn searched(body: &Body, bounds: Rect) -> Area {
    Nearby::searched(body.traits.origin.cover(bounds.grown(body.half)))
}

/// The largest part of `bounds` that holds `centre` and lies to one side of `obstacle`.
fn cut(bounds: Rect, obstacle: Rect, centre: Vec2) -> Option<Rect> {
    let parts = [
        Rect { bottom: obstacle.top, ..bounds },
        Rect { top: obstacle.bottom, ..bounds },
        Rect { right: obstacle.left, ..bounds },
        Rect { left: obstacle.right, ..bounds },
    ];
    let size = |part: &Rect| (part.size().x + 1.0) * (part.size().y + 1.0);
    parts.into_iter().filter(|part| part.holds(centre)).max_by(|a, b| size(a).total_cmp(&size(b)))
}
