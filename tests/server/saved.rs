//! A saved world is whole, and one in a released format always loads.

use millpond::{EntityShape, LiquidId, SwimmerDef, World};

use crate::play;
use crate::scenes::{EVERYTHING, SCENES};

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/version-1.millpond");
/// Release 0.2 wrote it, so it is never written again.
const VERSION_2: &[u8] = include_bytes!("version-2.millpond");

#[test]
fn a_late_joiner_needs_only_the_bytes() {
    for scene in &SCENES {
        let mut server = scene.build().unwrap();
        while server.tick() < scene.ticks {
            let bytes = server.to_bytes();
            let (mut joiner, place) =
                (World::from_bytes(&bytes).unwrap(), (scene.name, server.tick()));
            assert!(World::is_saved(&bytes) && joiner.to_bytes() == bytes, "{place:?}");
            assert_eq!(play(scene, &mut joiner, 37), play(scene, &mut server, 37), "{place:?}");
            assert_eq!(joiner.hashes(), server.hashes(), "{place:?}");
        }
    }
}

/// Release 0.1 wrote it, so it is never written again.
fn version_1() -> World {
    let bytes = std::fs::read(VERSION_1).unwrap();
    assert_eq!(bytes[..12], *b"MILLPOND\x01\0\0\0");
    World::from_bytes(&bytes).unwrap()
}

#[test]
fn the_version_1_fixture_loads_with_all_that_was_in_it() {
    let mut world = version_1();
    assert_eq!((world.tick(), world.def()), (120, Default::default()));
    assert_pools(&world);
    assert_entities(&world);
    let features = [world.sources().count(), world.forces().count(), world.wave_makers().count()];
    assert_eq!(features, [4, 4, 2]);
    let in_regions = world.regions().flat_map(|region| world.region_pools(region).unwrap());
    assert_eq!(in_regions.min(), world.find_pool("cave/0"));
    let (_, hatch) = world.links().last().unwrap();
    assert!(hatch.hatch && hatch.open == 0.0 && Some(hatch.to) == world.find_pool("sump"));

    let events = play(&EVERYTHING, &mut world, 480);
    assert!(matches!(events[0].kind, millpond::EventKind::Splash { speed: 123.0, .. }));
}

fn assert_pools(world: &World) {
    let pool = |name| world.pool(world.find_pool(name).expect(name)).unwrap();
    let oil = world.find_liquid("oil").unwrap();
    assert_eq!(world.liquid(oil).unwrap().density, 0.8);
    assert_eq!(
        (pool("oil").settings().liquid, pool("lava").settings().liquid),
        (oil, LiquidId::LAVA)
    );
    assert!(pool("oil").settings().ripples.cosmetic && pool("vault").is_sealed());
    assert_eq!((pool("lake").volume(), pool("acid").columns()), (200.0 * 120.0, 17));
    assert!(pool("lake").max_ripple() > 0.0 && pool("cave/1").volume() > 0.0);
    assert_eq!(pool("sea").settings().swell.map(|swell| swell.height), Some(30.0));
    assert!(world.solids().any(|(_, solid)| solid.size == [60.0, 8.0]));
}

fn assert_entities(world: &World) {
    let entity = |name| world.entity(world.find_entity(name).expect(name)).unwrap();
    assert_eq!(world.counts().entities, 19);
    assert_eq!((entity("cork").user_data(), entity("cork").density()), (7, 0.01));
    assert_eq!(entity("diver").swimmer().map(|SwimmerDef { air, .. }| air), Some(0.5));
    assert!(entity("diver").is_in(LiquidId::ACID) && entity("diver").damage() > 0.0);
    assert!(matches!(entity("boat").shape(), EntityShape::Hull { parts, .. } if parts.len() == 4));
    assert!(entity("guest").is_hosted() && world.find_entity("shot").is_none());
}

#[test]
fn the_version_2_fixture_loads_with_all_that_was_in_it() {
    assert_eq!(VERSION_2[..12], *b"MILLPOND\x02\0\0\0");
    let mut world = World::from_bytes(VERSION_2).unwrap();
    let parts = |bytes: &[u8]| bytes[24..bytes.len() - 8].to_vec();
    assert!(parts(&world.to_bytes()) == parts(VERSION_2));
    assert!(world.def().free_liquid && world.falling_volume() > 0.0);

    let [ship, mate, float] =
        ["ship", "mate", "float"].map(|name| world.find_entity(name).expect(name));
    let (entity, pool) = (
        |id| world.entity(id).unwrap(),
        |name| world.pool(world.find_pool(name).expect(name)).unwrap(),
    );
    assert_eq!([entity(mate).standing_on(), entity(float).attached_to()], [Some(ship); 2]);
    assert!(pool("aft").entity() == Some(ship) && pool("aft").volume() > 0.0);
    assert!(
        world.channels().any(|channel| channel.name() == Some("river") && channel.volume() > 0.0)
    );
    let lift = world.find_solid("lift").unwrap();
    assert!(world.solid(lift).is_ok_and(|lift| lift.one_way && lift.travel == Some(40.0)));
    assert!(world.is_solid_at([535.0, 125.0]) && !world.is_solid_at([505.0, 105.0]));

    // It has an edit of every kind on its schedule.
    (0..20).for_each(|_| world.step());
    assert_eq!(world.solid(lift).unwrap().velocity, [5.0, 0.0]);
    assert_eq!(world.entity(float).unwrap().attached_to(), None);
    assert_eq!(world.entity(ship).unwrap().user_data(), 9);
}
