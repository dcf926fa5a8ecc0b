//! Changing a world. Each call checks all of its input first, so one that fails has changed nothing.

mod channels;
mod entities;
mod features;
mod free;
mod pools;
mod regions;
mod schedule;
mod solids;
mod vessels;

pub(super) use schedule::Schedule;

pub use free::Scoop;

use super::def::WorldDef;
use super::{Buffers, State, World};
use crate::hydraulics::{FluidEditor, Hydraulics};

impl World {
    /// Lets `work` change the pools, then wakes and updates whatever that affects. Its events are
    /// for the next step.
    pub(super) fn edit_fluid<T>(
        &mut self,
        work: impl FnOnce(&mut Hydraulics, &mut FluidEditor<'_>) -> T,
    ) -> T {
        let State {
            def,
            tick,
            liquids,
            reactions,
            terrain,
            pools,
            flow,
            vessels,
            channels,
            hydraulics,
            pending,
            ..
        } = &mut self.state;
        let (ripples, changes) = (&mut self.ripples, &mut self.buffers.changes);
        let (WorldDef { tick_rate, gravity, free_liquid: is_free, .. }, scratch) =
            (*def, &mut self.buffers.flood);
        let mut editor = FluidEditor {
            pools,
            terrain,
            ripples,
            flow,
            vessels,
            channels,
            engine: self.workers.engine,
            changes,
            liquids,
            reactions,
            scratch,
            is_free,
            events: pending,
            tick: *tick + 1,
            tick_rate,
            gravity,
            is_step: false,
        };
        let result = work(hydraulics, &mut editor);
        hydraulics.relieve(&mut editor);
        hydraulics.note_new_ground(&mut editor);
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
        // A level that is still being built has no contexts to end.
        let has_contexts = entities.awake() > 0;
        changes
            .new_areas
            .drain(..)
            .filter(|_| has_contexts)
            .for_each(|area| entities.outdated.add_area(area));
        changes.disturbed.drain(..).for_each(|area| entities.wake_in(area, sleepers));
        self.wake_over_ripples();
        while let Some(hull) = self.buffers.changes.new_doorways.pop() {
            self.replate(hull);
        }
    }

    /// Wakes what sleeps within reach of columns that have just woken.
    pub(super) fn wake_over_ripples(&mut self) {
        let State { entities, channels, .. } = &mut self.state;
        channels
            .woken
            .drain(..)
            .for_each(|area| entities.wake_in(area, &mut self.buffers.sleepers));
        for woken in self.ripples.woken.drain(..) {
            let State { entities, pools, vessels, .. } = &mut self.state;
            let reach = vessels
                .with_pool(woken.owner, pools)
                .map_or_else(|| pools.reach_of(woken), |vessel| vessel.reach);
            entities.wake_in(reach, &mut self.buffers.sleepers);
        }
    }
}
