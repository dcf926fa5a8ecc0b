//! millpond against itself: how its cost changes with size, shape, threads and activity.

use std::hint::black_box;

use anyhow::{Result, ensure};
use millpond::World;
use millpond::stress::{Rain, add_basins};
use rayon::ThreadPool;

use super::race::{Race, Side};
use super::{Bench, HUGE_ENTITIES, HUGE_POOLS, Workload};
use crate::timing::{median, percentile, time};

const ROUNDS: usize = 11;
const MILLION: usize = 1 << 20;

pub fn columns(bench: &Bench) -> Result<Vec<Race>> {
    let sizes: [(&str, Vec<u32>); 3] = [
        ("pools of 128 columns", vec![128; MILLION / 128]),
        (
            "pools of 8 to 16 columns",
            (0..MILLION as u32 / 12)
                .map(|pool| 8 + pool.wrapping_mul(2_654_435_761) / 7 % 9)
                .collect(),
        ),
        ("one pool", vec![MILLION as u32]),
    ];
    let mut worlds = sizes
        .into_iter()
        .map(|(what, sizes)| Ok((Side::new(what), bench.columns(sizes)?)))
        .collect::<Result<Vec<_>>>()?;
    let (mut arrays, mut floor) = (
        [vec![1.0_f32; MILLION], vec![1.0; MILLION]],
        Side::new("only reading and writing both arrays"),
    );
    for _ in 0..ROUNDS {
        worlds
            .iter_mut()
            .for_each(|(side, world)| bench.one_thread.install(|| side.round(40, || world.step())));
        floor.round(40, || {
            let [a, b] = black_box(&mut arrays);
            a.iter_mut().zip(b).for_each(|(a, b)| (*a, *b) = (*b, *a));
        });
    }
    let each =
        |index: usize| worlds[index].0.clone().each_of(worlds[index].1.counts().awake_columns);
    let what = "time a column, for a million columns on one thread";
    Ok(vec![
        Race::new("columns_over_memory", what, each(0), floor.each_of(MILLION)),
        Race::new("small_pools_over_128", what, each(1), each(0)),
        Race::new("long_pool_over_128", what, each(2), each(0)),
    ])
}

pub fn step(bench: &Bench) -> Result<Vec<Race>> {
    let (one, all) = (&bench.one_thread, &bench.all_threads);
    let warm = |mut workload: Workload| {
        all.install(|| (0..150).for_each(|_| workload.tick()));
        workload
    };
    let mut huge = warm(bench.basins(HUGE_POOLS, HUGE_ENTITIES)?);
    let mut race = |name,
                    what: &str,
                    (theirs, threads): (&str, &ThreadPool),
                    tick: &mut (dyn FnMut() + Send)| {
        let (mut other, mut ours) = (Side::new(theirs), Side::new("the huge level, all threads"));
        for _ in 0..ROUNDS {
            threads.install(|| other.round(20, &mut *tick));
            all.install(|| ours.round(20, || huge.tick()));
        }
        Race::new(name, what, other, ours)
    };
    let mut races = Vec::new();
    let mut other = warm(bench.basins(HUGE_POOLS, HUGE_ENTITIES)?);
    races.push(race(
        "one_thread_over_all",
        "the gain from threads",
        ("the huge level, one thread", one),
        &mut || other.tick(),
    ));
    let mut settled = all.install(|| settle(other.world.clone()))?;
    races.push(race(
        "idle_over_awake",
        "the cost of a level at rest",
        ("the same, asleep", all),
        &mut || settled.step(),
    ));
    other = warm(crowd(bench)?);
    races.push(race(
        "crowded_over_spread",
        "the cost of a crowd",
        ("the same, all entities in one pool", all),
        &mut || other.tick(),
    ));
    other = warm(bench.basins(10 * HUGE_POOLS, 10 * HUGE_ENTITIES)?);
    races.push(race(
        "ten_times_over_one",
        "the cost of size",
        ("ten times the pools and entities", all),
        &mut || other.tick(),
    ));

    let [mut slowest, mut middle] = ["the slowest 1% of ticks", "the median tick"].map(Side::new);
    for _ in 0..5 {
        let ticks: Vec<_> = all.install(|| (0..400).map(|_| time(|| huge.tick())).collect());
        slowest.record(percentile(ticks.iter().copied(), 0.99));
        middle.record(median(ticks));
    }
    races.push(Race::new(
        "p99_over_median",
        "how even the huge level's ticks are, on all threads",
        slowest,
        middle,
    ));
    Ok(races)
}

fn settle(mut world: World) -> Result<World> {
    world.set_sleep(true);
    while world.counts().awake_columns + world.counts().awake_entities > 0 {
        ensure!(world.tick() < 10_000, "the level does not settle: {:?}", world.counts());
        world.step();
    }
    Ok(world)
}

/// The huge level, with all of its rain on the first pool.
fn crowd(bench: &Bench) -> Result<Workload> {
    let Workload { mut world, .. } = bench.basins(1, 0)?;
    let rain = Rain::start(&mut world, HUGE_ENTITIES, 0)?;
    let first = world.pools().map(|pool| pool.id()).collect::<Vec<_>>();
    first.into_iter().try_for_each(|pool| world.remove_pool(pool))?;
    add_basins(&mut world, HUGE_POOLS, 100, 0)?;
    Ok(Workload { world, rain })
}
