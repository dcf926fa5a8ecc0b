//! Putting liquid in a pool. What does not fit goes over its rim, into new room, or on through its openings.

use std::cmp::Reverse;
use std::mem::take;

use super::course::Rim;
use super::room::{Stretch, stack_on};
use crate::base::EventKind;
use crate::base::math::IRect;
use crate::fluid::pool::{Hold, Outlet, Way};
use crate::fluid::stream::Start;
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::lineage::Lineage;
use crate::hydraulics::{Hydraulics, LIMITED, SPILLED};

/// A head that is over a gap by less than this many shape units has not reached it.
const BARELY: f64 = 0.1;
/// Liquid that has come back up this often may be going round and round, and waits for the next tick.
const MOST_RETURNS: u32 = 64;

/// What a connected liquid had no room for.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::hydraulics) struct Leftover {
    pub volume: i64,
    /// Whether one of its pools has a link of the game's, which pressure could drive it through.
    has_pipe: bool,
}

impl Hydraulics {
    /// Adds liquid that the ledger already has. No pool is left over its capacity by it.
    pub(in crate::hydraulics) fn place(
        &mut self,
        pool: u32,
        mut volume: i64,
        editor: &mut FluidEditor,
    ) -> Leftover {
        let (mut search, mut has_pipe, mut outlet) =
            (take(&mut editor.scratch.search), false, None);
        search.begin(pool);
        while volume > 0
            && let Some(pool) = search.highest()
        {
            volume = self.fill_and_overflow(pool, volume, editor);
            if volume == 0 {
                break;
            }
            self.open_roofs(pool, f64::MIN, editor);
            let mut places = 0..editor.pools.table[pool].site.outlets.len();
            outlet =
                outlet.or_else(|| Some((pool, places.find_map(|at| editor.open_part(pool, at))?)));
            for link in self.links.of(pool).map(|link| &self.links.table[link]) {
                let is_covered =
                    self.layered.contains(pool) && editor.open_link(pool, link).is_none();
                match link.opening {
                    _ if link.def.open == 0.0 || is_covered => {}
                    Some(gap) => search.offer(link.def.other_end(pool), gap.top),
                    None => has_pipe = true,
                }
            }
        }
        editor.scratch.search = search;
        if let Some((pool, outlet)) = outlet.filter(|_| volume > 0) {
            let start = Start::falling(outlet.mouth(), editor.pools.table[pool].settings.liquid);
            self.let_out(
                start,
                take(&mut volume),
                (pool, editor.pools.table[pool].site.hold),
                editor,
            );
        }
        Leftover { volume, has_pipe }
    }

    /// The same, where what does not fit leaves through the ledger. Returns how much that is.
    pub(in crate::hydraulics) fn place_or_lose(
        &mut self,
        pool: u32,
        volume: i64,
        editor: &mut FluidEditor,
    ) -> i64 {
        let left = self.place(pool, volume, editor).volume;
        let lost = self.hide(pool, left, editor);
        self.ledger.record(-lost);
        lost
    }

    /// The same for liquid that came out of the pool, which keeps it as pressure if that could move it.
    pub(super) fn place_or_press(&mut self, pool: u32, volume: i64, editor: &mut FluidEditor) {
        let Leftover { volume, has_pipe } = self.place(pool, volume, editor);
        match has_pipe || !editor.pools.table[pool].site.is_room() {
            true => self.store_volume(pool, editor.pools.fill(pool).volume + volume, editor),
            false => {
                let lost = self.hide(pool, volume, editor);
                self.ledger.record(-lost)
            }
        }
    }

    /// Returns what is left for the pools that it is linked to.
    fn fill_and_overflow(&mut self, pool: u32, mut volume: i64, editor: &mut FluidEditor) -> i64 {
        self.unsettle(pool);
        loop {
            let fits = volume.min(editor.pools.room(pool).max(0));
            self.store_volume(pool, editor.pools.fill(pool).volume + fits, editor);
            volume -= fits;
            if volume == 0 {
                return 0;
            }
            let mut brinks = take(&mut editor.scratch.brinks);
            let (rim, hold) = (
                editor.landscape_of(pool).rim(pool, &mut brinks),
                editor.pools.table[pool].site.hold,
            );
            if rim == Rim::Spills {
                self.mark(pool, SPILLED, (true, false), EventKind::Overflowed, editor);
            }
            for (&brink, ways_left) in brinks.iter().zip((1..=brinks.len() as i64).rev()) {
                let share = editor.share_of(volume, ways_left);
                volume -= share;
                self.let_out(brink, share, (pool, hold), editor);
            }
            editor.scratch.brinks = brinks;
            match rim {
                Rim::Rises if self.raise(pool, editor) => {}
                Rim::Rises | Rim::Joins => {
                    return if self.cover(pool, editor) {
                        volume
                    } else {
                        self.lose_to_the_limit(pool, volume, editor)
                    };
                }
                Rim::Spills | Rim::Shut => return volume,
            }
        }
    }

