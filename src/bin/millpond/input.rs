//! The options that choose a level, which every command shares.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use millpond::level::{Level, LevelError, LoadOptions, Selector};
use millpond::{Replay, SIM_VERSION, World};

use crate::output;

const HEADING: &str = "Tiled and LDtk";
const MOST_RECORDING_BYTES: u64 = 4 << 30;

/// Which levels of a file to load, and what in them is liquid or solid.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(requires = "path")]
pub struct LevelArgs {
    /// Let only solids hold liquid, so that it runs, falls and collects in hollows
    #[arg(long)]
    free_liquid: bool,
    /// Load only this level of an LDtk project, or map of a Tiled world
    #[arg(help_heading = HEADING, id = "level_name", long = "level", value_name = "NAME")]
    level: Option<String>,

    /// Load the levels at this worldDepth [default: 0]
    #[arg(help_heading = HEADING, long, value_name = "N", allow_negative_numbers = true)]
    depth: Option<i32>,

    /// Load this world of a multi-world project [default: the first]
    #[arg(help_heading = HEADING, id = "world_name", long = "world", value_name = "NAME")]
    world: Option<String>,

    /// Take something as water, lava or acid, as in `lava=layer:Hazards`. A SELECTOR is
    /// layer:NAME, class:NAME, name:NAME, prop:NAME[=VALUE], tile:ID, tile:IMAGE,
    /// intgrid:[LAYER/]VALUE or entity:NAME
    #[arg(help_heading = HEADING, long, value_name = "KIND=SELECTOR", value_parser = liquid_override)]
    liquid: Vec<(String, Selector)>,

    /// Take something as solid, as in `intgrid:2`
    #[arg(help_heading = HEADING, long, value_name = "SELECTOR")]
    solid: Vec<Selector>,

    /// Take something as a one-way platform, as in `layer:Ledges`
    #[arg(help_heading = HEADING, long, value_name = "SELECTOR")]
    one_way: Vec<Selector>,

    /// Take something as neither liquid nor solid
    #[arg(help_heading = HEADING, long, value_name = "SELECTOR")]
    ignore: Vec<Selector>,

    /// Flood what is open below this height, in px
    #[arg(help_heading = HEADING, long, value_name = "Y", allow_negative_numbers = true)]
    water_line: Option<f32>,
}

fn liquid_override(text: &str) -> Result<(String, Selector), String> {
    let parts = text.split_once('=').filter(|(kind, _)| !kind.contains(':'));
    let (kind, selector) =
        parts.ok_or("write a liquid and a selector, such as `water=layer:Sea`")?;
    Ok((kind.into(), selector.parse().map_err(|error: LevelError| error.to_string())?))
}

impl LevelArgs {
    pub fn options(&self) -> LoadOptions {
        let mut options = LoadOptions::default().free_liquid(self.free_liquid);
        options = self.level.iter().fold(options, LoadOptions::level);
        options = self.depth.into_iter().fold(options, LoadOptions::depth);
        options = self.world.iter().fold(options, LoadOptions::world);
        options = self.water_line.into_iter().fold(options, LoadOptions::water_line);
        options = self.solid.iter().cloned().fold(options, LoadOptions::solid);
        options = self.one_way.iter().cloned().fold(options, LoadOptions::one_way);
        options = self.ignore.iter().cloned().fold(options, LoadOptions::ignore);
        self.liquid
            .iter()
            .cloned()
            .fold(options, |options, (kind, selector)| options.liquid(kind, selector))
    }
}

/// Opens a scene, a Tiled map, an LDtk project or a saved world, and prints its warnings.
pub fn open(path: impl AsRef<Path>, args: &LevelArgs) -> anyhow::Result<World> {
    Ok(open_level(path.as_ref(), &args.options())?.1)
}

/// As [`open`], for a command that needs the level as well.
pub fn open_level(path: &Path, options: &LoadOptions) -> anyhow::Result<(Level, World)> {
    let level = Level::open(path, options)?;
    warn(level.warnings());
    let world = level.to_world()?;
    Ok((level, world))
}

/// Whatever cannot be read is none, and is left for the reader of levels to explain.
pub fn is_recording(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(16).read_to_end(&mut head)).is_ok()
        && Replay::is_recorded(&head)
}

/// Opens a recording, and says what is amiss with it.
pub fn open_recording(path: &Path) -> anyhow::Result<Replay> {
    let name = path.display();
    let open = || {
        let file = path.metadata().context("cannot read the file")?;
        ensure!(file.is_file(), "this is not a regular file");
        ensure!(
            file.len() <= MOST_RECORDING_BYTES,
            "over the limit of {MOST_RECORDING_BYTES} bytes in a recording: cut it short to play the start"
        );
        Ok(Replay::from_bytes(std::fs::read(path).context("cannot read the file")?)?)
    };
    let replay = open().with_context(|| name.to_string())?;
    let cut = replay
        .is_cut_short()
        .then(|| format!("it was cut short, and plays to tick {}", replay.last_tick()));
    let foreign = (replay.sim_version() != SIM_VERSION).then(|| {
        format!(
            "it was recorded under SIM_VERSION {}, and this release gives the results of \
             {SIM_VERSION}, so its hashes cannot be checked and it may play differently",
            replay.sim_version()
        )
    });
    for warning in cut.into_iter().chain(foreign) {
        output::note(&format!("warning: {name}: {warning}"));
    }
    Ok(replay)
}

pub fn warn(warnings: &[LevelError]) {
    for warning in warnings {
        output::note(&format!("warning: {warning}"));
    }
}

pub fn point(text: &str) -> Result<[f32; 2], String> {
    let number = |text: &str| text.trim().parse().ok();
    let point = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    point.ok_or("write two numbers, such as 480,270".into())
}
