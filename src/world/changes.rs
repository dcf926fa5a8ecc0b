//! Lending the world out to be changed, and waking whatever a change affects.

use super::{Buffers, State, World, WorldDef};
use crate::hydraulics::{Changes, Hydraulics, Network, Works};
use crate::limits::{self, RIPPLE_HEIGHT};
use crate::math::{Area, UNITS, to_units};
use crate::pool::Disturber;

impl World {
    /// Lets `work` change the pools, then wakes and updates whatever that affects. Its events are
    /// for the next step.
    pub(super) fn with_works<T>(
        &mut self,
        work: impl FnOnce(&mut Hydraulics, &mut Network, &mut Works<'_>) -> T,
    ) -> T {
        let State { def, tick, terrain, pools, flow, hydraulics, pending, .. } = &mut self.state;
        let (ripples, changes) = (&mut self.ripples, &mut self.buffers.changes);
        let WorldDef { tick_rate, gravity, .. } = *def;
        let mut works = Works {
            pools,
            terrain,
            ripples,
            flow,
            changes,
            events: pending,
            tick: *tick + 1,
            tick_rate,
            gravity,
            is_step: false,
        };
        let result = work(hydraulics, &mut self.buffers.network, &mut works);
        self.apply_changes();
        result
    }

    fn apply_changes(&mut self) {
        let State { entities, pools, liquids, .. } = &mut self.state;
        let Buffers { changes, sleepers, .. } = &mut self.buffers;
        for pool in changes.new_pools.drain(..) {
            pools.refresh_reading(pool, liquids);
            entities.outdated.add_level(pool);
        }
        changes.new_marks.drain(..).for_each(|pool| entities.outdated.add_high_water(pool));
        changes.new_areas.drain(..).for_each(|area| entities.outdated.add_area(area));
        changes.disturbed.drain(..).for_each(|area| entities.wake_in(area, sleepers));
        self.wake_over_ripples();
    }

    /// Wakes what sleeps within reach of columns that have just woken.
    pub(super) fn wake_over_ripples(&mut self) {
        for woken in self.ripples.woken.drain(..) {
            let fill = self.state.pools.fill(woken.owner);
            // Heights are blended from one column to the next, so a block reaches a column farther.
            let column = (UNITS / fill.run.per_px).clamp(1.0, UNITS * limits::EXTENT) as i32;
            let (level, reach) = ((fill.level * f64::from(UNITS)) as i32, to_units(RIPPLE_HEIGHT));
            let area = Area {
                left: woken.left - column,
                top: level - reach,
                right: woken.right + column,
                bottom: level + reach,
            };
            self.state
                .entities
                .wake_in(area.intersection(Area::WORLD.grown(reach)), &mut self.buffers.sleepers);
        }
    }

    /// `shows` is whether the disturbance belongs to a tick that is yet to be drawn.
    pub(super) fn disturber(
        &mut self,
        shows: bool,
    ) -> (Disturber<'_>, &mut Hydraulics, &mut Changes) {
        let cosmetic = shows.then_some(&mut self.cosmetics.ripples);
        let disturber =
            Disturber { pools: &self.state.pools, physical: &mut self.ripples, cosmetic };
        (disturber, &mut self.state.hydraulics, &mut self.buffers.changes)
    }
}
