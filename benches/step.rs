//! The whole step under rain, for levels of several sizes, on all threads.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::stress::{Rain, add_basins};
use millpond::{World, WorldDef};

fn step(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step");
    for pools in [10, 100, 1000, 10_000] {
        let mut world = World::new(WorldDef::default().sleep(false)).unwrap();
        world.set_cosmetics(false);
        add_basins(&mut world, pools, 100, 0).unwrap();
        let rain = Rain::start(&mut world, 10 * pools, 0).unwrap();
        group.throughput(Throughput::Elements(10 * pools as u64));
        group.bench_function(format!("{} entities", 10 * pools), |bencher| {
            bencher.iter(|| {
                rain.fall(&mut world);
                world.step();
            });
        });
    }
    group.finish();
}

criterion_group!(benches, step);
criterion_main!(benches);
