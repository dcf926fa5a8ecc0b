//! Upright boxes and circles: splashes, draught, rest and sleep.

use std::f32::consts::PI;

use millpond::{
    EntityDef, EntityEdit, LiquidDef, LiquidId, Placement, PoolDef, SolidDef, WaveMakerDef, World,
};

use crate::support::*;

const RATES: [u32; 3] = [30, 60, 128];

fn tallest_wave(speed: f32, rate: u32) -> f32 {
    let ((mut world, pool), mut tallest) = (pond_at(rate), 0.0_f32);
    world.spawn(cube([300.0, SURFACE - 16.1], 32.0, 0.5).velocity([0.0, speed])).unwrap();
    watch(&mut world, 2.0, |world| tallest = tallest.max(world.pool(pool).unwrap().max_ripple()));
    tallest
}

#[test]
fn a_splash_is_in_proportion_to_the_entry() {
    for rate in RATES {
        assert_near!(tallest_wave(300.0, rate), 15.0, 10.0, "at {rate} Hz");
        assert_near!(tallest_wave(40.0, rate), 1.1, 0.9, "at {rate} Hz");
    }
}

#[test]
fn no_trough_goes_below_the_floor() {
    let mut world = world();
    world.add_pool(PoolDef::rect([0.0, SURFACE], [200.0, 4.0]).basin(true)).unwrap();
    world.splash([100.0, 0.0], 80.0, 3000.0).unwrap();
    let mut bared = false;
    watch(&mut world, 2.0, |world| {
        for x in 0..200 {
            let surface = world.surface_at([x as f32, 0.0]);
            assert!(surface.is_none_or(|surface| surface.y <= SURFACE + 4.0));
            bared |= surface.is_none();
        }
    });
    assert!(bared, "the splash should reach the floor");
}

#[test]
fn a_stone_does_not_fall_asleep_where_a_trough_has_bared_the_floor() {
    let mut world = world();
    let puddle = world.add_pool(PoolDef::rect([0.0, SURFACE], [600.0, 2.0]).basin(true)).unwrap();
    let trough = WaveMakerDef::new(Placement::in_pool(puddle).duration(3.0), 8.0, 100.0);
    world.add_wave_maker(trough.frequency(0.0).direction(0.0).phase(PI).response(500.0)).unwrap();
    let stone = world.spawn(cube([300.0, 80.0], 8.0, 3.0)).unwrap();
    let mut events = watch(&mut world, 2.5, |world| {
        // A world that has just been loaded steps its entities one at a time.
        *world = World::from_bytes(&world.to_bytes()).unwrap();
    });
    assert_eq!((position(&world, stone), count(&events, "enter")), ([300.0, 98.0], 0));
    events.extend(run(&mut world, 2.0));
    assert!(count(&events, "enter") > 0, "it slept through the liquid's return");
}

#[test]
fn a_floater_rests_at_its_density_and_sleeps_with_its_pool() {
    for rate in RATES {
        for size in [4.0, 32.0, 128.0] {
            for density in [0.05, 0.25, 0.5, 0.75, 0.95] {
                let start = [300.0, SURFACE - size / 2.0 - 20.0];
                for def in [
                    cube(start, size, density),
                    EntityDef::circle(start, size / 2.0).density(density),
                ] {
                    let (mut world, pool) = pond_at(rate);
                    let floater = world.spawn(def.clone()).unwrap();
                    run(&mut world, 30.0);
                    assert_near!(immersion(&world, floater), density, 0.01, "{def:?} at {rate} Hz");
                    assert_near!(velocity(&world, floater)[1], 0.0, 0.05, "{def:?} at {rate} Hz");
                    assert_near!(position(&world, floater)[0], 300.0, 1.0);
                    assert!(world.entity(floater).unwrap().is_asleep(), "{def:?} at {rate} Hz");
                    assert!(!world.pool(pool).unwrap().is_awake());
                }
            }
        }
    }
}

#[test]
fn draught_follows_the_liquid_and_the_buoyancy_setting() {
    let mut world = world();
    let brine = world.add_liquid(LiquidDef::new("brine").density(1.25)).unwrap();
    world.add_pool(pond_def().liquid(brine)).unwrap();
    let plain = world.spawn(cube([100.0, 90.0], 32.0, 1.0)).unwrap();
    let lifted = world.spawn(cube([300.0, 90.0], 32.0, 1.0).buoyancy(2.0)).unwrap();
    let off = world.spawn(cube([500.0, 90.0], 32.0, 0.1).buoyancy(0.0)).unwrap();
    let events = run(&mut world, 15.0);
    assert_near!(immersion(&world, plain), 0.8, 0.01);
    assert_near!(immersion(&world, lifted), 0.4, 0.01);
    assert_eq!(position(&world, off)[1], 384.0);
    assert_eq!(count(&events, "enter"), 3);
}

