//! The Tiles look: the world's tiles, as pixel art of eight dots a side.

use glam::Vec2;

use super::Palette;
use crate::base::simd::Lanes;
use crate::render::canvas::{Band, Layer, PixelBox, Shader, Spot};
use crate::render::color::{Rgb, fade, floor, fract, speckle, unit};
use crate::render::{Look, Shot};
use crate::view::{Tile, TileFlow, TileGrid, TileKind};

const DOTS: f32 = 8.0;
const FRAMES: u8 = 8;

#[derive(Debug, Default)]
pub(super) struct Tiles {
    tiles: Vec<Tile>,
    layer: Layer<Art>,
}

impl Tiles {
    pub fn lay_out(&mut self, shot: Shot) {
        let Shot { world, style, lens } = shot;
        self.layer.clear(lens.frame);
        if style.look != Look::Tiles {
            return;
        }
        let (side, centre) = (style.cell(lens.zoom), lens.window.origin.to_world(lens.center));
        let first = ((Vec2::from(centre) - 0.5 * lens.size() * lens.pixel) / side).floor();
        let count = (lens.size() * lens.pixel / side).as_uvec2() + 2;
        let grid = TileGrid::new(first * side, side, count.into()).frames(FRAMES);
        // No camera, picture and style that have passed their checks make a grid that is refused.
        if world.tiles_into(&grid, &mut self.tiles).is_err() {
            return;
        }
        for (&tile, index) in
            self.tiles.iter().zip(0..).filter(|(tile, _)| tile.kind != TileKind::Empty)
        {
            let place = first + Vec2::new((index % count.x) as f32, (index / count.x) as f32);
            let rect = lens.project_corners(place * side, (place + 1.0) * side);
            let corner = Vec2::new(rect.left, rect.top);
            let (dots_a_pixel, palette) =
                (DOTS / (side * lens.zoom), Palette::of(shot, tile.liquid));
            self.layer.add(PixelBox::inside(rect), Art { tile, palette, corner, dots_a_pixel });
        }
    }

    pub fn paint(&self, band: &mut Band) {
        self.layer.paint(band, |&art| art);
    }
}

#[derive(Debug, Clone, Copy)]
struct Art {
    tile: Tile,
    palette: Palette,
    corner: Vec2,
    dots_a_pixel: f32,
}

impl Shader for Art {
    #[cfg_attr(optimised, inline(always))]
    fn shade<L: Lanes>(&self, at: Spot<L>, under: Rgb<L>) -> Rgb<L> {
        let Self { tile, palette, corner, dots_a_pixel } = *self;
        let x = floor((at.x - corner.x) * dots_a_pixel).within(0.0, DOTS - 1.0);
        let y = x.splat(floor((at.y - corner.y) * dots_a_pixel).within(0.0, DOTS - 1.0));
        let (frame, detail) = (f32::from(tile.frame), unit(1.5 / dots_a_pixel - 0.5));
        let (across, down) = match tile.flow {
            TileFlow::Left => (x + frame, y),
            TileFlow::Right => (x - frame, y),
            TileFlow::Up => (x, y + frame),
            TileFlow::Down => (x, y - 3.0 * frame),
            TileFlow::Still => (x + floor(0.25 * frame), y),
        };
        let (across, down) =
            (fract(across * (1.0 / DOTS)) * DOTS, fract(down * (1.0 / DOTS)) * DOTS);
        if tile.kind == TileKind::Waterfall {
            let streak = fract(speckle(x, x.splat(1.0)) + down * (1.0 / DOTS));
            return under.mix(
                palette.shallow.splat(x).toward(Rgb::WHITE, floor(streak * 3.0) * 0.3),
                x.splat(0.85),
            );
        }
        let fleck = unit((speckle(floor(across * 0.5), down) - 0.92) * 255.0) * (0.14 * detail);
        let body = palette.shallow.toward(palette.deep, 0.3).splat(x).toward(palette.pale(), fleck);
        let opacity = x.splat(palette.opacity[1]);
        if tile.kind == TileKind::Body {
            return under.mix(body, opacity);
        }
        let dip = floor(fract((x - frame) * (1.0 / DOTS)) * 2.0);
        let depth = y - dip - floor((1.0 - tile.fill) * DOTS).at_most(DOTS - 2.0);
        let froth = match tile.kind {
            TileKind::LeftEdge => fade(x + depth - 2.0),
            TileKind::RightEdge => fade(-x + depth + (DOTS - 3.0)),
            _ => x.splat(0.0),
        };
        let crest =
            body.toward(palette.shallow, fade(depth - 2.0)).toward(palette.pale(), fade(depth));
        under.mix(crest.toward(Rgb::WHITE, froth * 0.8), unit(depth + 1.0) * opacity)
    }
}
