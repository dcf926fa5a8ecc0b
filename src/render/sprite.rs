//! Antialiased shapes, drawn from their distance to each pixel. Lengths here are in pixels.

use glam::Vec2;

use super::canvas::{Band, Layer, PixelBox, Shader, Spot};
use super::color::{Rgb, fade, fract, unit};
use crate::base::math::Rect;
use crate::base::simd::Lanes;

/// What a shape seems to be made of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Finish {
    Flat,
    /// Lit from above, with a darker rim.
    Solid,
    /// Boards this far apart.
    Planks(f32),
    /// A frame this wide, around boards and a brace.
    Crate(f32),
    /// A ball with a white band.
    Buoy,
    /// Only its outline.
    Ring,
    /// A light that fades towards its outline.
    Spark,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Sprite {
    centre: Vec2,
    axis: Vec2,
    /// Of a box whose corners are rounded by `radius`, which makes discs and lines too.
    half: Vec2,
    radius: f32,
    color: Rgb,
    opacity: f32,
    finish: Finish,
}

impl Sprite {
    pub fn rect(centre: Vec2, half: Vec2, color: Rgb) -> Self {
        Self { centre, axis: Vec2::X, half, radius: 0.0, color, opacity: 1.0, finish: Finish::Flat }
    }

    pub fn disc(centre: Vec2, radius: f32, color: Rgb) -> Self {
        Self::rect(centre, Vec2::splat(radius), color).rounded(radius)
    }

    pub fn line(from: Vec2, to: Vec2, width: f32, color: Rgb) -> Self {
        let half = 0.5 * Vec2::new(from.distance(to) + width, width);
        Self::rect(from.midpoint(to), half, color)
            .rounded(half.y)
            .turned((to - from).normalize_or(Vec2::X))
    }

    pub fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    pub fn turned(self, axis: Vec2) -> Self {
        Self { axis, ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    pub fn finish(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }

    fn bounds(&self) -> PixelBox {
        let (axis, core) = (self.axis.abs(), self.half - self.radius);
        let half = Vec2::new(axis.dot(core), axis.y * core.x + axis.x * core.y) + self.radius;
        PixelBox::inside(Rect::around(self.centre, half + 0.5))
    }
}

/// A straight cut: points farther than `reach` along `normal` from a sprite's centre are outside.
#[derive(Debug, Clone, Copy)]
struct Cut {
    normal: Vec2,
    reach: f32,
}

#[derive(Debug, Default)]
pub(super) struct Sprites {
    layer: Layer<(Sprite, [u32; 2])>,
    cuts: Vec<Cut>,
}

impl Sprites {
    pub fn clear(&mut self, frame: PixelBox) {
        self.layer.clear(frame);
        self.cuts.clear();
    }

    pub fn add(&mut self, sprite: Sprite) {
        self.layer.add(sprite.bounds(), (sprite, [0; 2]));
    }

    /// Adds `sprite`, cut down to a convex polygon whose corners go clockwise around its centre.
    pub fn add_cut(&mut self, sprite: Sprite, corners: impl Iterator<Item = Vec2> + Clone) {
        let first = self.cuts.len() as u32;
        self.cuts.extend(corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| {
            let normal = -(to - from).perp().normalize_or_zero();
            Cut { normal, reach: normal.dot(from) }
        }));
        self.layer.add(sprite.bounds(), (sprite, [first, self.cuts.len() as u32]));
    }

    pub fn paint(&self, band: &mut Band) {
        self.layer.paint(band, |&(sprite, [first, end])| Brush {
            sprite,
            cuts: &self.cuts[first as usize..end as usize],
        });
    }
}

#[derive(Clone, Copy)]
struct Brush<'a> {
    sprite: Sprite,
    cuts: &'a [Cut],
}

impl Brush<'_> {
    /// How far inside the outline a point is, in the sprite's own axes.
    #[cfg_attr(optimised, inline(always))]
    fn inset<L: Lanes>(&self, u: L, v: L) -> L {
        let (Sprite { half, radius, .. }, zero) = (self.sprite, u.splat(0.0));
        let (x, y) = (u.abs() - (half.x - radius), v.abs() - (half.y - radius));
        let (past_x, past_y) = (x.at_least(zero), y.at_least(zero));
        let mut outside =
            (past_x * past_x + past_y * past_y).sqrt() + x.at_least(y).at_most(zero) - radius;
        for cut in self.cuts {
            outside = outside.at_least(u * cut.normal.x + v * cut.normal.y - cut.reach);
        }
        -outside
    }
}

/// 1 on lines a pixel wide and `apart` from each other, and 0 between them.
#[cfg_attr(optimised, inline(always))]
fn grooves<L: Lanes>(across: L, apart: f32) -> L {
    fade((fract(across * (1.0 / apart)) - 0.5).abs() * apart) * unit(0.5 * apart - 1.0)
}

impl Shader for Brush<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let Sprite { centre, axis, half, color, opacity, finish, .. } = self.sprite;
        let (x, y) = (at.x - centre.x, at.y - centre.y);
        let (u, v) = (x * axis.x + y * axis.y, x * -axis.y + y * axis.x);
        let (inset, narrow) = (self.inset(u, v), half.x.at_most(half.y));
        // What is thinner than a pixel covers only that much of it.
        let cover = (inset + 0.5).within(0.0, 1.0.at_most(2.0 * narrow)) * opacity;
        let mut paint = color.splat(x);
        let shadow = match finish {
            Finish::Flat => return under.mix(paint, cover),
            Finish::Ring => return under.mix(paint, cover * (fade(inset - 0.6) * 0.85 + 0.15)),
            Finish::Spark => {
                let heat = unit(inset * (1.0 / narrow.at_least(0.5)));
                return under.lit(color, heat * heat * heat * (2.0 * opacity));
            }
            Finish::Solid => x.splat(0.0),
            Finish::Planks(apart) => grooves(v, apart) * 0.3,
            Finish::Crate(frame) => {
                let diagonal = half.normalize_or(Vec2::X);
                let off_brace = (u * diagonal.y + v * diagonal.x).abs() - 0.45 * frame;
                let recess = (inset - frame).at_most(off_brace);
                unit(recess + 0.5)
                    * (fade(recess - 0.7) * 0.25 + grooves(u, 1.4 * frame) * 0.16 + 0.2)
            }
            Finish::Buoy => {
                paint = paint.toward(Rgb::hex(0xfff4e6), unit(-v.abs() + (0.3 * half.y + 0.5)));
                x.splat(0.0)
            }
        };
        let rim = fade(inset - (0.1 * narrow).at_most(1.0)) * (0.38 * unit(0.4 * narrow - 0.4));
        let light = (x * 0.4 - y) * (0.16 / half.x.at_least(half.y).at_least(1.0)) + 1.0;
        under.mix(paint * (light * (-rim + 1.0) * (-shadow + 1.0)), cover)
    }
}
