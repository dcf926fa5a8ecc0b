//! Shapes, edits and queries.

use millpond::{LiquidId, PoolDef, PoolSettings, RegionDef, RippleDef, SolidDef, World};

use crate::support::*;

pub fn cave(rows: &[impl AsRef<str>]) -> World {
    let mut world = world();
    world
        .add_region(
            &RegionDef::new().cells("cave", [0.0; 2], 16.0, rows, PoolSettings::default()).unwrap(),
        )
        .unwrap();
    world
}

pub fn random_rows(rng: &mut fastrand::Rng) -> Vec<String> {
    let (width, marks) = (rng.usize(1..14), ["~~#.", "~~~~~~#", "~#", "~..#"][rng.usize(..4)]);
    let row =
        |_| (0..width).map(|_| rng.choice(marks.as_bytes()).copied().unwrap() as char).collect();
    (0..12).map(row).collect()
}

#[test]
fn any_cells_become_pools_that_hold_exactly_those_cells() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let rows = random_rows(&mut rng);
        let mut world = cave(&rows);
        run(&mut world, 0.1);
        assert_eq!(total_volume(&world), 256.0 * rows.concat().matches('~').count() as f64);
        for (y, row) in rows.iter().enumerate() {
            for (x, mark) in row.chars().enumerate() {
                let centre = [16.0 * x as f32 + 8.0, 16.0 * y as f32 + 8.0];
                assert_eq!(
                    world.immersion_at(centre, [16.0; 2]).unwrap(),
                    f32::from(mark == '~'),
                    "{rows:#?} at {x}, {y}"
                );
                let above =
                    rows[..y].iter().rev().take_while(|row| row.as_bytes()[x] == b'~').count();
                let depth = world.liquid_at(centre).map(|liquid| liquid.depth);
                assert_eq!(
                    depth,
                    (mark == '~').then_some(8.0 + 16.0 * above as f32),
                    "{rows:#?} at {x}, {y}"
                );
            }
        }
    }
}

#[test]
fn surfaces_at_several_heights_each_float_things_and_a_flooded_room_pins_them() {
    let mut world = cave(&[
        "#..#########",
        "#~~#....####",
        "#~~#....####",
        "#~~#~~~~#~~#",
        "#~~~~~~~~~~#",
        "############",
    ]);
    let floaters = [[32.0, 0.0], [96.0, 30.0], [160.0, 70.0]]
        .map(|at| world.spawn(cube(at, 8.0, 0.5)).unwrap());
    run(&mut world, 30.0);
    for (floater, y) in floaters.into_iter().zip([16.0, 48.0, 52.0]) {
        assert_near!(position(&world, floater)[1], y, 0.05);
    }
    assert!(!world.surface_at([160.0, 70.0]).unwrap().open);
    assert!(!world.splash([160.0, 70.0], 8.0, 300.0).unwrap());
    assert_eq!(world.counts().awake_entities, 0);
}

#[test]
fn solids_are_cut_out_of_a_named_pool_without_a_seam() {
    let mut world = world();
    let rock = SolidDef::rect([250.0, 220.0], [100.0, 180.0]);
    world.add_region(&RegionDef::new().pool(pond_def().name("pond")).solids([rock])).unwrap();
    assert_eq!(total_volume(&world), 600.0 * 300.0 - 100.0 * 180.0);
    assert_eq!(level(&world, world.find_pool("pond").unwrap()), SURFACE);
    let stone = world.spawn(cube([100.0, 150.0], 32.0, 1.5)).unwrap();
    let events = watch(&mut world, 8.0, |world| assert_near!(immersion(world, stone), 1.0, 1e-4));
    assert_eq!((position(&world, stone)[1], events.len()), (384.0, 1));
}

#[test]
fn ripples_survive_a_move_and_a_change_of_columns() {
    let (mut world, pool) = pond();
    world.splash([300.0, 0.0], 60.0, 200.0).unwrap();
    run(&mut world, 0.1);
    let heights = |world: &World, left: f32| {
        [250.0, 280.0, 300.0]
            .map(|x| world.surface_at([left + x, 0.0]).unwrap().y - level(world, pool))
    };
    let before = heights(&world, 0.0);
    assert!(before[2] > 5.0);

    world.move_pool(pool, [1024.0, 200.0]).unwrap();
    assert_eq!((level(&world, pool), world.surface_at([300.0, 0.0])), (200.0, None));
    for columns in [100, 400, 150] {
        world
            .set_pool_settings(
                pool,
                PoolSettings::default().ripples(RippleDef::default().column_count(columns)),
            )
            .unwrap();
        assert_eq!(world.counts().columns, columns as usize);
        for (now, before) in heights(&world, 1024.0).into_iter().zip(before) {
            assert_near!(now, before, 0.3);
        }
    }
}

#[test]
fn a_resized_pool_keeps_its_level_and_its_basin_follows() {
    let (mut world, pool) = pond();
    let stone = world.spawn(cube([100.0, 380.0], 32.0, 3.0)).unwrap();
    run(&mut world, 3.0);
    world.resize_pool(pool, [200.0, 400.0]).unwrap();
    run(&mut world, 3.0);
    assert_eq!(
        (level(&world, pool), volume(&world, pool), position(&world, stone)[1]),
        (SURFACE, 80_000.0, 484.0)
    );
    assert_balanced(&world);
}

