//! Solids hold bodies in, and keep liquid off them.

use std::f32::consts::TAU;

use millpond::{
    EntityDef, LiquidId, Part, Placement, PoolDef, SourceDef, SwimmerDef, World, limits,
};

use crate::support::*;

const ROOM: f32 = 400.0;

/// A square from the origin, walled all round.
fn room(wall: f32) -> World {
    let across = ROOM + 2.0 * wall;
    let [top, bottom] = [-wall, ROOM].map(|y| [-wall, y, across, wall]);
    let [left, right] = [-wall, ROOM].map(|x| [x, 0.0, wall, ROOM]);
    among([top, bottom, left, right].map(block))
}

fn boat(at: [f32; 2]) -> EntityDef {
    let hull = Part::polygon([[-60.0, -10.0], [60.0, -10.0], [40.0, 14.0], [-40.0, 14.0]]);
    let keel = Part::rect([0.0, 18.0], [30.0, 6.0]).density(3.0);
    EntityDef::hull(at, [hull, keel, Part::pontoon([70.0, 0.0], 6.0)])
}

fn lava(position: [f32; 2], size: [f32; 2]) -> PoolDef {
    PoolDef::rect(position, size).liquid(LiquidId::LAVA)
}

#[test]
fn nothing_that_is_thrown_leaves_a_closed_room() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
    for (wall, is_flooded) in [(4.0, false), (16.0, true), (200.0, false), (200.0, true)] {
        let mut world = room(wall);
        if is_flooded {
            world.add_pool(PoolDef::rect([0.0, 250.0], [ROOM, 150.0])).unwrap();
        }
        for throw in 0..2500 {
            let at = [between(100.0, 300.0), between(100.0, 300.0)];
            let size = [between(2.0, 120.0), between(2.0, 40.0)];
            let def = match throw % 6 {
                0 => EntityDef::rect(at, size),
                1 => EntityDef::circle(at, size[1]),
                2 => EntityDef::rect(at, size).swimmer(SwimmerDef::default()),
                3 => EntityDef::rect(at, size).rotates(true),
                4 => EntityDef::circle(at, size[1]).rotates(true),
                _ => boat(at),
            };
            let (fastest, turns) =
                (limits::SPEED.powf(between(0.5, 0.999)), f32::from(throw % 6 > 2));
            let def = def.velocity([between(-fastest, fastest), between(-fastest, fastest)]);
            let def = def.angle(turns * between(0.0, TAU)).spin(turns * between(-30.0, 30.0));
            world.spawn(def.density(between(0.2, 3.0))).unwrap();
        }
        watch(&mut world, 1.5, |world| {
            for entity in world.entities() {
                let is_inside = entity.position().iter().all(|px| (0.0..ROOM).contains(px));
                assert!(is_inside, "{entity:?} is through a wall of {wall} px");
            }
        });
    }
}

#[test]
fn a_boat_thrown_into_a_corner_comes_down() {
    let mut world = room(200.0);
    let def = boat([247.76, 141.43]).velocity([296.42, -270.33]).density(1.2821);
    let boat = world.spawn(def.angle(40_f32.to_radians()).spin(57_f32.to_radians())).unwrap();
    run(&mut world, 30.0);
    assert_near!(position(&world, boat)[1], ROOM - 21.0, 0.1);
}

#[test]
fn a_crate_that_overlaps_any_corner_is_nudged_into_the_room() {
    for [x, y] in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        let (mut world, at) = (room(16.0), [x, y].map(|side| 15.0 + 370.0 * side));
        let cargo = world.spawn(cube(at, 32.0, 0.5)).unwrap();
        run(&mut world, 3.0);
        assert_eq!(position(&world, cargo), [16.0 + 368.0 * x, 384.0]);
    }
}

#[test]
fn a_rolling_ball_and_an_idle_swimmer_fall_asleep() {
    let mut world = among([[-1e5, 0.0, 2e5, 16.0]].map(block));
    let ball = EntityDef::circle([0.0, -8.0], 8.0).rotates(true);
    for speed in [3.0, 100.0] {
        world.spawn(ball.clone().velocity([speed, 0.0])).unwrap();
    }
    let swimmer = EntityDef::rect([-50.0, -15.0], [14.0, 30.0]).swimmer(SwimmerDef::default());
    world.spawn(swimmer).unwrap();
    run(&mut world, 30.0);
    assert_eq!(world.counts().awake_entities, 0);
}

#[test]
fn a_thin_lid_keeps_lava_from_whatever_falls_on_it() {
    let mut world = among([[0.0, 1000.0, 300.0, 4.0]].map(block));
    world.add_pool(lava([0.0, 1004.0], [300.0, 100.0])).unwrap();
    for (drop, rotates) in (0..40).flat_map(|drop| [(drop, false), (drop, true)]) {
        let def = cube([150.0, 880.0 - 10.0 * drop as f32], 20.0, 0.5);
        world.spawn(def.rotates(rotates)).unwrap();
    }
    assert_eq!(run(&mut world, 5.0), []);
}

#[test]
fn a_plank_aslant_over_lava_is_not_burnt_through_its_box() {
    let banks =
        [[-100.0, 70.0, 100.0, 90.0], [60.0, 100.0, 20.0, 60.0], [80.0, 130.0, 200.0, 30.0]];
    let mut world = among(banks.map(block));
    world.add_pool(lava([0.0, 104.0], [60.0, 36.0])).unwrap();
    let plank = EntityDef::hull([45.0, 83.0], [Part::rect([0.0; 2], [180.0, 6.0])]);
    world.spawn(plank.angle(20.5_f32.to_radians())).unwrap();
    assert_eq!(run(&mut world, 10.0), []);
}

#[test]
fn lava_that_has_ebbed_just_below_a_ledge_lets_go_of_what_stands_there() {
    let mut world = among([[100.0, 100.0, 100.0, 100.0]].map(block));
    let pit = world.add_pool(lava([0.0, 96.0], [200.0, 104.0]).basin(true)).unwrap();
    world.add_source(SourceDef::remove(Placement::in_pool(pit), 2000.0).total(900.0)).unwrap();
    let cargo = world.spawn(cube([110.0, 90.0], 20.0, 5.0)).unwrap();
    let events = run(&mut world, 20.0);
    assert_eq!((count(&events, "enter"), count(&events, "exit")), (1, 1));
    assert!(world.entity(cargo).unwrap().damage() < 50.0);
}
