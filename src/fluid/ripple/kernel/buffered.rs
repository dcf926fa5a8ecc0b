//! A block of any length and any number of passes.

use super::new_height;
use crate::base::simd::{Lanes, MAX_LANES};
use crate::fluid::ripple::def::MAX_PASSES;
use crate::fluid::ripple::stencil::weights;
use crate::fluid::ripple::{BLOCK_COLUMNS, Block, Halo};

/// Where a block's first column lies in the buffer.
const FIRST: usize = MAX_LANES;

#[repr(C, align(64))]
pub(super) struct Buffer {
    /// A block's sprung heights, with mirrored or borrowed columns beyond each end.
    sprung: [f32; FIRST + BLOCK_COLUMNS + 2 * MAX_LANES],
    /// The last block's weights, which the next is likely to share.
    weights: [f32; MAX_PASSES],
    spread_and_passes: (f32, u8),
}

impl Buffer {
    pub fn new() -> Self {
        Self { sprung: [0.0; _], weights: [0.0; _], spread_and_passes: (0.0, 0) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn step<L: Lanes>(
        &mut self,
        zero: L,
        block: &Block,
        halos: &[Halo],
        now: &[f32],
        before: &mut [f32],
    ) {
        let stencil = block.stencil;
        let columns = now.chunks_exact(L::COUNT).zip(before.chunks_exact(L::COUNT));
        for ((now, before), out) in columns.zip(self.sprung[FIRST..].chunks_exact_mut(L::COUNT)) {
            stencil.spring(zero.load(now), zero.load(before)).store(out);
        }
        self.add_ends(block, halos);
        if stencil.passes <= 2 {
            self.spread(zero, block, &stencil.nearest[..stencil.passes.into()], before);
        } else {
            if self.spread_and_passes != (stencil.spread, stencil.passes) {
                self.spread_and_passes = (stencil.spread, stencil.passes);
                self.weights = weights(stencil.spread, stencil.passes).1;
            }
            self.spread(zero, block, &self.weights[..stencil.passes.into()], before);
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn add_ends(&mut self, block: &Block, halos: &[Halo]) {
        let (sprung, len) = (&mut self.sprung, usize::from(block.len).min(BLOCK_COLUMNS));
        // One column at a time, since a short block's mirror image includes the other end's.
        for out in 0..usize::from(block.stencil.passes).min(MAX_PASSES) {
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

    #[cfg_attr(optimised, inline(always))]
    fn spread<L: Lanes>(&self, zero: L, block: &Block, weights: &[f32], out: &mut [f32]) {
        let mut columns_left = zero.splat(block.len.into()) - zero.lane_numbers();
        for (index, out) in out.chunks_exact_mut(L::COUNT).enumerate() {
            // The remainder changes nothing, but shows the compiler that no load is out of bounds.
            let (at, mut neighbours) = (FIRST + index * L::COUNT % BLOCK_COLUMNS, zero);
            for (distance, &weight) in (1..MAX_PASSES + 1).zip(weights) {
                let (left, right) = (&self.sprung[at - distance..], &self.sprung[at + distance..]);
                neighbours = neighbours + (zero.load(left) + zero.load(right)) * weight;
            }
            let heights = new_height(zero.load(&self.sprung[at..]), neighbours);
            L::select(zero.less(columns_left), heights, zero).store(out);
            columns_left = columns_left - L::COUNT as f32;
        }
    }
}
