//! Enter, Exit and damage.

use millpond::EventKind::{self, Enter, Exit};
use millpond::{EntityEdit, LiquidId, Placement, PoolDef, PoolSettings, SolidDef, WaveMakerDef};

use crate::support::*;

#[test]
fn a_bobbing_cork_enters_once() {
    for (size, density) in [(4.0, 0.001), (32.0, 0.001), (32.0, 0.05), (8.0, 0.3)] {
        for frequency in [0.5, 1.5, 3.0] {
            let (mut world, pool) = pond();
            world
                .add_wave_maker(
                    WaveMakerDef::new(Placement::in_pool(pool), 5.0, 200.0)
                        .frequency(frequency)
                        .response(200.0),
                )
                .unwrap();
            world.spawn(cube([300.0, SURFACE - size], size, density)).unwrap();
            assert_eq!(crossings(&run(&mut world, 60.0)), [Enter], "{size} px at {frequency} Hz");
        }
    }
}

#[test]
fn a_bullet_is_seen_in_a_thin_pool_and_stopped_by_a_thin_solid() {
    for rate in [30, 60, 128] {
        for (start, density) in (0..20).zip([0.5, 1.0, 8.0].into_iter().cycle()) {
            let mut world = world_at(rate);
            world
                .add_pool(PoolDef::rect([0.0, SURFACE], [200.0, 6.0]).liquid(LiquidId::LAVA))
                .unwrap();
            world.add_solid(SolidDef::rect([0.0, 300.0], [200.0, 0.5])).unwrap();
            let bullet = world
                .spawn(
                    cube([100.0, 60.0 - 5.3 * start as f32], 4.0, density).velocity([0.0, 3000.0]),
                )
                .unwrap();
            let events = run(&mut world, 3.0);
            assert_eq!(
                crossings(&events),
                [Enter, Exit],
                "start {start}, density {density}, {rate} Hz"
            );
            assert_eq!(count(&events, "splash"), 1);
            assert!(world.entity(bullet).unwrap().damage() > 0.0);
            assert_eq!(position(&world, bullet)[1], 298.0);
        }
    }
}

#[test]
fn every_way_out_gives_exactly_one_exit() {
    for (seconds, rotates) in [(0.5, false), (30.0, false), (0.5, true), (30.0, true)] {
        for way in 0..6 {
            let (mut world, pool) = pond();
            world.add_solid(SolidDef::rect([700.0, 100.0], [100.0, 10.0])).unwrap();
            let floater = world.spawn(cube([300.0, SURFACE], 32.0, 0.2).rotates(rotates)).unwrap();
            assert_eq!(crossings(&run(&mut world, seconds)), [Enter]);
            match way {
                0 => world.despawn(floater),
                1 => world.edit(floater, EntityEdit::Teleport([750.0, 50.0])),
                2 => world.remove_pool(pool),
                3 => world.move_pool(pool, [2000.0, SURFACE]),
                4 => world.set_pool_settings(pool, PoolSettings::default().triggers(false)),
                _ => world.edit(floater, EntityEdit::Layers(0)),
            }
            .unwrap();
            let events = run(&mut world, 2.0);
            assert_eq!(crossings(&events), [Exit], "way {way} after {seconds} s");
            let exit = events.iter().find(|event| event.kind == Exit).unwrap();
            assert_eq!(
                (exit.entity, exit.pool, exit.liquid),
                (Some(floater), pool, LiquidId::WATER)
            );
        }
    }
}

#[test]
fn seams_and_overlaps_do_not_show() {
    for overlap in [0.0, 0.5, 80.0] {
        for (flipped, rotates) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut defs = [
                PoolDef::rect([0.0, SURFACE], [300.0 + overlap, 150.0]),
                PoolDef::rect([300.0, SURFACE], [400.0, 90.0]),
            ];
            defs.rotate_left(flipped.into());
            let mut world = world();
            defs.into_iter().for_each(|def| _ = world.add_pool(def).unwrap());
            let towed = world
                .spawn(millpond::EntityDef::rect([200.0, SURFACE], [48.0, 16.0]).rotates(rotates))
                .unwrap();
            run(&mut world, 1.0);
            let events = watch(&mut world, 8.0, |world| {
                world.edit(towed, EntityEdit::Velocity([40.0, velocity(world, towed)[1]])).unwrap();
                assert_near!(immersion(world, towed), 0.5, 0.02, "overlap {overlap}");
            });
            assert!(position(&world, towed)[0] > 450.0);
            assert_eq!(events, []);
        }
    }
}

#[test]
fn where_liquids_overlap_creation_order_does_not_decide() {
    for flipped in [false, true] {
        let mut defs =
            [pond_def(), PoolDef::rect([200.0, 200.0], [100.0, 50.0]).liquid(LiquidId::LAVA)];
        defs.rotate_left(flipped.into());
        let mut world = world();
        defs.into_iter().for_each(|def| _ = world.add_pool(def).unwrap());
        let liquid = |y| world.liquid_at([250.0, y]).unwrap().liquid;
        assert_eq!(
            [150.0, 225.0, 300.0].map(liquid),
            [LiquidId::WATER, LiquidId::LAVA, LiquidId::WATER]
        );
        assert_near!(world.immersion_at([200.0, 200.0], [64.0, 64.0]).unwrap(), 1.0, 1e-5);
        assert_eq!(world.liquid_at([250.0, 300.0]).unwrap().depth, 200.0);
    }
}

