//! Shows that the time to import a level, or to stream one in and out, follows that level's size.

use std::fmt::Write;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use millpond::level::{Level, LoadOptions};

/// The larger has ten times the cells of the smaller.
const SIDES: [usize; 2] = [1296, 4096];

const AIR: u8 = 0;
const WALL: u8 = 1;
const WATER: u8 = 2;

/// Rows of basins, 48 x 24 cells each, with rough floors. A third of the cells are water.
fn cell(column: usize, row: usize) -> u8 {
    let (x, y) = (column % 48, row % 24);
    let floor = 20 + fastrand::Rng::with_seed((row / 24 * 4096 + column / 3) as u64).usize(..3);
    match y {
        _ if y >= floor || (x < 4 && y >= 10) => WALL,
        12.. => WATER,
        _ => AIR,
    }
}

fn map(side: usize) -> String {
    let mut data = String::new();
    for row in 0..side {
        (0..side).try_for_each(|column| write!(data, "{},", cell(column, row))).unwrap();
        data.push('\n');
    }
    format!(
        r#"<map width="{side}" height="{side}" tilewidth="16" tileheight="16">
             <tileset firstgid="1"><tile id="0" type="Wall"/><tile id="1" type="Water"/></tileset>
             <layer name="Tiles"><data encoding="csv">{data}</data></layer>
           </map>"#
    )
}

fn read(map: &str) -> Level {
    Level::from_bytes(map.as_bytes(), &LoadOptions::default()).unwrap()
}

fn import(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("import");
    group.sample_size(10);
    for side in SIDES {
        let map = map(side);
        group.throughput(Throughput::Elements((side * side) as u64));
        group.bench_function(BenchmarkId::from_parameter(side), |bencher| {
            bencher.iter(|| read(&map).to_world().unwrap());
        });
    }
    group.finish();
}

/// Adds and removes one small level, beside a small one and beside a huge one.
fn stream(criterion: &mut Criterion) {
    let level = |side| read(&map(side));
    let mut group = criterion.benchmark_group("stream");
    for side in [96, SIDES[1]] {
        let mut world = level(side).to_world().unwrap();
        let room = level(96).to_region(&world, "room/").unwrap().offset([-4096.0, 0.0]);
        group.bench_function(BenchmarkId::from_parameter(side), |bencher| {
            bencher
                .iter(|| world.add_region(&room).and_then(|id| world.remove_region(id)).unwrap());
        });
    }
    group.finish();
}

criterion_group!(benches, import, stream);
criterion_main!(benches);
