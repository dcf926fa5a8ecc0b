//! Keeping rooms against a slope that has been dug.
//!
//! The parts of a slope have slightly different rows from the whole. A sliver of air between one and a
//! room would be a way out, down which liquid would circle for ever. And where the slope has gone,
//! the room's side would be a stair with a pool on each step. So a room takes all that a slope gives up
//! beside it.

use super::landscape::Landscape;
use crate::base::math::IRect;
use crate::fluid::pool::split_room;
use crate::hydraulics::Hydraulics;
use crate::hydraulics::editor::FluidEditor;
use crate::terrain::Terrain;

/// The rows of each slope that a `hole` is about to cut.
pub(super) fn rows_cut_by(hole: IRect, terrain: &Terrain) -> Vec<IRect> {
    let mut rows = Vec::new();
    terrain.slices_in(hole, |slice| {
        if slice.holds_liquid() && !slice.shape.is_rect() && slice.shape.overlaps(hole) {
            rows.extend(slice.shape.rows());
        }
    });
    rows
}

impl Landscape<'_> {
    /// The stacks of a room with the gaps beside it , if it has any.
    fn refitted(&self, pool: u32, old_rows: &[IRect]) -> Option<Vec<Vec<IRect>>> {
        let shape = &self.pools.table[pool].shape;
        let (mut beside, mut taken) = (Vec::new(), Vec::new());
        for &row in old_rows {
            for span in shape.areas_in(IRect { left: row.left - 1, right: row.right + 1, ..row }) {
                let (top, bottom) = (row.top.max(span.top), row.bottom.min(span.bottom));
                let ends = [IRect { right: span.left, ..row }, IRect { left: span.right, ..row }];
                beside.extend(ends.map(|end| IRect { top, bottom, ..end }));
            }
        }
        beside.retain(|area| !area.is_empty());
        let slope = old_rows.iter().copied().reduce(IRect::union)?.grown(1);
        self.barriers(slope, |found, _| taken.push(found));
        let mut gaps = split_room(beside.into_iter(), &taken).ok()?.0.concat();
        gaps.retain(|&it| {
            shape.areas_in(IRect { left: it.left - 1, right: it.right + 1, ..it }).next().is_some()
        });
        (!gaps.is_empty()).then_some(())?;
        Some(split_room(shape.areas().chain(gaps), &[]).ok()?.0)
    }
}

impl Hydraulics {
    /// Moves the sides of each room from the `old_rows` of slopes to those that digging has left.
    pub(super) fn refit(&mut self, old_rows: &[IRect], editor: &mut FluidEditor) {
        let Some(slope) = old_rows.iter().copied().reduce(IRect::union) else { return };

        for pool in editor.terrain.pools_in(slope.grown(1)) {
            if editor.pools.table[pool].site.is_room()
                && let Some(stacks) = editor.landscape_of(pool).refitted(pool, old_rows)
                && let (Some(pool), left @ 1..) = self.restack(pool, stacks, editor)
            {
                self.place_or_press(pool, left, editor);
            }
        }
        self.survey_around(slope, editor);
    }
}
