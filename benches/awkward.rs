//! Shapes and edits whose cost could outgrow the job, each at one size and at ten times that.

mod race;

use std::time::Duration;

use millpond::{
    EntityDef, LinkDef, Placement, PoolDef, PoolId, PoolSettings, RegionDef, SolidDef, SourceDef,
    World, WorldDef,
};

/// Times the work at a size.
type Work = fn(usize) -> Duration;

const WORKS: [(&str, usize, Work); 13] = [
    ("basins that spill into nothing", 2000, |count| spilling(count, true)),
    ("a puddle among dry pillars", 700, |count| pillars(count, 1.0)),
    ("a lake over pillars", 700, |count| pillars(count, 8000.0)),
    ("stairs of overlapping slabs", 700, stairs),
    ("moving each pool with a source", 2000, |count| {
        each_pool(count, |world, pool| {
            let [x, y] = world.pool(pool)?.position();
            world.move_pool(pool, [x + 1.0, y])
        })
    }),
    ("removing each", 2000, |count| each_pool(count, World::remove_pool)),
    ("a timed level for each", 5000, |count| {
        each_pool(count, |world, pool| world.set_level(pool, world.pool(pool)?.level() + 1.0, 2.0))
    }),
    ("removing a comb", 1000, comb),
    ("linking pools to one sea, twice", 1000, hub),
    ("a tick with pools on one spot", 200, |count| heap(count, |_| [0.0; 2])),
    ("the same, each a little to the right", 200, |count| heap(count, |share| [40.0 * share, 0.0])),
    ("the same, each a little lower too", 200, |count| heap(count, |share| [40.0 * share; 2])),
    ("the same, scattered", 200, |count| {
        heap(count, |share| [997.0, 613.0].map(|turns| 40.0 * (turns * share).fract()))
    }),
];

fn world() -> World {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.set_cosmetics(false);
    world
}

/// In rows that are staggered, so that no pool has another under it.
fn filling(count: usize, has_rim: bool) -> (World, Vec<PoolId>) {
    let mut world = world();
    let pools = (0..count).map(|index| {
        let [x, y] = [index as f32 * 20.0, (index % 50) as f32 * 400.0];
        let def = PoolDef::rect([x, y], [12.0, 30.0]).rim(has_rim.then_some(y - 1.0));
        let pool = world.add_pool(def).unwrap();
        world.add_source(SourceDef::add(Placement::in_pool(pool), 120.0)).unwrap();
        pool
    });
    let pools = pools.collect();
    (world, pools)
}

fn spilling(count: usize, has_rim: bool) -> Duration {
    let (mut world, _) = filling(count, has_rim);
    world.add_solid(SolidDef::rect([-900.0, 1e6], [16.0; 2])).unwrap();
    (0..10).for_each(|_| world.step());
    race::time(|| (0..10).for_each(|_| world.step()))
}

fn each_pool(count: usize, edit: fn(&mut World, PoolId) -> millpond::Result<()>) -> Duration {
    let (mut world, pools) = filling(count, false);
    race::time(|| pools.into_iter().for_each(|pool| edit(&mut world, pool).unwrap()))
}

fn time_adding(region: RegionDef) -> Duration {
    let mut world = world();
    race::time(|| _ = world.add_region(&region).unwrap())
}

fn pillars(count: usize, depth: f32) -> Duration {
    let height = |index: usize| (index * 7919 % count + 2) as f32;
    let pillar = |index| SolidDef::rect([index as f32 * 8.0, -height(index)], [4.0, height(index)]);
    let width = if depth > 1.0 { 8.0 * count as f32 } else { 8.0 };
    let liquid = [([0.0, -depth], [width, depth])];
    let region = RegionDef::new().solids((0..count).map(pillar));
    time_adding(region.paint("a", liquid, PoolSettings::default().ripples(few_columns())))
}

fn few_columns() -> millpond::RippleDef {
    millpond::RippleDef::default().column_count(2)
}

fn stairs(count: usize) -> Duration {
    let size = count as f32;
    let step = |index: usize| SolidDef::rect([size - index as f32, index as f32], [2.0 * size; 2]);
    let region = RegionDef::new().solids((0..count).map(step));
    time_adding(region.paint("a", [([0.0; 2], [size; 2])], PoolSettings::default()))
}

fn comb(count: usize) -> Duration {
    let teeth = (0..count).map(|index| ([index as f32 * 16.0, 0.0], [8.0, 32.0]));
    let rects = teeth.chain([([0.0, 32.0], [count as f32 * 16.0, 16.0])]);
    let mut world = world();
    let comb = world.add_region(&RegionDef::new().paint("a", rects, PoolSettings::default()));
    race::time(|| _ = world.remove_region(comb.unwrap()).unwrap())
}

fn hub(count: usize) -> Duration {
    let (mut world, pools) = filling(count, false);
    race::time(|| {
        for _ in 0..2 {
            let link = |&pool: &PoolId| world.add_link(LinkDef::new(pools[0], pool, 0.0, 4.0));
            let links = Vec::from_iter(pools[1..].iter().map(link));
            links.into_iter().for_each(|link| world.remove_link(link.unwrap()).unwrap());
        }
    })
}

/// `place` gives each pool's corner, from the share of them that came before it.
fn heap(count: usize, place: fn(f32) -> [f32; 2]) -> Duration {
    let mut world = world();
    for index in 0..count {
        let def = PoolDef::rect(place(index as f32 / count as f32), [60.0; 2]);
        world.add_pool(def.ripples(few_columns())).unwrap();
    }
    for index in 0..20 {
        let def = EntityDef::rect([30.0 + index as f32, 20.0], [40.0; 2]);
        world.spawn(def.rotates(index % 2 == 0)).unwrap();
    }
    race::time(|| (0..3).for_each(|_| world.step()))
}

fn main() {
    let (shrink, rounds) = if race::is_measuring() { (1, 5) } else { (20, 1) };
    for (name, count, work) in WORKS {
        let count = count / shrink;
        let times = (0..rounds).map(|_| [work(10 * count), work(count)]);
        race::print_ratio(&format!("{name}, {} against {count}", 10 * count), times);
    }
    let times = (0..rounds).map(|_| [true, false].map(|has_rim| spilling(2000 / shrink, has_rim)));
    race::print_ratio("filling basins with a rim, against without", times);
}
