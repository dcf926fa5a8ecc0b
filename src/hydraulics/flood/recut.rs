//! Pools form, split, merge and dry up.

use super::landscape::SHALLOW;
use crate::base::math::{IRect, UNITS};
use crate::base::{EventKind, limits};
use crate::fluid::pool::{Hold, Outlet, PoolPlan, Shape, Way, split_room};
use crate::fluid::stream::Start;
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::lineage::Lineage;
use crate::hydraulics::{Features, Hydraulics};

/// Pools merge if that moves neither surface by more than this many shape units.
const SEAMLESS: i64 = 12;
/// A level is over or under a sill if it is more than this far from it.
const CLEARLY: i32 = SHALLOW / 2;
/// A pool that is mostly over a drop falls away once it is as shallow as this.
const OVERHANGING: i32 = 8 * UNITS as i32;

impl Hydraulics {
    /// Adds an empty pool, unless the world is at a limit. It is yet to be surveyed.
    pub(super) fn form(
        &mut self,
        areas: Vec<IRect>,
        lineage: Lineage,
        editor: &mut FluidEditor,
    ) -> Option<u32> {
        let pool = self.insert_room(areas, lineage, editor)?;
        editor.announce(pool, EventKind::Formed);
        Some(pool)
    }

    fn insert_room(
        &mut self,
        areas: Vec<IRect>,
        Lineage { settings, site, body }: Lineage,
        editor: &mut FluidEditor,
    ) -> Option<u32> {
        let shape = editor.landscape(settings.liquid, site.hold).shape(areas, i32::MIN);
        let fits = editor.pools.table.len() < limits::POOLS
            && editor.pools.check_columns(0, shape.columns(&settings)).is_ok();
        let (draft, clock) = (
            PoolPlan { name: None, settings, shape, volume: 0, unsettled: true, site },
            editor.clock(),
        );
        let body = body.unwrap_or(editor.pools.table.next_id());
        let pool = fits
            .then(|| editor.pools.insert(draft, body, clock, editor.terrain, editor.ripples))?
            .index();
        self.register(pool, 0, editor.pools);
        self.unsettle(pool);
        editor.note_room(pool);
        Some(pool)
    }

    /// Gives a pool another shape and volume, outside the ledger. It is yet to be surveyed.
    pub(super) fn set_room(
        &mut self,
        pool: u32,
        shape: Shape,
        volume: i64,
        editor: &mut FluidEditor,
    ) {
        let displaced = editor.pools.fill(pool).displaced.min(shape.capacity() - volume).max(0);
        editor.note_room(pool);
        editor.pools.rebuild(pool, (volume, 0), editor.terrain, editor.ripples, |pool| {
            (pool.shape, pool.site.outlets) = (shape, Vec::new())
        });
        editor.set_displaced(pool, displaced);
        editor.note_room(pool);
        editor.compact_columns();
        self.unsettle(pool);
    }

    /// Removes a pool whose liquid is to go elsewhere, and returns that.
    fn dissolve(&mut self, pool: u32, editor: &mut FluidEditor) -> i64 {
        let volume = editor.pools.fill(pool).volume;
        self.remove_pool(editor.pools.table.id_at(pool), editor);
        editor.compact_columns();
        volume
    }

    /// Takes `solids` out of a pool's room. Returns one of the pools that are left, if any, and the
    /// liquid that they have no place for under the old level.
    pub(super) fn carve(
        &mut self,
        pool: u32,
        solids: &[IRect],
        editor: &mut FluidEditor,
    ) -> (Option<u32>, i64) {
        let stacks = split_room(editor.pools.table[pool].shape.areas(), solids).unwrap_or_default();
        self.restack(pool, stacks.0, editor)
    }

    /// The same, given the `stacks` that are to be left.
    pub(super) fn restack(
        &mut self,
        pool: u32,
        stacks: Vec<Vec<IRect>>,
        editor: &mut FluidEditor,
    ) -> (Option<u32>, i64) {
        let (shape, fill) = (&editor.pools.table[pool].shape, *editor.pools.fill(pool));
        let (bounds, level) = (shape.bounds, shape.surface_of(fill.volume + fill.displaced).1);
        let (id, remains) = (editor.pools.table.id_at(pool), !stacks.is_empty());
        let displaced = if remains {
            self.share_out(
                pool,
                stacks,
                (fill.volume, level),
                EventKind::Split { from: id },
                editor,
            )
        } else {
            editor.announce(pool, EventKind::DriedUp);
            self.dissolve(pool, editor)
        };
        self.survey_around(bounds, editor);
        (remains.then_some(pool), displaced)
    }

