//! The scene that is shown when no level is given, and the script that keeps it moving.

use anyhow::Result;
use millpond::level::Level;
use millpond::{EntityEdit, EntityId, SwimInput, World};

/// The top left corner and the size of the part that is meant to be seen.
pub const FRAME: [[f32; 2]; 2] = [[0.0, 4.0], [960.0, 540.0]];

/// The script repeats after this many ticks.
const ROUND: u64 = 360;
/// Where the diver heads in each quarter of a round.
const DIVE: [[f32; 2]; 4] = [[620.0, 370.0], [540.0, 410.0], [510.0, 300.0], [560.0, 270.0]];
/// When in a round the crate is thrown in again, from where and how fast.
const THROW: (u64, [f32; 2], [f32; 2]) = (10, [390.0, -30.0], [36.0, 0.0]);

pub fn world() -> Result<World> {
    Ok(Level::from_scene(include_str!("showcase.toml"))?.to_world()?)
}

#[derive(Debug, Clone)]
pub struct Script {
    /// `None` once a player has taken over.
    pub diver: Option<EntityId>,
    thrown: EntityId,
}

impl Script {
    pub fn new(world: &World) -> Option<Self> {
        Some(Self { diver: world.find_entity("diver"), thrown: world.find_entity("crate")? })
    }

    /// Edits that the world refuses, because an entity is gone, are left out.
    pub fn play(&self, world: &mut World) {
        let (moment, (when, from, velocity)) = (world.tick() % ROUND, THROW);
        if moment == when {
            let throw = [
                EntityEdit::Teleport(from),
                EntityEdit::Velocity(velocity),
                EntityEdit::Turn { angle: 0.3, spin: 2.0 },
            ];
            world.edit_all(&throw.map(|edit| (self.thrown, edit))).ok();
        }
        if let Some(diver) = self.diver.and_then(|diver| world.entity(diver).ok()) {
            let (goal, at) = (DIVE[(moment * 4 / ROUND) as usize], diver.position());
            let heading = [0, 1].map(|axis| ((goal[axis] - at[axis]) / 40.0).clamp(-1.0, 1.0));
            world.edit(diver.id(), EntityEdit::Steer(SwimInput::toward(heading))).ok();
        }
    }
}
