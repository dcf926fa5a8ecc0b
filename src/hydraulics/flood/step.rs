//! What a tick does for rooms once the solver has run.

use std::cmp::Reverse;
use std::mem::take;

use crate::base::math::UNITS;
use crate::fluid::pool::Hold;
use crate::hydraulics::Hydraulics;
use crate::hydraulics::editor::FluidEditor;
use crate::hydraulics::network::Network;

impl Hydraulics {
    /// Sends on what has left by outlets, and what is over each rim.
    pub(in crate::hydraulics) fn let_out_and_spill(
        &mut self,
        network: &Network,
        editor: &mut FluidEditor,
    ) {
        while let Some((pool, volume)) = editor.scratch.misplaced.pop() {
            self.place_or_press(pool, volume, editor);
        }
        let mut leaving = take(&mut editor.scratch.leaving);
        leaving
            .drain(..)
            .for_each(|(start, volume, from)| self.let_out(start, volume, from, editor));
        editor.scratch.leaving = leaving;
        for node in network.nodes.iter().filter(|node| node.spills && node.volume > node.capacity) {
            editor
                .scratch
                .brimming
                .push(Reverse((editor.pools.table[node.pool].shape.bounds.top, node.pool)));
        }
        self.relieve(editor);
    }

    /// Lets the rooms that were on the move grow, merge and go.
    pub(in crate::hydraulics) fn tend_rooms(
        &mut self,
        network: &Network,
        editor: &mut FluidEditor,
    ) {
        for node in network.nodes.iter().filter(|node| node.is_room) {
            // One before it may have merged with it.
            if !editor.pools.table.has(node.pool) {
                continue;
            }
            let (site, is_settled) =
                (&editor.pools.table[node.pool].site, !self.unsettled.contains(node.pool));
            if !site.is_surveyed {
                self.unsurveyed.insert(node.pool);
                continue;
            }
            let may_merge = site.may_merge && site.hold == Hold::Free && is_settled;
            if site.is_born && self.dry_up(node.pool, is_settled, editor) {
                continue;
            }
            if node.volume > 0 {
                self.open_roofs(node.pool, -node.head * f64::from(UNITS), editor);
            }
            if may_merge {
                self.merge_with_neighbours(node.pool, editor);
            }
        }
        self.follow_heavier(|pool| network.volume(pool).is_some(), editor);
        self.relieve(editor);
    }
}
