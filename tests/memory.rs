//! What a world allocates. The allocator's counts are global, so this is one test in a binary of
//! its own.
#![cfg(feature = "level")]

use std::alloc::System;

use millpond::stress::{Rain, add_basins};
use millpond::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn memory_follows_what_is_there() -> Result<()> {
    two_pools_cost_the_same_however_far_apart()?;
    a_burst_can_be_given_back()?;
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(a_steady_step_allocates_nothing)?;
    }
    Ok(())
}

fn two_pools_cost_the_same_however_far_apart() -> Result<()> {
    let bytes = |apart: f32| -> Result<usize> {
        let (region, mut world) = (Region::new(ALLOCATOR), World::new(WorldDef::default())?);
        for at in [0.0, apart] {
            world.add_pool(PoolDef::rect([at, at], [600.0, 150.0]))?;
        }
        Ok(region.change().bytes_allocated)
    };
    // Both are whole grid cells apart, so that the pools cover equally many.
    assert!(bytes(1_024_000.0)? <= bytes(768.0)?);
    Ok(())
}

fn a_burst_can_be_given_back() -> Result<()> {
    let mut world = World::new(WorldDef::default())?;
    add_basins(&mut world, 10, 100, 1)?;
    Rain::start(&mut world, 2000, 1)?;
    world.step();
    let burst = size_of_val(world.events());
    world.step();
    let (mut twin, region) = (world.clone(), Region::new(ALLOCATOR));
    world.shrink_to_fit();
    assert!(region.change().bytes_deallocated > burst && burst > 10_000);
    assert_eq!(world.events(), twin.events());
    [&mut world, &mut twin].into_iter().for_each(World::step);
    assert_eq!(world.hash(), twin.hash());
    Ok(())
}

/// Large enough to fork, with every feature at work.
fn busy_world() -> Result<(World, Rain)> {
    let mut world = World::new(WorldDef::default())?;
    add_basins(&mut world, 400, 100, 1)?;
    let rain = Rain::start(&mut world, 6000, 1)?;
    let pools: Vec<_> = world.pools().map(|pool| pool.id()).collect();
    world.add_force(ForceDef::vortex(
        Placement::at(Footprint::ellipse([300.0, 40.0], [200.0; 2])),
        200.0,
    ))?;
    world.add_wave_maker(WaveMakerDef::new(Placement::in_pool(pools[1]), 5.0, 100.0))?;
    world.set_pool_settings(
        pools[2],
        PoolSettings::default().ripples(RippleDef::default().cosmetic(true)),
    )?;

    let sea = world.add_pool(PoolDef::ocean(-2000.0, 300.0).swell(Swell::new(12.0, 200.0)))?;
    let tank =
        world.add_pool(PoolDef::rect([0.0, -2400.0], [100.0, 80.0]).rim(-2400.0).basin(true))?;
    let lava = PoolDef::rect([400.0, -2400.0], [100.0, 80.0]).liquid(LiquidId::LAVA).basin(true);
    world.add_pool(lava)?;
    world.add_source(SourceDef::add(Placement::in_pool(tank), 2000.0).velocity([20.0, 0.0]))?;
    world.add_link(LinkDef::new(tank, sea, -2330.0, 4.0))?;
    world.spawn(EntityDef::rect([450.0, -2420.0], [16.0; 2]).rotates(true).density(4.0))?;
    world.spawn(EntityDef::hull(
        [900.0, -2000.0],
        [Part::pontoon([0.0; 2], 9.0), Part::rect([20.0, 0.0], [30.0, 8.0])],
    ))?;
    world.spawn(EntityDef::rect([800.0, -1990.0], [16.0; 2]).hosted(true))?;
    world.spawn(
        EntityDef::rect([700.0, -1900.0], [16.0, 32.0])
            .swimmer(SwimmerDef::default().floats(false)),
    )?;
    Ok((world, rain))
}

/// A step is steady once nothing outgrows its peak, which a replay of the same ticks ensures.
fn a_steady_step_allocates_nothing() -> Result<()> {
    let (mut world, rain) = busy_world()?;
    let play = |world: &mut World| {
        for _ in 0..200 {
            rain.fall(world);
            world.step();
        }
    };
    play(&mut world);
    let start = world.snapshot();
    play(&mut world);
    assert!(world.counts().awake_entities > 5000 && world.waterfalls().len() > 1);
    world.restore(&start);
    play(&mut world);
    world.restore(&start);

    let region = Region::new(ALLOCATOR);
    play(&mut world);
    let change = region.change();
    assert_eq!((change.allocations, change.reallocations), (0, 0));
    Ok(())
}
