//! One tick of all entities: move them in parallel, then apply their reports in id order.

use super::report::{Conditions, Outcome, Scratch, Tally};
use super::{Actor, Body, Entities, hull, upright};
use crate::parallel::Workers;
use crate::pool::{Kick, Nearby, Waters};
use crate::{DamageCause, Event, EventKind, LiquidId};

const ACTORS_A_TASK: usize = if cfg!(test) { 3 } else { 256 };

/// Scratch for every task of a step.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tasks {
    scratch: Vec<Scratch>,
    /// For each report: its entity, its place among its task's, and that task.
    order: Vec<(u32, u32, u32)>,
    pub tally: Tally,
}

impl Tasks {
    pub fn shrink_to_fit(&mut self) {
        *self = Self { tally: self.tally, ..Self::default() };
    }
}

impl Entities {
    /// Immersion, forces, motion and triggers.
    pub fn advance(&mut self, conditions: &Conditions<'_>, workers: &Workers, tasks: &mut Tasks) {
        tasks.tally = Tally::default();
        if self.awake() > 0 {
            let count = self.buckets.len() + self.actors.len().div_ceil(ACTORS_A_TASK);
            tasks.scratch.resize_with(tasks.scratch.len().max(count), Scratch::default);
            let (for_rows, for_actors) = tasks.scratch.split_at_mut(self.buckets.len());
            workers.for_each_chunk(&mut self.buckets, 1, for_rows, &|buckets, scratch| {
                buckets[0].step(&self.outdated, conditions, scratch);
            });
            workers.for_each_chunk(
                &mut self.actors,
                ACTORS_A_TASK,
                for_actors,
                &|actors, scratch| {
                    hull::step_all(actors, conditions, scratch);
                    actors.iter_mut().for_each(|actor| step_swimmer(actor, conditions, scratch));
                },
            );
            self.finish_moves(for_rows);
            for (scratch, task) in tasks.scratch.iter_mut().zip(0..) {
                let reports = scratch.reports.0.iter().zip(0..);
                tasks.order.extend(reports.map(|(report, at)| (report.entity, at, task)));
                tasks.tally.add(std::mem::take(&mut scratch.tally));
            }
        }
        self.outdated.clear();
    }

    /// Turns reports into events, kicks for the columns, and sleep.
    pub fn commit(
        &mut self,
        conditions: &Conditions<'_>,
        tasks: &mut Tasks,
        events: &mut Vec<Event>,
        kicks: &mut Vec<Kick>,
    ) {
        let waters = &conditions.waters;
        if tasks.order.is_empty() {
            return self.burn(conditions, events);
        }
        tasks
            .order
            .sort_unstable_by_key(|&(entity, at, _)| u64::from(entity) << 32 | u64::from(at));
        if conditions.is_large {
            tasks.order.iter().for_each(|&(entity, ..)| self.places.fetch(entity));
        }
        for (index, at, task) in tasks.order.drain(..) {
            let Scratch { reports, nearby, .. } = &mut tasks.scratch[task as usize];
            match reports.0[at as usize].outcome {
                Outcome::Event { kind, pool, liquid, position } => {
                    let entity = Some(self.id_at(index));
                    events.push(Event { tick: waters.tick, kind, entity, pool, liquid, position });
                    if let EventKind::Damage { amount, .. } = kind {
                        self.harm.add(index, amount.into());
                    }
                }
                Outcome::Burn => self.note_burning(&self.body(index), waters),
                Outcome::Kick(kick) => kicks.push(kick),
                Outcome::Sleep => self.sleep_if_settled(index, conditions, nearby),
            }
        }
        tasks.scratch.iter_mut().for_each(|scratch| scratch.reports.0.clear());
        self.burn(conditions, events);
    }

    /// A body that moved among flattened liquid did not see a pool whose floor a trough has bared.
    fn sleep_if_settled(&mut self, index: u32, conditions: &Conditions<'_>, nearby: &mut Nearby) {
        let body = self.body(index);
        nearby.gather(&conditions.waters, body.traits.origin, body.rect(), body.traits.layers);
        if upright::is_settled(&body, conditions, nearby) {
            self.put_to_sleep(index);
        }
    }

    pub(super) fn note_burning(&mut self, body: &Body, waters: &Waters<'_>) {
        let harmful =
            LiquidId::each_in(body.traits.inside).any(|liquid| waters.liquid(liquid).damage > 0.0);
        self.harm.set_burning(body.traits.index, harmful && body.traits.takes_damage);
    }

    /// After a liquid's damage has changed.
    pub fn note_all_burning(&mut self, waters: &Waters<'_>) {
        for id in self.ids().collect::<Vec<_>>() {
            self.note_burning(&self.body(id.index()), waters);
        }
    }

    /// Damage needs no motion, so an entity can sleep in lava and still be harmed.
    fn burn(&mut self, conditions: &Conditions<'_>, events: &mut Vec<Event>) {
        let waters = &conditions.waters;
        for turn in 0..self.harm.burning().len() {
            let index = self.harm.burning()[turn];
            let (body, entity) = (self.body(index), Some(self.id_at(index)));
            for liquid in LiquidId::each_in(body.traits.inside) {
                let amount =
                    f64::from(waters.liquid(liquid).damage) / f64::from(conditions.tick_rate);
                if amount > 0.0 {
                    self.harm.add(index, amount);
                    let kind =
                        EventKind::Damage { amount: amount as f32, cause: DamageCause::Liquid };
                    events.push(Event {
                        tick: waters.tick,
                        kind,
                        entity,
                        pool: body.traits.pool,
                        liquid,
                        position: body.centre(),
                    });
                }
            }
        }
    }
}

fn step_swimmer(actor: &mut Actor, conditions: &Conditions<'_>, scratch: &mut Scratch) {
    match (&mut actor.swimmer, &actor.hull) {
        (None, _) => {}
        (Some(swimmer), None) => swimmer.step(&mut actor.body, conditions, scratch),
        (Some(swimmer), Some(hull)) => {
            swimmer.observe(&hull.upright_box(&actor.body), conditions, scratch)
        }
    }
}