#[test]
fn a_changed_liquid_is_felt_by_all_that_is_in_it() {
    for sleep in [true, false] {
        let (mut world, _) = pond();
        world.set_sleep(sleep);
        let plank = EntityDef::rect([400.0, 90.0], [96.0, 16.0]).rotates(true);
        let floaters = [cube([200.0, 90.0], 32.0, 0.5), plank].map(|def| world.spawn(def).unwrap());
        run(&mut world, 30.0);
        assert_eq!(world.counts().awake_entities, if sleep { 0 } else { 2 });

        let water = world.liquid(LiquidId::WATER).unwrap().clone();
        world.set_liquid(LiquidId::WATER, water.clone().density(2.0).damage(3.0)).unwrap();
        let mut events = run(&mut world, 15.0);
        world.set_liquid(LiquidId::WATER, water.density(2.0)).unwrap();
        events.extend(run(&mut world, 1.0));
        assert_eq!(crossings(&events), []);
        for floater in floaters {
            assert_near!(immersion(&world, floater), 0.25, 0.01);
            assert_eq!(world.entity(floater).unwrap().damage(), 45.0);
        }
    }
}

#[test]
fn a_liquid_cannot_take_the_name_of_another() {
    let mut world = world();
    let before = world.hash();
    let error = world.set_liquid(LiquidId::WATER, LiquidDef::new("Lava")).unwrap_err();
    assert!(error.to_string().contains("Lava") && world.hash() == before, "{error}");
}

#[test]
fn a_stone_sinks_at_a_bounded_speed_and_rests_on_the_floor() {
    for rate in RATES {
        for density in [1.1, 2.5, 8.0] {
            let (mut world, _) = pond_at(rate);
            let stone = world.spawn(cube([300.0, 120.0], 32.0, density)).unwrap();
            // Where drag equals the weight in water.
            let terminal = 64.0 * ((1.0 + 400.0 * (density - 1.0) / 64.0).sqrt() - 1.0);
            watch(&mut world, 25.0, |world| assert!(velocity(world, stone)[1] < 1.01 * terminal));
            assert_eq!(position(&world, stone), [300.0, 384.0]);
            assert!(world.entity(stone).unwrap().is_asleep());
        }
    }
}

#[test]
fn a_cork_is_never_launched() {
    for rate in RATES {
        for (size, density) in [(4.0, 0.001), (32.0, 0.001), (128.0, 0.001), (32.0, 0.01)] {
            let (mut world, _) = pond_at(rate);
            let cork =
                world.spawn(cube([300.0, SURFACE - size / 2.0 - 64.0], size, density)).unwrap();
            let (mut last_apex, mut last) = (position(&world, cork)[1], [0.0; 2]);
            watch(&mut world, 30.0, |world| {
                let now = [position(world, cork)[1], velocity(world, cork)[1]];
                if last[1] < 0.0 && now[1] >= 0.0 {
                    assert!(
                        last[0] > last_apex - 0.25,
                        "{size} px at {rate} Hz rose to {last:?} from {last_apex}"
                    );
                    last_apex = last[0];
                }
                last = now;
            });
            assert!(world.entity(cork).unwrap().is_asleep(), "{size} px at {rate} Hz");
        }
    }
}

