//! millpond against the baselines.

use std::hint::black_box;

use anyhow::{Result, ensure};
use millpond::{RippleDef, World};

use super::baseline::{Autovectorised, Baseline};
use super::race::{Race, Side};
use super::{Bench, Workload};
use crate::output;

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
        bench.one_thread.install(|| {
            ours.round(200, || world.step());
            classic.round(40, || black_box(&mut baseline).ripple());
            plain.round(100, || black_box(&mut loops).ripple(black_box(RippleDef::default())));
        });
        check_columns(world.counts().awake_columns, &baseline, 0)?;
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

/// One way to step the baseline, and how to race it.
struct Rival {
    race: &'static str,
    what: &'static str,
    step: fn(&mut Baseline),
    has_solids: bool,
    /// So slow that it gets few ticks, and millpond gets all threads.
    is_quadratic: bool,
}

const RIVALS: [Rival; 3] = [
    Rival {
        race: "step_vs_solid_baseline",
        what: "solid baseline: a grid and solids, one thread",
        step: Baseline::step_with_solids,
        has_solids: true,
        is_quadratic: false,
    },
    Rival {
        race: "step_vs_gridded_baseline",
        what: "gridded baseline: a uniform grid, one thread",
        step: Baseline::step_gridded,
        has_solids: false,
        is_quadratic: false,
    },
    Rival {
        race: "step_vs_baseline",
        what: "baseline: all pools x all entities, one thread",
        step: Baseline::step_all_pairs,
        has_solids: false,
        is_quadratic: true,
    },
];

/// A rival that did not do comparable work is left out, with a warning.
pub fn step(bench: &Bench, mut ours: Workload) -> Result<Vec<Race>> {
    let (start, first_tick) = (Baseline::copy_of(&ours.world), ours.world.tick());
    let (rain, mut races) = (ours.rain.clone(), Vec::new());
    bench.all_threads.install(|| (0..WARM_UP_TICKS).for_each(|_| ours.tick()));
    for rival in &RIVALS {
        let (mut baseline, mut ticks) = (start.clone(), first_tick..);
        let mut tick = |step: fn(&mut Baseline)| {
            baseline.drop_again(ticks.next().into_iter().flat_map(|tick| rain.drops(tick)));
            step(black_box(&mut baseline));
        };
        let warm_up = if rival.has_solids { rival.step } else { Baseline::step_gridded };
        (0..WARM_UP_TICKS).for_each(|_| tick(warm_up));
        let (threads, rounds, their_ticks) = match rival.is_quadratic {
            true => (&bench.all_threads, 3, 1),
            false => (&bench.one_thread, 15, 10),
        };
        let engine =
            format!("millpond, {}, threads: {}", bench.simd, threads.current_num_threads());
        let (mut theirs, mut side) = (Side::new(rival.what), Side::new(engine));
        // Both on one thread, since a machine's cores need not be equally busy.
        threads.install(|| {
            for _ in 0..rounds {
                side.round(20, || ours.tick());
                theirs.round(their_ticks, || tick(rival.step));
            }
        });
        match comparable_work(&ours.world, &baseline) {
            Ok(what) => races.push(Race::new(rival.race, what, theirs, side)),
            Err(cause) => output::note(&format!("warning: {} is left out: {cause}", rival.race)),
        }
    }
    Ok(races)
}

/// What both sides did, if it was alike.
fn comparable_work(world: &World, baseline: &Baseline) -> Result<String> {
    let (counts, their_wet) = (world.counts(), baseline.wet_entities());
    let wet = world.entities().filter(|entity| entity.immersion() > 0.0).count();
    // The two round each pool's columns in their own way, and a level that moves changes them.
    check_columns(counts.awake_columns, baseline, counts.pools + counts.awake_columns / 10)?;
    ensure!(
        wet.abs_diff(their_wet) <= counts.entities / 4,
        "the sides did not do comparable work: {wet} entities are wet in millpond and {their_wet} in the baseline"
    );
    Ok(format!(
        "one tick of {} pools, {} columns and {} entities ({wet} wet, against {their_wet})",
        counts.pools, counts.awake_columns, counts.entities
    ))
}

fn check_columns(ours: usize, baseline: &Baseline, slack: usize) -> Result<()> {
    ensure!(
        ours.abs_diff(baseline.columns()) <= slack,
        "the sides did not do comparable work: millpond stepped {ours} columns and the baseline {}",
        baseline.columns()
    );
    ensure!(
        !baseline.has_subnormals(),
        "the baseline's columns turned subnormal, which would flatter millpond"
    );
    Ok(())
}
