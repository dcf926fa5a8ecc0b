//! The workload of `millpond stress`, for the benchmark and the playground. It is not part of the API.

use millpond::stress;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::error::Result;
use crate::world::World;

#[wasm_bindgen]
pub fn add_basins(world: &mut World, pools: usize, columns: u32) -> Result<()> {
    Ok(stress::add_basins(&mut world.world, pools, columns, 0)?)
}

#[wasm_bindgen]
pub struct Rain(stress::Rain);

#[wasm_bindgen]
impl Rain {
    pub fn start(world: &mut World, count: usize) -> Result<Self> {
        Ok(Self(stress::Rain::start(&mut world.world, count, 0)?))
    }

    pub fn fall(&self, world: &mut World) {
        self.0.fall(&mut world.world);
    }

    /// Rows of an entity's index, x and y.
    pub fn drops(&self, tick: u32) -> Vec<f32> {
        self.0.drops(tick.into()).flat_map(|(id, [x, y])| [id.index() as f32, x, y]).collect()
    }

    /// The width and height of each entity's box.
    pub fn sizes(world: &World) -> Vec<f32> {
        let size = |entity: millpond::EntityRef| match entity.shape() {
            millpond::EntityShape::Rect { size, .. } => size,
            millpond::EntityShape::Circle { radius, .. } => [2.0 * radius; 2],
            _ => [0.0; 2],
        };
        world.world.entities().flat_map(size).collect()
    }
}