    /// Takes what is over the capacity of each pool that is `brimming`, from the top down, and places it.
    pub fn relieve(&mut self, editor: &mut FluidEditor) {
        let (mut lowest, mut returns) = (None, 0);
        while let Some(Reverse(turn @ (_, pool))) = editor.scratch.brimming.pop() {
            let excess = if editor.pools.table.has(pool) { -editor.pools.room(pool) } else { 0 };
            returns += u32::from(excess > 0 && Some(turn) <= lowest);
            if excess > 0 && (Some(turn) > lowest || returns <= MOST_RETURNS) {
                lowest = lowest.max(Some(turn));
                let full = editor.pools.fill(pool).volume - excess;
                self.store_volume(pool, full, editor);
                self.place_or_press(pool, excess, editor);
            }
        }
    }

    /// Takes more room into the shape of a free pool that has one vent. Returns whether it did.
    pub(super) fn raise(&mut self, pool: u32, editor: &mut FluidEditor) -> bool {
        let landscape = editor.landscape_of(pool);
        let record = &landscape.pools.table[pool];
        let (Hold::Free, &[[left, _]], top) =
            (record.site.hold, &record.shape.vents[..], record.shape.bounds.top)
        else {
            return false;
        };
        let mut areas = landscape
            .closed_row([left, top])
            .map_or(Vec::new(), |row| landscape.room_over(row, top));
        if areas.is_empty() {
            return false;
        }
        record.shape.areas().for_each(|area| stack_on(&mut areas, area));
        let shape = landscape.shape(areas, record.shape.rest);
        if landscape
            .pools
            .check_columns(record.shape.columns(&record.settings), shape.columns(&record.settings))
            .is_err()
        {
            return false;
        }
        let bounds = shape.bounds;
        self.set_room(pool, shape, editor.pools.fill(pool).volume, editor);
        self.survey_around(bounds, editor);
        true
    }

    /// Makes a pool over each vent of a full one. Returns whether the world had room for them.
    fn cover(&mut self, pool: u32, editor: &mut FluidEditor) -> bool {
        let y = editor.pools.table[pool].shape.bounds.top;
        self.adopt(pool, editor);
        for [left, _] in editor.pools.table[pool].shape.vents.clone() {
            let Some(row) = editor.landscape_of(pool).closed_row([left, y]) else { continue };
            if !self.cover_row(pool, row, y, editor) {
                return false;
            }
        }
        true
    }

    /// Makes a pool over each gap in the roof of another whose liquid has a `head` that reaches it, lowest first.
    pub(super) fn open_roofs(&mut self, pool: u32, head: f64, editor: &mut FluidEditor) {
        let is_reached =
            |outlet: &&Outlet| outlet.way == Way::Up && head + BARELY < outlet.gap.top.into();
        let mut tried = 0;
        while let Some(&Outlet { gap, .. }) =
            editor.pools.table[pool].site.outlets.iter().rev().filter(is_reached).nth(tried)
        {
            if editor.landscape_of(pool).clear_part(gap).is_some() {
                self.cover_row(pool, [gap.left, gap.right], gap.top, editor);
            }
            tried += usize::from(
                editor.pools.table[pool].site.outlets.iter().any(|outlet| outlet.gap == gap),
            );
        }
    }

    fn cover_row(&mut self, pool: u32, row: Stretch, y: i32, editor: &mut FluidEditor) -> bool {
        let floor = IRect { left: row[0], top: y, right: row[1], bottom: y + 1 };
        let mut under = editor.terrain.pools_in(floor);
        let (pools, liquid) = (&editor.pools.table, editor.pools.table[pool].settings.liquid);
        under.retain(|&other| {
            (pools[other].site.is_room() || editor.pools.room(other) <= 0)
                && pools[other].shape.bounds.top == y
                && pools[other].settings.liquid == liquid
        });
        under.iter().for_each(|&other| self.adopt(other, editor));
        let mut areas = editor.landscape_of(pool).room_over(row, y);
        editor.landscape_of(pool).undercut(&mut areas);
        if areas.is_empty() {
            return true;
        }
        let Some(cover) = self.form(areas, Lineage::of(pool, editor.pools), editor) else {
            return false;
        };
        for &other in &under {
            editor.carry_ripples(other, cover);
            if under.len() > 1 {
                editor.announce(other, EventKind::Merged { with: editor.pools.table.id_at(cover) });
            }
        }
        self.survey_around(editor.pools.table[cover].shape.bounds, editor);
        true
    }

    /// Makes a declared pool a room, since another is about to lie on it.
    fn adopt(&mut self, pool: u32, editor: &mut FluidEditor) {
        if !editor.pools.table[pool].site.is_room() && !editor.pools.table[pool].shape.endless {
            editor.pools.site_mut(pool).hold = Hold::Painted;
            editor.pools.set_vents(
                pool,
                editor.pools.table[pool].shape.vents.clone(),
                editor.terrain,
            );
            editor.note_room(pool);
        }
    }

    /// Returns what is left, which is nothing.
    fn lose_to_the_limit(&mut self, pool: u32, volume: i64, editor: &mut FluidEditor) -> i64 {
        self.mark(pool, LIMITED, (true, false), EventKind::PoolLimit, editor);
        self.ledger.record(-volume);
        0
    }
}
