//! Entities that others carry: riders on platforms, crews in compartments, and cargo.
//!
//! A carrier moves first, under the `loads` of the last tick. Each rider then has its own tick against the carrier as
//! that has moved, in `ride`, and leaves a [`Bearing`](crate::entity::store::bearings::Bearing): the impulse that it gave, and its mass. In the next
//! tick the carrier takes both, and the rider takes the carrier's change of speed. So momentum is kept, and
//! a rider that is far heavier than its raft is as steady as a light one.

mod loads;
mod ride;

use super::StepBuffers;
use crate::base::buffer::IndexSet;
use crate::base::index_map::IndexMap;
use crate::base::math::{IRect, Xy};
use crate::entity::context::{Decks, Environment, may_carry};
use crate::entity::physics::report::Reports;
use crate::entity::state::{Entity, Load, Restraint};
use crate::entity::store::Entities;
use crate::fluid::vessel::{Vessel, Vessels};

#[derive(Debug, Clone, Default)]
pub(super) struct Buffers {
    /// The indices of those that wait, and of those among them that are not yet in order.
    pub waiting: Vec<u32>,
    unplaced: IndexSet,
    order: Vec<u32>,
    pub reports: Reports,
    /// The carriers whose loads have changed.
    pub jolted: Vec<u32>,
    /// What bears on each carrier that is awake, and whether any of that is attached.
    loads: IndexMap<(Load, bool)>,
    hollows: loads::Hollows,
    /// The vessels near the rider in hand.
    near: Vec<u32>,
    decks: Decks,
    unheard: Reports,
}

/// Where an entity may meet a vessel in this tick.
fn reach_of(entity: &Entity, environment: &Environment) -> IRect {
    let rect = entity.body.rect();
    let swept = rect.union(rect.shifted(entity.body.motion.velocity * environment.step.dt));
    entity.body.origin.cover(swept.grown(Xy::both(environment.margin())))
}

/// Visits the vessels that an entity would ride on, in no set order.
fn visit_carriers<'a>(
    entity: &Entity,
    area: IRect,
    vessels: &'a Vessels,
    mut visit: impl FnMut(u32, &'a Vessel),
) {
    vessels.visit_in(area, |index, vessel| {
        if may_carry((index, vessel), entity, vessels) {
            visit(index, vessel);
        }
    });
}

#[inline]
pub(super) fn must_wait(entity: &Entity, environment: &Environment) -> bool {
    let (vessels, mut waits) =
        (environment.fluid.vessels, entity.tags.restraints.has(Restraint::Coupled));
    if !waits && !vessels.is_empty() {
        visit_carriers(entity, reach_of(entity, environment), vessels, |_, _| waits = true);
    }
    waits
}

impl StepBuffers {
    pub fn has_riders(&self) -> bool {
        !self.riders.waiting.is_empty()
    }

    /// The next rider whose carriers have all moved.
    pub fn next_rider(&mut self) -> Option<u32> {
        self.riders.order.pop()
    }
}

impl Entities {
    /// Tells the vessels that have moved where they are, and puts those that wait in order.
    pub fn line_up_riders(&self, vessels: &mut Vessels, buffers: &mut StepBuffers) {
        let Buffers { waiting, unplaced, order, loads, .. } = &mut buffers.riders;
        vessels
            .all
            .unordered_mut()
            .filter(|(_, vessel)| vessel.stirs)
            .for_each(|(index, vessel)| self.follow(index, vessel));
        waiting.sort_unstable_by_key(|&index| {
            vessels.all.get(index).map_or((u8::MAX, 0, index), |vessel| vessel.rank(index))
        });
        // Loads are left from the last tick that had any.
        if !self.has_bearings() {
            loads.clear();
        }
        waiting.iter().for_each(|&index| unplaced.insert(index));
        for index in waiting.drain(..) {
            // What it is attached to goes before it.
            let first = order.len();
            order.extend(self.chain(index).take_while(|&link| unplaced.contains(link)));
            order[first..].reverse();
            order[first..].iter().for_each(|&link| unplaced.remove(link));
        }
        order.reverse();
    }
}
