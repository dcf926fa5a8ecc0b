//! The contract: the same calls give the same hash and the same events, whatever the instruction
//! set, the threads, the order of the rows, the contexts that are cached, or the saves and restores
//! along the way.
//!
//! Under `cfg(test)` the sizes at which work is split are tiny, so these small worlds fork.

mod script;

use std::ops::Range;

use fastrand::Rng;

use super::{RecordingDef, Replay, World, WorldDef};
use crate::base::math::IRect;
use crate::base::simd::Engine;
use crate::base::{Event, LiquidId, Result};
use crate::entity::def::{EntityDef, SwimmerDef};
use crate::fluid::pool::PoolDef;
use crate::terrain::SolidDef;

const TICKS: u64 = 500;

#[derive(Debug, Default, PartialEq)]
struct Record {
    hashes: Vec<super::Hashes>,
    events: Vec<Event>,
}

/// `MILLPOND_SEEDS` asks for that many more, as a change to a fast path deserves.
fn seeds(usual: Range<u64>) -> Range<u64> {
    let more = std::env::var("MILLPOND_SEEDS").map_or(0, |more| more.parse().unwrap());
    usual.start..usual.end + more
}

/// Plays a seed's script, letting `meddle` at the world before every tick.
fn play(seed: u64, mut meddle: impl FnMut(&mut World)) -> (Record, World) {
    let (mut world, mut record) = (script::level(seed), Record::default());
    for tick in 0..TICKS {
        meddle(&mut world);
        script::tick(&mut world, seed);
        record.events.extend(world.events());
        if tick % 10 == 9 {
            record.hashes.push(world.hashes());
        }
    }
    (record, world)
}

/// Every entity is then stepped alone.
fn forget_contexts(world: &mut World) {
    world.state.entities.outdated.add_area(IRect::WORLD);
}

#[track_caller]
fn assert_same(found: &Record, expected: &Record, what: &str) {
    for (tens, (found, expected)) in found.hashes.iter().zip(&expected.hashes).enumerate() {
        assert_eq!(found, expected, "{what}, by tick {}0", tens + 1);
    }
    assert!(found == expected, "{what}: the events differ");
}

#[test]
fn instruction_sets_threads_and_row_order_never_show() {
    let pools = [1, 2, 5]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut stolen = std::collections::BTreeSet::new();
    for seed in 0..2 {
        let (expected, _) =
            pools[0].install(|| play(seed, |world| world.workers.engine = Engine::Scalar));
        for engine in Engine::all() {
            for (pool, shuffles) in pools.iter().zip([true, false, true]) {
                let mut rng = Rng::with_seed(seed);
                let (found, world) = pool.install(|| {
                    play(seed, |world| {
                        world.workers.engine = engine;
                        let mut ids: Vec<_> =
                            world.state.entities.ids().filter(|_| shuffles).collect();
                        rng.shuffle(&mut ids);
                        ids.iter()
                            .for_each(|id| world.state.entities.regroup(id.index(), rng.u32(..6)));
                    })
                });
                assert_same(&found, &expected, &format!("seed {seed}, {engine:?}, {pool:?}"));
                stolen.extend(world.workers.stolen.into_inner().unwrap());
            }
        }
    }
    for work in ["sweep", "Bucket"] {
        assert!(
            stolen.iter().any(|name| name.contains(work)),
            "no {work} ran in parallel: {stolen:?}"
        );
    }
}

#[test]
fn the_vector_path_gives_the_bits_of_the_scalar_path() {
    let (mut kinds, mut rows, mut scalar) = (std::collections::BTreeSet::new(), 0, 0);
    for seed in seeds(0..24) {
        let (expected, _) = play(seed, forget_contexts);
        let (found, _) = play(seed, |world| {
            rows += world.counts().awake_entities;
            scalar += world.counts().scalar_entities;
        });
        assert_same(&found, &expected, &format!("seed {seed}"));
        kinds.extend(found.events.iter().map(|event| event.kind.name()));
    }
    assert!(rows - scalar > rows / 6, "only {} of {rows} took the vector path", rows - scalar);
    assert_eq!(kinds.len(), 16, "the scripts cause only {kinds:?}");
}

/// Thin pools and ledges heaped near one surface, under waves as tall as they come.
#[test]
fn contexts_never_show_in_a_cramped_storm() -> Result<()> {
    for seed in seeds(0..40) {
        let mut rng = Rng::with_seed(seed);
        let mut point = |[left, top, width, height]: [f32; 4]| {
            [left + (rng.f32() * width).round(), top + (rng.f32() * height).round()]
        };
        let (near_the_surface, sizes) = ([0.0, -70.0, 400.0, 150.0], [20.0, 1.0, 120.0, 20.0]);
        let mut world = World::new(WorldDef::default())?;
        world.add_pool(PoolDef::rect([0.0; 2], point([400.0, 4.0, 0.0, 150.0])).basin(true))?;
        for liquid in [LiquidId::WATER, LiquidId::LAVA, LiquidId::LAVA] {
            let (corner, size) = (point(near_the_surface), point(sizes));
            let pool = PoolDef::rect(corner, size).liquid(liquid);
            world.add_pool(if size[0] % 4.0 == 0.0 { pool } else { pool.ceiling(corner[1]) })?;
        }
        world.add_solid(SolidDef::rect(point(near_the_surface), point(sizes)))?;
        for tenths in (2..14).cycle().take(60) {
            let body = EntityDef::rect(point(near_the_surface), point([2.0, 2.0, 12.0, 12.0]));
            world.spawn(body.density(0.1 * tenths as f32))?;
        }
        let mut without_contexts = world.clone();
        for tick in 0..120 {
            forget_contexts(&mut without_contexts);
            let splash = point([0.0, 0.0, 400.0, 0.0]);
            for world in [&mut world, &mut without_contexts] {
                if tick % 10 == 0 {
                    world.splash(splash, 200.0, 1000.0)?;
                }
                world.step();
            }
            assert_eq!(world.events(), without_contexts.events(), "seed {seed}, tick {tick}");
        }
        assert_eq!(world.hashes(), without_contexts.hashes(), "seed {seed}");
    }
    Ok(())
}

