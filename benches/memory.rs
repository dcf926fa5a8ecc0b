//! The bytes that the huge level holds for each column and each plain entity, with spare capacity
//! and scratch buffers counted.

use std::alloc::System;

use millpond::stress::{Rain, add_basins};
use millpond::{PoolDef, RippleDef, World, WorldDef};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const POOLS: usize = 10_000;
const COLUMNS: u32 = 100;
const ENTITIES: usize = 100_000;

fn bytes_held(build: impl FnOnce(&mut World)) -> f64 {
    let region = Region::new(ALLOCATOR);
    let mut world = World::new(WorldDef::default().sleep(false)).unwrap();
    world.set_cosmetics(false);
    build(&mut world);
    let change = region.change();
    (change.bytes_allocated - change.bytes_deallocated) as f64
}

/// Pools whose ripples are cosmetic have no columns here, and are otherwise the same.
fn pools(cosmetic: bool) -> f64 {
    let ripples = RippleDef::default().column_count(COLUMNS).cosmetic(cosmetic);
    bytes_held(|world| {
        for pool in 0..POOLS {
            let corner = [pool % 100, pool / 100].map(|place| 700.0 * place as f32);
            world.add_pool(PoolDef::rect(corner, [600.0, 120.0]).ripples(ripples)).unwrap();
        }
        world.step();
    })
}

/// Entities arrive over `ticks`, and then rain for a whole cycle.
fn level(entities: usize, ticks: usize) -> f64 {
    bytes_held(|world| {
        add_basins(world, POOLS, COLUMNS, 0).unwrap();
        let mut rains = Vec::new();
        for tick in 0..ticks + 420 {
            rains.extend(
                (tick < ticks).then(|| Rain::start(world, entities / ticks, tick as u64).unwrap()),
            );
            rains.iter().for_each(|rain| rain.fall(world));
            world.step();
        }
    })
}

fn main() {
    let (bare, empty) = (pools(true), level(0, 1));
    println!("a pool, columns aside: {:.0} B", bare / POOLS as f64);
    println!("a column: {:.1} B", (pools(false) - bare) / POOLS as f64 / f64::from(COLUMNS));
    println!(
        "a plain entity, arriving over 50 ticks: {:.1} B",
        (level(ENTITIES, 50) - empty) / ENTITIES as f64
    );
    // Buffers keep their peak, which is then an Enter for half of the entities on one tick.
    println!(
        "a plain entity, all arriving at once: {:.1} B",
        (level(ENTITIES, 1) - empty) / ENTITIES as f64
    );
}
