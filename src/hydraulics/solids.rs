//! Solids that come and move, and the splashes that they make.

use super::editor::FluidEditor;
use crate::base::math::{IRect, UNITS, to_px};
use crate::base::{Event, EventKind, Result, SolidId};
use crate::fluid::pool::RippleImpulse;
use crate::terrain::{Move, Occupant, SolidPlan};

/// Scratch for moving solids.
#[derive(Debug, Clone, Default)]
pub(crate) struct SolidMoves {
    moves: Vec<Move>,
    /// Each pool whose surface one of them crosses, and from which x to which.
    crossed: Vec<(u32, [i32; 2])>,
}

impl FluidEditor<'_> {
    pub fn add_solid(&mut self, plan: SolidPlan) -> SolidId {
        let id = self.terrain.add_solid(plan);
        self.note_solid(id).ok();
        id
    }

    /// Notes all that a solid touches. Call it before a change to the solid, and after.
    pub fn note_solid(&mut self, id: SolidId) -> Result<()> {
        let [area, zone] = self.terrain.area_and_zone(id)?;
        self.changes.disturbed.push(area);
        self.changes.new_areas.push(zone);
        self.changes.new_ground.extend(self.pools.has_surveyed.then_some(area));
        Ok(())
    }

    pub fn move_solids(&mut self, SolidMoves { moves, crossed }: &mut SolidMoves) {
        self.terrain.movers.step(1.0 / f64::from(self.tick_rate), moves);
        for Move { before, after, zones, .. } in moves.drain(..) {
            self.changes.disturbed.push(before.union(after));
            self.changes.new_areas.extend(zones);
            if after.top != before.top {
                self.find_crossed([before, after], crossed);
            }
            let speed = to_px(after.top - before.top) * self.tick_rate as f32;
            for parts in crossed.chunk_by(|a, b| a.0 == b.0) {
                self.splash(parts[0].0, [parts[0].1[0], parts[parts.len() - 1].1[1]], speed);
            }
            crossed.clear();
        }
    }

    /// Finds the open surfaces that the leading edge of a box has gone through.
    fn find_crossed(&self, way: [IRect; 2], crossed: &mut Vec<(u32, [i32; 2])>) {
        let sinks = way[1].top > way[0].top;
        let [from, to] = way.map(|area| f64::from(if sinks { area.bottom } else { area.top }));
        self.terrain.query(way[0].union(way[1]), |slab, occupant| {
            let Occupant::Pool(pool) = occupant else { return };
            let (fill, units) = (self.pools.fill(pool), f64::from(UNITS));
            let level = fill.level * units;
            let earlier = level - f64::from(fill.level_speed()) * units / f64::from(self.tick_rate);
            let is_open = f64::from(slab.top) < level && level < f64::from(slab.bottom);
            let crosses =
                if sinks { from <= earlier && level < to } else { earlier <= from && to < level };
            let shared = slab.intersection(way[0].union(way[1]));
            crossed.extend((is_open && crosses).then_some((pool, [shared.left, shared.right])));
        });
        crossed.sort_unstable();
    }

    fn splash(&mut self, pool: u32, [left, right]: [i32; 2], speed: f32) {
        let (x, width) = (left.midpoint(right), to_px(right - left));
        self.changes.impulses.push(RippleImpulse::splash(self.pools, pool, x, [width, speed]));
        self.events.push(Event {
            tick: self.tick,
            kind: EventKind::Splash { speed: speed.abs(), width },
            entity: None,
            pool: self.pools.table.id_at(pool),
            liquid: self.pools.table[pool].settings.liquid,
            position: [to_px(x), self.pools.fill(pool).level as f32],
        });
    }
}
