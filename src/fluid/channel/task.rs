//! The substeps of a stretch of columns, taken in a copy that fits the nearest cache.
//!
//! A substep carries news by one column. So with a halo of its neighbours' columns, a stretch takes several substeps
//! without hearing from them, and comes to the bits that it would in step with them.

use std::cell::RefCell;
use std::ops::Range;

use super::kernel::{Columns, Faces, Summary, Surfaces, Terms};
use super::{BLOCK_COLUMNS, Ground, Water};
use crate::base::parallel::Workers;
use crate::base::simd::{Engine, Lanes, MAX_LANES};

/// The most blocks in a task.
pub(super) const TASK_BLOCKS: usize = if cfg!(test) { 1 } else { 8 };
const HALO: usize = MAX_LANES;
/// The most substeps that one halo is good for, with a column left for the surface to read.
pub(super) const ROUND: u32 = HALO as u32 - 2;
/// In a copy, the task's own columns begin here, after a margin and a halo.
const FIRST: usize = 2 * HALO;
const COPY: usize = 2 * FIRST + TASK_BLOCKS * BLOCK_COLUMNS;

/// What is beyond one edge of a task.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Awake,
    Asleep,
    Nothing,
}

/// Blocks of one channel that are side by side and awake.
#[derive(Debug, Clone)]
pub(super) struct Task {
    pub pool: u32,
    pub places: Range<usize>,
    pub beyond: [Beyond; 2],
    /// The place of its channel's last face, and whether each end of the channel is open.
    pub last: usize,
    pub is_open: [bool; 2],
    /// The counts that come in over the tick.
    pub inflow: i64,
    pub substeps: u32,
    pub terms: Terms,
    /// The counts that have gone rightwards through each end of its channel, if it has that.
    pub passed: [i64; 2],
    pub halos: [Halo; 2],
    /// Of each of its blocks, after the tick.
    pub summaries: [Summary; TASK_BLOCKS],
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Halo {
    depths: [i32; HALO],
    faces: [[f32; HALO]; 2],
}

/// The depths, velocities, fluxes and surface of the places from `first` on.
pub(super) struct Stretch<'a> {
    pub first: usize,
    pub depths: &'a mut [i32],
    pub faces: [&'a mut [f32]; 2],
    pub surface: [&'a mut [f32]; 3],
}

#[repr(C, align(64))]
struct Workbench {
    depths: [i32; COPY],
    /// Velocities and fluxes, twice: each substep reads one pair and writes the other.
    faces: [[[f32; COPY]; 2]; 2],
}

thread_local!(static WORKBENCH: RefCell<Workbench> = const {
    RefCell::new(Workbench { depths: [0; COPY], faces: [[[0.0; COPY]; 2]; 2] })
});

impl Task {
    pub fn take_halos(&mut self, water: &Water) {
        for (halo, first) in self.halos.iter_mut().zip([self.places.start - HALO, self.places.end])
        {
            halo.depths.copy_from_slice(&water.depths[first..][..HALO]);
            halo.faces[0].copy_from_slice(&water.velocities[first..][..HALO]);
            halo.faces[1].copy_from_slice(&water.fluxes[first..][..HALO]);
        }
    }

    /// Takes those of its substeps that are in the round which begins with `first`.
    pub fn run(&mut self, first: u32, own: Stretch, ground: &Ground, engine: Engine) {
        let (end, [left, right]) = (
            FIRST + self.places.len(),
            self.beyond.map(|beyond| HALO * usize::from(beyond == Beyond::Awake)),
        );
        let (worked, around) = (FIRST - left..end + right, FIRST - left - 1..end + right + 1);
        let steps = &ground.steps[self.places.start - left - 1..self.places.end + right + 1];
        WORKBENCH.with_borrow_mut(|Workbench { depths, faces: [now, next] }| {
            let ([before, after], (mut now, mut next)) = (&self.halos, (now, next));
            lay_out(depths, [&before.depths, own.depths, &after.depths]);
            for array in 0..2 {
                lay_out(
                    &mut now[array],
                    [&before.faces[array], own.faces[array], &after.faces[array]],
                );
                next[array][FIRST - 1] = now[array][FIRST - 1];
            }
            for substep in first..self.substeps.min(first + ROUND) {
                let [velocities, fluxes] = now.each_ref().map(|array| &array[around.clone()]);
                let out = next.each_mut().map(|array| &mut array[worked.clone()]);
                engine.run(Faces {
                    terms: self.terms,
                    depths: &depths[around.clone()],
                    steps,
                    velocities,
                    fluxes,
                    out,
                });
                self.close_ends(substep, worked.end, depths[FIRST], next);
                engine.run(Columns {
                    fluxes: &next[1][worked.start..=worked.end],
                    depths: &mut depths[worked.clone()],
                });
                next.iter_mut().for_each(|array| array[worked.end] = 0.0);
                (now, next) = (next, now);
            }
            let (copied, placed) = (FIRST - 1..end + 1, self.places.start - 1..self.places.end + 1);
            engine.run(Surfaces {
                terms: self.terms,
                beds: &ground.beds[placed.clone()],
                brims: &ground.brims[placed],
                depths: &depths[copied.clone()],
                velocities: &now[0][copied.clone()],
                fluxes: &now[1][copied],
                out: own.surface,
                summaries: &mut self.summaries,
            });
            own.depths.copy_from_slice(&depths[FIRST..end]);
            own.faces
                .into_iter()
                .zip(now)
                .for_each(|(own, copy)| own.copy_from_slice(&copy[FIRST..end]));
        });
    }

    /// Puts right the faces of a copy that are at a sleeping block, or an end of the channel. They stop at `end`.
    fn close_ends(
        &mut self,
        substep: u32,
        end: usize,
        first_depth: i32,
        [velocities, fluxes]: &mut [[f32; COPY]; 2],
    ) {
        fluxes[end] = 0.0;
        match self.beyond[0] {
            Beyond::Awake => {}
            Beyond::Asleep => (velocities[FIRST], fluxes[FIRST]) = (0.0, 0.0),
            Beyond::Nothing => {
                if !self.is_open[0] {
                    let due = (self.inflow + i64::from(substep)) / i64::from(self.substeps);
                    [velocities[FIRST], fluxes[FIRST]] =
                        self.terms.inlet(due as f32, first_depth as f32);
                }
                self.passed[0] += fluxes[FIRST] as i64;
            }
        }
        let last = self.last + FIRST - self.places.start;
        if last < end {
            // All that is beyond the last face passes it on, and so holds what it did.
            for array in [velocities, &mut *fluxes] {
                let value = array[last].only(self.is_open[1]);
                array[last..=end].fill(value);
            }
            self.passed[1] += fluxes[last].only(self.places.contains(&self.last)) as i64;
        }
    }
}

fn lay_out<T: Copy>(copy: &mut [T; COPY], [before, own, after]: [&[T]; 3]) {
    copy[FIRST - HALO..FIRST].copy_from_slice(before);
    copy[FIRST..][..own.len()].copy_from_slice(own);
    copy[FIRST + own.len()..][..HALO].copy_from_slice(after);
}

impl Stretch<'_> {
    /// The parts before a place, and from it on.
    fn split(&mut self, place: usize) -> [Stretch<'_>; 2] {
        let depths = self.depths.split_at_mut(place - self.first);
        let [velocities, fluxes] =
            self.faces.each_mut().map(|array| array.split_at_mut(place - self.first));
        let [y, across, down] =
            self.surface.each_mut().map(|array| array.split_at_mut(place - self.first));
        [
            Stretch {
                first: self.first,
                depths: depths.0,
                faces: [velocities.0, fluxes.0],
                surface: [y.0, across.0, down.0],
            },
            Stretch {
                first: place,
                depths: depths.1,
                faces: [velocities.1, fluxes.1],
                surface: [y.1, across.1, down.1],
            },
        ]
    }

    /// Calls `work` on each of some tasks, which are in order, with its own part.
    pub fn share_out(
        mut self,
        tasks: &mut [Task],
        workers: &Workers,
        work: &(impl Fn(&mut Task, Stretch) + Sync),
    ) {
        // A thread is not worth waking for less than these take.
        const FEW: usize = if cfg!(test) { 1 } else { 8 };
        if !workers.parallel || tasks.len() <= FEW {
            for task in tasks {
                let [mut rest, _] = self.split(task.places.end);
                let [_, own] = rest.split(task.places.start);
                work(task, own);
            }
            return;
        }
        let (low, high) = tasks.split_at_mut(tasks.len() / 2);
        let [before, after] = self.split(high[0].places.start);
        workers
            .join(|| before.share_out(low, workers, work), || after.share_out(high, workers, work));
    }
}
