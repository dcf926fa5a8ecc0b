//! How a picture is to look.

use std::fmt;
use std::str::FromStr;

use super::{SurfaceEffect, UnderwaterEffect};
use crate::base::error::{in_range, invalid};
use crate::base::{Error, Result, limits};
use crate::view::outline::MARGIN;

/// A way of drawing liquid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Look {
    /// Refraction, reflection, caustics, glints and soft foam.
    #[default]
    Realistic,
    /// Flat facets in bands of colour, with sparkles and crisp foam.
    LowPoly,
    /// A see-through gradient with a surface line: what [`mesh_into`](crate::World::mesh_into) gives.
    Classic,
    /// Animated pixel art: what [`tiles_into`](crate::World::tiles_into) gives.
    Tiles,
}

impl Look {
    /// Every look.
    pub const ALL: &[Self] = &[Self::Realistic, Self::LowPoly, Self::Classic, Self::Tiles];
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Realistic => "realistic",
            Self::LowPoly => "low-poly",
            Self::Classic => "classic",
            Self::Tiles => "tiles",
        })
    }
}

/// Reads what [`Display`](fmt::Display) writes, in any letter case.
impl FromStr for Look {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::ALL.iter().find(|look| look.to_string().eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| {
            invalid(format!("{name:?} is not one of realistic, low-poly, classic and tiles"))
        })
    }
}

/// How light behaves in the Realistic and Low Poly looks. Colours are red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Optics {
    /// Of the built-in water near its surface. Any other liquid has the colours of its definition.
    pub shallow_color: [u8; 3],
    /// Of the built-in water in the depths.
    pub deep_color: [u8; 3],
    /// The depth at which shallow is halfway to deep, and half as much shows through: 1 px or more.
    pub clarity: f32,
    /// How far what is in and behind the liquid is bent, up to 64 px. Realistic only.
    pub refraction: f32,
    /// How strongly the surface mirrors what is above it, from 0 to 1.
    pub reflections: f32,
    /// How blurred and broken reflections are, from 0 to 1. Realistic only.
    pub roughness: f32,
    /// How brightly the sun glints or sparkles, from 0 to 1.
    pub glints: f32,
    /// How bright caustics and shafts of light are, from 0 to 1. Realistic only.
    pub caustics: f32,
    /// How much foam there is, from 0 to 1.
    pub foam: f32,
    /// How far foam reaches from a shore, up to 96 px.
    pub shore_foam: f32,
    /// Of foam, on any liquid that does not glow.
    pub foam_color: [u8; 3],
}

impl Default for Optics {
    fn default() -> Self {
        Self {
            shallow_color: [24, 168, 196],
            deep_color: [6, 26, 84],
            clarity: 110.0,
            refraction: 1.6,
            reflections: 0.6,
            roughness: 0.3,
            glints: 0.8,
            caustics: 0.6,
            foam: 0.8,
            shore_foam: 20.0,
            foam_color: [240, 250, 255],
        }
    }
}

impl Optics {
    setters!(
        shallow_color: [u8; 3], deep_color: [u8; 3], clarity: f32, refraction: f32, reflections: f32,
        roughness: f32, glints: f32, caustics: f32, foam: f32, shore_foam: f32, foam_color: [u8; 3],
    );

    fn check(&self) -> Result<()> {
        in_range("clarity", self.clarity, 1.0, 1e6)?;
        in_range("refraction", self.refraction, 0.0, 64.0)?;
        in_range("reflections", self.reflections, 0.0, 1.0)?;
        in_range("roughness", self.roughness, 0.0, 1.0)?;
        in_range("glints", self.glints, 0.0, 1.0)?;
        in_range("caustics", self.caustics, 0.0, 1.0)?;
        in_range("foam", self.foam, 0.0, 1.0)?;
        in_range("shore foam", self.shore_foam, 0.0, MARGIN)
    }
}

/// What a camera sees when its centre is in liquid. It is cut at the waterline, pixel by pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct UnderwaterView {
    /// Wobble, tint and rays.
    pub effect: UnderwaterEffect,
    /// What the distance fades to, in the built-in water. Any other liquid uses its deep colour.
    pub color: [u8; 3],
    /// How far from the camera's centre things are half lost in that colour: 1 px or more.
    pub visibility: f32,
}

