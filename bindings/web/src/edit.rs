//! Changing a world.

use millpond::level::LevelError;
use millpond::level::keys::Keys;
use millpond::{LiquidId, RegionVolumes};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::error::{Failure, Result};
use crate::id::{self, Id};
use crate::world::World;

type Keyed<T> = std::result::Result<T, LevelError>;

impl World {
    fn apply<T>(
        &mut self,
        toml: String,
        call: impl FnOnce(&Keys, &mut millpond::World) -> Keyed<T>,
    ) -> Result<T> {
        call(&Keys::new(toml, id::read_bits), &mut self.world).map_err(Failure::of_options)
    }

    /// Adds one, or replaces an `old` one.
    fn put<I: Id>(
        &mut self,
        old: Option<f64>,
        toml: String,
        put: fn(&Keys, Option<I>, &mut millpond::World) -> Keyed<I>,
    ) -> Result<f64> {
        let old = old.map(I::read).transpose()?;
        self.apply(toml, |keys, world| put(keys, old, world)).map(I::number)
    }

    fn liquid(&self, name: &str) -> Result<LiquidId> {
        self.world
            .find_liquid(name)
            .ok_or_else(|| Failure::new(format!("there is no liquid named {name:?}")))
    }
}

pub fn read_volumes(bytes: Option<Vec<u8>>) -> Result<Option<RegionVolumes>> {
    Ok(bytes.as_deref().map(RegionVolumes::from_bytes).transpose()?)
}

#[wasm_bindgen]
impl World {
    pub fn add_pool(&mut self, toml: String) -> Result<f64> {
        self.apply(toml, Keys::add_pool).map(Id::number)
    }

    pub fn set_pool(&mut self, id: f64, toml: String) -> Result<()> {
        let id = Id::read(id)?;
        self.apply(toml, |keys, world| keys.set_pool(id, world))
    }

    pub fn move_pool(&mut self, id: f64, x: f32, y: f32) -> Result<()> {
        Ok(self.world.move_pool(Id::read(id)?, [x, y])?)
    }

    pub fn resize_pool(&mut self, id: f64, width: f32, depth: f32) -> Result<()> {
        Ok(self.world.resize_pool(Id::read(id)?, [width, depth])?)
    }

    pub fn set_level(&mut self, id: f64, y: f32, seconds: f32) -> Result<()> {
        Ok(self.world.set_level(Id::read(id)?, y, seconds)?)
    }

    pub fn remove_pool(&mut self, id: f64) -> Result<()> {
        Ok(self.world.remove_pool(Id::read(id)?)?)
    }

    pub fn put_channel(&mut self, old: Option<f64>, toml: String) -> Result<f64> {
        self.put(old, toml, Keys::put_channel)
    }

    pub fn add_region(&mut self, toml: String, volumes: Option<Vec<u8>>) -> Result<f64> {
        let volumes = read_volumes(volumes)?;
        self.apply(toml, |keys, world| keys.add_region(volumes, world)).map(Id::number)
    }

    pub fn remove_region(&mut self, id: f64) -> Result<Vec<u8>> {
        Ok(self.world.remove_region(Id::read(id)?)?.to_bytes())
    }

    pub fn put_liquid(&mut self, old: Option<String>, toml: String) -> Result<()> {
        let old = old.map(|name| self.liquid(&name)).transpose()?;
        self.apply(toml, |keys, world| keys.put_liquid(old, world))
    }

    pub fn set_reaction(&mut self, toml: String) -> Result<()> {
        self.apply(toml, Keys::set_reaction)
    }

    pub fn add_solid(&mut self, toml: String) -> Result<f64> {
        self.apply(toml, Keys::add_solid).map(Id::number)
    }

    pub fn remove_solid(&mut self, id: f64) -> Result<()> {
        Ok(self.world.remove_solid(Id::read(id)?)?)
    }

    pub fn spawn(&mut self, toml: String) -> Result<f64> {
        self.apply(toml, Keys::spawn).map(Id::number)
    }

    pub fn despawn(&mut self, id: f64) -> Result<()> {
        Ok(self.world.despawn(Id::read(id)?)?)
    }

    pub fn edit(&mut self, toml: String) -> Result<()> {
        self.apply(toml, Keys::edit)
    }

    pub fn put_source(&mut self, old: Option<f64>, toml: String) -> Result<f64> {
        self.put(old, toml, Keys::put_source)
    }

    pub fn remove_source(&mut self, id: f64) -> Result<()> {
        Ok(self.world.remove_source(Id::read(id)?)?)
    }

    pub fn put_force(&mut self, old: Option<f64>, toml: String) -> Result<f64> {
        self.put(old, toml, Keys::put_force)
    }

    pub fn remove_force(&mut self, id: f64) -> Result<()> {
        Ok(self.world.remove_force(Id::read(id)?)?)
    }

    pub fn put_wave_maker(&mut self, old: Option<f64>, toml: String) -> Result<f64> {
        self.put(old, toml, Keys::put_wave_maker)
    }

    pub fn remove_wave_maker(&mut self, id: f64) -> Result<()> {
        Ok(self.world.remove_wave_maker(Id::read(id)?)?)
    }

    pub fn put_link(&mut self, old: Option<f64>, toml: String) -> Result<f64> {
        self.put(old, toml, Keys::put_link)
    }

    pub fn remove_link(&mut self, id: f64) -> Result<()> {
        Ok(self.world.remove_link(Id::read(id)?)?)
    }

    pub fn splash(&mut self, x: f32, y: f32, width: f32, speed: f32) -> Result<bool> {
        Ok(self.world.splash([x, y], width, speed)?)
    }

    pub fn dig(&mut self, x: f32, y: f32, width: f32, height: f32) -> Result<()> {
        Ok(self.world.dig([x, y], [width, height])?)
    }

    pub fn fill(&mut self, x: f32, y: f32, width: f32, height: f32) -> Result<f64> {
        Ok(self.world.fill([x, y], [width, height])?)
    }

    pub fn pour(&mut self, x: f32, y: f32, volume: f64, liquid: &str) -> Result<f64> {
        Ok(self.world.pour([x, y], self.liquid(liquid)?, volume)?)
    }

    pub fn scoop(&mut self, x: f32, y: f32, volume: f64) -> Result<String> {
        let taken = self.world.scoop([x, y], volume)?;
        Ok(json!(taken.map(|it| json!({ "liquid": self.name_of(it.liquid), "volume": it.volume })))
            .to_string())
    }
}
