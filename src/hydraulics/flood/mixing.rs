//! Where free liquids meet: they react, or the lighter lies on the heavier.
//!
//! Each liquid has rooms of its own, which may overlap another's. The heavier takes no notice. To the
//! lighter it is a floor, and a part of its room that is already full.

use std::mem::take;

use super::landscape::{Kinship, Landscape, SHALLOW};
use super::room::Stretch;
use crate::base::math::{IRect, UNITS, to_px};
use crate::base::{Event, EventKind, LiquidId};
use crate::fluid::liquid::Reaction;
use crate::fluid::pool::{Fill, Hold, Outlet, Way};
use crate::fluid::stream::Start;
use crate::hydraulics::Hydraulics;
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::link::{Link, LinkDef};
use crate::terrain::Occupant;

/// The side of the blocks that a reaction makes.
const BLOCK: i32 = 8 * UNITS as i32;

impl Landscape<'_> {
    /// Lists the heavier pools that are in or against `area`, each once.
    fn heavier_in(&self, area: IRect, pools: &mut Vec<u32>) {
        self.terrain.query(area.grown(1), |_, occupant| {
            if let Occupant::Pool(pool) = occupant
                && self.kinship(pool) == Kinship::Heavier
            {
                pools.push(pool)
            }
        });
        pools.sort_unstable();
        pools.dedup();
    }

    /// The y down to which `area` is clear of heavier liquids, if any is in it, and the pool there.
    pub(super) fn top_of_heavier(&self, area: IRect) -> Option<(i32, u32)> {
        let mut top = None;
        self.terrain.query(area, |slab, occupant| {
            if let Occupant::Pool(pool) = occupant
                && self.kinship(pool) == Kinship::Heavier
            {
                let wet = IRect { top: slab.top.max(self.pools.fill(pool).level_units()), ..slab }
                    .intersection(area);
                let first =
                    self.pools.table[pool].shape.areas_in(wet).next().filter(|_| !wet.is_empty());
                top = top.into_iter().chain(first.map(|span| (span.top.max(wet.top), pool))).min();
            }
        });
        top
    }

    /// Whether heavier liquid lies on the middle of a stretch at `y`.
    pub(super) fn is_under_heavier(&self, [left, right]: Stretch, y: i32) -> bool {
        self.top_of_heavier(IRect::cell([left.midpoint(right), y - 1])).is_some()
    }

    /// The part of a `gap` that no heavier liquid covers, on either side.
    pub(super) fn clear_part(&self, gap: IRect) -> Option<IRect> {
        if gap.height() == 0 {
            let is_covered = |y: i32| self.is_under_heavier([gap.left, gap.right], y);
            return (!is_covered(gap.top) && !is_covered(gap.top + 1)).then_some(gap);
        }
        let both_sides = IRect { left: gap.left - 1, right: gap.right + 1, ..gap };
        let bottom = self.top_of_heavier(both_sides).map_or(gap.bottom, |(top, _)| top);
        (gap.top < bottom).then_some(IRect { bottom, ..gap })
    }

    /// Where liquid comes up through these `pools`: the nearest surface to `x` that has air over it, or else any.
    fn way_up(&self, x: i32, pools: &[u32]) -> Option<[i32; 2]> {
        let surfaces = pools.iter().filter(|&&pool| !self.pools.is_dry(pool)).filter_map(|&pool| {
            let (shape, level) =
                (&self.pools.table[pool].shape, self.pools.fill(pool).level_units());
            let over =
                shape.areas_in(IRect { top: level - 1, bottom: level, ..shape.bounds }).next();
            let [left, right] =
                over.map(|span| [span.left, span.right]).or(shape.vents.first().copied())?;
            let is_full =
                |area: IRect| self.liquid_in(area) >= area.volume() - i64::from(area.width());
            let at = x.clamp(left, right - 1);
            Some((shape.is_sealed() && shape.areas().all(is_full), (at - x).abs(), [at, level]))
        });
        surfaces.min().map(|(.., point)| point)
    }
}

