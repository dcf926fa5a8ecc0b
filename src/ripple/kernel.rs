//! One substep for a stretch of blocks.
//!
//! A block's sprung heights go to a small buffer with mirrored or borrowed columns at each end.
//! The weighted sum reads that at every offset with plain unaligned loads, which is cheaper than
//! shifting lanes between vectors and works for any number of passes.

use super::def::{MAX_PASSES, Stencil};
use super::step::Halo;
use super::{AWAKE, BLOCK_COLUMNS, Block, LOUD, WAS_LOUD};
use crate::simd::{Kernel, Lanes, MAX_LANES};

/// A block whose columns stay under this many px for two substeps goes to sleep.
const QUIET: f32 = 1e-5;
/// Adding and subtracting this rounds tiny heights to multiples of 2⁻³⁹ px or to +0, so that none
/// is ever subnormal, which would make it 40 times slower.
const SNAP: f32 = 1.5 / 65_536.0;

/// Where a block's first column lies in [`Sprung`].
const FIRST: usize = MAX_LANES;

#[repr(align(64))]
struct Sprung([f32; FIRST + BLOCK_COLUMNS + 2 * MAX_LANES]);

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
        let [mut sprung, mut coming] = [(); 2].map(|()| Sprung([0.0; _]));
        let (mut sprung, mut coming, mut fell_asleep) = (&mut sprung, &mut coming, 0);
        let mut awake =
            self.blocks.iter().zip(self.flags).filter(|(_, flags)| **flags & AWAKE != 0);
        let columns = |block: &Block| {
            let (start, len) =
                (block.start as usize - self.base, usize::from(block.len).min(BLOCK_COLUMNS));
            start..start + len.next_multiple_of(L::COUNT)
        };
        // One block is sprung while the last is spread: an unaligned load of what was only just
        // stored would wait for the store to finish.
        let mut current: Option<(&Block, &mut u8)> = None;
        loop {
            let next = awake.next();
            if let Some((block, _)) = next {
                spring(
                    zero,
                    &block.stencil,
                    &self.now[columns(block)],
                    &self.before[columns(block)],
                    coming,
                );
                // Two passes is every preset's choice, and worth unrolling.
                match block.stencil.radius {
                    2 => add_ends(block, 2, self.halos, coming),
                    radius => add_ends(block, radius.into(), self.halos, coming),
                }
            }
            if let Some((block, flags)) = current {
                let out = &mut self.before[columns(block)];
                let loud = match block.stencil.radius {
                    2 => spread(zero, block, 2, sprung, out),
                    radius => spread(zero, block, radius.into(), sprung, out),
                };
                let was_loud = if *flags & LOUD != 0 { WAS_LOUD } else { 0 };
                *flags = AWAKE | was_loud | if loud { LOUD } else { 0 };
                if self.may_sleep && *flags == AWAKE && block.joined == [false; 2] {
                    out.fill(0.0);
                    self.now[columns(block)].fill(0.0);
                    *flags = 0;
                    fell_asleep += usize::from(block.len);
                }
            }
            if next.is_none() {
                return fell_asleep;
            }
            current = next;
            std::mem::swap(&mut sprung, &mut coming);
        }
    }
}

#[inline(always)]
fn spring<L: Lanes>(zero: L, stencil: &Stencil, now: &[f32], before: &[f32], sprung: &mut Sprung) {
    let stencil = *stencil;
    let columns = now.chunks_exact(L::COUNT).zip(before.chunks_exact(L::COUNT));
    for ((now, before), out) in columns.zip(sprung.0[FIRST..].chunks_exact_mut(L::COUNT)) {
        stencil.spring(zero.load(now), zero.load(before)).store(out);
    }
}

/// Puts `radius` mirrored or borrowed columns beyond each end.
#[inline(always)]
fn add_ends(block: &Block, radius: usize, halos: &[Halo], Sprung(sprung): &mut Sprung) {
    let len = usize::from(block.len).min(BLOCK_COLUMNS);
    // One column at a time, since a short block's mirror image includes the other end's.
    for out in 0..radius.min(MAX_PASSES) {
        sprung[FIRST - 1 - out] = match block.joined[0] {
            true => halos[block.joint as usize].before[out],
            false => sprung[FIRST + out],
        };
        sprung[FIRST + len + out] = match block.joined[1] {
            true => halos[block.joint.wrapping_add(1) as usize].after[out],
            false => sprung[FIRST + len - 1 - out],
        };
    }
}

/// Writes the new heights to `out`, and says whether any is loud.
#[inline(always)]
fn spread<L: Lanes>(
    zero: L,
    block: &Block,
    radius: usize,
    Sprung(sprung): &Sprung,
    out: &mut [f32],
) -> bool {
    let (radius, len) = (radius.min(MAX_PASSES), usize::from(block.len).min(BLOCK_COLUMNS));
    let (weights, mut loudest) = (block.stencil.weights, zero);
    let (whole, last) = out.split_at_mut(len / L::COUNT * L::COUNT);
    for (index, out) in whole.chunks_exact_mut(L::COUNT).enumerate() {
        let height = weighted_sum(zero, &weights, radius, sprung, index * L::COUNT);
        loudest = loudest.at_least(height.abs());
        height.store(out);
    }
    if !last.is_empty() {
        let inside = zero.lane_numbers().less(zero.splat((len - whole.len()) as f32));
        let height = weighted_sum(zero, &weights, radius, sprung, whole.len());
        let height = L::select(inside, height, zero);
        loudest = loudest.at_least(height.abs());
        height.store(last);
    }
    L::bits(zero.splat(QUIET).less(loudest)) != 0
}

#[inline(always)]
fn weighted_sum<L: Lanes>(
    zero: L,
    weights: &[f32; MAX_PASSES + 1],
    radius: usize,
    sprung: &[f32],
    column: usize,
) -> L {
    // The remainder changes nothing, but shows the compiler that no load is out of bounds.
    let at = FIRST + column % BLOCK_COLUMNS;
    let mut sum = zero.load(&sprung[at..]) * weights[0];
    for distance in 1..radius + 1 {
        let pair = zero.load(&sprung[at - distance..]) + zero.load(&sprung[at + distance..]);
        sum = sum + pair * weights[distance];
    }
    (sum + SNAP) - SNAP
}
