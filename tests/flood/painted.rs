//! What holds for painted liquid in every world.

use millpond::*;

use crate::support::*;
use crate::{cells, is_asleep, settle, surface};

fn tap(world: &mut World, pool: &str, rate: f32, total: f64) {
    let pool = world.find_pool(pool).unwrap();
    world.add_source(SourceDef::add(Placement::in_pool(pool), rate).total(total)).unwrap();
}

#[test]
fn neighbouring_basins_merge_and_part_again() {
    let rows = ["#######", "#.....#", "#.....#", "#.....#", "#~~#~~#", "#######"];
    for free_liquid in [false, true] {
        let mut world = cells(WorldDef::default().free_liquid(free_liquid), &rows);
        tap(&mut world, "cave/0", 300.0, 3000.0);
        assert_eq!(count(&settle(&mut world), "merged"), 2);
        assert_near!(surface(&world, [24.0, 70.0]), 26.5, 0.01);
        assert_near!(surface(&world, [88.0, 70.0]), 26.5, 0.01);

        let left = Placement::in_pool(world.find_pool("cave/0").unwrap());
        world.add_source(SourceDef::remove(left, 600.0).total(3256.0)).unwrap();
        assert_eq!(count(&settle(&mut world), "split"), 2);
        assert_eq!(world.pools().count(), 2);
        assert_near!(surface(&world, [24.0, 20.0]), 72.0, 0.1);
        assert_near!(surface(&world, [88.0, 20.0]), 64.0, 0.1);
    }
}

#[test]
fn a_lake_over_a_hole_waits_until_it_is_disturbed() {
    for lower in ["#~~~~~#", "#.....#"] {
        let mut world = cells(
            WorldDef::default(),
            &["#.....#", "#~~~~~#", "###.###", "#.....#", lower, "#######"],
        );
        run(&mut world, 1.0);
        assert_eq!(surface(&world, [24.0, 0.0]), 16.0);
        tap(&mut world, "cave/0", 10.0, 5.0);
        settle(&mut world);
        assert!(world.liquid_at([24.0, 31.0]).is_none() && world.liquid_at([24.0, 65.0]).is_some());
        assert_eq!(world.ledger().removed, 0);
    }
}

#[test]
fn random_caves_sleep_after_a_short_tap() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let line = random.usize(2..6);
        let mut cell = |x: usize, y: usize| match random.u8(..10) {
            _ if x == 0 || x == 13 || y == 7 => '#',
            0..3 => '#',
            _ => {
                if y < line {
                    '.'
                } else {
                    '~'
                }
            }
        };
        let rows = Vec::from_iter((0..8).map(|y| String::from_iter((0..14).map(|x| cell(x, y)))));
        let mut world =
            cells(WorldDef::default(), &Vec::from_iter(rows.iter().map(String::as_str)));
        let pool = Placement::in_pool(world.find_pool("cave/0").unwrap());
        world.add_source(SourceDef::add(pool.duration(1.0), 200.0)).unwrap();
        println!("{seed}: {rows:#?}");
        let events = settle(&mut world);
        assert!(is_asleep(&world) && events.len() < 40, "{events:?}");
    }
}

#[test]
fn a_source_over_rock_does_not_pour_through_it() {
    let rows = ["#.......#", "#.#.....#", "#.####..#", "#.......#", "#~~~#~~~#", "#########"];
    let mut world = cells(WorldDef::default(), &rows);
    let [left, right] = ["cave/0", "cave/1"].map(|name| world.find_pool(name).unwrap());
    world.set_level(right, 78.0, 0.0).unwrap();
    let before = [left, right].map(|pool| volume(&world, pool));
    world
        .add_source(
            SourceDef::add(Placement::at(Footprint::rect([56.0, 8.0], [4.0, 4.0])), 100.0)
                .total(100.0),
        )
        .unwrap();
    watch(&mut world, 2.0, |world| {
        for fall in world.waterfalls() {
            let mut way = (fall.top as i32 + 1..fall.bottom as i32).map(|y| [fall.x, y as f32]);
            assert!(!way.any(|point| world.is_solid_at(point)), "{fall:?}");
        }
    });
    assert_eq!([left, right].map(|pool| volume(&world, pool)), [before[0], before[1] + 100.0]);
}

#[test]
fn a_trickle_over_a_rim_gives_a_handful_of_events() {
    let rows = [
        "##..#...#......##",
        "#......#........#",
        "#..........#..#.#",
        "#~~~~~#~#~~~#~###",
        "##~~#~#~~#~#~~~~#",
        "#~~#~~~~#~~~~~#~#",
        "####~~~~#~~~~#~~#",
        "#################",
    ];
    let mut world = World::new(WorldDef::default()).unwrap();
    let cave = RegionDef::new().cells("cave", [464.0, 0.0], 24.0, &rows, PoolSettings::default());
    world.add_region(&cave.unwrap()).unwrap();
    let pool = world.add_pool(PoolDef::rect([831.0, 151.0], [17.0, 17.0]).rim(151.0)).unwrap();
    world.add_source(SourceDef::add(Placement::in_pool(pool), 148.54)).unwrap();
    let before = world.ledger().added;
    let events = watch(&mut world, 60.0, |_| ());
    assert!((1..20).contains(&events.len()), "{events:?}");
    assert_near!((world.ledger().added - before) as f64 / Ledger::UNITS, 60.0 * 148.54, 0.1);
}
