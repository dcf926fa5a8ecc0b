//! Waterfalls.

use super::{Palette, cover};
use crate::base::math::Rect;
use crate::base::simd::Lanes;
use crate::hydraulics::Waterfall;
use crate::render::Shot;
use crate::render::camera::Lens;
use crate::render::canvas::{Layer, PixelBox, Shader, Spot};
use crate::render::color::{Rgb, fade, sine, unit};
use crate::render::texture::Net;

/// A fall widens and wavers by up to this many px on each side.
const SPREAD_PX: f32 = 3.0;
/// It carries on this many px under the surface, as it fades.
const PLUNGE_PX: f32 = 12.0;

/// In pixels.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fall {
    rect: Rect,
    palette: Palette,
}

impl Fall {
    pub fn add(shot: Shot, fall: &Waterfall, layer: &mut Layer<Self>) {
        let (lens, half) = (shot.lens, 0.5 * fall.width);
        let rect = lens.project_corners([fall.x - half, fall.top], [fall.x + half, fall.bottom]);
        let reach = Rect {
            bottom: rect.bottom + PLUNGE_PX * lens.zoom,
            ..rect.grown(glam::Vec2::X * (SPREAD_PX * lens.zoom + 1.0))
        };
        layer.add(PixelBox::inside(reach), Self { rect, palette: Palette::of(shot, fall.liquid) });
    }

    pub fn shader<'a>(&self, lens: Lens, net: Net<'a>) -> Stream<'a> {
        Stream { fall: *self, lens, net }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stream<'a> {
    fall: Fall,
    lens: Lens,
    net: Net<'a>,
}

impl Shader for Stream<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (Fall { rect, palette }, lens) = (self.fall, &self.lens);
        let (x, fallen) =
            ((at.x - rect.centre().x) * lens.pixel, ((at.y - rect.top) * lens.pixel).at_least(0.0));
        // Time in the air goes as the root of the drop, so streaks stretch as they fall.
        let travel = 0.07 * (fallen + 6.0).sqrt() - lens.time;
        let streak = self.net.brightness(x * (1.0 / 17.0), x.splat(travel))
            + self.net.brightness(x * (-1.0 / 29.0), x.splat(2.0 * travel));
        let streak = streak * (0.6 * lens.detail(1.5));
        let loose = unit(fallen / 70.0);
        let (width, brink) = (0.5 * rect.size().x * lens.pixel, fade(fallen / 9.0));
        let half =
            width * (1.0 - 0.8 * brink * brink).sqrt() + loose * (1.2 + 0.7 * sine(3.0 * travel));
        let shape = cover((streak * loose - x.abs() + half) * lens.zoom);
        let plunge = fade((at.y - rect.bottom) * lens.pixel / PLUNGE_PX);
        let froth = if palette.glows { palette.pale() } else { Rgb::WHITE };
        let color =
            palette.shallow.splat(x).toward(froth, unit(streak * 0.9 + (0.2 + 0.25 * loose)));
        under.mix(color, shape * (streak * 0.2 + 0.78) * (plunge * plunge))
    }
}
