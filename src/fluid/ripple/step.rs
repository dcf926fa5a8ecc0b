//! A substep of all the columns: joints first, then the kernel, split between threads.

use super::kernel::BlockSpan;
use super::{AWAKE, Halo, LOUD, Ripples, WAS_LOUD};
use crate::base::parallel::Workers;

/// A span of fewer columns than this is not worth splitting.
const TASK_COLUMNS: usize = if cfg!(test) { 1024 } else { 32_768 };

impl Ripples {
    pub fn step(&mut self, workers: &Workers) {
        if self.awake_columns == 0 {
            return;
        }
        self.open_joints();
        let span = BlockSpan {
            blocks: &self.layout.blocks,
            flags: &mut self.flags,
            now: bytemuck::cast_slice_mut(&mut self.now),
            before: bytemuck::cast_slice_mut(&mut self.before),
            base: 0,
            halos: &self.halos,
            may_sleep: self.may_sleep,
        };
        self.awake_columns -= sweep(span, workers);
        std::mem::swap(&mut self.now, &mut self.before);
        if self.may_sleep {
            self.settle_joined_blocks();
        }
    }

    fn is_loud(&self, index: usize) -> bool {
        self.flags[index] & (LOUD | WAS_LOUD) != 0
    }

    /// Wakes the neighbours of loud blocks, and reads the halos.
    fn open_joints(&mut self) {
        self.halos.resize(self.layout.joints.len(), Halo::default());
        for joint in 0..self.halos.len() {
            let index = self.layout.joints[joint] as usize;
            if (self.flags[index - 1] | self.flags[index]) & AWAKE == 0 {
                // Either block may yet be woken through its other joint.
                self.halos[joint] = Halo::default();
                continue;
            }
            if !self.layout.blocks[index].joined[0] {
                continue;
            }
            if self.is_loud(index - 1) || self.is_loud(index) {
                self.wake(index - 1);
                self.wake(index);
            }
            let (block, halo) = (&self.layout.blocks[index], &mut self.halos[joint]);
            let now: &[f32] = bytemuck::cast_slice(&self.now);
            let before: &[f32] = bytemuck::cast_slice(&self.before);
            let sprung = |column: usize| block.stencil.spring(now[column], before[column]);
            let range = block.range();
            for out in 0..usize::from(block.stencil.passes) {
                let after = range.start + out;
                halo.before[out] = sprung(range.start - 1 - out);
                // Past the end of a short last block lies its mirror image.
                halo.after[out] = sprung(after.min(2 * range.end - 1 - after));
            }
        }
    }

    /// A joined block sleeps once it and its neighbours are quiet.
    fn settle_joined_blocks(&mut self) {
        for joint in 0..self.layout.joints.len() {
            let after = self.layout.joints[joint] as usize;
            for index in [after - 1, after] {
                if self.flags[index] != AWAKE {
                    continue;
                }
                let [left, right] = self.layout.blocks[index].joined;
                if !(left && self.is_loud(index - 1) || right && self.is_loud(index + 1)) {
                    self.put_to_sleep(index);
                }
            }
        }
    }
}

/// Returns the columns that fell asleep.
fn sweep(span: BlockSpan<'_>, workers: &Workers) -> usize {
    if !workers.parallel || span.now.len() < TASK_COLUMNS {
        return workers.engine.run(span);
    }
    if span.flags.iter().all(|&flags| flags == 0) {
        return 0;
    }
    let middle = span.blocks.len() / 2;
    let base = span.blocks[middle].start as usize;
    let (blocks, flags) = (span.blocks.split_at(middle), span.flags.split_at_mut(middle));
    let now = span.now.split_at_mut(base - span.base);
    let before = span.before.split_at_mut(base - span.base);
    let low = BlockSpan { blocks: blocks.0, flags: flags.0, now: now.0, before: before.0, ..span };
    let high =
        BlockSpan { blocks: blocks.1, flags: flags.1, now: now.1, before: before.1, base, ..span };
    let (low, high) = workers.join(|| sweep(low, workers), || sweep(high, workers));
    low + high
}
