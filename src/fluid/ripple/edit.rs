//! Disturbing columns, and carrying their heights from one run to another.

use super::{AWAKE, BLOCK_COLUMNS, Block, LOUD, Moment, Ripples, Run};
use crate::base::limits::RIPPLE_HEIGHT;
use crate::base::math::{EDGE, UNITS};
use crate::base::simd::{Lanes, prefetch};

/// No edit leaves a column farther from rest than this, however many splashes land at once.
const HEIGHT_BOUND: f32 = 4.0 * RIPPLE_HEIGHT;

impl Ripples {
    /// Lets `edit` change each column within `radius` px of `centre` (shape units), and wakes it.
    /// `edit` gets the column's distance right of `centre`, and its heights now and before.
    pub fn disturb(
        &mut self,
        run: &Run,
        centre: i32,
        radius: f32,
        mut edit: impl FnMut(f32, [f32; 2]) -> [f32; 2],
    ) {
        let (start, left, columns) = if run.roams {
            let patch = self.patch_over(run, centre);
            (patch.start, patch.left, patch.len.into())
        } else {
            (run.start, run.left, run.columns)
        };
        let per_px = f64::from(run.per_px);
        let middle = f64::from(centre - left) / f64::from(UNITS) * per_px - 0.5;
        let reach = f64::from(radius) * per_px;
        let first = (middle - reach).ceil() as usize;
        let end = (((middle + reach).floor() + 1.0) as usize).min(columns as usize);
        if first >= end {
            return;
        }
        let block_of = |column: usize| {
            run.first_block as usize + ((start - run.start) as usize + column) / BLOCK_COLUMNS
        };
        for index in block_of(first)..=block_of(end - 1) {
            self.wake(index);
            self.flags[index] |= LOUD;
        }
        let [now, before] = self.arrays_mut();
        for column in first..end {
            let at = start as usize + column;
            let edited = edit(((column as f64 - middle) / per_px) as f32, [now[at], before[at]]);
            [now[at], before[at]] = edited.map(storable);
        }
    }

    /// Asks for the columns around `x` to be brought into cache.
    pub fn fetch(&self, run: &Run, x: i32) {
        let column = column_at(run, x);
        for array in self.arrays() {
            prefetch(array, column.saturating_sub(6));
            prefetch(array, column + 6);
        }
    }

    /// The same for reading alone.
    pub fn fetch_height(&self, run: &Run, x: i32) {
        prefetch(self.heights(), column_at(run, x));
    }

    /// A patch with `x` well inside it: one that is there already, or else the quietest, moved.
    fn patch_over(&mut self, run: &Run, x: i32) -> Block {
        let width = (BLOCK_COLUMNS as f32 / run.per_px * UNITS).at_most(EDGE as f32) as i32;
        let covers = |patch: &&Block| patch.left + width / 8 < x && x < patch.right - width / 8;
        if let Some(patch) = self.awake_blocks(run).find(covers) {
            return *patch;
        }
        let loudness = |&index: &usize| {
            let [now, before] =
                self.arrays().map(|array| &array[self.layout.blocks[index].range()]);
            let tallest = now.iter().chain(before).map(|height| height.abs().to_bits()).max();
            (self.flags[index] & AWAKE, tallest)
        };
        let index = run.blocks().min_by_key(loudness).unwrap_or(run.first_block as usize);
        self.put_to_sleep(index);
        let patch = &mut self.layout.blocks[index];
        (patch.left, patch.right) = (x - width / 2, x - width / 2 + width);
        self.wake(index);
        self.layout.blocks[index]
    }

    /// Gives `to` the surface that `from` has, as nearly as its columns allow. `from` is read
    /// `shift` shape units to the left, for a pool that has moved.
    pub fn resample(&mut self, from: &Run, to: &Run, shift: i32) {
        if from.roams || to.roams || to.columns == 0 || !self.is_awake(from) {
            return;
        }
        let same_columns =
            (from.columns, from.per_px, from.left + shift) == (to.columns, to.per_px, to.left);
        for (column, at) in to.range().enumerate() {
            let x = (column as f32 + 0.5) / to.per_px;
            let heights = [Moment::Now, Moment::Before].map(|moment| match same_columns {
                true => self.arrays()[moment as usize][from.start as usize + column],
                false => storable(self.height(from, moment, to.left - shift, x)),
            });
            if heights != [0.0; 2] {
                let index = to.first_block as usize + column / BLOCK_COLUMNS;
                self.wake(index);
                self.flags[index] |= LOUD;
                let [now, before] = self.arrays_mut();
                [now[at], before[at]] = heights;
            }
        }
    }

    /// Gives the surface that `from` has to the run that `to` returns, where the two lie over each other.
    /// `to` may reuse the columns of `from`.
    pub fn carry(&mut self, from: Run, to: impl FnOnce(&mut Self) -> Run) {
        let mut carried = std::mem::take(&mut self.carried);
        if !from.roams && self.is_awake(&from) {
            let [now, before] = self.arrays();
            carried.extend(from.range().map(|at| [now[at], before[at]]));
        }
        let to = to(self);
        if !carried.is_empty() && to.columns > 0 && !to.roams {
            let (half, last) = (0.5 * from.columns as f32, carried.len() - 1);
            let middle = from.left + (half / from.per_px * UNITS) as i32;
            self.disturb(&to, middle, half / from.per_px, |x, _| {
                let column = (half + x * from.per_px - 0.5).within(0.0, last as f32);
                let ([first, next], share) =
                    ([0, 1].map(|on| carried[last.min(column as usize + on)]), column.fract());
                [0, 1].map(|moment| first[moment] + (next[moment] - first[moment]) * share)
            });
        }
        carried.clear();
        self.carried = carried;
    }
}

/// Its place in the arrays, or any place for a run that roams.
fn column_at(run: &Run, x: i32) -> usize {
    run.map().map_or(0, |map| map.locate(x, 0.0).index as usize)
}

/// Bounded, and never subnormal.
fn storable(height: f32) -> f32 {
    if height.abs() > 1e-12 { height.within(-HEIGHT_BOUND, HEIGHT_BOUND) } else { 0.0 }
}
