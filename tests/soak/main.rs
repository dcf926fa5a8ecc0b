//! A small world with every feature, in which things never stop coming and going. Nothing in it may
//! become NaN, its ledger must be exact, each Enter must get one Exit, and its memory must level off.
//!
//! The allocator's counts are global, so this is one test in a binary of its own. For the long run:
//!
//! ```sh
//! MILLPOND_SOAK_TICKS=1000000 cargo test --no-default-features --test soak -- --nocapture
//! ```

mod audit;
mod level;
mod script;

use std::alloc::System;

use millpond::{Result, Snapshot, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use audit::Audit;
use script::Script;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const SHORT_RUN: u64 = 20_000;
const ROLLBACK_EVERY: u64 = 500;
const ROLLBACK_TICKS: u32 = 7;
/// Of all that is live, the test's own included. The long run peaks at about two thirds of this.
const MOST_BYTES: usize = 3 << 20;
/// Buffers keep their largest size, and have all but reached it after this many ticks.
const WARM_UP: u64 = 100_000;

#[test]
fn a_busy_world_stays_sound_and_stops_growing() -> Result<()> {
    let ticks = std::env::var("MILLPOND_SOAK_TICKS")
        .map_or(SHORT_RUN, |ticks| ticks.parse().expect("MILLPOND_SOAK_TICKS is a whole number"));
    let before = live_bytes();
    let mut world = level::build()?;
    let (mut script, mut audit, mut snapshot) =
        (Script::new(&world), Audit::default(), world.snapshot());
    let mut peaks = [0; 10];
    for tick in 0..ticks {
        script.play(&mut world)?;
        audit.check(&world)?;
        if tick % ROLLBACK_EVERY == 0 {
            look_ahead_twice(&mut world, &script, &mut snapshot)?;
        }
        let peak = &mut peaks[(10 * tick / ticks) as usize];
        *peak = live_bytes().saturating_sub(before).max(*peak);
    }
    for entity in Vec::from_iter(world.entities().map(|entity| entity.id())) {
        world.despawn(entity)?;
    }
    world.step();
    audit.check(&world)?;

    println!("{ticks} ticks, {} spawns, hash {:016x}", script.spawns, world.hash());
    println!("{:?}\n{:?}", audit.seen, world.ledger());
    println!("most live bytes in each tenth: {peaks:?}");
    audit.finish();
    let [early, late] = [&peaks[..5], &peaks[5..]].map(|half| *half.iter().max().unwrap());
    assert!(early.max(late) < MOST_BYTES, "memory reached {} bytes", early.max(late));
    // Peaks differ by chance. Over a million ticks, a leak of one byte a spawn is more than this.
    let has_levelled_off = late <= early + early / 10;
    assert!(has_levelled_off || ticks / 2 < WARM_UP, "memory grew from {early} to {late} bytes");
    Ok(())
}

fn live_bytes() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// Plays a few ticks from a snapshot, and from a saved copy, and leaves the world as it was.
fn look_ahead_twice(world: &mut World, script: &Script, snapshot: &mut Snapshot) -> Result<()> {
    let hash_ahead = |world: &mut World| -> Result<u64> {
        let mut script = script.clone();
        (0..ROLLBACK_TICKS).try_for_each(|_| script.play(world))?;
        Ok(world.hash())
    };
    let (hash, mut loaded) = (world.hash(), World::from_bytes(&world.to_bytes())?);
    world.snapshot_into(snapshot);
    assert_eq!(hash_ahead(world)?, hash_ahead(&mut loaded)?, "after tick {}", snapshot.tick());
    world.restore(snapshot);
    assert_eq!(world.hash(), hash, "at tick {}", world.tick());
    Ok(())
}
