//! `millpond bench`: races millpond against baselines, all in this one run.

mod baseline;
mod channels;
mod effects;
mod flow;
mod kinds;
mod race;
mod rivals;
mod scaling;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use millpond::stress::{Rain, add_basins};
use millpond::{PoolDef, RippleDef, Simd, World, WorldDef};
use rayon::ThreadPool;
use serde::Serialize;

use crate::engine::{EngineArgs, thread_pool};
use crate::input::{self, LevelArgs};
use crate::{output, timing};
use race::Race;

/// The huge level. Each pool has 100 columns.
const HUGE_POOLS: usize = 10_000;
const HUGE_ENTITIES: usize = 100_000;
/// On a real level, and for each kind of body.
const ENTITIES: usize = 10_000;

/// Race millpond against baselines, in turns, and print each ratio
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond bench
  millpond bench --simd portable --json
  millpond bench world.ldtk
  millpond bench --kinds
  millpond bench --flow
  millpond bench --scaling")]
pub struct Args {
    /// Race the whole step on this level [default: rows of basins of 100 columns]
    #[arg(value_name = "LEVEL")]
    path: Option<PathBuf>,
    /// Pools in the generated level
    #[arg(long, value_name = "N", default_value_t = HUGE_POOLS, conflicts_with = "path")]
    pools: usize,
    /// Entities to rain on it [default: 10 for each generated pool, or 10000 with a LEVEL or --kinds]
    #[arg(long, value_name = "N")]
    entities: Option<usize>,
    /// Race millpond against itself instead: sizes, threads, crowds and sleep
    #[arg(long, conflicts_with_all = ["path", "pools", "entities"])]
    scaling: bool,
    /// Race each kind of body against a plain crate instead: swimmers, boats, hosted bodies and more
    #[arg(long, conflicts_with_all = ["path", "pools", "scaling"])]
    kinds: bool,
    /// Race channels instead, and free liquid against a cellular automaton in caves this many cells wide and half as high
    #[arg(long, value_name = "CELLS", num_args = 0..=1, default_missing_value = "1024", value_parser = clap::value_parser!(u16).range(64..=4096), conflicts_with_all = ["path", "pools", "entities", "scaling", "kinds"])]
    flow: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Report {
    cpu: String,
    simd: String,
    threads: usize,
    ratios: BTreeMap<&'static str, f64>,
    races: Vec<Race>,
}

struct Bench {
    simd: Simd,
    one_thread: ThreadPool,
    all_threads: ThreadPool,
}

/// A level that is kept awake, with its rain.
struct Workload {
    world: World,
    rain: Rain,
}

impl Workload {
    fn tick(&mut self) {
        self.rain.fall(&mut self.world);
        self.world.step();
    }
}

pub fn run(args: &Args) -> Result<()> {
    let bench = Bench {
        simd: args.engine.simd,
        one_thread: thread_pool(1)?,
        all_threads: args.engine.start()?,
    };
    let level = args.path.as_ref().map(|path| input::open(path, &args.level)).transpose()?;
    let entities = args.entities.unwrap_or(ENTITIES);
    let on_level = |level: &World| bench.rain_on(level.clone(), entities);
    let step = || match &level {
        Some(level) => {
            let mut races = rivals::step(&bench, on_level(level)?)?;
            races.extend(kinds::level(&bench, on_level(level)?)?);
            Ok(races)
        }
        None => rivals::step(
            &bench,
            bench.basins(args.pools, args.entities.unwrap_or(args.pools.saturating_mul(10)))?,
        ),
    };
    let heats: &[&dyn Fn() -> Result<Vec<Race>>] = match args {
        Args { scaling: true, .. } => &[&|| scaling::columns(&bench), &|| scaling::step(&bench)],
        Args { flow: Some(cells), .. } => &[
            &|| flow::against_the_automaton(&bench, (*cells).into()),
            &|| flow::digging(&bench, (*cells).into()),
            &|| channels::race(&bench),
        ],
        Args { kinds: true, .. } => &[&|| kinds::bodies(&bench, entities)],
        _ => &[&|| rivals::columns(&bench), &step, &|| effects::race(&bench)],
    };
    let mut races = Vec::new();
    let bar = output::progress("racing", heats.len() as u64);
    bar.tick();
    for heat in bar.wrap_iter(heats.iter()) {
        races.extend(heat()?);
    }
    let (cpu, threads) = (timing::cpu_name(), bench.all_threads.current_num_threads());
    if args.json {
        let ratios = races.iter().map(|race| (race.name, race.ratio)).collect();
        return output::print_json(&Report {
            cpu,
            simd: bench.simd.to_string(),
            threads,
            ratios,
            races,
        });
    }
    let races: Vec<_> = races.iter().map(Race::text).collect();
    let heading = format!("{cpu}, {}, threads: {threads}", bench.simd);
    let key = "Each ratio is the first time over the second: the median round, then the middle half of the rounds.";
    output::print(&format!("{heading}\n{key}\n\n{}", races.join("\n")))
}

impl Bench {
    fn rain_on(&self, mut world: World, entities: usize) -> Result<Workload> {
        world.set_simd(self.simd)?;
        world.set_sleep(false);
        world.set_cosmetics(false);
        Ok(Workload { rain: Rain::start(&mut world, entities, 0)?, world })
    }

    fn basins(&self, pools: usize, entities: usize) -> Result<Workload> {
        let mut world = World::new(WorldDef::default())?;
        add_basins(&mut world, pools, 100, 0)?;
        self.rain_on(world, entities)
    }

    /// Pools with these numbers of columns, all rippling, and no entities.
    fn columns(&self, sizes: impl IntoIterator<Item = u32>) -> Result<World> {
        let Workload { mut world, .. } = self.rain_on(World::new(WorldDef::default())?, 0)?;
        for (columns, index) in sizes.into_iter().zip(0..) {
            let (corner, width) = (
                [(index % 500) as f32 * 1000.0, (index / 500) as f32 * 300.0],
                0.5 * columns as f32,
            );
            world.add_pool(
                PoolDef::rect(corner, [width, 100.0])
                    .ripples(RippleDef::default().column_count(columns)),
            )?;
            world.splash(corner, width.min(1000.0), 100.0)?;
        }
        Ok(world)
    }
}
