//! One substep for a span of blocks.
//!
//! Up to two passes, which is every preset's choice, a column's neighbours are found in registers.
//! More passes, one lane and the stub of a long pool go through a buffer, which is the definition.
//!
//! Lanes run along a pool. Across pools a bare kernel is 1.2 to 1.6 times as fast, which is a twentieth of a tick.
//! But the pools of a vector would need one length and would sleep together, and the columns under an entity would
//! lie on up to six cache lines instead of one or two.
//! Loading a vector further ahead, or going through a buffer, gains less than sweeping a cache line at a time.

mod buffered;
mod registers;

use super::{AWAKE, Block, Halo, LOUD, WAS_LOUD};
use crate::base::simd::{Kernel, Lanes, MAX_LANES, prefetch};
use buffered::Buffer;

/// A block whose columns stay under this many px for two substeps goes to sleep.
const QUIET: f32 = 1e-5;
/// Adding and subtracting this rounds tiny heights to multiples of 2⁻⁴⁰ px or to +0, so that none
/// is ever subnormal, which would make it 40 times slower.
const SNAP: f32 = 1.5 / 65_536.0;
const LIVELY: u8 = AWAKE | LOUD | WAS_LOUD;
/// How far ahead to fetch. The CPU's own guesses stop at the end of each page of memory.
const BLOCKS_AHEAD: usize = 24;
const COLUMNS_AHEAD: usize = 384;

/// Consecutive blocks with their columns. The new heights are written over `before`.
pub(super) struct BlockSpan<'a> {
    pub blocks: &'a [Block],
    pub flags: &'a mut [u8],
    pub now: &'a mut [f32],
    pub before: &'a mut [f32],
    /// The index, in the whole arrays, of the first of these columns.
    pub base: usize,
    pub halos: &'a [Halo],
    pub may_sleep: bool,
}

impl Kernel for BlockSpan<'_> {
    /// The columns that fell asleep.
    type Output = usize;

    #[cfg_attr(optimised, inline(always))]
    fn run<L: Lanes>(self, zero: L) -> usize {
        let (mut buffer, mut fell_asleep) = (None, 0);
        let now = &mut self.now[..self.before.len()];
        let mut blocks = self.blocks.iter().zip(self.flags);
        while let Some((mut block, mut flags)) = blocks.next() {
            if *flags & AWAKE == 0 {
                continue;
            }
            // Tiny pools that lie side by side get a loop of their own, as all else is overhead.
            if is_tiny::<L>(block) {
                let (mut start, at) = (block.start, block.start as usize - self.base);
                let lines = now[at..].chunks_exact(MAX_LANES);
                for (now, heights) in lines.zip(self.before[at..].chunks_exact_mut(MAX_LANES)) {
                    if *flags != LIVELY || block.start != start || !is_tiny::<L>(block) {
                        break;
                    }
                    fetch_ahead(block, now, heights);
                    if L::COUNT == MAX_LANES || usize::from(block.len) < L::COUNT {
                        registers::step_short(zero, block, now, heights);
                    } else {
                        registers::step_pair(zero, block, now, heights);
                    }
                    if !is_loud(zero, heights) {
                        *flags &= !LOUD;
                    }
                    let Some(next) = blocks.next() else { return fell_asleep };
                    ((block, flags), start) = (next, start + MAX_LANES as u32);
                }
                // This is now the block that ended the run.
                if *flags & AWAKE == 0 {
                    continue;
                }
            }

            let (at, len) = (block.start as usize - self.base, usize::from(block.len));
            let columns = at..at + len.div_ceil(L::COUNT) * L::COUNT;
            let (now, heights) = (&mut now[columns.clone()], &mut self.before[columns]);
            fetch_ahead(block, now, heights);
            if is_tiny::<L>(block) && len <= L::COUNT {
                registers::step_short(zero, block, now, heights);
            } else if L::COUNT > 1 && block.stencil.passes <= 2 && len >= L::COUNT {
                registers::step_long(zero, block, self.halos, now, heights);
            } else {
                buffer.get_or_insert_with(Buffer::new).step(zero, block, self.halos, now, heights);
            }
            let was_loud = if *flags & LOUD != 0 { WAS_LOUD } else { 0 };
            *flags = AWAKE | was_loud | if is_loud(zero, heights) { LOUD } else { 0 };
            if self.may_sleep && *flags == AWAKE && block.joined == [false; 2] {
                heights.fill(0.0);
                now.fill(0.0);
                *flags = 0;
                fell_asleep += len;
            }
        }
        fell_asleep
    }
}

/// Whether it is a whole pool that one line and two vectors hold, with its neighbours in reach.
#[cfg_attr(optimised, inline(always))]
fn is_tiny<L: Lanes>(block: &Block) -> bool {
    let fits = L::COUNT > 1 && usize::from(block.len) <= MAX_LANES.min(2 * L::COUNT);
    fits && block.stencil.passes <= 2 && !block.joined[0]
}

#[cfg_attr(optimised, inline(always))]
fn fetch_ahead(block: &Block, now: &[f32], before: &[f32]) {
    prefetch(std::slice::from_ref(&block.start), BLOCKS_AHEAD * size_of::<Block>() / 4);
    fetch_columns_ahead(now, before);
}

#[cfg_attr(optimised, inline(always))]
fn fetch_columns_ahead(now: &[f32], before: &[f32]) {
    prefetch(now, COLUMNS_AHEAD);
    prefetch(before, COLUMNS_AHEAD);
}

/// A column's new height, from its sprung one and the weighted sum of its neighbours'.
#[cfg_attr(optimised, inline(always))]
fn new_height<L: Lanes>(sprung: L, neighbours: L) -> L {
    (neighbours + (sprung + SNAP)) - SNAP
}

/// The first column nearly always answers, which is cheaper than keeping a maximum in the sweep.
#[cfg_attr(optimised, inline(always))]
fn is_loud<L: Lanes>(zero: L, heights: &[f32]) -> bool {
    // Sizes compare as integers too, which leaves the vector units free.
    if heights[0].to_bits() << 1 > QUIET.to_bits() << 1 {
        return true;
    }
    let mut loudest = zero;
    for heights in heights.chunks_exact(L::COUNT) {
        loudest = loudest.at_least(zero.load(heights).abs());
    }
    L::bits(zero.splat(QUIET).less(loudest)) != 0
}
