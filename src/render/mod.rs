//! Draws a [`World`] on the CPU, into RGBA bytes.
//!
//! ```
//! use millpond::render::{Camera, Look, Picture, Renderer, Style};
//! use millpond::{PoolDef, World, WorldDef};
//!
//! let mut world = World::new(WorldDef::default())?;
//! world.add_pool(PoolDef::rect([0.0, 100.0], [600.0, 150.0]))?;
//!
//! let mut rgba = vec![255; 320 * 180 * 4];
//! let mut picture = Picture::new(&mut rgba, [320, 180])?;
//! let camera = Camera::new([300.0, 120.0], 0.5);
//! Renderer::new().draw(&world, &camera, &Style::new(Look::Realistic), &mut picture)?;
//! # Ok::<(), millpond::Error>(())
//! ```
//!
//! Every instruction set and thread count gives the same bytes. How a look is drawn may change in
//! any release.

// A frame is laid out once, as layers of things with a box of pixels each. Bands of rows are then
// painted in parallel, each thing by a shader that is written once over the lane width. A pixel
// depends on nothing but its place.

mod artwork;
mod backdrop;
mod cabins;
mod camera;
mod canvas;
mod color;
mod effects;
mod figures;
#[doc(hidden)]
pub mod framing;
mod ground;
mod liquid;
mod overlay;
mod props;
#[doc(hidden)]
pub mod reference;
mod sprite;
mod style;
mod texture;

use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

pub use artwork::Artwork;
pub use camera::Camera;
pub use canvas::Picture;
pub use effects::{SurfaceEffect, UnderwaterEffect};
pub use style::{Look, Optics, Overlays, Style, UnderwaterView};
pub use texture::Caustics;

use crate::base::Result;
use crate::base::error::in_range;
use crate::base::simd::{Engine, Simd};
use crate::terrain::Slice;
use crate::view::outline::Outline;
use crate::world::World;
use artwork::Stamps;
use backdrop::Backdrop;
use camera::Lens;
use canvas::Shader;
use ground::Ground;
use liquid::Liquids;
use sprite::Sprites;
use texture::Snapshot;

/// Draws worlds. It holds only buffers, which it reuses from frame to frame, its caustics and its artwork.
///
/// It works on the rayon thread pool that it is called in, or else the global one.
#[derive(Default)]
pub struct Renderer {
    engine: Engine,
    caustics: Caustics,
    artwork: Option<Arc<Artwork>>,
    stamps: Stamps,
    snapshot: Snapshot,
    outline: Outline,
    backdrop: Backdrop,
    entities: Sprites,
    liquids: Liquids,
    cabins: cabins::Cabins,
    ground: Ground,
    /// Particles and overlays.
    front: Sprites,
}

brief_debug!(Renderer, |it| { simd: it.engine.simd() });

/// What every part of one frame is laid out from.
#[derive(Clone, Copy)]
struct Shot<'a> {
    world: &'a World,
    style: &'a Style,
    lens: Lens,
}

