//! The world as it stands while entities move.

use crate::base::simd::Engine;
use crate::entity::state::half_second;
use crate::fluid::surface::Fluid;

/// An entity looks as far around it as this many px/s would take it in a tick.
const USUAL_SPEED: f32 = 600.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct TimeStep {
    pub dt: f32,
    pub gravity: f32,
}

impl TimeStep {
    pub fn divided(self, parts: usize) -> Self {
        Self { dt: self.dt / parts as f32, ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub fluid: Fluid<'a>,
    pub engine: Engine,
    pub tick_rate: u32,
    pub step: TimeStep,
    pub may_sleep: bool,
    /// Whether the level is too large for the cache, so that fetching ahead pays.
    pub is_large: bool,
}

impl Environment<'_> {
    pub fn half_second(&self) -> f32 {
        half_second(self.tick_rate)
    }

    /// How many px around itself an entity looks, unless it is going farther. How overlapping pools
    /// are cut up depends on which are seen, so this does not vary with its speed.
    pub fn margin(&self) -> f32 {
        USUAL_SPEED * self.step.dt + 1.0
    }
}