impl Default for UnderwaterView {
    fn default() -> Self {
        Self { effect: UnderwaterEffect::default(), color: [10, 58, 96], visibility: 320.0 }
    }
}

impl UnderwaterView {
    setters!(effect: UnderwaterEffect, color: [u8; 3], visibility: f32);

    fn check(&self) -> Result<()> {
        in_range("visibility", self.visibility, 1.0, 1e6)?;
        self.effect.check()
    }
}

/// What the simulation is doing, drawn on top.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlays {
    /// Each ripple column, from its level to its height.
    pub columns: bool,
    /// The cells of the grid that finds pools and solids.
    pub grid: bool,
    /// Surfaces and entities: orange while awake, and blue while asleep.
    pub sleep: bool,
    /// A gauge on each entity of how much of it is in liquid.
    pub immersion: bool,
    /// Buoyancy (green) and drag (red) on each wet part. An entity's weight would be 32 px long.
    pub forces: bool,
}

impl Overlays {
    setters!(columns: bool, grid: bool, sleep: bool, immersion: bool, forces: bool);
}

/// What to draw, and how.
///
/// ```
/// use millpond::render::{Look, Optics, Style};
///
/// // Murky water over a game's own art.
/// let swamp = Optics::default().shallow_color([70, 110, 60]).clarity(30.0);
/// let style = Style::new(Look::LowPoly).optics(swamp).solids(false).entities(false);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The way that liquid is drawn.
    pub look: Look,
    /// For the Realistic and Low Poly looks.
    pub optics: Optics,
    /// For the Low Poly look: the width of a facet, from 1 to 4,096 px.
    pub facet_size: f32,
    /// For the Tiles look: the side of a tile, from 1 to 4,096 px.
    pub tile_size: f32,
    /// For the Classic look: what is done to the scene behind liquid that does not glow.
    pub surface_effect: Option<SurfaceEffect>,
    /// `None` draws liquid the same wherever the camera is. The Tiles look does not use it.
    pub underwater: Option<UnderwaterView>,
    /// Replaces the caller's picture with an evening sky above this y (in px), and a cave below it.
    pub horizon: Option<f32>,
    /// Whether solids are drawn. A game that has its own art turns this off.
    pub solids: bool,
    /// Whether entities are drawn.
    pub entities: bool,
    /// Whether particles are drawn.
    pub particles: bool,
    /// Whether liquid that glows lights what is around it.
    pub glow: bool,
    /// What to show of the simulation.
    pub overlays: Overlays,
}

impl Default for Style {
    fn default() -> Self {
        Self::new(Look::default())
    }
}

impl Style {
    /// A look with the default settings, drawn over the caller's picture.
    pub fn new(look: Look) -> Self {
        Self {
            look,
            optics: Optics::default(),
            facet_size: 24.0,
            tile_size: 16.0,
            surface_effect: Some(SurfaceEffect::default()),
            underwater: None,
            horizon: None,
            solids: true,
            entities: true,
            particles: true,
            glow: true,
            overlays: Overlays::default(),
        }
    }

    setters!(
        look: Look, optics: Optics, facet_size: f32, tile_size: f32,
        surface_effect: impl Into<Option<SurfaceEffect>>,
        underwater: impl Into<Option<UnderwaterView>>, horizon: impl Into<Option<f32>>,
        solids: bool, entities: bool, particles: bool, glow: bool, overlays: Overlays,
    );

    pub(super) fn check(&self) -> Result<()> {
        self.optics.check()?;
        in_range("facet size", self.facet_size, 1.0, 4096.0)?;
        in_range("tile size", self.tile_size, 1.0, 4096.0)?;
        in_range("horizon", self.horizon.unwrap_or(0.0), -limits::EXTENT, limits::EXTENT)?;
        self.surface_effect.as_ref().map_or(Ok(()), SurfaceEffect::check)?;
        self.underwater.as_ref().map_or(Ok(()), UnderwaterView::check)
    }

    /// The size of a tile or a facet, doubled until it is big enough on screen to draw.
    pub(super) fn cell(&self, zoom: f32) -> f32 {
        const FEWEST_PIXELS: f32 = 6.0;
        let mut cell = if self.look == Look::Tiles { self.tile_size } else { self.facet_size };
        while cell * zoom < FEWEST_PIXELS {
            cell *= 2.0;
        }
        cell
    }
}