impl Renderer {
    /// A renderer with the built-in caustics, on the best instruction set of this CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Picks an instruction set. That changes the speed, and never a byte.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn set_simd(&mut self, simd: Simd) -> Result<()> {
        self.engine = Engine::new(simd)?;
        Ok(())
    }

    /// Replaces the pattern of light that plays under the surface.
    pub fn set_caustics(&mut self, caustics: Caustics) {
        self.caustics = caustics;
    }

    /// Draws a level's own tiles from now on, and solids only where those leave them bare.
    pub fn set_artwork(&mut self, artwork: Option<Arc<Artwork>>) {
        self.artwork = artwork;
    }

    /// Draws what `camera` sees over what is in `picture`, which the liquid bends and mirrors.
    ///
    /// # Errors
    /// If a setting of the camera or the style is out of range.
    pub fn draw(
        &mut self,
        world: &World,
        camera: &Camera,
        style: &Style,
        picture: &mut Picture,
    ) -> Result<()> {
        style.check()?;
        let shot = Shot { world, style, lens: Lens::new(camera, picture.size(), world)? };
        self.lay_out(shot);
        self.paint(shot, picture);
        Ok(())
    }

    fn lay_out(&mut self, shot: Shot) {
        self.outline.gather(shot.world, shot.lens.window, shot.lens.pixel);
        self.backdrop.lay_out(shot);
        // Where entities overlap, the order of their rows must not show.
        // Vessels go behind what they carry.
        let vessels = &shot.world.state.vessels.all;
        self.outline
            .bodies
            .par_sort_unstable_by_key(|(_, tags)| (vessels.get(tags.index).is_none(), tags.index));
        self.cabins.lay_out(shot, &mut self.outline);
        self.entities.clear(shot.lens.frame);
        figures::add_entities(shot, &self.outline.bodies, &mut self.entities);
        self.liquids.lay_out(shot, &mut self.outline);
        self.stamps.lay_out(shot, self.artwork.as_deref());
        self.outline.nearby.solids.sort_unstable_by_key(Slice::order);
        self.ground.lay_out(shot, &self.outline.nearby.solids);
        props::add_movers(shot, &self.outline.nearby.solids, &mut self.entities);
        self.front.clear(shot.lens.frame);
        figures::add_particles(shot, &mut self.front);
        overlay::add(shot, &self.outline, &mut self.front);
    }

    /// From back to front. Liquid that bends what is behind it reads a snapshot of that.
    fn paint(&mut self, shot: Shot, picture: &mut Picture) {
        let Self {
            engine,
            caustics,
            snapshot,
            backdrop,
            entities,
            liquids,
            cabins,
            ground,
            front,
            artwork,
            stamps,
            ..
        } = self;
        let (bends_light, artwork) = (liquids.bends_light(shot.style), artwork.as_deref());
        picture.in_bands(*engine, |band| {
            backdrop.paint(shot, band);
            stamps.paint(artwork, false, band);
            liquids.paint_far_side(shot, band);
            if bends_light {
                band.paint_around(&stamps.cover, |band| ground.paint_silhouette(band));
            }
            entities.paint(band);
        });
        if bends_light {
            snapshot.take(picture);
        }
        picture.in_bands(*engine, |band| liquids.paint(shot, snapshot, caustics, band));
        if liquids.holds_camera() {
            snapshot.take(picture);
            picture.in_bands(*engine, |band| liquids.paint_from_within(shot, snapshot, band));
        }
        cabins.paint((shot, *engine), snapshot, caustics, picture);
        picture.in_bands(*engine, |band| {
            band.paint_around(&stamps.cover, |band| ground.paint(shot, band));
            stamps.paint(artwork, true, band);
            liquids.paint_falls_and_glow(shot, caustics, band);
            front.paint(band);
        });
    }

    /// Shows all of `picture` as if behind water, `seconds` into the effect's animation.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn apply_surface(
        &mut self,
        effect: &SurfaceEffect,
        seconds: f64,
        picture: &mut Picture,
    ) -> Result<()> {
        effect.check()?;
        self.begin_effect(seconds, picture)?;
        fill(self.engine, picture, effect.shader(seconds, self.snapshot.image(), &self.caustics));
        Ok(())
    }

    /// Shows all of `picture` as a diver would see it, `seconds` into the effect's animation.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn apply_underwater(
        &mut self,
        effect: &UnderwaterEffect,
        seconds: f64,
        picture: &mut Picture,
    ) -> Result<()> {
        effect.check()?;
        self.begin_effect(seconds, picture)?;
        fill(self.engine, picture, effect.shader(seconds, self.snapshot.image()));
        Ok(())
    }

    fn begin_effect(&mut self, seconds: f64, picture: &Picture) -> Result<()> {
        in_range("seconds", seconds as f32, -1e12, 1e12)?;
        self.snapshot.take(picture);
        Ok(())
    }
}

fn fill(engine: Engine, picture: &mut Picture, shader: impl Shader + Sync) {
    picture.in_bands(engine, |band| band.paint(band.bounds(), shader));
}
