//! One tick of a bucket: its rows in lanes, and then alone those that lanes left.
//!
//! On a large level those few would spend most of their time waiting for memory, one miss after
//! another, so what the first of them will read is fetched all at once.

use std::hint::black_box;

use super::placing::Stepped;
use super::tally::Tally;
use super::wave_tables::WaveTables;
use super::workspace::with_workspace;
use super::{lanes, scalar, soaked};
use crate::base::buffer::fill;
use crate::base::math::{IRect, Rect};
use crate::base::simd::{FETCHED_AT_ONCE, WORDS_A_LINE, prefetch};
use crate::entity::context::{Environment, searched, widest_box};
use crate::entity::physics::report::Reports;
use crate::entity::state::Entity;
use crate::entity::store::Shapes;
use crate::entity::store::bucket::Bucket;
use crate::entity::store::layout::flag;
use crate::entity::store::outdated::Outdated;
use crate::entity::store::place::{COLUMN_GROUP_SHIFT, Moves};

/// With this many rows, a bucket reads a good share of its group of columns.
const DENSE_ROWS: usize = 256;

/// What every task reads.
pub(super) struct Shared<'a> {
    pub environment: &'a Environment<'a>,
    pub outdated: &'a Outdated,
    pub shapes: &'a Shapes,
    pub waves_by_pool: &'a WaveTables,
}

/// What one task leaves. Aligned so that neighbouring buffers share no cache line.
#[derive(Debug, Clone, Default)]
#[repr(align(128))]
pub(super) struct Outbox {
    pub reports: Reports,
    pub moves: Moves,
    pub tally: Tally,
    /// The indices of those that wait for their carriers.
    pub riders: Vec<u32>,
    /// Scratch for `soaked`.
    before: Vec<Entity>,
}

pub(super) fn step(bucket: &mut Bucket, shared: &Shared, outbox: &mut Outbox) {
    let Shared { environment, shapes, waves_by_pool, .. } = *shared;
    if bucket.len() == 0 || bucket.class().is_asleep() {
        return;
    }
    shared.outdated.forget_contexts(bucket, environment);
    if environment.is_large && bucket.len() >= DENSE_ROWS {
        fetch_columns(bucket, environment);
    }
    with_workspace(|workspace, search| {
        let inputs = lanes::Inputs::new(environment, shapes, waves_by_pool);
        let (contacts, Outbox { tally, before, .. }) = (&mut workspace.contacts, &mut *outbox);
        let left = match bucket.class().is_by_a_stream {
            true => soaked::step(bucket, &inputs, (contacts, before), tally),
            false => lanes::step(bucket, &inputs, contacts, tally),
        };
        if environment.is_large {
            fetch_surroundings(bucket, left.iter(), environment);
        }
        for row in left.iter() {
            let mut entity = bucket.entity(row);
            if super::riders::must_wait(&entity, environment) {
                outbox.riders.push(entity.tags.index);
                continue;
            }
            let (origin, shape) = (entity.body.origin, shapes.get(entity.tags.index));
            outbox.tally +=
                scalar::step(&mut entity, shape, environment, workspace, &mut outbox.reports);
            let stepped = Stepped { entity: &entity, shape, origin, touching: &workspace.touching };
            stepped.put_back((bucket, row), environment, search, &mut outbox.moves);
        }
    });
    outbox.moves.close_gaps(bucket);
}

/// Reading its group in order is far quicker than missing the cache for each row. Fetching it during the last
/// bucket's kernel gains nothing more, and nor does stepping the buckets in the order of their columns.
fn fetch_columns(bucket: &Bucket, environment: &Environment) {
    let mut groups = environment.fluid.ripples.heights().chunks(1 << COLUMN_GROUP_SHIFT);
    let lines = groups
        .nth(bucket.class().column_group as usize)
        .unwrap_or_default()
        .chunks_exact(WORDS_A_LINE);
    black_box(lines.fold(0, |bits, line| bits | line[0].to_bits()));
}

fn fetch_surroundings(
    bucket: &Bucket,
    rows: impl Iterator<Item = usize>,
    environment: &Environment,
) {
    let searches = rows.map(|row| {
        prefetch(&bucket.tags, row);
        let body = bucket.body(row);
        let is_placed = bucket.pages.row(row).has(flag::HAS_CONTEXT);
        searched(
            &body,
            if is_placed { Rect::at(body.motion.position) } else { widest_box(&body) },
            environment,
        )
    });
    let mut areas = [IRect::default(); FETCHED_AT_ONCE];
    let count = fill(&mut areas, searches);
    environment.fluid.fetch(&areas, count);
}
