//! Rollback allocates nothing once its buffers have grown.

use std::alloc::System;
use std::process::Command;
use std::{env, thread};

use millpond::Snapshot;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::everything_at;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The count is the whole process's, so the calling test runs again in one of its own.
/// Returns whether this is that one.
fn is_alone() -> bool {
    const ALONE: &str = "MILLPOND_TEST_ALONE";
    if env::var_os(ALONE).is_some() {
        return true;
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--test-threads=1"])
        .env(ALONE, "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
    false
}

fn allocations(work: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    work();
    let change = region.change();
    change.allocations + change.reallocations
}

#[test]
fn snapshots_restores_replays_and_hashes_allocate_nothing() {
    if !is_alone() {
        return;
    }
    for start in [5, 70, 150, 420] {
        let mut world = everything_at(start);
        world.set_cosmetics(false);
        let beginning = world.snapshot();
        let mut ring = vec![Snapshot::default(); 8];
        assert!(allocations(|| drop(world.snapshot())) > 0, "the counter should count");

        // Earlier laps grow every buffer to its peak.
        let [.., last_lap] = [(); 3].map(|()| {
            let mut counts = [0; 4];
            counts[0] += allocations(|| world.restore(&beginning));
            for tick in 0..64 {
                counts[1] += allocations(|| world.snapshot_into(&mut ring[tick % 8]));
                counts[2] += allocations(|| (0..7).for_each(|_| world.step()));
                counts[0] += allocations(|| world.restore(&ring[tick % 8]));
                counts[2] += allocations(|| world.step());
                counts[3] += allocations(|| _ = world.hash());
            }
            counts
        });
        assert_eq!(last_lap, [0; 4], "restores, snapshots, steps and hashes from tick {start}");
    }
}
