//! The Classic look: a see-through gradient under a surface line.

use glam::Vec2;

use super::{Waterline, cover};
use crate::base::simd::Lanes;
use crate::render::Style;
use crate::render::canvas::{Shader, Spot};
use crate::render::color::{Rgb, any, mix, unit};
use crate::render::effects::SurfaceShader;
use crate::render::texture::{Caustics, Image};

const LINE_PX: f32 = 2.0;
/// With the effect's tint under it, the gradient keeps this share of its opacity.
const OVER_EFFECT: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Classic<'a> {
    line: Waterline<'a>,
    effect: Option<SurfaceShader<'a>>,
}

impl<'a> Classic<'a> {
    pub fn new(
        line: Waterline<'a>,
        style: &Style,
        scene: Image<'a>,
        caustics: &'a Caustics,
    ) -> Self {
        let Waterline { pane, lens, .. } = line;
        let carried = Vec2::from(pane.flow).as_dvec2() * lens.seconds * f64::from(lens.zoom);
        let effect = style.surface_effect.filter(|_| !pane.palette.glows);
        Self {
            line,
            effect: effect.map(|it| it.shader(lens.seconds, scene, caustics).carried(carried)),
        }
    }
}

impl Shader for Classic<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let Waterline { pane, lens, .. } = &self.line;
        let (palette, [head, floor]) = (pane.palette, pane.depths);
        let share = unit((at.y - head) / (floor - head).at_least(lens.zoom));
        let (color, opacity) = (
            palette.shallow.mix(palette.deep, share),
            mix(palette.opacity[0], palette.opacity[1], share),
        );
        let liquid = match &self.effect {
            Some(effect) => {
                effect.shade(at, under).toward(color, at.x.splat(opacity * OVER_EFFECT))
            }
            None => under.toward(color, at.x.splat(opacity)),
        };
        // No slope brings a pixel this far down within reach of the line.
        let half_line = (0.5 * LINE_PX * lens.zoom).at_least(0.4);
        if !any(-self.line.below(at) + 3.5 * (half_line + 0.5)) {
            return under.mix(liquid, at.x.splat(1.0));
        }
        let inside = self.line.inside(at);
        under.mix(liquid, cover(inside)).toward(palette.pale(), cover(-inside.abs() + half_line))
    }
}
