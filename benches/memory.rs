//! The bytes that the huge level holds for each column and each plain entity.

use std::alloc::System;

use millpond::stress::{Rain, add_basins};
use millpond::{World, WorldDef};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const POOLS: usize = 10_000;

/// After a whole cycle of rain, with spare capacity and scratch buffers counted.
fn bytes_held(columns: u32, entities: usize) -> f64 {
    let region = Region::new(ALLOCATOR);
    let mut world = World::new(WorldDef::default().sleep(false)).unwrap();
    world.set_cosmetics(false);
    add_basins(&mut world, POOLS, columns, 0).unwrap();
    let rain = Rain::start(&mut world, entities, 0).unwrap();
    for _ in 0..420 {
        rain.fall(&mut world);
        world.step();
    }
    drop(rain);
    let change = region.change();
    (change.bytes_allocated - change.bytes_deallocated) as f64
}

fn main() {
    let [one_column, dry, wet] =
        [(1, 0), (100, 0), (100, 100_000)].map(|(columns, entities)| bytes_held(columns, entities));
    println!("a pool with its basin: {:.0} B", one_column / POOLS as f64);
    println!(
        "a column, with its share of the grid: {:.1} B",
        (dry - one_column) / (99 * POOLS) as f64
    );
    println!("a plain entity: {:.1} B", (wet - dry) / 100_000.0);
}
