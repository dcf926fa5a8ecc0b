//! How a world is described.

use crate::base::Result;
use crate::base::error::in_range;
use crate::fluid::swell::Clock;

/// What holds for a whole world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WorldDef {
    /// Ticks in a second, from 10 to 1,000. By default 60.
    pub tick_rate: u32,
    /// Downwards, in px/s². By default 400.
    pub gravity: f32,
    /// Whether still liquid and resting entities stop being stepped. By default they do.
    pub sleep: bool,
    /// The most ticks that one [`World::advance`](super::World::advance) runs. Time beyond that is dropped.
    /// By default 8.
    pub max_catch_up: u32,
    /// Whether only solids hold liquid. It then runs along the ground, takes time to fall, and collects in
    /// hollows. By default it is only where it was declared.
    pub free_liquid: bool,
}
codec!(WorldDef { tick_rate, gravity, sleep, max_catch_up; since 2: free_liquid });

impl Default for WorldDef {
    fn default() -> Self {
        Self { tick_rate: 60, gravity: 400.0, sleep: true, max_catch_up: 8, free_liquid: false }
    }
}

impl WorldDef {
    setters!(tick_rate: u32, gravity: f32, sleep: bool, max_catch_up: u32, free_liquid: bool);

    pub(super) fn check(&self) -> Result<()> {
        in_range("tick rate", self.tick_rate as f32, 10.0, 1000.0)?;
        in_range("gravity", self.gravity, 0.0, 20_000.0)?;
        in_range("max catch-up", self.max_catch_up as f32, 1.0, 1e6)
    }

    pub(super) fn clock(&self) -> Clock {
        Clock { tick_rate: self.tick_rate, gravity: self.gravity }
    }
}
