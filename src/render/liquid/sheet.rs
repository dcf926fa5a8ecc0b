//! Sheets of liquid that run along the ground.

use glam::Vec2;

use super::palette::Palette;
use crate::base::math::Rect;
use crate::base::simd::Lanes;
use crate::hydraulics::Sheet;
use crate::render::Shot;
use crate::render::camera::Lens;
use crate::render::canvas::{Layer, PixelBox, Shader, Spot};
use crate::render::color::{Rgb, fade, sine, unit};

/// A sheet is drawn at least this many px deep.
const THINNEST_PX: f32 = 1.5;

/// In pixels.
#[derive(Debug, Clone, Copy)]
pub(super) struct Runnel {
    from: Vec2,
    to: Vec2,
    depth: f32,
    /// How much of its depth it lacks at its start.
    taper: f32,
    palette: Palette,
    lens: Lens,
}

impl Runnel {
    pub fn add(shot: Shot, sheet: &Sheet, layer: &mut Layer<Self>) {
        let (lens, palette) = (shot.lens, Palette::of(shot, sheet.liquid));
        let ([from, to], depth) = (
            [sheet.from, sheet.to].map(|point| lens.project_world(point)),
            sheet.depth.at_least(THINNEST_PX) * lens.zoom,
        );
        // What runs over a rim starts no higher than its pool.
        let ([x, y], way) = (sheet.from, (sheet.to[0] - sheet.from[0]).signum());
        let is_wet = |below: f32| shot.world.liquid_at([x - way, y + below]).is_some();
        let taper = f32::from(is_wet(2.0) && !is_wet(-0.5 * sheet.depth));
        let bed = Rect::spanning(from.into(), to.into());
        layer.add(
            PixelBox::inside(Rect { top: bed.top - depth - 1.0, ..bed }),
            Self { from, to, depth, taper, palette, lens },
        );
    }
}

impl Shader for Runnel {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let Self { from, to, depth, taper, palette, ref lens } = *self;
        let share = (at.x - from.x) * (1.0 / (to.x - from.x));
        let (gone, height) =
            ((at.x - from.x).abs() * lens.pixel, share * (to.y - from.y) + (from.y - at.y));
        let ripple = sine(gone * (1.0 / 23.0) - 4.0 * lens.time) * 0.5
            + sine(gone * (1.0 / 9.0) - 9.0 * lens.time) * 0.5;
        // It thins a little towards its front.
        let front = fade((at.x - to.x).abs() * (0.5 / depth));
        let back = fade((at.x - from.x).abs() * (0.4 / depth));
        let under_top =
            (ripple * 0.06 - front * front * 0.4 + 0.94) * (back * back * -taper + 1.0) * depth
                - height;
        let froth = if palette.glows { palette.pale() } else { Rgb::WHITE };
        let color = palette
            .shallow
            .splat(at.x)
            .toward(froth, fade(under_top * (0.3 * lens.pixel)) * (ripple * 0.25 + 0.5));
        under.mix(color, unit(under_top + 0.5) * unit(height + 1.0) * 0.85)
    }
}
