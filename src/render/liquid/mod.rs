//! Liquid: each strip's surface traced over its columns of pixels, and painted in one of the looks.

mod classic;
mod fall;
mod glow;
mod low_poly;
mod palette;
mod realistic;
mod sheet;
mod tiles;
mod underwater;
mod waterline;

use glam::Vec2;

use super::camera::Lens;
use super::canvas::{Band, Layer, PixelBox, Shader, Spot};
use super::color::{Rgb, unit};
use super::texture::{Caustics, Snapshot};
use super::{Look, Shot, Style};
use crate::base::math::{Rect, to_px};
use crate::base::simd::Lanes;
use crate::fluid::nearby::Piece;
use crate::view::aboard::falls_into;
use crate::view::outline::{Outline, Strip, TraceSettings};
use classic::Classic;
use fall::Fall;
use glow::Glow;
use low_poly::LowPoly;
use palette::Palette;
use realistic::Realistic;
use tiles::Tiles;
use underwater::Dive;
use waterline::{Pane, Profiles, Waterline};

/// The surface line and foam stand no more than this many px above the surface.
const CREST_PX: f32 = 1.5;
/// The slope that mirrors the sun.
const SUN_SLOPE: f32 = 0.12;

#[derive(Clone, Copy)]
struct FarSide<'a> {
    line: Waterline<'a>,
    clarity: f32,
}

impl Shader for FarSide<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let palette = self.line.pane.palette;
        let murk = palette.murk(self.line.depth(at), self.clarity);
        let hidden = cover(self.line.below(at)) * palette.opacity[0].sqrt();
        under.toward(palette.shallow.toward(palette.deep, murk), hidden)
    }
}

/// The share of a pixel that is covered when its centre is `inside` pixels within an edge.
#[cfg_attr(optimised, inline(always))]
fn cover<L: Lanes>(inside: L) -> L {
    unit(inside + 0.5)
}

#[derive(Debug, Default)]
pub(super) struct Liquids {
    panes: Layer<Pane>,
    profiles: Profiles,
    tiles: Tiles,
    falls: Layer<Fall>,
    sheets: Layer<sheet::Runnel>,
    glows: Layer<Glow>,
    dive: Option<Dive>,
}

impl Liquids {
    pub fn lay_out(&mut self, shot: Shot, outline: &mut Outline) {
        let Shot { world, style, .. } = shot;
        self.add_strips(shot, outline, |outline| &outline.strips);
        self.tiles.lay_out(shot);
        self.dive = Dive::of(shot);
        if style.look != Look::Tiles {
            world.waterfalls().iter().for_each(|fall| Fall::add(shot, fall, &mut self.falls));
            world
                .sheets()
                .iter()
                .for_each(|sheet| sheet::Runnel::add(shot, sheet, &mut self.sheets));
        }
    }

    /// The liquid in compartments instead.
    pub fn lay_out_aboard(&mut self, shot: Shot, outline: &mut Outline) {
        self.add_strips(shot, outline, |outline| &outline.strips_aboard);
        for fall in outline.interiors.iter().flat_map(|interior| falls_into(shot.world, interior)) {
            Fall::add(shot, &fall, &mut self.falls);
        }
    }

    /// Starts afresh, with the strips that are `chosen`.
    fn add_strips(&mut self, shot: Shot, outline: &mut Outline, chosen: fn(&Outline) -> &[Strip]) {
        let Shot { world, style, lens } = shot;
        self.panes.clear(lens.frame);
        self.profiles.clear(lens.frame);
        self.falls.clear(lens.frame);
        self.sheets.clear(lens.frame);
        self.glows.clear(lens.frame);
        for index in 0..chosen(outline).len() {
            let strip = chosen(outline)[index];
            if style.look != Look::Tiles {
                self.add_pane(shot, outline, &strip);
            }
            if style.glow && world.fluid().liquid(strip.piece.liquid).glows {
                wet_part(shot, strip.piece)
                    .iter()
                    .for_each(|piece| Glow::add(shot, piece, &mut self.glows));
            }
        }
        self.profiles.pad();
    }

