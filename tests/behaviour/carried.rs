//! Bodies move with the liquid that they are in.

use std::f32::consts::PI;

use millpond::{EntityDef, Placement, PoolDef, SourceDef, Swell, SwimmerDef, World};

use crate::support::*;

/// A shaft whose level starts at zero, and rises at `speed` px/s.
fn shaft(speed: f32) -> World {
    let mut world = world();
    let def = PoolDef::rect([0.0, -1000.0], [100.0, 2000.0]).level(0.0).basin(true);
    let place = Placement::in_pool(world.add_pool(def).unwrap());
    let source = if speed > 0.0 { SourceDef::add } else { SourceDef::remove };
    world.add_source(source(place, 100.0 * speed.abs())).unwrap();
    world
}

#[test]
fn floaters_keep_their_draught_as_the_level_rises_or_falls() {
    for speed in [12.0, 40.0, -20.0] {
        let mut world = shaft(speed);
        let log = cube([50.0, 4.0], 16.0, 0.8);
        let logs = [false, true].map(|rotates| world.spawn(log.clone().rotates(rotates)).unwrap());
        run(&mut world, 15.0);
        for log in logs {
            assert_near!(immersion(&world, log), 0.8, 0.03, "at {speed} px/s");
        }
    }
}

#[test]
fn an_idle_swimmer_keeps_its_head_out_as_the_level_rises_or_falls() {
    for speed in [12.0, 40.0, -20.0] {
        let mut world = shaft(speed);
        let hero = EntityDef::rect([40.0, 8.4], [14.0, 30.0]).swimmer(SwimmerDef::default());
        world.spawn(hero.velocity([0.0, -speed])).unwrap();
        let events = run(&mut world, 20.0);
        let counts = ["swim", "out_of_air", "damage"].map(|kind| count(&events, kind));
        assert_eq!(counts, [1, 0, 0], "at {speed} px/s");
    }
}

#[test]
fn floaters_never_drift_against_the_waves() {
    for (direction, sign) in [(0.0, 1.0), (PI, -1.0)] {
        let mut world = world();
        let swell = Swell::new(20.0, 240.0).direction(direction);
        world.add_pool(PoolDef::ocean(SURFACE, 600.0).swell(swell)).unwrap();
        let float = cube([0.0, SURFACE], 16.0, 0.5);
        let floats =
            [false, true].map(|rotates| world.spawn(float.clone().rotates(rotates)).unwrap());
        run(&mut world, 60.0);
        for drift in floats.map(|float| sign * position(&world, float)[0]) {
            // Real waves of this size would carry it up to 508 px.
            assert!((-20.0..508.0).contains(&drift), "{drift} px");
        }
    }
}

#[test]
fn a_spear_goes_farther_point_first() {
    for rotates in [false, true] {
        let (mut world, _) = pond();
        let [point_first, broadside] = [[40.0, 2.0], [2.0, 40.0]].map(|size| {
            let spear = EntityDef::rect([50.0, 250.0], size).density(1.0).rotates(rotates);
            world.spawn(spear.velocity([600.0, 0.0])).unwrap()
        });
        run(&mut world, 5.0);
        let [far, near] = [point_first, broadside].map(|spear| position(&world, spear)[0] - 50.0);
        assert!(far > 3.0 * near, "{far} px against {near}");
    }
}
