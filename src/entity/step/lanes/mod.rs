//! A tick for a bucket's rows, a vector at a time.
//!
//! Every lane is worked out, and then only the quiet ones are kept: those that stay in their box,
//! cause no event, and need no substeps. For those, [`scalar`](super::scalar)
//! would give the same bits and report nothing.

mod hull;
mod slots;
mod upright;
mod watch;

use super::tally::Tally;
use super::wave_tables::WaveTables;
use crate::base::buffer::set_bits;
use crate::base::simd::{Lanes, Quads};
use crate::entity::context::{Environment, FlowKind, MOST_SLABS, TimeStep};
use crate::entity::physics::climb::is_climb_due;
use crate::entity::physics::contact::Contacts;
use crate::entity::store::Shapes;
use crate::entity::store::bucket::{BUCKET_ROWS, Bucket};
use crate::entity::store::layout::Class;
use upright::Uprights;

/// What lanes read besides their rows.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub environment: &'a Environment<'a>,
    shapes: &'a Shapes,
    waves_by_pool: &'a WaveTables,
    pools: &'a [Quads<2>],
    motions: &'a [Quads<1>],
    heights: &'a [f32],
    levels_move: bool,
    has_movers: bool,
    is_climb_due: bool,
    step: TimeStep,
    may_sleep: bool,
    half_second: f32,
    /// A body that touches liquid and goes this far in a tick may see more than its context has.
    farthest_step: f32,
}

impl<'a> Inputs<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        shapes: &'a Shapes,
        waves_by_pool: &'a WaveTables,
    ) -> Self {
        let (pools, heights) = (environment.fluid.pools, environment.fluid.ripples.heights());
        Self {
            environment,
            shapes,
            waves_by_pool,
            pools: &pools.readings.pools,
            motions: &pools.readings.motions,
            heights,
            levels_move: !pools.moving.is_empty(),
            has_movers: !environment.fluid.terrain.movers.is_empty(),
            is_climb_due: is_climb_due(environment),
            step: environment.step,
            may_sleep: environment.may_sleep,
            half_second: environment.half_second(),
            farthest_step: environment.margin() - 1.0,
        }
    }

    pub fn without_sleep(self) -> Self {
        Self { may_sleep: false, ..self }
    }

    #[cfg_attr(optimised, inline(always))]
    fn may_flow(&self, class: &Class) -> bool {
        self.levels_move || class.flow_kind != FlowKind::Still
    }
}

/// A set of a bucket's rows.
pub(super) struct Rows([u64; BUCKET_ROWS / 64]);

impl Rows {
    /// Adds the lanes of the vector at row `first` that are not `done`, short of row `end`.
    #[cfg_attr(optimised, inline(always))]
    fn add_undone<L: Lanes>(&mut self, first: usize, done: L::Mask, end: usize) {
        let rows = (1 << L::COUNT.min(end - first)) - 1;
        self.0[first / 64] |= u64::from(!L::bits(done) & rows) << (first % 64);
    }

    pub fn add(&mut self, row: usize) {
        self.0[row / 64] |= 1 << (row % 64);
    }

    pub fn has(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 != 0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().zip((0..).step_by(64));
        words.flat_map(|(&rows, first)| set_bits(rows).map(move |row| first + row as usize))
    }
}

/// Returns the rows that it has left as they were.
pub(super) fn step(
    bucket: &mut Bucket,
    inputs: &Inputs,
    contacts: &mut Contacts,
    tally: &mut Tally,
) -> Rows {
    let (class, engine, mut rows) = (bucket.class(), inputs.environment.engine, Rows([0; _]));
    let left = &mut rows;
    if class.kind.parts > 0 {
        engine.run(hull::Hulls { bucket, inputs, contacts, tally, left });
    } else if class.is_plain_on_a_face() {
        engine.run(Uprights::<true, true, 1, true> { bucket, inputs, left });
    } else if !class.is_plain() {
        engine.run(Uprights::<false, true, MOST_SLABS> { bucket, inputs, left });
    } else if inputs.levels_move {
        engine.run(Uprights::<true, true, 1> { bucket, inputs, left });
    } else {
        engine.run(Uprights::<true, false, 1> { bucket, inputs, left });
    }
    rows
}
