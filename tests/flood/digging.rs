//! Digging, filling, pouring and scooping, and what falls and runs.

use millpond::*;

use crate::support::*;
use crate::{assert_sound, cells, free, settle, surface};

const DAM: [&str; 5] =
    ["#...#.......#", "#~~~#.......#", "#~~~#.......#", "#~~~####....#", "#############"];

#[test]
fn a_breached_dam_floods_the_valley_and_becomes_one_lake() {
    let mut world = free(&DAM);
    let (lake, before) = (world.find_pool("cave/0").unwrap(), total_volume(&world));
    world.dig([64.0, 0.0], [16.0, 48.0]).unwrap();
    run(&mut world, 0.2);
    assert!(world.falling_volume() > 0.0 && !world.sheets().is_empty());
    let events = settle(&mut world);
    assert!(count(&events, "formed") > 0);
    assert_eq!((total_volume(&world), world.ledger().removed), (before, 0));
    assert_near!(surface(&world, [24.0, 0.0]), surface(&world, [150.0, 0.0]), 0.01);
    assert_near!(surface(&world, [24.0, 0.0]), 48.0 - 512.0 / 176.0, 0.05);
    let connected = world.connected_pools(lake).unwrap().map(|pool| volume(&world, pool));
    assert_eq!(connected.sum::<f64>(), before);

    world.set_connected_liquid(lake, LiquidId::LAVA).unwrap();
    settle(&mut world);
    assert_eq!(world.liquid_at([150.0, 60.0]).unwrap().liquid, LiquidId::LAVA);
}

#[test]
fn a_u_tube_that_is_dug_in_play_levels() {
    for tick_rate in [30, 60, 128] {
        let rows = ["#~~~#...#", "#~~~#...#", "#~~~#...#", "#########", "#########", "#########"];
        let mut world = cells(WorldDef::default().free_liquid(true).tick_rate(tick_rate), &rows);
        for (corner, size) in
            [([32.0, 48.0], [8.0, 32.0]), ([32.0, 72.0], [72.0, 8.0]), ([96.0, 48.0], [8.0, 32.0])]
        {
            world.dig(corner, size).unwrap();
            run(&mut world, 0.3);
        }
        settle(&mut world);
        let expected = 48.0 - (48.0 * 48.0 - 8.0 * 120.0) / 96.0;
        assert_near!(surface(&world, [24.0, 0.0]), expected, 0.1);
        assert_near!(surface(&world, [120.0, 0.0]), expected, 0.1);
    }
}

#[test]
fn a_tank_drains_through_a_hole_as_torricelli_says() {
    for tick_rate in [30, 60, 128] {
        let mut world =
            World::new(WorldDef::default().free_liquid(true).tick_rate(tick_rate)).unwrap();
        let tank = PoolDef::rect([0.0, 0.0], [200.0, 160.0]).basin(true);
        let tank = world.add_pool(tank).unwrap();
        world.dig([96.0, 160.0], [8.0, 16.0]).unwrap();
        while volume(&world, tank) > 1.0 && world.tick() < 9000 {
            world.step();
        }
        let expected = 200.0 / 8.0 * (2.0 * 160.0 / 400.0_f32).sqrt();
        assert_near!(world.tick() as f32 / tick_rate as f32, expected, 0.02 * expected);
        settle(&mut world);
        assert_eq!(world.ledger().removed >> 16, 31_999);
    }
}

#[test]
fn filling_pushes_liquid_aside() {
    let mut world = free(&["#.....#", "#.....#", "#~~~~~#", "#######"]);
    assert_eq!(world.fill([48.0, 32.0], [16.0, 16.0]), Ok(0.0));
    assert_sound(&world);
    settle(&mut world);
    assert_near!(surface(&world, [24.0, 0.0]), 32.0 - 256.0 / 80.0, 0.02);
    assert_eq!(world.fill([16.0, 20.0], [80.0, 28.0]), Ok(0.0));
    settle(&mut world);
    assert_near!(surface(&world, [24.0, 0.0]), 4.0, 0.02);

    let mut sealed = free(&["####", "#~~#", "####"]);
    assert_eq!(sealed.fill([16.0, 16.0], [8.0, 16.0]), Ok(128.0));
    assert_sound(&sealed);
}

