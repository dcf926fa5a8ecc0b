//! One ripple substep on each instruction set, for pools of several sizes.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use millpond::stress::add_basins;
use millpond::{Simd, World, WorldDef};

/// Few enough that one thread steps them, from cache.
const COLUMNS: u32 = 65_536;

fn columns(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("columns");
    group.throughput(Throughput::Elements(COLUMNS.into()));
    for each in [16, 128, COLUMNS] {
        for simd in Simd::available() {
            let mut world = World::new(WorldDef::default().sleep(false)).unwrap();
            add_basins(&mut world, (COLUMNS / each) as usize, each, 0).unwrap();
            world.set_simd(simd).unwrap();
            world.set_cosmetics(false);
            group.bench_function(format!("{each} a pool/{simd}"), |bencher| {
                bencher.iter(|| world.step())
            });
        }
    }
    group.finish();
}

criterion_group!(benches, columns);
criterion_main!(benches);
