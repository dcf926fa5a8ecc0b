//! What is only drawn. State never reads it, a restore leaves it, and a replayed tick neither
//! adds to it nor advances it.

use super::World;
use crate::pool::CosmeticRipples;

/// Going back farther than this many seconds is a fresh start rather than a rollback.
const LONGEST_ROLLBACK: u64 = 2;

#[derive(Debug, Clone, Default)]
pub(crate) struct Cosmetics {
    off: bool,
    /// The latest tick that has been stepped.
    shown: u64,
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

    /// Follows a tick that [`Cosmetics::shows`]. Its events start at `first_event`.
    pub(super) fn step_cosmetics(&mut self, _first_event: usize) {
        self.cosmetics.shown = self.state.tick;
    }
}