#[test]
fn pouring_and_scooping_say_how_much_they_moved() {
    let mut world = free(&["#######", "#~~#..#", "#######"]);
    let (before, water) = (world.hash(), LiquidId::WATER);
    assert_eq!(world.pour([56.0, 24.0], water, 100.0), Ok(0.0));
    assert_eq!(world.pour([24.0, 24.0], water, 100.0), Ok(0.0));
    assert_eq!(world.scoop([72.0, 24.0], 100.0), Ok(None));
    assert!(
        world.pour([72.0, 24.0], water, f64::NAN).is_err()
            && world.dig([0.0; 2], [0.0; 2]).is_err()
    );
    assert_eq!(world.hash(), before);
    assert_eq!(world.pour([72.0, 20.0], water, 300.0), Ok(300.0));
    assert_eq!(world.pour([72.0, 20.0], water, 300.0), Ok(212.0));
    settle(&mut world);
    assert_eq!(total_volume(&world), 1024.0);
    let taken = world.scoop([72.0, 30.0], 600.0).unwrap().unwrap();
    assert_eq!((taken.liquid, taken.volume), (water, 512.0));
    assert_eq!(count(&settle(&mut world), "dried_up"), 1);
    assert_eq!(world.pools().count(), 1);
}

#[test]
fn a_fall_takes_its_time_and_wets_pushes_and_harms() {
    let mut world = free(&[&["#...#"; 14][..], &["#####"]].concat());
    world.add_solid(block([16.0, 100.0, 48.0, 4.0]).one_way(true)).unwrap();
    let target = world.spawn(cube([40.0, 96.0], 8.0, 0.5)).unwrap();
    run(&mut world, 1.0);
    world.pour([40.0, 24.0], LiquidId::LAVA, 2000.0).unwrap();
    let (mut arrived, mut drawn) = (None, [false; 2]);
    let events = watch(&mut world, 3.0, |world| {
        arrived = arrived.or(world.pools().next().map(|_| world.tick()));
        let (mut mesh, mut tiles) = (Vec::new(), Vec::new());
        world.mesh_into(&MeshDef::new([0.0, 30.0], [80.0, 40.0]), &mut mesh).unwrap();
        world.tiles_into(&TileGrid::new([0.0; 2], 16.0, [5, 5]), &mut tiles).unwrap();
        drawn[0] |= mesh.iter().any(|vertex| vertex.flow[1] > 0.0);
        drawn[1] |= tiles.iter().any(|tile| tile.kind == TileKind::Waterfall);
    });
    assert_near!(arrived.unwrap() as f32 / 60.0 - 1.0, 1.0, 0.04);
    assert_eq!((crossings(&events), drawn), (vec![EventKind::Enter, EventKind::Exit], [true; 2]));
    assert_near!(world.entity(target).unwrap().damage(), 25.0, 6.0);
    let is_in_a_pool =
        |kind| events.iter().find(|event| event.kind == kind).unwrap().in_pool().is_some();
    assert_eq!([EventKind::Enter, EventKind::Formed].map(is_in_a_pool), [false, true]);

    let speeds = [0.0, 2000.0].map(|volume| {
        let mut world = free(&["#"]);
        world.pour([100.0, 0.0], LiquidId::WATER, volume).unwrap();
        run(&mut world, 0.5);
        let leaf = world.spawn(cube([100.0, 30.0], 8.0, 0.5)).unwrap();
        run(&mut world, 0.1);
        velocity(&world, leaf)[1]
    });
    assert!(speeds[1] > 2.0 * speeds[0], "{speeds:?}");
}

