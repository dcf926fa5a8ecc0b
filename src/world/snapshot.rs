//! Snapshots in memory, for rollback.

use std::fmt;

use super::{State, World, WorldDef};
use crate::ripple::RippleSnapshot;

/// A world at one tick. It shares the world's geometry, and holds only the columns that were awake.
///
/// ```
/// # use millpond::*;
/// # let mut world = World::new(WorldDef::default())?;
/// let pond = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
/// let (before, hash) = (world.snapshot(), world.hash());
/// world.splash([300.0, 100.0], 32.0, 300.0)?;
/// world.step();
///
/// world.restore(&before);
/// assert_eq!(world.hash(), hash);
/// # Ok::<(), millpond::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    state: State,
    ripples: RippleSnapshot,
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

/// That of an empty world, for [`World::snapshot_into`] to overwrite.
impl Default for Snapshot {
    fn default() -> Self {
        World::empty(WorldDef::default()).snapshot()
    }
}

impl Snapshot {
    /// The tick that it was taken at.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// The bytes of entities and columns that taking or restoring it copies.
    pub fn copied_bytes(&self) -> usize {
        self.state.entities.bytes() + self.ripples.bytes()
    }
}

impl World {
    /// A new snapshot.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot =
            Snapshot { state: self.state.clone(), ripples: RippleSnapshot::default() };
        self.ripples.save(&mut snapshot.ripples);
        snapshot
    }

    /// Overwrites a snapshot. That allocates nothing unless the world has outgrown it.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
        self.ripples.save(&mut snapshot.ripples);
    }

    /// Goes back to a snapshot, undoing spawns and edits too. The same calls then give the same
    /// ids, events and hashes as before. Particles and foam carry on, and replayed ticks add none.
    ///
    /// Any snapshot will do, even a later one or another world's: this becomes that world.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.state);
        self.ripples.restore(&snapshot.ripples);
        self.cosmetics.rewind(self.state.tick, self.state.def.tick_rate);
        self.events.clear();
        self.buffers.changes.waterfalls.clear();
    }
}
