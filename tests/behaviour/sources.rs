//! Sources, levels, rims and the ledger.

use millpond::EventKind::Exit;
use millpond::{
    Footprint, Ledger, LinkDef, LiquidId, Placement, PoolDef, RegionDef, SolidDef, SourceDef, World,
};

use crate::pools::{cave, random_rows};
use crate::support::*;

fn random_edit(world: &mut World, rng: &mut fastrand::Rng) -> millpond::Result<()> {
    let pools: Vec<_> = world.pools().map(|pool| pool.id()).collect();
    let (link, source) = (
        rng.choice(world.links().map(|(id, _)| id).collect::<Vec<_>>()),
        rng.choice(world.sources().map(|(id, _)| id).collect::<Vec<_>>()),
    );
    let (y, rate) = (300.0 * rng.f32() - 50.0, 20_000.0 * rng.f32().powi(3));
    let Some((a, b)) =
        rng.choice(&pools).copied().zip(rng.choice(&pools).copied()).filter(|_| rng.u8(..6) > 0)
    else {
        let def = PoolDef::rect(
            [800.0 * rng.f32(), y],
            [4.0 + 200.0 * rng.f32(), 4.0 + 100.0 * rng.f32()],
        );
        return world
            .add_pool(
                [def.clone().rim(y - 9.0), def.clone().ceiling(y), def][rng.usize(..3)].clone(),
            )
            .map(drop);
    };
    match (rng.u8(..12), link, source) {
        (0, ..) => {
            world.add_source(SourceDef::add(Placement::in_pool(a).duration(2.0), rate)).map(drop)
        }
        (1, ..) => {
            world.add_source(SourceDef::remove(Placement::in_pool(a).duration(2.0), rate)).map(drop)
        }
        (2, ..) => world
            .add_source(SourceDef::relax(Placement::in_pool(a).duration(1.0), y / 9.0))
            .map(drop),
        (3, ..) => {
            let (pool, seconds) = (world.pool(a)?, rng.f32().round());
            world.set_level(a, pool.position()[1] + pool.size()[1] * y.abs().fract(), seconds)
        }
        (4, ..) => world.remove_pool(a),
        (5, ..) => world.move_pool(a, [500.0 * rng.f32(), y]),
        (6, Some(link), _) => world.set_link(link, world.link(link)?.open(rng.f32().round())),
        (7, Some(link), _) => world.remove_link(link),
        (8, _, Some(source)) => world.restart_source(source),
        _ if a == b => Ok(()),
        _ => world
            .add_link(
                LinkDef::new(a, b, y, 0.5 + 60.0 * rng.f32()).hatch(rng.bool()).open(rng.f32()),
            )
            .map(drop),
    }
}

#[test]
fn the_ledger_balances_on_every_tick_of_a_random_network() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut world = cave(&random_rows(&mut rng));
        let start = world.ledger();
        watch(&mut world, 10.0, |world| {
            assert_balanced(world);
            if rng.u8(..8) == 0 {
                random_edit(world, &mut rng).unwrap();
            }
        });
        assert!(world.ledger().added > start.added && world.ledger().removed > 0);
    }
}

#[test]
fn a_source_moves_exactly_its_rate_for_exactly_its_duration() {
    for rate in [30, 60, 77, 128] {
        let (mut world, pool) = pond_at(rate);
        let def = SourceDef::remove(Placement::in_pool(pool).duration(3.0), 601.5);
        let drain = world.add_source(def).unwrap();
        run(&mut world, 1.0);
        world.set_source(drain, def.placement(def.placement.enabled(false))).unwrap();
        run(&mut world, 5.0);
        assert_eq!(volume(&world, pool), 180_000.0 - 601.5);
        world.set_source(drain, def).unwrap();
        run(&mut world, 5.0);
        assert_eq!(volume(&world, pool), 180_000.0 - 3.0 * 601.5);
    }
}

