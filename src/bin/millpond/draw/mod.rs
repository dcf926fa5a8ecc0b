//! What `render` and `view` share: the world on show, the first view of it, and picture files.

pub mod animation;
mod artwork;
mod image_file;

mod playback;
mod showcase;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use millpond::World;
use millpond::render::{
    Artwork, Camera, Look, Overlays, Picture, Renderer, Style, UnderwaterView, framing,
};
use millpond::stress::Rain;

use crate::input::{self, LevelArgs};
pub use playback::Playback;
use showcase::Script;

/// What to show, and how.
#[derive(Debug, Clone, clap::Args)]
pub struct ShowArgs {
    /// A scene, a Tiled map, an LDtk project, a saved world or a recording [default: the showcase]
    #[arg(value_name = "LEVEL")]
    pub path: Option<PathBuf>,
    /// Width and height, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: Size,
    /// How to draw the liquid
    #[arg(long, value_name = "NAME", default_value_t, ignore_case = true, value_parser = look())]
    look: Look,
    /// What to show of the simulation, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', ignore_case = true)]
    overlay: Vec<Overlay>,
    /// Use the underwater view when the middle of the picture is in liquid
    #[arg(long)]
    underwater: bool,
    /// The point of the world to put in the middle [default: that of the level, or with --zoom
    /// the surface of its largest pool]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = input::point)]
    center: Option<[f32; 2]>,
    /// Pixels to a px of the world [default: so that the level fits]
    #[arg(long, value_name = "N")]
    pub zoom: Option<f32>,
    /// Draw ground as bricks, and none of the level's own tiles
    #[arg(long)]
    no_art: bool,
    /// Rain this many entities, as `stress` does
    #[arg(long, value_name = "N", default_value_t = 0)]
    entities: usize,
    /// Picks another rain
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    level: LevelArgs,
}

pub type Size = [u32; 2];

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Overlay {
    Columns,
    Grid,
    Sleep,
    Immersion,
    Forces,
}

fn look() -> impl TypedValueParser<Value = Look> {
    PossibleValuesParser::new(["realistic", "low-poly", "classic", "tiles"])
        .try_map(|name| name.parse::<Look>())
}

fn size(text: &str) -> Result<Size, String> {
    let sides =
        text.split_once(['x', 'X']).and_then(|(w, h)| Some([w.parse().ok()?, h.parse().ok()?]));
    let longest = Picture::MAX_SIDE;
    sides
        .filter(|sides: &Size| sides.iter().all(|side| (1..=longest).contains(side)))
        .ok_or(format!("write a width and a height from 1 to {longest}, such as 1280x720"))
}

impl ShowArgs {
    pub fn open(&self) -> Result<Show> {
        let recording = self.path.as_deref().filter(|path| input::is_recording(path));
        ensure!(
            recording.is_none() || self.entities == 0,
            "--entities cannot be added to a recording"
        );
        let playback = recording.map(Playback::open).transpose()?;
        let (mut world, artwork, maps) = match (&playback, &self.path) {
            (Some(playback), _) => (playback.first_world(), None, Vec::new()),
            (None, Some(path)) => {
                let (level, world) = input::open_level(
                    path,
                    &self.level.options().allow_dry(true).art(!self.no_art),
                )?;
                (
                    world,
                    artwork::load(level.art())?,
                    Vec::from_iter(level.maps().iter().map(|map| (map.position, map.size))),
                )
            }
            (None, None) => (showcase::world()?, None, Vec::new()),
        };
        let script = self.path.is_none().then(|| Script::new(&world)).flatten();
        let frame = if script.is_some() {
            showcase::FRAME
        } else {
            framing::around_level(&world, if artwork.is_some() { &maps } else { &[] })
        };
        let rain = Rain::start(&mut world, self.entities, self.seed)?;
        Ok(Show { world, artwork, script, playback, rain, frame })
    }

    pub fn style(&self, show: &Show) -> Style {
        let has = |overlay| self.overlay.contains(&overlay);
        let overlays = Overlays::default()
            .columns(has(Overlay::Columns))
            .grid(has(Overlay::Grid))
            .sleep(has(Overlay::Sleep))
            .immersion(has(Overlay::Immersion))
            .forces(has(Overlay::Forces));
        Style::new(self.look)
            .overlays(overlays)
            .underwater(self.underwater.then(UnderwaterView::default))
            .horizon(framing::horizon(&show.world))
    }

    pub fn camera(&self, show: &Show, size: Size) -> Camera {
        let fit = show.fit(size);
        let close_up = self.zoom.and_then(|_| framing::largest_surface(&show.world));
        Camera::new(self.center.or(close_up).unwrap_or(fit.center), self.zoom.unwrap_or(fit.zoom))
    }
}

/// A world, and whatever keeps it lively.
#[derive(Debug, Clone)]
pub struct Show {
    pub world: World,
    artwork: Option<Arc<Artwork>>,
    /// Only the showcase has one.
    pub script: Option<Script>,
    /// If it has one, nothing else may change the world.
    pub playback: Option<Playback>,
    rain: Rain,
    /// The top left corner and the size of the level as it was opened.
    frame: [[f32; 2]; 2],
}

impl Show {
    pub fn step(&mut self) {
        if let Some(playback) = &mut self.playback {
            return playback.step(&mut self.world);
        }
        if let Some(script) = &self.script {
            script.play(&mut self.world);
        }
        self.rain.fall(&mut self.world);
        self.world.step();
    }

    /// A camera that shows the whole level.
    pub fn fit(&self, size: Size) -> Camera {
        let [position, extent] = self.frame;
        Camera::fit(position, extent, size)
    }

    /// Spends the particles on what `camera` sees, and a little around it.
    pub fn focus(&mut self, camera: &Camera, size: Size) -> Result<()> {
        const MARGIN_PX: f32 = 64.0;
        let corner = camera.to_world([0.0; 2], size).map(|at| at - MARGIN_PX);
        let extent = size.map(|side| side as f32 / camera.zoom + 2.0 * MARGIN_PX);
        Ok(self.world.set_focus(Some((corner, extent)))?)
    }

    pub fn draw(
        &self,
        renderer: &mut Renderer,
        camera: &Camera,
        style: &Style,
        rgba: &mut [u8],
        size: Size,
    ) -> Result<()> {
        renderer.set_artwork(self.artwork.clone());
        Ok(renderer.draw(&self.world, camera, style, &mut Picture::new(rgba, size)?)?)
    }
}

pub fn encode_png(rgba: &[u8], [width, height]: Size) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer
        .write_image_data(rgba)
        .and_then(|()| writer.finish())
        .context("cannot encode the PNG")?;
    Ok(bytes)
}
