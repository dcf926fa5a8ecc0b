//! Flow between pools.

use millpond::{Error, Ledger, LinkDef, LiquidId, Placement, PoolDef, PoolId, SourceDef, World};

use crate::pools::cave;
use crate::support::*;

/// A tank with its floor at y = 0.
fn tank(world: &mut World, left: f32, width: f32, depth: f32) -> PoolId {
    world.add_pool(PoolDef::rect([left, -200.0], [width, 200.0]).level(-depth)).unwrap()
}

fn is_settled(world: &World) -> bool {
    world.links().all(|(link, _)| world.link_rate(link).unwrap() == 0.0)
}

#[test]
fn a_u_bend_levels_without_ringing_and_sleeps() {
    for rate in [30, 60, 128] {
        for (through_full_rooms, size) in [(0, 16.0), (0, 4.0), (1, 16.0), (6, 16.0)] {
            let mut world = world_at(rate);
            let mut chain = vec![tank(&mut world, 0.0, 64.0, 128.0)];
            for room in 0..through_full_rooms {
                chain.push(
                    world
                        .add_pool(
                            PoolDef::rect([64.0 + 20.0 * room as f32, -16.0], [20.0, 16.0])
                                .ceiling(-16.0),
                        )
                        .unwrap(),
                );
            }
            chain.push(tank(&mut world, 200.0, 64.0, 32.0));
            chain.windows(2).for_each(|pair| {
                _ = world.add_link(LinkDef::new(pair[0], pair[1], -size / 2.0, size)).unwrap()
            });
            let (high, low) = (chain[0], chain[chain.len() - 1]);
            let mut last = level(&world, high);
            watch(&mut world, 15.0, |world| {
                let now = level(world, high);
                assert!(
                    now >= last - 1e-3 && now <= level(world, low) + 1e-3,
                    "{through_full_rooms} rooms at {rate} Hz"
                );
                assert!(world.pools().all(|pool| pool.volume() <= 1.002 * pool.capacity()));
                last = now;
            });
            assert_near!(level(&world, high), -80.0, 0.05);
            assert_near!(level(&world, low), -80.0, 0.05);
            assert!(
                world.pools().all(|pool| !pool.is_awake()),
                "{through_full_rooms} rooms at {rate} Hz"
            );
        }
    }
}

#[test]
fn a_tank_drains_by_torricellis_law() {
    for (rate, size, open) in [(30, 8.0, 1.0), (60, 16.0, 1.0), (60, 16.0, 0.25), (128, 2.0, 1.0)] {
        let mut world = world_at(rate);
        let full = tank(&mut world, 0.0, 400.0, 200.0);
        let sump = world.add_pool(PoolDef::rect([400.0, 5000.0], [4000.0, 10.0])).unwrap();
        world.add_link(LinkDef::new(full, sump, -size / 2.0, size).open(open)).unwrap();
        while -level(&world, full) > 2.0 * size {
            world.step();
            let root = (200.0 - size / 2.0).sqrt()
                - open * size / 400.0 * 200.0_f32.sqrt() * world.tick() as f32 / rate as f32;
            assert_near!(-level(&world, full) / (root * root + size / 2.0), 1.0, 0.02);
        }
        assert_eq!(count(&run(&mut world, 200.0), "ran_dry"), 1);
    }
}

#[test]
fn equal_links_share_equally_in_either_order() {
    for flipped in [false, true] {
        let mut world = world();
        let middle = tank(&mut world, 0.0, 3.0, 50.3);
        let mut sumps = [-300.0, 3.0]
            .map(|left| world.add_pool(PoolDef::rect([left, 400.0], [300.0, 10.0])).unwrap());
        sumps.rotate_left(flipped.into());
        sumps
            .into_iter()
            .for_each(|sump| _ = world.add_link(LinkDef::new(middle, sump, 20.0, 30.0)).unwrap());
        run(&mut world, 3.0);
        assert_eq!(volume(&world, middle), 0.0);
        assert_near!(volume(&world, sumps[0]), volume(&world, sumps[1]), 1.0 / Ledger::UNITS);
    }
}

