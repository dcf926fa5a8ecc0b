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
fn level(entities: usize, ticks: usize, shrinks: bool) -> f64 {
    bytes_held(|world| {
        add_basins(world, POOLS, COLUMNS, 0).unwrap();
        let mut rains = Vec::new();
        for tick in 0..ticks + 420 {
            rains.extend(
                (tick < ticks).then(|| Rain::start(world, entities / ticks, tick as u64).unwrap()),
            );
            rains.iter().for_each(|rain| rain.fall(world));
            world.step();
            if shrinks && tick == 60 {
                world.shrink_to_fit();
            }
        }
    })
}

fn main() {
    let (bare, empty) = (pools(true), level(0, 1, false));
    println!("a pool, columns aside: {:.0} B", bare / POOLS as f64);
    println!("a column: {:.1} B", (pools(false) - bare) / POOLS as f64 / f64::from(COLUMNS));
    // Buffers keep their peak, which can be an Enter for half of the entities on one tick.
    for (how, ticks, shrinks) in [
        ("arriving over 50 ticks", 50, false),
        ("all arriving at once", 1, false),
        ("the same with shrink_to_fit once they have landed", 1, true),
    ] {
        let bytes = (level(ENTITIES, ticks, shrinks) - empty) / ENTITIES as f64;
        println!("a plain entity, {how}: {bytes:.1} B");
    }
}
