//! Entities that turn.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use millpond::{
    EntityDef, EntityEdit, EntityId, ForceDef, Part, Placement, PoolDef, SolidDef, Swell, World,
};

use crate::support::*;

/// How far an angle is from the nearest multiple of `period` plus `offset`, in degrees.
fn off_by(angle: f32, period: f32, offset: f32) -> f32 {
    let turns = (angle - offset) / period;
    ((turns - turns.round()) * period).to_degrees().abs()
}

fn settle(def: EntityDef, rate: u32, seconds: f32) -> (World, EntityId) {
    let (mut world, _) = pond_at(rate);
    let hull = world.spawn(def).unwrap();
    run(&mut world, seconds);
    (world, hull)
}

fn angle_after(def: EntityDef, rate: u32, seconds: f32) -> f32 {
    let (world, hull) = settle(def, rate, seconds);
    world.entity(hull).unwrap().angle()
}

#[test]
fn a_plank_comes_level_and_a_load_pitches_it() {
    for rate in [30, 60, 128] {
        for degrees in [-60.0_f32, 20.0, 60.0, 85.0] {
            let plank = EntityDef::rect([300.0, 20.0], [128.0, 16.0])
                .rotates(true)
                .angle(degrees.to_radians());
            assert_near!(
                off_by(angle_after(plank, rate, 20.0), PI, 0.0),
                0.0,
                1.0,
                "from {degrees} at {rate} Hz"
            );
        }
        for side in [-1.0, 1.0] {
            // A fifth of the plank's mass.
            let load = Part::rect([side * 56.0, -10.0], [4.0, 4.0])
                .density(0.2 * 128.0 * 16.0 * 0.5 / 16.0);
            let loaded =
                EntityDef::hull([300.0, 90.0], [Part::rect([0.0; 2], [128.0, 16.0]), load]);
            assert_near!(side * angle_after(loaded, rate, 20.0).to_degrees(), 4.5, 2.5);
        }
    }
}

#[test]
fn dividing_a_hull_does_not_change_its_draught() {
    for density in [0.001, 0.1, 0.5, 0.9] {
        for count in [1, 2, 8] {
            let width = 128.0 / count as f32;
            let parts = (0..count)
                .map(|part| Part::rect([(part as f32 + 0.5) * width - 64.0, 0.0], [width, 16.0]));
            let (world, hull) =
                settle(EntityDef::hull([300.0, 60.0], parts).density(density), 60, 40.0);
            assert_near!(
                immersion(&world, hull) / density,
                1.0,
                0.005,
                "{count} parts of density {density}"
            );
            assert!(world.entity(hull).unwrap().is_asleep());
        }
    }
}

#[test]
fn a_square_floats_as_hydrostatics_says() {
    for degrees in [5.0_f32, 12.0, 25.0, 40.0] {
        for (density, offset) in [(0.5, FRAC_PI_4), (0.1, 0.0)] {
            let square =
                cube([300.0, 90.0], 32.0, density).rotates(true).angle(degrees.to_radians());
            assert_near!(
                off_by(angle_after(square, 60, 30.0), FRAC_PI_2, offset),
                0.0,
                1.0,
                "density {density} from {degrees}"
            );
        }
    }
}