#[test]
fn equal_drains_share_the_last_of_a_pool_unless_one_has_priority() {
    // A drain's share shows in what its `total` still allows once the pool is filled again.
    let taken = |priorities: [i32; 2]| {
        [0, 1].map(|measured| {
            let mut world = world();
            let pool = world.add_pool(PoolDef::rect([0.0; 2], [1.0, 7.0 + 1.0 / 256.0])).unwrap();
            let drains = priorities.map(|priority| {
                world
                    .add_source(
                        SourceDef::remove(Placement::in_pool(pool).priority(priority), 600.0)
                            .total(50.0),
                    )
                    .unwrap()
            });
            assert_eq!(count(&run(&mut world, 1.0), "ran_dry"), 1);
            world.remove_source(drains[1 - measured]).unwrap();
            world.set_level(pool, -93.0, 0.0).unwrap();
            let before = volume(&world, pool);
            run(&mut world, 1.0);
            50.0 - (before - volume(&world, pool))
        })
    };
    let [first, second] = taken([0, 0]);
    assert_near!(first, second, 1.0 / Ledger::UNITS);
    assert_eq!([taken([0, 1]), taken([1, 0])], [[0.0, first + second], [first + second, 0.0]]);
}

#[test]
fn a_relax_source_holds_its_level_against_a_drain() {
    for offset in [-40.0, 25.0] {
        let (mut world, pool) = pond();
        world.add_source(SourceDef::relax(Placement::in_pool(pool), offset)).unwrap();
        run(&mut world, 20.0);
        assert_eq!(
            (level(&world, pool), world.pool(pool).unwrap().is_awake()),
            (SURFACE + offset, false)
        );
        world.add_source(SourceDef::remove(Placement::in_pool(pool), 300.0)).unwrap();
        watch(&mut world, 60.0, |world| assert_near!(level(world, pool), SURFACE + offset, 0.3));
    }
}

#[test]
fn a_relax_source_waits_for_one_of_higher_priority_in_its_own_pool() {
    let (mut world, pool) = pond();
    let other = world.add_pool(PoolDef::rect([900.0, SURFACE], [100.0, 100.0])).unwrap();
    let (here, there) = (Placement::in_pool(pool), Placement::in_pool(other));
    world.add_source(SourceDef::relax(here.duration(15.0), 25.0)).unwrap();
    world.add_source(SourceDef::relax(here.priority(1).duration(20.0), -40.0)).unwrap();
    world.add_source(SourceDef::relax(there, 10.0)).unwrap();
    run(&mut world, 19.0);
    assert_eq!([level(&world, pool), level(&world, other)], [SURFACE - 40.0, SURFACE + 10.0]);
    assert!(!world.pool(pool).unwrap().is_awake());
    // Its own time starts only now.
    run(&mut world, 16.0);
    assert_eq!(level(&world, pool), SURFACE + 25.0);
    assert_balanced(&world);
}

#[test]
fn a_drain_stops_at_its_own_height_and_a_source_at_the_ceiling() {
    let mut world = world();
    let tank = world.add_pool(pond_def().ceiling(60.0)).unwrap();
    let drain = world
        .add_source(SourceDef::remove(
            Placement::at(Footprint::rect([50.0, 190.0], [20.0; 2])),
            1e5,
        ))
        .unwrap();
    run(&mut world, 3.0);
    assert_eq!(level(&world, tank), 200.0);
    world.remove_source(drain).unwrap();
    world.add_source(SourceDef::add(Placement::in_pool(tank), 1e5)).unwrap();
    assert_eq!(count(&run(&mut world, 3.0), "filled"), 1);
    assert_eq!((level(&world, tank), volume(&world, tank)), (60.0, 600.0 * 340.0));
}

#[test]
fn a_drain_empties_a_pool_that_solids_have_split_at_its_own_rate() {
    let rock = SolidDef::rect([250.0, 370.0], [100.0, 30.0]);
    let shelves = [200.0, 300.0].map(|y| SolidDef::rect([y, y], [100.0, 20.0]));
    let plughole = Footprint::rect([50.0, 400.0], [20.0; 2]);
    let beyond_rock = 250.0 * 30.0;
    for (solids, footprint, left) in [
        (&[rock][..], Footprint::whole_pool(), 0.0),
        (&[rock, shelves[0], shelves[1]], Footprint::whole_pool(), 0.0),
        (&shelves, plughole, 0.0),
        (&[rock], plughole, beyond_rock),
        (&[rock], Footprint::rect([300.0, 380.0], [600.0, 20.0]), 500.0 * 10.0),
    ] {
        let mut world = world();
        let region = RegionDef::new().pool(pond_def().name("pond")).solids(solids.iter().copied());
        world.add_region(&region).unwrap();
        assert!(world.pools().count() > 2);
        let placement = Placement::in_pool(world.find_pool("pond").unwrap()).footprint(footprint);
        let full = total_volume(&world);
        world.add_source(SourceDef::remove(placement, 6000.0)).unwrap();
        watch(&mut world, 27.0, |world| assert_balanced(world));
        assert_near!(total_volume(&world), full - 27.0 * 6000.0, 500.0, "{solids:?}");
        watch(&mut world, 15.0, |world| assert_balanced(world));
        assert_near!(total_volume(&world), left, 10.0, "{solids:?} {footprint:?}");
    }
}