impl FluidEditor<'_> {
    /// What liquid can run out by, of the outlet at this `place` among a pool's: all that no heavier liquid covers.
    pub(in crate::hydraulics) fn open_part(&mut self, pool: u32, place: usize) -> Option<Outlet> {
        let outlet = Some(self.pools.table[pool].site.outlets[place])
            .filter(|outlet| outlet.way != Way::Up)?;
        let landscape = self.landscape_of(pool);
        let is_on_heavier =
            outlet.way == Way::Down && landscape.top_of_heavier(outlet.beyond()).is_some();
        Some(Outlet { gap: landscape.clear_part(outlet.gap).filter(|_| !is_on_heavier)?, ..outlet })
    }

    /// The same of one of a pool's links, as a link.
    pub(in crate::hydraulics) fn open_link(&mut self, pool: u32, link: &Link) -> Option<LinkDef> {
        let Some(whole) = link.opening else { return Some(link.def) };
        let gap = self.landscape_of(pool).clear_part(whole)?;
        Some(if gap == whole {
            link.def
        } else {
            LinkDef { open: link.def.open, ..LinkDef::across([link.def.from, link.def.to], gap) }
        })
    }
}

impl Hydraulics {
    /// Sets how much of a pool's room heavier liquids have. Returns how much of its own then does not fit,
    /// and is hidden behind them.
    pub(super) fn lay_on_heavier(&mut self, pool: u32, editor: &mut FluidEditor) -> i64 {
        let mut heavier = take(&mut editor.scratch.heavier);
        let landscape = editor.landscape_of(pool);
        let (pools, shape) = (landscape.pools, &landscape.pools.table[pool].shape);
        if self.layered.contains(pool) {
            landscape.heavier_in(shape.bounds, &mut heavier);
        }
        let share = |other: u32| {
            let (theirs, fill) = (&pools.table[other].shape, pools.fill(other));
            let [top, bottom] = [fill.volume + fill.displaced, fill.displaced]
                .map(|volume| theirs.surface_of(volume).1);
            shape
                .areas()
                .map(|area| theirs.volume_within(area, top) - theirs.volume_within(area, bottom))
                .sum::<i64>()
        };
        let under = heavier.drain(..).map(share).sum::<i64>();
        let fits = under.min(shape.capacity() - pools.fill(pool).volume).max(0);
        editor.scratch.heavier = heavier;
        if fits != editor.pools.fill(pool).displaced {
            editor.set_displaced(pool, fits);
            self.unsettle(pool);
        }
        (under - fits).min(editor.pools.fill(pool).volume)
    }

    /// Keeps liquid that is trapped over a heavier one behind that. Returns what has no room even there.
    pub(super) fn hide(&mut self, pool: u32, volume: i64, editor: &mut FluidEditor) -> i64 {
        let Fill { volume: held, displaced, .. } = *editor.pools.fill(pool);
        let hidden = volume.min(displaced);
        if hidden > 0 {
            editor.set_displaced(pool, displaced - hidden);
            editor.without_speed(|editor| editor.set_volume(pool, held + hidden));
        }
        volume - hidden
    }

