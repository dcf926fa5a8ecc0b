//! After a restore, the same calls give the same ids, events, damage and hashes.

use millpond::{EntityDef, EntityId, Event, EventKind, LiquidId, PoolDef, World, WorldDef};

use crate::scenes::{EVERYTHING, SCENES};
use crate::{everything_at, play};

/// A world at tick 100, and a stone that will reach its lava at tick 103.
fn stone_over_lava(def: fn([f32; 2]) -> EntityDef) -> (World, EntityId) {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_pool(PoolDef::rect([0.0, 0.0], [400.0, 100.0]).liquid(LiquidId::LAVA)).unwrap();
    (0..100).for_each(|_| world.step());
    let stone = world.spawn(def([200.0, -20.0]).velocity([0.0, 290.0]).density(3.0)).unwrap();
    (world, stone)
}

/// Runs to tick `end` with a spawn at 105. Returns each tick's hash, the events and the new id.
fn run_to(world: &mut World, end: u64) -> (Vec<u64>, Vec<Event>, Option<EntityId>) {
    let (mut hashes, mut events, mut spawned) = (Vec::new(), Vec::new(), None);
    while world.tick() < end {
        if world.tick() == 105 {
            spawned = world.spawn(EntityDef::circle([50.0, 50.0], 5.0).name("late")).ok();
        }
        world.step();
        hashes.push(world.hash());
        events.extend(world.events());
    }
    (hashes, events, spawned)
}

#[test]
fn an_overlap_and_a_spawn_are_undone_and_then_repeat() {
    let shapes: [fn([f32; 2]) -> EntityDef; 3] = [
        |at| EntityDef::rect(at, [16.0, 16.0]),
        |at| EntityDef::circle(at, 8.0),
        |at| EntityDef::rect(at, [16.0, 16.0]).rotates(true),
    ];
    for (shape, end) in shapes.into_iter().flat_map(|shape| [104, 108, 200].map(|end| (shape, end)))
    {
        let (mut world, stone) = stone_over_lava(shape);
        let (snapshot, hash) = (world.snapshot(), world.hash());
        let (first, damage) = (run_to(&mut world, end), world.entity(stone).unwrap().damage());
        assert!(first.1.iter().any(|event| (event.kind, event.tick) == (EventKind::Enter, 103)));
        assert!(damage > 0.0 && first.2.is_some() == (end > 105));

        for _ in 0..2 {
            world.restore(&snapshot);
            assert_eq!((world.tick(), snapshot.tick(), world.hash()), (100, 100, hash));
            assert!(world.events().is_empty() && world.find_entity("late").is_none());
            assert_eq!(world.entity(stone).unwrap().damage(), 0.0);
            assert_eq!(run_to(&mut world, end), first);
            assert_eq!(world.entity(stone).unwrap().damage(), damage);
        }
    }
}

#[test]
fn a_replayed_splash_is_drawn_once() {
    let drawn = |world: &World| format!("{:?}", world.particles());
    for end in [104, 108, 130] {
        let (mut rolled, _) = stone_over_lava(|at| EntityDef::rect(at, [16.0, 16.0]));
        let (snapshot, mut straight) = (rolled.snapshot(), rolled.clone());
        let before = rolled.particles().positions.len();
        run_to(&mut rolled, end);
        assert!(
            rolled.particles().positions.len() > before + 3,
            "the splash should throw droplets"
        );

        let first = drawn(&rolled);
        rolled.restore(&snapshot);
        assert_eq!(drawn(&rolled), first);
        run_to(&mut rolled, end);
        assert_eq!(drawn(&rolled), first);

        run_to(&mut rolled, end + 10);
        run_to(&mut straight, end + 10);
        assert_eq!(drawn(&rolled), drawn(&straight));
    }
}

#[test]
fn every_scene_survives_rolling_back_all_the_way_through() {
    let mut random = fastrand::Rng::with_seed(3);
    for scene in &SCENES {
        let (mut rolled, mut straight) = (scene.build().unwrap(), scene.build().unwrap());
        let mut snapshot = rolled.snapshot();
        while straight.tick() < scene.ticks {
            rolled.snapshot_into(&mut snapshot);
            // A wrong guess, and then what really happened.
            let victim = rolled.entities().last().unwrap().position();
            rolled.splash(victim, 30.0, 300.0).unwrap();
            play(scene, &mut rolled, random.u64(1..12));
            rolled.restore(&snapshot);
            let ticks = random.u64(1..12);
            let events = play(scene, &mut rolled, ticks);
            let place = (scene.name, rolled.tick());
            assert_eq!(events, play(scene, &mut straight, ticks), "{place:?}");
            assert_eq!(rolled.hashes(), straight.hashes(), "{place:?}");
        }
    }
}

#[test]
fn a_snapshot_restores_into_any_world_forwards_or_backwards() {
    let (mut source, mut snapshot) = (everything_at(250), crate::pond().snapshot());
    source.snapshot_into(&mut snapshot);
    let events = play(&EVERYTHING, &mut source, 60);
    for mut world in [crate::pond(), everything_at(10), everything_at(450)] {
        world.restore(&snapshot);
        assert_eq!(play(&EVERYTHING, &mut world, 60), events);
        assert_eq!(world.hashes(), source.hashes());
    }
}

#[test]
fn a_snapshot_leaves_out_columns_that_are_asleep() {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_pool(PoolDef::rect([0.0, 0.0], [600_000.0, 100.0])).unwrap();
    let (columns, still) = (world.counts().columns, world.snapshot().copied_bytes());
    world.splash([5000.0, -1.0], 20.0, 200.0).unwrap();
    let splashed = world.snapshot().copied_bytes();
    assert!(still < splashed && splashed < columns / 4, "{still}, then {splashed} of {columns}");
}
