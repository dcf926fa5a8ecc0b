//! A batch of 1,000 rooms of 100 entities, against one world of as many pools and entities.
//!
//! Nothing sleeps, and entities are dropped again between steps, untimed, to keep both sides busy.

mod race;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::stress::{self, Rain};
use millpond::{Batch, World, WorldDef};

const POOLS_A_ROOM: usize = 10;
const ENTITIES_A_ROOM: usize = 100;

fn level(rooms: usize) -> World {
    let mut world = World::new(WorldDef::default().sleep(false)).unwrap();
    world.set_cosmetics(false);
    stress::add_basins(&mut world, rooms * POOLS_A_ROOM, 100, 1).unwrap();
    world
}

fn rooms(criterion: &mut Criterion) {
    let count = if race::is_measuring() { 1000 } else { 10 };
    let (room, mut batch) = (level(1), Batch::new());
    for seed in 0..count {
        let mut world = room.clone();
        let rain = Rain::start(&mut world, ENTITIES_A_ROOM, seed as u64).unwrap();
        batch.insert(world, rain);
    }
    let mut step_batch = || {
        batch.for_each(|_, world, rain| rain.fall(world));
        race::time(|| batch.step())
    };

    let mut world = level(count);
    let rain = Rain::start(&mut world, count * ENTITIES_A_ROOM, 1).unwrap();
    let mut step_world = || {
        rain.fall(&mut world);
        race::time(|| world.step())
    };

    // First, while both sides are at the same tick.
    let mut both = || [step_batch(), step_world()];
    (0..120).for_each(|_| _ = both());
    race::print_ratio(&format!("{count} rooms against one world"), (0..301).map(|_| both()));

    let mut group = criterion.benchmark_group("rooms");
    group.throughput(Throughput::Elements((count * ENTITIES_A_ROOM) as u64)).sample_size(20);
    group.bench_function("batch", |bencher| {
        bencher.iter_custom(|turns| (0..turns).map(|_| step_batch()).sum());
    });
    group.bench_function("one world", |bencher| {
        bencher.iter_custom(|turns| (0..turns).map(|_| step_world()).sum());
    });
    group.finish();
}

criterion_group!(benches, rooms);
criterion_main!(benches);
