//! A world's life: making, stepping, keeping and recording one.

use millpond::level::keys::Keys;
use millpond::{Frame, Hashes, RecordingDef};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::bulk::Buffers;
use crate::error::{Failure, Result, whole};
use crate::id;

#[wasm_bindgen]
pub struct World {
    pub(crate) world: millpond::World,
    /// The units of poses and forces.
    pub(crate) frame: Frame,
    pub(crate) buffers: Buffers,
}

impl From<millpond::World> for World {
    fn from(world: millpond::World) -> Self {
        Self { world, frame: Frame::PIXELS, buffers: Buffers::default() }
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Snapshot(millpond::Snapshot);

#[wasm_bindgen]
impl Snapshot {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn tick(&self) -> f64 {
        self.0.tick() as f64
    }

    pub fn copied_bytes(&self) -> usize {
        self.0.copied_bytes()
    }
}

#[wasm_bindgen]
pub fn sim_version() -> u32 {
    millpond::SIM_VERSION
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

#[wasm_bindgen]
impl World {
    pub fn create(toml: String) -> Result<Self> {
        let def = Keys::new(toml, id::read_bits).world_def().map_err(Failure::of_options)?;
        Ok(millpond::World::new(def)?.into())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(millpond::World::from_bytes(bytes)?.into())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.world.to_bytes()
    }

    pub fn duplicate(&self) -> Self {
        Self { frame: self.frame, ..self.world.clone().into() }
    }

    pub fn tick(&self) -> f64 {
        self.world.tick() as f64
    }

    pub fn step(&mut self) {
        self.world.step();
    }

    pub fn advance(&mut self, seconds: f32) -> Result<String> {
        let it = self.world.advance(seconds)?;
        Ok(json!({ "ticks": it.ticks, "fraction": it.fraction, "dropped": it.dropped }).to_string())
    }

    pub fn hash(&self) -> String {
        hex(self.world.hash())
    }

    pub fn hashes(&self) -> String {
        let Hashes { settings, solids, pools, ripples, hydraulics, entities, .. } =
            self.world.hashes();
        let all = json!({
            "settings": hex(settings), "solids": hex(solids), "pools": hex(pools),
            "ripples": hex(ripples), "hydraulics": hex(hydraulics), "entities": hex(entities),
        });
        all.to_string()
    }

    pub fn diff(&self, other: &Self) -> Vec<String> {
        self.world.diff(&other.world).iter().map(ToString::to_string).collect()
    }

    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        self.world.snapshot_into(&mut snapshot.0);
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(&snapshot.0);
    }

    pub fn start_recording(&mut self, hash_interval: Option<f64>) -> Result<()> {
        let mut def = RecordingDef::default();
        if let Some(ticks) = hash_interval {
            def.hash_interval = whole("hash_interval", ticks, u32::MAX.into())? as u32;
        }
        Ok(self.world.start_recording(def)?)
    }

    pub fn take_recording(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.world.write_recording(&mut bytes).map(|()| bytes).map_err(Failure::new)
    }

    pub fn stop_recording(&mut self) -> Vec<u8> {
        self.world.stop_recording()
    }

    pub fn set_sleep(&mut self, sleep: bool) {
        self.world.set_sleep(sleep);
    }

    pub fn set_cosmetics(&mut self, on: bool) {
        self.world.set_cosmetics(on);
    }

    pub fn set_focus(&mut self, x: f32, y: f32, width: f32, height: f32) -> Result<()> {
        Ok(self.world.set_focus(Some(([x, y], [width, height])))?)
    }

    pub fn clear_focus(&mut self) -> Result<()> {
        Ok(self.world.set_focus(None)?)
    }
}
