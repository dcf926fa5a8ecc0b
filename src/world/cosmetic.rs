//! What is only drawn. State never reads it, a restore leaves it, and a replayed tick neither
//! adds to it nor advances it.

use super::outline::Window;
use super::{World, environment};
use crate::entity::context::{Environment, TimeStep};
use crate::math::Area;
use crate::particle::{Emitter, Foam, ParticleStore};
use crate::pool::CosmeticRipples;
use crate::{Particles, Result};

/// Going back farther than this many seconds is a fresh start rather than a rollback.
const LONGEST_ROLLBACK: u64 = 2;

#[derive(Debug, Clone, Default)]
pub(crate) struct Cosmetics {
    off: bool,
    /// The latest tick that has been stepped.
    shown: u64,
    focus: Option<Area>,
    particles: ParticleStore,
    pub foam: Foam,
    pub ripples: CosmeticRipples,
}

impl Cosmetics {
    /// Whether `tick` is being stepped for the first time, in a world that is drawn.
    pub(super) fn shows(&self, tick: u64) -> bool {
        !self.off && tick > self.shown
    }

    pub(super) fn rewind(&mut self, tick: u64, tick_rate: u32) {
        if self.shown > tick + LONGEST_ROLLBACK * u64::from(tick_rate) {
            self.shown = tick;
        }
    }
}

impl World {
    /// Turns particles, foam and cosmetic ripples on or off. They start on; a server turns them
    /// off. No result depends on them.
    pub fn set_cosmetics(&mut self, on: bool) {
        if self.cosmetics.off == on {
            self.cosmetics = Cosmetics { off: !on, ..Cosmetics::default() };
        }
    }

    /// Starts particles and foam only within a rectangle, given as its top left corner and its size
    /// in px, or with `None` anywhere.
    ///
    /// There is room for 2,048 particles, so in a large level keep this on what the camera sees.
    ///
    /// # Errors
    /// If a value is not finite, or the size is negative.
    pub fn set_focus(&mut self, focus: Option<([f32; 2], [f32; 2])>) -> Result<()> {
        let window = focus.map(|(position, size)| Window::checked(position, size)).transpose()?;
        self.cosmetics.focus = window.map(|window| window.area());
        Ok(())
    }

    /// The droplets, embers, bubbles and motes, in no set order.
    pub fn particles(&self) -> Particles<'_> {
        self.cosmetics.particles.slices()
    }

    /// Follows a tick that [`Cosmetics::shows`]. Its events start at `first_event`.
    pub(super) fn step_cosmetics(&mut self, first_event: usize) {
        let Environment { waters, step: TimeStep { dt, gravity }, .. } = environment!(self);
        let Cosmetics { shown, focus, particles, foam, .. } = &mut self.cosmetics;
        *shown = waters.tick;
        particles.step(&waters, gravity, dt);
        foam.step(&waters, &self.buffers.changes.drained, dt);

        let mut emitter = Emitter { waters, particles, foam, focus: *focus, dt, draws: 0 };
        emitter.follow_events(&self.events[first_event..]);
        emitter.churn_under(&self.buffers.changes.waterfalls);
        emitter.breathe(&self.state.entities);
        emitter.decorate();
    }
}
