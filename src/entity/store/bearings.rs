//! Which entity stands on, presses on or is attached to which.

use super::Entities;
use crate::base::codec::{Decoder, Encoder, require};
use crate::base::error::invalid;
use crate::base::math::Xy;
use crate::base::{EntityId, Result, limits};
use crate::entity::physics::rigid::Twist;
use crate::entity::state::{Entity, Restraint};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Grip {
    /// It is in the carrier, or has jumped from it, and does not touch it.
    Loose,
    Pressing,
    Standing,
    /// It lies at this angle to the carrier.
    Attached {
        angle: f32,
    },
}
codec!(enum Grip { 0 => Loose, 1 => Pressing, 2 => Standing, 3 => Attached { angle } });

/// What a rider did to its carrier in the last tick, which the carrier feels in the next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bearing {
    /// It may have been despawned since.
    pub carrier: EntityId,
    pub grip: Grip,
    /// Where, in the carrier's own axes and from its position. Of one that is attached, that is its own position.
    pub anchor: Xy,
    /// From there to where it acts.
    pub arm: Xy,
    pub impulse: Twist,
    /// The mass and the inertia that will move as the carrier does.
    pub mass: [f32; 2],
    /// How the carrier moved there.
    pub deck: Twist,
}
codec!(Bearing { carrier, grip, anchor, arm, impulse, mass, deck });

impl Bearing {
    pub fn is_attached(&self) -> bool {
        matches!(self.grip, Grip::Attached { .. })
    }

    fn is_sound(&self) -> bool {
        let Self { grip, anchor, arm, impulse, mass, deck, .. } = *self;
        let angle = if let Grip::Attached { angle } = grip { angle } else { 0.0 };
        let within = |limit: f32, values: &[f32]| values.iter().all(|value| value.abs() <= limit);
        within(
            4.0 * limits::EXTENT,
            &[anchor.x, anchor.y, arm.x, arm.y, deck.linear.x, deck.linear.y, deck.angular, angle],
        ) && within(1e30, &[impulse.linear.x, impulse.linear.y, impulse.angular, mass[0], mass[1]])
            && mass.iter().all(|mass| *mass >= 0.0)
    }
}

impl Entities {
    pub fn has_bearings(&self) -> bool {
        !self.bearings.is_empty()
    }

    /// An entity's bearing, unless its carrier has gone.
    pub(in crate::entity) fn bearing(&self, index: u32) -> Option<Bearing> {
        self.bearings.get(index).copied().filter(|bearing| self.index(bearing.carrier).is_ok())
    }

    pub fn attached_to(&self, index: u32) -> Option<EntityId> {
        self.bearing(index).filter(Bearing::is_attached).map(|bearing| bearing.carrier)
    }

    pub fn standing_on(&self, index: u32) -> Option<EntityId> {
        self.bearing(index)
            .filter(|bearing| bearing.grip == Grip::Standing)
            .map(|bearing| bearing.carrier)
    }

    /// An entity's index, then that of what it is attached to, and so on.
    pub(in crate::entity) fn chain(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| self.attached_to(index).map(EntityId::index))
    }

    pub fn check_attachment(&self, cargo: EntityId, carrier: EntityId) -> Result<()> {
        let (index, other) = (self.index(cargo)?, self.index(carrier)?);
        let name = |index: u32| {
            self.names.name(index).map_or(format!("entity {index}"), |name| format!("{name:?}"))
        };
        let refuse = |why: &str| {
            Err(invalid(format!("{} cannot be attached to {}: {why}", name(index), name(other))))
        };
        let (entity, holder) = (self.entity(index), self.entity(other));
        let apart =
            holder.body.motion.position - entity.stance().seen_from(holder.body.origin).centre;
        let may_carry = entity.tags.restraints.has(Restraint::Coupled);
        if index == other || may_carry && self.chain(other).any(|link| link == index) {
            refuse("that would make a loop of attachments")
        } else if entity.hosting.is_some() || entity.tags.is_fixed() {
            refuse("it is hosted or fixed")
        } else if apart.extent() > limits::ENTITY_SIZE {
            refuse(&format!("they are more than {} px apart", limits::ENTITY_SIZE))
        } else {
            Ok(())
        }
    }

    /// Attaches one entity to another, where it is. That has been checked.
    pub fn attach(&mut self, index: u32, carrier: EntityId) {
        self.let_go(index);
        let [(cargo, offset), (holder, datum)] = [index, carrier.index()].map(|index| {
            let entity = self.couple(index);
            (entity, entity.centre_offset(self.shapes.get(index)))
        });
        let stance = holder.stance().seen_from(cargo.body.origin);
        let anchor = stance.own(cargo.body.motion.position - offset + datum);
        let grip = Grip::Attached { angle: cargo.turning().angle - holder.turning().angle };
        let deck = Twist { linear: cargo.body.motion.velocity, angular: cargo.turning().spin };
        let (arm, impulse, mass) = Default::default();
        self.bearings.insert(index, Bearing { carrier, grip, anchor, arm, impulse, mass, deck });
    }

    /// Ends an entity's bearing, and wakes both.
    pub fn let_go(&mut self, index: u32) {
        if self.bearings.get(index).is_some() {
            self.bearing(index).into_iter().for_each(|bearing| self.wake(bearing.carrier.index()));
            self.bearings.remove(index);
            self.wake(index);
        }
    }

    /// Wakes an entity, and has it stepped with the riders.
    fn couple(&mut self, index: u32) -> Entity {
        self.wake(index);
        let mut entity = self.entity(index);
        entity.tags.restraints.set(Restraint::Coupled, true);
        self.put_back(&entity);
        entity
    }

    /// Writes an entity that is awake to its row, with no context.
    pub(in crate::entity) fn put_back(&mut self, entity: &Entity) {
        let (bucket, row) = self.places[entity.tags.index].get();
        self.buckets[bucket].set_entity(row, entity);
        self.buckets[bucket].pages.row_mut(row).forget_context();
    }

    pub(super) fn encode_bearings(&self, out: &mut impl Encoder) {
        out.count(self.bearings.len());
        for (index, bearing) in self.bearings.iter() {
            out.thing::<EntityId>(index, |out| {
                out.hidden("index", &index);
                out.field("bearing", bearing);
            });
        }
    }

    pub(super) fn decode_bearings(&mut self, input: &mut Decoder) -> Result<()> {
        for (index, bearing) in input.since::<Vec<(u32, Bearing)>>(2)? {
            let is_free = |entity: Entity| entity.hosting.is_none() && !entity.tags.is_fixed();
            require(
                self.places.has(index) && is_free(self.entity(index)) && bearing.is_sound(),
                "an impossible rider",
            )?;
            self.bearings.insert(index, bearing);
        }
        // Each chain is followed only as far as one that is known to end.
        let mut ending = crate::base::buffer::IndexSet::default();
        for (index, _) in self.bearings.iter() {
            let fresh = Vec::from_iter(
                self.chain(index).take_while(|&link| !ending.contains(link)).take(self.len() + 1),
            );
            require(fresh.len() <= self.len(), "a loop of attachments")?;
            fresh.into_iter().for_each(|link| ending.insert(link));
        }
        Ok(())
    }
}
