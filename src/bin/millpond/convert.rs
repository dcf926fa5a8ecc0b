//! `millpond convert`: a Tiled map or an LDtk project as a scene to edit.

use std::path::PathBuf;

use serde_json::json;

use crate::input::{self, LevelArgs};
use crate::output::{self, counted};

/// Write a level as a scene file that runs to the same hash
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond convert map.tmx --out map.toml
  millpond convert world.ldtk --level Sewers --liquid acid=intgrid:slime --out sewers.toml")]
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
    output::check_destination(&args.out, Some(&args.path))?;
    let (level, world) = input::open_level(&args.path, &args.level.options())?;
    output::write_file(&args.out, level.to_scene()?.as_bytes())?;

    let (pools, solids) = (world.pools().count(), world.solids().count());
    if args.json {
        output::print_json(
            &json!({"out": args.out.to_string_lossy(), "pools": pools, "solids": solids}),
        )
    } else {
        let (pools, solids) = (counted(pools, "pool"), counted(solids, "solid"));
        output::print(&format!("Wrote {}: {pools}, {solids}", args.out.display()))
    }
}