    fn add_pane(&mut self, shot: Shot, outline: &mut Outline, strip: &Strip) {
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
        let floor = if pool.site.hull.is_some() {
            piece.rect.bottom
        } else {
            lens.window.origin.rect(pool.shape.bounds).bottom
        };
        let pane = Pane {
            liquid: piece.liquid,
            palette: Palette::of(shot, piece.liquid),
            left: area.left as usize,
            start,
            banks: piece
                .has_banks(&world.fluid())
                .then(|| self.profiles.add_banks(shot, piece, area.left..area.right)),
            depths: strip.depths.map(|y| lens.row_of(y)),
            shores: strip.shores.map(|x| lens.project(Vec2::splat(x)).x),
            pool_depth: floor - piece.level,
            flow: pool.settings.flow,
        };
        self.panes.add(area, pane);
    }

    /// Traces a surface at every pixel, or in the Low Poly look at every corner of a facet.
    fn trace(&mut self, shot: Shot, outline: &mut Outline, strip: &Strip, area: PixelBox) {
        let Shot { world, style, lens } = shot;
        let pen = TraceSettings {
            spacing: lens.pixel,
            shore_foam: style.optics.shore_foam,
            lag: lens.lag,
        };
        let samples = if style.look == Look::LowPoly {
            let corners = low_poly::corners(shot, lens.x_of(area.left), lens.x_of(area.right));
            outline.trace(world, strip, pen, corners)
        } else {
            let columns = (area.left..=area.right).map(|column| lens.x_of(column));
            outline.trace(world, strip, pen, columns)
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
        let Profiles { rows, slopes, foam, .. } = &self.profiles;
        Waterline { pane: *pane, lens, rows, slopes, foam }
    }

    fn paint_panes<'a, S: Shader>(
        &'a self,
        band: &mut Band,
        lens: Lens,
        shader: impl Fn(Waterline<'a>) -> S,
    ) {
        self.panes
            .paint(band, |pane| self.profiles.banked(pane, shader(self.waterline(pane, lens))));
    }

    /// The liquid behind the entities, which hides more of the scenery than of them.
    pub fn paint_far_side(&self, Shot { style, lens, .. }: Shot, band: &mut Band) {
        if matches!(style.look, Look::Realistic | Look::LowPoly) {
            let clarity = style.optics.clarity;
            self.paint_panes(band, lens, |line| FarSide { line, clarity });
        }
    }

    pub fn paint(&self, shot: Shot, behind: &Snapshot, caustics: &Caustics, band: &mut Band) {
        let (Shot { style, lens, .. }, scene, optics) = (shot, behind.image(), shot.style.optics);
        match style.look {
            Look::Realistic => self.paint_panes(band, lens, |line| {
                Realistic::new(line, optics, scene, caustics.net())
            }),
            Look::LowPoly => self.paint_panes(band, lens, |line| LowPoly::new(line, style, scene)),
            Look::Classic => {
                self.paint_panes(band, lens, |line| Classic::new(line, style, scene, caustics))
            }
            Look::Tiles => self.tiles.paint(band),
        }
    }

    pub fn paint_from_within(&self, Shot { lens, .. }: Shot, seen: &Snapshot, band: &mut Band) {
        let Some(dive) = &self.dive else { return };
        self.panes.for_each(band, |band, area, pane| {
            if pane.liquid == dive.liquid {
                band.paint(
                    area,
                    self.profiles
                        .banked(pane, dive.shader(self.waterline(pane, lens), seen.image())),
                );
            }
        });
    }

    pub fn paint_falls_and_glow(
        &self,
        Shot { lens, .. }: Shot,
        caustics: &Caustics,
        band: &mut Band,
    ) {
        self.sheets.paint(band, |&sheet| sheet);
        self.falls.paint(band, |fall| fall.shader(lens, caustics.net()));
        self.glows.paint(band, |&glow| glow);
    }
}

/// A piece, or for a channel as much of it as is wet in the middle.
fn wet_part(Shot { world, lens, .. }: Shot, piece: Piece) -> Option<Piece> {
    let origin = lens.window.origin;
    let Some([surface, bed]) =
        world.state.channels.span_at(piece.pool, origin.x_units(piece.rect.middle().x))
    else {
        return Some(piece);
    };
    (surface < bed)
        .then_some(Piece { rect: Rect { top: to_px(surface - origin.y), ..piece.rect }, ..piece })
}
