//! A game's changes to free liquid and its ground. Each has been checked, unless it returns a `Result`.

use std::mem::take;

use super::course::Rim;
use super::landscape::{Barrier, Kinship, Landing};
use super::refit::rows_cut_by;
use crate::base::error::check_count;
use crate::base::math::{EDGE, IRect, UNITS, VOLUME_UNITS};
use crate::base::{LiquidId, Result, SolidId, limits};
use crate::fluid::pool::{Hold, Shape, Way};
use crate::fluid::stream::Start;
use crate::hydraulics::Hydraulics;
use crate::hydraulics::editor::FluidEditor;
use crate::terrain::{NO_SOLID, Occupant, SolidPlan};

/// A pour leaves the hand at this many px² a second, or faster if it would take more than a second.
const POURING_RATE: f64 = 4000.0;

impl Hydraulics {
    /// Frees a pool that has just come into a world of free liquid, unless only the game's word could
    /// hold it. Returns the solids that its basin has become.
    pub fn free_if_grounded(&mut self, pool: u32, editor: &mut FluidEditor) -> Vec<SolidId> {
        let mut landscape = editor.landscape_of(pool);
        let record = &landscape.pools.table[pool];
        let floor = record.shape.floor();
        let mut under = [floor.left, floor.left.midpoint(floor.right), floor.right - 1].into_iter();
        let is_grounded = record.site.is_room()
            || !record.shape.is_sealed()
                && under.any(|x| landscape.landing([x, floor.bottom + 1]).is_some());
        if is_grounded { self.free(pool, editor) } else { Vec::new() }
    }

    /// Leaves a pool to the solids around it. Returns those that its basin has become.
    fn free(&mut self, pool: u32, editor: &mut FluidEditor) -> Vec<SolidId> {
        let (record, fill) = (&editor.pools.table[pool], *editor.pools.fill(pool));
        if record.site.hold == Hold::Free || record.shape.endless {
            return Vec::new();
        }
        let (walls, rest, mut areas) =
            (record.shape.walls(), record.shape.rest, Vec::from_iter(record.shape.areas()));
        let had_no_top = areas[0].top == -EDGE;
        if had_no_top {
            areas[0].top = rest.min(fill.level_units() - 1).min(areas[0].bottom - 1).max(1 - EDGE);
        }
        let site = record.site.held_by(Hold::Free);
        let walls = walls.map(|wall| editor.add_solid(SolidPlan::plain(wall))).collect();
        *editor.pools.site_mut(pool) = site;
        let shape = editor.landscape_of(pool).shape(areas, rest);
        self.set_room(pool, shape, fill.volume, editor);
        if self.make_way(pool, editor) {
            self.fence_in(pool, editor);
            self.survey_around(editor.pools.table[pool].shape.bounds, editor);
            if had_no_top && editor.landscape_of(pool).rim(pool, &mut Vec::new()) == Rim::Rises {
                self.raise(pool, editor);
            }
        }
        walls
    }

    /// Cuts a room back from the rock and the rooms that were there first. Liquid in the first is lost,
    /// and in the second joins theirs. Returns whether any of it is left.
    fn make_way(&mut self, pool: u32, editor: &mut FluidEditor) -> bool {
        let (landscape, mut rock, mut rooms) = (editor.landscape_of(pool), Vec::new(), Vec::new());
        for area in landscape.pools.table[pool].shape.areas() {
            landscape.barriers(area, |found, barrier| match barrier {
                Barrier::Room(other) => rooms.extend((other != pool).then_some((other, found))),
                _ => rock.push(found),
            });
        }
        let (mut left, mut displaced) = (Some(pool), 0);
        if let Some(other) = rooms.iter().map(|room| room.0).min() {
            let (shape, level) = (
                &landscape.pools.table[pool].shape,
                landscape.pools.fill(pool).level * f64::from(UNITS),
            );
            rooms.sort_unstable();
            rooms.dedup();
            let shared = rooms.iter().map(|room| shape.volume_within(room.1, level)).sum::<i64>();
            rock.extend(rooms.iter().map(|room| room.1));
            (left, displaced) = self.carve(pool, &rock, editor);
            self.place_or_lose(other, shared.min(displaced), editor);
            displaced -= shared.min(displaced);
        } else if !rock.is_empty() {
            (left, displaced) = self.carve(pool, &rock, editor);
        }
        self.ledger.record(-displaced);
        left.is_some()
    }

