//! Liquid against slopes.
//!
//! A slope cuts liquid as thin rows, which give the right volume at every level. But a body or a
//! picture would then meet a slab for each row. So a pool also has **rooms**: the same stack, widened
//! into the slope until many rows are one. Nothing can be there to notice, and what asks about a
//! point asks the slope too.

use super::split::MOST_RUNS;
use crate::base::Result;
use crate::base::error::check_count;
use crate::base::grid::{Entries, Grid};
use crate::base::math::{IRect, Trapezoid};

/// The rows of a region's slopes.
#[derive(Debug, Default)]
pub(crate) struct Banks {
    /// Each with how far liquid on its left, and on its right, may reach into it.
    rows: Vec<(IRect, [i32; 2])>,
    grid: Grid,
}

impl Banks {
    pub fn new(slices: impl Iterator<Item = Trapezoid>) -> Result<Self> {
        let mut banks = Self::default();
        for slice in slices {
            for row in slice.rows() {
                let middle = row.left.midpoint(row.right);
                let reach = match (row.left > slice.left, row.right < slice.right) {
                    (true, true) => [middle; 2],
                    (true, false) => [row.right; 2],
                    (false, true) => [row.left; 2],
                    (false, false) => [row.left, row.right],
                };
                banks.grid.insert(row, banks.rows.len() as u32, &mut Entries::default());
                banks.rows.push((row, reach));
            }
            check_count("rows of slopes", banks.rows.len(), MOST_RUNS / 4)?;
        }
        Ok(banks)
    }

    pub fn rows(&self) -> impl Iterator<Item = IRect> {
        self.rows.iter().map(|row| row.0)
    }

    /// The rooms of a stack of `areas`, unless they are the same.
    pub fn rooms(&self, areas: &[IRect]) -> Option<Box<[IRect]>> {
        if self.rows.is_empty() {
            return None;
        }
        let [lefts, rights] = [-1, 1].map(|side| self.widened(areas, side));
        let sides = areas.iter().zip(lefts).zip(rights);
        let mut rooms =
            Vec::from_iter(sides.map(|((&area, left), right)| IRect { left, right, ..area }));
        rooms.dedup_by(|lower, upper| {
            let joins = (lower.left, lower.right) == (upper.left, upper.right);
            upper.bottom = if joins { lower.bottom } else { upper.bottom };
            joins
        });
        (rooms != areas).then(|| rooms.into())
    }

    /// The left (-1) or right (1) side of each room. Times `side`, farther out is always more.
    fn widened(&self, areas: &[IRect], side: i32) -> Vec<i32> {
        let mut sides = Vec::with_capacity(areas.len());
        let (mut needed, mut allowed) = (i32::MIN, i32::MAX);
        for (at, &area) in areas.iter().enumerate() {
            let edge = if side < 0 { area.left } else { area.right };
            let (mut reach, left) = (side * edge, edge + side.min(0));
            let beside = IRect { left, top: area.bottom - 1, right: left + 1, bottom: area.bottom };
            self.grid.query(beside, |_, row| {
                reach = reach.max(side * self.rows[row as usize].1[usize::from(side < 0)]);
            });
            if needed.max(side * edge) > allowed.min(reach) {
                sides.resize(at, side * allowed);
                (needed, allowed) = (i32::MIN, i32::MAX);
            }
            (needed, allowed) = (needed.max(side * edge), allowed.min(reach));
        }
        sides.resize(areas.len(), side * allowed);
        sides
    }
}
