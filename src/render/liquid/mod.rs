//! Liquid: each strip's surface traced over its columns of pixels, and painted in one of the looks.

mod classic;
mod fall;
mod glow;
mod low_poly;
mod realistic;
mod tiles;
mod underwater;

use glam::Vec2;

use super::camera::Lens;
use super::canvas::{Band, Layer, PixelBox, Shader, Spot};
use super::color::{Rgb, unit};
use super::texture::{Caustics, Snapshot};
use super::{Look, Shot, Style};
use crate::LiquidId;
use crate::math::Rect;
use crate::simd::{Lanes, MAX_LANES};
use crate::world::outline::{Outline, Pen, Sample, Strip};
use classic::Classic;
use fall::Fall;
use glow::Glow;
use low_poly::LowPoly;
use realistic::Realistic;
use tiles::Tiles;
use underwater::Dive;

/// The surface line and foam stand no more than this many px above the surface.
const CREST_PX: f32 = 1.5;
/// The row given to a surface that is not there: far enough up that nothing of it shows.
const NO_SURFACE: f32 = -1e9;

/// The colours of one liquid.
#[derive(Debug, Clone, Copy)]
struct Palette {
    shallow: Rgb,
    deep: Rgb,
    /// At the surface and in the depths, from 0 to 1.
    opacity: [f32; 2],
    glows: bool,
}

impl Palette {
    fn of(Shot { world, style, .. }: Shot<'_>, liquid: LiquidId) -> Self {
        let def = world.waters().liquid(liquid);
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
    #[inline(always)]
    fn murk<L: Lanes>(&self, depth: L, clarity: f32) -> L {
        let haze = depth * (if self.glows { 5.0 } else { 1.0 } / clarity);
        let lost = haze * (haze * 0.4 + 0.6);
        lost / (lost + 1.0)
    }

    /// Of the surface line.
    #[inline(always)]
    fn pale(&self) -> Rgb {
        self.shallow.toward(Rgb::WHITE, 0.5)
    }
}

/// A strip on the screen. Heights are rows.
#[derive(Debug, Clone, Copy)]
struct Pane {
    liquid: LiquidId,
    palette: Palette,
    /// Its first column, and where that is in the [`Profiles`].
    left: usize,
    start: usize,
    /// See [`Strip::depths`].
    depths: [f32; 2],
    /// The columns at which its open surface ends.
    shores: [f32; 2],
    /// How deep its pool is, in px.
    pool_depth: f32,
    flow: [f32; 2],
}

/// The surface over each column of each pane.
#[derive(Debug, Default)]
struct Profiles {
    rows: Vec<f32>,
    slopes: Vec<f32>,
    foam: Vec<f32>,
}

impl Profiles {
    /// It starts with a stretch that has no surface, which all panes under a ceiling share.
    fn clear(&mut self, frame: PixelBox) {
        for (values, blank) in
            [(&mut self.rows, NO_SURFACE), (&mut self.slopes, 0.0), (&mut self.foam, 0.0)]
        {
            values.clear();
            values.resize(frame.right as usize + MAX_LANES, blank);
        }
    }

    /// Joins `samples` with straight lines, and adds what lies over each of `columns`.
    fn add(&mut self, lens: &Lens, samples: &[Sample], columns: std::ops::Range<i32>) {
        let mut line = 0;
        for x in columns.map(|column| lens.x_of(column)) {
            while line + 2 < samples.len() && samples[line + 1].point.x <= x {
                line += 1;
            }
            let (from, step) = (samples[line], samples[line + 1].point - samples[line].point);
            let slope = step.y / step.x.at_least(1e-6);
            self.rows.push(lens.row_of(from.point.y + slope * (x - from.point.x)));
            self.slopes.push(slope);
            self.foam.push(from.foam);
        }
    }