    /// Liquid that was painted up to the edge of a map, with nothing beyond, stays in it.
    fn fence_in(&mut self, pool: u32, editor: &mut FluidEditor) {
        let (mut landscape, mut fence) = (editor.landscape_of(pool), IRect::WORLD);
        let bounds = landscape.pools.table[pool].shape.bounds;
        for outlet in landscape.openings(pool).outlets {
            match outlet.way {
                _ if landscape.is_hole(outlet) || landscape.landing(outlet.mouth()).is_some() => {}
                Way::Left if outlet.gap.left == bounds.left => fence.left = bounds.left,
                Way::Right if outlet.gap.right == bounds.right => fence.right = bounds.right,
                Way::Down if outlet.gap.bottom == bounds.bottom => fence.bottom = bounds.bottom,
                _ => {}
            }
        }
        editor.pools.site_mut(pool).fence = fence;
    }

    /// Has the game hold a pool again, since it is changing its shape or openings itself.
    pub fn declare(&mut self, pool: u32, editor: &mut FluidEditor) {
        if editor.pools.table[pool].site.is_room() {
            *editor.pools.site_mut(pool) = editor.pools.table[pool].site.held_by(Hold::Declared);
            self.layered.remove(pool);
            editor.set_displaced(pool, 0);
            editor.note_pool(pool);
        }
    }

    /// The pools whose liquid, room or walls are in or against `area`.
    fn pools_at(area: IRect, editor: &FluidEditor) -> Vec<u32> {
        // The grid may hold a pool only from its crests down, but holds all of its walls.
        let mut near = area.grown(Shape::WALL + 1);
        editor.terrain.query(area.grown(1), |wall, occupant| {
            if matches!(occupant, Occupant::Block(NO_SOLID)) {
                near.bottom = near.bottom.max(wall.bottom + Shape::WALL + 1);
            }
        });
        let mut pools = editor.terrain.pools_in(near);
        pools.retain(|&pool| {
            let (record, area) = (&editor.pools.table[pool], area.grown(1));
            let wet = IRect {
                top: area
                    .top
                    .max(editor.pools.fill(pool).level_units().min(record.shape.rest))
                    .max(editor.pools.crest_line(pool)),
                ..area
            };
            let reached = if record.site.is_room() { area } else { wet };
            let is_touched = !reached.is_empty() && record.shape.areas_in(reached).next().is_some();
            !record.shape.endless
                && (is_touched || record.shape.walls().any(|wall| wall.overlaps(area)))
        });
        pools
    }

    /// Refuses a change to the ground in `area` that could pass a limit, with this many more `solids`.
    fn check_change(area: IRect, solids: usize, editor: &FluidEditor) -> Result<()> {
        let pools = Vec::from_iter(
            Self::pools_at(area, editor).into_iter().map(|pool| &editor.pools.table[pool]),
        );
        let walls = pools.iter().map(|pool| 4 * pool.shape.walls().count()).sum::<usize>();
        check_count("solids", editor.terrain.solid_count() + solids + walls, limits::SOLIDS)?;
        let cut = pools.iter().filter(|pool| pool.shape.bounds.overlaps(area));
        let parts = cut.clone().map(|pool| pool.shape.areas_in(area).count() + 3).sum::<usize>();
        check_count("pools", editor.pools.table.len() + parts, limits::POOLS)?;
        editor.pools.check_columns(0, cut.map(|pool| 3 * pool.shape.columns(&pool.settings)).sum())
    }

