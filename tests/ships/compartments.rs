//! Keeping the sea out, and living inside.

use millpond::*;

use crate::support::*;
use crate::*;

fn submarine() -> EntityDef {
    let rooms = [-36.0, 36.0].map(|x| CompartmentDef::new([x, 0.0], [68.0, 40.0]));
    let keel = Part::rect([0.0, 30.0], [60.0, 10.0]).density(3.0);
    EntityDef::hull([0.0, 200.0], [Part::rect([0.0; 2], [160.0, 50.0]), keel])
        .density(0.9)
        .platform(true)
        .compartments(rooms)
}

#[test]
fn a_crew_stays_dry_as_it_dives_and_walks_through_an_open_door() {
    let (mut world, _) = ocean_at(60, Some(Swell::new(10.0, 200.0)));
    let sub = world.spawn(submarine()).unwrap();
    let door = world
        .add_link(LinkDef::new(hold(&world, sub, 0), hold(&world, sub, 1), 5.0, 30.0).open(0.0))
        .unwrap();
    let hero = world.spawn(sailor([-40.0, 205.0])).unwrap();
    world.edit(hero, EntityEdit::Steer(SwimInput::toward([1.0, 0.0]))).unwrap();
    let mut events = run(&mut world, 3.0);
    assert_eq!(world.entity(hero).unwrap().compartment(), Some(hold(&world, sub, 0)));

    world.set_link(door, world.link(door).unwrap().open(1.0)).unwrap();
    events.extend(run(&mut world, 3.0));
    world.edit(hero, EntityEdit::Steer(SwimInput::default().jump(true))).unwrap();
    world.edit(sub, EntityEdit::Density(3.0)).unwrap();
    events.extend(run(&mut world, 10.0));
    let found = world.entity(hero).unwrap();
    assert!(position(&world, sub)[1] > 600.0);
    assert_eq!((found.compartment(), found.immersion()), (Some(hold(&world, sub, 1)), 0.0));
    assert_eq!(
        Vec::from_iter(events.iter().filter(|event| event.entity == Some(hero))),
        Vec::<&Event>::new()
    );
}

#[test]
fn no_crew_is_thrown_out_of_a_hull_that_tumbles() {
    for seed in 0..12 {
        let (mut rng, (mut world, _)) =
            (fastrand::Rng::with_seed(seed), ocean_at([30, 60, 128][seed as usize % 3], None));
        let sub = world.spawn(submarine().platform(seed % 2 == 0)).unwrap();
        let lump = EntityDef::rect([30.0, 200.0], [8.0, 8.0]);
        let crew = [
            sailor([-40.0, 205.0]),
            lump.clone(),
            lump.rotates(true),
            EntityDef::circle([-20.0, 200.0], 4.0),
        ]
        .map(|def| world.spawn(def).unwrap());
        for _ in 0..10 {
            let [x, y] = position(&world, sub);
            let impulse = [rng.f32() - 0.5, rng.f32() - 0.5].map(|share| share * 4e6);
            world.edit(sub, EntityEdit::ImpulseAt { impulse, point: [x + 70.0, y] }).unwrap();
            watch(&mut world, 1.0, |world| {
                let outside =
                    crew.iter().position(|&id| world.entity(id).unwrap().compartment().is_none());
                assert_eq!(outside, None, "seed {seed}, tick {}", world.tick());
            });
        }
    }
}

#[test]
fn its_liquid_floats_and_drowns_what_is_in_it() {
    let (mut world, _) = ocean();
    let rooms = [
        CompartmentDef::new([-36.0, 0.0], [68.0, 40.0]).volume(68.0 * 20.0),
        CompartmentDef::new([36.0, 0.0], [68.0, 40.0]).volume(68.0 * 40.0),
    ];
    let ship = world.spawn(barge([300.0, 60.0], 0.3).compartments(rooms)).unwrap();
    let cork = world.spawn(EntityDef::rect([-36.0, 76.0], [10.0, 10.0]).density(0.3)).unwrap();
    let hero = world.spawn(sailor([36.0, 90.0]).swimmer(SwimmerDef::default().air(1.0))).unwrap();
    let mut tallest = 0.0_f32;
    let events = watch(&mut world, 30.0, |world| {
        tallest = tallest.max(world.pool(hold(world, ship, 0)).unwrap().max_ripple())
    });
    assert_within(world.entity(cork).unwrap().immersion(), 0.3, 0.02);
    assert!(tallest > 0.05, "the cork made no ripple");
    assert!(events.iter().any(|event| (event.kind, event.entity, event.pool)
        == (EventKind::OutOfAir, Some(hero), hold(&world, ship, 1))));

    // It lists, and the surface inside is level.
    let ([x, y], level) = (position(&world, ship), level(&world, hold(&world, ship, 0)));
    assert!(world.entity(ship).unwrap().angle() > 0.015);
    for aside in [-60.0, -10.0] {
        assert!((world.surface_at([x + aside, y - 15.0]).unwrap().y - level).abs() < 0.05);
    }
}