    /// The last vector of the last pane reads past its end.
    fn pad(&mut self) {
        for values in [&mut self.rows, &mut self.slopes, &mut self.foam] {
            values.extend([0.0; MAX_LANES]);
        }
    }
}

/// A pane as its shader holds it.
#[derive(Clone, Copy)]
struct Waterline<'a> {
    pane: Pane,
    lens: Lens,
    rows: &'a [f32],
    slopes: &'a [f32],
    foam: &'a [f32],
}

impl Waterline<'_> {
    #[inline(always)]
    fn read<L: Lanes>(&self, values: &[f32], at: Spot<L>) -> L {
        at.x.load(&values[self.pane.start + at.column - self.pane.left..])
    }

    /// The pixels from the surface down to `at`.
    #[inline(always)]
    fn below<L: Lanes>(&self, at: Spot<L>) -> L {
        -self.read(self.rows, at) + at.y
    }

    /// The same, at right angles to the surface, so that a steep one is as smooth as a level one.
    #[inline(always)]
    fn inside<L: Lanes>(&self, at: Spot<L>) -> L {
        let slope = self.read(self.slopes, at).within(-3.0, 3.0);
        self.below(at) / (slope * slope + 1.0).sqrt()
    }

    /// The px from the top of the connected liquid down to `at`.
    #[inline(always)]
    fn depth<L: Lanes>(&self, at: Spot<L>) -> f32 {
        ((at.y - self.pane.depths[0]) * self.lens.pixel).at_least(0.0)
    }
}

#[derive(Clone, Copy)]
struct FarSide<'a> {
    line: Waterline<'a>,
    clarity: f32,
}

impl Shader for FarSide<'_> {
    #[inline(always)]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let palette = self.line.pane.palette;
        let murk = palette.murk(self.line.depth(at), self.clarity);
        let hidden = cover(self.line.below(at)) * palette.opacity[0].sqrt();
        under.toward(palette.shallow.toward(palette.deep, murk), hidden)
    }
}

/// The share of a pixel that is covered when its centre is `inside` pixels within an edge.
#[inline(always)]
fn cover<L: Lanes>(inside: L) -> L {
    unit(inside + 0.5)
}

#[derive(Debug, Default)]
pub(super) struct Liquids {
    panes: Layer<Pane>,
    profiles: Profiles,
    tiles: Tiles,
    falls: Layer<Fall>,
    glows: Layer<Glow>,
    dive: Option<Dive>,
}

impl Liquids {
    pub fn lay_out(&mut self, shot: Shot<'_>, outline: &mut Outline) {
        let Shot { world, style, lens } = shot;
        self.panes.clear(lens.frame);
        self.profiles.clear(lens.frame);
        self.falls.clear(lens.frame);
        self.glows.clear(lens.frame);
        self.tiles.lay_out(shot);
        self.dive = Dive::of(shot);
        for index in 0..outline.strips.len() {
            let strip = outline.strips[index];
            if style.look != Look::Tiles {
                self.add_pane(shot, outline, &strip);
            }
            if style.glow && world.waters().liquid(strip.piece.liquid).glows {
                Glow::add(shot, &strip.piece, &mut self.glows);
            }
        }
        self.profiles.pad();
        if style.look != Look::Tiles {
            world.waterfalls().iter().for_each(|fall| Fall::add(shot, fall, &mut self.falls));
        }
    }

    fn add_pane(&mut self, shot: Shot<'_>, outline: &mut Outline, strip: &Strip) {
        let (Shot { world, lens, .. }, piece) = (shot, &strip.piece);
        let pool = &world.state.pools.table[piece.pool];
        let top = piece.top_at(piece.level - pool.crest() - CREST_PX);
        let reach = PixelBox::inside(lens.project_rect(Rect { top, ..piece.rect }));
        let Some(mut area) = reach.clipped(lens.frame) else { return };
        let start = if piece.free { self.profiles.rows.len() } else { 0 };
        if piece.free {
            self.trace(shot, outline, strip, area);
            let highest =
                self.profiles.rows[start..].iter().fold(f32::MAX, |top, &row| top.at_most(row));
            area.top = area.top.max((highest - CREST_PX * lens.zoom - 2.0) as i32);
        }
        let pane = Pane {
            liquid: piece.liquid,
            palette: Palette::of(shot, piece.liquid),
            left: area.left as usize,
            start,
            depths: strip.depths.map(|y| lens.row_of(y)),
            shores: strip.shores.map(|x| lens.project(Vec2::splat(x)).x),
            pool_depth: lens.window.origin.rect(pool.shape.bounds).bottom - piece.level,
            flow: pool.settings.flow,
        };
        self.panes.add(area, pane);
    }

