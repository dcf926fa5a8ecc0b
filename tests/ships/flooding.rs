//! Liquid into hulls, through them, and out again.

use millpond::*;

use crate::support::*;
use crate::*;

#[test]
fn a_flooded_hold_gives_the_draught_of_archimedes() {
    let (mut world, _) = ocean();
    let ship = world
        .spawn(
            barge([160.0, 40.0], 0.3)
                .compartments([CompartmentDef::new([0.0; 2], [60.0, 30.0]).volume(1200.0)]),
        )
        .unwrap();
    run(&mut world, 30.0);
    assert_within(draught(&world, ship, 40.0), 12.0 + 1200.0 / 160.0, 0.01);
    assert_eq!(world.counts().awake_entities, 0);
}

#[test]
fn a_breach_fills_a_hold_in_the_time_of_torricelli() {
    for (tick_rate, size) in [(30, 2.0), (60, 2.0), (128, 2.0), (60, 12.0)] {
        let (mut world, sea) = ocean_at(tick_rate, None);
        let room = CompartmentDef::new([0.0; 2], [100.0, 60.0]);
        let base = world
            .spawn(EntityDef::rect([0.0, 150.0], [120.0, 80.0]).fixed(true).compartments([room]))
            .unwrap();
        let room = hold(&world, base, 0);
        world.add_link(LinkDef::new(sea, room, 30.0, size).hatch(true)).unwrap();
        let events = watch(&mut world, 30.0, |world| assert_sound(world));
        let filled = events
            .iter()
            .find(|event| (event.kind, event.pool) == (EventKind::Filled, room))
            .unwrap();
        let expected = 100.0 / size * (2.0 / GRAVITY).sqrt() * (80.0_f32.sqrt() - 20.0_f32.sqrt());
        assert_within(filled.tick as f32 / tick_rate as f32, expected, 0.05);
        assert!(!world.compartments().chain(world.pools()).any(|pool| pool.is_awake()));
    }
}

/// Four holds in a row, made in this `order`, with a hole in the first and a `door` between each pair.
fn holed(order: [usize; 4], way: f32, door: f32) -> (World, EntityId, [PoolId; 4]) {
    let (mut world, sea) = ocean();
    let x = |place: usize| way * (60.0 * place as f32 - 90.0);
    let rooms = order
        .map(|place| CompartmentDef::new([x(place), 0.0], [60.0, 50.0]).name(place.to_string()));
    let ship = world.spawn(barge([260.0, 60.0], 0.35).compartments(rooms)).unwrap();
    let holds = [0, 1, 2, 3].map(|place: usize| world.find_pool(&place.to_string()).unwrap());
    for place in order {
        let def = match place {
            0 => LinkDef::new(sea, holds[0], 22.0, 4.0).x(way * -120.0),
            _ => LinkDef::new(holds[place - 1], holds[place], 0.0, 50.0).open(door),
        };
        world.add_link(def).unwrap();
    }
    (world, ship, holds)
}

#[test]
fn neither_direction_nor_order_shows() {
    let mut ships =
        [([0, 1, 2, 3], 1.0), ([0, 1, 2, 3], -1.0), ([2, 0, 3, 1], 1.0), ([3, 0, 1, 2], 1.0)]
            .map(|(order, way)| holed(order, way, 0.3));
    for _ in 0..8 {
        ships.iter_mut().for_each(|(world, ..)| _ = watch(world, 1.0, |world| assert_sound(world)));
        let [first, others @ ..] = ships.each_ref().map(|(world, ship, holds)| {
            (holds.map(|pool| volume(world, pool)), world.entity(*ship).unwrap().angle().abs())
        });
        for (volumes, list) in others {
            assert!(
                volumes.iter().zip(first.0).all(|(a, b)| (a - b).abs() < 6.0),
                "{volumes:?} against {:?}",
                first.0
            );
            assert!((list - first.1).abs() < 0.005);
        }
    }
}

#[test]
fn four_open_holds_flood_as_one_does() {
    let ((mut four, _, holds), (mut one, sea)) = (holed([0, 1, 2, 3], 1.0, 1.0), ocean());
    let ship = one
        .spawn(
            barge([260.0, 60.0], 0.35).compartments([CompartmentDef::new([0.0; 2], [240.0, 50.0])]),
        )
        .unwrap();
    let whole = hold(&one, ship, 0);
    one.add_link(LinkDef::new(sea, whole, 22.0, 4.0).x(-120.0)).unwrap();
    for _ in 0..4 {
        [&mut four, &mut one].into_iter().for_each(|world| _ = run(world, 3.0));
        assert_within(
            holds.iter().map(|&pool| volume(&four, pool) as f32).sum(),
            volume(&one, whole) as f32,
            0.05,
        );
    }
}

