//! millpond against the baselines.

use std::hint::black_box;

use anyhow::{Result, ensure};
use millpond::RippleDef;
use rayon::ThreadPool;

use super::baseline::{Autovectorised, Baseline};
use super::race::{Race, Side};
use super::{Bench, Workload};

const WARM_UP_TICKS: u32 = 150;

pub fn columns(bench: &Bench) -> Result<Vec<Race>> {
    const POOLS: usize = 512;
    const COLUMNS: usize = 128;
    let start = bench.columns([COLUMNS as u32; POOLS])?;
    let mut ours = Side::new(format!("millpond, {}", bench.simd));
    let [mut classic, mut plain] = [
        "baseline: an array of 16-byte columns a pool",
        "autovectorised: plain loops over two arrays",
    ]
    .map(Side::new);
    for _ in 0..15 {
        // Every round starts afresh, long before the baselines turn subnormal.
        let (mut world, mut baseline, mut loops) =
            (start.clone(), Baseline::copy_of(&start), Autovectorised::new(POOLS, COLUMNS));
        bench.one_thread.install(|| ours.round(200, || world.step()));
        classic.round(40, || black_box(&mut baseline).ripple());
        plain.round(100, || black_box(&mut loops).ripple(black_box(RippleDef::default())));
        check_columns(world.counts().awake_columns, &baseline)?;
    }
    let what = format!(
        "one substep of {} awake columns in {POOLS} pools, one thread each",
        POOLS * COLUMNS
    );
    Ok(vec![
        Race::new("columns_vs_baseline", &what, classic, ours.clone()),
        Race::new("columns_vs_autovectorised", what, plain, ours),
    ])
}

pub fn step(bench: &Bench, mut ours: Workload) -> Result<Vec<Race>> {
    let (mut baseline, mut baseline_tick) = (Baseline::copy_of(&ours.world), ours.world.tick());
    let rain = ours.rain.clone();
    let mut step_baseline = |baseline: &mut Baseline, step: fn(&mut Baseline)| {
        baseline.drop_again(rain.drops(baseline_tick));
        step(black_box(baseline));
        baseline_tick += 1;
    };
    bench.all_threads.install(|| (0..WARM_UP_TICKS).for_each(|_| ours.tick()));
    (0..WARM_UP_TICKS).for_each(|_| step_baseline(&mut baseline, Baseline::step_gridded));

    let mut race = |name,
                    rival: &str,
                    step: fn(&mut Baseline),
                    threads: &ThreadPool,
                    [rounds, ticks]: [u32; 2]| {
        let (mut theirs, mut side) = (
            Side::new(rival),
            Side::new(format!(
                "millpond, {}, threads: {}",
                bench.simd,
                threads.current_num_threads()
            )),
        );
        for _ in 0..rounds {
            threads.install(|| side.round(20, || ours.tick()));
            theirs.round(ticks, || step_baseline(&mut baseline, step));
        }
        let (counts, wet) = (
            ours.world.counts(),
            ours.world.entities().filter(|entity| entity.immersion() > 0.0).count(),
        );
        check_columns(counts.awake_columns, &baseline)?;
        let their_wet = baseline.wet_entities();
        ensure!(
            wet.abs_diff(their_wet) <= counts.entities / 4,
            "the sides did not do comparable work: {wet} entities are wet in millpond and {their_wet} in the baseline, \
             which takes pools as rectangles and has no solids"
        );
        let what = format!(
            "one tick of {} pools, {} columns and {} entities ({wet} wet, against {their_wet})",
            counts.pools, counts.columns, counts.entities
        );
        Ok(Race::new(name, what, theirs, side))
    };
    Ok(vec![
        race(
            "step_vs_gridded_baseline",
            "gridded baseline: a uniform grid, one thread",
            Baseline::step_gridded,
            &bench.one_thread,
            [15, 10],
        )?,
        race(
            "step_vs_baseline",
            "baseline: all pools x all entities, one thread",
            Baseline::step_all_pairs,
            &bench.all_threads,
            [3, 1],
        )?,
    ])
}

fn check_columns(ours: usize, baseline: &Baseline) -> Result<()> {
    ensure!(
        ours == baseline.columns(),
        "the sides did not do comparable work: millpond stepped {ours} columns and the baseline {}",
        baseline.columns()
    );
    ensure!(
        !baseline.has_subnormals(),
        "the baseline's columns turned subnormal, which would flatter millpond"
    );
    Ok(())
}
