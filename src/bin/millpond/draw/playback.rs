//! A recording as what keeps a world on show moving.

use std::path::Path;

use anyhow::Result;
use millpond::{Replay, World};

use crate::{input, output};

/// The world is the show's, and is lent to the replay for each move.
#[derive(Debug, Clone)]
pub struct Playback {
    replay: Replay,
    /// The first thing that did not go as recorded. It plays on, so that the rest can be seen.
    pub fault: Option<String>,
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { replay: input::open_recording(path)?, fault: None })
    }

    pub fn first_world(&self) -> World {
        self.replay.world().clone()
    }

    pub fn step(&mut self, world: &mut World) {
        self.lend(world, |replay| replay.step().map(drop));
    }

    #[cfg(feature = "viewer")]
    pub fn ticks(&self) -> std::ops::RangeInclusive<u64> {
        self.replay.first_tick()..=self.replay.last_tick()
    }

    #[cfg(feature = "viewer")]
    pub fn seek(&mut self, world: &mut World, tick: u64) {
        let tick = tick.min(self.replay.last_tick());
        // A seek stops at each fault.
        while !self.lend(world, |replay| replay.seek(tick)) && world.tick() < tick {}
    }

    /// Returns whether `work` went as recorded.
    fn lend(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Replay) -> millpond::Result<()>,
    ) -> bool {
        std::mem::swap(world, self.replay.world_mut());
        let outcome = work(&mut self.replay);
        std::mem::swap(world, self.replay.world_mut());
        if let (Err(error), None) = (&outcome, &self.fault) {
            output::note(&format!("warning: {error}"));
            self.fault = Some(error.to_string());
        }
        outcome.is_ok()
    }
}
