//! What is only drawn: particles, foam and cosmetic ripples. State never reads it, a restore leaves
//! it, and a replayed tick neither adds to it nor advances it.

mod emit;
mod foam;
mod medium;
mod particles;

pub(crate) use foam::FoamPatch;
pub use particles::{ParticleKind, Particles};

use crate::base::Event;
use crate::base::math::IRect;
use crate::entity::context::{Environment, TimeStep};
use crate::entity::store::Entities;
use crate::fluid::pool::CosmeticRipples;
use crate::hydraulics::Changes;
use emit::Emitter;
use foam::Foam;
use particles::ParticleStore;

/// Going back farther than this many seconds is a fresh start rather than a rollback.
const LONGEST_ROLLBACK: u64 = 2;

#[derive(Debug, Clone, Default)]
pub(crate) struct Cosmetics {
    pub off: bool,
    /// The latest tick that has been stepped.
    shown: u64,
    pub focus: Option<IRect>,
    pub particles: ParticleStore,
    pub foam: Foam,
    pub ripples: CosmeticRipples,
}

impl Cosmetics {
    /// Whether `tick` is being stepped for the first time, in a world that is drawn.
    pub fn shows(&self, tick: u64) -> bool {
        !self.off && tick > self.shown
    }

    pub fn rewind(&mut self, tick: u64, tick_rate: u32) {
        if self.shown > tick + LONGEST_ROLLBACK * u64::from(tick_rate) {
            self.shown = tick;
        }
    }

    /// Follows a tick that it [`shows`](Self::shows), which had these `events` and `changes`.
    pub fn step(
        &mut self,
        environment: &Environment,
        entities: &Entities,
        events: &[Event],
        changes: &Changes,
    ) {
        let Environment { fluid, step: TimeStep { dt, gravity }, .. } = *environment;
        let Self { shown, focus, particles, foam, .. } = self;
        *shown = fluid.tick;
        particles.step(&fluid, gravity, dt);
        foam.step(&fluid, &changes.drained, dt);

        let mut emitter = Emitter { fluid, particles, foam, focus: *focus, dt, draws: 0 };
        emitter.follow_events(events);
        emitter.churn_under(&changes.waterfalls);
        emitter.breathe(entities);
        emitter.decorate();
    }
}