#[test]
fn a_split_room_fills_as_one_does() {
    for seconds in [10.0, 30.0] {
        let times = [1, 4].map(|count| {
            let (mut world, width) = (world(), 400.0 / count as f32);
            let rooms: Vec<_> =
                (0..count).map(|room| tank(&mut world, room as f32 * width, width, 0.0)).collect();
            rooms.windows(2).for_each(|pair| {
                _ = world.add_link(LinkDef::new(pair[0], pair[1], -100.0, 200.0)).unwrap()
            });
            world
                .add_source(SourceDef::add(Placement::in_pool(rooms[0]), 80_000.0 / seconds))
                .unwrap();
            while level(&world, rooms[count - 1]) > -180.0 {
                world.step();
            }
            world.tick() as f32
        });
        assert_near!(times[1] / times[0], 1.0, 0.05);
    }
}

#[test]
fn a_shut_door_holds_and_an_open_one_pulls() {
    let mut world = world();
    let [high, low] =
        [(0.0, 150.0), (300.0, 20.0)].map(|(left, depth)| tank(&mut world, left, 300.0, depth));
    let def = LinkDef::new(low, high, -120.0, 24.0).open(0.0);
    let door = world.add_link(def).unwrap();
    let floater = world.spawn(cube([270.0, -150.0], 8.0, 0.5)).unwrap();
    run(&mut world, 2.0);
    assert!(level(&world, high) == -150.0 && world.entity(floater).unwrap().is_asleep());
    world.set_link(door, def.open(1.0)).unwrap();
    run(&mut world, 0.5);
    assert!(world.link_rate(door).unwrap() < -1000.0 && position(&world, floater)[0] > 272.0);
    assert_eq!(world.waterfalls().len(), 1);
    run(&mut world, 60.0);
    assert_near!(level(&world, high), -108.0, 0.01);
}

#[test]
fn unlike_liquids_cannot_be_linked() {
    let (mut world, water) = pond();
    let lava = world.add_pool(pond_def().liquid(LiquidId::LAVA)).unwrap();
    let error = world.add_link(LinkDef::new(water, lava, 200.0, 16.0)).unwrap_err();
    assert!(
        matches!(error, Error::UnlikeLiquids { .. })
            && error.to_string().contains("\"water\" and \"lava\" do not mix")
    );
}

#[test]
fn a_drained_cave_keeps_liquid_only_in_its_dips_and_can_be_refilled() {
    let mut world = cave(&[
        "############",
        "#..####....#",
        "#~~####~~~~#",
        "#~~~~~~~~#~#",
        "#~#~~##~~###",
        "###~~####~##",
        "###~########",
        "############",
    ]);
    let (start, lowest) =
        (total_volume(&world), Placement::at(millpond::Footprint::rect([56.0, 104.0], [16.0; 2])));
    let drain = world.add_source(SourceDef::remove(lowest, 2000.0)).unwrap();
    run(&mut world, 40.0);
    // One cell in each of three dips, and a cell that touches the rest only at a corner.
    assert_near!(total_volume(&world), 256.0 * 5.0, 1.0);
    world.remove_source(drain).unwrap();
    world.add_source(SourceDef::add(lowest, 2000.0).total(start - total_volume(&world))).unwrap();
    run(&mut world, 30.0);
    assert_eq!(total_volume(&world), start);
    assert!(is_settled(&world));
}

