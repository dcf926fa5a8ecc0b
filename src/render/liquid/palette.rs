//! The colours of one liquid.

use crate::base::LiquidId;
use crate::base::simd::Lanes;
use crate::render::color::Rgb;
use crate::render::{Look, Optics, Shot};

#[derive(Debug, Clone, Copy)]
pub(super) struct Palette {
    pub shallow: Rgb,
    pub deep: Rgb,
    /// At the surface and in the depths, from 0 to 1.
    pub opacity: [f32; 2],
    pub glows: bool,
}

impl Palette {
    pub fn of(Shot { world, style, .. }: Shot, liquid: LiquidId) -> Self {
        let def = world.fluid().liquid(liquid);
        let (shallow, deep) = match (liquid, style.look) {
            (LiquidId::WATER, Look::Realistic | Look::LowPoly) => {
                (style.optics.shallow_color.into(), style.optics.deep_color.into())
            }
            _ => (def.surface_color.into(), def.deep_color.into()),
        };
        let opacity =
            [def.surface_color[3], def.deep_color[3]].map(|alpha| f32::from(alpha) / 255.0);
        Self { shallow, deep, opacity, glows: def.glows }
    }

    /// How far from shallow to deep the colour is at `depth` px. Light that a liquid makes itself
    /// gives out sooner than daylight.
    #[cfg_attr(optimised, inline(always))]
    pub fn murk<L: Lanes>(&self, depth: L, clarity: f32) -> L {
        let haze = depth * (if self.glows { 5.0 } else { 1.0 } / clarity);
        let lost = haze * (haze * 0.4 + 0.6);
        lost / (lost + 1.0)
    }

    /// Of the surface line.
    #[cfg_attr(optimised, inline(always))]
    pub fn pale(&self) -> Rgb {
        self.shallow.toward(Rgb::WHITE, 0.5)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn foam(&self, optics: &Optics) -> Rgb {
        if self.glows { self.pale() } else { optics.foam_color.into() }
    }
}
