//! Who is in harmful liquid, and the damage that each entity has taken.

use super::Entities;
use super::layout::BODY;
use crate::base::{DamageCause, Event, EventKind, LiquidId, limits};
use crate::entity::context::Environment;
use crate::entity::state::{Body, Tags};
use crate::fluid::surface::Fluid;

impl Entities {
    pub fn note_burning(&mut self, tags: &Tags, fluid: &Fluid) {
        let harms = |liquid| fluid.liquid(liquid).damage > 0.0;
        match tags.takes_damage && LiquidId::each_in(tags.inside).any(harms) {
            true => self.burning.insert(tags.index),
            false => self.burning.remove(tags.index),
        }
    }

    /// After a liquid's damage has changed.
    pub fn note_all_burning(&mut self, fluid: &Fluid) {
        for id in self.ids().collect::<Vec<_>>() {
            self.note_burning(&self.tags(id.index()), fluid);
        }
    }

    /// Damage needs no motion, so an entity can sleep in lava and still be harmed.
    pub fn burn(&mut self, environment: &Environment, events: &mut Vec<Event>) {
        if self.burning.is_untouched() {
            return;
        }
        let (fluid, mut amounts) = (&environment.fluid, [0.0; limits::LIQUIDS]);
        for (amount, liquid) in amounts.iter_mut().zip(fluid.liquids) {
            *amount = f64::from(liquid.damage) / f64::from(environment.tick_rate);
        }
        for index in self.burning.iter() {
            let (bucket, row) = self.places[index].get();
            let (bucket, entity) = (&self.buckets[bucket], Some(self.places.id_at(index)));
            let Tags { inside, pool, .. } = bucket.tags[row];
            let position = bucket.pages.row(row).get::<Body>(BODY).centre();
            for liquid in LiquidId::each_in(inside) {
                let amount = amounts[usize::from(liquid.index)];
                if amount > 0.0 {
                    *self.damage.entry(index) += amount;
                    let kind =
                        EventKind::Damage { amount: amount as f32, cause: DamageCause::Liquid };
                    events.push(Event { tick: fluid.tick, kind, entity, pool, liquid, position });
                }
            }
        }
    }
}