#[test]
fn queries_describe_the_surface_that_ripples_make() {
    let (mut world, pool) = pond();
    let [wet, _dry] =
        [[100.0, SURFACE], [100.0, -900.0]].map(|at| world.spawn(cube(at, 16.0, 0.5)).unwrap());
    world.splash([300.0, 0.0], 60.0, 200.0).unwrap();
    run(&mut world, 0.1);
    let at = |world: &World, x: f32| world.surface_at([x, 0.0]).unwrap();
    let (point, slope) = (at(&world, 324.0), (at(&world, 325.0).y - at(&world, 323.0).y) / 2.0);
    assert!(slope < -0.1 && point.normal[1] < 0.0);
    assert_near!(-point.normal[0] / point.normal[1], slope, 1e-3);
    assert_eq!(world.liquid_at([324.0, point.y - 0.1]), None);
    assert_near!(world.liquid_at([324.0, 200.0]).unwrap().depth, 200.0 - point.y, 1e-3);
    assert_eq!((point.pool, point.liquid), (pool, LiquidId::WATER));
    assert_eq!(world.entities_in(pool).unwrap().collect::<Vec<_>>(), [wet]);
    world.step();
    assert_near!(at(&world, 324.0).velocity[1], 60.0 * (at(&world, 324.0).y - point.y), 0.01);
}

#[test]
fn pools_that_come_and_go_leave_the_others_alone() {
    let [mut busy, mut quiet] = [(); 2].map(|()| world());
    let first = busy.add_pool(PoolDef::rect([0.0, 9000.0], [30_000.0, 10.0])).unwrap();
    let floaters = [&mut busy, &mut quiet].map(|world| {
        world.add_pool(pond_def()).unwrap();
        world.spawn(cube([300.0, 0.0], 32.0, 0.5)).unwrap()
    });
    let mut passing = first;
    for _ in 0..200 {
        busy.remove_pool(passing).unwrap();
        passing = busy.add_pool(PoolDef::rect([0.0, 9000.0], [30_000.0, 10.0])).unwrap();
        busy.splash([50.0, 9000.0], 20.0, 100.0).unwrap();
        busy.step();
        quiet.step();
        assert_eq!(position(&busy, floaters[0]), position(&quiet, floaters[1]));
    }
}

#[test]
fn volumes_go_back_only_into_the_region_that_they_came_from() -> millpond::Result<()> {
    let region = |size| millpond::RegionDef::new().pool(PoolDef::rect([0.0; 2], size).rim(0.0));
    let (mut world, wide) = (world(), region([64.0, 32.0]));
    let id = world.add_region(&wide)?;
    let volumes = world.remove_region(id)?;
    for size in [[48.0, 16.0], [32.0, 64.0], [90.0, 90.0]] {
        let refusal = world.add_region(&region(size).volumes(volumes.clone())).unwrap_err();
        assert!(refusal.to_string().contains("another region"), "{refusal}");
    }
    let id = world.add_region(&wide.clone().offset([500.0, -70.0]).volumes(volumes))?;
    assert_eq!(total_volume(&world), 2048.0);

    let pool = world.region_pools(id)?.next().unwrap();
    world.resize_pool(pool, [128.0, 32.0])?;
    let grown = world.remove_region(id)?;
    assert!(world.add_region(&wide.volumes(grown)).is_err());
    Ok(())
}

#[test]
fn a_level_out_of_reach_is_refused_with_the_range() {
    let mut world = world();
    let pool = world.add_pool(PoolDef::rect([0.0, 100.3], [50.0; 2]).rim(80.3)).unwrap();
    for (y, seconds) in [(80.0, 0.0), (151.0, 0.0), (-9.0, 2.0)] {
        let refusal = world.set_level(pool, y, seconds).unwrap_err().to_string();
        assert!(refusal.contains("from 80.3") && refusal.contains("to 150.3"), "{refusal}");
    }
    for y in [80.3, 150.3] {
        world.set_level(pool, y, 0.0).unwrap();
        assert_near!(level(&world, pool), y, 0.01);
    }
}

#[test]
fn a_heap_of_pools_is_one_liquid_and_the_most_harmful_shows() {
    for count in [9, 300] {
        let mut world = world();
        for step in (0..count).map(|index| 30.0 * index as f32 / (count - 1) as f32) {
            world.add_pool(PoolDef::rect([step, 30.0 - step], [200.0; 2])).unwrap();
        }
        world
            .add_pool(PoolDef::rect([90.0, 90.0], [20.0; 2]).liquid(millpond::LiquidId::LAVA))
            .unwrap();
        let floater = world.spawn(cube([150.0, 0.0], 16.0, 0.5)).unwrap();
        assert_eq!(world.immersion_at([100.0; 2], [190.0, 100.0]).map(|it| it > 0.99), Ok(true));
        assert_near!(world.immersion_at([150.0, 0.0], [20.0; 2]).unwrap(), 0.5, 1e-4);
        assert_eq!(world.liquid_at([100.0; 2]).unwrap().liquid, millpond::LiquidId::LAVA);
        assert_near!(world.liquid_at([100.0; 2]).unwrap().depth, 100.0, 1e-3);
        run(&mut world, 3.0);
        assert_near!(position(&world, floater)[1], 0.0, 0.5);
    }
}

#[test]
fn a_spill_finds_a_pool_that_is_put_under_it_later() {
    let mut world = world();
    let cup = world.add_pool(PoolDef::rect([0.0; 2], [20.0; 2]).rim(0.0)).unwrap();
    world.add_source(millpond::SourceDef::add(millpond::Placement::in_pool(cup), 600.0)).unwrap();
    world.add_solid(millpond::SolidDef::rect([900.0, 9e4], [9.0; 2])).unwrap();
    run(&mut world, 0.5);
    let (before, below) = (world.snapshot(), PoolDef::rect([-50.0, 5000.0], [100.0; 2]));
    for _ in 0..2 {
        let below = world.add_pool(below.clone()).unwrap();
        run(&mut world, 1.0);
        assert_near!(volume(&world, below), 10_600.0, 0.01);
        world.restore(&before);
        run(&mut world, 0.1);
    }
}