#[test]
fn a_base_on_the_sea_bed_is_dry_to_every_query() {
    let (mut world, _) = ocean();
    let base = EntityDef::rect([0.0, 400.0], [120.0, 80.0])
        .fixed(true)
        .compartments([CompartmentDef::new([0.0; 2], [100.0, 60.0])]);
    let base = world.spawn(base).unwrap();
    run(&mut world, 1.0);
    assert_eq!((position(&world, base), world.counts().awake_entities), ([0.0, 400.0], 0));
    assert_eq!(
        (world.liquid_at([0.0, 400.0]), world.immersion_at([0.0, 400.0], [9.0; 2])),
        (None, Ok(0.0))
    );
    assert!(world.liquid_at([55.0, 400.0]).is_some());

    assert_eq!(world.pour([0.0, 400.0], LiquidId::ACID, 1000.0), Ok(1000.0));
    assert_eq!(world.pour([0.0, 400.0], LiquidId::WATER, 1000.0), Ok(0.0));
    let surface = world.surface_at([0.0, 380.0]).unwrap();
    assert_eq!(
        (surface.pool, surface.liquid, surface.y),
        (hold(&world, base, 0), LiquidId::ACID, 420.0)
    );
    let hit = world.cast_ray(&RayDef::new([0.0, 380.0], [0.0, 428.0])).unwrap().unwrap();
    assert_within(hit.distance, 40.0, 1e-3);

    let (mut vertices, mut tiles) = (Vec::new(), Vec::new());
    let line =
        world.mesh_into(&MeshDef::new([-100.0, 300.0], [200.0, 200.0]), &mut vertices).unwrap();
    let area_of = |liquid: LiquidId| -> f32 {
        let triangles =
            vertices[..line].windows(3).filter(|corners| corners[0].liquid == liquid.index());
        triangles
            .map(|corners| {
                let [a, b, c] = [0, 1, 2].map(|at| corners[at].position);
                0.5 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs()
            })
            .sum()
    };
    assert_within(area_of(LiquidId::WATER), 200.0 * 200.0 - 6000.0, 1e-3);
    assert_within(area_of(LiquidId::ACID), 1000.0, 1e-3);
    world.tiles_into(&TileGrid::new([-5.0, 360.0], 10.0, [1, 8]), &mut tiles).unwrap();
    assert_eq!(
        Vec::from_iter(tiles.iter().map(|tile| tile.fill)),
        [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0]
    );

    let taken = world.scoop([0.0, 425.0], 400.0).unwrap().unwrap();
    assert_eq!((taken.liquid, taken.volume), (LiquidId::ACID, 400.0));
    assert_sound(&world);
    world.despawn(base).unwrap();
    assert_eq!((world.compartments().count(), world.ledger().removed), (0, 1000 << 16));
    assert_sound(&world);
}

#[test]
fn a_compartment_that_does_not_fit_is_refused_by_name() {
    let (mut world, sea) = ocean();
    let room = |name: &str, x: f32| CompartmentDef::new([x, 0.0], [60.0, 20.0]).name(name);
    let mut refusal = |rooms: &[CompartmentDef]| {
        let hash = world.hash();
        let refusal =
            world.spawn(barge([160.0, 40.0], 0.3).compartments(rooms.to_vec())).unwrap_err();
        assert_eq!(world.hash(), hash);
        refusal.to_string()
    };
    assert!(
        refusal(&[room("aft", -51.0)]).starts_with(r#"compartment "aft" reaches outside its hull"#)
    );
    assert!(
        refusal(&[room("aft", -29.0), room("fore", 30.0)])
            .starts_with(r#"compartment "fore" overlaps compartment "aft""#)
    );
    assert!(
        refusal(&[room("aft", 0.0).volume(1201.0)])
            .starts_with(r#"compartment "aft": its volume is 1201"#)
    );
    assert!(refusal(&[room("aft", -30.0), room("aft", 30.0)]).contains(r#"named "aft""#));

    let ships = ["one", "two"].map(|name| {
        world.spawn(barge([160.0, 40.0], 0.3).compartments([room(name, 50.0)])).unwrap()
    });
    let [one, two] = ships.map(|ship| hold(&world, ship, 0));
    assert!(world.add_link(LinkDef::new(one, two, 0.0, 4.0)).is_err());
    assert!(world.remove_pool(one).is_err() && world.move_pool(one, [0.0; 2]).is_err());
    assert!(world.add_force(ForceDef::vortex(Placement::in_pool(one), 9.0)).is_err());
    assert_eq!(Vec::from_iter(world.pools().map(|pool| pool.id())), [sea]);
}
