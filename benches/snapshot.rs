//! Taking and restoring a snapshot, against a plain copy of as many bytes.
//!
//! The world steps, untimed, before each of the three: it has then really changed, and each starts
//! with the cache as a step leaves it.

mod race;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::stress::{self, Rain};
use millpond::{Snapshot, World, WorldDef};

struct Subject {
    world: World,
    snapshot: Snapshot,
    buffers: [Vec<u8>; 2],
}

impl Subject {
    /// Pools of 100 columns with ten entities each, all awake.
    fn new(pools: usize) -> millpond::Result<Self> {
        let mut world = World::new(WorldDef::default().sleep(false))?;
        world.set_cosmetics(false);
        stress::add_basins(&mut world, pools, 100, 1)?;
        Rain::start(&mut world, 10 * pools, 1)?;
        (0..60).for_each(|_| world.step());
        let snapshot = world.snapshot();
        Ok(Self {
            world,
            buffers: [1, 2].map(|byte| vec![byte; snapshot.copied_bytes()]),
            snapshot,
        })
    }

    fn take(&mut self) -> Duration {
        self.world.step();
        race::time(|| self.world.snapshot_into(&mut self.snapshot))
    }

    fn restore(&mut self) -> Duration {
        self.world.step();
        race::time(|| self.world.restore(&self.snapshot))
    }

    fn copy(&mut self) -> Duration {
        self.world.step();
        let [from, to] = &mut self.buffers;
        race::time(|| black_box(to).copy_from_slice(black_box(from)))
    }
}

fn snapshots(criterion: &mut Criterion) {
    let largest = if race::is_measuring() { 10_000 } else { 100 };
    for (size, pools) in [("room", 10), ("level", largest / 10), ("huge", largest)] {
        let mut subject = Subject::new(pools).expect("the level is within the limits");
        let mut group = criterion.benchmark_group(format!("snapshot/{size}"));
        group.throughput(Throughput::Bytes(subject.snapshot.copied_bytes() as u64)).sample_size(10);
        let take: fn(&mut Subject) -> Duration = Subject::take;
        let works = [("take", take), ("restore", Subject::restore), ("copy", Subject::copy)];
        for (name, work) in works {
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|turns| (0..turns).map(|_| work(&mut subject)).sum());
            });
        }
        group.finish();
        for (name, work) in &works[..2] {
            let label = format!(
                "{size}, {name} against a copy of {} bytes",
                subject.snapshot.copied_bytes()
            );
            race::print_ratio(&label, (0..101).map(|_| [work(&mut subject), subject.copy()]));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = snapshots
}
criterion_main!(benches);
