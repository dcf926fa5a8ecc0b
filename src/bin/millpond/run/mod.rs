//! `millpond run`: steps a level and reports on it.

mod outcome;
mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use millpond::{RecordingDef, World};

use crate::engine::EngineArgs;
use crate::input::{self, LevelArgs};
use crate::output;
pub use outcome::OutcomeArgs;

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
    /// Record the run to this file as it goes, for `replay`, `diff` and `view`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    outcome: OutcomeArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let threads = args.engine.start()?;
    // A saved world may be carried on in place, but a level must not be lost to one.
    let carries_on = |save: &Path| output::is_same_file(save, &args.path) && is_saved_world(save);
    let is_kept = !args.outcome.save.as_deref().is_some_and(carries_on);
    let mut outcome = args.outcome.start(is_kept.then_some(&args.path))?;
    if let Some(path) = &args.record {
        output::check_destination(path, Some(&args.path))?;
        let is_shared = |save: &Path| {
            output::is_same_file(save, path)
                || std::path::absolute(save).ok() == std::path::absolute(path).ok()
        };
        ensure!(
            !args.outcome.save.as_deref().is_some_and(is_shared),
            "--record and --save name the same file"
        );
    }
    let mut world = input::open(&args.path, &args.level)?;
    world.set_simd(args.engine.simd)?;
    world.set_cosmetics(false);
    if args.record.is_some() {
        world.start_recording(RecordingDef::default())?;
    }
    let stepped = threads.install(|| {
        let mut file =
            args.record.as_deref().map_or(Ok(Box::new(io::sink()) as _), output::create_file)?;
        for _ in output::progress("stepping", args.ticks.into()).wrap_iter(0..args.ticks) {
            world.step();
            world.write_recording(&mut file)?;
            outcome.note_events(&world);
        }
        file.write_all(&world.stop_recording()).and_then(|()| file.flush())
    });
    stepped.with_context(|| {
        format!("cannot write {}", args.record.clone().unwrap_or_default().display())
    })?;
    outcome.deliver(&world)
}

fn is_saved_world(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| World::from_bytes(&bytes).is_ok())
}
