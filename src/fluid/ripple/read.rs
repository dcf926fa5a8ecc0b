//! Reading heights between the columns.

use super::{AWAKE, BLOCK_COLUMNS, Block, Ripples, Run};
use crate::base::math::UNITS;
use crate::base::simd::{IntLanes, Lanes};

/// A patch fades to nothing over this many columns at each end, so that its edge never shows.
const TAPER_COLUMNS: f32 = 32.0;

/// Which of the two arrays to read.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Moment {
    Now = 0,
    /// One substep ago.
    Before = 1,
}

record! {
    /// Where a row of columns is, in the world and in [`Ripples::heights`]. All zeros is flat.
    pub(crate) struct ColumnMap {
        /// The bits of whole numbers: the index of the first column, and the left end in shape units.
        start: L,
        left: L,
        per_px: L,
        /// The number of the last column.
        last: L,
    }
}

impl ColumnMap {
    pub fn new(start: u32, left: i32, per_px: f32, columns: u32) -> Self {
        let (start, left) = (f32::from_bits(start), f32::from_bit_pattern(left));
        Self { start, left, per_px, last: columns.saturating_sub(1) as f32 }
    }
}

impl<L: Lanes> ColumnMap<L> {
    /// The number of the column `x` px right of `origin_x`, with its fraction. A column stands in
    /// the middle of its share of the surface.
    #[cfg_attr(optimised, inline(always))]
    pub fn column(&self, origin_x: L::Ints, x: L) -> L {
        let origin = L::from_ints(origin_x.minus(self.left.bit_pattern())) * (1.0 / UNITS);
        (origin * self.per_px - 0.5) + x * self.per_px
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn locate(&self, origin_x: L::Ints, x: L) -> ColumnSpot<L> {
        let column = self.column(origin_x, x).between(x.splat(0.0), self.last);
        let whole = column.truncate();
        ColumnSpot {
            index: self.start.bit_pattern().plus(whole),
            share: column - L::from_ints(whole),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn read(&self, heights: &[f32], origin_x: L::Ints, x: L) -> L {
        self.locate(origin_x, x).read(heights)
    }
}

/// A place between two columns.
#[derive(Clone, Copy)]
pub(crate) struct ColumnSpot<L: Lanes> {
    /// Of the first, in [`Ripples::heights`].
    pub index: L::Ints,
    /// How far it is on to the next.
    pub share: L,
}

impl<L: Lanes> ColumnSpot<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn read(&self, heights: &[f32]) -> L {
        let [first, next] = L::pairs_at(self.share, heights, &self.index);
        first + (next - first) * self.share
    }
}

impl Run {
    /// `None` for a run that roams, which one map cannot describe.
    #[inline]
    pub fn map(&self) -> Option<ColumnMap> {
        (!self.roams).then(|| ColumnMap::new(self.start, self.left, self.per_px, self.columns))
    }
}

impl Ripples {
    pub fn heights(&self) -> &[f32] {
        self.arrays()[0]
    }

    /// The offset from rest at `x` px right of `origin_x`.
    #[inline]
    pub fn height(&self, run: &Run, moment: Moment, origin_x: i32, x: f32) -> f32 {
        match run.map() {
            Some(map) => map.read(self.arrays()[moment as usize], origin_x, x),
            None => self.roaming_height(run, moment, origin_x, x),
        }
    }

    /// The same for a run that roams: the sum of the patches that lie there.
    #[cfg_attr(optimised, inline(always))]
    pub fn roaming_height<L: Lanes>(
        &self,
        run: &Run,
        moment: Moment,
        origin_x: L::Ints,
        x: L,
    ) -> L {
        let mut sum = x.splat(0.0);
        for patch in self.awake_blocks(run) {
            let one = ColumnMap::new(patch.start, patch.left, run.per_px, patch.len.into());
            let map = ColumnMap {
                start: x.splat(one.start),
                left: x.splat(one.left),
                per_px: x.splat(one.per_px),
                last: x.splat(one.last),
            };
            let column = map.column(origin_x, x);
            let taper =
                (column.at_most(map.last - column) * (1.0 / TAPER_COLUMNS)).within(0.0, 1.0);
            if patch.left < patch.right && L::any(taper.is_positive()) {
                sum = sum + taper * map.read(self.arrays()[moment as usize], origin_x, x);
            }
        }
        sum
    }

    pub(super) fn awake_blocks(&self, run: &Run) -> impl Iterator<Item = &Block> {
        let blocks = self.layout.blocks[run.blocks()].iter().zip(&self.flags[run.blocks()]);
        blocks.filter(|(_, flags)| *flags & AWAKE != 0).map(|(block, _)| block)
    }

    pub fn is_awake(&self, run: &Run) -> bool {
        self.awake_blocks(run).next().is_some()
    }

    /// The ends, in shape units, of each stretch that is awake.
    pub fn awake_spans(&self, run: &Run) -> impl Iterator<Item = [i32; 2]> {
        self.awake_blocks(run).map(|block| [block.left, block.right])
    }

    /// Whether every column that can be read from `left` to `right` is asleep.
    pub fn is_calm(&self, run: &Run, left: i32, right: i32) -> bool {
        let Some(map) = run.map().filter(|_| run.capacity as usize > BLOCK_COLUMNS) else {
            return !self.awake_spans(run).any(|span| span[0] <= right && left <= span[1]);
        };
        let block = |x: f32| {
            let column = map.column(left, x).within(0.0, map.last);
            run.first_block as usize + column as usize / BLOCK_COLUMNS
        };
        let column_px = 1.0 / run.per_px;
        let blocks = block(-column_px)..=block((right - left) as f32 / UNITS + column_px);
        self.flags[blocks].iter().all(|flags| flags & AWAKE == 0)
    }

    /// The largest offset from rest, in px.
    pub fn tallest(&self, run: &Run) -> f32 {
        let heights = self.awake_blocks(run).flat_map(|block| &self.heights()[block.range()]);
        heights.fold(0.0, |tallest, height| tallest.at_least(height.abs()))
    }
}
