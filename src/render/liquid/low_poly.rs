//! The Low Poly look: flat triangles in bands of colour, under a surface of straight facets.

use glam::Vec2;

use super::{SUN_SLOPE, Waterline, cover};
use crate::base::simd::Lanes;
use crate::render::canvas::{Shader, Spot};
use crate::render::color::{Rgb, any, fade, floor, sine, speckle, unit};
use crate::render::texture::Image;
use crate::render::{Optics, Shot, Style};

/// The depth of the facets that make up the surface, in px.
const TOP_PX: f32 = 7.0;

/// The corners of the facets that span `left` to `right`. They stay put in the world.
pub(super) fn corners(
    Shot { style, lens, .. }: Shot,
    left: f32,
    right: f32,
) -> impl Iterator<Item = f32> {
    let width = f64::from(style.cell(lens.zoom));
    let zero = f64::from(lens.window.origin.to_world(Vec2::ZERO)[0]);
    let [first, last] = [left, right].map(|x| ((zero + f64::from(x)) / width).floor() as i64);
    (first..=last + 1).map(move |corner| (corner as f64 * width - zero) as f32)
}

#[derive(Clone, Copy)]
pub(super) struct LowPoly<'a> {
    line: Waterline<'a>,
    optics: Optics,
    scene: Image<'a>,
    /// The width of a facet, in px.
    cell: f32,
    drift: f32,
}

impl<'a> LowPoly<'a> {
    pub fn new(line: Waterline<'a>, style: &Style, scene: Image<'a>) -> Self {
        let (cell, drift) = (style.cell(line.lens.zoom), line.lens.drift(line.pane.flow).x);
        Self { line, optics: style.optics, scene, cell, drift }
    }

    /// The triangles of the body, twice as wide as the surface's facets.
    #[cfg_attr(optimised, inline(always))]
    fn faceted<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (Waterline { lens, pane, .. }, height) = (&self.line, 1.25 * self.cell);
        let down = self.line.depth(at) / height;
        let along = (lens.pattern(at).0 - self.drift) * (0.5 / self.cell);
        let (band, rising, falling) = (floor(down), along + 0.5 * down, along - 0.5 * down);
        let (first, second) = (floor(rising), floor(falling));
        // Each is 0 or 1: whether the triangle points down.
        let points_down = first - second - band;
        let luck = speckle(first + second, along.splat(band));
        let shimmer = sine(luck * 3.0 + 0.2 * lens.time) * 0.07 + (luck - 0.5) * 0.12 + 1.0;

        let murk =
            pane.palette.murk((points_down * 0.4 + (band + 0.1)) * height, self.optics.clarity);
        let own = pane.palette.shallow.splat(along).toward(pane.palette.deep, murk) * shimmer;
        let clear = (1.4 * (1.0 - pane.palette.opacity[0])).at_most(1.0);
        under.mix(own, (murk * 0.4 - 1.0) * clear + 1.0)
    }

    /// The facets of the surface, each with its share of the sky and the sun, and their foam.
    #[cfg_attr(optimised, inline(always))]
    fn topped<L: Lanes>(&self, at: Spot<L>, color: Rgb<L>, inside: L) -> Rgb<L> {
        let (Waterline { lens, pane, .. }, slope) =
            (&self.line, self.line.read(self.line.slopes, at));
        let (x, top) =
            (lens.pattern(at).0, (TOP_PX.at_most(pane.pool_depth) * lens.zoom).at_least(1.0));
        let into_facet = x * (1.0 / self.cell) - floor(x * (1.0 / self.cell));
        let middle = at.x + (-into_facet + 0.5) * (self.cell * lens.zoom);
        let sky = self.scene.sample(middle, slope.splat(pane.depths[0] - 0.22 * lens.size().y));
        let mirror = if pane.palette.glows { 0.0 } else { 0.45 * self.optics.reflections };
        let facet = pane.palette.shallow.toward(Rgb::WHITE, 0.3).splat(x).mix(sky, x.splat(mirror));
        let sparkle = fade((slope - SUN_SLOPE).abs() * 22.0) * self.optics.glints;
        let facet =
            (facet * (slope.within(-0.5, 0.5) * 0.45 + 1.0)).toward(Rgb::WHITE, sparkle * 0.8);

        let wash = sine(x * (1.0 / 384.0) + 0.35 * lens.time) * 0.2 + 0.9;
        let foam = self.line.read(self.line.foam, at) * wash * self.optics.foam;
        let band = L::select(x.splat(0.3).less(foam), x.splat(0.62), x.splat(0.25));
        let foam_color = pane.palette.foam(&self.optics);
        color
            .mix(facet, cover(-inside + top) * 0.9)
            .toward(foam_color, cover(band * top - inside) * unit(foam * 8.0 + 0.4))
    }
}

impl Shader for LowPoly<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let (inside, mut color) = (self.line.inside(at), self.faceted(at, under));
        if any(-inside + (TOP_PX * self.line.lens.zoom + 2.0)) {
            color = self.topped(at, color, inside);
        }
        under.mix(color, cover(inside))
    }
}
