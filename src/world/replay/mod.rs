//! Playing a recording back.

mod history;
mod parting;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use parting::Parting;

use super::World;
use super::persist::{Part, Snapshot};
use super::record::{Purpose, RECORDING};
use crate::base::codec::require;
use crate::base::{Error, Result, SIM_VERSION};
use history::{Entry, History, Turn};

/// A seek leaves snapshots this many ticks short of its goal, four times as many, and so on, so
/// that going back costs about as much as going forward.
const NEAREST_BOOKMARK: usize = 16;
const MOST_BOOKMARKS: usize = 12;

/// A recording, and a world that is played through it.
///
/// ```
/// # use millpond::*;
/// let mut world = World::new(WorldDef::default())?;
/// world.start_recording(RecordingDef::default())?;
/// world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
/// world.spawn(EntityDef::circle([300.0, 20.0], 16.0))?;
/// (0..100).for_each(|_| world.step());
///
/// let mut replay = Replay::from_bytes(world.stop_recording())?;
/// while replay.step()? {}
/// assert_eq!(replay.world().hash(), world.hash());
/// # Ok::<(), millpond::Error>(())
/// ```
///
/// Ticks that a [`restore`](World::restore) undid are not played, so a game that rolls back is
/// replayed as it finally went.
#[derive(Clone)]
pub struct Replay {
    history: Arc<History>,
    world: World,
    /// How many turns have been played.
    played: usize,
    /// Whether the calls of the next have been made, as they have where a diff stops.
    is_mid_turn: bool,
    bookmarks: BTreeMap<usize, Snapshot>,
}

brief_debug!(Replay, |it| { tick: it.world.tick(), last_tick: it.last_tick() });

impl Replay {
    /// Whether `bytes` begin as those of a recording do.
    pub fn is_recorded(bytes: &[u8]) -> bool {
        RECORDING.begins(bytes)
    }

