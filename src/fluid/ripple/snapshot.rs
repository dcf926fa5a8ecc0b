//! Copies of the columns that leave out whatever is asleep: in memory, and as bytes.

use std::ops::Range;

use super::{AWAKE, LOUD, Layout, Ripples, Run, WAS_LOUD};
use crate::base::Result;
use crate::base::codec::{Decode, Decoder, Encoder, require};
use crate::base::encoder::Label;
use crate::base::math::EDGE;
use crate::base::simd::MAX_LANES;
use crate::base::tracked::Tracked;

#[derive(Debug, Clone, Default)]
pub(crate) struct RippleSnapshot {
    layout: Tracked<Layout>,
    flags: Vec<u8>,
    /// For each of `ranges`, its heights now and then its heights before.
    heights: Vec<f32>,
    ranges: Vec<Range<usize>>,
    awake_columns: usize,
    may_sleep: bool,
}

impl RippleSnapshot {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.heights[..]) + size_of_val(&self.ranges[..]) + self.flags.len()
    }
}

impl Ripples {
    pub fn save(&self, snapshot: &mut RippleSnapshot) {
        snapshot.layout.clone_from(&self.layout);
        snapshot.flags.clone_from(&self.flags);
        (snapshot.awake_columns, snapshot.may_sleep) = (self.awake_columns, self.may_sleep);
        snapshot.ranges.clear();
        let awake =
            self.flags.iter().zip(&self.layout.blocks).filter(|(flags, _)| *flags & AWAKE != 0);
        // Neighbours are copied as one, padding and all.
        for range in awake.map(|(_, block)| block.range()) {
            match snapshot.ranges.last_mut() {
                Some(last) if range.start - last.end < MAX_LANES => last.end = range.end,
                _ => snapshot.ranges.push(range),
            }
        }
        snapshot.heights.clear();
        for range in &snapshot.ranges {
            for array in self.arrays() {
                snapshot.heights.extend_from_slice(&array[range.clone()]);
            }
        }
    }

    pub fn restore(&mut self, snapshot: &RippleSnapshot) {
        let same_layout = self.layout.matches(&snapshot.layout);
        for index in 0..self.flags.len() {
            if !(same_layout && snapshot.flags[index] & AWAKE != 0) {
                self.put_to_sleep(index);
            }
        }
        self.layout.clone_from(&snapshot.layout);
        self.flags.clone_from(&snapshot.flags);
        (self.awake_columns, self.may_sleep) = (snapshot.awake_columns, snapshot.may_sleep);
        self.fit_arrays();
        let mut saved = &snapshot.heights[..];
        for range in &snapshot.ranges {
            for array in self.arrays_mut() {
                let heights;
                (heights, saved) = saved.split_at(range.len());
                array[range.clone()].copy_from_slice(heights);
            }
        }
    }

    /// Empties the arrays, and returns what they held.
    pub fn take_all(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.may_sleep))
    }

    /// Makes `to`, a new run of the same size, an exact copy of `from` in `source`.
    pub fn copy_run(&mut self, source: &Self, from: &Run, to: &Run) {
        for (from, to) in from.blocks().zip(to.blocks()) {
            let (old, new) = (source.layout.blocks[from], &mut self.layout.blocks[to]);
            (new.left, new.right) = (old.left, old.right);
            let range = new.range();
            if source.flags[from] & AWAKE != 0 {
                self.wake(to);
                self.flags[to] = source.flags[from];
                for (array, source) in self.arrays_mut().into_iter().zip(source.arrays()) {
                    array[range.clone()].copy_from_slice(&source[old.range()]);
                }
            }
        }
        self.woken.clear();
    }

    /// Writes a run's columns, whatever their place in the arrays.
    pub fn encode<E: Encoder>(&self, run: &Run, out: &mut E) {
        let block = |index: usize, out: &mut E| {
            let (block, flags) = (&self.layout.blocks[index], self.flags[index]);
            out.field("flags", &flags);
            if flags & AWAKE != 0 {
                if run.roams {
                    out.field("ends", &[block.left, block.right]);
                }
                for (name, array) in ["heights", "last_heights"].into_iter().zip(self.arrays()) {
                    out.floats(name, &array[block.range()]);
                }
            }
        };
        out.nest(Label::Field("blocks"), |out| out.entries(run.blocks(), block));
    }

    /// Reads what [`encode`](Self::encode) wrote into a new run of the same size.
    pub fn decode(&mut self, run: &Run, input: &mut Decoder) -> Result<()> {
        for index in run.blocks() {
            let flags = u8::decode(input)?;
            if flags == 0 {
                continue;
            }
            let range = self.layout.blocks[index].range();
            require(flags & !(LOUD | WAS_LOUD) == AWAKE && !range.is_empty(), "bad column flags")?;
            if run.roams {
                let ends = <[i32; 2]>::decode(input)?;
                let in_reach = ends.iter().all(|end| (-2 * EDGE..=2 * EDGE).contains(end));
                require(in_reach && ends[0] <= ends[1], "ripples outside the world")?;
                let block = &mut self.layout.blocks[index];
                [block.left, block.right] = ends;
            }
            self.wake(index);
            self.flags[index] = flags;
            for array in self.arrays_mut() {
                for height in &mut array[range.clone()] {
                    *height = f32::decode(input)?;
                    let is_possible = height.abs() < 1e12 && !height.is_subnormal();
                    require(is_possible, "a column of impossible height")?;
                }
            }
        }
        self.woken.clear();
        Ok(())
    }
}
