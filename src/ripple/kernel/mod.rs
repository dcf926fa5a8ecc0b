//! One substep for a stretch of blocks.
//!
//! Up to two passes, which is every preset's choice, a column's neighbours are found in registers.
//! Anything else goes through a buffer, which is the definition.

mod buffered;
mod registers;

use super::step::Halo;
use super::{AWAKE, Block, LOUD, WAS_LOUD};
use crate::simd::{Kernel, Lanes, prefetch};
use buffered::Buffer;

/// A block whose columns stay under this many px for two substeps goes to sleep.
const QUIET: f32 = 1e-5;
/// Adding and subtracting this rounds tiny heights to multiples of 2⁻⁴⁰ px or to +0, so that none
/// is ever subnormal, which would make it 40 times slower.
const SNAP: f32 = 1.5 / 65_536.0;
/// How far ahead to fetch. The CPU's own guesses stop at the end of each page of memory.
const BLOCKS_AHEAD: usize = 24;
const COLUMNS_AHEAD: usize = 384;

/// Consecutive blocks with their columns. The new heights are written over `before`.
pub(super) struct Stretch<'a> {
    pub blocks: &'a [Block],
    pub flags: &'a mut [u8],
    pub now: &'a mut [f32],
    pub before: &'a mut [f32],
    /// The index, in the whole arrays, of the first of these columns.
    pub base: usize,
    pub halos: &'a [Halo],
    pub may_sleep: bool,
}

impl Kernel for Stretch<'_> {
    /// The columns that fell asleep.
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) -> usize {
        let (mut buffer, mut fell_asleep) = (None, 0);
        let now = &mut self.now[..self.before.len()];
        for (block, flags) in self.blocks.iter().zip(self.flags) {
            if *flags & AWAKE == 0 {
                continue;
            }
            let (start, len) = (block.start as usize - self.base, usize::from(block.len));
            let (now, heights) = (&mut now[start..], &mut self.before[start..]);
            prefetch(std::slice::from_ref(&block.start), BLOCKS_AHEAD * size_of::<Block>() / 4);
            fetch_ahead(now, heights);
            let in_registers = L::COUNT > 1 && block.stencil.passes <= 2;
            let some_heights = if in_registers && len <= L::COUNT && !block.joined[0] {
                registers::step_short(zero, block, now, heights)
            } else if in_registers && len >= L::COUNT {
                registers::step_long(zero, block, self.halos, now, heights)
            } else {
                buffer.get_or_insert_with(Buffer::new).step(zero, block, self.halos, now, heights)
            };
            *flags = AWAKE | LOUD | if *flags & LOUD != 0 { WAS_LOUD } else { 0 };
            // One vector nearly always answers, which is cheaper than keeping a running maximum.
            if is_loud(some_heights) || any_is_loud(zero, &heights[..padded::<L>(len)]) {
                continue;
            }
            *flags &= !LOUD;
            if self.may_sleep && *flags == AWAKE && block.joined == [false; 2] {
                heights[..len].fill(0.0);
                now[..len].fill(0.0);
                *flags = 0;
                fell_asleep += len;
            }
        }
        fell_asleep
    }
}

#[inline(always)]
fn padded<L: Lanes>(columns: usize) -> usize {
    columns.div_ceil(L::COUNT) * L::COUNT
}

#[inline(always)]
fn fetch_ahead(now: &[f32], before: &[f32]) {
    prefetch(now, COLUMNS_AHEAD);
    prefetch(before, COLUMNS_AHEAD);
}

/// A column's new height, from its sprung one and the weighted sum of its neighbours'.
#[inline(always)]
fn new_height<L: Lanes>(sprung: L, neighbours: L) -> L {
    (neighbours + (sprung + SNAP)) - SNAP
}

#[inline(always)]
fn is_loud<L: Lanes>(heights: L) -> bool {
    L::bits(heights.splat(QUIET).less(heights.abs())) != 0
}

#[inline(always)]
fn any_is_loud<L: Lanes>(zero: L, heights: &[f32]) -> bool {
    let mut loudest = zero;
    for heights in heights.chunks_exact(L::COUNT) {
        loudest = loudest.at_least(zero.load(heights).abs());
    }
    is_loud(loudest)
}