    fn free_all_at(&mut self, area: IRect, editor: &mut FluidEditor) {
        for pool in Self::pools_at(area, editor) {
            if editor.pools.table.has(pool) {
                self.free(pool, editor);
            }
        }
    }

    pub fn dig(&mut self, hole: IRect, editor: &mut FluidEditor) -> Result<()> {
        let parts = editor
            .terrain
            .plan_dig(hole)
            .iter()
            .map(|(_, parts)| parts.len().saturating_sub(1))
            .sum();
        Self::check_change(hole, parts, editor)?;
        self.free_all_at(hole, editor);
        let old_rows = rows_cut_by(hole, editor.terrain);
        for (solid, parts) in editor.terrain.plan_dig(hole) {
            // Contexts name the solids that they hold, so all of this one's are out of date.
            editor.changes.new_areas.push(editor.terrain.area_and_zone(solid)?[1]);
            editor.terrain.break_up(solid, parts)?;
        }
        editor.note_area(hole);
        Self::follow_ground(hole, true, editor);
        self.refit(&old_rows, editor);
        for pool in editor.terrain.pools_in(hole) {
            let record = &editor.pools.table[pool];
            if record.shape.rooms.is_some() && record.site.is_room() {
                let (areas, rest) = (record.shape.areas().collect(), record.shape.rest);
                let shape = editor.landscape_of(pool).shape(areas, rest);
                self.set_room(pool, shape, editor.pools.fill(pool).volume, editor);
                self.survey(pool, editor);
            }
        }
        self.survey_around(hole, editor);
        editor.retrace_in(hole);
        Ok(())
    }

    pub(super) fn check_fill(&self, area: IRect, editor: &FluidEditor) -> Result<()> {
        Self::check_change(area, 1, editor)
    }

    /// Returns the volume that had nowhere to go, and has left through the ledger.
    pub fn fill(&mut self, area: IRect, editor: &mut FluidEditor) -> Result<i64> {
        self.check_fill(area, editor)?;
        Ok(self.fill_with_rock(area, true, editor))
    }

    /// The liquid in `area` is pushed aside if it `is_displaced`, and else lost. Returns what is lost.
    pub(super) fn fill_with_rock(
        &mut self,
        area: IRect,
        is_displaced: bool,
        editor: &mut FluidEditor,
    ) -> i64 {
        self.free_all_at(area, editor);
        let mut is_rock_already = false;
        editor.terrain.query(area, |found, occupant| {
            is_rock_already |= matches!(occupant, Occupant::Block(_)) && found.union(area) == found
        });
        if !is_rock_already {
            editor.add_solid(SolidPlan::plain(area));
        }
        Self::follow_ground(area, false, editor);
        let mut pushed = Vec::new();
        for pool in editor.terrain.pools_in(area) {
            let record = &editor.pools.table[pool];
            if record.site.is_room() && record.shape.areas_in(area).next().is_some() {
                let (liquid, neighbours) = (
                    record.settings.liquid,
                    self.links.of(pool).map(|link| &self.links.table[link]),
                );
                let neighbours = Vec::from_iter(neighbours.filter_map(|link| {
                    link.opening.map(|_| editor.pools.table.id_at(link.def.other_end(pool)))
                }));
                let (left, volume) = self.carve(pool, &[area], editor);
                pushed.push((
                    liquid,
                    volume,
                    left.map(|pool| editor.pools.table.id_at(pool)),
                    neighbours,
                ));
            }
        }
        self.survey_around(area, editor);
        editor.retrace_in(area);
        let mut lost = 0;
        for (liquid, mut volume, own, neighbours) in pushed {
            let beside = editor
                .terrain
                .pools_in(area.grown(1))
                .into_iter()
                .map(|pool| editor.pools.table.id_at(pool));
            let refuges = Vec::from_iter(
                own.into_iter().chain(beside).chain(neighbours).filter(|_| is_displaced),
            );
            for refuge in refuges {
                if editor
                    .pools
                    .table
                    .get(refuge)
                    .is_ok_and(|pool| pool.settings.liquid == liquid && pool.site.is_room())
                {
                    volume = self.place(refuge.index(), volume, editor).volume;
                }
            }
            for x in [area.left.midpoint(area.right), area.left, area.right - 1]
                .into_iter()
                .filter(|_| is_displaced)
            {
                volume -= self.pour_booked(Start::falling([x, area.top], liquid), volume, editor);
            }
            lost += volume;
        }
        self.ledger.record(-lost);
        lost
    }