    /// Makes pools of `stacks`, and fills them to a level from a volume. Returns what is left of that.
    /// The one with most of the surface, or else the fullest, is `pool`; the rest announce a `birth`.
    fn share_out(
        &mut self,
        pool: u32,
        stacks: Vec<Vec<IRect>>,
        (mut left, level): (i64, f64),
        birth: EventKind,
        editor: &mut FluidEditor,
    ) -> i64 {
        let mut parts = Vec::from_iter(stacks.into_iter().rev().map(|areas| {
            let shape = Shape::new(areas.clone(), Vec::new(), 0);
            let volume = shape.volume_below(level).min(left);
            left -= volume;
            let has_surface = volume > 0 && f64::from(shape.bounds.top) <= level;
            ((has_surface, volume, shape.capacity()), areas)
        }));
        parts.sort_by_key(|part| part.0);
        let Some(((_, own_volume, _), own_areas)) = parts.pop() else { return left };
        for ((_, volume, _), areas) in parts {
            let Some(part) = self.insert_room(areas, Lineage::of(pool, editor.pools), editor)
            else {
                left += volume;
                continue;
            };
            editor.without_speed(|editor| editor.set_volume(part, volume));
            self.register(part, 0, editor.pools);
            editor.carry_ripples(pool, part);
            editor.announce(part, birth);
        }
        let rest = editor.pools.table[pool].shape.rest;
        let shape = editor.landscape_of(pool).shape(own_areas, rest);
        self.set_room(pool, shape, own_volume, editor);
        left
    }

    /// Merges a free pool that has settled with each neighbour that it then shares a surface or a stack with.
    pub(super) fn merge_with_neighbours(&mut self, pool: u32, editor: &mut FluidEditor) {
        editor.pools.site_mut(pool).may_merge = false;
        let openings = self
            .links
            .of(pool)
            .map(|link| &self.links.table[link])
            .filter(|link| link.def.open == 1.0);
        let openings = Vec::from_iter(
            openings.filter_map(|link| Some((link.def.other_end(pool), link.opening?))),
        );
        for (other, gap) in openings {
            if self.merge([pool, other], gap, editor) {
                return;
            }
        }
    }

    fn merge(&mut self, mut pair: [u32; 2], gap: IRect, editor: &mut FluidEditor) -> bool {
        let pools = &*editor.pools;
        pair.sort_by_key(|&pool| (pools.table[pool].site.is_born, -pools.fill(pool).volume, pool));
        let ([heir, other], [first, second]) = (pair, pair.map(|pool| &pools.table[pool]));
        let surfaces =
            pair.map(|pool| pools.table[pool].shape.surface_of(pools.fill(pool).volume).1);
        let level = surfaces[0].min(surfaces[1]);
        let is_level = |&pool: &u32| {
            let shape = &pools.table[pool].shape;
            (shape.volume_below(level) - pools.fill(pool).volume.min(shape.capacity())).abs()
                <= SEAMLESS * i64::from(shape.widest)
        };
        let is_plain = |&pool: &u32| {
            pools.table[pool].site.hold == Hold::Free
                && !self.layered.contains(pool)
                && !pools.is_dry(pool)
        };
        if !(pair.iter().all(is_plain)
            && pair.iter().all(is_level)
            && (second.site.is_born || first.settings == second.settings))
        {
            return false;
        }
        let stacks =
            split_room(first.shape.areas().chain(second.shape.areas()), &[]).unwrap_or_default().0;
        let shares_a_surface = (f64::from(gap.top)..f64::from(gap.bottom)).contains(&level);
        let columns = stacks
            .iter()
            .map(|areas| Shape::new(areas.clone(), Vec::new(), 0).columns(&first.settings));
        let fits = pools.table.len() + stacks.len() <= limits::POOLS
            && pools.check_columns(0, columns.sum()).is_ok();
        let is_beside_it = |link: u32| {
            self.links.table[link]
                .opening
                .is_some_and(|it| it != gap && it.height() == 0 && it.top == gap.top)
        };
        let is_a_fork = gap.height() == 0
            && pair.iter().flat_map(|&pool| self.links.of(pool)).any(is_beside_it);
        if is_a_fork || !(fits && (stacks.len() == 1 || stacks.len() > 1 && shares_a_surface)) {
            return false;
        }

        let (bounds, volume) = (
            first.shape.bounds.union(second.shape.bounds),
            pools.fill(heir).volume + pools.fill(other).volume,
        );
        let (id, fence) =
            (pools.table.id_at(heir), first.site.fence.intersection(second.site.fence));
        editor.announce(other, EventKind::Merged { with: id });
        editor.pools.site_mut(heir).fence = fence;
        let left = self.share_out(heir, stacks, (volume, level), EventKind::Formed, editor);
        editor
            .without_speed(|editor| editor.set_volume(heir, editor.pools.fill(heir).volume + left));
        editor.carry_ripples(other, heir);
        self.hand_over(other, heir, editor);
        self.dissolve(other, editor);
        editor.pools.site_mut(heir).may_merge = true;
        self.survey_around(bounds, editor);
        true
    }

