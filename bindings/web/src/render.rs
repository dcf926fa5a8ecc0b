//! The CPU renderer.

use millpond::render::{Artwork, Camera, Optics, Overlays, Picture, Style, UnderwaterView};
use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::bulk::overlay;
use crate::error::{Failure, Result, options};
use crate::level::Level;
use crate::world::World;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CameraOptions {
    x: f32,
    y: f32,
    zoom: Option<f32>,
    fraction: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OpticsOptions {
    shallow_color: Option<[u8; 3]>,
    deep_color: Option<[u8; 3]>,
    clarity: Option<f32>,
    refraction: Option<f32>,
    reflections: Option<f32>,
    roughness: Option<f32>,
    glints: Option<f32>,
    caustics: Option<f32>,
    foam: Option<f32>,
    shore_foam: Option<f32>,
    foam_color: Option<[u8; 3]>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StyleOptions {
    look: Option<String>,
    optics: OpticsOptions,
    facet_size: Option<f32>,
    tile_size: Option<f32>,
    underwater: bool,
    horizon: Option<f32>,
    solids: Option<bool>,
    entities: Option<bool>,
    particles: Option<bool>,
    glow: Option<bool>,
    overlays: Vec<Overlay>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Overlay {
    Columns,
    Grid,
    Sleep,
    Immersion,
    Forces,
}

impl StyleOptions {
    fn read(self) -> Result<Style> {
        let (optics, has) = (&self.optics, |overlay| self.overlays.contains(&overlay));
        let optics = overlay!(Optics::default(), optics: shallow_color, deep_color, clarity, refraction, reflections, roughness, glints, caustics, foam, shore_foam, foam_color);
        let overlays = Overlays::default()
            .columns(has(Overlay::Columns))
            .grid(has(Overlay::Grid))
            .sleep(has(Overlay::Sleep))
            .immersion(has(Overlay::Immersion))
            .forces(has(Overlay::Forces));
        let style =
            Style::new(self.look.as_deref().map(str::parse).transpose()?.unwrap_or_default());
        let style = style
            .optics(optics)
            .overlays(overlays)
            .horizon(self.horizon)
            .underwater(self.underwater.then(UnderwaterView::default));
        Ok(overlay!(style, self: facet_size, tile_size, solids, entities, particles, glow))
    }
}

/// A level's images, decoded, in its order.
#[wasm_bindgen]
#[derive(Default)]
pub struct Images(Vec<Option<(Vec<u8>, [u32; 2])>>);

#[wasm_bindgen]
impl Images {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn add(&mut self, rgba: Option<Vec<u8>>, width: u32, height: u32) {
        self.0.push(rgba.map(|rgba| (rgba, [width, height])));
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Renderer(millpond::render::Renderer);

#[wasm_bindgen]
impl Renderer {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn set_artwork(&mut self, level: &Level, Images(mut images): Images) -> Result<()> {
        let art = level.0.art();
        if images.len() != art.images.len() {
            return Err(Failure::new(format!(
                "the level has {} images, not {}",
                art.images.len(),
                images.len()
            )));
        }
        for (image, named) in images.iter_mut().zip(&art.images) {
            let pixels = image.iter_mut().flat_map(|(rgba, _)| rgba.as_chunks_mut::<4>().0);
            pixels
                .filter(|pixel| named.transparent.is_some_and(|it| pixel[..3] == it))
                .for_each(|pixel| pixel[3] = 0);
        }
        self.0.set_artwork(Some(Artwork::new(images, art.tiles.iter().copied())?.into()));
        Ok(())
    }

    pub fn clear_artwork(&mut self) {
        self.0.set_artwork(None);
    }

    pub fn draw(
        &mut self,
        world: &World,
        rgba: &mut [u8],
        width: u32,
        height: u32,
        camera: &str,
        style: &str,
    ) -> Result<()> {
        let (given, style) =
            (options::<CameraOptions>(camera)?, options::<StyleOptions>(style)?.read()?);
        let camera = overlay!(Camera::new([given.x, given.y], 1.0), given: zoom, fraction);
        Ok(self.0.draw(&world.world, &camera, &style, &mut Picture::new(rgba, [width, height])?)?)
    }
}