#[test]
fn a_ship_with_loops_floods_and_settles() {
    for side in [3, 12, 30] {
        let mut world = world();
        let sea = world
            .add_pool(
                PoolDef::rect([-1e5, -20.0], [1e5, 2000.0])
                    .ripples(millpond::RippleDef::default().column_count(8)),
            )
            .unwrap();
        let corner = |room: usize| [32.0 * (room % side) as f32, 32.0 * (room / side) as f32];
        let rooms = (0..side * side).map(|room| {
            PoolDef::rect(corner(room), [32.0; 2]).ceiling(corner(room)[1]).level(9999.0)
        });
        let rooms: Vec<_> = rooms.map(|def| world.add_pool(def).unwrap()).collect();
        for (room, &pool) in rooms.iter().enumerate() {
            let beside = if room % side == 0 { sea } else { rooms[room - 1] };
            world.add_link(LinkDef::new(beside, pool, corner(room)[1] + 20.0, 24.0)).unwrap();
            if room >= side {
                world
                    .add_link(
                        LinkDef::new(rooms[room - side], pool, corner(room)[1], 8.0).hatch(true),
                    )
                    .unwrap();
            }
        }
        let events = run(&mut world, 30.0);
        assert!(is_settled(&world), "{side} rooms a side");
        assert_eq!(count(&events, "filled"), rooms.len());
        assert!(world.pools().all(|pool| pool.volume() <= 1.005 * pool.capacity()));
        assert_balanced(&world);
    }
}

#[test]
fn a_breach_has_a_jet_whichever_way_it_faces() {
    for heading in [[1.0_f32, 0.0], [-1.0, 0.0], [0.0, -1.0]] {
        let (mut world, hatch) = (world(), heading[0] == 0.0);
        let sea = PoolDef::rect(
            [-2e4 * f32::from(heading[0] > 0.0) - 3e3 * f32::from(hatch), 0.0],
            [2e4, 900.0],
        );
        let sea =
            if hatch { sea.settings(millpond::PoolSettings::default().layers(0)) } else { sea };
        let left = [-3000.0, -1500.0, 0.0][(heading[0] + 1.0) as usize];
        let room = PoolDef::rect([left, 100.0], [3000.0, 300.0]).level(150.0).ceiling(100.0);
        let [sea, room] = [sea, room].map(|def| world.add_pool(def).unwrap());
        let mouth = [0.0, if hatch { 400.0 } else { 300.0 }];
        let link =
            world.add_link(LinkDef::new(sea, room, mouth[1], 30.0).x(0.0).hatch(hatch)).unwrap();
        let start = [0, 1].map(|axis| mouth[axis] + 25.0 * heading[axis]);
        let debris = world.spawn(cube(start, 8.0, 1.0)).unwrap();
        run(&mut world, 2.0);
        let [x, y] = position(&world, debris);
        assert!(
            (x - start[0]) * heading[0] + (y - start[1]) * heading[1] > 40.0,
            "{heading:?}: {x}, {y}"
        );

        world.set_link(link, world.link(link).unwrap().open(0.0)).unwrap();
        run(&mut world, 0.1);
        assert_eq!(world.liquid_at(start).unwrap().velocity, [0.0; 2]);
    }
}

#[test]
fn links_and_sources_keep_their_names_until_they_go() -> millpond::Result<()> {
    let (mut world, pond) = pond();
    let tank = world.add_pool(PoolDef::rect([700.0, 100.0], [50.0; 2]))?;
    let [door, other] =
        [(); 2].map(|()| world.add_link(LinkDef::new(pond, tank, 140.0, 9.0)).unwrap());
    let tap =
        world.add_source(millpond::SourceDef::add(millpond::Placement::in_pool(tank), 9.0))?;
    world.set_link_name(door, "gate")?;
    world.set_link_name(door, "door")?;
    world.set_source_name(tap, "door")?;
    assert!(world.set_link_name(other, "door").is_err());

    let mut world = millpond::World::from_bytes(&world.to_bytes())?;
    assert_eq!((world.find_link("door"), world.find_link("gate")), (Some(door), None));
    assert_eq!((world.source_name(tap)?, world.link_name(other)?), (Some("door"), None));
    world.remove_pool(tank)?;
    assert_eq!((world.find_link("door"), world.find_source("door")), (None, None));
    Ok(())
}