    /// Gives `heir` all that the game has put in a pool or joined to it.
    fn hand_over(&mut self, pool: u32, heir: u32, editor: &FluidEditor) {
        let heir = editor.pools.table.id_at(heir);
        Features::hand_over(&mut self.sources, pool, heir);
        Features::hand_over(&mut self.forces, pool, heir);
        Features::hand_over(&mut self.wave_makers, pool, heir);
        self.links.hand_over(pool, heir);
    }

    /// Removes a pool that liquid made, if it has all but emptied and nothing feeds it. Returns whether it did.
    pub(super) fn dry_up(&mut self, pool: u32, is_settled: bool, editor: &mut FluidEditor) -> bool {
        let landscape = editor.landscape_of(pool);
        let (pools, record, fill) =
            (landscape.pools, &landscape.pools.table[pool], landscape.pools.fill(pool));
        let (floor, level) = (record.shape.floor(), fill.level_units());
        if floor.bottom - level >= OVERHANGING || !record.site.is_born || self.is_in_use(pool) {
            return false;
        }
        let openings = self.links.of(pool).map(|link| &self.links.table[link]).filter_map(|link| {
            Some((link.def.other_end(pool), landscape.clear_part(link.opening?)?))
        });
        let (mut drop, mut refuge) = (None, None);
        for (other, gap) in openings {
            let (theirs, is_under_a_roof) = (
                pools.fill(other).level_units(),
                gap.height() == 0
                    && gap.top > pools.table[other].shape.bounds.top
                    && gap.top == floor.bottom,
            );
            let is_fed = !pools.is_dry(other)
                && (theirs < gap.bottom - CLEARLY || is_under_a_roof && theirs <= gap.top);
            if is_fed {
                return false;
            }
            let way = match gap.height() {
                0 => Way::Down,
                _ if gap.left == floor.left => Way::Left,
                _ => Way::Right,
            };
            drop = drop.or((gap.bottom == floor.bottom && theirs > gap.bottom + CLEARLY)
                .then_some(Outlet { way, gap }));
            // What would run straight back has no refuge there.
            let under_sill = pools.table[other].shape.volume_below(gap.bottom.into());
            let held = pools.fill(other).volume + pools.fill(other).displaced;
            let has_room = gap.bottom == floor.bottom && under_sill - held >= fill.volume;
            refuge = refuge.or(has_room.then_some(other));
        }
        let outlets = record.site.outlets.iter().filter(|outlet| outlet.gap.bottom == floor.bottom);
        let drop = drop.or(outlets.copied().next());
        let deepest = |outlet: &Outlet| {
            if 2 * outlet.gap.width() > floor.width() { OVERHANGING } else { SHALLOW }
        };
        let drop =
            drop.filter(|outlet| fill.displaced == 0 && floor.bottom - level < deepest(outlet));
        if drop.is_none()
            && !(is_settled && pools.is_dry(pool) && (fill.volume == 0 || refuge.is_some()))
        {
            return false;
        }

        let (id, bounds, liquid, hold) = (
            pools.table.id_at(pool),
            record.shape.bounds,
            record.settings.liquid,
            record.site.hold,
        );
        let under = self.links.of(pool).map(|link| self.links.table[link].def.other_end(pool));
        let under = Vec::from_iter(
            under.filter(|&other| pools.table[other].shape.bounds.top == floor.bottom),
        );
        for &other in &under {
            if editor.pools.fill(other).level_units() <= floor.bottom + SHALLOW {
                editor.carry_ripples(pool, other);
            }
            if under.len() > 1 {
                editor.announce(other, EventKind::Split { from: id });
            }
        }
        editor.announce(pool, EventKind::DriedUp);
        let volume = self.dissolve(pool, editor);
        self.survey_around(bounds, editor);
        match (drop, refuge) {
            (Some(outlet), _) => self.let_out(
                Start::falling(outlet.mouth(), liquid),
                volume,
                (u32::MAX, hold),
                editor,
            ),
            (None, Some(other)) => _ = self.place_or_lose(other, volume, editor),
            (None, None) => {}
        }
        true
    }

    /// Whether the game has put anything in a pool, or joined anything to it.
    fn is_in_use(&self, pool: u32) -> bool {
        self.sources.has_any_in(pool)
            || self.forces.has_any_in(pool)
            || self.wave_makers.has_any_in(pool)
            || self.ramping.contains(pool)
            || self.links.of(pool).any(|link| self.links.table[link].opening.is_none())
    }
}
