//! Keeping vessels in step with their entities, and giving those their loads.

use super::Entities;
use super::layout::BODY;
use crate::base::math::Xy;
use crate::entity::state::{Body, Load, Turning};
use crate::fluid::vessel::{Stance, Vessel, Vessels};

impl Entities {
    /// Tells a vessel where its entity is.
    #[inline]
    pub fn follow(&self, index: u32, vessel: &mut Vessel) {
        let (bucket, row) = self.row_of(index);
        let fields = bucket.pages.row(row);
        let (Body { motion, origin, .. }, Turning { angle, spin }) =
            (fields.get(BODY), fields.get(bucket.layout.hull));
        vessel.stance = Stance { origin, centre: motion.position, axis: Xy::heading(angle) };
        (vessel.velocity, vessel.spin) = (motion.velocity, spin);
    }

    /// The same after an edit, which wakes all that is near it. Unless it `jumps`, it takes its riders with it.
    pub fn follow_edit(
        &mut self,
        index: u32,
        jumps: bool,
        (vessels, dt): (&mut Vessels, f32),
        scratch: &mut Vec<u32>,
    ) {
        let Some(vessel) = vessels.all.get_mut(index) else { return };
        let left = vessel.reach;
        self.follow(index, vessel);
        // Only a host moves one between ticks.
        if jumps || self.entity(index).hosting.is_none() {
            vessel.before = vessel.stance;
        }
        vessels.file(index, dt).into_iter().for_each(|zone| self.outdated.add_area(zone));
        for area in vessels
            .all
            .get(index)
            .into_iter()
            .flat_map(|vessel| [left, vessel.reach])
            .filter(|area| jumps && !area.is_empty())
        {
            self.wake_in(area, scratch);
        }
    }

    #[inline]
    pub(in crate::entity) fn set_load(&mut self, index: u32, load: Load) {
        let (bucket, row) = self.places[index].get();
        let bucket = &mut self.buckets[bucket];
        bucket.pages.row_mut(row).set(bucket.layout.load, load);
    }
}