#[test]
fn the_frame_rate_does_not_matter() {
    let hashes = [30, 60, 144].map(|frames| {
        let (mut world, _) = pond();
        world.spawn(cube([300.0, 0.0], 32.0, 0.5)).unwrap();
        let mut enters = 0;
        for _ in 0..10 * frames {
            let advance = world.advance(1.0 / frames as f32).unwrap();
            assert!((0.0..1.0).contains(&advance.fraction));
            enters += count(world.events(), "enter");
        }
        assert_eq!((world.tick(), enters), (600, 1));
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_long_frame_is_bounded_and_keeps_every_event() {
    let (mut world, _) = pond();
    world.spawn(cube([100.0, 150.0], 32.0, 0.5)).unwrap();
    world.spawn(cube([300.0, 80.0], 32.0, 0.5).velocity([0.0, 60.0])).unwrap();
    let advance = world.advance(5.0).unwrap();
    assert_eq!(advance.ticks, 8);
    assert_near!(advance.dropped, 5.0 - 8.0 / 60.0, 1e-4);
    let enters = world.events().iter().filter(|event| event.kind.name() == "enter");
    assert_eq!(enters.map(|event| event.tick).collect::<Vec<_>>(), [1, 4]);
}

#[test]
fn a_dive_is_as_deep_at_any_tick_rate() {
    for (size, density) in [
        (4.0, 0.5),
        (8.0, 0.2),
        (16.0, 0.05),
        (16.0, 0.6),
        (32.0, 0.1),
        (32.0, 0.5),
        (32.0, 0.9),
        (128.0, 0.5),
    ] {
        let dives = RATES.map(|rate| {
            let ((mut world, _), mut deepest) = (pond_at(rate), 0.0_f32);
            let diver =
                world.spawn(cube([300.0, SURFACE - size / 2.0 - 64.0], size, density)).unwrap();
            watch(&mut world, 5.0, |world| {
                deepest = deepest.max(position(world, diver)[1] + size / 2.0 - SURFACE)
            });
            deepest
        });
        for dive in dives {
            assert_near!(
                dive,
                dives[1],
                (0.15 * dives[1]).max(1.0),
                "{size} px, density {density}: {dives:?}"
            );
        }
    }
}

#[test]
fn far_from_the_origin_is_like_the_origin() {
    let places = [
        ([0.0, 0.0], 600.0),
        ([0.0, 0.0], 170_000.0),
        ([500_000.0, 0.0], 600.0),
        ([0.0, -500_000.0], 600.0),
    ];
    for ([x, y], width) in places {
        let mut world = world();
        let pool = world.add_pool(PoolDef::rect([x, y], [width, 150.0])).unwrap();
        let floater = world.spawn(cube([x + width - 300.0, y - 60.0], 32.0, 0.5)).unwrap();
        run(&mut world, 30.0);
        assert_near!(immersion(&world, floater), 0.5, 0.01);
        assert!(world.entity(floater).unwrap().is_asleep());

        world
            .set_pool_settings(pool, world.pool(pool).unwrap().settings().flow([1.0, 0.0]))
            .unwrap();
        run(&mut world, 10.0);
        let from = position(&world, floater)[0];
        run(&mut world, 20.0);
        assert_near!(position(&world, floater)[0] - from, 20.0, 1.0, "at {x}, {y}");
    }
}

#[test]
fn a_sleeper_wakes_when_the_world_changes_under_it() {
    let (mut world, _) = pond();
    let shelf = world.add_solid(SolidDef::rect([80.0, -100.0], [40.0, 10.0])).unwrap();
    let perched = world.spawn(cube([100.0, -130.0], 16.0, 0.5)).unwrap();
    let floater = world.spawn(cube([200.0, SURFACE], 16.0, 0.5)).unwrap();
    run(&mut world, 3.0);
    assert_eq!(world.counts().awake_entities, 0);

    world.remove_solid(shelf).unwrap();
    let mut bobbed = false;
    watch(&mut world, 5.0, |world| bobbed |= (position(world, floater)[1] - SURFACE).abs() > 0.1);
    assert!(bobbed && immersion(&world, perched) > 0.0);
    run(&mut world, 30.0);
    assert_eq!(world.counts().awake_entities, 0);

    let mass = world.entity(floater).unwrap().mass();
    world.edit(floater, EntityEdit::Impulse([-50.0 * mass, 0.0])).unwrap();
    assert_eq!(velocity(&world, floater)[0], -50.0);
    run(&mut world, 1.0);
    assert!(position(&world, floater)[0] < 190.0);
}

#[test]
fn an_entity_in_a_solid_leaves_by_the_nearest_way() {
    let mut world = world();
    for row in 0..6 {
        world.add_solid(SolidDef::rect([0.0, 16.0 * row as f32], [400.0, 16.0])).unwrap();
    }
    let high = world.spawn(cube([200.0, 30.0], 8.0, 1.0)).unwrap();
    let sideways = world.spawn(cube([5.0, 48.0], 8.0, 1.0)).unwrap();
    world.step();
    assert_eq!(position(&world, high), [200.0, -4.0]);
    assert_eq!(position(&world, sideways)[0], -4.0);
}

#[test]
fn a_box_slides_over_a_floor_of_many_solids_and_stops() {
    let mut world = world();
    for tile in 0..40 {
        world.add_solid(SolidDef::rect([16.0 * tile as f32, 0.0], [16.0, 16.0])).unwrap();
    }
    for rotates in [false, true] {
        let def =
            EntityDef::rect([30.0, -4.0], [24.0, 8.0]).velocity([300.0, 0.0]).rotates(rotates);
        let slider = world.spawn(def).unwrap();
        run(&mut world, 4.0);
        // v² / 2μg further on.
        assert_near!(position(&world, slider)[0], 255.0, 6.0, "rotates: {rotates}");
        assert!(world.entity(slider).unwrap().is_asleep());
    }
}