    /// Traces a surface at every pixel, or in the Low Poly look at every corner of a facet.
    fn trace(&mut self, shot: Shot<'_>, outline: &mut Outline, strip: &Strip, area: PixelBox) {
        let Shot { world, style, lens } = shot;
        let pen = Pen { spacing: lens.pixel, shore_foam: style.optics.shore_foam, lag: lens.lag };
        let samples = if style.look == Look::LowPoly {
            let corners = low_poly::corners(shot, lens.x_of(area.left), lens.x_of(area.right));
            outline.trace(world, strip, pen, corners)
        } else {
            outline.trace(
                world,
                strip,
                pen,
                (area.left..=area.right).map(|column| lens.x_of(column)),
            )
        };
        self.profiles.add(&lens, samples, area.left..area.right);
    }

    /// Whether painting reads a snapshot of what is behind the liquid.
    pub fn bends_light(&self, style: &Style) -> bool {
        !self.panes.is_empty() && (style.look != Look::Classic || style.surface_effect.is_some())
    }

    pub fn holds_camera(&self) -> bool {
        self.dive.is_some()
    }

    fn waterline(&self, pane: &Pane, lens: Lens) -> Waterline<'_> {
        let Profiles { rows, slopes, foam } = &self.profiles;
        Waterline { pane: *pane, lens, rows, slopes, foam }
    }

    /// The liquid behind the entities, which hides more of the scenery than of them.
    pub fn paint_far_side(&self, Shot { style, lens, .. }: Shot<'_>, band: &mut Band<'_>) {
        if matches!(style.look, Look::Realistic | Look::LowPoly) {
            let clarity = style.optics.clarity;
            self.panes.paint(band, |pane| FarSide { line: self.waterline(pane, lens), clarity });
        }
    }

    pub fn paint(
        &self,
        shot: Shot<'_>,
        behind: &Snapshot,
        caustics: &Caustics,
        band: &mut Band<'_>,
    ) {
        let (Shot { style, lens, .. }, scene, optics) = (shot, behind.image(), shot.style.optics);
        let line = |pane| self.waterline(pane, lens);
        match style.look {
            Look::Realistic => self
                .panes
                .paint(band, |pane| Realistic::new(line(pane), optics, scene, caustics.net())),
            Look::LowPoly => self.panes.paint(band, |pane| LowPoly::new(line(pane), style, scene)),
            Look::Classic => {
                self.panes.paint(band, |pane| Classic::new(line(pane), style, scene, caustics))
            }
            Look::Tiles => self.tiles.paint(band),
        }
    }

    pub fn paint_from_within(
        &self,
        Shot { lens, .. }: Shot<'_>,
        seen: &Snapshot,
        band: &mut Band<'_>,
    ) {
        let Some(dive) = &self.dive else { return };
        self.panes.for_each(band, |band, area, pane| {
            if pane.liquid == dive.liquid {
                band.paint(area, dive.shader(self.waterline(pane, lens), seen.image()));
            }
        });
    }

    pub fn paint_falls_and_glow(
        &self,
        Shot { lens, .. }: Shot<'_>,
        caustics: &Caustics,
        band: &mut Band<'_>,
    ) {
        self.falls.paint(band, |fall| fall.shader(lens, caustics.net()));
        self.glows.paint(band, |&glow| glow);
    }
}
