//! One tick of all entities: move them in parallel, then apply their reports in id order.
//!
//! Each bucket is a task. It takes its rows through `lanes`, a vector at a time: surface, wetting,
//! forces, motion. The few that leave their context or cause an event are left as they were, and
//! take the same laws in `scalar`, with what the grid says is around them. Those that are near a vessel, or attached,
//! wait until their carriers have moved. See `riders`.

mod bucket;
mod lanes;
mod placing;
mod riders;
mod scalar;
mod soaked;
mod tally;
mod wave_tables;
mod workspace;

use super::context::Environment;
use super::physics::report::{Outcome, Report, Reports};
use super::store::Entities;
use crate::base::buffer::push_gently;
use crate::base::parallel::Workers;
use crate::base::{Event, EventKind};
use crate::fluid::pool::RippleImpulse;
use bucket::{Outbox, Shared};
pub(crate) use tally::Tally;
use wave_tables::WaveTables;

/// Scratch for a step.
#[derive(Debug, Clone, Default)]
pub(crate) struct StepBuffers {
    /// One for each bucket.
    outboxes: Vec<Outbox>,
    waves_by_pool: WaveTables,
    /// Each with its place in the order of all reports.
    impulses: Vec<(u64, RippleImpulse)>,
    /// Whether any entity was awake, and so may have left a report.
    has_stepped: bool,
    pub tally: Tally,
    riders: riders::Buffers,
}

/// The rows of this many entities fit in the nearest cache.
const FEW: usize = 256;

impl StepBuffers {
    pub fn shrink_to_fit(&mut self) {
        *self = Self { tally: self.tally, ..Self::default() };
    }
}

impl Entities {
    /// A small world may be one of many that take turns, and so be out of cache. Its rows can then
    /// be on their way while its ripples are stepped.
    pub fn fetch_if_few(&self) {
        if (1..=FEW).contains(&self.awake()) {
            let awake = self.buckets.iter().filter(|bucket| !bucket.class().is_asleep());
            awake.for_each(|bucket| bucket.pages.fetch_all());
        }
    }

    /// Immersion, forces, motion and triggers.
    pub fn advance(
        &mut self,
        environment: &Environment,
        workers: &Workers,
        buffers: &mut StepBuffers,
    ) {
        let StepBuffers { outboxes, waves_by_pool, tally, has_stepped, riders, .. } = buffers;
        (*tally, *has_stepped) = (Tally::default(), self.awake() > 0);
        if !*has_stepped {
            return self.outdated.clear();
        }
        waves_by_pool.prepare(&self.buckets, &environment.fluid);
        outboxes.resize_with(outboxes.len().max(self.buckets.len()), Outbox::default);
        let shared =
            Shared { environment, outdated: &self.outdated, shapes: &self.shapes, waves_by_pool };
        workers.for_each_chunk(&mut self.buckets, 1, outboxes, &|buckets, outbox| {
            bucket::step(&mut buckets[0], &shared, outbox);
        });
        self.outdated.clear();
        for (bucket, outbox) in outboxes.iter_mut().enumerate() {
            self.note_shifts(bucket, &mut outbox.moves);
        }
        for outbox in outboxes {
            self.take_in(&mut outbox.moves);
            riders.waiting.append(&mut outbox.riders);
            *tally += std::mem::take(&mut outbox.tally);
        }
    }

    /// Turns reports into events, impulses on the columns, and sleep.
    pub fn commit(
        &mut self,
        environment: &Environment,
        buffers: &mut StepBuffers,
        events: &mut Vec<Event>,
        impulses: &mut Vec<RippleImpulse>,
    ) {
        let (fluid, first, capacity) = (&environment.fluid, events.len(), events.capacity());
        let outboxes = if buffers.has_stepped { &mut buffers.outboxes[..] } else { &mut [] };
        for Reports(reports) in outboxes
            .iter_mut()
            .map(|outbox| &mut outbox.reports)
            .chain([&mut buffers.riders.reports])
        {
            if environment.is_large {
                reports.iter().for_each(|report| self.fetch_id(report.entity));
            }
            for (Report { entity: index, outcome }, at) in reports.drain(..).zip(0..) {
                // An entity's reports are all in one outbox.
                let rank = u64::from(index) << 32 | at;
                match outcome {
                    Outcome::Event { kind, pool, liquid, position } => {
                        let entity = Some(self.id_at(index));
                        push_gently(
                            events,
                            Event { tick: rank, kind, entity, pool, liquid, position },
                        );
                        if let EventKind::Damage { amount, .. } = kind {
                            *self.damage.entry(index) += f64::from(amount);
                        }
                    }
                    Outcome::Burn => self.note_burning(&self.tags(index), fluid),
                    Outcome::Impulse(impulse) => {
                        push_gently(&mut buffers.impulses, (rank, impulse))
                    }
                    Outcome::Sleep => self.put_to_sleep(index),
                }
            }
            // In a burst such as that of a crowd's first tick, the events take over the memory.
            if events.capacity() > capacity {
                reports.shrink_to_fit();
            }
        }
        buffers.riders.jolted.drain(..).for_each(|carrier| self.wake(carrier));
        // Until here an event's tick has held its rank, so that sorting takes no more memory.
        events[first..].sort_unstable_by_key(|event| event.tick);
        events[first..].iter_mut().for_each(|event| event.tick = fluid.tick);
        buffers.impulses.sort_unstable_by_key(|&(rank, _)| rank);
        impulses.extend(buffers.impulses.drain(..).map(|(_, impulse)| impulse));
        self.burn(environment, events);
    }
}
