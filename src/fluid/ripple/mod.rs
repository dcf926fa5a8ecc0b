//! The columns of every pool, in two shared arrays: their heights now, and one substep before.
//!
//! A pool owns a [`Run`] of columns. Runs are cut into blocks of up to 512, which sleep on their
//! own. A sleeping block is zero in both arrays, and so is all padding. Heights are px, y down.
//! Nothing outside this module depends on the layout, beyond what a [`ColumnMap`] says.

mod def;
mod edit;
mod kernel;
mod read;
mod snapshot;
mod stencil;
mod step;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

pub use def::{Columns, RippleDef};
pub(crate) use read::{ColumnMap, ColumnSpot, Moment};
pub(crate) use snapshot::RippleSnapshot;

use crate::base::buffer::{push_gently, reserve_gently};
use crate::base::math::{IRect, UNITS, to_px};
use crate::base::simd::MAX_LANES;
use crate::base::tracked::Tracked;
use stencil::Stencil;

/// Ripple substeps in a second.
pub(crate) const SUBSTEP_RATE: u32 = 60;
const BLOCK_COLUMNS: usize = 512;
/// The movable blocks of an endless pool.
const PATCHES: u32 = 8;

const AWAKE: u8 = 1;
/// Some column stood out from rest after the last substep; and after the one before.
const LOUD: u8 = 2;
const WAS_LOUD: u8 = 4;

/// One cache line of columns.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; MAX_LANES]);

/// Where a pool's columns are, in the arrays and in the world. The default is flat.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Run {
    start: u32,
    first_block: u32,
    capacity: u32,
    pub columns: u32,
    /// The surface's left end, in shape units.
    left: i32,
    /// Columns in a px.
    pub per_px: f32,
    /// Its blocks are separate patches, each moved to where it is needed.
    roams: bool,
}

impl Run {
    fn blocks(&self) -> Range<usize> {
        let first = self.first_block as usize;
        first..first + (self.capacity as usize).div_ceil(BLOCK_COLUMNS)
    }

    fn range(&self) -> Range<usize> {
        self.start as usize..(self.start + self.columns) as usize
    }

    /// The columns that it has room for.
    pub fn capacity(&self) -> usize {
        self.capacity as usize
    }
}

/// What a run is to cover.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    /// The surface as it is now; only its left and right count.
    pub span: IRect,
    /// The widest that the surface can become, in shape units.
    pub widest: i32,
    pub endless: bool,
}

impl Extent {
    fn columns_in(&self, width: i32, def: &RippleDef) -> u32 {
        let columns = match def.columns {
            _ if self.endless => return PATCHES * BLOCK_COLUMNS as u32,
            Columns::Width { px } => f64::from(width) / f64::from(px * UNITS),
            Columns::Count { count } => {
                f64::from(count) * f64::from(width) / f64::from(self.widest)
            }
        };
        (columns.round() as u32).max(1)
    }

    pub fn capacity(&self, def: &RippleDef) -> u32 {
        self.columns_in(self.widest, def)
    }
}

#[derive(Debug, Clone, Copy)]
struct Block {
    start: u32,
    len: u16,
    /// Whether waves pass to the block before, and the block after.
    joined: [bool; 2],
    roams: bool,
    /// The joint at its left end; the one at its right is the next.
    joint: u32,
    owner: u32,
    /// Its ends in the world, in shape units.
    left: i32,
    right: i32,
    stencil: Stencil,
}

impl Block {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

/// The sprung heights on each side of a joint, nearest first. They are read before any block is
/// stepped, which lets blocks be stepped in place, in any order and on any thread.
#[derive(Debug, Clone, Copy, Default)]
struct Halo {
    before: [f32; MAX_LANES],
    after: [f32; MAX_LANES],
}

#[derive(Debug, Default)]
struct Layout {
    /// In the order of their columns.
    blocks: Vec<Block>,
    /// Every block that continues the one before it.
    joints: Vec<u32>,
    lines: usize,
    abandoned_lines: usize,
}
reusing_clone!(Layout { blocks, joints, lines, abandoned_lines });

/// Part of a surface that was asleep and no longer is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Woken {
    pub owner: u32,
    pub left: i32,
    pub right: i32,
}

#[derive(Debug, Clone)]
pub(crate) struct Ripples {
    now: Vec<Line>,
    before: Vec<Line>,
    layout: Tracked<Layout>,
    /// One for each block.
    flags: Vec<u8>,
    awake_columns: usize,
    may_sleep: bool,
    /// For the caller to drain.
    pub woken: Vec<Woken>,
    /// Scratch: one for each joint.
    halos: Vec<Halo>,
    /// Scratch: the heights of a run that is being moved.
    carried: Vec<[f32; 2]>,
}

impl Ripples {
    pub fn new(may_sleep: bool) -> Self {
        // The first line is what a flat run reads. The last lets any column's neighbour be read.
        let lines = vec![Line::zeroed(); 2];
        Self {
            now: lines.clone(),
            before: lines,
            layout: Tracked::new(Layout { lines: 1, ..Layout::default() }),
            flags: Vec::new(),
            awake_columns: 0,
            may_sleep,
            woken: Vec::new(),
            halos: Vec::new(),
            carried: Vec::new(),
        }
    }

