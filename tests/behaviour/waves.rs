//! Swell, endless oceans, cosmetic ripples and wave makers.

use millpond::{
    Footprint, Placement, PoolDef, PoolSettings, RippleDef, Swell, WaveMakerDef, World,
};

use crate::support::*;

fn height(world: &World, x: f32) -> f32 {
    world.surface_at([x, -500.0]).unwrap().y
}

#[test]
fn swell_has_its_height_and_can_be_asked_for_any_tick() {
    let mut world = world();
    world.add_pool(PoolDef::ocean(0.0, 300.0).swell(Swell::new(20.0, 300.0).seed(5))).unwrap();
    let heights: Vec<_> = (0..20_000).map(|x| height(&world, 7.0 * x as f32)).collect();
    let range = heights.iter().fold(0.0_f32, |a, &b| a.max(b))
        - heights.iter().fold(0.0_f32, |a, &b| a.min(b));
    assert_near!(range, 19.0, 1.0);
    let foretold = world.surface_at_tick([123.0, -500.0], 90);
    assert_ne!(foretold, world.surface_at([123.0, -500.0]));
    run(&mut world, 1.5);
    assert_eq!(foretold, world.surface_at([123.0, -500.0]));
}

#[test]
fn waves_travel_the_way_they_are_sent() {
    for (direction, sign) in [(0.0, 1.0), (std::f32::consts::PI, -1.0)] {
        let mut world = world();
        world
            .add_pool(
                PoolDef::ocean(0.0, 300.0).swell(Swell::new(20.0, 300.0).direction(direction)),
            )
            .unwrap();
        // A wave that moves right rises where it slopes down to the right.
        let points = (0..500).map(|x| world.surface_at([9.0 * x as f32, -500.0]).unwrap());
        assert!(
            sign * points.map(|point| -point.normal[0] * point.velocity[1]).sum::<f32>() > 100.0
        );
    }
}

#[test]
fn a_storm_rises_and_dies_without_a_jump() {
    let (mut world, pool) = pond();
    let floater = world.spawn(cube([300.0, SURFACE], 16.0, 0.5)).unwrap();
    run(&mut world, 2.0);
    let (mut rng, mut last, mut bobbed) =
        (fastrand::Rng::with_seed(6), height(&world, 200.0), false);
    watch(&mut world, 20.0, |world| {
        let now = height(world, 200.0);
        if rng.u8(..20) == 0 {
            let swell = Swell::new(30.0 * rng.f32(), 200.0 + 400.0 * rng.f32()).seed(rng.u32(..));
            world.set_pool_settings(pool, PoolSettings::default().swell(swell)).unwrap();
            assert_eq!(height(world, 200.0), now);
        }
        assert_near!(now, std::mem::replace(&mut last, now), 2.0);
        bobbed |= (position(world, floater)[1] - SURFACE).abs() > 4.0;
    });
    world.set_pool_settings(pool, PoolSettings::default()).unwrap();
    run(&mut world, 40.0);
    assert!(bobbed && world.entity(floater).unwrap().is_asleep());
    assert_eq!(height(&world, 200.0), SURFACE);
}

#[test]
fn an_ocean_ripples_wherever_it_is_splashed_at_a_fixed_cost() {
    let mut world = world();
    let ocean = world.add_pool(PoolDef::ocean(0.0, 300.0)).unwrap();
    world.splash([0.0, 0.0], 100.0, 600.0).unwrap();
    for place in 1..30 {
        let x = 30_000.0 * place as f32;
        world.splash([x, 0.0], 32.0, 20.0).unwrap();
        run(&mut world, 0.05);
        assert!(height(&world, x) > 0.3 && height(&world, x + 2000.0) == 0.0);
    }
    assert!(
        (-200..200).any(|x| height(&world, x as f32).abs() > 2.0),
        "the loudest ripples are kept"
    );
    assert_eq!((world.counts().columns, world.counts().awake_columns), (4096, 4096));
    run(&mut world, 30.0);
    assert!(!world.pool(ocean).unwrap().is_awake());
}

#[test]
fn cosmetic_ripples_change_nothing() {
    let hashes = [true, false].map(|drawn| {
        let mut world = world();
        world.set_cosmetics(drawn);
        world.add_pool(pond_def().ripples(RippleDef::default().cosmetic(true))).unwrap();
        let floater = world.spawn(cube([280.0, SURFACE], 16.0, 0.5)).unwrap();
        world.spawn(cube([300.0, 0.0], 32.0, 0.5)).unwrap();
        let events = watch(&mut world, 3.0, |world| {
            assert_eq!([position(world, floater)[1], height(world, 300.0)], [SURFACE; 2])
        });
        assert_eq!(count(&events, "splash"), 1);
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_wave_maker_never_piles_up() {
    // The first is left on for an hour, at the columns' own frequency.
    let makers = [
        (3600.0, 1.5, 10.0, 0.0),
        (60.0, 0.3, 1.0, 1.0),
        (60.0, 1.6, 0.5, -1.0),
        (60.0, 2.2, 3.0, 1.0),
        (60.0, 6.0, 500.0, 1.0),
    ];
    for (seconds, frequency, response, direction) in makers {
        for footprint in [
            Footprint::whole_pool(),
            Footprint::rect([100.0, SURFACE], [120.0, 40.0]).feather(15.0),
        ] {
            let ((mut world, pool), mut tallest) = (pond(), 0.0_f32);
            let maker =
                WaveMakerDef::new(Placement::in_pool(pool).footprint(footprint), 8.0, 150.0);
            world
                .add_wave_maker(maker.frequency(frequency).response(response).direction(direction))
                .unwrap();
            watch(&mut world, seconds, |world| {
                tallest = tallest.max(world.pool(pool).unwrap().max_ripple())
            });
            assert!(
                0.2 < tallest && tallest <= 8.0 * 1.25,
                "{tallest} px at {frequency} Hz, response {response}"
            );
        }
    }
}

#[test]
fn a_one_shot_fires_once_for_each_restart() {
    let (mut world, pool) = pond();
    let def = WaveMakerDef::new(
        Placement::at(Footprint::ellipse([300.0, SURFACE], [80.0; 2]).feather(30.0)),
        10.0,
        300.0,
    )
    .one_shot(true);
    let maker = world.add_wave_maker(def).unwrap();
    for _ in 0..2 {
        world.step();
        assert_near!(height(&world, 300.0), SURFACE - 10.0, 1.0);
        run(&mut world, 30.0);
        world.set_wave_maker(maker, def.frequency(2.0)).unwrap();
        world.step();
        assert!(!world.pool(pool).unwrap().is_awake(), "an edit must not fire it");
        world.restart_wave_maker(maker).unwrap();
    }
}
