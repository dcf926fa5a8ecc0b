//! Liquid that finds its own way: in every world, and with `free_liquid`.

#[allow(dead_code, reason = "it is shared with the behaviour tests")]
#[path = "../behaviour/support.rs"]
mod support;

mod caves;
mod digging;
mod mixing;
mod painted;
mod together;

use millpond::*;

fn cells(def: WorldDef, rows: &[&str]) -> World {
    let mut world = World::new(def).unwrap();
    let region = RegionDef::new().cells("cave", [0.0; 2], 16.0, rows, PoolSettings::default());
    world.add_region(&region.unwrap()).unwrap();
    world
}

fn free(rows: &[&str]) -> World {
    cells(WorldDef::default().free_liquid(true), rows)
}

fn is_asleep(world: &World) -> bool {
    world.falling_volume() == 0.0 && !world.pools().any(|pool| pool.is_awake())
}

/// Nothing is lost, and no pool holds more than it has room for but by the give of a full one.
#[track_caller]
fn assert_sound(world: &World) {
    let held = (support::total_volume(world) + world.falling_volume()) * Ledger::UNITS;
    assert_eq!(
        held as i128,
        world.ledger().added - world.ledger().removed,
        "at tick {}",
        world.tick()
    );
    for pool in world.pools() {
        let give = 1e-4 * f64::from(pool.size()[0]) * 2000.0;
        assert!(
            pool.volume() <= pool.capacity() + give,
            "{pool:?} holds {} in room for {} at tick {}",
            pool.volume(),
            pool.capacity(),
            world.tick()
        );
    }
}

/// Steps until it sleeps, and returns all that happened.
#[track_caller]
fn settle(world: &mut World) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..300 {
        events.extend(support::watch(world, 1.0, |world| assert_sound(world)));
        if is_asleep(world) {
            return events;
        }
    }

    panic!("it is still awake");
}

#[track_caller]
fn surface(world: &World, point: [f32; 2]) -> f32 {
    world.surface_at(point).unwrap().y
}