    /// Pours into a cell, and returns how much there was room for.
    pub fn pour(
        &mut self,
        [x, y]: [i32; 2],
        liquid: LiquidId,
        volume: i64,
        editor: &mut FluidEditor,
    ) -> i64 {
        let poured = self.pour_booked(Start::falling([x, y + 1], liquid), volume, editor);
        self.ledger.record(poured);
        poured
    }

    fn pour_booked(
        &mut self,
        start @ Start { x, y, liquid, .. }: Start,
        volume: i64,
        editor: &mut FluidEditor,
    ) -> i64 {
        if volume == 0 || editor.landscape(liquid, Hold::Free).is_rock([x, y - 1]) {
            return 0;
        }
        let streams = take(&mut editor.flow.streams);
        let landscape = editor.landscape(liquid, Hold::Free);
        let volume = if landscape.is_over_channel([x, y - 1]) {
            volume
        } else {
            landscape.room_around([x, y - 1], volume, &streams)
        };
        editor.flow.streams = streams;
        let seconds = (volume as f64 / VOLUME_UNITS / POURING_RATE).min(1.0);
        let more = (seconds * f64::from(editor.tick_rate)) as u64;
        self.place_if_submerged(start, volume, editor).unwrap_or_else(|| {
            editor.launch(start, volume, more);
            volume
        })
    }

    /// If `start` is in its own liquid, places a volume there and returns how much had room.
    fn place_if_submerged(
        &mut self,
        Start { x, y, liquid, .. }: Start,
        volume: i64,
        editor: &mut FluidEditor,
    ) -> Option<i64> {
        let landscape = editor.landscape(liquid, Hold::Free);
        let (_, Landing::Pool(pool)) = landscape.landing_within([x, y], 1)? else { return None };
        (landscape.kinship(pool) == Kinship::Same).then(|| {
            match editor.pools.fill(pool).is_channel {
                true => editor.add_to_channel(pool, x, volume),
                false => volume - self.place(pool, volume, editor).volume,
            }
        })
    }

    /// Lets a source that is in no pool add a volume at a cell. Returns how much it did.
    pub(in crate::hydraulics) fn spout(
        &mut self,
        start: Start,
        volume: i64,
        editor: &mut FluidEditor,
    ) -> i64 {
        let hold = if editor.is_free { Hold::Free } else { Hold::Declared };
        if editor.landscape(start.liquid, hold).is_rock([start.x, start.y - 1]) {
            return 0;
        }
        let added = self.place_if_submerged(start, volume, editor).unwrap_or_else(|| {
            self.let_out(start, volume, (u32::MAX, hold), editor);
            volume
        });
        self.ledger.record(added);
        added
    }

    /// Takes up to `volume` from a pool and those that are one liquid with it, from the top down.
    /// Returns how much it took.
    pub fn scoop(&mut self, pool: u32, volume: i64, editor: &mut FluidEditor) -> i64 {
        let (mut pools, mut left) = (self.links.connected(pool, editor.pools, true), volume);
        pools.sort_by_key(|&pool| editor.pools.fill(pool).level_units());
        for pool in pools {
            let held = editor.pools.fill(pool).volume;
            let taken = left.min(held);
            self.store_volume(pool, held - taken, editor);
            self.unsettle(pool);
            left -= taken;
        }
        self.ledger.record(left - volume);
        volume - left
    }
}
