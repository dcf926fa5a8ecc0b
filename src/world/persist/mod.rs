//! Keeping a world: snapshots for rollback, hashes to compare, and bytes to save.

mod parts;

use xxhash_rust::xxh3::xxh3_64;

pub(super) use parts::Part;

use super::def::WorldDef;
use super::record::Mark;
use super::{State, World};
use crate::base::Result;
use crate::base::envelope::{FileKind, SAVE_FORMAT};
use crate::fluid::ripple::RippleSnapshot;

const SAVED_WORLD: FileKind =
    FileKind { what: "saved world", magic: "MILLPOND", format: SAVE_FORMAT };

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
    /// Where its world had been recorded to.
    mark: Option<Mark>,
}

brief_debug!(Snapshot, |it| { tick: it.tick() });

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

/// A hash of each part of a world, to find where two peers diverged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Hashes {
    /// The settings, the tick, the liquids, events not yet delivered, and edits yet to be made.
    pub settings: u64,
    /// The solids.
    pub solids: u64,
    /// The pools' shapes, settings, volumes and names.
    pub pools: u64,
    /// The physical ripples, and the columns of channels.
    pub ripples: u64,
    /// Sources, forces, wave makers, links and the ledger.
    pub hydraulics: u64,
    /// The entities.
    pub entities: u64,
}

impl Hashes {
    /// That of [`Part::ALL`].
    pub(super) fn in_order(self) -> [u64; 6] {
        [self.settings, self.solids, self.pools, self.ripples, self.hydraulics, self.entities]
    }
}

impl World {
    /// A new snapshot.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot {
            state: self.state.clone(),
            ripples: RippleSnapshot::default(),
            mark: self.recording.mark(),
        };
        self.ripples.save(&mut snapshot.ripples);
        snapshot
    }

    /// Overwrites a snapshot. That allocates nothing unless the world has outgrown it.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
        snapshot.mark = self.recording.mark();
        self.ripples.save(&mut snapshot.ripples);
    }

    /// Goes back to a snapshot, undoing spawns and edits too. The same calls then give the same
    /// ids, events and hashes as before. Particles and foam carry on. Replayed ticks add none,
    /// unless this goes back more than two seconds, which counts as a fresh start.
    ///
    /// Any snapshot will do, even a later one or another world's: this becomes that world.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.state);
        self.ripples.restore(&snapshot.ripples);
        self.cosmetics.rewind(self.state.tick, self.state.def.tick_rate);
        self.events.clear();
        self.buffers.changes.waterfalls.clear();
        self.buffers.changes.sheets.clear();
        self.buffers.flood.forget();
        if let Some(mut recorder) = self.recording.0.take() {
            recorder.note_restore(self, snapshot.mark.as_ref());
            self.recording.0 = Some(recorder);
        }
    }

    /// A hash of all that decides the future. It reads the whole world, so it costs several steps.
    ///
    /// It reuses one buffer a thread, and allocates only to grow that, or for a world whose save
    /// would pass 8 MiB.
    pub fn hash(&self) -> u64 {
        xxh3_64(parts::hashes(self).map(u64::to_le_bytes).as_flattened())
    }

    /// The hashes that [`hash`](Self::hash) is made of.
    pub fn hashes(&self) -> Hashes {
        let [settings, solids, pools, ripples, hydraulics, entities] = parts::hashes(self);
        Hashes { settings, solids, pools, ripples, hydraulics, entities }
    }

    /// All of the world, for a file or a late joiner. Particles and foam are left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        SAVED_WORLD.seal(|bytes| Part::ALL.into_iter().for_each(|part| part.encode(self, bytes)))
    }

    /// Whether `bytes` begin as those from [`to_bytes`](Self::to_bytes) do.
    pub fn is_saved(bytes: &[u8]) -> bool {
        SAVED_WORLD.begins(bytes)
    }

    /// The [`SIM_VERSION`](crate::SIM_VERSION) of the release that saved these bytes. If that is not this release's, the
    /// world still opens, but does not go on as it would have there.
    ///
    /// # Errors
    /// [`Error::BadSave`](crate::Error::BadSave), if the bytes are cut short, damaged, or in a newer format.
    pub fn saved_sim_version(bytes: &[u8]) -> Result<u32> {
        SAVED_WORLD.unseal(bytes).map(|(sim_version, _)| sim_version)
    }

    /// The world that gave these bytes. It goes on exactly as that one does, if both have the same
    /// [`SIM_VERSION`](crate::SIM_VERSION).
    ///
    /// # Errors
    /// [`Error::BadSave`](crate::Error::BadSave), if the bytes are cut short, damaged, or in a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        SAVED_WORLD.open(bytes, parts::decode)
    }
}