    /// Lifts or lowers each pool that lies on one that `has_moved`.
    pub(super) fn follow_heavier(
        &mut self,
        has_moved: impl Fn(u32) -> bool,
        editor: &mut FluidEditor,
    ) {
        let mut next = 0;
        while let Some(pool) = self.layered.first_from(next) {
            next = pool + 1;
            let (landscape, mut moves) = (editor.landscape_of(pool), false);
            landscape.terrain.query(landscape.pools.table[pool].shape.bounds.grown(1), |_, occupant| {
                moves |= matches!(occupant, Occupant::Pool(other) if has_moved(other) && landscape.kinship(other) == Kinship::Heavier);
            });
            if !moves {
                continue;
            }
            self.unsettle(pool);
            let squeezed = self.lay_on_heavier(pool, editor);
            if squeezed > 0 {
                let (volume, displaced) =
                    (editor.pools.fill(pool).volume, editor.pools.fill(pool).displaced);
                editor.without_speed(|editor| editor.set_volume(pool, volume - squeezed));
                editor.set_displaced(pool, displaced + squeezed);
                let top = editor.pools.table[pool].shape.top();
                let start = Start::falling(
                    [top.left.midpoint(top.right), top.top + 1],
                    editor.pools.table[pool].settings.liquid,
                );
                if editor.landscape_of(pool).is_under_heavier([top.left, top.right], start.y) {
                    editor.launch(start, squeezed, 0);
                } else {
                    self.place_or_lose(pool, squeezed, editor);
                }
            }
        }
    }

    /// Brings a volume up through a `heavier` pool. It waits while that is on the move with no air in reach.
    pub(super) fn float_up(
        &mut self,
        start: Start,
        volume: i64,
        heavier: u32,
        editor: &mut FluidEditor,
    ) {
        let pools = self.links.connected(heavier, editor.pools, true);
        // A full pool has no surface, but may have a dry room over it.
        let links =
            pools.iter().flat_map(|&pool| self.links.of(pool)).map(|link| &self.links.table[link]);
        let mut hatches = links
            .filter(|link| link.def.hatch && !link.def.is_drowned(editor.pools))
            .filter_map(|link| link.opening);
        let hatch = hatches.next().map(|gap| [gap.left.midpoint(gap.right), gap.top]);
        match editor.landscape(start.liquid, Hold::Free).way_up(start.x, &pools).or(hatch) {
            Some(surface) => editor.launch(Start::falling(surface, start.liquid), volume, 0),
            None if self.is_unsettled(heavier) => editor.launch(start, volume, 0),
            None => self.ledger.record(-volume),
        }
    }

    /// Lets a volume of a liquid that has come to the foot of a cell react with a pool. The rest goes on.
    pub(super) fn react(
        &mut self,
        [x, y]: [i32; 2],
        (liquid, volume): (LiquidId, i64),
        pool: u32,
        editor: &mut FluidEditor,
    ) {
        let (own, fill) = (editor.pools.table[pool].settings.liquid, *editor.pools.fill(pool));
        let (kind, position) = (EventKind::Reacted { with: liquid }, [x, y].map(to_px));
        editor.events.push(Event {
            tick: editor.tick,
            kind,
            entity: None,
            pool: editor.pools.table.id_at(pool),
            liquid: own,
            position,
        });
        // A crust is flush with the surface, so that what comes next runs over it.
        let level = (fill.level * f64::from(UNITS)).floor() as i32;
        let on_grid = |at: i32| at.div_euclid(BLOCK) * BLOCK;
        let corner = [on_grid(x), if level + SHALLOW < y { on_grid(y - 1) } else { level }];
        let block =
            IRect { right: corner[0] + BLOCK, bottom: corner[1] + BLOCK, ..IRect::cell(corner) };
        let reaction = editor.reactions.get([liquid, own]);
        let spent = if reaction == Some(Reaction::Solid)
            && block.is_sound()
            && self.check_fill(block, editor).is_ok()
        {
            self.fill_with_rock(block, false, editor);
            volume.min(block.volume())
        } else {
            let spent = volume.min(fill.volume);
            self.ledger.record(-spent);
            self.store_volume(pool, fill.volume - spent, editor);
            self.unsettle(pool);
            if let Some(Reaction::Liquid(made)) = reaction {
                self.ledger.record(2 * spent);
                editor.launch(Start::falling([x, y], made), 2 * spent, 0);
            }
            spent
        };
        self.ledger.record(-spent);
        editor.launch(Start::falling([x, y], liquid), volume - spent, 0);
    }
}