#[test]
fn the_room_below_is_left_alone() {
    let mut world = world();
    let upper = world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 50.0])).unwrap();
    let lower = world.add_pool(PoolDef::rect([0.0, 260.0], [600.0, 50.0])).unwrap();
    world.add_solid(SolidDef::rect([280.0, 220.0], [40.0, 4.0])).unwrap();
    let between = world.spawn(cube([300.0, 200.0], 32.0, 0.5)).unwrap();
    world.spawn(cube([300.0, 0.0], 16.0, 0.3)).unwrap();
    let events = watch(&mut world, 2.0, |world| {
        assert_eq!(immersion(world, between), 0.0);
        assert!(!world.pool(lower).unwrap().is_awake());
    });
    assert!(world.pool(upper).unwrap().max_ripple() > 0.1);
    assert!(events.iter().all(|event| event.pool == upper && event.entity != Some(between)));
}

#[test]
fn damage_is_the_same_at_any_tick_rate() {
    for rate in [10, 30, 60, 128, 1000] {
        for (liquid, expected) in
            [(LiquidId::LAVA, 500.0), (LiquidId::ACID, 250.0), (LiquidId::WATER, 0.0)]
        {
            let mut world = world_at(rate);
            world.add_pool(pond_def().liquid(liquid)).unwrap();
            let victim = world.spawn(cube([200.0, SURFACE], 32.0, 0.5)).unwrap();
            let immune =
                world.spawn(cube([400.0, SURFACE], 32.0, 0.5).takes_damage(false)).unwrap();
            let dealt = run(&mut world, 10.0).into_iter().filter_map(|event| match event.kind {
                EventKind::Damage { amount, .. } => Some(f64::from(amount)),
                _ => None,
            });
            assert_near!(dealt.sum::<f64>(), f64::from(expected), 0.001);
            assert_eq!(
                [victim, immune].map(|id| world.entity(id).unwrap().damage()),
                [expected, 0.0]
            );
        }
    }
}

#[test]
fn one_entity_can_be_in_two_liquids() {
    let mut world = world();
    let water = world.add_pool(PoolDef::rect([0.0, SURFACE], [300.0, 100.0])).unwrap();
    let acid = world
        .add_pool(PoolDef::rect([300.0, SURFACE], [300.0, 100.0]).liquid(LiquidId::ACID))
        .unwrap();
    let raft = world.spawn(cube([250.0, SURFACE], 32.0, 0.5)).unwrap();
    let events = watch(&mut world, 4.0, |world| {
        world.edit(raft, EntityEdit::Velocity([40.0, 0.0])).unwrap()
    });
    let crossed = events.iter().filter(|event| matches!(event.kind, Enter | Exit));
    assert_eq!(
        crossed.map(|event| (event.kind, event.pool)).collect::<Vec<_>>(),
        [(Enter, water), (Enter, acid), (Exit, water)]
    );
}

#[test]
fn switches_and_layers_choose_what_a_pool_does() {
    let settings = PoolSettings::default();
    let cases = [
        (settings, true, 1),
        (settings.buoyancy(false), false, 1),
        (settings.triggers(false), true, 0),
        (settings.layers(0b01), false, 0),
        (settings.layers(0b11), true, 1),
    ];
    for (settings, floats, enters) in cases {
        for rotates in [false, true] {
            let mut world = world();
            world.add_pool(pond_def().settings(settings)).unwrap();
            let dropped =
                world.spawn(cube([300.0, 40.0], 32.0, 0.2).layers(0b10).rotates(rotates)).unwrap();
            let events = run(&mut world, 4.0);
            assert_eq!(position(&world, dropped)[1] < 200.0, floats, "{settings:?}");
            assert_eq!(count(&events, "enter"), enters, "{settings:?}");
            assert_eq!(count(&events, "splash") > 0, settings.layers != 0b01, "{settings:?}");
        }
    }
}

#[test]
fn ripples_that_bare_the_floor_of_a_puddle_are_no_exit() {
    let mut world = world();
    let puddle = world.add_pool(pond_def().level(399.5)).unwrap();
    let stone = world.spawn(cube([300.0, 392.0], 16.0, 3.0)).unwrap();
    let (mut events, mut bared) = (run(&mut world, 0.1), 0);
    for _ in 0..5 {
        world.splash([300.0, 399.0], 16.0, 60.0).unwrap();
        events.extend(watch(&mut world, 1.5, |world| {
            bared += u32::from(immersion(world, stone) == 0.0)
        }));
    }
    assert!(bared > 20, "the floor was bare on only {bared} ticks");
    assert_eq!(crossings(&events), [EventKind::Enter]);
    world.set_level(puddle, 400.0, 0.0).unwrap();
    assert_eq!(crossings(&run(&mut world, 0.1)), [EventKind::Exit]);
}
