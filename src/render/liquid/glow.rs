//! The light around lava and acid.

use glam::Vec2;

use super::Palette;
use crate::base::math::Rect;
use crate::base::simd::Lanes;
use crate::fluid::nearby::Piece;
use crate::render::Shot;
use crate::render::canvas::{Layer, PixelBox, Shader, Spot};
use crate::render::color::{Rgb, sine, smooth};

/// How far light reaches past the liquid, in px.
const REACH_PX: f32 = 56.0;

/// A blurred rectangle of light. Blurs add up, so two that abut glow as one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Glow {
    rect: Rect,
    /// The share of the blur's width in a pixel.
    sharpness: f32,
    light: Rgb,
}

impl Glow {
    pub fn add(shot: Shot, piece: &Piece, layer: &mut Layer<Self>) {
        let (lens, palette) = (shot.lens, Palette::of(shot, piece.liquid));
        // An open surface lights the air over it more than the rock around it.
        let top = if piece.free {
            (piece.rect.top - 20.0).at_least(piece.ceiling)
        } else {
            piece.rect.top
        };
        let (rect, reach) = (lens.project_rect(Rect { top, ..piece.rect }), REACH_PX * lens.zoom);
        let flicker = 1.0 + 0.05 * sine(0.5 * lens.time);
        let light = palette.shallow.toward(palette.deep, 0.45) * (0.42 * flicker);
        let glow = Self { rect, sharpness: 0.5 / reach, light };
        layer.add(PixelBox::inside(rect.grown(Vec2::splat(reach))), glow);
    }

    #[cfg_attr(optimised, inline(always))]
    fn between<L: Lanes>(&self, at: L, from: f32, to: f32) -> L {
        smooth((at - from) * self.sharpness + 0.5) - smooth((at - to) * self.sharpness + 0.5)
    }
}

impl Shader for Glow {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let Rect { left, top, right, bottom } = self.rect;
        let amount = self.between(at.x, left, right) * self.between(at.y, top, bottom);
        // A screen blend, which leaves the liquid's own bright colours unburnt.
        let light = self.light.splat(amount) * (amount * (1.0 / 255.0));
        under
            + Rgb(
                (-under.0 + 255.0) * light.0,
                (-under.1 + 255.0) * light.1,
                (-under.2 + 255.0) * light.2,
            )
    }
}