/// Water and lava come and go over a ledge, and fall into a pool on bodies that float, sink and swim.
#[test]
fn bodies_by_a_stream_stay_on_the_vector_path() -> Result<()> {
    let (mut rows, mut scalar) = (0, 0);
    for seed in seeds(0..6) {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::new(WorldDef::default().free_liquid(true).sleep(seed % 2 == 0))?;
        for [left, top, width, height] in
            [[-16, -200, 16, 300], [90, -200, 16, 300], [0, 84, 90, 16], [0, -80, 40, 8]]
        {
            world.add_solid(SolidDef::rect(
                [left, top].map(|px| px as f32),
                [width, height].map(|px| px as f32),
            ))?;
        }
        world.pour([60.0, 80.0], LiquidId::WATER, 4000.0)?;
        for index in 0..40 {
            let body = EntityDef::rect([6.0 + 78.0 * rng.f32(), -150.0 * rng.f32()], [6.0, 9.0]);
            let body = body.density(0.2 + rng.f32()).layers(u32::from(index > 0));
            world.spawn(if index % 8 == 7 { body.swimmer(SwimmerDef::default()) } else { body })?;
        }
        let mut without_contexts = world.clone();
        for tick in 0..600 {
            forget_contexts(&mut without_contexts);
            let liquid = if seed % 3 == 0 && tick > 300 { LiquidId::LAVA } else { LiquidId::WATER };
            for world in [&mut world, &mut without_contexts] {
                if tick % 200 < 140 {
                    world.pour([10.0, -120.0], liquid, 6.0)?;
                }
                world.step();
            }
            assert_eq!(world.events(), without_contexts.events(), "seed {seed}, tick {tick}");
            assert_eq!(world.hashes(), without_contexts.hashes(), "seed {seed}, tick {tick}");
            if !world.waterfalls().is_empty() {
                (rows, scalar) =
                    (rows + world.counts().awake_entities, scalar + world.counts().scalar_entities);
            }
        }
    }
    assert!(scalar < rows / 3, "{scalar} of {rows} were stepped alone");
    Ok(())
}

#[test]
fn rollbacks_and_saves_always_match_the_straight_run() {
    for seed in seeds(30..38) {
        let (expected, _) = play(seed, |_| {});
        let (mut rng, mut snapshot) = (Rng::with_seed(seed), script::level(seed).snapshot());
        let (found, _) = play(seed, |world| match rng.u8(..24) {
            0 => *world = World::from_bytes(&world.to_bytes()).unwrap(),
            1 => *world = world.clone(),
            2..5 => world.snapshot_into(&mut snapshot),
            5 => {
                // Go down another history, then come back and replay this one.
                let now = world.tick();
                (0..rng.u8(..8)).for_each(|_| script::tick(world, !seed));
                world.restore(&snapshot);
                while world.tick() < now {
                    script::tick(world, seed);
                }
            }
            _ => {}
        });
        assert_same(&found, &expected, &format!("seed {seed}"));
    }
}

#[test]
fn a_recording_plays_back_as_the_straight_run_whatever_was_undone() -> Result<()> {
    for seed in seeds(40..48) {
        let (mut rng, mut snapshots) = (Rng::with_seed(seed), Vec::new());
        let (expected, mut world) = play(seed, |world| {
            if world.tick() == 0 {
                snapshots.push(world.snapshot());
                world.start_recording(RecordingDef::default().hash_interval(7)).unwrap();
            }
            match rng.u8(..40) {
                0..3 => snapshots.push(world.snapshot()),
                // Go down another history from any earlier tick, and then jump forward again.
                3 => {
                    let now = world.snapshot();
                    world.restore(rng.choice(&snapshots).unwrap());
                    (0..rng.u8(..8)).for_each(|_| script::tick(world, !seed));
                    world.restore(&now);
                }
                _ => {}
            }
        });
        let (mut replay, mut found) =
            (Replay::from_bytes(world.stop_recording())?, Record::default());
        while replay.step()? {
            found.events.extend(replay.world().events());
            found
                .hashes
                .extend(replay.world().tick().is_multiple_of(10).then(|| replay.world().hashes()));
        }
        assert_same(&found, &expected, &format!("seed {seed}"));
    }
    Ok(())
}