#[test]
fn wet_area_and_centroid_agree_with_sampling() {
    let corners = [[-40.0, -10.0], [35.0, -18.0], [40.0, 5.0], [0.0, 22.0], [-30.0, 12.0]];
    let in_polygon = |[x, y]: [f32; 2]| {
        (0..5).all(|side| {
            let ([ax, ay], [bx, by]): ([f32; 2], [f32; 2]) =
                (corners[side], corners[(side + 1) % 5]);
            (bx - ax) * (y - ay) >= (by - ay) * (x - ax)
        })
    };
    type Inside<'a> = &'a dyn Fn([f32; 2]) -> bool;
    let shapes: [(Part, f32, Inside); 4] = [
        (Part::rect([0.0; 2], [80.0, 30.0]), 80.0, &|[x, y]| x.abs() < 40.0 && y.abs() < 15.0),
        (Part::polygon(corners), 80.0, &in_polygon),
        (Part::circle([10.0, 0.0], 25.0), 50.0, &|[x, y]| (x - 10.0).hypot(y) < 25.0),
        (Part::pontoon([5.0, 0.0], 25.0), 50.0, &|[x, y]| (x - 5.0).hypot(y) < 25.0),
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for swell in [None, Some(Swell::new(20.0, 4000.0))] {
        for (part, size, inside) in &shapes {
            for _ in 0..12 {
                let mut world = world();
                let ocean = PoolDef::ocean(0.0, 500.0);
                world.add_pool(swell.map_or(ocean.clone(), |swell| ocean.swell(swell))).unwrap();
                let (x, angle) = (5000.0 * rng.f32(), 2.0 * PI * rng.f32());
                let y = world.surface_at([x, -99.0]).unwrap().y + 16.0 * rng.f32() - 4.0;
                let hull =
                    world.spawn(EntityDef::hull([x, y], [part.clone()]).angle(angle)).unwrap();

                let ((sin, cos), mut sum) = (angle.sin_cos(), [0.0_f64; 3]);
                for dx in (-400..400).map(|step| (step as f32 + 0.5) / 8.0) {
                    let top = world.surface_at([x + dx, -99.0]).unwrap().y - y;
                    let column = (0..800).map(|step| top + (step as f32 + 0.5) / 8.0);
                    for dy in column.filter(|dy| inside([cos * dx + sin * dy, cos * dy - sin * dx]))
                    {
                        sum = [sum[0] + 1.0, sum[1] + f64::from(dx), sum[2] + f64::from(dy)];
                    }
                }
                let force = world.entity(hull).unwrap().part_forces()[0];
                assert_near!(force.wet_area / (sum[0] / 64.0) as f32, 1.0, 0.01, "{part:?}");
                assert_near!(force.point[0] - x, (sum[1] / sum[0]) as f32, 0.01 * size, "{part:?}");
                assert_near!(force.point[1] - y, (sum[2] / sum[0]) as f32, 0.01 * size, "{part:?}");
            }
        }
    }
}

#[test]
fn a_long_ship_rides_level_over_waves_that_toss_a_dinghy() {
    let mut world = world();
    world.add_pool(PoolDef::ocean(0.0, 500.0).swell(Swell::new(12.0, 120.0))).unwrap();
    let boats = [24.0, 360.0].map(|length| {
        world.spawn(EntityDef::rect([0.0; 2], [length, 10.0]).rotates(true)).unwrap()
    });
    let mut pitches = [0.0_f32; 2];
    let events = watch(&mut world, 20.0, |world| {
        pitches =
            [0, 1].map(|boat| pitches[boat].max(world.entity(boats[boat]).unwrap().angle().abs()));
    });
    assert!(pitches[0] > 10.0 * pitches[1] && pitches[0] < 1.0, "{pitches:?}");
    assert_eq!((crossings(&events).len(), world.counts().floating_hulls), (2, 2));
}

#[test]
fn a_boat_rides_alike_in_open_water_and_under_a_force_of_nothing() {
    let fleets = [false, true].map(|stirred| {
        let mut world = world();
        let sea = PoolDef::ocean(0.0, 500.0).swell(Swell::new(14.0, 260.0)).flow([20.0, 0.0]);
        let sea = world.add_pool(sea).unwrap();
        if stirred {
            world.add_force(ForceDef::directional(Placement::in_pool(sea), [0.0; 2])).unwrap();
        }
        for boat in 0..40 {
            let pontoons =
                (0..3 + boat / 12).map(|at| Part::pontoon([15.0 * at as f32, at as f32], 7.0));
            let def = EntityDef::hull([33.0 * boat as f32, -20.0], pontoons);
            world.spawn(def.density([0.3, 0.7, 1.2][boat / 5 % 3])).unwrap();
        }
        run(&mut world, 1.5);
        world.entities().map(|boat| (boat.position(), boat.angle())).collect::<Vec<_>>()
    });
    assert_eq!(fleets[0], fleets[1]);
}

#[test]
fn only_a_fast_boat_makes_a_wake() {
    for (speed, wakes) in [(40.0, 0), (-120.0, 20)] {
        let (mut world, pool) = pond();
        let pontoons = [-15.0, -5.0, 5.0, 15.0].map(|x| Part::pontoon([x, 0.0], 5.0));
        let boat = world
            .spawn(EntityDef::hull([400.0, SURFACE], pontoons).velocity([speed, 0.0]).drag(0.0))
            .unwrap();
        let events = watch(&mut world, 2.0, |world| {
            world.edit(boat, EntityEdit::Velocity([speed, velocity(world, boat)[1]])).unwrap()
        });
        assert_eq!((count(&events, "wake"), world.counts().wet_parts), (wakes, 4));
        assert_eq!(world.pool(pool).unwrap().max_ripple() > 0.2, wakes > 0);
    }
}

#[test]
fn hulls_come_to_rest_on_solids_and_never_pass_through() {
    let mut rng = fastrand::Rng::with_seed(4);
    for trial in 0..60 {
        let mut world = world_at([30, 60, 128][trial % 3]);
        world.add_solid(SolidDef::rect([-9000.0, 0.0], [18_000.0, 1.0])).unwrap();
        let part = [
            Part::rect([0.0; 2], [60.0, 12.0]),
            Part::rect([0.0; 2], [6.0, 6.0]),
            Part::polygon([[-20.0, 9.0], [20.0, 9.0], [0.0, -15.0]]),
        ];
        let def = EntityDef::hull([0.0, -50.0 - 200.0 * rng.f32()], [part[trial / 3 % 3].clone()]);
        let hull = world
            .spawn(
                def.angle(6.0 * rng.f32())
                    .spin(8.0 * rng.f32())
                    .velocity([50.0, 3000.0 * rng.f32()]),
            )
            .unwrap();
        run(&mut world, 12.0);
        assert_near!(position(&world, hull)[1], -7.0, 4.5, "trial {trial}");
        assert!(world.entity(hull).unwrap().is_asleep(), "trial {trial}");
    }
}

#[test]
fn a_plank_balances_on_a_post_and_an_impulse_on_its_end_tips_it_off() {
    let mut world = world();
    world.add_solid(SolidDef::rect([-10.0, 0.0], [20.0, 400.0])).unwrap();
    let plank = world.spawn(EntityDef::rect([0.0, -30.0], [120.0, 8.0]).rotates(true)).unwrap();
    run(&mut world, 3.0);
    assert_near!(position(&world, plank)[1], -4.0, 0.3);
    let mass = world.entity(plank).unwrap().mass();
    world
        .edit(plank, EntityEdit::ImpulseAt { impulse: [0.0, 200.0 * mass], point: [60.0, -4.0] })
        .unwrap();
    run(&mut world, 4.0);
    assert!(position(&world, plank)[1] > 100.0);
}

#[test]
fn angular_drag_set_in_play_acts_as_if_set_at_the_spawn() {
    let spin_after = |at_spawn: f32, edited: f32| {
        let (mut world, _) = pond();
        let wheel = EntityDef::circle([300.0, 250.0], 16.0).density(1.0).rotates(true).spin(9.0);
        let wheel = world.spawn(wheel.angular_drag(at_spawn)).unwrap();
        if edited != at_spawn {
            world.edit(wheel, EntityEdit::AngularDrag(edited)).unwrap();
        }
        run(&mut world, 0.25);
        world.entity(wheel).unwrap().spin()
    };
    assert_eq!(spin_after(0.0, 20.0), spin_after(20.0, 20.0));
    assert!(spin_after(0.0, 20.0) < 0.5 * spin_after(0.0, 0.0));
}

#[test]
fn counts_tell_wet_parts_from_all_that_were_stepped() {
    let (mut world, _) = pond();
    for y in [SURFACE, -500.0] {
        let mast = Part::pontoon([0.0, -60.0], 2.0);
        let parts = [Part::pontoon([-20.0, 0.0], 8.0), Part::pontoon([20.0, 0.0], 8.0), mast];
        world.spawn(EntityDef::hull([300.0, y], parts)).unwrap();
    }
    world.step();
    let counts = world.counts();
    assert_eq!([counts.floating_hulls, counts.hull_parts, counts.wet_parts], [1, 6, 2]);
}
