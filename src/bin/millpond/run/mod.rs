//! `millpond run`: steps a level and reports on it.

mod report;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use millpond::World;

use crate::engine::EngineArgs;
use crate::input::{self, LevelArgs};
use crate::output;
use report::Report;

/// Step a level, and report its pools, entities and events
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond run scene.toml --ticks 600 --json
  millpond run world.ldtk --ticks 300 --save half.millpond")]
pub struct Args {
    /// A scene, a Tiled map, an LDtk project or a saved world
    #[arg(value_name = "LEVEL")]
    path: PathBuf,
    /// How many more ticks to step
    #[arg(long, value_name = "N", default_value_t = 600)]
    ticks: u32,
    /// Write the world to this file afterwards
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Say what is at this point when the run ends. As often as needed
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = input::point)]
    probe: Vec<[f32; 2]>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let threads = args.engine.start()?;
    anyhow::ensure!(
        args.probe.as_flattened().iter().all(|px| px.is_finite()),
        "a --probe must be two finite numbers"
    );
    if let Some(path) = &args.save {
        // A saved world may be carried on in place, but a level must not be lost to one.
        let carries_on = output::is_same_file(path, &args.path) && is_saved_world(path);
        output::check_destination(path, (!carries_on).then_some(&args.path))?;
    }
    let mut world = input::open(&args.path, &args.level)?;
    world.set_simd(args.engine.simd)?;
    world.set_cosmetics(false);
    let (mut events, mut tally) = (Vec::new(), BTreeMap::new());
    threads.install(|| {
        for _ in output::progress("stepping", args.ticks.into()).wrap_iter(0..args.ticks) {
            world.step();
            for event in world.events() {
                *tally.entry(event.kind.name()).or_insert(0_u64) += 1;
                events.extend(args.json.then_some(*event));
            }
        }
    });
    if let Some(path) = &args.save {
        output::write_file(path, &world.to_bytes())?;
    }
    let report = Report::new(&world, &args.probe, &events);
    if args.json { output::print_json(&report) } else { output::print(&report.text(&tally)) }
}

fn is_saved_world(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| World::from_bytes(&bytes).is_ok())
}
