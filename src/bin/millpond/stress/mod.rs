//! `millpond stress`: times a level under a rain of entities.

mod budget;
mod fit;
mod report;
mod rooms;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use millpond::stress::add_basins;
use millpond::{World, WorldDef};

use crate::engine::EngineArgs;
use crate::input::{self, LevelArgs};
use crate::{output, timing};
use budget::Budget;
use report::Report;
use rooms::{Rooms, Tick};

/// Untimed ticks, in which the first of the rain lands and buffers reach their size.
const WARM_UP_TICKS: u32 = 120;
/// `--idle` waits at most this many simulated seconds for everything to sleep.
const LONGEST_SETTLING: u32 = 120;

/// Time a level under a rain of entities, with everything kept awake
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond stress
  millpond stress world.ldtk --entities 10000 --budget-ms 2
  millpond stress --worlds 1000 --rollback 7")]
pub struct Args {
    /// A scene, a Tiled map, an LDtk project or a saved world [default: rows of basins]
    #[arg(value_name = "LEVEL")]
    path: Option<PathBuf>,
    /// Pools in the generated level [default: 10000, or 10 with --worlds]
    #[arg(long, value_name = "N", conflicts_with = "path", value_parser = value_parser!(u32).range(1..))]
    pools: Option<u32>,
    /// Columns in each of those pools
    #[arg(long, value_name = "N", conflicts_with = "path", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    columns: u32,
    /// Entities to rain [default: 10 for each generated pool, or 1000 on a LEVEL]
    #[arg(long, value_name = "N")]
    entities: Option<usize>,
    /// Ticks to time
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(1..=10_000_000))]
    ticks: u32,
    /// Picks another level and another rain
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Let everything settle and sleep, and time that instead
    #[arg(long)]
    idle: bool,
    /// Step this many worlds as the rooms of a server; sizes are then for each
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    worlds: Option<u32>,
    /// On every tick, also restore a snapshot and replay this many ticks
    #[arg(long, value_name = "TICKS", default_value_t = 0, value_parser = value_parser!(u32).range(0..=120))]
    rollback: u32,
    /// Say what costs most and how many entities fit, and exit 3 if the slowest 1% of ticks are over
    #[arg(long, value_name = "MS", value_parser = positive)]
    budget_ms: Option<f64>,
    /// Write each tick's stage times to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    level: LevelArgs,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ms: &f64| ms.is_finite() && *ms > 0.0)
        .ok_or("give a time in ms, above 0")
}

/// The error behind exit status 3.
#[derive(Debug)]
pub struct OverBudget {
    p99_ms: f64,
    budget_ms: f64,
}

impl fmt::Display for OverBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [p99, budget] = [self.p99_ms, self.budget_ms].map(timing::show);
        write!(f, "the slowest 1% of ticks take {p99}, over the budget of {budget}")
    }
}

impl std::error::Error for OverBudget {}

pub fn run(args: &Args) -> Result<()> {
    let threads = args.engine.start()?;
    if let Some(path) = &args.csv {
        output::check_destination(path, args.path.as_deref())?;
    }
    let (level, entities) = args.level()?;
    let spare = args.budget_ms.map(|budget_ms| (budget_ms, level.clone()));
    let before_mb = timing::resident_mb();
    let mut rooms = Rooms::new(level, entities, args)?;
    let ticks: Vec<Tick> = threads.install(|| {
        warm_up(&mut rooms, args.idle);
        output::progress("timing", args.ticks.into())
            .wrap_iter(0..args.ticks)
            .map(|_| rooms.tick())
            .collect()
    });
    let grown_mb = timing::resident_mb().zip(before_mb).map(|(after, before)| after - before);
    let mut report = Report::new(&rooms, &ticks, threads.current_num_threads(), args, grown_mb);
    if let Some((budget_ms, level)) = spare {
        let search =
            || threads.install(|| fit::entities_that_fit(&level, entities, budget_ms, args));
        let fit = (report.awake_entities > 0.0).then(search).transpose()?;
        report.budget =
            Some(Budget::new(budget_ms, fit, (&report.stages, report.p99_ms), rooms.first()));
    }
    if let Some(path) = &args.csv {
        output::write_file(path, report::csv(rooms.first(), &ticks).as_bytes())?;
    }
    if args.json { output::print_json(&report) } else { output::print(&report.text()) }?;
    match args.budget_ms {
        Some(budget_ms) if report.p99_ms > budget_ms => {
            Err(OverBudget { p99_ms: report.p99_ms, budget_ms }.into())
        }
        _ => Ok(()),
    }
}

impl Args {
    /// Of the level, in all rooms and snapshots. Together they are held to one world's limits.
    fn copies(&self) -> u32 {
        self.worlds.unwrap_or(1) * (self.rollback + 1)
    }

    /// The level, and how many entities to rain on each copy of it.
    fn level(&self) -> Result<(World, usize)> {
        let (mut world, entities) = match &self.path {
            Some(path) => (input::open(path, &self.level)?, 1000),
            None => {
                let pools =
                    self.pools.unwrap_or(if self.worlds.is_some() { 10 } else { 10_000 }) as usize;
                let mut world = World::new(WorldDef::default())?;
                add_basins(&mut world, pools, self.columns, self.seed)
                    .context("cannot generate that level")?;
                (world, 10 * pools)
            }
        };
        let entities = self.entities.unwrap_or(entities);
        let sizes = [
            ("entities", entities, millpond::limits::ENTITIES),
            ("columns", world.counts().columns, millpond::limits::COLUMNS),
        ];
        for (what, each, limit) in sizes {
            let count = u128::from(self.copies()) * each as u128;
            ensure!(
                count <= limit as u128,
                "that makes {count} {what} in all worlds and snapshots, but the limit is {limit}"
            );
        }
        world.set_simd(self.engine.simd)?;
        world.set_sleep(self.idle);
        Ok((world, entities))
    }
}

fn warm_up(rooms: &mut Rooms, idle: bool) {
    let most = if idle { LONGEST_SETTLING * rooms.first().def().tick_rate } else { WARM_UP_TICKS };
    let bar = output::progress(if idle { "settling" } else { "warming up" }, most.into());
    let settled = bar
        .wrap_iter(0..most)
        .map(|_| rooms.tick())
        .any(|tick| idle && tick.awake_columns + tick.awake_entities == 0);
    if idle && !settled {
        output::note(&format!(
            "warning: some of the level is still moving after {LONGEST_SETTLING} s"
        ));
    }
}
