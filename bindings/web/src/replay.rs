//! Playing recordings.

use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::error::{Result, whole};
use crate::world::World;

#[wasm_bindgen]
pub struct Replay(millpond::Replay);

#[wasm_bindgen]
impl Replay {
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self(millpond::Replay::from_bytes(bytes)?))
    }

    pub fn first_world(&self) -> World {
        self.0.world().clone().into()
    }

    pub fn about(&self) -> String {
        let all = json!({
            "first_tick": self.0.first_tick(), "last_tick": self.0.last_tick(),
            "cut_short": self.0.is_cut_short(), "sim_version": self.0.sim_version(),
        });
        all.to_string()
    }

    pub fn step(&mut self, world: &mut World) -> Result<bool> {
        self.lend(world, millpond::Replay::step)
    }

    pub fn seek(&mut self, world: &mut World, tick: f64) -> Result<()> {
        let tick = whole("the tick", tick, 1 << 53)?;
        self.lend(world, |replay| replay.seek(tick))
    }
}

impl Replay {
    /// JavaScript holds the world, so that it can be read and drawn as any other is.
    fn lend<T>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut millpond::Replay) -> millpond::Result<T>,
    ) -> Result<T> {
        std::mem::swap(self.0.world_mut(), &mut world.world);
        let outcome = work(&mut self.0);
        std::mem::swap(self.0.world_mut(), &mut world.world);
        Ok(outcome?)
    }
}