    pub fn awake_columns(&self) -> usize {
        self.awake_columns
    }

    /// Whether removed runs take up more room than living ones.
    pub fn is_wasteful(&self) -> bool {
        self.layout.abandoned_lines > 64 + self.layout.lines / 2
    }

    /// Adds a flat run.
    pub fn add(&mut self, owner: u32, extent: Extent, def: &RippleDef) -> Run {
        let capacity = extent.capacity(def);
        let layout = &mut *self.layout;
        let start = (layout.lines * MAX_LANES) as u32;
        let first_block = layout.blocks.len() as u32;
        let mut run = Run { start, first_block, capacity, roams: extent.endless, ..Run::default() };
        let stencil = Stencil::new(def);
        for offset in (0..capacity).step_by(BLOCK_COLUMNS) {
            if offset > 0 {
                layout.joints.push(layout.blocks.len() as u32);
            }
            let (start, joint) = (start + offset, (layout.joints.len() as u32).wrapping_sub(1));
            let (len, joined, roams) = (0, [false; 2], run.roams);
            let block =
                Block { start, len, joined, roams, joint, owner, left: 0, right: 0, stencil };
            push_gently(&mut layout.blocks, block);
        }
        layout.lines += (capacity as usize).div_ceil(MAX_LANES);
        self.flags.resize(layout.blocks.len(), 0);
        self.fit_arrays();
        self.place(&mut run, extent, def);
        run
    }

    pub fn remove(&mut self, run: Run) {
        self.empty(run);
        self.layout.abandoned_lines += run.capacity().div_ceil(MAX_LANES);
    }

    /// Moves a run to another surface of the same pool, where it starts flat.
    pub fn place(&mut self, run: &mut Run, extent: Extent, def: &RippleDef) {
        self.empty(*run);
        run.columns = extent.columns_in(extent.span.width(), def);
        run.left = extent.span.left;
        run.per_px = if run.roams {
            1.0 / def.columns.px(extent.widest)
        } else {
            run.columns as f32 / to_px(extent.span.width())
        };
        let columns = run.columns as usize;
        let edge = |column: usize| {
            run.left + (i64::from(extent.span.width()) * column as i64 / columns as i64) as i32
        };
        for (index, first) in run.blocks().zip((0..columns).step_by(BLOCK_COLUMNS)) {
            let (block, end) = (&mut self.layout.blocks[index], columns.min(first + BLOCK_COLUMNS));
            block.len = (end - first) as u16;
            if !run.roams {
                block.joined = [first > 0, end < columns];
                (block.left, block.right) = (edge(first), edge(end));
            }
            if !self.may_sleep {
                self.wake(index);
            }
        }
    }

    /// Changes the springs and keeps the columns.
    pub fn retune(&mut self, run: Run, def: &RippleDef) {
        let stencil = Stencil::new(def);
        run.blocks().for_each(|index| self.layout.blocks[index].stencil = stencil);
    }

    pub fn set_may_sleep(&mut self, may_sleep: bool) {
        self.may_sleep = may_sleep;
        for index in 0..self.flags.len() {
            let Block { len, roams, .. } = self.layout.blocks[index];
            if !may_sleep && len > 0 && self.flags[index] & AWAKE == 0 {
                if roams {
                    // Where a sleeping patch last lay is not saved, so it must not come back.
                    (self.layout.blocks[index].left, self.layout.blocks[index].right) = (0, 0);
                }
                self.wake(index);
            }
        }
    }

    fn empty(&mut self, run: Run) {
        for index in run.blocks() {
            self.put_to_sleep(index);
            let block = &mut self.layout.blocks[index];
            (block.len, block.joined) = (0, [false; 2]);
        }
    }

    fn fit_arrays(&mut self) {
        let lines = self.layout.lines + 1;
        for array in [&mut self.now, &mut self.before] {
            reserve_gently(array, lines.saturating_sub(array.len()));
            array.resize(lines, Line::zeroed());
        }
    }

    fn arrays(&self) -> [&[f32]; 2] {
        [bytemuck::cast_slice(&self.now), bytemuck::cast_slice(&self.before)]
    }

    fn arrays_mut(&mut self) -> [&mut [f32]; 2] {
        [bytemuck::cast_slice_mut(&mut self.now), bytemuck::cast_slice_mut(&mut self.before)]
    }

    fn wake(&mut self, index: usize) {
        if self.flags[index] & AWAKE == 0 {
            let Block { len, owner, left, right, .. } = self.layout.blocks[index];
            self.flags[index] = AWAKE;
            self.awake_columns += usize::from(len);
            if self.may_sleep {
                self.woken.push(Woken { owner, left, right });
            }
        }
    }

    fn put_to_sleep(&mut self, index: usize) {
        if std::mem::take(&mut self.flags[index]) & AWAKE != 0 {
            let range = self.layout.blocks[index].range();
            self.awake_columns -= range.len();
            self.arrays_mut().into_iter().for_each(|array| array[range.clone()].fill(0.0));
        }
    }
}
