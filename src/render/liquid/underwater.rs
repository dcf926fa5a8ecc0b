//! The view from a camera that is in the liquid, cut at the waterline.

use super::{Waterline, cover};
use crate::base::LiquidId;
use crate::base::simd::Lanes;
use crate::render::canvas::{Shader, Spot};
use crate::render::color::{Rgb, fade, unit};
use crate::render::effects::UnderwaterShader;
use crate::render::texture::Image;
use crate::render::{Look, Shot, UnderwaterView};

/// The view fades in as the camera sinks this many px, so that a passing wave does not flash it.
const EASE_PX: f32 = 8.0;

/// A camera in liquid.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dive {
    pub liquid: LiquidId,
    view: UnderwaterView,
    strength: f32,
}

impl Dive {
    pub fn of(Shot { world, style, lens }: Shot) -> Option<Self> {
        let mut view = style.underwater.filter(|_| style.look != Look::Tiles)?;
        let found = world.liquid_at(lens.window.origin.to_world(lens.center))?;
        if found.liquid != LiquidId::WATER {
            let [red, green, blue, _] = world.fluid().liquid(found.liquid).deep_color;
            view.color = [red, green, blue];
            view.effect.tint[..3]
                .copy_from_slice(&view.color.map(|channel| f32::from(channel) / 255.0));
        }
        Some(Self { liquid: found.liquid, view, strength: unit(found.depth / EASE_PX) })
    }

    pub fn shader<'a>(&self, line: Waterline<'a>, seen: Image<'a>) -> Submerged<'a> {
        Submerged { dive: *self, line, effect: self.view.effect.shader(line.lens.seconds, seen) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Submerged<'a> {
    dive: Dive,
    line: Waterline<'a>,
    effect: UnderwaterShader<'a>,
}

impl Shader for Submerged<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (Dive { view, strength, .. }, lens) = (self.dive, &self.line.lens);
        let (middle, scale) = (0.5 * lens.size(), lens.pixel / view.visibility);
        let (x, y) = ((at.x - middle.x) * scale, (at.y - middle.y) * scale);
        let far = x * x + y * y;
        let fog =
            Rgb::from(view.color) * (view.visibility / (view.visibility + self.line.depth(at)));
        let seen = self.effect.shade(at, under).toward(fog, far / (far + 1.0));
        let inside = self.line.inside(at);
        let meniscus = fade((inside - 1.0).abs() * 0.6) * -0.55 + 1.0;
        under.mix(seen * meniscus, cover(inside) * strength)
    }
}
