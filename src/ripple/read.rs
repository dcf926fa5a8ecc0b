//! Reading heights between the columns.

use super::{AWAKE, BLOCK_COLUMNS, Block, Ripples, Run};
use crate::math::UNITS;
use crate::simd::Lanes;

/// A patch fades to nothing over this many columns at each end, so that its edge never shows.
const TAPER_COLUMNS: f32 = 32.0;

/// Which of the two arrays to read.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Moment {
    Now = 0,
    /// One substep ago.
    Before = 1,
}

/// Maps x, in px from some origin, to a place in [`Ripples::heights`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ruler<L = f32, I = i32> {
    /// The index of the first column.
    pub start: I,
    /// The column over x = 0.
    pub zero: L,
    pub per_px: L,
    pub last: L,
}

impl Ruler {
    pub const FLAT: Self = Self { start: 0, zero: 0.0, per_px: 0.0, last: 0.0 };

    fn new(start: u32, left: i32, per_px: f32, columns: u32, origin_x: i32) -> Self {
        // A column stands in the middle of its share of the surface.
        let zero = f64::from(origin_x - left) / f64::from(UNITS) * f64::from(per_px) - 0.5;
        Self {
            start: start as i32,
            zero: zero as f32,
            per_px,
            last: columns.saturating_sub(1) as f32,
        }
    }

    fn read(&self, heights: &[f32], x: f32) -> f32 {
        let (index, share) = self.locate(x);
        Self::blend(heights[index as usize], heights[index as usize + 1], share)
    }
}

impl<L: Lanes> Ruler<L, L::Ints> {
    /// The column at or before `x`, and how far `x` is on to the next.
    #[inline(always)]
    pub fn locate(&self, x: L) -> (L::Ints, L) {
        use crate::simd::IntLanes;
        let column = (self.zero + x * self.per_px).at_least(x.splat(0.0)).at_most(self.last);
        let whole = column.truncate();
        (self.start.plus(whole), column - L::from_ints(whole))
    }

    #[inline(always)]
    pub fn blend(first: L, next: L, share: L) -> L {
        first + (next - first) * share
    }
}

impl Run {
    /// `None` for a run that roams, which one ruler cannot describe.
    pub fn ruler(&self, origin_x: i32) -> Option<Ruler> {
        (!self.roams)
            .then(|| Ruler::new(self.start, self.left, self.per_px, self.columns, origin_x))
    }
}

impl Ripples {
    pub fn heights(&self) -> &[f32] {
        self.arrays()[0]
    }

    /// The offset from rest at `x` px right of `origin_x`.
    #[inline]
    pub fn height(&self, run: &Run, moment: Moment, origin_x: i32, x: f32) -> f32 {
        let heights = self.arrays()[moment as usize];
        if let Some(ruler) = run.ruler(origin_x) {
            return ruler.read(heights, x);
        }
        let at = origin_x.saturating_add((x * UNITS) as i32);
        let over = self.awake_blocks(run).filter(|patch| patch.left < at && at < patch.right);
        over.fold(0.0, |sum, patch| {
            let ruler = Ruler::new(patch.start, patch.left, run.per_px, patch.len.into(), origin_x);
            let column = ruler.zero + x * ruler.per_px;
            let taper = (column.at_most(ruler.last - column) / TAPER_COLUMNS).within(0.0, 1.0);
            sum + taper * ruler.read(heights, x)
        })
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
        let Some(ruler) = run.ruler(left).filter(|_| run.capacity as usize > BLOCK_COLUMNS) else {
            return !self.awake_spans(run).any(|span| span[0] <= right && left <= span[1]);
        };
        let block = |x: f32| {
            let column = (ruler.zero + x * ruler.per_px).within(0.0, ruler.last);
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