#[test]
fn a_ship_lists_to_its_breach_and_rises_when_it_is_pumped() {
    let (mut world, ship, holds) = holed([0, 1, 2, 3], 1.0, 0.0);
    watch(&mut world, 40.0, |world| assert_sound(world));
    assert!(world.entity(ship).unwrap().angle() < -0.1);
    assert_eq!((volume(&world, holds[1]), world.counts().awake_entities), (0.0, 0));

    let (breach, def) = world.links().next().unwrap();
    world.set_link(breach, def.open(0.0)).unwrap();
    world.add_source(SourceDef::remove(Placement::in_pool(holds[0]), 400.0)).unwrap();
    watch(&mut world, 30.0, |world| assert_sound(world));
    assert!(world.entity(ship).unwrap().angle().abs() < 1e-3);
    assert_within(draught(&world, ship, 60.0), 21.0, 0.01);
}

#[test]
fn one_that_weighs_more_than_it_displaces_sinks_fills_and_sleeps() {
    let (mut world, ship, holds) = holed([0, 1, 2, 3], 1.0, 1.0);
    watch(&mut world, 120.0, |world| assert_sound(world));
    assert!(position(&world, ship)[1] > 560.0);
    assert!(holds.iter().all(|&pool| volume(&world, pool) >= 3000.0));
    assert_eq!(world.counts().awake_entities, 0);
}

#[test]
fn liquid_that_is_loose_high_up_capsizes_it() {
    let (mut world, _) = ocean();
    let room = CompartmentDef::new([0.0, -12.0], [70.0, 30.0]).volume(1000.0);
    let ship = world.spawn(barge([80.0, 60.0], 0.25).angle(0.05).compartments([room])).unwrap();
    run(&mut world, 20.0);
    assert!(world.entity(ship).unwrap().angle().abs() > 1.2);
}

#[test]
fn swell_comes_over_the_side_of_an_open_boat_and_still_water_does_not() {
    let shipped = [None, Some(Swell::new(24.0, 110.0))].map(|swell| {
        let (mut world, sea) = ocean_at(60, swell);
        let boat = world
            .spawn(
                barge([160.0, 20.0], 0.7)
                    .compartments([CompartmentDef::new([0.0, -2.0], [150.0, 16.0])]),
            )
            .unwrap();
        world.add_link(LinkDef::new(sea, hold(&world, boat, 0), -10.0, 150.0).hatch(true)).unwrap();
        let hero = world.spawn(sailor([0.0, 95.0])).unwrap();
        run(&mut world, 5.0);
        (
            volume(&world, hold(&world, boat, 0)) > 50.0,
            world.entity(hero).unwrap().is_in(LiquidId::WATER),
        )
    });
    assert_eq!(shipped, [(false, false), (true, true)]);
}

#[test]
fn crests_pour_through_a_port_over_the_still_sea() {
    let (mut world, sea) = ocean_at(60, None);
    let room = world
        .add_pool(PoolDef::rect([0.0, 90.0], [100.0, 50.0]).level(140.0).ceiling(60.0))
        .unwrap();
    world.add_link(LinkDef::new(sea, room, 95.0, 8.0).x(0.0)).unwrap();
    run(&mut world, 2.0);
    assert_eq!(volume(&world, room), 0.0);
    world.set_pool_settings(sea, PoolSettings::default().swell(Swell::new(60.0, 300.0))).unwrap();
    watch(&mut world, 30.0, |world| assert_sound(world));
    assert!(volume(&world, room) > 3000.0);
}

#[test]
fn a_breach_takes_whatever_its_ship_is_in() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let [near, far] = [-200.0, 2000.0].map(|x| {
        world
            .add_pool(
                PoolDef::rect([x, SEA_LEVEL], [400.0, 200.0]).liquid(LiquidId::LAVA).basin(true),
            )
            .unwrap()
    });
    let ship = world
        .spawn(
            barge([160.0, 40.0], 0.9).compartments([CompartmentDef::new([0.0; 2], [40.0, 30.0])]),
        )
        .unwrap();
    let room = hold(&world, ship, 0);
    world.add_link(LinkDef::new(near, room, 15.0, 4.0).hatch(true)).unwrap();
    world.edit(ship, EntityEdit::Teleport([2200.0, 100.0])).unwrap();
    watch(&mut world, 5.0, |world| assert_sound(world));
    assert_eq!(world.pool(room).unwrap().settings().liquid, LiquidId::LAVA);
    assert!(volume(&world, near) == 80_000.0 && volume(&world, far) < 79_900.0);
}
