//! The ground of one level, in as few pieces as it takes.

use crate::base::grid::{Entries, Grid};
use crate::base::math::{IRect, Trapezoid, to_px};
use crate::terrain::{SolidDef, SolidPlan};

#[derive(Clone, Debug, Default)]
pub struct LevelGround {
    pub blocks: Vec<IRect>,
    pub slopes: Vec<Trapezoid>,
    pub one_ways: Vec<Trapezoid>,
    /// Half cells whose name alone says which way they lean, which games do not agree on.
    pub diagonals: Vec<Trapezoid>,
}

impl LevelGround {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.slopes.is_empty() && self.one_ways.is_empty()
    }

    /// Once all of it is in.
    pub fn tidy(&mut self) {
        self.lean_diagonals();
        join(&mut self.slopes);
        join(&mut self.one_ways);
        self.blocks
            .extend(self.slopes.extract_if(.., |slice| slice.is_rect()).map(Trapezoid::bounds));
        self.blocks.sort_unstable_by_key(IRect::reading_order);
        self.blocks.dedup();
    }

    /// One that has ground on just one side leans on that.
    fn lean_diagonals(&mut self) {
        let mut grid = Grid::default();
        let beside =
            self.blocks.iter().copied().chain(self.slopes.iter().map(|slice| slice.bounds()));
        beside
            .filter(|_| !self.diagonals.is_empty())
            .for_each(|area| grid.insert(area, 0, &mut Entries::default()));
        for slice in self.diagonals.drain(..) {
            let is_backed = [slice.left - 1, slice.right].map(|left| {
                let (top, mut found) = (slice.bounds().top.midpoint(slice.bounds().bottom), false);
                grid.query(IRect { left, top, right: left + 1, bottom: top + 1 }, |_, _| {
                    found = true
                });
                found
            });
            let is_high = [0, 1].map(|side| slice.top[side] < slice.bottom[side]);
            let [top, bottom] = [slice.top, slice.bottom].map(|[left, right]| [right, left]);
            self.slopes.push(if is_backed == is_high.map(|is| !is) {
                Trapezoid { top, bottom, ..slice }
            } else {
                slice
            });
        }
    }

    /// All but the blocks. A sliver that rounding has left is dropped.
    pub fn others(&self) -> impl Iterator<Item = SolidDef> {
        let def = |slice: &Trapezoid| match slice.is_rect() {
            true => SolidDef::covering(slice.bounds()),
            false => {
                let mut corners = Vec::from(slice.corners().map(|corner| corner.map(to_px)));
                corners.dedup();
                corners.truncate(corners.len() - usize::from(corners.first() == corners.last()));
                SolidDef::polygon(corners)
            }
        };
        let all = self
            .slopes
            .iter()
            .map(def)
            .chain(self.one_ways.iter().map(move |slice| def(slice).one_way(true)));
        all.filter(|def| SolidPlan::new(def, None).is_ok())
    }
}

/// Joins the slices that carry each other's top and bottom straight on.
fn join(slices: &mut Vec<Trapezoid>) {
    // Each line as its slope in lowest terms, and where that crosses x = 0.
    let lines = |slice: &Trapezoid| {
        [slice.top, slice.bottom].map(|[from, to]| {
            let [run, rise] = [slice.right - slice.left, to - from].map(i64::from);
            let divisor = greatest_common_divisor(run, rise.abs());
            let [run, rise] = [run / divisor, rise / divisor];
            [run, rise, run * i64::from(from) - rise * i64::from(slice.left)]
        })
    };
    slices.sort_by_cached_key(|slice| (lines(slice), slice.left, slice.right));
    slices.dedup_by(|next, last| {
        let joins = lines(next) == lines(last) && next.left <= last.right;
        if joins && next.right > last.right {
            (last.right, last.top[1], last.bottom[1]) = (next.right, next.top[1], next.bottom[1]);
        }
        joins
    });
    slices.sort_unstable_by_key(|slice| (slice.bounds().reading_order(), *slice));
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
