//! One tick of all entities: move them in parallel, then apply their reports in id order.
//!
//! Each bucket is a task. It takes its rows through `lanes`, a vector at a time: surface, wetting,
//! forces, motion. The few that leave their context or cause an event are left as they were, and
//! take the same laws `alone`, with what the grid says is around them.

mod alone;
mod bucket;
mod lanes;
mod placing;
mod seas;
mod workspace;

use crate::buffer::reserve_gently;
use crate::entity::context::Environment;
use crate::entity::physics::report::{Outcome, Report};
use crate::entity::store::Entities;
use crate::parallel::Workers;
use crate::pool::Kick;
use crate::{Event, EventKind};
use bucket::{Outbox, Shared};
pub(crate) use lanes::Tally;
use seas::Seas;

/// Scratch for a step.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tasks {
    /// One for each bucket.
    outboxes: Vec<Outbox>,
    seas: Seas,
    /// For each report, packed: its entity, its place in its outbox, and that outbox.
    order: Vec<u64>,
    pub tally: Tally,
}

const FIELD_BITS: u32 = 21;
const FIELD_MASK: u64 = (1 << FIELD_BITS) - 1;

impl Tasks {
    pub fn shrink_to_fit(&mut self) {
        *self = Self { tally: self.tally, ..Self::default() };
    }
}

impl Entities {
    /// Immersion, forces, motion and triggers.
    pub fn advance(&mut self, environment: &Environment<'_>, workers: &Workers, tasks: &mut Tasks) {
        let Tasks { outboxes, seas, order, tally } = tasks;
        *tally = Tally::default();
        if self.awake() == 0 {
            return self.outdated.clear();
        }
        seas.prepare(&self.buckets, &environment.waters);
        outboxes.resize_with(outboxes.len().max(self.buckets.len()), Outbox::default);
        let shared = Shared { environment, outdated: &self.outdated, shapes: &self.shapes, seas };
        workers.for_each_chunk(&mut self.buckets, 1, outboxes, &|buckets, outbox| {
            bucket::step(&mut buckets[0], &shared, outbox);
        });
        self.outdated.clear();
        for (bucket, outbox) in outboxes.iter_mut().enumerate() {
            self.note_shifts(bucket, &mut outbox.moves);
        }
        reserve_gently(order, outboxes.iter().map(|outbox| outbox.reports.0.len()).sum());
        for (outbox, task) in outboxes.iter_mut().zip(0..) {
            self.take_in(&mut outbox.moves);
            let key = |(report, at): (&Report, u64)| {
                (u64::from(report.entity) << FIELD_BITS | at) << FIELD_BITS | task
            };
            order.extend(outbox.reports.0.iter().zip(0..).map(key));
            *tally += std::mem::take(&mut outbox.tally);
        }
    }

    /// Turns reports into events, kicks for the columns, and sleep.
    pub fn commit(
        &mut self,
        environment: &Environment<'_>,
        Tasks { outboxes, order, .. }: &mut Tasks,
        events: &mut Vec<Event>,
        kicks: &mut Vec<Kick>,
    ) {
        let (waters, has_reports) = (&environment.waters, !order.is_empty());
        order.sort_unstable();
        reserve_gently(events, order.len());
        if environment.is_large {
            order.iter().for_each(|key| self.fetch_id((key >> (2 * FIELD_BITS)) as u32));
        }
        for key in order.drain(..) {
            let reports = &outboxes[(key & FIELD_MASK) as usize].reports;
            let Report { entity: index, outcome } =
                reports.0[(key >> FIELD_BITS & FIELD_MASK) as usize];
            match outcome {
                Outcome::Event { kind, pool, liquid, position } => {
                    let entity = Some(self.id_at(index));
                    events.push(Event { tick: waters.tick, kind, entity, pool, liquid, position });
                    if let EventKind::Damage { amount, .. } = kind {
                        *self.damage.entry(index) += f64::from(amount);
                    }
                }
                Outcome::Burn => self.note_burning(&self.tags(index), waters),
                Outcome::Kick(kick) => kicks.push(kick),
                Outcome::Sleep => self.put_to_sleep(index),
            }
        }
        if has_reports {
            outboxes.iter_mut().for_each(|outbox| outbox.reports.0.clear());
        }
        self.burn(environment, events);
    }
}
