//! `millpond replay`: plays a recording, checks its hashes and reports on it.

use std::path::PathBuf;

use anyhow::Result;

use crate::engine::EngineArgs;
use crate::run::OutcomeArgs;
use crate::{input, output};

/// Play a recording, check its hashes, and report as `run` does
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond replay match.recording
  millpond replay match.recording --ticks 4000 --save before.millpond

The exit status is 3 at the first recorded hash that differs.")]
pub struct Args {
    /// From `run --record`, or from a game
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// How many ticks to play [default: all]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    outcome: OutcomeArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let threads = args.engine.start()?;
    let mut outcome = args.outcome.start(Some(&args.path))?;
    let mut replay = input::open_recording(&args.path)?;
    replay.world_mut().set_simd(args.engine.simd)?;
    replay.world_mut().set_cosmetics(false);
    let all = replay.last_tick() - replay.first_tick();
    // To play them all is to go on to the last calls and the last hash.
    let most = args.ticks.filter(|&ticks| ticks < all).unwrap_or(u64::MAX);
    if args.ticks.is_some_and(|ticks| ticks > all) {
        output::note(&format!("warning: the recording ends after {all} ticks"));
    }
    threads.install(|| {
        for _ in output::progress("playing", all.min(most)).wrap_iter(0..most) {
            if !replay.step()? {
                break;
            }
            outcome.note_events(replay.world());
        }
        millpond::Result::<()>::Ok(())
    })?;
    outcome.deliver(replay.world())
}
