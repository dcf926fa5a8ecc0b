//! `millpond render`: a picture or an animation, with no display.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use millpond::render::{Camera, Renderer, Style};
use serde::Serialize;

use crate::draw::animation::{Animation, sample_colors};
use crate::draw::{Show, ShowArgs, Size, encode_png};
use crate::output;
use crate::timing::figures;

/// The most pixels in all the frames of a GIF, which is built in memory.
const MOST_GIF_PIXELS: u64 = 1 << 31;
/// A GIF's palette is fitted to about this many pixels from each of this many frames.
const PALETTE_PIXELS: usize = 16_000;
const PALETTE_FRAMES: u64 = 12;

/// Draw a level to a PNG or an animated GIF, with no display
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  millpond render --out showcase.png
  millpond render world.ldtk --entities 200 --ticks 240 --size 640x360 --out rain.gif
  millpond render map.tmx --center 480,270 --zoom 2 --look low-poly --out close.png")]
pub struct Args {
    /// The file to write: a .png of the last tick, or a .gif of them all
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Ticks to step
    #[arg(long, value_name = "N", default_value_t = 120)]
    ticks: u32,
    /// Ticks to step first, which a GIF leaves out
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u32,
    /// Frames a second of a GIF, rounded to a whole number of hundredths of a second each
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = clap::value_parser!(u16).range(1..=50))]
    fps: u16,
    /// How far a colour in a GIF may be out before it is redrawn. More makes a smaller file
    #[arg(long, value_name = "N", default_value_t = 4)]
    tolerance: u8,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    show: ShowArgs,
}

#[derive(Serialize)]
struct Report {
    out: String,
    size: Size,
    frames: u64,
    center: [f32; 2],
    zoom: f32,
}

/// A file's bytes, and how many frames it has.
type Encoded = (Vec<u8>, u64);

pub fn run(args: &Args) -> Result<()> {
    let extension = args.out.extension().unwrap_or_default().to_ascii_lowercase();
    let encode = match extension.to_str() {
        Some("png") => still,
        Some("gif") => animated,
        _ => {
            bail!("cannot tell the format of {}: end its name in .png or .gif", args.out.display())
        }
    };
    output::check_destination(&args.out, args.show.path.as_deref())?;
    let mut show = args.show.open()?;
    let mut easel = Easel::new(&args.show, &show);
    // A camera that the renderer refuses is found before any time is spent stepping.
    easel.draw(&show, 1.0)?;
    show.focus(&easel.camera, easel.size)?;
    step(&mut show, args.skip.into());
    let (bytes, frames) = encode(args, show, &mut easel)?;
    output::write_file(&args.out, &bytes)?;

    let (out, Camera { center, zoom, .. }) = (args.out.display().to_string(), easel.camera);
    let report = Report { out, size: easel.size, frames, center, zoom };
    if args.json { output::print_json(&report) } else { output::print(&report.text()) }
}

impl Report {
    /// It gives the camera as flags, to start from when choosing another.
    fn text(&self) -> String {
        let Self { out, size: [width, height], center: [x, y], .. } = self;
        let (frames, zoom) =
            (output::counted(self.frames as usize, "frame"), figures(self.zoom.into()));
        format!(
            "Wrote {out}: {frames} of {width}x{height}, at --center {x:.0},{y:.0} --zoom {zoom}"
        )
    }
}

struct Easel {
    renderer: Renderer,
    camera: Camera,
    style: Style,
    size: Size,
    rgba: Vec<u8>,
}

impl Easel {
    fn new(args: &ShowArgs, show: &Show) -> Self {
        let (size, style) = (args.size, args.style(show));
        let rgba = vec![0; 4 * size[0] as usize * size[1] as usize];
        Self { renderer: Renderer::new(), camera: args.camera(show, size), style, size, rgba }
    }

    fn draw(&mut self, show: &Show, fraction: f32) -> Result<&[u8]> {
        let camera = self.camera.fraction(fraction);
        show.draw(&mut self.renderer, &camera, &self.style, &mut self.rgba, self.size)?;
        Ok(&self.rgba)
    }
}

fn step(show: &mut Show, ticks: u64) {
    output::progress("stepping", ticks).wrap_iter(0..ticks).for_each(|_| show.step());
}

fn still(args: &Args, mut show: Show, easel: &mut Easel) -> Result<Encoded> {
    step(&mut show, args.ticks.into());
    Ok((encode_png(easel.draw(&show, 1.0)?, args.show.size)?, 1))
}

fn animated(args: &Args, mut show: Show, easel: &mut Easel) -> Result<Encoded> {
    let (size, delay) = (easel.size, (100 + args.fps / 2) / args.fps);
    // Time is counted in hundredths of a tick, which makes every frame's moment a whole number.
    let frame_time = u64::from(delay) * u64::from(show.world.def().tick_rate);
    let frames = (100 * u64::from(args.ticks)).div_ceil(frame_time).max(1);
    ensure!(
        frames.saturating_mul(u64::from(size[0] * size[1])) <= MOST_GIF_PIXELS,
        "{frames} frames of {}x{} are too many for a GIF: lower --ticks, --fps or --size",
        size[0],
        size[1],
    );
    let sample = palette_sample(show.clone(), args.ticks.into(), easel)?;
    let (mut animation, start) =
        (Animation::new(size, &sample, args.tolerance)?, show.world.tick());
    for moment in
        output::progress("drawing", frames).wrap_iter(0..frames).map(|frame| frame * frame_time)
    {
        let tick = moment.div_ceil(100);
        (show.world.tick()..start + tick).for_each(|_| show.step());
        animation.add(easel.draw(&show, 1.0 - (100 * tick - moment) as f32 / 100.0)?, delay)?;
    }
    Ok((animation.finish()?, frames))
}

/// Pixels from frames all through a rehearsal of the animation.
fn palette_sample(mut rehearsal: Show, ticks: u64, easel: &mut Easel) -> Result<Vec<u8>> {
    let mut sample = Vec::new();
    for _ in 0..PALETTE_FRAMES {
        sample_colors(easel.draw(&rehearsal, 1.0)?, PALETTE_PIXELS, &mut sample);
        step(&mut rehearsal, ticks / PALETTE_FRAMES);
    }
    Ok(sample)
}
