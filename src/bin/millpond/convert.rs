//! `millpond convert`: a Tiled map or an LDtk project as a scene to edit.

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use crate::input::{self, LevelArgs};
use crate::output;

/// Write a level as a scene file that runs to the same hash
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Tiled map or an LDtk project
    #[arg(value_name = "LEVEL")]
    path: PathBuf,

    /// The scene to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let is_input = args
        .out
        .canonicalize()
        .is_ok_and(|out| args.path.canonicalize().is_ok_and(|path| path == out));
    ensure!(
        !is_input,
        "{}: that would overwrite the level; give --out another name",
        args.out.display()
    );
    let (level, world) = input::open_level(&args.path, &args.level)?;
    output::write_file(&args.out, level.to_scene()?.as_bytes())?;

    let (pools, solids) = (world.pools().count(), world.solids().count());
    if args.json {
        output::print_json(
            &json!({"out": args.out.to_string_lossy(), "pools": pools, "solids": solids}),
        )
    } else {
        output::print(&format!("Wrote {}: {pools} pools, {solids} solids", args.out.display()))
    }
}