#[test]
fn the_level_follows_an_uneven_floor_and_rises_into_the_room_above() {
    let mut world = cave(&["######", "#....#", "##~~##", "##~###", "######"]);
    let pool = world.find_pool("cave/0").unwrap();
    for (added, expected) in [(-640.0, 56.0), (384.0, 40.0), (768.0, 24.0), (9999.0, 16.0)] {
        let def = if added > 0.0 { SourceDef::add } else { SourceDef::remove };
        world.add_source(def(Placement::in_pool(pool), 1e4).total(f64::abs(added))).unwrap();
        run(&mut world, 0.5);
        assert_eq!(level(&world, pool), expected);
    }
}

#[test]
fn a_moving_level_lifts_floaters_and_strands_them() {
    let (mut world, pool) = pond();
    let [stone, floater] = [(100.0, 3.0), (400.0, 0.5)]
        .map(|(x, density)| world.spawn(cube([x, 110.0], 32.0, density)).unwrap());
    run(&mut world, 30.0);
    world.set_level(pool, -900.0, 10.0).unwrap();
    assert_eq!(run(&mut world, 5.0), []);
    assert_near!(level(&world, pool), -400.0, 0.01);
    assert_eq!(run(&mut world, 20.0), []);
    assert_near!(position(&world, floater)[1], -900.0, 0.1);

    world.despawn(stone).unwrap();
    world.step();
    world.add_source(SourceDef::remove(Placement::in_pool(pool), 20_000.0)).unwrap();
    let events = run(&mut world, 45.0);
    assert_eq!((crossings(&events), count(&events, "ran_dry")), (vec![Exit], 1));
    assert_eq!(position(&world, floater)[1], 384.0);
}

#[test]
fn what_goes_over_a_rim_falls_into_the_pool_below_or_leaves_by_the_ledger() {
    for (liquid, walled) in
        [(LiquidId::WATER, true), (LiquidId::WATER, false), (LiquidId::LAVA, true)]
    {
        let mut world = world();
        let upper =
            world.add_pool(PoolDef::rect([0.0, 0.0], [100.0, 50.0]).rim(0.0).basin(true)).unwrap();
        let lower =
            world.add_pool(PoolDef::rect([80.0, 300.0], [200.0, 50.0]).liquid(liquid)).unwrap();
        if walled {
            world.add_solid(SolidDef::rect([-16.0, -50.0], [16.0, 50.0])).unwrap();
        }
        world.add_source(SourceDef::add(Placement::in_pool(upper).duration(2.0), 500.0)).unwrap();
        let events = run(&mut world, 1.0);
        let fall = world.waterfalls().last().unwrap();
        assert_eq!(
            (fall.x, fall.top, fall.bottom.round(), count(&events, "overflowed")),
            (116.0, 0.0, level(&world, lower).round(), 1)
        );
        run(&mut world, 2.0);
        let caught = if liquid == LiquidId::LAVA {
            0.0
        } else if walled {
            1000.0
        } else {
            500.0
        };
        assert_near!(volume(&world, lower), 10_000.0 + caught, 0.01);
        assert_eq!((volume(&world, upper), world.waterfalls()), (5000.0, &[][..]));
        assert_balanced(&world);
    }
}

#[test]
fn added_liquid_carries_its_velocity() {
    let (mut world, _) = pond();
    let nozzle = Placement::at(Footprint::rect([60.0, SURFACE], [120.0, 60.0])).duration(1.0);
    world.add_source(SourceDef::add(nozzle, 100.0).velocity([90.0, 0.0])).unwrap();
    let floater = world.spawn(cube([30.0, SURFACE], 16.0, 0.5)).unwrap();
    run(&mut world, 0.9);
    assert!(velocity(&world, floater)[0] > 50.0);
    run(&mut world, 0.2);
    assert_eq!(world.liquid_at([60.0, 110.0]).unwrap().velocity, [0.0; 2]);
}
