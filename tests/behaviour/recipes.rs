//! Each scene in examples/recipes does what it says.

use millpond::level::Level;
use millpond::{EntityId, PoolId, World};

use crate::support::*;

fn scene(name: &str) -> World {
    let path = format!("{}/examples/recipes/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Level::open(path, &Default::default()).unwrap().to_world().unwrap()
}

/// The scene, its pool and its first entity.
fn recipe(name: &str) -> (World, PoolId, EntityId) {
    let world = scene(name);
    let (pool, entity) =
        (world.pools().next().unwrap().id(), world.entities().next().unwrap().id());
    (world, pool, entity)
}

#[test]
fn the_whirlpool_spins_dips_and_drains() {
    let ((mut world, pool, driftwood), mut turned) = (recipe("whirlpool"), 0.0);
    watch(&mut world, 3.0, |world| {
        let ([x, y], [vx, vy]) = (position(world, driftwood), velocity(world, driftwood));
        turned +=
            ((x - 240.0) * vy - (y - 165.0) * vx) / (x - 240.0).hypot(y - 165.0).powi(2) / 60.0;
    });
    assert!(turned < -1.5, "it went {turned} radians round");
    assert!(world.surface_at([240.0, 0.0]).unwrap().y > level(&world, pool) + 10.0);
    assert_eq!(volume(&world, pool), 72_000.0 - 900.0);
}

#[test]
fn the_drain_empties_the_pond_on_time() {
    let (mut world, _, floater) = recipe("drain");
    let events = run(&mut world, 12.0);
    assert_eq!(events.iter().find(|event| event.kind.name() == "ran_dry").unwrap().tick, 600);
    assert_eq!(position(&world, floater)[1], 240.0);
}

#[test]
fn the_spout_falls_fills_and_pushes() {
    let (mut world, pool, floater) = recipe("spout");
    run(&mut world, 1.0);
    assert_eq!(world.waterfalls().len(), 1);
    run(&mut world, 9.0);
    assert!(position(&world, floater)[0] > 130.0);
    assert_eq!(level(&world, pool), 85.0);
}

#[test]
fn the_current_carries_only_what_is_in_it() {
    let (mut world, _, floater) = recipe("current");
    run(&mut world, 8.0);
    assert_near!(velocity(&world, floater)[0], 80.0, 0.5);
    assert_eq!(position(&world, world.find_entity("stone").unwrap()), [60.0, 240.0]);
}

#[test]
fn the_weir_holds_its_level_until_it_is_disabled() {
    let (mut world, pool, _) = recipe("weir");
    run(&mut world, 5.0);
    watch(&mut world, 30.0, |world| assert_near!(level(world, pool), 70.0, 0.5));
    let (weir, def) = world.sources().next().unwrap();
    world.set_source(weir, def.placement(def.placement.enabled(false))).unwrap();
    run(&mut world, 5.0);
    assert_near!(level(&world, pool), 100.0, 0.5);
}

#[test]
fn the_surge_rocks_the_crate_and_dies_away() {
    let ((mut world, pool, floater), mut rocked) = (recipe("surge"), 0.0_f32);
    watch(&mut world, 30.0, |world| {
        rocked = rocked.max((position(world, floater)[1] - 100.0).abs())
    });
    assert!(rocked > 1.0, "it moved {rocked} px");
    assert!(!world.pool(pool).unwrap().is_awake());
}

#[test]
fn the_dam_empties_and_its_lava_sets() {
    let (mut world, ..) = recipe("dam");
    let (lake, floater) =
        (world.find_pool("valley/0").unwrap(), world.find_entity("crate").unwrap());
    assert!(count(&run(&mut world, 30.0), "reacted") > 0);
    assert!(volume(&world, lake) < 100.0 && position(&world, floater)[0] > 384.0);
    assert!(world.is_solid_at([650.0, 270.0]));
}

#[test]
fn the_holed_barge_lists_and_recovers() {
    let (mut world, _, barge) = recipe("holed");
    let list = |world: &World| world.entity(barge).unwrap().angle().to_degrees();
    run(&mut world, 7.0);
    assert!(list(&world) < -8.0, "she lists by {}°", list(&world));
    run(&mut world, 8.0);
    assert!(list(&world).abs() < 2.0 && world.compartments().all(|hold| hold.volume() == 0.0));
}

#[test]
fn the_submarine_dives_and_surfaces_with_her_crew_dry() {
    let ((mut world, _, submarine), mut deepest) = (recipe("submarine"), 0.0_f32);
    let events =
        watch(&mut world, 20.0, |world| deepest = deepest.max(position(world, submarine)[1]));
    assert!(deepest > 190.0 && position(&world, submarine)[1] < 125.0);
    assert!(events.iter().all(|event| event.entity.is_none_or(|id| id == submarine)));
}

#[test]
fn the_raft_rides_the_river_onto_the_lake_with_its_load() {
    let (mut world, _, raft) = recipe("river");
    run(&mut world, 25.0);
    assert!(position(&world, raft)[0] > 700.0);
    assert_eq!(
        world.entity(world.find_entity("crate").unwrap()).unwrap().standing_on(),
        Some(raft)
    );
    assert_balanced(&world);
}

#[test]
fn the_wave_carries_the_box_up_the_beach_and_leaves_it() {
    let mut world = scene("beach");
    let stranded = world.find_entity("box").unwrap();
    run(&mut world, 10.0);
    assert!(position(&world, stranded)[0] > 700.0 && immersion(&world, stranded) == 0.0);
}