#[test]
fn what_happens_in_a_fall_names_no_pool_that_was_left_before() {
    let mut world = free(&["#~~#", "####"]);
    world.add_solid(block([400.0, 100.0, 48.0, 4.0]).one_way(true)).unwrap();
    let target = world.spawn(cube([32.0, 8.0], 8.0, 0.5)).unwrap();
    run(&mut world, 0.1);
    world.edit(target, EntityEdit::Teleport([424.0, 96.0])).unwrap();
    assert!(run(&mut world, 0.1).iter().all(|event| event.in_pool().is_some()));
    world.pour([424.0, 24.0], LiquidId::LAVA, 2000.0).unwrap();
    let events = run(&mut world, 3.0);
    assert_eq!(crossings(&events), [EventKind::Enter, EventKind::Exit]);
    assert!(count(&events, "damage") > 0 && events.iter().all(|event| event.in_pool().is_none()));
}

#[test]
fn a_floater_sees_no_seam_when_its_pool_merges_or_splits() {
    let mut world = free(&["#.......#", "#.......#", "#~~~#~~~#", "#~~~#~~~#", "#########"]);
    let raft = world.spawn(cube([30.0, 32.0], 8.0, 0.5)).unwrap();
    settle(&mut world);
    let mut last = position(&world, raft)[1];
    for edit in [
        Edit::Dig { position: [64.0, 0.0], size: [16.0, 36.0] },
        Edit::Pour { point: [120.0, 40.0], liquid: LiquidId::WATER, volume: 60.0 },
        Edit::Fill { position: [64.0, 0.0], size: [1.0, 36.0] },
    ] {
        world.splash([30.0, 0.0], 8.0, 40.0).unwrap();
        world.schedule(world.tick() + 2, edit).unwrap();
        run(&mut world, 0.1);
        assert!(world.pools().any(|pool| pool.max_ripple() > 0.1));
        last = last.min(position(&world, raft)[1]);
        let events = watch(&mut world, 20.0, |world| {
            let y = position(world, raft)[1];
            assert_near!(y, last, 2.0);
            last = y;
        });
        assert_eq!(crossings(&events), []);
    }
}

#[test]
fn liquid_that_is_painted_into_a_running_world_falls_and_joins() {
    let mut world = free(&["#.....#", "#.....#", "#.....#", "#~~~~~#", "#######"]);
    settle(&mut world);
    for corner in [[32.0, 0.0], [32.0, 40.0]] {
        let blob = RegionDef::new().paint(
            format!("{corner:?}"),
            [(corner, [20.0, 16.0])],
            PoolSettings::default(),
        );
        world.add_region(&blob).unwrap();
        settle(&mut world);
    }
    assert_near!(surface(&world, [20.0, 0.0]), 40.0, 0.02);
}

#[test]
fn a_region_takes_what_was_dug_and_flooded_with_it() {
    let mut world = free(&DAM);
    world.dig([66.0, 20.0], [12.0, 8.0]).unwrap();
    world.dig([60.0, 34.0], [24.0, 8.0]).unwrap();
    settle(&mut world);
    let region = world.regions().next().unwrap();
    world.remove_region(region).unwrap();
    assert_eq!((world.counts().solids, world.counts().pools), (0, 0));
    assert_sound(&world);
}

#[test]
fn a_flood_that_reaches_a_limit_goes_on_through_the_ledger() {
    let mut world = free(&DAM);
    let spare = (limits::COLUMNS - world.counts().columns) as u32;
    let ripples = RippleDef::default().column_count(spare).cosmetic(true);
    world.add_pool(PoolDef::rect([9000.0, 0.0], [9000.0, 9.0]).ripples(ripples)).unwrap();
    let before = world.hash();
    assert!(matches!(world.fill([20.0, 20.0], [8.0, 8.0]), Err(Error::TooMany { .. })));
    assert_eq!(world.hash(), before);
    world.dig([64.0, 0.0], [16.0, 48.0]).unwrap();
    assert!(count(&settle(&mut world), "pool_limit") > 0 && world.ledger().removed > 0);
}
