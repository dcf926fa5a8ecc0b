//! The Realistic look: the scene bent and dimmed by depth, with light, reflections and foam on top.
//!
//! All that reaches deep is a function of depth in the connected liquid. All that follows the
//! surface fades out before the floor and the shores. That keeps seams from showing.

use glam::Vec2;

use super::{SUN_SLOPE, Waterline, cover};
use crate::base::simd::Lanes;
use crate::render::Optics;
use crate::render::canvas::{Shader, Spot};
use crate::render::color::{Rgb, any, fade, mix, sine, smooth, unit};
use crate::render::texture::{Image, Net};

const SUNLIGHT: Rgb = Rgb::hex(0xfff2cc);
const CAUSTIC_LIGHT: Rgb = Rgb::hex(0xa8ffec);
/// How far under the surface its reflections and foam reach, in px.
const SKIN_PX: f32 = 26.0;

#[derive(Clone, Copy)]
pub(super) struct Realistic<'a> {
    line: Waterline<'a>,
    optics: Optics,
    scene: Image<'a>,
    net: Net<'a>,
    drift: Vec2,
}

impl<'a> Realistic<'a> {
    pub fn new(line: Waterline<'a>, optics: Optics, scene: Image<'a>, net: Net<'a>) -> Self {
        Self { line, optics, scene, net, drift: line.lens.drift(line.pane.flow) }
    }

    /// Where pixels lie in patterns that the current carries.
    #[cfg_attr(optimised, inline(always))]
    fn carried<L: Lanes>(&self, at: Spot<L>) -> (L, f32) {
        let (x, y) = self.line.lens.pattern(at);
        (x - self.drift.x, y - self.drift.y)
    }

    /// What is behind the liquid, seen through it.
    #[cfg_attr(optimised, inline(always))]
    fn seen_through<L: Lanes>(&self, at: Spot<L>, murk: f32) -> Rgb<L> {
        let (Waterline { lens, pane, .. }, (x, y)) = (&self.line, self.carried(at));
        let bend = self.optics.refraction * lens.zoom * lens.detail(4.0);
        let across =
            sine(y / 32.0 - 0.45 * lens.time) * 0.45 + sine(y / 96.0 + 0.23 * lens.time) * 0.55;
        let down = sine(x * (1.0 / 192.0) + 0.31 * lens.time) * (0.4 * bend);
        let behind = self.scene.sample(at.x + across * bend, down + at.y);
        let (palette, clear) =
            (pane.palette, 1.0 - pane.palette.opacity[0] * pane.palette.opacity[0]);
        let own = palette.shallow.toward(palette.deep, murk);
        behind.toward(own, x.splat(1.0 - 1.1 * clear.at_most(0.9) * (1.0 - 0.4 * murk)))
    }

    /// Two nets of light, `size` px across, that slide and writhe over each other.
    #[cfg_attr(optimised, inline(always))]
    fn web<L: Lanes>(&self, at: Spot<L>, size: f32, time: f32) -> (L, L) {
        let (x, y) = self.carried(at);
        let u = x * (1.0 / size) + 0.03 * sine(y / 48.0 + 0.3 * time);
        let v = sine(x * (1.0 / 64.0) - 0.25 * time) * 0.025 + 1.5 * y / size;
        let first = self.net.brightness(u + 0.03 * time, v - 0.01 * time);
        (first, self.net.brightness(u * -0.75 + 0.02 * time, v * 0.75 + 0.02 * time))
    }

    /// Caustics, and shafts that slant down from the sun.
    #[cfg_attr(optimised, inline(always))]
    fn sunlit<L: Lanes>(&self, at: Spot<L>, color: Rgb<L>, murk: f32) -> Rgb<L> {
        let (lens, light) = (&self.line.lens, self.optics.caustics * (1.0 - 0.78 * murk));
        if light * lens.detail(8.0) <= 0.0 {
            return color;
        }
        let ((first, second), (x, y)) = (self.web(at, 192.0, lens.time), lens.pattern(at));
        let slant = x + y * 0.25;
        let shaft = sine(slant * (1.0 / 128.0) + 0.05 * lens.time)
            + sine(slant * (1.0 / 48.0) - 0.08 * lens.time) * 0.55;
        let shaft = smooth(shaft * 0.5 + 0.25);
        let caustic = (first * second * 0.9 + first * 0.12) * (shaft * 0.7 + 0.5);
        color.lit(
            CAUSTIC_LIGHT,
            caustic * (light * light * 1.5 * lens.detail(2.5))
                + shaft * (light * 0.2 * lens.detail(8.0)),
        )
    }