    /// Opens a recording at its first tick. One that was cut short has every tick that is whole.
    ///
    /// # Errors
    /// [`Error::BadSave`], if the bytes are damaged, in a newer format, or end within the first state.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let history = Arc::new(History::read(bytes.into())?);
        let world = first_world(&history)?;
        Ok(Self { history, world, played: 0, is_mid_turn: false, bookmarks: BTreeMap::new() })
    }

    /// The world, as far as it has been played.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, to set its cosmetics, focus or instruction set. Any edit would part it from the recording.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The same, to carry on from.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The tick that it begins at.
    pub fn first_tick(&self) -> u64 {
        self.history.first_tick
    }

    /// The tick that it ends at.
    pub fn last_tick(&self) -> u64 {
        let end = |turn: &Turn| turn.tick + u64::from(turn.steps);
        self.history.turns.last().map_or(self.first_tick(), end)
    }

    /// Whether it lacks the end that [`World::stop_recording`] writes, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.history.turns.last().is_none_or(|turn| turn.steps)
    }

    /// The [`SIM_VERSION`] that it was made under. If that is not this release's, its hashes cannot be checked: it
    /// plays under this release's physics, and any call that is refused is passed over.
    pub fn sim_version(&self) -> u32 {
        self.history.sim_version
    }

    fn is_checked(&self) -> bool {
        self.history.sim_version == SIM_VERSION
    }

    /// Makes the next tick's calls, and steps. At the end it makes any calls that followed the last
    /// step, and returns false.
    ///
    /// # Errors
    /// [`Error::Diverged`], if a recorded hash differs or a recorded call is refused. The tick has
    /// been played all the same, so it can go on.
    pub fn step(&mut self) -> Result<bool> {
        let history = self.history.clone();
        let Some(turn) = history.turns.get(self.played) else { return Ok(false) };
        let made = self.make_calls(turn);
        self.finish(turn);
        made?;
        let parts = Vec::from_iter(self.false_hashes(turn).map(|(part, _)| part.name()));
        if parts.is_empty() {
            return Ok(turn.steps);
        }
        let reason = format!("the hash of its {} is not the one recorded", parts.join(" and "));
        Err(Error::Diverged { tick: self.world.tick(), reason })
    }

    /// Goes back or on to `tick`, before that tick's calls, or as near to it as the recording goes.
    ///
    /// # Errors
    /// As for [`step`](Self::step). It stops where that fails.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        let goal = self.history.turns.partition_point(|turn| turn.tick < tick);
        let is_past = (goal, false) < (self.played, self.is_mid_turn);
        match self.bookmarks.range(..=goal).next_back() {
            Some((&played, snapshot)) if is_past || played > self.played => {
                self.world.restore(snapshot);
                (self.played, self.is_mid_turn) = (played, false);
            }
            None if is_past => {
                self.world.restore(&first_world(&self.history)?.snapshot());
                (self.played, self.is_mid_turn) = (0, false);
            }
            _ => {}
        }
        while self.played < goal {
            self.leave_bookmark(goal);
            self.step()?;
        }
        // Only a state that was loaded leaps to its tick. The next step loads it again.
        if let Some(turn) = self
            .history
            .turns
            .get(goal)
            .filter(|turn| turn.tick == tick && self.world.tick() < tick)
            && let Some(entry) = self.history.calls_of(turn).next()
        {
            self.world.restore(&world_of(&self.history, entry)?.snapshot());
        }
        Ok(())
    }

    fn leave_bookmark(&mut self, goal: usize) {
        let left = goal - self.played;
        if !self.is_mid_turn
            && left >= NEAREST_BOOKMARK
            && left.is_power_of_two()
            && left.ilog2().is_multiple_of(2)
        {
            if self.bookmarks.len() >= MOST_BOOKMARKS {
                let farthest = self.bookmarks.keys().copied().max_by_key(|it| it.abs_diff(goal));
                self.bookmarks.retain(|&played, _| Some(played) != farthest);
            }
            self.bookmarks.insert(self.played, self.world.snapshot());
        }
    }

    /// Makes all that it can, and fails with the first that is refused.
    fn make_calls(&mut self, turn: &Turn) -> Result<()> {
        if std::mem::replace(&mut self.is_mid_turn, true) {
            return Ok(());
        }
        let mut outcome = Ok(());
        for call in self.history.calls_of(turn) {
            let purpose = Purpose::Make(&mut self.world);
            let made = match Entry::read(&mut self.history.decoder(call), purpose) {
                Ok(Entry::Load { tick, saved }) => {
                    load(tick, saved).map(|loaded| self.world.restore(&loaded.snapshot()))
                }
                Err(cause) if self.is_checked() => {
                    let reason = format!("a recorded call is refused: {cause}");
                    Err(Error::Diverged { tick: turn.tick, reason })
                }
                _ => Ok(()),
            };
            outcome = outcome.and(made);
        }
        outcome
    }

    fn finish(&mut self, turn: &Turn) {
        (self.played, self.is_mid_turn) = (self.played + 1, false);
        if turn.steps {
            self.world.step();
        }
    }

    /// Each part whose hash after `turn` is not as recorded, with the recorded one.
    fn false_hashes(&self, turn: &Turn) -> impl Iterator<Item = (Part, u64)> + use<> {
        let recorded = turn.hashes.as_deref().filter(|_| self.is_checked());
        let both = recorded.map(|&recorded| (recorded, self.world.hashes().in_order()));
        both.into_iter().flat_map(|(recorded, found)| {
            let each = Part::ALL.into_iter().zip(recorded);
            each.filter(move |&(part, hash)| found[part as usize] != hash)
        })
    }
}

fn first_world(history: &History) -> Result<World> {
    world_of(history, history.first_state())
}

fn world_of(history: &History, entry: &[u8]) -> Result<World> {
    match Entry::read(&mut history.decoder(entry), Purpose::Skip)? {
        Entry::Load { tick, saved } => load(tick, saved),
        _ => Err(RECORDING.refusal("it holds no first state")),
    }
}

fn load(tick: u64, saved: &[u8]) -> Result<World> {
    World::from_bytes(saved)
        .and_then(|world| {
            require(world.tick() == tick, "a world of the wrong tick").map(|()| world)
        })
        .map_err(|error| RECORDING.blame(error))
}
