//! millpond inside a server or another engine: hosted bodies, rollback, saved worlds and rooms.

mod allocation;
mod bad_bytes;
mod bad_input;
mod batch;
mod diff;
mod every_call;
mod frame;
mod frames;
mod hashes;
mod hosted;
mod recording;
mod rollback;
mod saved;
#[path = "../portable/scenes.rs"]
mod scenes;
mod volumes;
mod weir;

use millpond::{Event, PoolDef, World, WorldDef};
use scenes::{EVERYTHING, Scene};

/// A pool from x = -1,000 to 1,000, with its surface at y = 0.
fn pond() -> World {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_pool(PoolDef::rect([-1000.0, 0.0], [2000.0, 400.0]).name("pond")).unwrap();
    world
}

/// Plays a scene on, and returns the events.
fn play(scene: &Scene, world: &mut World, ticks: u64) -> Vec<Event> {
    let tick = |_| {
        scene.tick(world).unwrap();
        world.events().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}

/// The world with every feature, at a tick.
fn everything_at(tick: u64) -> World {
    let mut world = EVERYTHING.build().unwrap();
    play(&EVERYTHING, &mut world, tick);
    world
}
