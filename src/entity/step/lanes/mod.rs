//! A tick for a bucket's rows, a vector at a time.
//!
//! Every lane is worked out, and then only the quiet ones are kept: those that stay in their box,
//! cause no event, and need no substeps. For those, [`alone`](super::alone)
//! would give the same bits and report nothing.

mod hull;
mod slots;
mod upright;
mod watch;

use std::ops::AddAssign;

use super::seas::Seas;
use crate::buffer::set_bits;
use crate::entity::context::{Environment, Liveliness, MOST_ROOMS, TimeStep};
use crate::entity::physics::contact::Contacts;
use crate::entity::store::Shapes;
use crate::entity::store::bucket::{BUCKET_ROWS, Bucket};
use crate::entity::store::layout::Class;
use crate::simd::{Lanes, Quads};
use upright::Uprights;

/// Counts of one tick's work.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    /// The entities that took some stage one at a time.
    pub scalar_entities: usize,
    pub floating_hulls: usize,
    pub hull_parts: usize,
    pub wet_parts: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.scalar_entities += other.scalar_entities;
        self.floating_hulls += other.floating_hulls;
        self.hull_parts += other.hull_parts;
        self.wet_parts += other.wet_parts;
    }
}

/// What lanes read besides their rows.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    environment: &'a Environment<'a>,
    shapes: &'a Shapes,
    seas: &'a Seas,
    pools: &'a [Quads<2>],
    motions: &'a [Quads<1>],
    heights: &'a [f32],
    levels_move: bool,
    step: TimeStep,
    may_sleep: bool,
    half_second: f32,
    /// A body that touches liquid and goes this far in a tick may see more than its context has.
    farthest_step: f32,
}

impl<'a> Inputs<'a> {
    pub fn new(environment: &'a Environment<'a>, shapes: &'a Shapes, seas: &'a Seas) -> Self {
        let (pools, heights) = (environment.waters.pools, environment.waters.ripples.heights());
        Self {
            environment,
            shapes,
            seas,
            pools: &pools.readings.pools,
            motions: &pools.readings.motions,
            heights,
            levels_move: !pools.moving.is_empty(),
            step: environment.step,
            may_sleep: environment.may_sleep,
            half_second: environment.half_second().into(),
            farthest_step: environment.margin() - 1.0,
        }
    }

    #[inline(always)]
    fn may_flow(&self, class: &Class) -> bool {
        self.levels_move || class.liveliness != Liveliness::Still
    }
}

/// A set of a bucket's rows.
pub(super) struct Rows([u64; BUCKET_ROWS / 64]);

impl Rows {
    /// Adds the lanes of the vector at row `first` that are not `done`, short of row `end`.
    #[inline(always)]
    fn add_undone<L: Lanes>(&mut self, first: usize, done: L::Mask, end: usize) {
        let rows = (1 << L::COUNT.min(end - first)) - 1;
        self.0[first / 64] |= u64::from(!L::bits(done) & rows) << (first % 64);
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().zip((0..).step_by(64));
        words.flat_map(|(&rows, first)| set_bits(rows).map(move |row| first + row as usize))
    }
}

/// Returns the rows that it has left as they were.
pub(super) fn step(
    bucket: &mut Bucket,
    inputs: &Inputs<'_>,
    contacts: &mut Contacts,
    tally: &mut Tally,
) -> Rows {
    let (class, engine, mut rows) = (bucket.class(), inputs.environment.engine, Rows([0; _]));
    let left = &mut rows;
    if class.kind.parts > 0 {
        engine.run(hull::Hulls { bucket, inputs, contacts, tally, left });
    } else if !class.is_plain() {
        engine.run(Uprights::<false, true, MOST_ROOMS> { bucket, inputs, left });
    } else if inputs.levels_move {
        engine.run(Uprights::<true, true, 1> { bucket, inputs, left });
    } else {
        engine.run(Uprights::<true, false, 1> { bucket, inputs, left });
    }
    rows
}
