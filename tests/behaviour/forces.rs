//! Currents and forces.

use millpond::{Footprint, ForceDef, Placement, PoolDef, PoolSettings, World};

use crate::support::*;

fn flow(world: &World, point: [f32; 2]) -> [f32; 2] {
    world.liquid_at(point).unwrap().velocity
}

#[test]
fn a_current_starts_a_sleeper_smoothly() {
    for (zone, rotates) in [(false, false), (true, false), (false, true), (true, true)] {
        for (density, speed) in [(0.05, 40.0), (0.2, -300.0), (0.9, 5.0)] {
            let mut world = world();
            let pool =
                world.add_pool(PoolDef::rect([-9000.0, SURFACE], [18_000.0, 200.0])).unwrap();
            let def = millpond::EntityDef::rect([0.0, SURFACE], [64.0, 16.0]).density(density);
            let floater = world.spawn(def.rotates(rotates).wake_speed(1000.0)).unwrap();
            run(&mut world, 30.0);
            assert!(world.entity(floater).unwrap().is_asleep());
            if zone {
                world.add_force(ForceDef::current(Placement::in_pool(pool), [speed, 0.0])).unwrap();
            } else {
                world.set_pool_settings(pool, PoolSettings::default().flow([speed, 0.0])).unwrap();
            }
            let mut last = 0.0;
            watch(&mut world, 12.0, |world| {
                let share = velocity(world, floater)[0] / speed;
                assert!(share > 0.0 && share < last + 0.15 && share < 1.01, "{last} to {share}");
                last = share;
            });
            assert_near!(last, 1.0, 0.01);
        }
    }
}

#[test]
fn each_kind_of_force_moves_the_liquid_its_own_way() {
    let place = Placement::at(Footprint::ellipse([300.0, 250.0], [200.0; 2]));
    let forces = [
        (ForceDef::directional(place, [60.0, -20.0]), [30.0, -10.0]),
        (ForceDef::radial(place, -80.0), [-40.0, 0.0]),
        (ForceDef::vortex(place, 80.0), [0.0, -40.0]),
        (ForceDef::current(place, [7.0, 9.0]), [7.0, 9.0]),
    ];
    for (def, expected) in forces {
        let (mut world, _) = pond();
        let force = world.add_force(def).unwrap();
        run(&mut world, 5.0);
        assert_eq!(
            [flow(&world, [350.0, 250.0]), flow(&world, [385.0, 335.0])],
            [expected, [0.0; 2]]
        );
        world.set_force(force, def.placement(place.enabled(false))).unwrap();
        run(&mut world, 5.0);
        assert_eq!(flow(&world, [350.0, 250.0]), [0.0; 2]);
    }
}

#[test]
fn a_footprint_turns_and_feathers() {
    let (mut world, _) = pond();
    let slanted = Footprint::rect([300.0, 250.0], [200.0, 40.0])
        .angle(std::f32::consts::FRAC_PI_4)
        .feather(20.0);
    world.add_force(ForceDef::current(Placement::at(slanted), [100.0, 0.0])).unwrap();
    run(&mut world, 5.0);
    let aside = 10.0 * std::f32::consts::FRAC_1_SQRT_2;
    for (point, speed) in
        [([340.0, 290.0], 100.0), ([340.0, 210.0], 0.0), ([300.0 + aside, 250.0 - aside], 50.0)]
    {
        assert_near!(flow(&world, point)[0], speed, 0.1);
    }
}

#[test]
fn priority_decides_and_ids_break_ties() {
    for (priorities, winner) in [([1, 0], 10.0), ([0, 1], 20.0), ([0, 0], 20.0)] {
        let (mut world, pool) = pond();
        for (priority, speed) in priorities.into_iter().zip([10.0, 20.0]) {
            world
                .add_force(ForceDef::current(
                    Placement::in_pool(pool).priority(priority),
                    [speed, 0.0],
                ))
                .unwrap();
        }
        run(&mut world, 5.0);
        assert_eq!(flow(&world, [300.0, 200.0]), [winner, 0.0]);
    }
}

#[test]
fn a_force_spends_no_time_on_a_dry_pool_and_goes_with_its_pool() {
    let mut world = world();
    let pool = world.add_pool(pond_def().level(400.0)).unwrap();
    let force = world
        .add_force(
            ForceDef::current(Placement::in_pool(pool).duration(2.0), [50.0, 0.0]).response(1000.0),
        )
        .unwrap();
    run(&mut world, 5.0);
    world.set_level(pool, SURFACE, 0.0).unwrap();
    let mut ticks = 0;
    watch(&mut world, 5.0, |world| ticks += u32::from(flow(world, [300.0, 200.0])[0] > 25.0));
    assert_eq!(ticks, 120);
    world.remove_pool(pool).unwrap();
    assert!(world.force(force).is_err());
}