    /// A liquid that glows: a dark crust, with the heat showing through its cracks.
    #[cfg_attr(optimised, inline(always))]
    fn molten<L: Lanes>(&self, at: Spot<L>, color: Rgb<L>) -> Rgb<L> {
        let Waterline { lens, pane, .. } = &self.line;
        let (first, second) = self.web(at, 96.0, 0.5 * lens.time);
        // The clearer the liquid, the less crust it has, and the fainter its veins.
        let (thick, detail) = (unit(7.0 * pane.palette.opacity[0] - 5.5), lens.detail(2.5));
        let heat = first * (second * 1.1 + (0.1 + 0.35 * thick));
        let crust = unit(self.line.depth(at) / 30.0) * 0.7 * thick * detail;
        let cooled = color.toward(pane.palette.deep * 0.42, fade(heat * 2.6) * crust);
        cooled.lit(pane.palette.shallow.toward(Rgb::WHITE, 0.2), heat * (0.55 * detail))
    }

    /// The scene above, upside down and broken by ripples. `near` is 1 at the surface.
    #[cfg_attr(optimised, inline(always))]
    fn reflecting<L: Lanes>(&self, at: Spot<L>, color: Rgb<L>, near: L) -> Rgb<L> {
        let (Waterline { lens, pane, .. }, below) = (&self.line, self.line.below(at));
        let from_shore = (at.x - pane.shores[0]).at_most(-at.x + pane.shores[1]) * lens.pixel;
        let near = near * unit(from_shore * (1.0 / 12.0));
        let (x, rough) = (self.carried(at).0, self.optics.roughness * lens.zoom * lens.detail(2.0));
        let ripple =
            sine(below * (lens.pixel / 5.0) + x * (1.0 / 96.0) - 0.7 * lens.time) * (6.0 * rough);
        let (column, row) = (at.x + ripple, below * -3.4 + at.y);
        let mirrored = self
            .scene
            .sample(column, row)
            .mix(self.scene.sample(column - ripple * 1.5, row - 8.0 * rough), x.splat(0.5));
        color
            .lit(pane.palette.shallow, near * near * 0.16)
            .mix(mirrored, near * near * (0.62 * self.optics.reflections))
    }

    /// Foam, the surface line and glints. `inside` is in pixels.
    #[cfg_attr(optimised, inline(always))]
    fn crested<L: Lanes>(&self, at: Spot<L>, color: Rgb<L>, inside: L, near: L) -> Rgb<L> {
        let (Waterline { lens, pane, .. }, x) = (&self.line, self.carried(at).0);
        let (depth, foam) =
            (inside * lens.pixel, self.line.read(self.line.foam, at) * self.optics.foam);
        let lace = self.net.brightness(
            x * (1.0 / 48.0) + 0.02 * lens.time,
            depth * (1.0 / 32.0) - 0.04 * lens.time,
        );
        let lace = mix(x.splat(0.3), lace, x.splat(lens.detail(1.5)));
        let froth = unit(foam * (lace * 1.6 + 0.8) - depth * (1.0 / 9.0) - 0.08) * unit(near * 3.0);
        let foam_color = pane.palette.foam(&self.optics);
        let line = fade((inside - 0.5) * (1.0 / (1.6 * lens.zoom).at_least(1.0)));
        let facing = fade((self.line.read(self.line.slopes, at) - SUN_SLOPE).abs() * 7.0);
        let twinkle = unit(
            sine(x * (1.0 / 24.0) + 0.9 * lens.time)
                * sine(x * (1.0 / 64.0) - 0.6 * lens.time)
                * 2.0
                - 0.4,
        );
        let glint =
            facing * twinkle * fade(depth * (1.0 / 3.5)) * (self.optics.glints * lens.detail(3.0));
        color
            .toward(foam_color, froth * 0.9)
            .toward(pane.palette.pale(), line * 0.5)
            .lit(SUNLIGHT, glint + line * 0.22)
    }
}

impl Shader for Realistic<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (Waterline { lens, pane, .. }, below) = (&self.line, self.line.below(at));
        if !any(below + 2.0) {
            return under;
        }
        let murk = pane.palette.murk(self.line.depth(at), self.optics.clarity);
        let color = self.seen_through(at, murk);
        let color =
            if pane.palette.glows { self.molten(at, color) } else { self.sunlit(at, color, murk) };

        let skin = pane.pool_depth.within(2.0, SKIN_PX) * lens.zoom;
        let reach = -below + skin.at_least(2.0);
        if !any(reach) {
            return under.mix(color, at.x.splat(1.0));
        }
        let (near, inside) = (unit(reach * (1.0 / skin.at_least(2.0))), self.line.inside(at));
        let mirrored = if pane.palette.glows { color } else { self.reflecting(at, color, near) };
        let surface = self.crested(at, mirrored, inside, near);
        let is_skin = at.x.splat(0.0).less(reach);
        let color = Rgb(
            L::select(is_skin, surface.0, color.0),
            L::select(is_skin, surface.1, color.1),
            L::select(is_skin, surface.2, color.2),
        );
        under.mix(color, cover(inside))
    }
}
